"""The published board: the players' view as one file, so that it changes all at once."""

import json
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tracker.engine.errors import Refusal
from tracker.engine.values import fields
from tracker.engine.values.clock import DEFAULT_CONTEXT
from tracker.files import acl, atomic
from tracker.players import page_file
from tracker.players.view import PublicView

FILE_NAME = "board.json"
FORMAT = 3
INBOX = "requests"
OWNER_WRITES, GMS_WRITE = 0o755, 0o2775
Tables = dict[str, Any]


def make_folder(folder: Path) -> None:
    """Create the board's folder and any missing parents, readable by every account.

    A folder that exists keeps its permissions.
    """
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(exist_ok=True)
        acl.remove(missing)
        missing.chmod(OWNER_WRITES)


def set_publishers(folder: Path, old: int | None, new: int | None) -> None:
    """Let the group `new` write to the board's folder in place of `old`. None is the owner alone.

    A folder with permissions of someone's choosing, or with other files in it, is left alone.
    """
    with suppress(OSError):
        found = folder.stat()
        mode = stat.S_IMODE(found.st_mode)
        usual = mode == OWNER_WRITES or (mode, found.st_gid) == (GMS_WRITE, old)
        if new is not None and acl.named(folder):
            # Letting the group write could let in whoever the ACL names as well.
            return
        names = {name for name in os.listdir(folder) if not name.startswith(atomic.DRAFT)}
        if not page_file.is_foreign(folder):
            names.discard(page_file.FILE_NAME)
        if usual and names - {INBOX} == {FILE_NAME}:
            os.chown(folder, -1, -1 if new is None else new)
            folder.chmod(OWNER_WRITES if new is None else GMS_WRITE)


def write(folder: Path, view: PublicView) -> None:
    make_folder(folder)
    text = json.dumps({"format": FORMAT, **fields.write(view)}, ensure_ascii=False, indent=1)
    atomic.replace(folder / FILE_NAME, text + "\n", 0o644)


def version(folder: Path) -> tuple[int, int] | None:
    """A value that changes each time the board is published, or None if there is no board."""
    try:
        found = (folder / FILE_NAME).stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


def read(folder: Path, upgrade: Callable[[Tables], Tables] = dict) -> PublicView:
    """The players' view from a published board. `upgrade` converts the JSON of an older format."""
    try:
        data = (folder / FILE_NAME).read_bytes()
    except FileNotFoundError:
        raise Refusal(
            "nothing is published there yet. Ask the GM to publish.", str(folder)
        ) from None
    except OSError as error:
        raise Refusal(f"{error.strerror}. Ask the GM to check the folder.", str(folder)) from None
    try:
        tables = upgrade(dict(json.loads(data)))
        if tables.pop("format") == FORMAT:
            view = fields.read(PublicView, tables, DEFAULT_CONTEXT)
            view.calendar.normalise()
            return view
    except (ValueError, TypeError, KeyError, RecursionError, Refusal):
        pass
    raise Refusal("this version can't read that board. Ask the GM to publish again.", str(folder))
