"""Keeps names unique among characters and among items, and remembers the old ones."""

from collections.abc import Iterable
from typing import TypeVar

from tracker.engine.errors import Refusal, quote
from tracker.engine.model import Character, Item
from tracker.engine.names import fold, match

Named = TypeVar("Named", Character, Item)


def refuse_namesake(name: str, taken: Iterable[str]) -> None:
    if other := match(name, taken):
        raise Refusal(f"{quote(other)} is taken. Choose another name.", "name")


def with_replaced(records: dict[str, Named], old: Named, new: Named) -> dict[str, Named]:
    """The records with one replaced where it stood, perhaps under a new name."""
    refuse_namesake(new.name, records.keys() - {old.name})
    past = (name for name in (*old.formerly, old.name) if name != new.name)
    new.formerly = tuple({fold(name): name for name in past}.values())
    everyone = (new if each is old else each for each in records.values())
    return {each.name: each for each in everyone}
