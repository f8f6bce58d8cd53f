"""The actions, imported when first used: they bring in SQLModel, which `--help` has no need of."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["backups", "campaigns", "clock", "edits", "players", "reading", "sharing", "undo"]


class Lazy:
    def __init__(self, name: str) -> None:
        self.module_name = f"tracker.actions.{name}"

    def __getattr__(self, attribute: str) -> object:
        return getattr(import_module(self.module_name), attribute)


if TYPE_CHECKING:
    from tracker.actions import backups, campaigns, clock, edits, players, reading, sharing, undo
else:
    globals().update({name: Lazy(name) for name in __all__})
