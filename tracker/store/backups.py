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
"""Automatic backups are a second apart for each so many bytes, as a large file copies slowly."""
NEWEST_KEPT = DAYS_KEPT = 10
DRAFT = ".draft-"
ABANDONED_AFTER_SECONDS = 3600
NAME = re.compile(r"(\d{8}T\d{6}\.\d{3}Z)-([a-z]+)\.db")


class Backup(NamedTuple):
    time: datetime
    kind: str
    path: Path


def listed(folder: Path) -> list[Backup]:
    """The backups of the campaign in this folder, the newest first."""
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
    """Gives a checked, temporary copy of a database in `folder`, for the caller to rename.

    The file is created here, since SQLite would make it readable by everyone.
    """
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
    """Copy a database to `target`. Only its owner can read the copy, or the group `gid` too."""
    with drafted(source, target.parent, gid) as draft:
        return draft.replace(target)


def make(database: Database, kind: str) -> Path:
    return copy(database, new_path(database.folder, kind), access.shared_group(database.folder))


def keep_rolling(database: Database) -> None:
    """Make an automatic backup if the last one is old enough.

    Errors are ignored, since the action that came before has been saved already.
    """
    with suppress(OSError, Refusal):
        made = [each for each in listed(database.folder) if each.kind == AUTOMATIC]
        gap = max(LEAST_GAP_SECONDS, database.path.stat().st_size / BYTES_PER_SECOND_OF_GAP)
        if not any(abs(time.time() - b.time.timestamp()) < gap for b in made):
            make(database, AUTOMATIC)
            thin_out(database.folder)


def thin_out(folder: Path) -> None:
    """Delete old automatic backups. The newest few stay, and one for each recent day of use."""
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
    """Raise a refusal if a backup is damaged or its campaign can't be loaded."""
    with source.transaction() as db:
        check(driver(db))
        load_whole(db)


def restore(database: Database, source: Database, label: str, account: str) -> Path | None:
    """Replace a campaign with the backup `source`. Returns the path of a copy of the old one."""
    try:
        with database.transaction(write=True) as db:
            replaced = make(database, REPLACED)
            refill(db, source)
            # Refilling doesn't mend a table's definition, so each table is read to check it.
            for table in METADATA.tables.values():
                db.execute(table.select().limit(1)).all()
            # The journal is kept and gains an entry, so that other GMs' screens see the change.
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
            # The damaged file's revision can't be read, so the time serves as a higher number.
            history.note(
                db, label, account, revision=max(int(time.time()), history.revision(db) + 1)
            )
        if database.path.exists():
            kept = database.path.rename(new_path(folder, DAMAGED))
        (folder / f"{FILE_NAME}-journal").unlink(missing_ok=True)
        draft.replace(database.path)
    return kept
