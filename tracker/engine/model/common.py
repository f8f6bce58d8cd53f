"""What several kinds of record share."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import Any

from tracker.engine.values.clock import Context
from tracker.engine.values.fields import (
    Reference,
)

UNSET = -1
"""Stands for a number that was not entered, and that is yet to be filled in."""


class Status(StrEnum):
    """Whether a record is in play.

    Records that aren't active are kept for the log and for overrides.
    """

    ACTIVE = auto()
    PLANNED = auto()
    """An item that a job is to make, or stock that has only just been named."""
    UNMADE = auto()
    """An item whose making was taken back."""
    REMOVED = auto()


class Purse(Reference):
    """The kind of field that names a purse: a character's id, or 0 for the party.

    It is typed as the character's name, or as `party`.
    """

    hint = "WHO|party"

    def show(self, value: Any, context: Context) -> str:
        return context.name_of(value) if value else PARTY_NAME


PARTY_NAME = "party"
PURSE = Purse("purse")
CHARACTER = Reference("character")
ITEM = Reference("item")
STOCK = Reference("stock")
NOTE_HELP = "Players may read this."
GM_NOTE_HELP = "Only GMs see this."
SECRET_HELP = "Players never learn of it."
