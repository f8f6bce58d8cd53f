"""`tracker item` and `tracker fault`."""

from typing import Annotated

from tracker.cli.declaring import CancelJobs, Reason, argument, command, group
from tracker.cli.lazy import campaign_json, edits, events, history, records
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.model import Fault, Item, Job

item_commands = group("item", "Add, change and remove items and designs.")
fault_commands = group("fault", "List, add, reveal and clear faults.")


ItemName = Annotated[str, argument("An item's name.", "ITEM")]


@command(item_commands, 'item add "Aft thruster" --hp 40 --value 3000', records=[Item])
def add_item(
    session: Session, name: Annotated[str, argument("A name that no other item has.")]
) -> None:
    """Add an item, or with --kind design a design."""
    session.act(edits.add_item, {"name": name, **session.values})


@command(item_commands, 'item edit Hull --hp 150 --reason "hit by debris"', records=[Item])
def edit_item(session: Session, item: ItemName, reason: Reason = "") -> None:
    """Change or rename an item. An empty value, such as --note "", clears that field."""
    session.act(edits.edit_item, item, session.values, reason)


@command(item_commands, "item show Hull", changes=False)
def show_item(session: Session, item: ItemName) -> None:
    """Show an item and its faults."""
    campaign = session.opened.view().campaign
    found = campaign.item(item)
    heading = f"{found.name} · {found.hp}/{found.max_hp} HP · {found.state(campaign.rules)}"
    session.show(
        campaign_json.item_json(campaign, found), [heading, *records.item_facts(campaign, found)]
    )


@command(item_commands, "item remove Rover --cancel-jobs")
def remove_item(session: Session, item: ItemName, cancel_jobs: CancelJobs = False) -> None:
    """Remove an item. The log keeps its name."""
    session.act(edits.remove_item, item, cancel_jobs=cancel_jobs)


ItemOrJob = Annotated[str, argument("An item's name, or #N for a job with no item.", "ITEM")]
Number = Annotated[int | None, argument("Which fault, if it has several.")]


@command(fault_commands, "fault list", changes=False)
def list_faults(session: Session) -> None:
    """List each fault, the job that caused it, and whether the players know."""
    campaign = history.whole(session.opened).campaign
    bearers: list[Item | Job] = [*campaign.items.values(), *campaign.jobs.values()]
    data, rows = [], []
    for bearer in (each for each in bearers if each.faults):
        name = bearer.label if isinstance(bearer, Job) else bearer.name
        data.append({"on": name, "faults": campaign_json.faults_json(bearer.faults)})
        rows += [
            (name, str(number), events.fault_text(fault))
            for number, fault in enumerate(bearer.faults, 1)
        ]
    session.show(data, table(rows) or ["No faults."])


@command(fault_commands, 'fault add "Port drive" --what "cut fuel line"', records=[Fault])
def add_fault(session: Session, item: ItemOrJob, reason: Reason = "") -> None:
    """Give an item a fault."""
    session.act(edits.add_fault, item, session.values, reason)


@command(fault_commands, 'fault reveal "Port drive"')
def reveal_fault(
    session: Session, item: ItemOrJob, number: Number = None, reason: Reason = ""
) -> None:
    """Let the players know of a fault."""
    session.act(edits.reveal_fault, item, number, reason)


@command(fault_commands, 'fault clear "Port drive"')
def clear_fault(
    session: Session, item: ItemOrJob, number: Number = None, reason: Reason = ""
) -> None:
    """Remove a fault from an item, with no job or roll."""
    session.act(edits.clear_fault, item, number, reason)
