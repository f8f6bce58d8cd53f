"""Searches the log and the closed jobs, which are not loaded with the rest of a campaign."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, Connection, Select, func, select, text

from tracker.engine.model import Job, JobState
from tracker.engine.model.events import Event, EventKind
from tracker.engine.values.names import fold
from tracker.store.database import intact
from tracker.store.records import among, last_line, record_of
from tracker.store.tables import EVENTS, JOBS, TABLES

MOST_WORDS = 50


@dataclass(frozen=True)
class LogFilter:
    who: tuple[int, ...] = ()
    item: tuple[int, ...] = ()
    stock: tuple[int, ...] = ()
    job: int | None = None
    text: str = ""
    kinds: tuple[EventKind, ...] = ()
    ledger: bool = False
    purse: int | None = None
    first_line: int = 0
    last_line: int | None = None


def lines_of_stock(ids: Iterable[int]) -> Select[Any]:
    index = TABLES["event_stock"].c
    return select(index.event).where(index.stock.in_(ids))


@intact()
def events(db: Connection, wanted: LogFilter, limit: int | None = None) -> list[Event]:
    """The last `limit` lines of the log that match a filter, the oldest first."""
    column = EVENTS.c
    tests = (
        (wanted.who, column.who.in_(wanted.who)),
        (wanted.item, column.item.in_(wanted.item)),
        (wanted.stock, column.id.in_(lines_of_stock(wanted.stock))),
        (wanted.job is not None, column.job == wanted.job),
        (wanted.kinds, column.kind.in_([str(each) for each in wanted.kinds])),
        (wanted.ledger, text("credits != 0")),
        (wanted.purse is not None, column.purse == (wanted.purse or None)),
        (wanted.first_line, column.id >= wanted.first_line),
        (wanted.last_line is not None, column.id <= (wanted.last_line or 0)),
    )
    query = select(EVENTS).where(*(test for applies, test in tests if applies))
    for word in fold(wanted.text).split()[:MOST_WORDS]:
        query = query.where(func.instr(column.words, word) > 0)
    rows = db.execute(query.order_by(column.id.desc()).limit(limit)).mappings()
    return [record_of("event", row) for row in rows][::-1]


@intact()
def once_named(db: Connection, key: str, name: str) -> tuple[int, ...]:
    """The ids of the characters (`key` is `who`) or items (`item`) ever logged under a name."""
    column, found = EVENTS.c[key], [0]
    named = select(func.min(column)).where(EVENTS.c[f"folded_{key}"] == fold(name))
    # Each record takes one look-up, whereas DISTINCT would read every line that has the name.
    while id := db.execute(named.where(column > found[-1])).scalar():
        found.append(id)
    return tuple(found[1:])


def first_line_from(db: Connection, moment: int) -> int:
    """The number of the log's first line that is dated at or after a moment.

    If there is none, it is the next line's number. An imported log may be out of order in time.
    """
    # With `+ 0`, SQLite reads only the lines from the moment on. By id it would read all before.
    query = select(func.min(EVENTS.c.id + 0)).where(EVENTS.c.at_s >= moment)
    return db.execute(query).scalar() or last_line(db) + 1


def moment_back(db: Connection, column: Column[int], count: int) -> int:
    """The latest time in a column once the `count` latest are skipped, or 0 if none is left."""
    query = select(column).where(column.is_not(None)).order_by(column.desc())
    return db.execute(query.offset(count).limit(1)).scalar() or 0


@intact()
def endings_before(db: Connection, jobs: Iterable[int], line: int) -> list[Event]:
    """The log's lines that record the end of one of these jobs, before the line numbered `line`."""
    # With `|| ''` and `+ 0`, SQLite looks them up by job.
    ended = EVENTS.c.kind.concat("") == EventKind.ENDED.value
    query = select(EVENTS).where(EVENTS.c.job.in_(among(jobs)), ended, EVENTS.c.id + 0 < line)
    return [record_of("event", row) for row in db.execute(query).mappings()]


def last_line_still_there(db: Connection, line: int, revision: int) -> int:
    """The number of the last line of the log, up to `line`, that is unchanged since `revision`.

    Lines after it have been undone, and their numbers may have been used again.
    """
    query = select(EVENTS.c.id).where(EVENTS.c.id <= line, EVENTS.c.revision <= revision)
    return db.execute(query.order_by(EVENTS.c.id.desc()).limit(1)).scalar() or 0


@intact()
def closed_jobs(db: Connection, words: str, limit: int | None) -> list[Job]:
    """Ended and cancelled jobs, the highest number first.

    Each of the words must be in a job's number, name, task, people or item.
    """
    # With `|| ''`, SQLite reads back by id and stops at the limit. By state it would sort them all.
    query = select(JOBS).where(
        JOBS.c.state.concat("").in_([JobState.ENDED.value, JobState.CANCELLED.value])
    )
    wanted = fold(words).split()[:MOST_WORDS]
    names: dict[int, str] = {}
    if wanted:
        for table in (TABLES["character"], TABLES["item"]):
            names |= {id: fold(name) for id, name in db.execute(select(table.c.id, table.c.name))}
    task, teacher, patient = (
        func.json_extract(JOBS.c.data, f"$.{key}") for key in ("task", "teacher", "patient")
    )
    own_words = func.printf("#%d %s %s", JOBS.c.id, JOBS.c.folded_name, task)
    for word in wanted:
        holds_word = func.instr(own_words, word) > 0
        if ids := [id for id, name in names.items() if word in name]:
            helpers = func.json_each(JOBS.c.data, "$.helpers").table_valued("value")
            holds_word |= select(helpers).where(helpers.c.value.in_(among(ids))).exists()
            for column in (JOBS.c.who, JOBS.c.item, teacher, patient):
                holds_word |= column.in_(among(ids))
        query = query.where(holds_word)
    rows = db.execute(query.order_by(JOBS.c.id.desc()).limit(limit)).mappings()
    return [record_of("job", row) for row in rows]


@intact()
def last_failures(db: Connection, items: Iterable[int]) -> list[Job]:
    """For each of these items, the last job on it that failed, unless its failure is hidden."""
    result, finished = (
        func.json_extract(JOBS.c.data, f"$.{key}") for key in ("result", "looks_finished")
    )
    failed = JOBS.c.item.in_(among(items)), result == "failed", finished.is_(None)
    last = select(func.max(JOBS.c.id)).where(*failed).group_by(JOBS.c.item)
    return [
        record_of("job", row)
        for row in db.execute(select(JOBS).where(JOBS.c.id.in_(last))).mappings()
    ]


@intact()
def jobs_like(db: Connection, who: int, task: str, limit: int) -> list[Job]:
    """A character's latest jobs of one task, open or not, the newest first."""
    alike = JOBS.c.who == who, func.json_extract(JOBS.c.data, "$.task") == task
    rows = db.execute(select(JOBS).where(*alike).order_by(JOBS.c.id.desc()).limit(limit))
    return [record_of("job", row) for row in rows.mappings()]


@intact()
def jobs_given(db: Connection, who: int, limit: int) -> list[tuple[Job, int | None]]:
    """A character's latest jobs, the newest first, each with the moment at which it was added.

    A job that came with the campaign's file has no such moment.
    """
    # With `|| ''`, SQLite looks the line up by its job.
    is_added = EVENTS.c.kind.concat("") == EventKind.ADDED.value
    added = select(func.min(EVENTS.c.at_s + 0)).where(EVENTS.c.job == JOBS.c.id, is_added)
    query = select(JOBS, added.scalar_subquery().label("added")).where(JOBS.c.who == who)
    rows = db.execute(query.order_by(JOBS.c.id.desc()).limit(limit)).mappings()
    return [(record_of("job", row), row["added"]) for row in rows]


@intact()
def acceptances(db: Connection, lines: Iterable[str]) -> list[Event]:
    """The log's lines on accepted wishes that came from these lines of chat, given as digests."""
    said = func.json_each(EVENTS.c.data, "$.said").table_valued("value")
    is_wanted = func.json_extract(said.c.value, "$.line").in_(among(lines))
    query = select(EVENTS).where(
        EVENTS.c.kind == EventKind.WISHED.value, select(said).where(is_wanted).exists()
    )
    return [record_of("event", row) for row in db.execute(query.order_by(EVENTS.c.id)).mappings()]
