"""Commands that take steps back."""

from typing import Annotated

import typer

from tracker.cli.declaring import Yes, command, group
from tracker.cli.lazy import undo as steps
from tracker.cli.session import Session
from tracker.engine.reports import explain
from tracker.engine.reports.status import event_json

commands = group()


@command(commands, "undo")
def undo(session: Session, yes: Yes = False) -> None:
    """Take back the last action. It asks first if that was someone else's."""
    revision = session.opened.revision()
    try:
        report = steps.undo(session.opened, anyones=yes)
    except steps.SomeoneElses as refusal:
        session.confirm(str(refusal), yes=False)
        report = steps.undo(session.opened.based_on(revision), anyones=True)
    session.report(report)


@command(commands, "redo")
def redo(session: Session) -> None:
    """Do again what was last undone."""
    session.report(steps.redo(session.opened))


@command(commands, "rewind 42", "rewind 42 --yes")
def rewind(
    session: Session,
    line: Annotated[int, typer.Argument(help="A line's number in `tracker log`.")],
    yes: Yes = False,
) -> None:
    """Go back to just before a line of the log. It shows what goes, and can itself be undone."""
    opened = session.opened
    taken, units = steps.preview_rewind(opened, line), opened.view().campaign.units
    shown = [
        "A rewind takes back these actions:",
        *(f"  {label}  [{account}]" for label, account in taken.steps),
        "and these lines of the log:",
        *(f"  {explain.stamped(event, units)}" for event in taken.lines),
    ]
    session.confirm("\n".join((*shown, "")), yes=yes)
    report = steps.rewind(opened if opened.basis else opened.based_on(taken.revision), line)
    lines = [*shown, report.summary] if yes else [report.summary]
    session.report(report, lines, taken_back=[event_json(event) for event in taken.lines])
