"""Who is speaking: the characters that a chat handle stands for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile

from rapidfuzz import fuzz

from tracker.engine.chat.wishes import NO_HEADER, NOBODY
from tracker.engine.chat.words import word_list
from tracker.engine.model import Character
from tracker.engine.values.names import fold

BETWEEN_NAMES = re.compile(r"[()\[\]|/]| [–—-] ")
NEAR_ENOUGH = 75
"""How much of a name, in per cent, a handle must hold for that character to be offered."""
VERY_SHORT = 2


def without_titles(name: str) -> list[str]:
    """The words of a name without a leading "The" or "Old", unless that is all there is."""
    words = name.split()
    return list(dropwhile(lambda word: fold(word) in word_list("titles"), words)) or words


def short_names(crew: Sequence[Character]) -> dict[str, str]:
    """Each word of a name that no other character has, with the whole name."""
    words = {each.name: set(re.findall(r"[^\W\d_]{2,}", fold(each.name))) for each in crew}
    uses = Counter(word for own in words.values() for word in own)
    return {
        word: name
        for name, own in words.items()
        for word in sorted(own)
        if uses[word] == 1 and word not in word_list("titles")
    }


class Speakers:
    def __init__(
        self, crew: Sequence[Character], not_players: Iterable[str], answers: Mapping[str, str]
    ) -> None:
        """`answers` are the GM's answers to "Who is…?" that the campaign doesn't keep."""
        self.crew = crew
        self.names = short_names(crew) | {fold(each.name): each.name for each in crew}
        self.handles: dict[str, list[str]] = {}
        for character in crew:
            for handle in {fold(character.player), *map(fold, character.aliases)} - {""}:
                self.handles.setdefault(handle, []).append(character.name)
        for handle, name in self.names.items():
            self.handles.setdefault(handle, [name])
        for handle in (*word_list("gm", "markers"), *not_players):
            self.handles[fold(handle)] = []
        self.not_headers = {name for name, who in answers.items() if who == NO_HEADER}
        for name in answers.keys() - self.not_headers:
            self.handles[fold(name)] = [] if answers[name] == NOBODY else [answers[name]]

    def characters_of(self, speaker: str) -> list[str] | None:
        """The characters that a speaker plays: none for the GM, and None for a stranger."""
        whole = fold(speaker)
        if whole in self.handles:
            return self.handles[whole]
        names = map(fold, BETWEEN_NAMES.split(whole))
        known = [self.handles[name] for name in names if name in self.handles]
        return min(known, key=len) if known else None

    def note_header(self, speaker: str) -> None:
        """Take the name in a header for the GM's if it is like "GM Alex".

        Only a header with a time is sure enough, since "GM Only:" may start a player's secret.
        """
        title, _, name = speaker.partition(" ")
        is_titled = fold(title) in word_list("gm", "markers") and name.istitle()
        if is_titled and not (self.knows(speaker) or self.knows(name)):
            self.handles[fold(speaker)] = []

    def knows(self, speaker: str) -> bool:
        return self.characters_of(speaker) is not None

    def starts_with_a_name(self, text: str) -> bool:
        """Whether the text's first words are a character's name."""
        start = fold(text)
        return any(
            start.startswith(name) and not start[len(name) : len(name) + 1].isalnum()
            for name in self.names
        )

    def likeness(self, speaker: str) -> Counter[str]:
        """For each character whose name or handle is much like a speaker's, a score of how much."""
        found, words = Counter[str](), re.findall(r"[^\W\d_]+", fold(speaker))
        for handle, names in self.handles.items():
            # A very short name is in many words by chance, as Bo is in "sawbones".
            is_telling = len(handle) > VERY_SHORT or handle in words
            score = fuzz.partial_ratio(handle, fold(speaker), score_cutoff=NEAR_ENOUGH)
            found |= Counter(dict.fromkeys(names if is_telling else (), round(score) * len(handle)))
        return found

    def likeliest(self, speaker: str, said: str) -> list[str]:
        """The crew, with the likeliest character first, by the handle and by whom it talks of."""
        likeness = self.likeness(speaker)
        mentions = Counter(self.names.get(word) for word in re.findall(r"\w+", fold(said)))
        ranked = sorted(
            self.crew,
            key=lambda each: (-likeness[each.name], -mentions[each.name], not each.has_a_player),
        )
        return [each.name for each in ranked]

    def named_first_in(self, speaker: str) -> list[str]:
        """The characters whose name or handle a speaker's starts with: Pat's for pat_the_rat."""
        words = re.findall(r"[^\W\d_]+", fold(speaker))
        return self.handles.get(words[0], []) if words else []
