"""Writes a file whole or not at all."""

import os
import tempfile
from pathlib import Path

from tracker.engine.errors import Refusal, advice_for
from tracker.files import acl

PRIVATE = 0o600
DRAFT = ".tracker-"


def sync(*paths: Path) -> None:
    """Wait until these files, or these folders' lists of names, are on the disk."""
    for path in paths:
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def write(path: Path, text: str, mode: int = PRIVATE) -> None:
    """Write text to a path that the GM named, following a link.

    A plain file is replaced in one step, a device or a pipe is written into, and an existing .db
    file is refused.
    """
    path = Path(os.path.expanduser(path))
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8", newline="")
    elif path.exists() and path.resolve().suffix == ".db":
        raise Refusal("that would overwrite a campaign or a backup. Name another file.", str(path))
    else:
        replace(path.resolve(), text, mode)


def replace(path: Path, text: str, mode: int, gid: int | None = None) -> None:
    """Replace whatever is at `path` with a file of `text`, in one step.

    The file gets exactly `mode`, whatever the umask or the folder's ACL, and the group `gid` if one
    is given.
    """
    try:
        handle, draft = tempfile.mkstemp(prefix=DRAFT, dir=path.parent)
        try:
            with open(handle, "w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                if gid is not None:
                    os.fchown(handle, -1, gid)
                acl.remove(handle)
                os.fchmod(handle, mode)
                os.fsync(handle)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"it can't be written: {advice_for(error)}", str(path)) from None
