"""`tracker advance`, and the reminders that stop it."""

from typing import Annotated

import typer

from tracker.cli import rolling, undoing
from tracker.cli.kit import Session, command, group
from tracker.cli.lazy import clock, edits
from tracker.cli.wording import table
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.reports import explain, outlook

commands = group()
commands.add_typer(rolling.commands)
commands.add_typer(undoing.commands)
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
        ways = "a duration such as 1d, --to MOMENT, --next or --resume"
        raise Refusal(f"say how far, in one way: {ways}.")
    desk = session.desk
    if since and resume:
        raise Refusal("--from doesn't go with --resume. Use --to.")

    def target(campaign: Campaign) -> int | None:
        if since:
            clock.require_clock_at(campaign, since)
        return None if next_end else clock.destination(campaign, by=" ".join(duration or ()), to=to)

    report = clock.resume(desk, auto=auto) if resume else clock.advance(desk, target, auto=auto)
    campaign, stop = report.view.campaign, report.value
    lines = [
        f"{report.summary}.",
        *(explain.stamped(event, campaign.units) for event in explain.digest(report.events)),
    ]
    lines += outlook.aftermath(campaign, report.events)
    if stop.until is not None and campaign.clock < stop.until:
        goal = campaign.units.moment(stop.until)
        lines.append(f"Stopped for a {stop.why}. `tracker advance --resume` goes on to {goal}.")
    session.report(report, lines, stop=stop.why)


@command(reminders, 'reminder add "day 9 08:00" "The charter calls"')
def add(session: Session, at: Annotated[str, typer.Argument(metavar="MOMENT")], text: str) -> None:
    """Stop the clock at a moment."""
    session.report(edits.add_reminder(session.desk, {"at": at, "text": text}))


@command(reminders, "reminder list", name="list", changes=False)
def list_reminders(session: Session) -> None:
    """List the reminders to come."""
    campaign = session.desk.view().campaign
    rows = [
        (str(number), campaign.units.moment(each.at), " ".join(each.text.split()))
        for number, each in enumerate(campaign.reminders, 1)
    ]
    data = [{"at_s": each.at, "text": each.text} for each in campaign.reminders]
    session.show(data, table(rows) or ["No reminders."])


@command(reminders, "reminder remove 1")
def remove(
    session: Session, number: Annotated[int, typer.Argument(help="As `reminder list` has it.")]
) -> None:
    """Take out a reminder."""
    session.report(edits.remove_reminder(session.desk, number))
