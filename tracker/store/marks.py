"""The marks: where recaps began and ended. They are kept beside the database, like `last_used`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from tracker.store import last_used, queries


class Mark(NamedTuple):
    """The point at which a recap ends: the log's last line, the revision and the clock."""

    line: int
    revision: int
    clock: int
    seen: dict[str, str] | None = None
    """A digest of each fact that players then saw."""


def recall(folder: Path, db: Connection, name: str) -> Mark | None:
    """The mark `recap_from`, `recap_to` or `posted_to`, without the lines that were undone since."""
    kept = last_used.recall(folder)
    with suppress(ValueError, TypeError):
        line, revision, clock = map(int, kept.get(name, "").split())
        seen = json.loads(kept.get(f"{name}_seen", "null"))
        line = queries.last_line_still_there(db, line, revision)
        return Mark(line, revision, clock, None if seen is None else dict(seen))
    return None


def remember(folder: Path, **marks: Mark | None) -> None:
    values = {}
    for name, mark in marks.items():
        values[name] = f"{mark.line} {mark.revision} {mark.clock}" if mark else ""
        values[f"{name}_seen"] = json.dumps(mark and mark.seen)
    last_used.remember(folder, **values)
