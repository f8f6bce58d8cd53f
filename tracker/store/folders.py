"""Where campaigns live: a folder each, under the saves folder."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from glob import glob
from pathlib import Path

from tracker.engine.errors import Refusal, listed, quote
from tracker.engine.fields import UNSAFE
from tracker.engine.names import match, pick
from tracker.store import access, backups
from tracker.store.database import FILE_NAME, Database

LONGEST_FOLDER_NAME_BYTES = 200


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
    """One whose file is lost still counts, so that it can be restored."""
    return os.path.exists(folder / FILE_NAME) or bool(
        glob(f"{backups.FOLDER}/*Z-*.db", root_dir=folder)
    )


def folder_name(name: str) -> str:
    safe = re.sub(r"^[.-]|/", "_", name)
    return safe.encode()[:LONGEST_FOLDER_NAME_BYTES].decode(errors="ignore")


def locate(saves: Path, wanted: str | None) -> Path:
    """The campaign of this name or at this path; with neither, the only one."""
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
            raise Refusal("it is private. Ask its owner to run `tracker share`.", str(place))
    return saves / pick("campaign", wanted, names)


@contextmanager
def creating(saves: Path, name: str) -> Iterator[Database]:
    """A private, empty database that becomes the campaign only once it is whole."""
    folder = saves / folder_name(name)
    taken = Refusal(f"a campaign named {quote(name)} already exists. Give another name.", "name")
    if match(folder.name, campaigns(saves)) or folder.exists():
        raise taken
    saves.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".new-", dir=saves))
    try:
        draft.chmod(access.PRIVATE_FOLDER)
        (draft / FILE_NAME).touch(access.PRIVATE_FILE)
        (draft / FILE_NAME).chmod(access.PRIVATE_FILE)
        yield (database := Database(draft))
        backups.keep_rolling(database)
        try:
            draft.rename(folder)
        except OSError:
            raise taken from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def move(database: Database, parent: Path) -> Path:
    """Move a campaign that the caller has locked, and leave a link where it was."""
    folder = database.folder.resolve()
    target = parent / folder.name
    if os.path.lexists(target) or target.is_relative_to(folder):
        raise Refusal("that place is taken. Choose another folder.", str(target))
    with tempfile.TemporaryDirectory(prefix=".new-", dir=parent) as draft:
        # Only SQLite may open the database: a plain open and close would drop the lock.
        skipped = shutil.ignore_patterns(f"{FILE_NAME}*")
        copied = Path(shutil.copytree(folder, Path(draft, "copy"), symlinks=True, ignore=skipped))
        backups.copy(database, copied / FILE_NAME)
        copied.rename(target)
    old = Path(tempfile.mkdtemp(prefix=".moved-", dir=folder.parent))
    folder.rename(old)
    folder.symlink_to(target)
    shutil.rmtree(old, ignore_errors=True)
    return target
