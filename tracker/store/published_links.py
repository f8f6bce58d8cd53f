"""Each link to a character that the page has ever had, with that character's id.

They are kept in `last_used`, since an undo can't take back a link that players were sent.
"""

import json
from contextlib import suppress
from pathlib import Path

from tracker.store import last_used


def recall(folder: Path) -> dict[str, int]:
    with suppress(ValueError, TypeError):
        return dict(json.loads(last_used.recall(folder).get("links", "{}")))
    return {}


def remember(folder: Path, links: dict[str, int]) -> None:
    last_used.remember(folder, links=json.dumps(recall(folder) | links))
