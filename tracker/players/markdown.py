"""Markdown for a group's chat: text that stays text, in parts that a chat will take."""

import re
from collections.abc import Iterable
from typing import NamedTuple

LONGEST_PART = 2000
LONGEST_LINE = 750
LONGEST_QUOTE = 600
LONGEST_HEADING = 300
ROOM_FOR_A_PART_NUMBER = len(" (99999/99999)")
MARKUP = re.compile(r"[\\`*_~|\[\]<>#&]|:(?=[/\w+-]+[:/])|(?<=www)\.")
LIST_MARK = re.compile(r"^(\d*)([-+.)=])")


class Bullet(NamedTuple):
    text: str
    quote: str = ""
    """Text to quote under the bullet."""
    job: int = 0
    """The number of the job that the bullet tells of, for the GM's screen. It is not in the text."""


class BulletList(NamedTuple):
    heading: str
    bullets: list[Bullet]


class Part(NamedTuple):
    """One message for the chat."""

    text: str
    jobs: tuple[int, ...]
    """The job of each bullet in the text, or 0."""


def escaped(text: str) -> str:
    """Text on one line, escaped so that a chat shows it as typed and an @mention calls nobody."""
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def at_line_start(text: str) -> str:
    """Escaped text that starts no list or heading when it stands first on its line."""
    return LIST_MARK.sub(r"\1\\\2", text)


def length(text: str) -> int:
    """A text's length as chats count it, where an emoji may be two."""
    return len(text.encode("utf-16-le")) // 2


def clipped(line: str, longest: int) -> str:
    if length(line) <= longest:
        return line
    start = line.encode("utf-16-le")[: 2 * longest].decode("utf-16-le", "ignore")
    # A backslash at the cut has lost what it escaped.
    return start.rstrip("\\") + "…"


def in_parts(title: str, sections: Iterable[BulletList]) -> list[Part]:
    """The sections under a title as chat messages, numbered if one message can't hold them all."""
    top = clipped(f"## {title}", LONGEST_HEADING)
    bodies = packed(sections, LONGEST_PART - length(top) - ROOM_FOR_A_PART_NUMBER)
    if len(bodies) == 1:
        return [Part(top + bodies[0].text, bodies[0].jobs)]
    return [
        Part(f"{top} ({number}/{len(bodies)}){body.text}", body.jobs)
        for number, body in enumerate(bodies, 1)
    ]


def entry_of(bullet: Bullet) -> str:
    entry = f"\n- {clipped(at_line_start(bullet.text), LONGEST_LINE)}"
    if bullet.quote:
        entry += f"\n  > {clipped(at_line_start(bullet.quote), LONGEST_QUOTE)}"
    return entry


def packed(sections: Iterable[BulletList], room: int) -> list[Part]:
    """The sections as Markdown texts of at most `room` characters each.

    A section is split only if it is too long for one text, and then each piece repeats its heading.
    """
    parts = [Part("", ())]
    for section in sections:
        heading = f"\n\n### {clipped(section.heading, LONGEST_HEADING)}"
        entries = [entry_of(bullet) for bullet in section.bullets]
        whole = heading + "".join(entries)
        if entries and length(whole) <= room < length(parts[-1].text + whole):
            parts.append(Part("", ()))
        lead = heading
        for bullet, entry in zip(section.bullets, entries, strict=True):
            if length(parts[-1].text + lead + entry) > room:
                parts.append(Part("", ()))
                lead = heading
            parts[-1] = Part(parts[-1].text + lead + entry, (*parts[-1].jobs, bullet.job))
            lead = ""
    return parts
