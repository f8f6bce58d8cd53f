"""The page's file. Its last line is a checksum, by which the tracker knows a page as its own."""

import hashlib
import os
import stat
from pathlib import Path

from tracker.files import atomic

FILE_NAME = "index.html"
LARGEST_PAGE = 64 * 1024 * 1024


def last_line(html: bytes) -> bytes:
    return f"<!-- downtime-tracker {hashlib.sha256(html).hexdigest()} -->\n".encode()


def is_foreign(folder: Path) -> bool:
    """Whether the folder has an index.html that the tracker didn't write, or that was edited."""
    path = folder / FILE_NAME
    try:
        found = os.lstat(path)
        if not stat.S_ISREG(found.st_mode) or found.st_size > LARGEST_PAGE:
            return True
        data = path.read_bytes()
    except FileNotFoundError:
        return False
    except OSError:
        return True
    html = data[: -len(last_line(b""))]
    return data != html + last_line(html)


def write(folder: Path, html: str) -> Path | None:
    """Write the players' page and return its path, or None if someone else's index.html is there.

    An unchanged page is written too, so that its date tells only when the GM published.
    """
    if is_foreign(folder):
        return None
    atomic.replace(folder / FILE_NAME, html + last_line(html.encode()).decode(), 0o644)
    return folder / FILE_NAME
