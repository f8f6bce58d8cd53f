"""The links to the page's sections, such as `crew-ada`.

A link comes from a name. It gets a number only if players have seen it lead to someone else, so it
tells nothing of an id or a secret.
"""

import unicodedata
from collections.abc import Container, Iterable, Mapping
from itertools import chain, count

from tracker.engine.values.names import fold
from tracker.players.view import PublicCharacter


def crew_links(characters: Iterable[PublicCharacter], published: Mapping[str, int]) -> list[str]:
    """A link for each character. `published` has each earlier link with its character's id."""
    links: list[str] = []
    for character in characters:
        of_others = {link for link, id in published.items() if id != character.id}
        links.append(free_link("crew", character.name, of_others.union(links)))
    return links


def free_link(prefix: str, name: str, taken: Container[str]) -> str:
    """The first of `crew-ada`, `crew-ada-2`, `crew-ada-3` and so on that is not taken."""
    link = f"{prefix}-{slug(name)}"
    numbered = (f"{link}-{number}" for number in count(2))
    return next(each for each in chain([link], numbered) if each not in taken)


def slug(name: str) -> str:
    """A name's words joined by hyphens. A word keeps its marks, such as Hindi's vowel signs."""
    words = [""]
    for char in fold(name):
        is_mark_in_word = words[-1] and unicodedata.category(char).startswith("M")
        if char.isalnum() or char == "_" or is_mark_in_word:
            words[-1] += char
        else:
            words.append("")
    return "-".join(filter(None, words))
