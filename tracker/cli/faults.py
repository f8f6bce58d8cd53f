"""`tracker fault`."""

from typing import Annotated

import typer

from tracker.cli.declaring import Reason, command, group
from tracker.cli.lazy import edits, reading
from tracker.cli.session import Session
from tracker.cli.wording import table
from tracker.engine.model import Fault, Item, Job
from tracker.engine.reports.status import faults_json

commands = group("List, add, reveal and clear faults.")

Bearer = Annotated[
    str, typer.Argument(metavar="ITEM", help="An item's name, or #N for a job with no item.")
]
Number = Annotated[int | None, typer.Argument(help="Which fault, if it has several.")]


@command(commands, "fault list", name="list", changes=False)
def list_faults(session: Session) -> None:
    """List each fault, the job that caused it, and whether the players know."""
    campaign = reading.whole(session.opened).campaign
    bearers: list[Item | Job] = [*campaign.items.values(), *campaign.jobs.values()]
    data, rows = [], []
    for bearer in (each for each in bearers if each.faults):
        name = bearer.label if isinstance(bearer, Job) else bearer.name
        data.append({"on": name, "faults": faults_json(bearer.faults)})
        rows += [(name, str(number), str(fault)) for number, fault in enumerate(bearer.faults, 1)]
    session.show(data, table(rows) or ["No faults."])


@command(commands, 'fault add "Port drive" --what "cut fuel line"', records=[Fault])
def add(session: Session, item: Bearer, reason: Reason = "") -> None:
    """Give an item a fault."""
    session.report(edits.add_fault(session.opened, item, session.values, reason))


@command(commands, 'fault reveal "Port drive"')
def reveal(session: Session, item: Bearer, number: Number = None, reason: Reason = "") -> None:
    """Let the players know of a fault."""
    session.report(edits.reveal_fault(session.opened, item, number, reason))


@command(commands, 'fault clear "Port drive"')
def clear(session: Session, item: Bearer, number: Number = None, reason: Reason = "") -> None:
    """Take a fault away."""
    session.report(edits.clear_fault(session.opened, item, number, reason))
