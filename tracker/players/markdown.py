"""Markdown for a group's chat: text that stays text, in parts that a chat will take."""

import re
from collections.abc import Iterable
from typing import NamedTuple

LONGEST_PART = 2000
LONGEST_LINE = 900
LONGEST_HEADING = 300
ROOM_FOR_A_PART_NUMBER = len(" (99999/99999)")
MARKUP = re.compile(r"[\\`*_~|\[\]<>#&]|:(?=[/\w+-]+[:/])|(?<=www)\.")


class BulletList(NamedTuple):
    heading: str
    lines: list[str]


def escaped(text: str) -> str:
    """Text on one line, escaped so that a chat shows it as typed and an @mention calls nobody."""
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def bold(text: str) -> str:
    return f"**{escaped(text)}**"


def length(text: str) -> int:
    """A text's length as chats count it, where an emoji may be two."""
    return len(text.encode("utf-16-le")) // 2


def clipped(line: str, longest: int) -> str:
    if length(line) <= longest:
        return line
    start = line.encode("utf-16-le")[: 2 * longest].decode("utf-16-le", "ignore")
    # A backslash at the cut has lost what it escaped.
    return start.rstrip("\\") + "…"


def in_parts(title: str, sections: Iterable[BulletList]) -> list[str]:
    """The sections under a title as chat messages, numbered if one message can't hold them all."""
    top = clipped(f"## {title}", LONGEST_HEADING)
    bodies = packed(sections, LONGEST_PART - length(top) - ROOM_FOR_A_PART_NUMBER)
    if len(bodies) == 1:
        return [top + bodies[0]]
    return [f"{top} ({number}/{len(bodies)}){body}" for number, body in enumerate(bodies, 1)]


def packed(sections: Iterable[BulletList], room: int) -> list[str]:
    """The sections as Markdown texts of at most `room` characters each.

    A section is split only if it is too long for one text, and then each piece repeats its heading.
    """
    parts = [""]
    for section in sections:
        heading = f"\n\n### {clipped(section.heading, LONGEST_HEADING)}"
        entries = [f"\n- {clipped(line, LONGEST_LINE)}" for line in section.lines]
        whole = heading + "".join(entries)
        if entries and length(whole) <= room < length(parts[-1] + whole):
            parts.append("")
        lead = heading
        for entry in entries:
            if length(parts[-1] + lead + entry) > room:
                parts.append("")
                lead = heading
            parts[-1] += lead + entry
            lead = ""
    return parts
