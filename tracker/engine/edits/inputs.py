"""Reads the single values that edits take besides a record's fields."""

from typing import Any

from tracker.engine.errors import refusals_at
from tracker.engine.fields import NOTE, Kind
from tracker.engine.game import GameState


def given(game: GameState, name: str, kind: Kind, raw: object) -> Any:
    """A typed value, or a refusal that names its field."""
    with refusals_at(name):
        return kind.read(raw, game.campaign.units)


def reason_text(game: GameState, reason: str) -> str:
    return str(given(game, "reason", NOTE, reason))
