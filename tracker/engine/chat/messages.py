"""Splits pasted text into messages. Only headers, reactions and buttons are left out."""

import re
import unicodedata
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from tracker.engine.chat import headers
from tracker.engine.chat.headers import Header, HeaderReader, could_be_a_handle
from tracker.engine.chat.words import word_list
from tracker.engine.errors import Refusal
from tracker.engine.model.events import Stamp

LONGEST_MESSAGE = 4_000
LONGEST_TEXT = 100_000

BULLET = re.compile(r"(?:[-•·◦‣–—+]+|\*(?=\s)|\(?\d{1,2}[.)](?!\d)) *(?=\S)")
NOT_SAID = re.compile(
    r"\(edited\)|<[^<>]{0,30}(?:edited|omitted)>|(?<!\w):[a-z_+][\w+-]*:(?!\w)", re.IGNORECASE
)
"""What a chat program adds to a message: "(edited)", "<Media omitted>" and the names of emoji."""
EMPHASIS = re.compile(r"(?<!\w)([*_`]{1,3})(?=[^\s*_`])([^*`]{1,500}?)(?<=\S)\1(?!\w)")
DASH = re.compile(" [–—-] ")
MENTION = re.compile(r"(?<!\w)@")
NOTICE = re.compile(r"(\d[^–-]{0,40}?) [–-] ")
"""The date before one of WhatsApp's own notices, which have no speaker."""


class ChatLine(NamedTuple):
    number: int
    text: str
    is_listed: bool = False
    """Whether the line had a bullet or a number before it."""


@dataclass(eq=False)
class Message:
    speaker: str = ""
    """The name in the message's header. A typed line has none."""
    lines: list[ChatLine] = field(default_factory=list)
    stamp: Stamp | None = None
    header: ChatLine | None = None
    """The line above the message, if it may be no header after all."""
    is_notice: bool = False


def visible(character: str) -> str:
    """A character as it is read: an emoji becomes a space, and an invisible mark is dropped."""
    category = unicodedata.category(character)
    if character == "\t" or category in ("So", "Sk", "Zs", "Co", "Cn"):
        return character if character in word_list("not", "markers") else " "
    if category[0] == "C" or character in "\ufe0e\ufe0f\u20e3":
        return ""
    return character


def without_marks(line: str) -> str:
    """A line with no emoji, emphasis or invisible marks."""
    line = EMPHASIS.sub(r"\2", EMPHASIS.sub(r"\2", NOT_SAID.sub(" ", line)))
    line = "".join(map(visible, unicodedata.normalize("NFC", line)))
    return MENTION.sub("", line).replace("’", "'").replace("‘", "'").strip()


def refuse_if_too_long(length: int, number: int) -> None:
    if length > LONGEST_MESSAGE:
        cause = f"the message has {length:,} characters. The most is {LONGEST_MESSAGE:,}."
        raise Refusal(cause, f"line {number}")


def typed_line(number: int, words: str) -> Message:
    refuse_if_too_long(len(words), number)
    return Message("", [ChatLine(number, " ".join(without_marks(words).split()))])


def is_a_button(line: str) -> bool:
    """Whether a line is only a chat program's button or badge, such as "Reply" or "2 replies"."""
    shape = re.sub(r"\d+", "#", line.casefold())
    is_listed = any(fnmatchcase(shape, button) for button in headers.WORDS["buttons"])
    return is_listed or not headers.without_badges(line).strip("—–- ")


def split_messages(text: str, reader: HeaderReader) -> list[Message]:
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            f"the text has {len(text):,} characters. The most at once is {LONGEST_TEXT:,}."
        )
    splitter = Splitter(reader)
    follows_an_emoji = False
    for number, raw in enumerate(text.splitlines(), 1):
        refuse_if_too_long(len(raw), number)
        line = without_marks(raw)
        is_a_count_of_reactions = follows_an_emoji and line.isdecimal()
        if not (is_a_button(line) or is_a_count_of_reactions):
            splitter.add_line(number, line, is_indented=raw.startswith(" "))
        follows_an_emoji = bool(raw.strip()) and not line
    for message in splitter.messages:
        said = sum(len(line.text) for line in message.lines)
        refuse_if_too_long(said, min((line.number for line in message.lines), default=0))
    return [message for message in splitter.messages if message.lines or message.header]


class Splitter:
    def __init__(self, reader: HeaderReader) -> None:
        self.reader, self.speakers = reader, reader.speakers
        self.messages = [Message()]

    @property
    def last(self) -> Message:
        return self.messages[-1]

    def add_line(self, number: int, line: str, *, is_indented: bool) -> None:
        stamp = self.reader.stamp_in(line)
        if stamp and self.has_a_name_above(line, stamp, is_indented=is_indented):
            name = self.last.lines.pop()
            header = stamp._replace(name=headers.without_badges(name.text))
            self.start(header, ChatLine(number, f"{name.text} {line}"))
        elif stamp and is_only_a_stamp(line, stamp):
            self.messages.append(Message(self.last.speaker, stamp=stamp.stamp))
        elif above := self.reader.above(line):
            self.start(above, ChatLine(number, " ".join(line.split())))
        else:
            self.add_words(number, line)

    def start(self, header: Header, line: ChatLine) -> None:
        self.speakers.note_header(header.name)
        is_sure = self.speakers.knows(header.name) and not header.unlisted
        self.messages.append(Message(header.name, [], header.stamp, None if is_sure else line))

    def has_a_name_above(self, line: str, stamp: Header, *, is_indented: bool) -> bool:
        """Whether the line above a lone time is a name, and not the end of what was said."""
        lines = self.last.lines
        name = headers.without_badges(lines[-1].text) if lines else ""
        if not name or name in self.speakers.not_headers or line.startswith("["):
            return False
        if line.startswith("—") or (self.speakers.knows(name) and is_indented):
            return True
        is_all_that_was_said = self.last.speaker and len(lines) == 1 and not is_indented
        may_be_a_name = could_be_a_handle(name) and not is_all_that_was_said
        says_when = ":" in line or stamp.stamp.is_age
        return says_when and not stamp.unlisted and (self.speakers.knows(name) or may_be_a_name)

    def add_words(self, number: int, line: str) -> None:
        """Add a line to the last message, or start one if the line starts with a speaker."""
        bullet = BULLET.match(line)
        text = line[bullet.end() :] if bullet else line
        if found := self.reader.before(line):
            header, text = found
            self.speakers.note_header(header.name)
            self.messages.append(Message(header.name or self.last.speaker, stamp=header.stamp))
        elif (notice := NOTICE.match(line)) and headers.DATE.search(notice[1]):
            self.messages.append(Message(is_notice=True))
            text = line[notice.end() :]
        elif (said := headers.SPEAKER_BEFORE.match(text.lstrip("> "))) and self.is_speaker(said):
            self.messages.append(Message(headers.speaker_in(said)))
            text = said.string[said.end() :]
        elif not self.last.speaker or (
            self.last.stamp is None and self.speakers.starts_with_a_name(text)
        ):
            self.messages.append(Message())
        if text:
            self.last.lines.append(ChatLine(number, " ".join(text.split()), bool(bullet)))

    def is_speaker(self, said: re.Match[str]) -> bool:
        """Whether the words before a colon are a speaker, and not a heading such as "Plan:"."""
        name, speakers = headers.speaker_in(said), self.speakers
        # "Pat (Bo):" is a speaker, but "Bo - fix the pump:" is not.
        is_known = speakers.knows(name) and not (
            DASH.search(name) and speakers.starts_with_a_name(name)
        )
        if self.last.stamp is not None:
            # Within a message, "GM:" is said to the GM and "Bo:" is said of Bo.
            return bool(speakers.characters_of(name)) and not speakers.starts_with_a_name(name)
        is_a_heading = said.end() == len(said.string) or speakers.starts_with_a_name(name)
        is_short = len(name.split()) <= headers.MOST_WORDS_IN_A_HANDLE
        is_a_stranger = is_short and not (is_a_heading or name in speakers.not_headers)
        return is_known or is_a_stranger


def is_only_a_stamp(line: str, found: Header) -> bool:
    """Whether a line is the time of a speaker's next message, or the date between two days."""
    is_in_words = line.split()[0].casefold() in headers.WORDS["not_a_name"]
    return not (found.unlisted or is_in_words) and (":" in line or len(found.stamp.date) == 3)
