"""The folder in which players leave requests. Anyone may have put anything in it.

Players can add files but not list them, and each name is random, so none can find another's.
"""

import json
import os
import pwd
import re
import secrets
import stat
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tracker.engine.chat.lines import LINE, read_line
from tracker.engine.errors import Refusal, advice_for, refusals_at
from tracker.engine.model.events import Request
from tracker.engine.values.fields import NAME
from tracker.files import atomic
from tracker.players import board_file

FOLDER = board_file.INBOX
KEY = re.compile(r"[0-9a-f]{32}\.json")
LARGEST_FILE_BYTES = 8000
MOST_FILES_LOOKED_AT = 2000
OWNER, GMS, PLAYERS = 0o1700, 0o070, 0o033
"""With the sticky bit, only the sender and the folder's owner can remove a file."""


class Contents(NamedTuple):
    requests: list[Request]
    """The oldest first. They have no numbers yet."""
    skipped: dict[str, str]
    """By file name, what is wrong with it."""
    flooded: bool = False


def send(board: Path, line: str, name: str = "") -> None:
    """The line is checked against the board alone, which has no secret to give away."""
    view = board_file.read(board)
    if view.vocabulary is None:
        raise Refusal("this board takes no requests. Ask the GM to allow them.")
    read_line(line, view.vocabulary, view.context)
    with refusals_at("--as"):
        content = {"line": LINE.read(line, None), "name": name and NAME.read(name, None)}
    path = board / FOLDER / f"{secrets.token_hex(16)}.json"
    atomic.replace(path, json.dumps(content, ensure_ascii=False), 0o644)


@contextmanager
def opened(board: Path) -> Iterator[int]:
    handle = os.open(board / FOLDER, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield handle
    finally:
        os.close(handle)


def prepare(board: Path, gms: int | None, *, allowed: bool) -> None:
    """`gms` is the group that shares the campaign. Only the folder's owner can change it."""
    path = board / FOLDER
    if not allowed and not os.path.lexists(path):
        return
    try:
        with suppress(FileExistsError):
            path.mkdir(0o700)
        with opened(board) as handle:
            found = os.fstat(handle)
            mode = OWNER | (0 if gms is None else GMS) | (PLAYERS if allowed else 0)
            if found.st_uid == os.getuid() or os.getuid() == 0:
                os.fchown(handle, -1, -1 if gms is None else gms)
                os.fchmod(handle, mode)
            elif found.st_mode & 0o1007 != mode & 0o1007 and allowed:
                raise Refusal("it is another account's. Its owner must allow requests.", str(path))
    except OSError as error:
        raise Refusal(f"it can't be the inbox: {advice_for(error)}", str(path)) from None


def version(board: Path) -> int:
    """Changes whenever a file comes or goes."""
    try:
        return (board / FOLDER).lstat().st_mtime_ns
    except OSError:
        return 0


def read(board: Path, known: Collection[str]) -> Contents:
    """The files that aren't `known` already."""
    found, skipped = [], {}
    with opened(board) as folder, os.scandir(folder) as entries:
        names = [entry.name for entry in islice(entries, MOST_FILES_LOOKED_AT + len(known) + 1)]
        new = [name for name in names if name not in known]
        flooded = len(new) > MOST_FILES_LOOKED_AT
        # A file that is being sent has a hidden name.
        for name in (name for name in new[:MOST_FILES_LOOKED_AT] if flooded or name[0] != "."):
            try:
                found.append(read_file(folder, name))
            except Refusal as refusal:
                skipped[name] = str(refusal)
    return Contents([each for _, each in sorted(found, key=lambda pair: pair[0])], skipped, flooded)


def read_file(folder: int, key: str) -> tuple[int, Request]:
    """With the time at which it was written."""
    try:
        before = os.stat(key, dir_fd=folder, follow_symlinks=False)
        if not stat.S_ISREG(before.st_mode):
            raise Refusal("not a plain file")
        # It may be swapped for a link or a pipe at any moment.
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
        handle = os.open(key, flags, dir_fd=folder)
        try:
            found = os.fstat(handle)
            if not stat.S_ISREG(found.st_mode) or found.st_nlink != 1:
                raise Refusal("not a plain file")
            if found.st_size > LARGEST_FILE_BYTES:
                raise Refusal("too large")
            data = os.read(handle, LARGEST_FILE_BYTES)
        finally:
            os.close(handle)
    except OSError:
        raise Refusal("unreadable") from None
    with suppress(ValueError, TypeError, KeyError, RecursionError, Refusal):
        content = json.loads(data)
        line, name = LINE.read(content["line"], None), content["name"]
        if KEY.fullmatch(key):
            name = "" if name == "" else NAME.read(name, None)
            return found.st_mtime_ns, Request(key, 0, account_of(found.st_uid), line, name)
    raise Refusal("garbled")


def account_of(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return f"uid {uid}"


def remove(board: Path, names: Collection[str]) -> None:
    """As far as this account may."""
    with suppress(OSError), opened(board) as folder:
        for name in names:
            with suppress(OSError):
                os.unlink(name, dir_fd=folder)


def skipped_text(contents: Contents) -> str:
    counts = ", ".join(f"{n:,} {why}" for why, n in Counter(contents.skipped.values()).items())
    flood = f" It held over {MOST_FILES_LOOKED_AT:,} files, so those were removed."
    return f"Skipped in the inbox: {counts}.{flood * contents.flooded}" if counts else ""
