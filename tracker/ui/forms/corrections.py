"""The GM's say over a job's dice and its result."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.errors import Refusal
from tracker.engine.model import Job
from tracker.engine.reports import explain
from tracker.ui.dialogs.doer import Doer, what_it_logs
from tracker.ui.dialogs.entries import Entry, Values, reason
from tracker.ui.dialogs.form import Form

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def roll_form(
    app: "TrackerApp",
    heading: str,
    job: Job,
    entries: Iterable[Entry],
    save: Callable[[Doer, Values], Report[None]],
    **options: Any,
) -> None:
    rolls = job.stretch.rolls if job.stretch else ()
    intro = [f"Now: {job.who} {explain.roll_text(roll)}" for roll in rolls]
    app.open(Form(f"{heading} {job.label}", entries, save, intro=intro, **options))


def type_dice(app: "TrackerApp", job: Job) -> None:
    ahead = f" Already typed: {', '.join(map(str, job.rolls))}." if job.rolls else ""
    entry = Entry("dice", f"Physical dice for its next rolls, in order: 53, 00. 00 is 100.{ahead}")

    def save(do: Doer, values: Values) -> Report[None]:
        if not (dice := values["dice"].replace(",", " ").split()):
            raise Refusal("it is missing. Type a die, such as 53.", "dice")
        return do(edits.type_dice, job.number, dice)

    roll_form(app, "Type dice for", job, [entry], save)


def change_roll(app: "TrackerApp", job: Job) -> None:
    die = Entry("die", "The roll as it should be. Leave it blank to roll again.", hint="roll again")

    def save(do: Doer, values: Values) -> Report[None]:
        return do(edits.change_roll, job.number, values["die"], values["reason"])

    def then(report: Report[None]) -> None:
        app.say(explain.line(report.events[-1]))

    roll_form(app, "Change the roll of", job, [die, reason()], save, then=then)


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
        why = values["reason"] or ("…" if do.simulation else "")
        return do(edits.override_result, job.number, values["result"], why)

    values = {"result": "faulty" if job.result == "done" else "done"}
    roll_form(app, "Override", job, [result, reason()], save, values=values, preview=what_it_logs)
