"""Builds sentences in which the tracker's own words stay apart from those that somebody typed."""

from collections.abc import Iterable
from dataclasses import replace
from string import Formatter

from tracker.players.view import Phrase, Sentence

Words = tuple[Phrase, ...]
Dated = tuple[int, Sentence]
"""A sentence, after the moment of what it tells."""
MOST_LISTED = 5


def typed(text: str) -> Words:
    return (Phrase(" ".join(text.split()), typed=True),)


def name(text: str) -> Words:
    """Typed text that stands out, such as the name of a job or an item."""
    return strong(typed(text))


def strong(phrases: Words) -> Words:
    return tuple(replace(phrase, strong=True) for phrase in phrases)


def words(template: str, /, **values: Words | str | int) -> Words:
    """A template with its values put in. Text that somebody typed must come as `typed` or `name`."""
    found: list[Phrase] = []
    for literal, key, spec, _ in Formatter().parse(template):
        found.append(Phrase(literal))
        value = values[key] if key else ()
        found += value if isinstance(value, tuple) else [Phrase(format(value, spec or ""))]
    return merged(found)


def merged(phrases: Iterable[Phrase]) -> Words:
    """The phrases, with the tracker's own words joined where they stand side by side."""
    found: list[Phrase] = []
    for phrase in phrases:
        last = found[-1] if found else None
        if last and not (last.typed or phrase.typed) and last.strong == phrase.strong:
            found[-1] = replace(last, text=last.text + phrase.text)
        elif phrase.text:
            found.append(phrase)
    return tuple(found)


def joined(parts: Iterable[Words], joint: str = ", ") -> Words:
    found: list[Phrase] = []
    for part in filter(None, parts):
        found += (Phrase(joint), *part) if found else part
    return merged(found)


def listed(parts: Iterable[Words], rest: str = "more") -> Words:
    """The parts as "a, b and c". Of a long list only the first few are named."""
    found = [part for part in parts if part]
    if len(found) > MOST_LISTED + 1:
        found[MOST_LISTED:] = [words("{count:,} {rest}", count=len(found) - MOST_LISTED, rest=rest)]
    return joined([joined(found[:-1]), *found[-1:]], " and ")


def capitalised(phrases: Words) -> Words:
    first, *rest = phrases
    return (replace(first, text=first.text[:1].upper() + first.text[1:]), *rest)


def sentence(template: str, /, **values: Words | str | int) -> Sentence:
    return Sentence(words(template, **values))
