"""The actions, imported when first used: they bring in SQLModel, which `--help` has no need of."""

from typing import TYPE_CHECKING

from tracker.lazy import LazyModule

__all__ = ["backups", "campaigns", "clock", "edits", "players", "reading", "sharing", "undo"]


if TYPE_CHECKING:
    from tracker.actions import backups, campaigns, clock, edits, players, reading, sharing, undo
else:
    globals().update({name: LazyModule(f"tracker.actions.{name}") for name in __all__})
