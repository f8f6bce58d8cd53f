"""`tracker item`."""

from typing import Annotated

import typer

from tracker.cli.declaring import CancelJobs, Reason, command, group
from tracker.cli.lazy import edits
from tracker.cli.session import Session
from tracker.engine.model import Item
from tracker.engine.reports import summaries
from tracker.engine.reports.status import item_json

commands = group("Add, change and remove items and designs.")

ItemName = Annotated[str, typer.Argument(metavar="ITEM", help="An item's name.")]


@command(commands, 'item add "Aft thruster" --hp 40 --value 3000', records=[Item])
def add(
    session: Session, name: Annotated[str, typer.Argument(help="A name that no other item has.")]
) -> None:
    """Add an item, or with --kind design a design."""
    session.report(edits.add_item(session.opened, {"name": name, **session.values}))


@command(commands, 'item edit Hull --hp 150 --reason "hit by debris"', records=[Item])
def edit(session: Session, item: ItemName, reason: Reason = "") -> None:
    """Change or rename an item. An empty value clears a key."""
    session.report(edits.edit_item(session.opened, item, session.values, reason))


@command(commands, "item show Hull", changes=False)
def show(session: Session, item: ItemName) -> None:
    """Show an item and its faults."""
    campaign = session.opened.view().campaign
    found = campaign.item(item)
    heading = f"{found.name} · {found.hp}/{found.max_hp} HP · {found.state(campaign.rules)}"
    session.show(item_json(campaign, found), [heading, *summaries.item_facts(found)])


@command(commands, "item remove Rover --cancel-jobs")
def remove(session: Session, item: ItemName, cancel_jobs: CancelJobs = False) -> None:
    """Remove an item. The log keeps its name."""
    session.report(edits.remove_item(session.opened, item, cancel_jobs=cancel_jobs))
