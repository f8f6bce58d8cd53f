"""Stores the Discord webhook's URL, and a record of the recaps that have been posted.

Both are files beside the database, so they are as private as it is, but in no backup or export.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tracker.engine.errors import Refusal
from tracker.files import atomic
from tracker.store import access

URL_FILE, POSTS_FILE = "webhook", "posts.json"
MOST_RECAPS_KEPT = 200


@dataclass
class Posts:
    """Which recaps have been posted to Discord. A recap is identified by a hash of its text."""

    confirmed: dict[str, int] = field(default_factory=dict)
    """How many parts of each recap Discord has confirmed. Parts go in order."""
    unfinished: str = ""
    """The hash of the last recap, if its posting stopped before every part was confirmed."""
    unconfirmed: bool = False
    """Whether the unfinished recap's next part was sent, and Discord never answered."""


def write(folder: Path, name: str, text: str) -> None:
    atomic.replace(folder / name, text, access.file_mode(folder), access.shared_group(folder))
    atomic.sync(folder)


def read_url(folder: Path) -> str:
    with suppress(FileNotFoundError):
        return (folder / URL_FILE).read_text("utf-8", "replace").strip()
    return ""


def keep_url(folder: Path, url: str) -> None:
    write(folder, URL_FILE, url)


def forget_url(folder: Path) -> None:
    (folder / URL_FILE).unlink(missing_ok=True)


def load(folder: Path) -> Posts:
    path = folder / POSTS_FILE
    try:
        posts = Posts(**json.loads(path.read_bytes()))
        posts.confirmed = {name: int(count) for name, count in dict(posts.confirmed).items()}
    except FileNotFoundError:
        return Posts()
    except (ValueError, TypeError):
        cause = "it is damaged, so what was posted is unknown. Delete it to post every part."
        raise Refusal(cause, str(path)) from None
    return posts


def save(folder: Path, posts: Posts) -> None:
    posts.confirmed = dict(list(posts.confirmed.items())[-MOST_RECAPS_KEPT:])
    write(folder, POSTS_FILE, json.dumps(asdict(posts)))


@contextmanager
def one_at_a_time(folder: Path) -> Iterator[None]:
    """Hold a lock while a recap is posted, and refuse if another post holds it.

    The lock is on the campaign's folder and not its database, so play can go on meanwhile.
    """
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("a recap is being posted already. Wait until that has ended.") from None
        yield
    finally:
        os.close(handle)
