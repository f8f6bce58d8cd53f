"""Advancing, and what the dice ask of the GM."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rich.text import Text

from tracker.actions import clock, edits
from tracker.actions.desk import Report
from tracker.engine import fields
from tracker.engine.errors import Refusal
from tracker.engine.events import Event
from tracker.engine.model import Job
from tracker.engine.play import Play
from tracker.engine.reports import explain, outlook
from tracker.ui import styles
from tracker.ui.dialogs.entries import YES_OR_NO, Entry, reason
from tracker.ui.dialogs.form import Doer, Form, Values, what_it_logs
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.widgets.lines import Line

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

STEPS = {"1h": "an hour", "1d": "a day", "1w": "a week", "next": "to the next end of a job"}
MOST_DIGEST_LINES = 500
MOST_ROLLS_TOLD = 6


@dataclass
class Journey:
    """An advance, with all that has happened over its stops."""

    since: int
    until: int | None
    events: list[Event] = field(default_factory=list)


def stopped_short_of(app: "TrackerApp") -> int | None:
    found: list[int | None] = app.read(lambda: [clock.heading(app.desk, app.campaign.clock)])
    return found[0] if found else None


def advance(app: "TrackerApp") -> None:
    campaign = app.campaign
    if any(job.asking for job in campaign.jobs.values()):
        decide(app)
        return
    heading = stopped_short_of(app)
    onward = {campaign.units.moment(heading): "where you were going"} if heading else {}
    far = Entry("far", "A duration such as 3d, or a moment such as day 10 08:00.", label="How far")
    auto = Entry(
        "auto",
        "Take every default, roll every die and stop for nothing.",
        YES_OR_NO,
        hint="no",
        label="Don't stop",
    )

    def save(do: Doer, values: Values) -> Report[clock.Stop] | str:
        try:
            until = clock.typed_destination(app.campaign, values["far"])
        except Refusal as refusal:
            raise Refusal(refusal.problems, "far") from None
        if do.rehearsal:
            return (
                "the next end of a job"
                if until is None
                else app.campaign.units.moment(until, full=True)
            )
        go_on = fields.FLAG.read(values["auto"] or "no", app.campaign.units)
        return clock.advance(
            do.desk, lambda now: clock.typed_destination(now, values["far"]), auto=go_on
        )

    app.open(
        Form(
            f"Advance from {campaign.units.moment(campaign.clock, full=True)}",
            [far.offer(onward | STEPS, closed=False), auto],
            save,
            {"far": next(iter(onward), "1d")},
            preview=lambda to: [f"To {to}"],
            preview_rows=2,
            watch=lambda now: now.clock,
            then=lambda report: arrive(
                app, Journey(report.value.since, report.value.until), report
            ),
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
    desk = app.desk.based_on(app.view.revision, lambda campaign: campaign.clock == now)
    app.attempt(
        lambda: clock.advance(desk, lambda _: journey.until),
        lambda report: arrive(app, journey, report),
    )


def digest_lines(app: "TrackerApp", events: list[Event]) -> list[Line]:
    told, units = explain.digest(events), app.campaign.units
    lines: list[Line] = [f"… {len(told) - MOST_DIGEST_LINES:,} earlier lines are in the log."] * (
        len(told) > MOST_DIGEST_LINES
    )
    for event in told[-MOST_DIGEST_LINES:]:
        style = styles.BY_STATE.get(
            event.result or event.kind, styles.BAD if event.kind == "reminded" else styles.PLAIN
        )
        lines.append(
            Text.assemble(
                (units.moment(event.at), styles.QUIET), "  ", (explain.line(event), style)
            )
        )
    return lines


def show_digest(app: "TrackerApp", journey: Journey) -> None:
    campaign, offers = app.campaign, []
    lines = digest_lines(app, journey.events)
    lines += outlook.aftermath(campaign, journey.events)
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


def question(play: Play, job: Job) -> tuple[Entry, str]:
    """A decision's row, and the line that tells what led to it."""
    entry = Entry(f"#{job.number}", job.name, outlook.choices(job), label=job.label)
    if check := outlook.awaited_check(play, job):
        entry.help = f"Type {job.who}'s d{check.sides}" + (
            " (00 is 100)." if check.sides == 100 else "."
        )
        entry.hint, entry.closed = "roll", False
        return entry, f"{job.label}: {job.who} rolls a d{check.sides}. {explain.check_sum(check)}"
    assert job.stretch is not None
    entry.hint = next(iter(entry.options))
    return entry, f"{job.label}: {job.who} {explain.roll_text(job.stretch.rolls[0])}"


def decide(app: "TrackerApp", journey: Journey | None = None, *, carry_on: bool = True) -> None:
    campaign, play = app.campaign, Play(app.campaign)
    asked = {job.number: question(play, job) for job in campaign.jobs.values() if job.asking}
    if not asked:
        app.say("Nothing waits for a decision.")
        return
    if journey is None and carry_on and (heading := stopped_short_of(app)):
        journey = Journey(campaign.clock, heading)
    entries = [entry for entry, _ in asked.values()]
    if journey and (journey.until is None or journey.until > campaign.clock):
        goal = (
            "the next end of a job"
            if journey.until is None
            else campaign.units.moment(journey.until)
        )
        entries.append(
            Entry(
                "onward",
                f"Go on to {goal} once this is answered.",
                YES_OR_NO,
                hint="yes",
                label="Carry on",
            )
        )

    def save(do: Doer, values: Values) -> tuple[Report[None], bool]:
        answers = {number: values[entry.name] or entry.hint for number, (entry, _) in asked.items()}
        onward = "onward" in values and fields.FLAG.read(values["onward"] or "yes", campaign.units)
        return do(edits.decide_all, answers), onward

    def then(saved: tuple[Report[None], bool]) -> None:
        report, onward = saved
        app.adopt(report.view)
        app.say(explain.line(report.events[-1]) if report.events else report.summary)
        if journey:
            journey.events += report.events
        ended = any(event.kind == "ended" for event in report.events)
        if any(job.asking for job in app.campaign.jobs.values()):
            decide(app, journey, carry_on=False)
        elif journey and onward and not (journey.until is None and ended):
            go_on(app, journey)
        elif journey:
            show_digest(app, journey)
        else:
            app.open(Sheet("Decided", what_it_logs(report)))

    told: list[Line] = [line for _, line in asked.values()]
    heading_text = f"Decide at {campaign.units.moment(campaign.clock, full=True)}"
    app.open(
        Form(
            heading_text,
            entries,
            save,
            intro=[*told[:MOST_ROLLS_TOLD], ""],
            then=then,
            verb="Answer",
            watch=lambda now: (now.clock, [now.jobs[n].asking for n in asked if n in now.jobs]),
        )
    )


def job_form(
    app: "TrackerApp", heading: str, job: Job, entries: Iterable[Entry], save: Any, **options: Any
) -> None:
    rolls = (
        [f"Now: {job.who} {explain.roll_text(roll)}" for roll in job.stretch.rolls]
        if job.stretch
        else []
    )
    app.open(Form(f"{heading} {job.label}", entries, save, intro=rolls, **options))


def type_dice(app: "TrackerApp", job: Job) -> None:
    ahead = f" Already typed: {', '.join(map(str, job.rolls))}." if job.rolls else ""
    entry = Entry("dice", f"Physical dice for its next rolls, in order: 53, 00. 00 is 100.{ahead}")

    def save(do: Doer, values: Values) -> Report[None]:
        if not (dice := values["dice"].replace(",", " ").split()):
            raise Refusal("it is missing. Type a die, such as 53.", "dice")
        return do(edits.type_dice, job.number, dice)

    job_form(app, "Type dice for", job, [entry], save)


def change_roll(app: "TrackerApp", job: Job) -> None:
    die = Entry("die", "The roll as it should be. Leave it blank to roll again.", hint="roll again")

    def save(do: Doer, values: Values) -> Report[None]:
        return do(edits.change_roll, job.number, values["die"], values["reason"])

    def then(report: Report[None]) -> None:
        app.say(explain.line(report.events[-1]))

    job_form(app, "Change the roll of", job, [die, reason()], save, then=then)


def override(app: "TrackerApp", job: Job) -> None:
    results = {
        "done": "sound work",
        "faulty": "looks done, with a fault",
        "failed": "nothing comes of it",
    }
    result = Entry(
        "result", "It ends now." if job.is_open else "Its effects are put right too.", results
    )

    def save(do: Doer, values: Values) -> Report[None]:
        why = values["reason"] or ("…" if do.rehearsal else "")
        return do(edits.override_result, job.number, values["result"], why)

    first = "faulty" if job.result == "done" else "done"
    job_form(
        app,
        "Override",
        job,
        [result, reason()],
        save,
        values={"result": first},
        preview=what_it_logs,
    )
