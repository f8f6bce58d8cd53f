"""Commands for what happens at the table: decisions, physical dice and checks."""

from typing import Annotated

import typer

from tracker.cli.declaring import JobName, Who, command, group
from tracker.cli.lazy import edits
from tracker.cli.session import Session
from tracker.engine.game import GameState
from tracker.engine.model import Job
from tracker.engine.reports import explain
from tracker.engine.reports.status import job_json

commands = group()


@command(commands, "decide 4 quality")
def decide(
    session: Session,
    job: JobName,
    option: Annotated[str, typer.Argument(help="As `status` lists them.")],
) -> None:
    """Answer a job's open decision. The clock doesn't move."""
    session.report(edits.decide(session.opened, job, option))


@command(commands, "roll 4 53", 'roll "Fix the pump" 00 17')
def roll(
    session: Session,
    job: JobName,
    dice: Annotated[list[str], typer.Argument(metavar="N...", help="00 is 100.")],
) -> None:
    """Type in physical dice: for the roll that a job waits for, or its next ones."""
    report = edits.type_dice(session.opened, job, dice)
    lines = [explain.line(event) for event in report.events]
    if len(report.events) == 1 and report.events[0].kind == "typed":
        typed_for = report.view.campaign.jobs[report.events[0].job or 0]
        if typed_for.stretch:
            change = f"`tracker job reroll {typed_for.number} N` changes that one"
            lines.append(f"It has already rolled, so this is for its next check. {change}.")
    session.report(report, lines)


@command(
    commands,
    "check Eli lock --grade good --alarm",
    "check Eli diagnose --item Rover --roll 14",
    records=[Job],
    without=["after", "overtime", "pinned", "rolls"],
)
def check(
    session: Session,
    who: Who,
    task: Annotated[str, typer.Argument(help="Any task of their skills.")],
    rolls: Annotated[
        list[str] | None, typer.Option("--roll", "--rolls", metavar="N", help="A physical die.")
    ] = None,
) -> None:
    """Resolve a task now, at the table. The clock doesn't move."""
    values = {**session.values, "who": who, "task": task, "rolls": ",".join(rolls or ())}
    report, lines = edits.check_now(session.opened, values), []
    for event in report.events:
        if event.roll and event.roll.check:
            lines.append(explain.check_sum(event.roll.check))
        if event.kind not in ("added", "started"):
            lines.append(explain.line(event))
    session.report(report, lines, job=job_json(GameState(report.view.campaign), report.value))
