"""An advance: its form, and the decisions that stop it."""

import dataclasses
from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import present
from tracker.engine.errors import refusals_at
from tracker.engine.forecasting import projection
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.model.events import Event, EventKind
from tracker.engine.values.fields import FLAG
from tracker.text import attention
from tracker.text import events as wording
from tracker.text.digest import digest
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, logged_lines, yes_or_no
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog
from tracker.ui.forms import aftermath
from tracker.ui.host import Host
from tracker.ui.widgets.keys import KeyHint, key

STEPS = {
    "1h": "an hour",
    "1d": "a day",
    "1w": "a week",
    "1mo": "a month",
    "next": "to the next end of a job",
}
MOST_ROLLS_TOLD = 6
CARRY_ON = "carry_on"


@dataclasses.dataclass
class OngoingAdvance:
    """An advance of the clock that may stop for decisions, with all its events so far."""

    since: int
    until: int | None
    events: list[Event] = dataclasses.field(default_factory=list)
    aftermath_is_due: bool = False
    """Whether an adventure ended before a stop, and the aftermath form has yet to be shown."""


def goal_text(campaign: Campaign, until: int | None) -> str:
    return "the next end of a job" if until is None else campaign.context.moment(until, full=True)


def awaits_decision(campaign: Campaign) -> bool:
    return any(job.asking for job in campaign.jobs.values())


def unreached_destination(app: Host) -> int | None:
    found: list[int | None] = app.read(
        lambda: [edits.stopped_on_way_to(app.opened, app.campaign.clock)]
    )
    return found[0] if found else None


def dont_stop() -> FormField:
    about = "Take every default, roll every die and stop for nothing."
    return yes_or_no("auto", about, label="Don't stop")


def advance(app: Host) -> None:
    campaign = app.campaign
    if awaits_decision(campaign):
        decide(app)
        return
    until = unreached_destination(app)
    onward = {campaign.context.moment(until): "where you were going"} if until else {}
    far = FormField(
        "far", "A duration such as 3d, or a moment such as day 10 08:00.", label="How far"
    )
    auto = dont_stop()

    def save(run: ActionRunner, values: Values) -> Report[edits.Advance] | str:
        with refusals_at("far"):
            until = edits.typed_destination(app.campaign, values["far"])
        if run.dry_run:
            return goal_text(app.campaign, until)
        unasked = auto.read(values, FLAG, campaign.context)
        return edits.advance(
            run.opened,
            lambda now: edits.typed_destination(now, values["far"]),
            auto=unasked,
            minds_setbacks=True,
        )

    form = Form(
        f"Advance from {campaign.context.moment(campaign.clock, full=True)}",
        [far.offer(onward | STEPS, closed=False), auto],
        save,
        {"far": next(iter(onward), "1d")},
        preview=lambda to: [f"To {to}"],
        preview_rows=2,
        watch=lambda now: now.clock,
        then=lambda report: started(app, report),
        verb="Advance",
    )
    app.open(form)


def started(app: Host, report: Report[edits.Advance]) -> None:
    arrive(app, OngoingAdvance(report.value.since, report.value.until), report)


def arrive(app: Host, ongoing: OngoingAdvance, report: Report[edits.Advance]) -> None:
    ongoing.events += report.events
    if report.value.why is edits.Stop.DECISION:
        app.say("The clock has stopped for a decision.")
        decide(app, ongoing)
    else:
        show_digest(app, ongoing)


def resume(app: Host, ongoing: OngoingAdvance) -> None:
    now = app.campaign.clock
    opened = app.opened.based_on(app.view.revision, lambda campaign: campaign.clock == now)
    app.attempt(
        lambda: edits.advance(opened, lambda _: ongoing.until, minds_setbacks=True),
        lambda report: arrive(app, ongoing, report),
    )


def show_digest(app: Host, ongoing: OngoingAdvance) -> None:
    campaign, until = app.campaign, ongoing.until
    notices = attention.notices(campaign, projection.projected(campaign))
    sections = digest(campaign, ongoing.events, notices)
    onward = None
    came_back = campaign.adventure and ongoing.since < campaign.adventure.end <= campaign.clock
    aftermath_is_due = ongoing.aftermath_is_due or bool(came_back)
    if until is not None and until > campaign.clock:
        rest = OngoingAdvance(campaign.clock, until, aftermath_is_due=aftermath_is_due)
        onward = campaign.context.moment(until), lambda: resume(app, rest)

    then = ("Damage and loot", lambda: aftermath.enter_aftermath(app)) if aftermath_is_due else None
    span = campaign.context.span(ongoing.since, campaign.clock)
    if sections:
        app.say(f"Advanced from {span}")
        app.show_digest(f"From {span}", sections, onward, then)
    else:
        app.say(f"Advanced from {span}. No job ended.")
        if aftermath_is_due:
            aftermath.enter_aftermath(app)


def decide(app: Host, ongoing: OngoingAdvance | None = None, *, carry_on: bool = True) -> None:
    """Ask for the decisions that jobs wait for.

    With no `ongoing` advance, `carry_on` offers to resume the last advance if it was stopped early.
    """
    campaign = app.campaign
    if not awaits_decision(campaign):
        app.say("Nothing waits for a decision.")
        return
    if ongoing is None and carry_on and (until := unreached_destination(app)):
        ongoing = OngoingAdvance(campaign.clock, until)
    goal = ""
    if ongoing and (ongoing.until is None or ongoing.until > campaign.clock):
        goal = goal_text(campaign, ongoing.until)
    ask_decisions(app, goal, lambda report, onward: decided(app, ongoing, report, onward))


def decided(app: Host, ongoing: OngoingAdvance | None, report: Report[None], onward: bool) -> None:
    app.set_view(report.view)
    app.say(wording.line(report.events[-1]) if report.events else report.summary)
    if ongoing:
        ongoing.events += report.events
    a_job_ended = any(event.kind is EventKind.ENDED for event in report.events)
    if awaits_decision(app.campaign):
        decide(app, ongoing, carry_on=False)
    elif ongoing is None:
        app.open(DetailDialog("Decided", logged_lines(report)))
    elif onward and not (ongoing.until is None and a_job_ended):
        resume(app, ongoing)
    else:
        show_digest(app, ongoing)


class DecisionForm(Form):
    """The form for the decisions that stop the clock.

    Its options look like a menu, so up and down move among the options and not between the fields.
    """

    FIELDS_SHARE = 0.4
    BINDINGS: ClassVar[list[BindingType]] = [key("down", "move(1)"), key("up", "move(-1)")]

    @property
    def at_a_menu(self) -> bool:
        return self.field.closed and self.state.at != CARRY_ON

    def action_move(self, step: int) -> None:
        if self.at_a_menu:
            self.action_cycle(step)
        else:
            self.action_step(step)

    def choosing_hint(self) -> KeyHint:
        return KeyHint("↑↓", "Choose", "down") if self.at_a_menu else super().choosing_hint()


def decision_field(game: GameState, job: Job) -> tuple[FormField, str]:
    """The field for a job's decision, and a line that tells of the roll behind the decision."""
    who = game.campaign.name_of(job.order.who)
    assert job.stretch is not None
    options = wording.choices(game.campaign.context, job.stretch)
    field = FormField(f"#{job.number}", "", options, label=f"#{job.number} {who}")
    if check := present.awaited_check(game, job):
        zeros = " (00 is 100)" if check.sides == 100 else ""
        field.help = f"Type {who}'s d{check.sides}{zeros}."
        field.hint = "roll"
        field.closed = False
        return field, f"{job.label}: {who} rolls a d{check.sides}. {wording.check_sum(check)}"
    field.hint = next(iter(field.options))
    return field, f"{job.label}: {who} {wording.roll_text(job.stretch.rolls[0])}"


def ask_decisions(app: Host, goal: str, then: Callable[[Report[None], bool], object]) -> None:
    """Open the form for all waiting decisions.

    `goal` is where the clock was going, if anywhere. `then` gets the report, and whether the GM
    chose to carry on to the goal.
    """
    campaign = app.campaign
    game = GameState(app.campaign)
    asked = {job.number: decision_field(game, job) for job in campaign.jobs.values() if job.asking}
    fields = [field for field, _ in asked.values()]
    shown = [line for _, line in asked.values()]
    onward = yes_or_no(CARRY_ON, f"Go on to {goal} once this is answered.", usual="yes")

    def save(run: ActionRunner, values: Values) -> tuple[Report[None], bool]:
        answers = {number: values[field.name] or field.hint for number, (field, _) in asked.items()}
        carry_on = bool(goal) and onward.read(values, FLAG, campaign.context)
        return run(edits.decide_all, answers), carry_on

    form = DecisionForm(
        f"Decide at {campaign.context.moment(campaign.clock, full=True)}",
        [*fields, onward] if goal else fields,
        save,
        intro=[*shown[:MOST_ROLLS_TOLD], ""],
        then=lambda saved: then(*saved),
        verb="Answer",
        about=[campaign.jobs[number] for number in asked],
        watch=lambda now: (now.clock, [now.jobs[n].asking for n in asked if n in now.jobs]),
    )
    app.open(form)
