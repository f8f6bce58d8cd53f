"""What several kinds of record share."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import Any

from tracker.engine.values.clock import Context
from tracker.engine.values.fields import (
    Reference,
)

UNSET = -1
"""A number of an item that the rules are to fill in."""


class Status(StrEnum):
    """Only an active record is in play. The others stay for the log and for overrides."""

    ACTIVE = auto()
    PLANNED = auto()
    """An item that a job is to make, or stock that has only just been named."""
    UNMADE = auto()
    """An item whose making was taken back."""
    REMOVED = auto()


class Purse(Reference):
    """A character's id, or 0 for the party. It is typed as their name, or as `party`."""

    hint = "WHO|party"

    def show(self, value: Any, context: Context) -> str:
        return context.name_of(value) if value else PARTY_NAME


PARTY_NAME = "party"
PURSE = Purse("purse")
CHARACTER, ITEM, STOCK = Reference("character"), Reference("item"), Reference("stock")
NOTE_HELP = "Players may read this."
GM_NOTE_HELP = "Only GMs see this."
SECRET_HELP = "Players never learn of it."
