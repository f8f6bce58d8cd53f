"""An advance, from its form through its stops to its digest."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rich.text import Text

from tracker.actions import clock
from tracker.actions.opened import Report
from tracker.engine import fields
from tracker.engine.errors import refusals_at
from tracker.engine.events import Event
from tracker.engine.model import Campaign
from tracker.engine.reports import attention, explain
from tracker.ui import styles
from tracker.ui.dialogs.doer import Doer, what_it_logs
from tracker.ui.dialogs.entries import Entry, Values, yes_or_no
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.forms import decisions
from tracker.ui.widgets.lines import Line, stamped

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

STEPS = {"1h": "an hour", "1d": "a day", "1w": "a week", "next": "to the next end of a job"}
MOST_DIGEST_LINES = 500
WHERE_ROLLS_ARE = "On the queue, v lists the ended jobs with their rolls, and r retries one."


@dataclass
class Journey:
    """An advance, with all that has happened over its stops."""

    since: int
    until: int | None
    events: list[Event] = field(default_factory=list)


def goal_text(campaign: Campaign, until: int | None) -> str:
    return "the next end of a job" if until is None else campaign.units.moment(until, full=True)


def awaits_decision(campaign: Campaign) -> bool:
    return any(job.asking for job in campaign.jobs.values())


def stopped_short_of(app: "TrackerApp") -> int | None:
    found: list[int | None] = app.read(lambda: [clock.heading(app.opened, app.campaign.clock)])
    return found[0] if found else None


def advance(app: "TrackerApp") -> None:
    campaign = app.campaign
    if awaits_decision(campaign):
        decide(app)
        return
    heading = stopped_short_of(app)
    onward = {campaign.units.moment(heading): "where you were going"} if heading else {}
    far = Entry("far", "A duration such as 3d, or a moment such as day 10 08:00.", label="How far")
    auto = yes_or_no(
        "auto", "Take every default, roll every die and stop for nothing.", label="Don't stop"
    )

    def save(do: Doer, values: Values) -> Report[clock.Stop] | str:
        with refusals_at("far"):
            until = clock.typed_destination(app.campaign, values["far"])
        if do.simulation:
            return goal_text(app.campaign, until)
        unasked = auto.read(values, fields.FLAG, campaign.units)
        return clock.advance(
            do.opened, lambda now: clock.typed_destination(now, values["far"]), auto=unasked
        )

    def set_out(report: Report[clock.Stop]) -> None:
        arrive(app, Journey(report.value.since, report.value.until), report)

    app.open(
        Form(
            f"Advance from {campaign.units.moment(campaign.clock, full=True)}",
            [far.offer(onward | STEPS, closed=False), auto],
            save,
            {"far": next(iter(onward), "1d")},
            preview=lambda to: [f"To {to}"],
            preview_rows=2,
            watch=lambda now: now.clock,
            then=set_out,
            verb="Advance",
        )
    )


def arrive(app: "TrackerApp", journey: Journey, report: Report[clock.Stop]) -> None:
    journey.events += report.events
    if report.value.why == clock.DECISION:
        app.say("The clock has stopped for a decision.")
        decide(app, journey)
    else:
        show_digest(app, journey)


def go_on(app: "TrackerApp", journey: Journey) -> None:
    now = app.campaign.clock
    opened = app.opened.based_on(app.view.revision, lambda campaign: campaign.clock == now)
    app.attempt(
        lambda: clock.advance(opened, lambda _: journey.until),
        lambda report: arrive(app, journey, report),
    )


def digest_lines(app: "TrackerApp", events: list[Event]) -> list[Line]:
    told, units = explain.digest(events), app.campaign.units
    lines: list[Line] = []
    if (left_out := len(told) - MOST_DIGEST_LINES) > 0:
        lines.append(f"… {left_out:,} earlier lines are in the log.")
    for event in told[-MOST_DIGEST_LINES:]:
        style = styles.BY_STATE.get(event.result or event.kind, styles.PLAIN)
        lines.append(stamped(units.moment(event.at), explain.line(event), style))
    lines += attention.aftermath(app.campaign, events)
    if any(event.result == "failed" for event in told):
        lines.append(Text(WHERE_ROLLS_ARE, styles.QUIET))
    return lines


def show_digest(app: "TrackerApp", journey: Journey) -> None:
    campaign, offers = app.campaign, []
    lines = digest_lines(app, journey.events)
    if journey.until is not None and journey.until > campaign.clock:
        onward = f"Carry on to {campaign.units.moment(journey.until)}"
        offers = [
            Offer("", "Stay here", "", lambda: None),
            Offer("a", onward, "", lambda: go_on(app, Journey(campaign.clock, journey.until))),
        ]
    span = f"{campaign.units.moment(journey.since)} to {campaign.units.moment(campaign.clock)}"
    app.say(f"Advanced from {span}" + ("" if lines else ". No job ended."))
    if lines:
        app.open(Sheet(f"From {span}", lines, offers))


def decide(app: "TrackerApp", journey: Journey | None = None, *, carry_on: bool = True) -> None:
    """With no journey in hand, `carry_on` takes up the last advance if that was stopped short."""
    campaign = app.campaign
    if not awaits_decision(campaign):
        app.say("Nothing waits for a decision.")
        return
    if journey is None and carry_on and (heading := stopped_short_of(app)):
        journey = Journey(campaign.clock, heading)
    goal = ""
    if journey and (journey.until is None or journey.until > campaign.clock):
        goal = goal_text(campaign, journey.until)
    decisions.ask(app, goal, lambda report, onward: decided(app, journey, report, onward))


def decided(app: "TrackerApp", journey: Journey | None, report: Report[None], onward: bool) -> None:
    app.adopt(report.view)
    app.say(explain.line(report.events[-1]) if report.events else report.summary)
    if journey:
        journey.events += report.events
    a_job_ended = any(event.kind == "ended" for event in report.events)
    if awaits_decision(app.campaign):
        decide(app, journey, carry_on=False)
    elif journey is None:
        app.open(Sheet("Decided", what_it_logs(report)))
    elif onward and not (journey.until is None and a_job_ended):
        go_on(app, journey)
    else:
        show_digest(app, journey)
