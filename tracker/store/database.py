"""Opens a campaign's SQLite file, and turns its failures into advice."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import create_engine

from tracker.engine.document import FORMAT
from tracker.engine.errors import Refusal, quote
from tracker.store.tables import METADATA

FILE_NAME = "campaign.db"
LOCK_PATIENCE_SECONDS = 15

RESTORE = "Bring back a backup with `tracker restore`."
ADVICE = {
    sqlite3.SQLITE_FULL: "the disk is full. Nothing was changed. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. Nothing was changed. Check it and try again.",
    sqlite3.SQLITE_READONLY: "it is read-only. Ask its owner for write access to it and its folder.",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened. Check that you may write to it and its folder.",
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Close that, or try again in a moment.",
}


class Damaged(Refusal):
    """The file is missing, or does not hold a sound campaign."""


class ReadOnly(Refusal):
    """The file or its folder can't be written."""


@contextmanager
def intact() -> Iterator[None]:
    """Around the reading of records. All were checked as they were stored, so a bad one is damage."""
    try:
        yield
    except UnicodeEncodeError as error:
        # Only what was asked for is encoded, so the fault is not the file's.
        cause = f"{quote(error.object)} is not UTF-8 text. Set your terminal to UTF-8."
        raise Refusal(cause) from None
    except (ValueError, LookupError, TypeError, AttributeError, Refusal) as error:
        raise sqlite3.DatabaseError("a record can't be read") from error


def connect(path: Path, patience: float | None = None) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(
        uri, uri=True, isolation_level=None, timeout=patience or LOCK_PATIENCE_SECONDS
    )
    try:
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA synchronous=EXTRA")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def create_tables(db: Connection) -> None:
    METADATA.create_all(db)
    db.exec_driver_sql(f"PRAGMA user_version={FORMAT}")


class Database:
    def __init__(
        self, folder: Path, file_name: str = FILE_NAME, patience: float | None = None
    ) -> None:
        self.folder, self.path = folder, folder / file_name
        # A connection for each transaction: any thread may use it, and it holds no lock between.
        self.engine = create_engine(
            "sqlite://", creator=lambda: connect(self.path, patience), poolclass=NullPool
        )

    @contextmanager
    def transaction(
        self, *, write: bool = False, create: bool = False, any_format: bool = False
    ) -> Iterator[Connection]:
        """Commits on leaving, or rolls back on any error. A writer excludes others from the start."""
        try:
            with self.engine.connect() as db:
                db.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                if create:
                    create_tables(db)
                if write:
                    # Undo writes rows in any order, so their references are checked at the commit.
                    db.exec_driver_sql("PRAGMA defer_foreign_keys=ON")
                version = db.exec_driver_sql("PRAGMA user_version").scalar_one()
                self.refuse_other_formats(version, any_format=any_format)
                yield db
                db.commit()
        except (DBAPIError, sqlite3.Error) as error:
            raise self.refusal(error.orig if isinstance(error, DBAPIError) else error) from error

    def format(self) -> int:
        with self.transaction(any_format=True) as db:
            return int(db.exec_driver_sql("PRAGMA user_version").scalar_one())

    def refusal(self, cause: BaseException | None) -> Refusal:
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_CANTOPEN and not self.path.exists():
            return Damaged(f"it is missing. {RESTORE}", str(self.path))
        if code in ADVICE:
            kind = (
                ReadOnly if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) else Refusal
            )
            return kind(ADVICE[code], str(self.path))
        return Damaged(f"it is damaged ({cause}). {RESTORE}", str(self.path))

    def refuse_other_formats(self, version: int, *, any_format: bool) -> None:
        if version > FORMAT:
            cause = f"it is in format {version}, and this version reads up to {FORMAT}. Upgrade it."
            raise Refusal(cause, str(self.path))
        if version < 1:
            raise sqlite3.DatabaseError("it holds no campaign")
        if version < FORMAT and not any_format:
            raise Refusal(
                "it was replaced by one in an older format. Open it again.", str(self.path)
            )
