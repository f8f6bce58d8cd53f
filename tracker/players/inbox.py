"""The folder in which players leave requests. Anyone may have put anything in it.

Players can add files but not list them, and each name is random, so none can find another's.
"""

import json
import os
import re
import secrets
import stat
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tracker.engine.errors import Refusal, advice_for, refusals_at
from tracker.engine.model.events import Request
from tracker.engine.values.fields import NAME, REQUEST_WORDS
from tracker.files import acl, atomic
from tracker.players import board_file
from tracker.players.accounts import account_of
from tracker.players.view import PublicView

FOLDER = board_file.INBOX
KEY = re.compile(r"[0-9a-f]{32}\.json")
LARGEST_FILE_BYTES = 8000
MOST_SKIPPED_KEPT = 2000
UNREADABLE = "unreadable"
OWNER, GMS, PLAYERS = 0o1700, 0o070, 0o033
"""The inbox's permission bits for each kind of account.

The sticky bit lets only a file's sender and the folder's owner remove it.
"""


class Contents(NamedTuple):
    requests: list[Request]
    """The new requests in the inbox, the oldest first. They have no numbers yet."""
    skipped: dict[str, str]
    """What is wrong with each file that is not a request, by the file's name."""
    taken: list[str]
    """The names of the files whose requests the campaign has stored already."""


def send(
    board: Path, line: str, name: str = "", reader: Callable[[Path], PublicView] = board_file.read
) -> None:
    """Leave a player's request in a board's inbox.

    `line` is free text, and `name` is its sender's.
    """
    if not reader(board).takes_requests:
        raise Refusal(
            "this board takes no requests. Ask the GM to allow them, or for a newer board."
        )
    if not line.strip():
        raise Refusal(
            'the request is blank. Type what you would like to do, such as "repair the hull".'
        )
    words = REQUEST_WORDS.read(line)
    with refusals_at("--as"):
        content = {"line": words, "name": NAME.read(name) if name else ""}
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
    """Create the board's inbox and set its permissions, so that players can write to it if
    `allowed`.

    `gms` is the id of the group that shares the campaign, if any.
    """
    path = board / FOLDER
    if not allowed and not os.path.lexists(path):
        return
    try:
        with suppress(FileExistsError):
            path.mkdir(0o700)
        with opened(board) as handle:
            found = os.fstat(handle)
            mode = OWNER
            if gms is not None:
                mode |= GMS
            if allowed:
                mode |= PLAYERS
            if found.st_uid == os.getuid() or os.getuid() == 0:
                os.fchown(handle, -1, -1 if gms is None else gms)
                acl.remove(handle)
                os.fchmod(handle, mode)
            elif found.st_mode & 0o1007 != mode & 0o1007 and allowed:
                raise Refusal("it is another account's. Its owner must allow requests.", str(path))
    except OSError as error:
        raise Refusal(f"it can't be the inbox: {advice_for(error)}", str(path)) from None


def version(board: Path) -> int:
    """A number that changes whenever a file enters or leaves the inbox, or 0 with no inbox."""
    try:
        return (board / FOLDER).lstat().st_mtime_ns
    except OSError:
        return 0


def read(board: Path, known: Collection[str]) -> Contents:
    """Sort every file in a board's inbox into new requests, junk, and those whose names are
    `known`.
    """
    found, skipped, taken = [], {}, []
    account = cache(account_of)
    with opened(board) as folder:
        for name in os.listdir(folder):
            if name in known:
                taken.append(name)
            # A file that is being sent has a draft's name.
            elif not name.startswith(atomic.DRAFT):
                try:
                    found.append(read_file(folder, name, account))
                except Refusal as refusal:
                    skipped[name] = str(refusal)
    found.sort(key=lambda pair: pair[0])
    return Contents([request for _, request in found], skipped, taken)


def read_file(folder: int, key: str, account: Callable[[int], str]) -> tuple[int, Request]:
    """The time at which an inbox file was written, and its request. Any other file is refused."""
    try:
        before = os.stat(key, dir_fd=folder, follow_symlinks=False)
        if not stat.S_ISREG(before.st_mode):
            raise Refusal("not a plain file")
        # The file may be swapped for a link or a pipe at any moment.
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
        raise Refusal(UNREADABLE) from None
    with suppress(ValueError, TypeError, KeyError, RecursionError, Refusal):
        content = json.loads(data)
        line, name = REQUEST_WORDS.read(content["line"]), content["name"]
        if KEY.fullmatch(key):
            name = "" if name == "" else NAME.read(name)
            return found.st_mtime_ns, Request(key, 0, account(found.st_uid), line, name)
    raise Refusal("garbled")


def remove(board: Path, names: Iterable[str]) -> int:
    """Remove the named files and empty folders from the inbox if allowed, and count them."""
    removed = 0
    with suppress(OSError), opened(board) as folder:
        for name in names:
            with suppress(OSError):
                if stat.S_ISDIR(os.lstat(name, dir_fd=folder).st_mode):
                    os.rmdir(name, dir_fd=folder)
                else:
                    os.unlink(name, dir_fd=folder)
                removed += 1
    return removed


def clear_flood(board: Path, skipped: dict[str, str]) -> int:
    """Remove the inbox's `skipped` files if there are too many, and return how many were removed.

    An unreadable file stays, since it may be a request.
    """
    if len(skipped) <= MOST_SKIPPED_KEPT:
        return 0
    return remove(board, (name for name, why in skipped.items() if why != UNREADABLE))


def skipped_text(skipped: dict[str, str], removed: int) -> str:
    if not skipped:
        return ""
    counts = ", ".join(f"{n:,} {why}" for why, n in Counter(skipped.values()).items())
    text = f"Skipped in the inbox: {counts}."
    return f"{text} Removed {removed:,} of those." if removed else text
