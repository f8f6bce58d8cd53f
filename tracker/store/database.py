"""Opens a campaign's SQLite file, and turns its failures into advice."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import SQLModel, create_engine

from tracker.engine.document import FORMAT
from tracker.engine.errors import Refusal

FILE_NAME = "campaign.db"
LOCK_PATIENCE_SECONDS = 15

RESTORE = "Bring back a backup with `tracker restore`."
ADVICE = {
    sqlite3.SQLITE_FULL: "the disk is full. Nothing was changed. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. Nothing was changed. Check it and try again.",
    sqlite3.SQLITE_READONLY: "it is read-only. Ask its owner for write access to it and its folder.",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened. Check that it exists and that you may use it.",
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Close that, or try again in a moment.",
    sqlite3.SQLITE_CORRUPT: f"it is damaged. {RESTORE}",
    sqlite3.SQLITE_NOTADB: f"it is damaged, or not a campaign. {RESTORE}",
}


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        # A connection for each transaction: any thread may use it, and it holds no lock between.
        self.engine = create_engine("sqlite://", creator=self.connect, poolclass=NullPool)

    def connect(self) -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(
            uri, uri=True, isolation_level=None, timeout=LOCK_PATIENCE_SECONDS
        )
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA synchronous=EXTRA")
        return connection

    @contextmanager
    def transaction(self, *, write: bool = False, create: bool = False) -> Iterator[Connection]:
        """Commits on leaving, or rolls back on any error. A writer excludes others from the start."""
        try:
            with self.engine.connect() as db:
                db.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                if create:
                    SQLModel.metadata.create_all(db)
                    db.exec_driver_sql(f"PRAGMA user_version={FORMAT}")
                self.refuse_other_formats(db.exec_driver_sql("PRAGMA user_version").scalar_one())
                yield db
                db.commit()
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            advice = ADVICE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF, f"{cause}. {RESTORE}")
            raise Refusal(advice, str(self.path)) from error

    def refuse_other_formats(self, version: int) -> None:
        if version > FORMAT:
            cause = f"it is in format {version}, and this version reads up to {FORMAT}. Upgrade it."
            raise Refusal(cause, str(self.path))
        if version < 1:
            raise Refusal(ADVICE[sqlite3.SQLITE_NOTADB], str(self.path))
