"""Reads the single values that edits take besides a record's fields."""

from typing import Any

from tracker.engine.errors import refusals_at
from tracker.engine.fields import NOTE, Kind
from tracker.engine.play import Play


def given(play: Play, name: str, kind: Kind, raw: object) -> Any:
    """A typed value, or a refusal that names its field."""
    with refusals_at(name):
        return kind.read(raw, play.campaign.units)


def reason_text(play: Play, reason: str) -> str:
    return str(given(play, "reason", NOTE, reason))
