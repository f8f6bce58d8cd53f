"""`tracker item`, `tracker fault` and `tracker purse`."""

from typing import Annotated

import typer

from tracker.cli.characters import CancelJobs
from tracker.cli.kit import Reason, Session, command, group
from tracker.cli.lazy import edits, reading
from tracker.cli.wording import table
from tracker.engine.model import Fault, Item, Job
from tracker.engine.reports import summaries
from tracker.engine.reports.status import faults_json, item_json

items = group("Add, change and remove items and designs.")
faults = group("List, add, reveal and clear faults.")
purse = group("Enter income and expenses.")

ItemName = Annotated[str, typer.Argument(metavar="ITEM", help="An item's name.")]
Bearer = Annotated[
    str, typer.Argument(metavar="ITEM", help="An item's name, or #N for a job with no item.")
]
Number = Annotated[int | None, typer.Argument(help="Which fault, if it has several.")]
Amount = Annotated[str, typer.Argument(help="In credits.")]
Secret = Annotated[
    bool, typer.Option("--secret", help="Players see the purse change, but not why.")
]


@command(items, 'item add "Aft thruster" --hp 40 --value 3000', records=[Item], name="add")
def add_item(
    session: Session, name: Annotated[str, typer.Argument(help="A name that no other item has.")]
) -> None:
    """Add an item, or with --kind design a design."""
    session.report(edits.add_item(session.desk, {"name": name, **session.values}))


@command(items, 'item edit Hull --hp 150 --reason "hit by debris"', records=[Item])
def edit(session: Session, item: ItemName, reason: Reason = "") -> None:
    """Change or rename an item. An empty value clears a key."""
    session.report(edits.edit_item(session.desk, item, session.values, reason))


@command(items, "item show Hull", changes=False)
def show(session: Session, item: ItemName) -> None:
    """Show an item and its faults."""
    campaign = session.desk.view().campaign
    found = campaign.item(item)
    heading = f"{found.name} · {found.hp}/{found.max_hp} HP · {found.state(campaign.rules)}"
    session.show(item_json(campaign, found), [heading, *summaries.item_facts(found)])


@command(items, "item remove Rover --cancel-jobs")
def remove(session: Session, item: ItemName, cancel_jobs: CancelJobs = False) -> None:
    """Remove an item. The log keeps its name."""
    session.report(edits.remove_item(session.desk, item, cancel_jobs=cancel_jobs))


@command(faults, "fault list", name="list", changes=False)
def list_faults(session: Session) -> None:
    """List each fault, the job that caused it, and whether the players know."""
    campaign = reading.whole(session.desk).campaign
    bearers: list[Item | Job] = [*campaign.items.values(), *campaign.jobs.values()]
    data, rows = [], []
    for bearer in (each for each in bearers if each.faults):
        name = bearer.label if isinstance(bearer, Job) else bearer.name
        data.append({"on": name, "faults": faults_json(bearer.faults)})
        rows += [(name, str(number), str(fault)) for number, fault in enumerate(bearer.faults, 1)]
    session.show(data, table(rows) or ["No faults."])


@command(faults, 'fault add "Port drive" --what "cut fuel line"', records=[Fault], name="add")
def add_fault(session: Session, item: Bearer, reason: Reason = "") -> None:
    """Give an item a fault."""
    session.report(edits.add_fault(session.desk, item, session.values, reason))


@command(faults, 'fault reveal "Port drive"')
def reveal(session: Session, item: Bearer, number: Number = None, reason: Reason = "") -> None:
    """Let the players know of a fault."""
    session.report(edits.reveal_fault(session.desk, item, number, reason))


@command(faults, 'fault clear "Port drive"')
def clear(session: Session, item: Bearer, number: Number = None, reason: Reason = "") -> None:
    """Take a fault away."""
    session.report(edits.clear_fault(session.desk, item, number, reason))


@command(purse, 'purse add 2500 --reason "sold the cargo"', name="add")
def add_credits(
    session: Session, amount: Amount, reason: Reason = "", secret: Secret = False
) -> None:
    """Enter income."""
    session.report(edits.adjust_purse(session.desk, amount, reason, secret=secret))


@command(purse, 'purse spend 300 --reason "docking fees"')
def spend(session: Session, amount: Amount, reason: Reason = "", secret: Secret = False) -> None:
    """Enter an expense."""
    session.report(edits.adjust_purse(session.desk, amount, reason, secret=secret, spend=True))


@command(purse, 'purse set 9000 --reason "recount"')
def set_(session: Session, amount: Amount, reason: Reason = "", secret: Secret = False) -> None:
    """Override the balance. The difference goes in the ledger."""
    session.report(edits.set_purse(session.desk, amount, reason, secret=secret))
