"""Where campaigns live: a folder each, under the saves folder."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracker.engine.errors import Refusal, listed, quote
from tracker.engine.names import match, pick
from tracker.store.database import FILE_NAME, Database

LONGEST_FOLDER_NAME_BYTES = 200


def saves_folder(given: Path | None) -> Path:
    if given is None:
        from platformdirs import user_data_path

        return user_data_path("downtime-tracker")
    return given.expanduser()


def campaigns(saves: Path) -> list[str]:
    found = saves.iterdir() if saves.is_dir() else ()
    return sorted(
        f.name for f in found if not f.name.startswith(".") and os.path.exists(f / FILE_NAME)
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
    if os.path.exists(folder / FILE_NAME):
        return folder
    if os.path.isdir(folder) and not os.access(folder, os.X_OK):
        raise Refusal("it is private. Ask its owner to run `tracker share`.", str(folder))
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
        draft.chmod(0o700)
        (draft / FILE_NAME).touch(0o600)
        (draft / FILE_NAME).chmod(0o600)
        yield Database(draft)
        try:
            draft.rename(folder)
        except OSError:
            raise taken from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
