"""Words, and tables that find phrases among them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tracker.engine.rules.chat_words import usual_words
from tracker.engine.values.names import SHORTEST_STEM

WORD = re.compile(
    r"""
      \d{1,2}:\d\d(?:\ ?[ap]m\b)? | \d{1,2}\ ?[ap]m\b     # A time of day
    | \b\d*d\d+(?:\+\d+)?\b                               # Dice
    | (?:\d+[a-z]+){2,}                                   # 1h30m
    | \d{1,3}(?:,\d{3})+(?!\d) | \d+(?:\.\d+)? | \d/\d
    | [^\W\d_]+(?:(?<=n)'t\b)?
    | (?<=\w)'(?:s|ll|d|m|re|ve)\b
    | ^\*(?!\s)                                           # A correction, as in "*2 days"
    | \|\| | [-=]> | (?<![^\W\d_])- | -(?![^\W\d_])               # A hyphen inside a word is left out
    | [^\w\s'"“”*`|-]
    """,
    re.VERBOSE | re.IGNORECASE,
)
GAP = "*"
MOST_WORDS_IN_A_GAP = 4
SHORTEST_WORD_WITH_SWAPPED_LETTERS = 4


class Token(NamedTuple):
    text: str
    """The word in lower case, with no accents."""
    start: int = 0
    end: int = 0
    is_typo: bool = False
    """Whether `text` is the known word that was meant, and not what was written."""


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("n't", "nt"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words_of(text: str) -> list[Token]:
    return [Token(plain(found[0]), found.start(), found.end()) for found in WORD.finditer(text)]


@lru_cache(maxsize=8192)
def spelling(phrase: str) -> tuple[str, ...]:
    """The words of a name or a listed phrase. An ending such as 'll is a word too."""
    if ending := re.match(r"'\w\w?\b", phrase):
        return ending[0], *(word.text for word in words_of(phrase[ending.end() :]))
    return tuple(word.text for word in words_of(phrase)) or (phrase,)


@cache
def word_list(name: str, section: str = "tags") -> frozenset[str]:
    """A list in the reader's data, with each phrase spelt as `Part.plain` is."""
    return frozenset(" ".join(spelling(phrase)) for phrase in usual_words()[section][name])


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """The form that a verb shares with its other forms: `mod` for mods and modding."""
    if word.endswith("oes"):
        return word.removesuffix("es")
    for ending in ("ings", "ing", "ed"):
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM:
            word = word.removesuffix(ending)
            break
    while len(word) > SHORTEST_STEM and word[-1] in "es":
        word = word[:-1]
    if len(word) > SHORTEST_STEM and word[-1] == word[-2]:
        word = word[:-1]
    return re.sub("y$", "i", word)


class Match(NamedTuple):
    meanings: list[str]
    length: int
    tail: range = range(0)
    """The indexes of the words after a phrase's gap: "a hand" in "give Bo a hand"."""

    @property
    def size(self) -> int:
        return self.length + len(self.tail)


class Phrases:
    """Phrases with their meanings. Two words are the same if `form` makes them so."""

    def __init__(self, form: Callable[[str], str] = str) -> None:
        self.form = form
        self.whole: dict[tuple[str, ...], list[str]] = {}
        self.split: dict[tuple[str, ...], dict[tuple[str, ...], list[str]]] = {}
        self.lengths: dict[str, set[int]] = {}
        self.words: set[str] = set()

    def add(self, phrase: str, meaning: str) -> None:
        before, gap, after = phrase.partition(f" {GAP} ")
        head = self.key(before)
        self.lengths.setdefault(head[0], set()).add(len(head))
        if gap:
            meanings = self.split.setdefault(head, {}).setdefault(self.key(after), [])
        else:
            meanings = self.whole.setdefault(head, [])
        if meaning not in meanings:
            meanings.append(meaning)

    def add_lists(self, lists: dict[str, list[str]]) -> None:
        for meaning, phrases in lists.items():
            for phrase in phrases:
                self.add(phrase, meaning)

    def key(self, phrase: str) -> tuple[str, ...]:
        words = spelling(phrase)
        self.words.update(words)
        return tuple(map(self.form, words))

    def forms(self, words: Iterable[Token]) -> tuple[str, ...]:
        return tuple(self.form(word.text) for word in words)

    def find(self, words: Sequence[Token], at: int) -> Match | None:
        """The longest phrase that starts at a word."""
        found = []
        for length in sorted(self.lengths.get(self.form(words[at].text), ()), reverse=True):
            head = self.forms(words[at : at + length])
            if head in self.whole:
                found.append(Match(self.whole[head], len(head)))
            for tail, meanings in self.split.get(head, {}).items():
                if place := self.place_of(tail, words, at + length):
                    found.append(Match(meanings, length, place))
        return max(found, key=lambda each: each.size, default=None)

    def place_of(self, tail: tuple[str, ...], words: Sequence[Token], gap: int) -> range | None:
        for start in range(gap + 1, min(len(words), gap + MOST_WORDS_IN_A_GAP + 1)):
            last = words[start - 1].text
            if last in word_list("ends_a_gap") or not last[-1].isalnum():
                return None
            if self.forms(words[start : start + len(tail)]) == tail:
                return range(start, start + len(tail))
        return None


def word_meant(typed: str, known: Sequence[str], shortest: int) -> str | None:
    """The known word that is one slip away. In a short word the slip must be two swapped letters."""
    if len(typed) < SHORTEST_WORD_WITH_SWAPPED_LETTERS or not typed.isalpha():
        return None
    for word, _, _ in process.extract(typed, known, scorer=OSA.distance, score_cutoff=1):
        is_long = max(len(word), len(typed)) >= shortest
        if word[0] == typed[0] and (is_long or sorted(word) == sorted(typed)):
            return word
    return None
