"""Splits pasted text into messages, by the headers that chat programs write."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.engine.chat.speakers import Speakers
from tracker.engine.errors import Refusal

LONGEST_MESSAGE = 4_000
LONGEST_TEXT = 100_000
MOST_WORDS_IN_A_HANDLE = 3

TIME = r"\d{1,2}[:.]\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?"
DATE = r"(?:\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|(?:\d{1,2} [a-z]{3,9}|[a-z]{3,9} \d{1,2}\w{0,2})(?:,? \d{4})?)"
DAY = rf"(?:(?:last )?[a-z]{{2,6}}day|{DATE})"
STAMP = rf"(?:(?:{DAY},? (?:at )?)?{TIME}(?:, {DATE})?|\d{{1,4}}[./-]\d{{1,2}}[./-]\d{{1,4}})"
HANDLE = r"(?P<name>\S.{0,79}?)"
HEADER_ABOVE = re.compile(
    rf"{HANDLE}(?: +— +| +[–-] +(?=\D)| {{2,}}|,? (?=\[))\[?{STAMP}\]?:?", re.IGNORECASE
)
"""A header with a name and a time, as Discord, Telegram and Slack write it above a message."""
STAMP_ALONE = re.compile(rf"(?P<dash>— +)?(?P<bracket>\[)? ?{STAMP} ?\]?", re.IGNORECASE)
STAMP_BEFORE = re.compile(
    rf"\[{STAMP}\] *|(?P<dated>{DATE},? {TIME}) [–-] |\d{{1,2}}:\d\d(?: ?[ap]m)? +", re.IGNORECASE
)
"""The time that WhatsApp, and Discord's compact view, write before the speaker's name."""
SPEAKER_BEFORE = re.compile(r"(?:<(?P<tagged>[^<>]{1,80})>:?|(?P<name>[^:]{1,80}):(?!//)) *")
BULLET = re.compile(r"(?:[-•·◦‣–—+>]+|\*(?=\s)|\(?\d{1,2}[.)](?!\d)) *")

NOT_SAID = re.compile(
    r"\(edited\)|<[^<>]*(?:edited|omitted)>|https?://\S+|~~.+?~~|(?<!\w):[a-z_+][\w+-]*:(?!\w)",
    re.IGNORECASE,
)
"""Text that is no part of a wish: "(edited)", links, struck-out text and the names of emoji."""
EMPHASIS = re.compile(r"(?<!\w)([*_`|]{1,3})(?=[^\s*_`|])([^*`|]{1,500}?)(?<=\S)\1(?!\w)")
MENTION = re.compile(r"(?<!\w)@")


class Line(NamedTuple):
    number: int
    text: str
    is_listed: bool = False
    """Whether the line had a bullet or a number before it."""


@dataclass
class Message:
    speaker: str = ""
    """The name in the message's header. A typed line has none."""
    lines: list[Line] = field(default_factory=list)
    has_stamp: bool = False


def visible(character: str) -> str:
    """A character as it is read: an emoji becomes a space, and an invisible mark is dropped."""
    category = unicodedata.category(character)
    if character == "\t" or category in ("So", "Sk", "Zs", "Co", "Cn"):
        return " "
    if category[0] == "C" or character in "\ufe0e\ufe0f\u20e3":
        return ""
    return character


def without_marks(line: str) -> str:
    """A line with no emoji, emphasis or invisible marks."""
    line = EMPHASIS.sub(r"\2", EMPHASIS.sub(r"\2", NOT_SAID.sub(" ", line)))
    line = "".join(map(visible, unicodedata.normalize("NFC", line)))
    return MENTION.sub("", line).replace("’", "'").replace("‘", "'").strip()


def split_messages(text: str, speakers: Speakers) -> list[Message]:
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            f"the text has {len(text):,} characters. The most at once is {LONGEST_TEXT:,}."
        )
    messages: list[Message] = []
    for number, raw in enumerate(text.splitlines(), 1):
        refuse_if_too_long(len(raw), number)
        if (line := without_marks(raw)).strip("—–- "):
            add_line(messages, number, line, speakers)
    for message in messages:
        if message.lines:
            refuse_if_too_long(
                sum(len(line.text) for line in message.lines), message.lines[0].number
            )
    return [message for message in messages if message.lines]


def refuse_if_too_long(length: int, number: int) -> None:
    if length > LONGEST_MESSAGE:
        cause = f"the message has {length:,} characters. The most is {LONGEST_MESSAGE:,}."
        raise Refusal(cause, f"line {number}")


def add_line(messages: list[Message], number: int, line: str, speakers: Speakers) -> None:
    """Start a message if the line has a header, and add the rest of the line to the last one."""
    last = messages[-1] if messages else Message()
    if stamp := STAMP_ALONE.fullmatch(line):
        speaker = last.speaker
        if not stamp["bracket"] and ends_with_a_name(last, stamp, speakers):
            speaker = last.lines.pop().text
        messages.append(Message(speaker, has_stamp=True))
        return
    if header := HEADER_ABOVE.fullmatch(line):
        messages.append(Message(header["name"], has_stamp=True))
        return
    if stamp := STAMP_BEFORE.match(line):
        line = line[stamp.end() :]
    if bullet := BULLET.match(line):
        line = line[bullet.end() :]
    said = SPEAKER_BEFORE.match(line)
    name = (said["tagged"] or said["name"]).strip("~ ") if said else ""
    if said and (stamp or is_speaker(name, line[said.end() :], last, speakers)):
        messages.append(Message(name, has_stamp=bool(stamp)))
        line = line[said.end() :]
    elif stamp and stamp["dated"]:
        # WhatsApp's own notices have a date and no speaker.
        return
    elif not last.speaker or (not last.has_stamp and speakers.starts_with_a_name(line)):
        messages.append(Message())
    if line:
        messages[-1].lines.append(Line(number, " ".join(line.split()), bool(bullet)))


def ends_with_a_name(message: Message, stamp: re.Match[str], speakers: Speakers) -> bool:
    """Whether the line above a lone time is a name, and not the end of what was said."""
    if not message.lines:
        return False
    name = message.lines[-1].text
    if stamp["dash"] or speakers.knows(name):
        return True
    is_all_that_was_said = message.has_stamp and len(message.lines) == 1
    has_am_or_pm = stamp[0].lower().rstrip(".").endswith("m")
    return has_am_or_pm and not is_all_that_was_said and len(name.split()) <= MOST_WORDS_IN_A_HANDLE


def is_speaker(name: str, rest: str, last: Message, speakers: Speakers) -> bool:
    """Whether the words before a colon are a speaker, and not a heading such as "Plan:"."""
    if last.has_stamp:
        return speakers.knows(name) and not speakers.starts_with_a_name(name)
    if speakers.knows(name):
        return True
    is_short = len(name.split()) <= MOST_WORDS_IN_A_HANDLE
    return bool(rest) and is_short and not speakers.starts_with_a_name(name)
