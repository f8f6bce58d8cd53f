"""Backups: whole copies of the database, in a folder beside it."""

import os
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from tracker.engine.errors import Refusal
from tracker.store import access, history, requests
from tracker.store.database import FILE_NAME, PRIVATE, Damaged, Database, connect
from tracker.store.records import load_whole
from tracker.store.tables import METADATA, RECORD_TABLES, STEPS, TABLES, UNDO_ROWS

FOLDER = "backups"
AUTOMATIC, MANUAL, REPLACED, DAMAGED = "automatic", "manual", "replaced", "damaged"
UPGRADE = "upgrade"
LEAST_GAP_SECONDS = 60
BYTES_PER_SECOND_OF_GAP = 100_000
"""A large file takes longer to copy, so it is copied less often."""
NEWEST_KEPT = DAYS_KEPT = 10
DRAFT = ".draft-"
ABANDONED_AFTER_SECONDS = 3600
NAME = re.compile(r"(\d{8}T\d{6}\.\d{3}Z)-([a-z]+)\.db")


class Backup(NamedTuple):
    time: datetime
    kind: str
    path: Path


def listed(folder: Path) -> list[Backup]:
    """The newest first."""
    if folder.is_dir() and not os.access(folder, os.X_OK):
        raise Refusal(PRIVATE, str(folder))
    names = ((NAME.fullmatch(path.name), path) for path in (folder / FOLDER).glob("*.db"))
    found = (Backup(datetime.fromisoformat(name[1]), name[2], path) for name, path in names if name)
    return sorted(found, reverse=True)


def new_path(folder: Path, kind: str) -> Path:
    with suppress(FileExistsError):
        (folder / FOLDER).mkdir(access.PRIVATE_FOLDER)
        access.set_mode(folder / FOLDER, access.shared_group(folder))
    stamp = datetime.fromtimestamp(time.time(), UTC).strftime("%Y%m%dT%H%M%S.%f")[:-3]
    return folder / FOLDER / f"{stamp}Z-{kind}.db"


def check(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's own check")


def driver(db: Connection) -> sqlite3.Connection:
    connection = db.connection.driver_connection
    assert isinstance(connection, sqlite3.Connection)
    return connection


@contextmanager
def drafted(source: Database, folder: Path, gid: int | None) -> Iterator[Path]:
    """A sound copy, for the caller to rename. SQLite would make a new file world-readable."""
    handle, name = tempfile.mkstemp(prefix=DRAFT, dir=folder)
    try:
        os.close(handle)
        access.set_mode(Path(name), gid)
        with source.transaction(any_format=True) as db, closing(connect(Path(name))) as target:
            driver(db).backup(target)
            check(target)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def copy(source: Database, target: Path, gid: int | None = None) -> Path:
    """Private, unless it is for a group."""
    with drafted(source, target.parent, gid) as draft:
        return draft.replace(target)


def make(database: Database, kind: str) -> Path:
    return copy(database, new_path(database.folder, kind), access.shared_group(database.folder))


def keep_rolling(database: Database) -> None:
    """Back up if the last time was a while ago. The action has committed, so this never fails it."""
    with suppress(OSError, Refusal):
        made = [each for each in listed(database.folder) if each.kind == AUTOMATIC]
        gap = max(LEAST_GAP_SECONDS, database.path.stat().st_size / BYTES_PER_SECOND_OF_GAP)
        if not any(abs(time.time() - b.time.timestamp()) < gap for b in made):
            make(database, AUTOMATIC)
            thin_out(database.folder)


def thin_out(folder: Path) -> None:
    """Of the automatic backups, keep the newest, and the last of each of the latest days of use."""
    made = [each for each in listed(folder) if each.kind == AUTOMATIC]
    last_of_day = {each.time.date(): each for each in reversed(made)}
    for old in set(made[NEWEST_KEPT:]).difference(list(last_of_day.values())[-DAYS_KEPT:]):
        old.path.unlink(missing_ok=True)
    for draft in (folder / FOLDER).glob(f"{DRAFT}*"):
        if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_SECONDS:
            draft.unlink(missing_ok=True)


def latest_action(path: Path) -> history.JournalEntry:
    with Database(path.parent, path.name).transaction(any_format=True) as db:
        return history.journal(db, 1)[0]


def verify(source: Database) -> None:
    """Refuse a backup that would not open."""
    with source.transaction() as db:
        check(driver(db))
        load_whole(db)


def restore(database: Database, source: Database, label: str, account: str) -> Path | None:
    """Put a backup in the campaign's place, and give the backup of what it replaced."""
    try:
        with database.transaction(write=True) as db:
            replaced = make(database, REPLACED)
            refill(db, source)
            # Damage to a table's definition outlasts its rows.
            for table in METADATA.tables.values():
                db.execute(table.select().limit(1)).all()
            # The journal goes on, so that other GMs' screens and forms notice.
            history.note(db, label, account)
            return replaced
    except Damaged:
        return replace_damaged(database, source, label, account)


def refill(db: Connection, source: Database) -> None:
    tables = (*(TABLES[name] for name in RECORD_TABLES), STEPS, UNDO_ROWS)
    for table in reversed(tables):
        db.execute(table.delete())
    with source.transaction() as backup:
        for table in tables:
            for rows in backup.execute(table.select()).mappings().partitions(5000):
                db.execute(table.insert(), [dict(row) for row in rows])
        requests.restore(db, backup)


def replace_damaged(database: Database, source: Database, label: str, account: str) -> Path | None:
    folder, kept = database.folder, None
    with drafted(source, folder, access.shared_group(folder)) as draft:
        with Database(folder, draft.name).transaction(write=True) as db:
            # The lost revisions can't be read, and none of their numbers may come again.
            history.note(
                db, label, account, revision=max(int(time.time()), history.revision(db) + 1)
            )
        if database.path.exists():
            kept = database.path.rename(new_path(folder, DAMAGED))
        (folder / f"{FILE_NAME}-journal").unlink(missing_ok=True)
        draft.replace(database.path)
    return kept
