"""`tracker advance`."""

from typing import Annotated

import typer

from tracker.cli.declaring import command, group
from tracker.cli.lazy import clock
from tracker.cli.session import Session
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.reports import attention, explain

commands = group()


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
    opened = session.opened
    if since and resume:
        raise Refusal("--from doesn't go with --resume. Use --to.")

    def target(campaign: Campaign) -> int | None:
        if since:
            clock.require_clock_at(campaign, since)
        return None if next_end else clock.destination(campaign, by=" ".join(duration or ()), to=to)

    report = clock.resume(opened, auto=auto) if resume else clock.advance(opened, target, auto=auto)
    campaign, stop = report.view.campaign, report.value
    lines = [
        f"{report.summary}.",
        *(explain.stamped(event, campaign.units) for event in explain.digest(report.events)),
    ]
    lines += attention.aftermath(campaign, report.events)
    if stop.until is not None and campaign.clock < stop.until:
        goal = campaign.units.moment(stop.until)
        lines.append(f"Stopped for a {stop.why}. `tracker advance --resume` goes on to {goal}.")
    session.report(report, lines, stop=stop.why)
