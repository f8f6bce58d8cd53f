"""Writes records as undoable steps, and keeps the journal."""

import time
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Integer,
    Row,
    String,
    and_,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from tracker.store.tables import JOURNAL, RECORDS, STEPS, SWAPS, Content, Rows

CONTENT = ("tag", "key", "words", "body")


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
    """The latest entries, newest first."""
    return [
        JournalEntry(*row)
        for row in db.execute(select(JOURNAL).order_by(JOURNAL.c.revision.desc()).limit(limit))
    ]


def put(db: Connection, rows: Rows) -> None:
    gone = [{"k": kind, "i": row} for (kind, row), content in rows.items() if content is None]
    kept = [
        {"kind": kind, "id": row, **content._asdict()}
        for (kind, row), content in rows.items()
        if content
    ]
    if gone:
        db.execute(
            delete(RECORDS).where(RECORDS.c.kind == bindparam("k"), RECORDS.c.id == bindparam("i")),
            gone,
        )
    if kept:
        db.execute(insert(RECORDS).prefix_with("OR REPLACE"), kept)


def open_step(db: Connection, account: str, **details: Any) -> int:
    """Start a step. What could have been redone is gone."""
    db.execute(delete(STEPS).where(STEPS.c.undone))
    return int(db.execute(insert(STEPS).values(label="", account=account, **details)).lastrowid)


def write(db: Connection, step: int, rows: Rows) -> None:
    """Write records, keeping for undo what each was before this step first touched it."""
    if rows:
        kind, row = bindparam("k", type_=String), bindparam("i", type_=Integer)
        same = and_(RECORDS.c.kind == kind, RECORDS.c.id == row)
        old = {name: select(RECORDS.c[name]).where(same).scalar_subquery() for name in CONTENT}
        keep = insert(SWAPS).prefix_with("OR IGNORE").values(step=step, kind=kind, id=row, **old)
        db.execute(keep, [{"k": each, "i": number} for each, number in rows])
        put(db, rows)


def close_step(db: Connection, step: int, label: str, account: str) -> int:
    db.execute(update(STEPS).where(STEPS.c.id == step).values(label=label))
    return note(db, label, account)


def other_side(db: Connection, *where: Any) -> Rows:
    """Records as they were before the earliest of the matching steps to touch each."""
    query = select(SWAPS.c.kind, SWAPS.c.id, *(SWAPS.c[name] for name in CONTENT)).where(*where)
    return {
        (kind, row): None if content[-1] is None else Content(*content)
        for kind, row, *content in db.execute(query.order_by(SWAPS.c.step.desc()))
    }


def exchange(db: Connection, step: int) -> None:
    """Undo a step, or redo an undone one."""
    rows = other_side(db, SWAPS.c.step == step)
    db.execute(delete(SWAPS).where(SWAPS.c.step == step))
    write(db, step, rows)
    db.execute(update(STEPS).where(STEPS.c.id == step).values(undone=~STEPS.c.undone))


def next_to_undo(db: Connection) -> Row[Any] | None:
    return db.execute(
        select(STEPS).where(~STEPS.c.undone).order_by(STEPS.c.id.desc()).limit(1)
    ).first()


def next_to_redo(db: Connection) -> Row[Any] | None:
    return db.execute(select(STEPS).where(STEPS.c.undone).order_by(STEPS.c.id).limit(1)).first()


def last_advance(db: Connection, among: int = 50) -> Row[Any] | None:
    """The latest advance, if it is one of the last few steps."""
    recent = select(STEPS).where(~STEPS.c.undone).order_by(STEPS.c.id.desc()).limit(among)
    return next((step for step in db.execute(recent).all() if step.advanced), None)


def step_that_logged(db: Connection, line: int) -> Row[Any] | None:
    """The step that wrote a line of the log. For a line that a rewind replayed, the original."""
    wrote = (
        select(STEPS)
        .join(SWAPS)
        .where(SWAPS.c.kind == "event", SWAPS.c.id == line, ~STEPS.c.undone)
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
    """The records to write to be back before a step."""
    return other_side(
        db, SWAPS.c.step >= first, SWAPS.c.step.in_(select(STEPS.c.id).where(~STEPS.c.undone))
    )
