"""Taking things back: undo, redo, and rewinding to a line of the log."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from tracker.actions.opened import OpenCampaign, Report, View, game_of
from tracker.engine.edits import rewinding
from tracker.engine.errors import Refusal
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.reports import explain
from tracker.store import history, queries
from tracker.store.queries import LogFilter
from tracker.store.records import UnitOfWork, last_id


class SomeoneElses(Refusal):
    """The step to take back is another account's, so the GM is asked first."""


def undo(opened: OpenCampaign, *, anyones: bool = False) -> Report[None]:
    with opened.writing() as db:
        if (step := history.next_to_undo(db)) is None:
            raise Refusal("there is nothing to undo.")
        if step.account != opened.account and not anyones:
            raise SomeoneElses(f"the last step was {step.account}'s: {step.label}.")
        return exchange(opened, db, step, "Undid")


def redo(opened: OpenCampaign) -> Report[None]:
    with opened.writing() as db:
        if (step := history.next_to_redo(db)) is None:
            raise Refusal("there is nothing to redo.")
        return exchange(opened, db, step, "Redid")


def exchange(opened: OpenCampaign, db: Connection, step: Row[Any], verb: str) -> Report[None]:
    history.exchange(db, step.id)
    summary = f"{verb}: {step.label}"
    return Report(
        summary, View(UnitOfWork(db).campaign, history.note(db, summary, opened.account)), None
    )


class Rewind(NamedTuple):
    """What a rewind takes back."""

    lines: list[Event]
    """The chosen line, all after it, and any just before it that can't be parted from it."""
    steps: list[tuple[str, str]]
    """The label and account of each action."""
    revision: int


def preview_rewind(opened: OpenCampaign, line: int) -> Rewind:
    """Only a replay shows exactly what goes, so this rewinds and then rolls that back."""
    with opened.database.transaction(write=True) as db, db.begin_nested() as trial:
        taken = go_back(opened, db, line).taken
        trial.rollback()
        return taken


def rewind(opened: OpenCampaign, line: int) -> Report[Rewind]:
    """Go back to just before a line of the log. It is one step, so it can be undone itself."""
    with opened.writing() as db:
        back = go_back(opened, db, line)
        return opened.save(back.unit, back.game, back.label, back.taken, back.step)


class Rewound(NamedTuple):
    """A rewind that is yet to be saved."""

    unit: UnitOfWork
    game: GameState
    label: str
    taken: Rewind
    step: int


def go_back(opened: OpenCampaign, db: Connection, line: int) -> Rewound:
    source, today = step_behind(db, line), UnitOfWork(db).campaign
    steps, revision = standing_steps(db, source.id), history.revision(db)
    earlier = history.before_step(db, source.id)
    first_line = min(number for kind, number in earlier if kind == "event")
    since_source = queries.events(db, LogFilter(first_line=first_line))
    chosen = since_source[line - first_line]

    step = history.open_step(
        db, opened.account, replays=source.id, advanced=True, until=today.clock
    )
    history.write(db, step, earlier)
    game = game_of(unit := UnitOfWork(db), auto=source.auto)
    if source.advanced:
        rewinding.replay(game, chosen.at, line - first_line)
    lost, game.auto = since_source[len(game.events) :], False
    typed_ahead = {job.number: job.rolls for job in today.open_jobs()}
    rewinding.keep_typed_dice(game, lost, typed_ahead, chosen.job)
    label = f"Rewound to just before: {explain.stamped(chosen, game.campaign.units)}"
    return Rewound(unit, game, label, Rewind(lost, steps, revision), step)


def step_behind(db: Connection, line: int) -> Row[Any]:
    last = last_id(db, "event")
    if not 1 <= line <= last:
        raise Refusal(f"the log has no line {line}. It has {last:,}.")
    if (step := history.step_that_logged(db, line)) is None:
        raise Refusal(f"line {line} came with the campaign's file, so it can't be taken back.")
    return step


def standing_steps(db: Connection, first: int) -> list[tuple[str, str]]:
    """The steps from one on, but for those that an earlier rewind has already taken back."""
    standing: list[Row[Any]] = []
    for step in history.steps_from(db, first):
        if step.replays:
            standing = [each for each in standing if each.id <= step.replays]
        standing.append(step)
    return [(step.label, step.account) for step in standing]
