"""Opens a campaign's SQLite file, and turns SQLite's errors into messages that say what to do."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import create_engine

from tracker.engine.document.sections import FORMAT
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.store.tables import METADATA, STOCK_INDEX

FILE_NAME = "campaign.db"
CACHE_KILOBYTES = 256
MOST_UNWRITTEN_PAGES = 500
LOCK_PATIENCE_SECONDS = 15
HIGHEST_LIKELY_FORMAT = 15
"""A format number above this is taken for damage to the file, and not for a later release."""

RESTORE = "Bring back a backup with `tracker restore`."
PRIVATE = "it is private. Ask its owner to run `tracker share`."
DISK_FAILING = "that is done and saved, but the disk is failing. Copy a backup to another disk now."
LOCKED = (
    "another program keeps it locked. Close that, or try again in a moment. "
    "If it is on a network disk with no locks, such as some NFS homes, keep it on a local disk."
)
ADVICE = {
    sqlite3.SQLITE_READONLY_DBMOVED: "it has just been moved. Nothing was changed. Try again.",
    sqlite3.SQLITE_IOERR_LOCK: LOCKED,
    sqlite3.SQLITE_IOERR_RDLOCK: LOCKED,
    sqlite3.SQLITE_FULL: "the disk is full. Nothing was changed. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. Nothing was changed. Check it and try again.",
    sqlite3.SQLITE_READONLY: "it is read-only. Ask its owner for write access to it and its folder.",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened. Check that you may write to it and its folder.",
    sqlite3.SQLITE_BUSY: LOCKED,
}


class Damaged(Refusal):
    """The campaign's database is missing or corrupt."""


class ReadOnly(Refusal):
    """The campaign's database or its folder can't be written to."""


@contextmanager
def intact() -> Iterator[None]:
    """Report a refusal that is raised while stored records are read as a damaged database.

    Every record was valid when it was stored. Other errors are bugs, and pass through.
    """
    try:
        yield
    except UnicodeEncodeError as error:
        # Only the text of a query gets encoded, so the fault is in what the user typed.
        cause = f"{quote(error.object)} is not UTF-8 text. Set your terminal to UTF-8."
        raise Refusal(cause) from None
    except Refusal as error:
        raise sqlite3.DatabaseError("a record can't be read") from error


def connect(path: Path, patience: float | None = None) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(
        uri, uri=True, isolation_level=None, timeout=patience or LOCK_PATIENCE_SECONDS
    )
    try:
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA synchronous=EXTRA")
        # On macOS, a plain sync stops at the drive's cache.
        connection.execute("PRAGMA fullfsync=ON")
        # A connection lasts for one action, so a larger cache of pages would only take memory.
        connection.execute(f"PRAGMA cache_size=-{CACHE_KILOBYTES}")
        # Writing changed pages before the commit locks out readers, so that is put off.
        connection.execute(f"PRAGMA cache_spill={MOST_UNWRITTEN_PAGES}")
    except Exception:
        connection.close()
        raise
    return connection


def create_tables(db: Connection) -> None:
    METADATA.create_all(db)
    for trigger in STOCK_INDEX:
        db.exec_driver_sql(trigger)
    db.exec_driver_sql(f"PRAGMA user_version={FORMAT}")


def error_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0)


def check_schema(db: Connection) -> None:
    """Raise if a table's definition has garbled bytes, which SQLite itself would accept."""
    if db.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE sql GLOB '*[^\t-~]*'").first():
        raise sqlite3.DatabaseError("a table's definition is garbled")


class Database:
    def __init__(
        self, folder: Path, file_name: str = FILE_NAME, patience: float | None = None
    ) -> None:
        self.folder, self.path = folder, folder / file_name
        self.warning = ""
        """A warning for the user about the last commit, which succeeded on a failing disk."""
        # Each transaction gets its own connection, so any thread may start one.
        self.engine = create_engine(
            "sqlite://", creator=lambda: connect(self.path, patience), poolclass=NullPool
        )

    @contextmanager
    def transaction(
        self, *, write: bool = False, create: bool = False, any_format: bool = False
    ) -> Iterator[Connection]:
        """Gives a connection that commits when the block ends, or rolls back on any error.

        With `write`, other writers are locked out from the start.
        """
        try:
            with self.begin(write=write) as db:
                if create:
                    create_tables(db)
                if write:
                    # Undo writes rows in any order, so their references are checked at the commit.
                    db.exec_driver_sql("PRAGMA defer_foreign_keys=ON")
                version = db.exec_driver_sql("PRAGMA user_version").scalar_one()
                self.refuse_other_formats(version, any_format=any_format)
                check_schema(db)
                yield db
                self.commit(db)
        except (DBAPIError, sqlite3.Error) as error:
            raise self.refusal(error.orig if isinstance(error, DBAPIError) else error) from error
        except UnicodeDecodeError as error:
            # SQLite's own message quotes the garbled bytes.
            raise self.refusal(sqlite3.DatabaseError("it holds garbled text")) from error

    def identity(self) -> tuple[int, int] | None:
        with suppress(OSError):
            found = self.path.stat()
            return found.st_dev, found.st_ino
        return None

    def begin(self, *, write: bool) -> Connection:
        """Begin a transaction. If the database file is replaced meanwhile, begin on the new file."""
        while True:
            before = self.identity()
            with ExitStack() as stack:
                try:
                    db = stack.enter_context(self.engine.connect())
                    db.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                except DBAPIError:
                    if self.identity() == before:
                        raise
                    continue
                if self.identity() == before:
                    stack.pop_all()
                    return db

    def commit(self, db: Connection) -> None:
        try:
            db.commit()
        except DBAPIError as error:
            # SQLite syncs the folder after it has committed, so this error loses nothing.
            if error_code(error.orig) != sqlite3.SQLITE_IOERR_DIR_FSYNC:
                raise
            self.warning = DISK_FAILING

    def take_warning(self) -> str:
        warning, self.warning = self.warning, ""
        return warning

    def format(self) -> int:
        with self.transaction(any_format=True) as db:
            return int(db.exec_driver_sql("PRAGMA user_version").scalar_one())

    def refusal(self, cause: BaseException | None) -> Refusal:
        code = error_code(cause)
        if code not in ADVICE:
            # The low byte of an extended error code is its general kind.
            code &= 0xFF
        if code == sqlite3.SQLITE_CANTOPEN:
            try:
                self.path.stat()
            except PermissionError:
                return Refusal(PRIVATE, str(self.folder))
            except OSError:
                return Damaged(f"it is missing. {RESTORE}", str(self.path))
        # If the permissions allow writing and SQLite won't write, the file's header is damaged.
        bad_header = error_code(cause) == sqlite3.SQLITE_READONLY and all(
            os.access(path, os.W_OK) for path in (self.path, self.folder)
        )
        if code in ADVICE and not bad_header:
            if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                return ReadOnly(ADVICE[code], str(self.path))
            return Refusal(ADVICE[code], str(self.path))
        return Damaged(f"it is damaged ({cause}). {RESTORE}", str(self.path))

    def refuse_other_formats(self, version: int, *, any_format: bool) -> None:
        if version > HIGHEST_LIKELY_FORMAT:
            raise sqlite3.DatabaseError("its format number is garbled")
        if version > FORMAT:
            cause = (
                f"it is in format {version}, and this version reads up to {FORMAT}. "
                "Upgrade the tracker."
            )
            raise Refusal(cause, str(self.path))
        if version < 1:
            raise sqlite3.DatabaseError("it holds no campaign")
        if version < FORMAT and not any_format:
            raise Refusal(
                "it was replaced by one in an older format. Open it again.", str(self.path)
            )
