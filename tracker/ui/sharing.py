"""What the GM's screens do for players and co-GMs."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

COMMANDS: list[tuple[str, str, Callable[["TrackerApp"], None]]] = []
"""The palette's entries: a label, a line of help, and what to call."""
