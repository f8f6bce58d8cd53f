"""History: reading it, undo and redo, and rewinding to a line of the log."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from tracker.actions.opened import OpenCampaign, Report, View, game_of
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import find_job, is_the_party
from tracker.engine.model import Campaign, Character, Item, Job, Status
from tracker.engine.model.events import Event
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import fold, pick
from tracker.store import history as stored
from tracker.store import queries
from tracker.store.queries import LogFilter as LogFilter
from tracker.store.records import UnitOfWork, last_line, load_whole
from tracker.text.events import stamped


def log(
    opened: OpenCampaign, wanted: LogFilter | None = None, limit: int | None = None
) -> list[Event]:
    with opened.transaction() as db:
        return queries.events(db, wanted or LogFilter(), limit)


def closed_jobs(opened: OpenCampaign, text: str = "", limit: int | None = None) -> list[Job]:
    with opened.transaction() as db:
        return queries.closed_jobs(db, text, limit)


def jobs_like(opened: OpenCampaign, who: int, task: str, limit: int = 50) -> list[Job]:
    with opened.transaction() as db:
        return queries.jobs_like(db, who, task, limit)


def failures(opened: OpenCampaign, campaign: Campaign) -> list[Job]:
    """The last failed job on each item that is damaged or has a condition."""
    items = [
        each.id for each in campaign.items.values() if each.hp < each.max_hp or each.conditions
    ]
    with opened.transaction() as db:
        return queries.last_failures(db, items)


def job(opened: OpenCampaign, reference: int | str) -> tuple[Campaign, Job]:
    with opened.transaction() as db:
        game = game_of(UnitOfWork(db))
        return game.campaign, find_job(game, reference)


def whole(opened: OpenCampaign) -> View:
    """The campaign and its revision, with its closed jobs loaded too."""
    with opened.transaction() as db:
        return View(load_whole(db), stored.revision(db))


def journal(opened: OpenCampaign, limit: int) -> list[stored.JournalEntry]:
    with opened.transaction() as db:
        return stored.journal(db, limit)


def ids_named(opened: OpenCampaign, campaign: Campaign, key: str, name: str) -> tuple[int, ...]:
    """The ids to filter the log by, for a character's (`key` is `who`) or an item's name.

    A record in play that has the name wins. Otherwise every record that once had it counts.
    """
    if not name.strip():
        return ()
    kind, what = (Character, "character") if key == "who" else (Item, "item")
    records = [each for each in campaign.records() if isinstance(each, kind)]
    active = {each.name: each.id for each in records if each.status is Status.ACTIVE}
    if found := [id for each, id in active.items() if fold(each) == fold(name)]:
        return tuple(found)
    with opened.transaction() as db:
        return queries.once_named(db, key, name) or (active[pick(what, name, active)],)


class SomeoneElses(Refusal):
    """The refusal to undo a step that another account made, until the GM confirms it."""


def undo(opened: OpenCampaign, *, anyones: bool = False) -> Report[None]:
    with opened.writing() as db:
        if (step := stored.next_to_undo(db)) is None:
            raise Refusal("there is nothing to undo.")
        if step.account != opened.account and not anyones:
            raise SomeoneElses(f"the last step was {step.account}'s: {step.label}.")
        return exchange(opened, db, step, "Undid")


def redo(opened: OpenCampaign) -> Report[None]:
    with opened.writing() as db:
        if (step := stored.next_to_redo(db)) is None:
            raise Refusal("there is nothing to redo.")
        return exchange(opened, db, step, "Redid")


def exchange(opened: OpenCampaign, db: Connection, step: Row[Any], verb: str) -> Report[None]:
    stored.exchange(db, step.id)
    summary = f"{verb}: {step.label}"
    return Report(
        summary, View(UnitOfWork(db).campaign, stored.note(db, summary, opened.account)), None
    )


class Rewind(NamedTuple):
    """The lines of the log and the actions that a rewind takes back."""

    lines: list[Event]
    """The chosen line of the log, every later one, and any just before that can't be kept alone."""
    steps: list[tuple[str, str]]
    """The label and the account of each action that is taken back."""
    revision: int


def preview_rewind(opened: OpenCampaign, line: int) -> Rewind:
    """What a rewind to a line of the log would take back. It is tried out and then rolled back."""
    with opened.transaction(write=True) as db, db.begin_nested() as trial:
        taken = go_back(opened, db, line).taken
        trial.rollback()
        return taken


def rewind(opened: OpenCampaign, line: int) -> Report[Rewind]:
    """Put the campaign back to just before a line of the log, as one step that can be undone."""
    with opened.writing() as db:
        back = go_back(opened, db, line)
        return opened.save(back.unit, back.game, back.label, back.taken, back.step)


class Rewound(NamedTuple):
    """The campaign as put back to an earlier line of the log, to be previewed or saved."""

    unit: UnitOfWork
    game: GameState
    label: str
    taken: Rewind
    step: int


def go_back(opened: OpenCampaign, db: Connection, line: int) -> Rewound:
    # The edits are imported late, since the first screen uses this module and needs none.
    from tracker.engine.edits import clock

    source = step_behind(db, line)
    today = UnitOfWork(db).campaign
    steps = standing_steps(db, source.id)
    revision = stored.revision(db)
    earlier = stored.before_step(db, source.id)
    first_line = min(number for kind, number in earlier if kind == "event")
    since_source = queries.events(db, LogFilter(first_line=first_line))
    chosen = since_source[line - first_line]

    step = stored.open_step(db, opened.account, replays=source.id, advanced=True, until=today.clock)
    stored.write(db, step, earlier)
    unit = UnitOfWork(db)
    game = game_of(unit, auto=source.auto)
    if source.advanced:
        clock.replay(game, chosen.at, line - first_line, since_source[0])
    for replayed, original in zip(game.events, since_source, strict=False):
        # A replayed event keeps its revision, so that a recap doesn't tell it again.
        replayed.revision = original.revision or 1
    lost = since_source[len(game.events) :]
    game.auto = False
    typed_ahead = {job.number: job.order.rolls for job in today.open_jobs()}
    clock.keep_typed_dice(game, lost, typed_ahead, chosen.job)
    label = f"Rewound to just before: {stamped(chosen, game.campaign.context)}"
    return Rewound(unit, game, label, Rewind(lost, steps, revision), step)


def step_behind(db: Connection, line: int) -> Row[Any]:
    last = last_line(db)
    if not 1 <= line <= last:
        raise Refusal(f"the log has no line {line}. It has {last:,}.")
    step = stored.step_that_logged(db, line)
    if step is None:
        raise Refusal(f"line {line} came with the campaign's file, so it can't be taken back.")
    return step


def standing_steps(db: Connection, first: int) -> list[tuple[str, str]]:
    """The label and account of each step from the id `first` on that no rewind has taken back."""
    standing: list[Row[Any]] = []
    for step in stored.steps_from(db, first):
        if step.replays:
            standing = [each for each in standing if each.id <= step.replays]
        standing.append(step)
    return [(step.label, step.account) for step in standing]


def purse_named(opened: OpenCampaign, campaign: Campaign, name: str) -> int | None:
    """The id of the purse to filter the log by, or None for every purse if `name` is blank."""
    if not name.strip():
        return None
    return PARTY if is_the_party(name) else ids_named(opened, campaign, "who", name)[-1]
