"""`tracker reminder`."""

from typing import Annotated

import typer

from tracker.cli.declaring import command, group
from tracker.cli.lazy import edits
from tracker.cli.session import Session
from tracker.cli.wording import table

commands = group("Moments at which the clock stops.")


@command(commands, 'reminder add "day 9 08:00" "The charter calls"')
def add(session: Session, at: Annotated[str, typer.Argument(metavar="MOMENT")], text: str) -> None:
    """Stop the clock at a moment."""
    session.report(edits.add_reminder(session.opened, {"at": at, "text": text}))


@command(commands, "reminder list", name="list", changes=False)
def list_reminders(session: Session) -> None:
    """List the reminders to come."""
    campaign = session.opened.view().campaign
    rows = [
        (str(number), campaign.units.moment(each.at), " ".join(each.text.split()))
        for number, each in enumerate(campaign.reminders, 1)
    ]
    data = [{"at_s": each.at, "text": each.text} for each in campaign.reminders]
    session.show(data, table(rows) or ["No reminders."])


@command(commands, "reminder remove 1")
def remove(
    session: Session, number: Annotated[int, typer.Argument(help="As `reminder list` has it.")]
) -> None:
    """Take out a reminder."""
    session.report(edits.remove_reminder(session.opened, number))
