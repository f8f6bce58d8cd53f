"""Finds, creates and moves campaigns. Each is a folder inside the saves folder."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import glob
from pathlib import Path

from tracker.engine.english import listed, quote
from tracker.engine.errors import Refusal
from tracker.engine.values.fields import UNSAFE
from tracker.engine.values.names import match, pick
from tracker.files import atomic
from tracker.store import access, backups
from tracker.store.database import FILE_NAME, PRIVATE, Database

LONGEST_FOLDER_NAME_BYTES = 200
DRAFT = re.compile(r"\.(new|moved)-\w{8}")
COPY = "copy"


def saves_folder(given: Path | None) -> Path:
    if given is None:
        from platformdirs import user_data_path

        return user_data_path("downtime-tracker")
    return Path(os.path.expanduser(given))


def campaigns(saves: Path) -> list[str]:
    found = saves.iterdir() if saves.is_dir() else ()
    # In a folder that others can write to, a name may hold anything.
    usable = (f for f in found if not f.name.startswith(".") and not UNSAFE.search(f.name))
    return sorted(folder.name for folder in usable if holds_campaign(folder))


def holds_campaign(folder: Path) -> bool:
    """Whether a folder has a campaign's database, or backups from which to restore one."""
    return os.path.exists(folder / FILE_NAME) or bool(
        glob(f"{backups.FOLDER}/*Z-*.db", root_dir=folder)
    )


def folder_name(name: str) -> str:
    safe = re.sub(r"^[.-]|/", "_", name.strip())
    return safe.encode()[:LONGEST_FOLDER_NAME_BYTES].decode(errors="ignore")


def clear_abandoned(parent: Path) -> None:
    """Delete the temporary folders that this account's interrupted imports and moves left."""
    with suppress(OSError):
        for draft in (each for each in parent.iterdir() if DRAFT.fullmatch(each.name)):
            found = draft.lstat()
            age = time.time() - found.st_mtime
            if found.st_uid == os.geteuid() and age > backups.ABANDONED_AFTER_SECONDS:
                # Another program may use such a name too.
                names = os.listdir(draft)
                if not names or {FILE_NAME, backups.FOLDER, COPY}.intersection(names):
                    shutil.rmtree(draft, ignore_errors=True)


def locate(saves: Path, wanted: str | None) -> Path:
    """The folder of the campaign whose name or path is `wanted`, by default the only campaign."""
    clear_abandoned(saves)
    names = campaigns(saves)
    if not wanted:
        if len(names) == 1:
            return saves / names[0]
        if names:
            raise Refusal(
                f"there are several campaigns. Pick one with -c: {listed(map(quote, names))}."
            )
        raise Refusal(
            f"there is no campaign in {saves}. Start with `tracker demo`, `tracker new` or `tracker import`."
        )
    if name := match(folder_name(wanted), names):
        return saves / name
    path = Path(os.path.expanduser(wanted))
    folder = path.parent if path.name == FILE_NAME else path
    if holds_campaign(folder):
        return folder
    for place in (saves / folder_name(wanted), folder, *folder.parents):
        if os.path.isdir(place) and not os.access(place, os.X_OK):
            raise Refusal(PRIVATE, str(place))
    return saves / pick("campaign", wanted, names)


@contextmanager
def creating(saves: Path, name: str) -> Iterator[Database]:
    """Gives an empty, private database to fill. It becomes the campaign `name` as the block ends."""
    folder = saves / folder_name(name)
    taken = Refusal(f"a campaign named {quote(name)} already exists. Give another name.", "name")
    if match(folder.name, campaigns(saves)) or folder.exists():
        raise taken
    saves.mkdir(mode=0o700, parents=True, exist_ok=True)
    clear_abandoned(saves)
    draft = Path(tempfile.mkdtemp(prefix=".new-", dir=saves))
    try:
        access.set_mode(draft, None)
        (draft / FILE_NAME).touch(access.PRIVATE_FILE)
        (draft / FILE_NAME).chmod(access.PRIVATE_FILE)
        database = Database(draft)
        yield database
        backups.keep_rolling(database)
        atomic.sync(draft)
        try:
            draft.rename(folder)
        except OSError:
            raise taken from None
        with suppress(OSError):
            atomic.sync(saves)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def move(database: Database, parent: Path) -> Path:
    """Move a campaign's folder into `parent`, and leave a symbolic link in its old place.

    The caller must hold the database's write lock.
    """
    folder = database.folder.resolve()
    target = parent / folder.name
    if os.path.lexists(target) or target.is_relative_to(folder):
        raise Refusal("that place is taken. Choose another folder.", str(target))
    clear_abandoned(parent)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=parent) as draft:
        # Only SQLite may open the database: a plain open and close would drop the lock.
        skipped = shutil.ignore_patterns(f"{FILE_NAME}*")
        copied = Path(shutil.copytree(folder, Path(draft, COPY), symlinks=True, ignore=skipped))
        backups.copy(database, copied / FILE_NAME)
        # The copies have inherited any default ACL of their new place.
        access.set_group(copied, None)
        atomic.sync(*(path for path in copied.rglob("*") if not path.is_symlink()), copied)
        copied.rename(target)
        try:
            atomic.sync(parent)
        except OSError:
            target.rename(copied)
            raise
    old = Path(tempfile.mkdtemp(prefix=".moved-", dir=folder.parent))
    folder.rename(old)
    folder.symlink_to(target)
    with suppress(OSError):
        atomic.sync(folder.parent)
    shutil.rmtree(old, ignore_errors=True)
    return target


def take_over(database: Database, gid: int) -> None:
    """Replace other accounts' files in a campaign with copies that this account owns.

    Only a file's owner can give it to the group `gid`. The caller must hold the write lock.
    """
    found = (path for path in database.folder.rglob("*") if not path.is_symlink())
    theirs = [path for path in found if not access.is_own(path) and path.stat().st_gid != gid]
    for path in theirs:
        if not (path.is_file() and os.access(path, os.R_OK)):
            cause = "it is another account's, so the group couldn't use it. Have them remove it."
            raise Refusal(cause, str(path))
    old = access.shared_group(database.folder)
    # The database is last, since the lock stays with the old file.
    for path in sorted(theirs, key=lambda path: path == database.path):
        if path == database.path:
            backups.copy(database, path, old)
            continue
        with tempfile.TemporaryDirectory(prefix=backups.DRAFT, dir=database.folder) as draft:
            access.set_mode(copied := Path(shutil.copy2(path, draft)), old)
            atomic.sync(copied)
            copied.replace(path)
