"""Tells pasted text from typed keys, for terminals that don't mark their pastes."""

import asyncio
import re
from collections import deque
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Protocol, runtime_checkable

from textual import events
from textual.message import Message

MOST_TYPED_AHEAD = 8
"""A burst of more keys than this is a paste. A held-down key counts once."""
TWO_WORDS = re.compile(r"\S\S +\S")
SECOND_KEY_SECONDS = 0.004
"""How long a single key waits for a second one. Every typed key is delayed by this much."""
GAP_SECONDS = 0.03
"""The longest pause between two keys of one burst."""
LONG_PASTE_KEYS, LONG_PASTE_GAP_SECONDS = 200, 0.25
"""A paste of more keys than this may pause this long, since it comes in several packets."""
WHITE_SPACE = {"enter": "\r", "ctrl+j": "\n", "tab": "\t"}


@runtime_checkable
class TakesPastes(Protocol):
    def is_paste(self, text: str) -> bool:
        """Whether a burst of keys is a paste, on a screen that has its own rule for that."""


def is_paste(text: str) -> bool:
    """Whether a burst is text: more than a few keys, or two words."""
    pressed = without_repeats(text)
    return len(pressed) > MOST_TYPED_AHEAD or bool(TWO_WORDS.search(pressed))


def without_repeats(text: str) -> str:
    return "".join(character for character, _ in groupby(text))


def with_plain_newlines(text: str) -> str:
    """The text with each line ending as LF.

    Terminals send a pasted line's end as CR, LF or both.
    """
    return re.sub(r"\r\n?", "\n", text)


def character_of(key: events.Key) -> str:
    """The character that a key stands for in a paste. An arrow or a control key has none."""
    if key.key in WHITE_SPACE:
        return WHITE_SPACE[key.key]
    character = key.character or ""
    if character.isascii() and not character.isprintable():
        return ""
    return character


def first_burst(keys: Iterable[events.Key]) -> list[events.Key]:
    """The keys at the start of `keys` that are text and arrived with no pause between them."""
    burst: list[events.Key] = []
    for key in keys:
        if not character_of(key) or (burst and key.time - burst[-1].time > longest_gap(burst)):
            break
        burst.append(key)
    return burst


def longest_gap(burst: list[events.Key]) -> float:
    return LONG_PASTE_GAP_SECONDS if len(burst) > LONG_PASTE_KEYS else GAP_SECONDS


async def whole_burst(unread: deque[events.Key]) -> str:
    """Wait for the first burst of unread keys to end. Returns a character for each key."""
    presses_seen = 0
    while True:
        burst = first_burst(unread)
        text = "".join(map(character_of, burst))
        # A held-down key is not waited for, or the cursor would stand still until its release.
        presses = len(without_repeats(text))
        if presses == presses_seen:
            return text
        presses_seen = presses
        wait = longest_gap(burst) if presses > 1 else SECOND_KEY_SECONDS
        # A new message has the present time, by the clock that stamped the keys.
        await asyncio.sleep(burst[-1].time + wait - Message().time)


async def take_key_or_paste(
    unread: deque[events.Key], counts_as_paste: Callable[[str], bool]
) -> events.Key | events.Paste:
    """Remove and return the first unread key, or the whole paste that it starts."""
    burst = await whole_burst(unread)
    text = with_plain_newlines(burst)
    if len(burst) > 1 and counts_as_paste(text):
        for _ in burst:
            unread.popleft()
        return events.Paste(text)
    return unread.popleft()
