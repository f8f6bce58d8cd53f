"""The actions, imported when first used: they bring in SQLModel, which `--help` has no need of."""

from typing import TYPE_CHECKING

from tracker.cli.output import counting_seconds
from tracker.lazy import LazyModule

__all__ = ["backups", "campaigns", "clock", "edits", "players", "reading", "sharing", "undo"]


class Actions(LazyModule):
    """Any call that takes long shows progress."""

    def __getattr__(self, attribute: str) -> object:
        found = super().__getattr__(attribute)
        if callable(found) and not isinstance(found, type):
            return counting_seconds()(found)
        return found


if TYPE_CHECKING:
    from tracker.actions import backups, campaigns, clock, edits, players, reading, sharing, undo
else:
    globals().update({name: Actions(f"tracker.actions.{name}") for name in __all__})
