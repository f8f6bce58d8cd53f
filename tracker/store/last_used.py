"""Remembers where the board was last published, and where the last recap ended.

These are kept in a file beside the database, so undo, backups and exports leave them out.
"""

import json
from contextlib import suppress
from pathlib import Path

from tracker.engine.errors import Refusal
from tracker.files import atomic
from tracker.store import access

FILE_NAME = "last-used.json"


def recall(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        found = dict(json.loads((folder / FILE_NAME).read_bytes()))
        return {name: text for name, text in found.items() if str.isprintable(text)}
    return {}


def remember(folder: Path, **values: str) -> None:
    with suppress(Refusal, OSError):
        text = json.dumps(recall(folder) | values)
        atomic.replace(
            folder / FILE_NAME, text, access.file_mode(folder), access.shared_group(folder)
        )
