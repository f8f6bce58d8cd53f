"""Knows a message's header by its shape: a short name, and a time of day, a date or an age."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tracker.engine.chat.speakers import Speakers
from tracker.engine.chat.words import plain
from tracker.engine.model.events import Stamp
from tracker.engine.rules.chat_words import usual_words
from tracker.engine.values.names import fold

LONGEST_HANDLE = 80
LONGEST_HEADER = 200
MOST_WORDS_IN_A_HANDLE = 3
MOST_UNLISTED_WORDS = 3
SHORTEST_MONTH = 3

WORDS = {name: list(map(plain, words)) for name, words in usual_words()["headers"].items()}
MONTHS = {
    spelt: number
    for number, month in enumerate(WORDS["months"], 1)
    for spelt in (month, month[:SHORTEST_MONTH])
}
LISTED = {*MONTHS, *WORDS["days"], *WORDS["at"]}


def any_of(name: str) -> str:
    return "|".join(map(re.escape, WORDS[name]))


DATE = re.compile(r"\b\d{1,4}([./-])\d{1,2}\1\d{1,4}\b")
CLOCK = re.compile(r"(?<!\d)(\d{1,2})[:.](\d\d)(?::\d\d)?(?!\d)(?: ?([ap])\.? ?m\.?)?")
AGE = re.compile(
    rf"(?:\d{{1,3}}|\ban?) ?[^\W\d]+ (?:{any_of('ago')})\b"
    rf"|\b(?:{any_of('before_an_age')}) \d{{1,3}} [^\W\d]+|\b(?:{any_of('now')})\b"
)
BADGES = re.compile(rf"(?:{any_of('role_icon')}),.*| ?\[\w{{2,4}}\],$", re.IGNORECASE)
"""What Discord writes after a name: the icon of a role, or the tag of a server."""
FIRM_GAP = re.compile(r" +— +| {2,}|,? (?=\[)")
"""What Discord, Slack and Telegram write between the name and the time."""
ANY_GAP = re.compile(r",? (?:[–-] )?")
NAME_BEFORE_A_COLON = r"(?:<(?P<tagged>[^<>]{1,80})>:?|(?P<name>[^:]{1,80}):(?!//|(?<=\d:)\d)) *"
SPEAKER_BEFORE = re.compile(NAME_BEFORE_A_COLON)
STAMP_AND_SPEAKER = [
    re.compile(rf"\[(?P<stamp>[^\]]{{1,60}})\] *(?:{NAME_BEFORE_A_COLON})?"),
    re.compile(rf"(?P<stamp>\d[^–-]{{0,40}}?|\d[\d, :-]{{0,40}}?) [–-] {NAME_BEFORE_A_COLON}"),
    re.compile(rf"(?P<stamp>\d{{1,2}}:\d\d(?: ?[AaPp][Mm])?) +{NAME_BEFORE_A_COLON}"),
    re.compile(r"(?P<name>[^:(\[]{1,80}?) [(\[](?P<stamp>[^)\]]{1,60})[)\]]: *"),
]
"""The ways to write a time and a speaker on the message's own line."""


class Header(NamedTuple):
    name: str
    stamp: Stamp
    unlisted: tuple[str, ...] = ()
    """The words beside the time that aren't in the reader's data, such as another language's."""


def read_stamp(text: str) -> Header | None:
    """A header with no name, if a text says when a message was sent and little else."""
    text, ages = AGE.subn(" ", plain(text))
    date = [int(number) for found in DATE.finditer(text) for number in re.findall(r"\d+", found[0])]
    text = DATE.sub(" ", text)
    clock, rest = CLOCK.search(text), CLOCK.sub(" ", text)
    words = re.findall(r"[^\W\d_]+", rest)
    months = [MONTHS[word] for word in words if word in MONTHS]
    numbers = [int(number) for number in re.findall(r"\d{1,4}", rest)]
    unlisted = tuple(word for word in words if word not in LISTED)
    is_a_written_date = bool(months) and len(numbers) == 2 and not unlisted
    if not (ages or date or clock or is_a_written_date) or len(unlisted) > MOST_UNLISTED_WORDS:
        return None
    whole_date = sorted(number % 100 for number in date or (*months, *numbers))
    return Header("", Stamp(minute_of(clock), tuple(whole_date), bool(ages)), unlisted)


def minute_of(clock: re.Match[str] | None) -> int | None:
    if clock is None:
        return None
    hour, minute, half = int(clock[1]), int(clock[2]), clock[3]
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    return 60 * hour + minute


def holds_a_time(name: str) -> bool:
    """Whether a speaker's name has a time or a date in it, so that it won't be seen again."""
    return any(pattern.search(plain(name)) for pattern in (DATE, CLOCK, AGE))


def without_badges(name: str) -> str:
    return BADGES.sub("", name.strip()).strip("~ ")


def speaker_in(found: re.Match[str]) -> str:
    return without_badges(found.groupdict().get("tagged") or found["name"] or "")


def could_be_a_handle(text: str) -> bool:
    """Whether some words are few and plain enough to be a name, where little else says so."""
    words = plain(text).split()
    is_short = 0 < len(words) <= MOST_WORDS_IN_A_HANDLE
    return (
        is_short
        and words[-1] not in WORDS["not_a_name"]
        and not re.search(r"^\d+ |[:=?]| [–—-] ", text)
    )


class HeaderReader:
    def __init__(self, speakers: Speakers, is_about_a_wish: Callable[[str], bool]) -> None:
        self.speakers, self.is_about_a_wish = speakers, is_about_a_wish

    def stamp_in(self, text: str) -> Header | None:
        """As `read_stamp`, but not for words such as "fix it by 10:30"."""
        found = read_stamp(text) if len(text) <= LONGEST_HEADER else None
        return None if found is None or any(map(self.is_about_a_wish, found.unlisted)) else found

    def above(self, line: str) -> Header | None:
        """The header that a whole line is, with a name and then a time."""
        found = [
            each
            for each in (*self.with_a_firm_gap(line), *self.with_any_gap(line))
            if each.name and ": " not in each.name and each.name not in self.speakers.not_headers
        ]
        return min(found, key=lambda each: len(each.unlisted), default=None)

    def splits(self, line: str, gap: re.Pattern[str]) -> Iterator[tuple[Header, str]]:
        """Each way to read a line as a name, a gap and a time, with the text of the time."""
        for found in gap.finditer(line, 1, LONGEST_HANDLE):
            if header := self.stamp_in(rest := line[found.end() :]):
                yield header._replace(name=without_badges(line[: found.start()])), rest

    def with_a_firm_gap(self, line: str) -> Iterator[Header]:
        return (header for header, _ in self.splits(line, FIRM_GAP))

    def with_any_gap(self, line: str) -> Iterator[Header]:
        for header, rest in self.splits(line, ANY_GAP):
            says_when = ":" in rest or header.stamp.is_age
            is_a_name = fold(header.name) in self.speakers.handles or could_be_a_handle(header.name)
            is_in_a_sentence = plain(rest).split()[0] in WORDS["not_a_name"]
            if says_when and is_a_name and not (header.unlisted or is_in_a_sentence):
                yield header

    def before(self, line: str) -> tuple[Header, str] | None:
        """The header with a time that starts a line, and the rest of the line."""
        for pattern in STAMP_AND_SPEAKER:
            found = pattern.match(line)
            header = self.stamp_in(found["stamp"]) if found else None
            if found and header and speaker_in(found) in self.speakers.not_headers:
                return header, line[found.start("name") :]
            if found and header:
                return header._replace(name=speaker_in(found)), line[found.end() :]
        return None
