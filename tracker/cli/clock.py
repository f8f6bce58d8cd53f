"""Commands for time: advancing, and the decisions, dice and checks at the table."""

from typing import TYPE_CHECKING, Annotated

from tracker.cli.declaring import JobName, Who, argument, command, flag, group, option
from tracker.cli.lazy import attention, campaign_json, digest, edits, events, projection
from tracker.cli.session import Session
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Order
from tracker.engine.model.events import EventKind

if TYPE_CHECKING:
    from tracker.actions.opened import Report

commands = group()

Auto = Annotated[bool, flag("--auto", "Take every default and stop for nothing.")]
Since = Annotated[str, option("MOMENT", "Refuse unless the clock is here.", "--from")]


@command(
    commands, "advance 1w", 'advance --to "day 10 08:00"', "advance --next", "advance 30d --auto"
)
def advance(
    session: Session,
    duration: Annotated[
        list[str] | None, argument("90m, 2 days, 1w, 1 month.", "[DURATION]")
    ] = None,
    to: Annotated[str, option("MOMENT", "Such as day 21 14:30.")] = "",
    next_end: Annotated[bool, flag("--next", "To the next end of a job.")] = False,
    resume: Annotated[bool, flag("--resume", "On to where a stopped advance was going.")] = False,
    auto: Auto = False,
    since: Since = "",
) -> None:
    """Move the clock, and resolve the work.

    It stops early at a decision, a reminder or a shortfall.
    """
    if sum(map(bool, (duration, to, next_end, resume))) != 1:
        ways = "a duration such as 1d, --to MOMENT, --next or --resume"
        raise Refusal(f"say how far, in one way: {ways}.")
    opened = session.opened
    if since and resume:
        raise Refusal("--from doesn't go with --resume. Use --to.")

    def target(campaign: Campaign) -> int | None:
        if since:
            edits.require_clock_at(campaign, since)
        return None if next_end else edits.destination(campaign, by=" ".join(duration or ()), to=to)

    if resume:
        show_digest(session, edits.resume_advance(opened, auto=auto))
    else:
        show_digest(session, edits.advance(opened, target, auto=auto))


@command(commands, "adventure 9d", 'adventure 3d --who Ada,Eli --name "The raid"')
def adventure(
    session: Session,
    duration: Annotated[list[str] | None, argument("3d, 1w.", "[DURATION]")] = None,
    to: Annotated[str, option("MOMENT", "When it ends, such as day 21 14:30.")] = "",
    who: Annotated[
        list[str] | None,
        option("A,B", "Who goes. By default all who have a player and are not away."),
    ] = None,
    name: Annotated[str, option("TEXT", "What it is called. Players read this.")] = "",
    resume: Annotated[bool, flag("--resume", "On to the end of a stopped adventure.")] = False,
    auto: Auto = False,
    since: Since = "",
) -> None:
    """Move the clock through an adventure. Those who go do no work, and the others carry on."""
    if sum(map(bool, (duration, to, resume))) != 1:
        raise Refusal("say how long, in one way: a duration such as 3d, --to MOMENT or --resume.")
    if resume and (who or name or since):
        raise Refusal("--resume goes on as the adventure began. Leave out the rest.")

    def target(campaign: Campaign) -> int:
        if since:
            edits.require_clock_at(campaign, since)
        return edits.destination(campaign, by=" ".join(duration or ()), to=to)

    if resume:
        show_digest(session, edits.resume_advance(session.opened, auto=auto))
    else:
        going = ",".join(who or ())
        show_digest(session, edits.adventure(session.opened, target, going, name, auto=auto))


def show_digest(session: Session, report: "Report[edits.Advance]") -> None:
    campaign, stop = report.view.campaign, report.value
    notices = attention.notices(campaign, projection.projected(campaign))
    lines = [f"{report.summary}."]
    for section in digest.digest(campaign, report.events, notices):
        lines += ["", section.title]
        for line in section.lines:
            when = "" if line.at is None else f" ({campaign.context.moment(line.at)})"
            lines.append(f"  {digest.SIGNS[line.tone]} {line.text}{when}")
    if stop.until is not None and campaign.clock < stop.until:
        goal = campaign.context.moment(stop.until)
        lines.append(f"Stopped for a {stop.why}. `tracker advance --resume` goes on to {goal}.")
    elif stop.until is None and stop.why is not edits.Stop.JOB_ENDED:
        lines.append(f"Stopped for a {stop.why}.")
    session.report(report, lines, stop=stop.why)


@command(commands, "decide 4 quality")
def decide(
    session: Session, job: JobName, option: Annotated[str, argument("As `status` lists them.")]
) -> None:
    """Answer a job's open decision. The clock doesn't move."""
    session.act(edits.decide, job, option)


@command(commands, "roll 4 53", 'roll "Fix the pump" 00 17')
def roll(
    session: Session, job: JobName, dice: Annotated[list[str], argument("00 is 100.", "N...")]
) -> None:
    """Enter dice rolled at the table, for the roll that a job waits for or for its next rolls."""
    report = edits.type_dice(session.opened, job, dice)
    lines = [events.line(event) for event in report.events]
    if len(report.events) == 1 and report.events[0].kind is EventKind.TYPED:
        typed_for = report.view.campaign.jobs[report.events[0].job]
        if typed_for.stretch:
            change = f"`tracker job reroll {typed_for.number} N` changes that one"
            lines.append(f"It has already rolled, so this is for its next check. {change}.")
    session.report(report, lines)


@command(
    commands,
    "check Eli lock --grade good --alarm",
    "check Eli diagnose --item Rover --roll 14",
    records=[Order],
    without=["after", "overtime", "pinned", "rolls", "routine", "until"],
)
def check(
    session: Session,
    who: Who,
    task: Annotated[str, argument("Any task of their skills.")],
    rolls: Annotated[list[str] | None, option("N", "A physical die.", "--roll", "--rolls")] = None,
) -> None:
    """Resolve one task for a character at once, during play. The clock doesn't move."""
    values = {**session.values, "who": who, "task": task, "rolls": ",".join(rolls or ())}
    report = edits.check_now(session.opened, values)
    lines = []
    for event in report.events:
        if event.roll and event.roll.check:
            lines.append(events.check_sum(event.roll.check))
        if event.kind not in (EventKind.ADDED, EventKind.STARTED):
            lines.append(events.line(event))
    session.report(
        report, lines, job=campaign_json.job_json(GameState(report.view.campaign), report.value)
    )
