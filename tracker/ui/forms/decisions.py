"""The form that asks all the decisions and physical dice that are due."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import fields
from tracker.engine.game import GameState
from tracker.engine.model import Job
from tracker.engine.reports import explain, outlook
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values, yes_or_no
from tracker.ui.dialogs.form import Form
from tracker.ui.keys import key
from tracker.ui.widgets.bar import Hint

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


MOST_ROLLS_TOLD = 6
CARRY_ON = "carry_on"


class DecisionForm(Form):
    """Its options read as a menu, so down must not slip past them and leave the default."""

    BINDINGS: ClassVar[list[BindingType]] = [key("down", "move(1)"), key("up", "move(-1)")]

    @property
    def at_a_menu(self) -> bool:
        return self.entry.closed and self.at != CARRY_ON

    def action_move(self, step: int) -> None:
        if self.at_a_menu:
            self.action_cycle(step)
        else:
            self.action_step(step)

    def choosing_hint(self) -> Hint:
        return Hint("↑↓", "Choose", "down") if self.at_a_menu else super().choosing_hint()


def question(game: GameState, job: Job) -> tuple[Entry, str]:
    """A decision's row, and the line that tells what led to it."""
    entry = Entry(f"#{job.number}", job.name, outlook.choices(job), label=job.label)
    if check := outlook.awaited_check(game, job):
        zeros = " (00 is 100)" if check.sides == 100 else ""
        entry.help = f"Type {job.who}'s d{check.sides}{zeros}."
        entry.hint, entry.closed = "roll", False
        return entry, f"{job.label}: {job.who} rolls a d{check.sides}. {explain.check_sum(check)}"
    assert job.stretch is not None
    entry.hint = next(iter(entry.options))
    return entry, f"{job.label}: {job.who} {explain.roll_text(job.stretch.rolls[0])}"


def ask(app: "TrackerApp", goal: str, then: Callable[[Report[None], bool], object]) -> None:
    """`goal` is where the clock was going, if anywhere. `then` hears whether to carry on there."""
    campaign, game = app.campaign, GameState(app.campaign)
    asked = {job.number: question(game, job) for job in campaign.jobs.values() if job.asking}
    entries = [entry for entry, _ in asked.values()]
    told = [line for _, line in asked.values()]
    onward = yes_or_no(CARRY_ON, f"Go on to {goal} once this is answered.", usual="yes")

    def save(do: Doer, values: Values) -> tuple[Report[None], bool]:
        answers = {number: values[entry.name] or entry.hint for number, (entry, _) in asked.items()}
        carry_on = bool(goal) and onward.read(values, fields.FLAG, campaign.units)
        return do(edits.decide_all, answers), carry_on

    app.open(
        DecisionForm(
            f"Decide at {campaign.units.moment(campaign.clock, full=True)}",
            [*entries, onward] if goal else entries,
            save,
            intro=[*told[:MOST_ROLLS_TOLD], ""],
            then=lambda saved: then(*saved),
            verb="Answer",
            watch=lambda now: (now.clock, [now.jobs[n].asking for n in asked if n in now.jobs]),
        )
    )
