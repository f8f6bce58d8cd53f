"""Upgrades a database, a backup or a campaign file that is in an older format."""

import json
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from tracker.engine.document.sections import FORMAT, Tables, format_of
from tracker.engine.errors import Refusal
from tracker.engine.values.clock import MOMENT, Context
from tracker.store import backups, history, last_used, records
from tracker.store.database import Database, ReadOnly, create_tables, intact

LOCK_PATIENCE_SECONDS = 600
"""Another GM may be upgrading a large campaign."""
READ_ONLY = (
    "it is in format 1 and must be upgraded, but it is read-only. Have someone who can write to it "
    "open it once, or restore it into a new campaign: `tracker new NAME`, then `tracker restore FILE`."
)


def upgrade_document(document: Tables) -> Tables:
    if format_of(document) == FORMAT:
        return document
    from tracker.migrations import format_1

    try:
        return format_1.upgrade_document(document)
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = (
            "a key that the tracker wrote for itself has been changed. Import the export as it was."
        )
        raise Refusal(cause, "format") from None


def upgrade_campaign(database: Database) -> None:
    """Back it up, then upgrade it in one transaction. Whoever comes second finds it done."""
    if database.format() == FORMAT:
        return
    backup = None
    try:
        patient = Database(database.folder, patience=LOCK_PATIENCE_SECONDS)
        with patient.transaction(write=True, any_format=True) as db:
            if db.exec_driver_sql("PRAGMA user_version").scalar_one() < FORMAT:
                backup = backups.make(database, backups.UPGRADE)
                upgrade_tables(db)
                carry_over_habits(database.folder, db)
    except (Refusal, OSError) as error:
        if backup:
            backup.unlink(missing_ok=True)
        if isinstance(error, ReadOnly | PermissionError):
            raise Refusal(READ_ONLY, str(database.path)) from None
        raise
    with suppress(OSError):
        (database.folder / "habits.json").unlink()


@contextmanager
def in_current_format(backup: Database) -> Iterator[Database]:
    """The backup, or an upgraded copy of it. The backup itself is never changed."""
    if backup.format() == FORMAT:
        yield backup
        return
    with tempfile.TemporaryDirectory() as folder:
        backups.copy(backup, (copy := Database(Path(folder))).path)
        with copy.transaction(write=True, any_format=True) as db:
            upgrade_tables(db)
        yield copy


def upgrade_tables(db: Connection) -> None:
    from tracker.migrations import format_1

    def read(query: str) -> Iterator[Any]:
        for *key, body in db.exec_driver_sql(query):
            yield *key, body and json.loads(body)

    with intact():
        current = {(kind, id): body for kind, id, body in read("SELECT kind, id, body FROM record")}
        steps = db.exec_driver_sql("SELECT id, undone, replays FROM step ORDER BY id")
        old = {id: format_1.OldStep(id, undone, replays, {}) for id, undone, replays in steps}
        for step, kind, id, body in read("SELECT step, kind, id, body FROM swap"):
            old[step].other_side[kind, id] = body
        new, other_sides = format_1.upgrade_history(current, list(old.values()))
        db.exec_driver_sql("DROP TABLE swap")
        db.exec_driver_sql("DROP TABLE record")
        create_tables(db)
        history.put(db, records.rows_from_values(new))
        for step, values in other_sides.items():
            history.keep_for_undo(db, step, records.rows_from_values(values))
        if db.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise sqlite3.DatabaseError("a record refers to one that is missing")


def carry_over_habits(folder: Path, db: Connection) -> None:
    """The board's folder, and where the last recap ended: a moment then, and now a line."""
    with suppress(OSError, ValueError, TypeError, AttributeError, Refusal):
        habits = json.loads((folder / "habits.json").read_bytes())
        last_used.remember(folder, board=habits.get("board", ""))
        moment = MOMENT.read(habits.get("recap_to"), Context())
        query = "SELECT count(*) FROM event WHERE at_s < ?"
        line = db.exec_driver_sql(query, (moment,)).scalar_one()
        last_used.remember(folder, recap_to=f"{line} {history.revision(db)} {moment}")
