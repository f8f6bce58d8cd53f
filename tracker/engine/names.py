"""How typed names and words are matched."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from tracker.engine.errors import unknown


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


@lru_cache(maxsize=1024)
def keyword(text: str) -> str:
    """`Weak point` and `weak-point` are both `weak_point`."""
    return re.sub(r"[ -]+", "_", fold(unicodedata.normalize("NFKC", text)))


def title(word: str) -> str:
    return word.replace("_", " ").capitalize()


def spoken(word: str) -> str:
    return word.replace("_", " ")


def match(name: str, known: Iterable[str]) -> str | None:
    wanted = fold(name)
    return next((each for each in known if fold(each) == wanted), None)


def pick(what: str, name: str, known: Iterable[str], *place: str) -> str:
    """The known spelling of a name, or a refusal that offers the nearest."""
    choices = list(known)
    if (found := match(name, choices)) is None:
        raise unknown(what, name, choices, *place)
    return found


class Spellings(dict[str, str]):
    """The first spelling met stands for all."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.all(names)

    def one(self, name: str) -> str:
        return self.setdefault(fold(name), name)

    def all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.one, names))
