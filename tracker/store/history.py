"""Writes each action's rows as a step that can be undone, and keeps a journal of who did what."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, Integer, Row, delete, func, insert, select, update
from sqlalchemy.dialects.sqlite import insert as upsert

from tracker.engine.errors import Refusal
from tracker.engine.values.fields import TOTAL
from tracker.store.database import intact
from tracker.store.records import among, decode, encode
from tracker.store.tables import JOURNAL, RECORD_TABLES, STEPS, TABLES, UNDO_ROWS, Rows


class JournalEntry(NamedTuple):
    revision: int
    what: str
    account: str
    time: float


def revision(db: Connection) -> int:
    return db.execute(select(func.max(JOURNAL.c.revision))).scalar() or 0


def note(db: Connection, what: str, account: str, revision: int | None = None) -> int:
    entry = insert(JOURNAL).values(revision=revision, what=what, account=account, time=time.time())
    return int(db.execute(entry).lastrowid)


def journal(db: Connection, limit: int) -> list[JournalEntry]:
    """The latest entries of the journal of actions, undos and redos, the newest first."""
    return [
        JournalEntry(*row)
        for row in db.execute(select(JOURNAL).order_by(JOURNAL.c.revision.desc()).limit(limit))
    ]


def put(db: Connection, rows: Rows) -> None:
    for name in RECORD_TABLES:
        table = TABLES[name]
        if kept := [row for (each, _), row in rows.items() if each == name and row]:
            new = upsert(table)
            values = {column.name: column for column in new.excluded if column.name != "id"}
            db.execute(new.on_conflict_do_update(index_elements=["id"], set_=values), kept)
    for name in reversed(RECORD_TABLES):
        if gone := [id for (each, id), row in rows.items() if each == name and not row]:
            db.execute(delete(TABLES[name]).where(TABLES[name].c.id.in_(among(gone))))


def keep_for_undo(db: Connection, step: int, rows: Rows) -> None:
    """Save the old contents of rows for undoing a step. A row saved before keeps that copy."""
    kept = [
        {"step": step, "table_name": table, "id": id, "row": row and encode(row)}
        for (table, id), row in rows.items()
    ]
    if kept:
        db.execute(insert(UNDO_ROWS).prefix_with("OR IGNORE"), kept)


def open_step(db: Connection, account: str, **details: Any) -> int:
    """Start a new undo step and return its id. Undone steps can then no longer be redone."""
    db.execute(delete(STEPS).where(STEPS.c.undone))
    return int(db.execute(insert(STEPS).values(label="", account=account, **details)).lastrowid)


def write(db: Connection, step: int, rows: Rows) -> None:
    before: Rows = dict.fromkeys(rows)
    for name in {table for table, _ in rows}:
        ids = among(id for table, id in rows if table == name)
        for row in db.execute(select(TABLES[name]).where(TABLES[name].c.id.in_(ids))).mappings():
            before[name, row["id"]] = dict(row)
    keep_for_undo(db, step, before)
    put(db, rows)


def close_step(db: Connection, step: int, label: str, account: str) -> int:
    db.execute(update(STEPS).where(STEPS.c.id == step).values(label=label))
    return note(db, label, account)


@intact()
def other_side(db: Connection, *where: Any) -> Rows:
    """The saved copies of rows that match `where`. For each row, the earliest step's copy wins."""
    query = select(UNDO_ROWS).where(*where).order_by(UNDO_ROWS.c.step.desc())
    return {(table, id): kept_row(table, id, text) for _, table, id, text in db.execute(query)}


def kept_row(table: str, id: int, text: str | None) -> dict[str, Any] | None:
    """Decode a row that was saved for undo, and refuse it if it doesn't fit its table."""
    if table not in RECORD_TABLES or not isinstance(id, int):
        raise Refusal("a kept row belongs to no table.")
    if text is None:
        return None
    row = decode(text)
    if row.keys() != set(TABLES[table].c.keys()) or row["id"] != id:
        raise Refusal("a kept row has other columns than its table, or another id.")
    for name, value in row.items():
        if value is not None and isinstance(TABLES[table].c[name].type, Integer):
            TOTAL.read(value)
        elif not isinstance(value, str | None):
            raise Refusal("a kept row has another value where text belongs.")
    return row


def exchange(db: Connection, step: int) -> None:
    """Undo a step, or redo an undone one, by swapping its saved rows with the present ones."""
    rows = other_side(db, UNDO_ROWS.c.step == step)
    db.execute(delete(UNDO_ROWS).where(UNDO_ROWS.c.step == step))
    write(db, step, rows)
    db.execute(update(STEPS).where(STEPS.c.id == step).values(undone=~STEPS.c.undone))


def next_to_undo(db: Connection) -> Row[Any] | None:
    return db.execute(
        select(STEPS).where(~STEPS.c.undone).order_by(STEPS.c.id.desc()).limit(1)
    ).first()


def next_to_redo(db: Connection) -> Row[Any] | None:
    return db.execute(select(STEPS).where(STEPS.c.undone).order_by(STEPS.c.id).limit(1)).first()


def last_advance(db: Connection, within: int = 50) -> Row[Any] | None:
    """The latest undo step that advanced the clock, if it is among the last `within` steps."""
    recent = select(STEPS).where(~STEPS.c.undone).order_by(STEPS.c.id.desc()).limit(within)
    return next((step for step in db.execute(recent).all() if step.advanced), None)


def step_that_logged(db: Connection, line: int) -> Row[Any] | None:
    """The undo step that wrote a line of the log.

    If a rewind wrote the line by running an advance again, this is the step of the first advance.
    """
    wrote = (
        select(STEPS)
        .join(UNDO_ROWS)
        .where(UNDO_ROWS.c.table_name == "event", UNDO_ROWS.c.id == line, ~STEPS.c.undone)
    )
    step = db.execute(wrote.order_by(STEPS.c.id.desc()).limit(1)).first()
    if step and step.replays:
        return db.execute(select(STEPS).where(STEPS.c.id == step.replays)).one()
    return step


def steps_from(db: Connection, first: int) -> list[Row[Any]]:
    return list(
        db.execute(select(STEPS).where(STEPS.c.id >= first, ~STEPS.c.undone).order_by(STEPS.c.id))
    )


def before_step(db: Connection, first: int) -> Rows:
    """The rows to write to take the campaign back to just before the undo step `first`."""
    return other_side(
        db,
        UNDO_ROWS.c.step >= first,
        UNDO_ROWS.c.step.in_(select(STEPS.c.id).where(~STEPS.c.undone)),
    )
