"""Taking things back: undo, redo, and rewinding to a line of the log."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from tracker.actions.desk import Desk, Report, View, play_of
from tracker.engine import explain
from tracker.engine.edits import rewinding
from tracker.engine.errors import Refusal
from tracker.engine.events import Event
from tracker.store import history, queries
from tracker.store.queries import LogFilter
from tracker.store.records import Loaded, last_id


class SomeoneElses(Refusal):
    """The step to take back is another account's, so the GM is asked first."""


def undo(desk: Desk, *, anyones: bool = False) -> Report[None]:
    with desk.writing() as db:
        if (step := history.next_to_undo(db)) is None:
            raise Refusal("there is nothing to undo.")
        if step.account != desk.account and not anyones:
            raise SomeoneElses(f"the last step was {step.account}'s: {step.label}.")
        return exchange(desk, db, step, "Undid")


def redo(desk: Desk) -> Report[None]:
    with desk.writing() as db:
        if (step := history.next_to_redo(db)) is None:
            raise Refusal("there is nothing to redo.")
        return exchange(desk, db, step, "Redid")


def exchange(desk: Desk, db: Connection, step: Row[Any], verb: str) -> Report[None]:
    history.exchange(db, step.id)
    summary = f"{verb}: {step.label}"
    return Report(summary, View(Loaded(db).campaign, history.note(db, summary, desk.account)), None)


class Rewind(NamedTuple):
    """What a rewind takes back."""

    lines: list[Event]
    """The chosen line of the log, and all after it."""
    steps: list[tuple[str, str]]
    """The label and account of each action."""
    revision: int


def plan(db: Connection, line: int) -> tuple[Row[Any], Rewind]:
    if not 1 <= line <= (last := last_id(db, "event")):
        raise Refusal(f"the log has no line {line}. It has {last:,}.")
    if (step := history.step_that_logged(db, line)) is None:
        raise Refusal(
            f"line {line} came with the campaign's file, so there is no step to take back."
        )
    steps = [(each.label, each.account) for each in history.steps_from(db, step.id)]
    return step, Rewind(queries.events(db, LogFilter(first_line=line)), steps, history.revision(db))


def preview_rewind(desk: Desk, line: int) -> Rewind:
    with desk.database.transaction() as db:
        return plan(db, line)[1]


def rewind(desk: Desk, line: int) -> Report[Rewind]:
    """Go back to just before a line of the log. It is one step, so it can be undone itself."""
    with desk.writing() as db:
        source, taken = plan(db, line)
        typed_ahead = {job.number: job.rolls for job in Loaded(db).campaign.open_jobs()}
        earlier = history.before_step(db, source.id)
        step = history.open_step(db, desk.account, replays=source.id, advanced=True)
        history.write(db, step, earlier)
        play = play_of(loaded := Loaded(db), auto=source.auto)
        if source.advanced:
            rewinding.replay(play, taken.lines[0].at, line - 1 - last_id(db, "event"))
        play.auto = False
        rewinding.keep_typed_dice(play, taken.lines, typed_ahead)
        label = f"Rewound to just before: {explain.stamped(taken.lines[0], play.campaign.units)}"
        return desk.save(loaded, play, label, taken, step)
