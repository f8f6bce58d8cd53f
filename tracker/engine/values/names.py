"""How typed names and words are matched."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, unknown

LONGEST_NAME = 120
SHORTEST_STEM = 3


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


@lru_cache(maxsize=1024)
def keyword(text: str) -> str:
    """Text in the form of a key: `Weak point` and `weak-point` both give `weak_point`."""
    return re.sub(r"[ -]+", "_", fold(unicodedata.normalize("NFKC", text)))


@lru_cache(maxsize=1024)
def title(word: str) -> str:
    return word.replace("_", " ").capitalize()


def spoken(word: str) -> str:
    return word.replace("_", " ")


def match(name: str, known: Iterable[str]) -> str | None:
    wanted = fold(name)
    for each in known:
        if fold(each) == wanted:
            return each
    return None


def pick(what: str, name: str, known: Iterable[str], *place: str) -> str:
    """The known spelling of a name, or a refusal that offers the nearest."""
    choices = list(known)
    if (found := match(name, choices)) is None:
        raise unknown(what, name, choices, *place)
    return found


def refuse_taken(name: str, taken: Iterable[str]) -> None:
    if other := match(name, taken):
        raise Refusal(f"{quote(other)} is taken. Choose another name.", "name")


def next_free_name(name: str, taken: Iterable[str]) -> str:
    """The first of `Battery`, `Battery 2`, `Battery 3` and so on that is not taken."""
    used = set(map(fold, taken))
    stem = re.sub(r" \d{1,9}$", "", name)[: LONGEST_NAME - 10].rstrip()
    numbered = (f"{stem} {number}" for number in count(2))
    return next(each for each in chain([name], numbered) if fold(each) not in used)


def singular(word: str) -> str:
    """The form that a noun shares with its plural: `batteri` for battery and batteries."""
    if len(word) > SHORTEST_STEM and not word.endswith("ss"):
        word = word.removesuffix("s")
    if len(word) > SHORTEST_STEM:
        word = word.removesuffix("e")
    return re.sub("y$", "i", word)


def named_like(focus: str, item: str) -> bool:
    """Whether an item's name has each word of a focus, singular or plural: `pumps` in `Water pump`."""

    def stems(name: str) -> set[str]:
        words = map(singular, re.findall(r"\w+", fold(name)))
        # `singular` leaves the ending on a short word, such as AIs or axes.
        return {word.removesuffix("s").removesuffix("e") for word in words}

    wanted = stems(focus)
    return bool(wanted) and wanted <= stems(item)


def is_same_thing(one: str, other: str) -> bool:
    """Whether two names have the same words, singular or plural: `medkits` and `Medkit`."""
    return named_like(one, other) and named_like(other, one)


class Spellings(dict[str, str]):
    """Gives each name one spelling: the first that it was seen in."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.all(names)

    def one(self, name: str) -> str:
        return self.setdefault(fold(name), name)

    def all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.one, names))
