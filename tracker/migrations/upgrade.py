"""Upgrades a database, a backup or a campaign file that is in an older format."""

import sqlite3
import tempfile
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from tracker.engine.document.sections import FORMAT, Tables, format_of
from tracker.engine.errors import Refusal
from tracker.engine.values.clock import DEFAULT_CONTEXT, MOMENT
from tracker.engine.values.fields import ID
from tracker.store import backups, history, last_used, records
from tracker.store.database import Database, ReadOnly, create_tables, intact

Records = dict[tuple[str, int], dict[str, Any] | None]

LOCK_PATIENCE_SECONDS = 600
"""How long to wait for the database's lock, since another GM may be upgrading a large campaign."""
READ_ONLY = (
    "it is in an older format and must be upgraded, but it is read-only. Have someone who can write to it "
    "open it once, or restore it into a new campaign: `tracker new NAME`, then `tracker restore FILE`."
)


def upgrade_document(document: Tables) -> Tables:
    # Format 4 only adds keys, so a file in format 3 is read as it is.
    if format_of(document) >= 3:
        return document
    from tracker.migrations import format_1, format_2

    if format_of(document) == 1:
        document = format_1.upgrade_document(document)
    return format_2.upgrade_document(document)


def upgrade_campaign(database: Database) -> None:
    """Back up a campaign in an older format, then upgrade it in one transaction.

    A campaign in the current format is left alone, even if another GM has only just upgraded it.
    """
    if database.format() == FORMAT:
        return
    backup = None
    try:
        patient = Database(database.folder, patience=LOCK_PATIENCE_SECONDS)
        with patient.transaction(write=True, any_format=True) as db:
            if format_in(db) < FORMAT:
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
    """Yield a backup in the current format: itself, or else a temporary upgraded copy."""
    if backup.format() == FORMAT:
        yield backup
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Database(Path(folder))
        backups.copy(backup, copy.path)
        with copy.transaction(write=True, any_format=True) as db:
            upgrade_tables(db)
        yield copy


def format_in(db: Connection) -> int:
    return int(db.exec_driver_sql("PRAGMA user_version").scalar_one())


def upgrade_tables(db: Connection) -> None:
    if format_in(db) < 3:
        upgrade_to_format_3(db)
    # Format 4 only adds keys, which have defaults.
    db.exec_driver_sql(f"PRAGMA user_version={FORMAT}")


def upgrade_to_format_3(db: Connection) -> None:
    from tracker.migrations import format_2

    with intact():
        current, other_sides = take_format_1(db) if format_in(db) == 1 else take_format_2(db)
        undone = set(db.exec_driver_sql("SELECT id FROM step WHERE undone").scalars())
        current, other_sides = format_2.upgrade_history(current, other_sides, undone)
        create_tables(db)
        history.put(db, records.rows_from_values(current))
        for step, values in other_sides.items():
            history.keep_for_undo(db, step, records.rows_from_values(values))
        if db.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise sqlite3.DatabaseError("a record refers to one that is missing")


def check_address(table: Any, id: Any, tables: Container[str]) -> None:
    if table not in tables or not isinstance(id, int):
        raise Refusal("a record belongs to no table, or has no id.")


def take_format_1(db: Connection) -> tuple[Records, dict[int, Records]]:
    """Read and drop a format 1 campaign's tables.

    Returns its records and each step's, in format 2.
    """
    from tracker.migrations import format_1, format_1_shapes

    def values_of(kind: Any, id: Any, body: Any) -> dict[str, Any] | None:
        check_address(kind, id, format_1_shapes.STORED)
        if body is None:
            return None
        format_1_shapes.check(values := records.decode(body), format_1_shapes.STORED[kind])
        return values

    current: Records = {}
    for kind, id, body in db.exec_driver_sql("SELECT kind, id, body FROM record"):
        current[kind, id] = values_of(kind, id, body)
    old = {}
    for id, undone, replays in db.exec_driver_sql(
        "SELECT id, undone, replays FROM step ORDER BY id"
    ):
        old[id] = format_1.OldStep(id, undone, ID.read(replays or 0), {})
    for step, kind, id, body in db.exec_driver_sql("SELECT step, kind, id, body FROM swap"):
        if step not in old:
            raise Refusal("a kept record belongs to no step.")
        old[step].other_side[kind, id] = values_of(kind, id, body)
    db.exec_driver_sql("DROP TABLE swap")
    db.exec_driver_sql("DROP TABLE record")
    return format_1.upgrade_history(current, list(old.values()))


def take_format_2(db: Connection) -> tuple[Records, dict[int, Records]]:
    """Read a format 2 campaign's records and each step's, then drop its log and undo tables."""
    from tracker.migrations.format_2 import COLUMNS

    def values_of(table: str, row: Mapping[Any, Any]) -> dict[str, Any]:
        if not all(name in row for name in ("id", "data", *COLUMNS[table])):
            raise Refusal("a row lacks a column.")
        own = {name: row[name] for name in COLUMNS[table] if row[name] is not None}
        return records.decode(row["data"]) | own

    current: Records = {}
    for table in COLUMNS:
        for row in db.exec_driver_sql(f"SELECT * FROM {table}").mappings():
            values = values_of(table, row)
            current[table, row["id"]] = values
    other_sides: dict[int, Records] = {}
    for step, table, id, kept in db.exec_driver_sql(
        "SELECT step, table_name, id, row FROM undo_row"
    ):
        check_address(table, id, COLUMNS)
        side = other_sides.setdefault(ID.read(step), {})
        side[table, id] = None if kept is None else values_of(table, records.decode(kept))
    db.exec_driver_sql("DROP TABLE undo_row")
    db.exec_driver_sql("DROP TABLE event")
    return current, other_sides


def carry_over_habits(folder: Path, db: Connection) -> None:
    """Copy the board's folder and the last recap's end from format 1's habits.json."""
    with suppress(OSError, UnicodeDecodeError, Refusal):
        habits = records.decode((folder / "habits.json").read_text("utf-8"))
        last_used.remember(folder, board=habits.get("board", ""))
        moment = MOMENT.read(habits.get("recap_to"), DEFAULT_CONTEXT)
        query = "SELECT count(*) FROM event WHERE at_s < ?"
        line = db.exec_driver_sql(query, (moment,)).scalar_one()
        last_used.remember(folder, recap_to=f"{line} {history.revision(db)} {moment}")
