"""Commands that move the clock, answer what stops it, and take steps back."""

from typing import Annotated

import typer

from tracker.cli.kit import JobName, Session, Who, Yes, command, group
from tracker.cli.lazy import clock, edits
from tracker.cli.lazy import undo as undoing
from tracker.cli.wording import table
from tracker.engine import explain, outlook
from tracker.engine.clock import MOMENT
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Job
from tracker.engine.play import Play
from tracker.engine.status import event_json, job_json

commands = group()
reminders = group("Moments at which the clock stops.")


@command(
    commands, "advance 1w", 'advance --to "day 10 08:00"', "advance --next", "advance 30d --auto"
)
def advance(
    session: Session,
    duration: Annotated[
        list[str] | None, typer.Argument(metavar="[DURATION]", help="90m, 1d, 2 days, 1w.")
    ] = None,
    to: Annotated[str, typer.Option(metavar="MOMENT", help="Such as day 21 14:30.")] = "",
    next_end: Annotated[bool, typer.Option("--next", help="To the next end of a job.")] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="On to where a stopped advance was going.")
    ] = False,
    auto: Annotated[
        bool, typer.Option("--auto", help="Take every default and stop for nothing.")
    ] = False,
    since: Annotated[
        str, typer.Option("--from", metavar="MOMENT", help="Refuse unless the clock is here.")
    ] = "",
) -> None:
    """Move the clock. It stops early at a decision or a reminder."""
    if sum(map(bool, (duration, to, next_end, resume))) != 1:
        raise Refusal(
            "say how far, in one way: a duration such as 1d, --to MOMENT, --next or --resume."
        )

    def target(campaign: Campaign) -> int | None:
        if since and MOMENT.read(since, campaign.units) != campaign.clock:
            raise Refusal(
                f"the clock has moved: it is at {campaign.units.moment(campaign.clock)}, not {since}."
            )
        return None if next_end else clock.destination(campaign, by=" ".join(duration or ()), to=to)

    report = (
        clock.resume(session.desk, auto=auto)
        if resume
        else clock.advance(session.desk, target, auto=auto)
    )
    campaign, stop = report.view.campaign, report.value
    lines = [
        f"{report.summary}.",
        *(explain.stamped(event, campaign.units) for event in explain.digest(report.events)),
    ]
    lines += outlook.aftermath(campaign, report.events)
    if stop.until is not None and campaign.clock < stop.until:
        lines.append(
            f"Stopped for a {stop.why}. "
            f"`tracker advance --resume` goes on to {campaign.units.moment(stop.until)}."
        )
    session.report(report, lines, stop=stop.why)


@command(commands, "decide 4 quality")
def decide(
    session: Session,
    job: JobName,
    option: Annotated[str, typer.Argument(help="As `status` lists them.")],
) -> None:
    """Answer a job's open decision. The clock doesn't move."""
    session.report(edits.decide(session.desk, job, option))


@command(commands, "roll 4 53", 'roll "Fix the pump" 00 17')
def roll(
    session: Session,
    job: JobName,
    dice: Annotated[list[str], typer.Argument(metavar="N...", help="00 is 100.")],
) -> None:
    """Type in physical dice: for the roll that a job waits for, or its next ones."""
    session.report(edits.type_dice(session.desk, job, dice))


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
    report = edits.check_now(session.desk, values)
    told = [event for event in report.events if event.kind not in ("added", "started")]
    lines = [
        text
        for event in told
        for text in (*explain.details(event)[: bool(event.roll)], explain.line(event))
    ]
    session.report(report, lines, job=job_json(Play(report.view.campaign), report.value))


@command(commands, "undo")
def undo(session: Session, yes: Yes = False) -> None:
    """Take back the last action. It asks first if that was someone else's."""
    revision = session.desk.revision()
    try:
        report = undoing.undo(session.desk, anyones=yes)
    except undoing.SomeoneElses as refusal:
        session.confirm(str(refusal), yes=False)
        report = undoing.undo(session.desk.based_on(revision), anyones=True)
    session.report(report)


@command(commands, "redo")
def redo(session: Session) -> None:
    """Do again what was last undone."""
    session.report(undoing.redo(session.desk))


@command(commands, "rewind 42", "rewind 42 --yes")
def rewind(
    session: Session,
    line: Annotated[int, typer.Argument(help="A line's number in `tracker log`.")],
    yes: Yes = False,
) -> None:
    """Go back to just before a line of the log. It shows what that takes back, and can be undone."""
    taken, units = undoing.preview_rewind(session.desk, line), session.desk.view().campaign.units
    lines = [
        "These actions are taken back:",
        *(f"  {label}  [{account}]" for label, account in taken.steps),
    ]
    lines += [
        "These lines leave the log:",
        *(f"  {explain.stamped(event, units)}" for event in taken.lines),
    ]
    session.confirm("\n".join((*lines, "")), yes=yes)
    report = undoing.rewind(session.desk.based_on(taken.revision), line)
    session.report(
        report,
        [*lines * yes, report.summary],
        taken_back=[event_json(event) for event in taken.lines],
    )


@command(reminders, 'reminder add "day 9 08:00" "The charter calls"')
def add(session: Session, at: Annotated[str, typer.Argument(metavar="MOMENT")], text: str) -> None:
    """Stop the clock at a moment."""
    session.report(edits.add_reminder(session.desk, {"at": at, "text": text}))


@command(reminders, "reminder list", name="list", changes=False)
def list_reminders(session: Session) -> None:
    """List the reminders to come."""
    campaign = session.desk.view().campaign
    rows = [
        (str(n), campaign.units.moment(r.at), r.text) for n, r in enumerate(campaign.reminders, 1)
    ]
    session.show(
        [{"at_s": r.at, "text": r.text} for r in campaign.reminders],
        table(rows) or ["No reminders."],
    )


@command(reminders, "reminder remove 1")
def remove(
    session: Session, number: Annotated[int, typer.Argument(help="As `reminder list` has it.")]
) -> None:
    """Take out a reminder."""
    session.report(edits.remove_reminder(session.desk, number))
