"""The lists of words that the chat reader knows, with those that a campaign adds."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

WORDS_FILE = Path(__file__).with_name("chat_words.toml")
WordLists = dict[str, list[str]]


@cache
def usual_words() -> dict[str, WordLists]:
    """The word lists in chat_words.toml, by section and name."""
    sections = tomllib.loads(WORDS_FILE.read_text(encoding="utf-8"))
    return {
        section: {name: [each.strip() for each in text.split(",")] for name, text in lists.items()}
        for section, lists in sections.items()
    }


def lists_to_extend() -> list[str]:
    """The names that the house rule `chat.words` takes."""
    words = usual_words()
    return [*words["verbs"], *words["activities"], *words["markers"]]


def extended(section: str, added: Mapping[str, Sequence[str]]) -> WordLists:
    """The word lists of one section of chat_words.toml, each with the phrases that a campaign adds."""
    return {name: [*usual, *added.get(name, ())] for name, usual in usual_words()[section].items()}
