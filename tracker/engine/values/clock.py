"""Moments, durations and shifts, to and from text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import ceil
from typing import Any, NamedTuple

from tracker.engine.english import counted, quote
from tracker.engine.errors import Refusal
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.comma_lists import without_thousands
from tracker.engine.values.fields import ID, LARGEST_NUMBER, Kind, changed
from tracker.engine.values.names import fold, match

MINUTE, HOUR, DAY = 60, 3600, 86400
YEAR = 365 * DAY
LONGEST_ADVANCE = 36525 * DAY  # 100 years

TIME_OF_DAY = r"(\d{1,2}):(\d\d)(?::(\d\d))?"
MOMENT_TEXT = re.compile(rf"(.*?)(?:[ ,]*(?<!\d){TIME_OF_DAY})?")
AMOUNT = re.compile(r"(\d{1,15}(?:\.\d{1,9})?|\.\d{1,9}) ?([a-z]+)(?:,? |,)?(?:and )?")
DAY_TEXT = re.compile(r"day ?(\d{1,15})")
STORED_MOMENT = re.compile(r"day (\d{1,15}) \d\d:\d\d(?::\d\d)?")
WHOLE_HOURS = re.compile(r"([0-9]{1,5})h")
DICE_TEXT = re.compile(r"(\d{1,2})d(\d{1,3})( ?)([a-z]+)")
MONTH_WORDS = ("mo", "month", "months")
ADVERBS = {"hourly": "1h", "daily": "1d", "weekly": "1w", "monthly": "1mo", "yearly": "1y"}
YEAR_WORDS = ("y", "yr", "yrs", "year", "years")


@cache
def ratio(factor: float) -> tuple[int, int]:
    """A rule's decimal as an exact fraction, so that 0.1 of 30 is exactly 3."""
    return Fraction(str(factor)).as_integer_ratio()


def divide_up(amount: int, divisor: int) -> int:
    """Whole-number division that rounds up."""
    return (amount + divisor - 1) // divisor


def scale_up(amount: int, factor: float) -> int:
    top, bottom = ratio(factor)
    return divide_up(amount * top, bottom)


def scale_down(amount: int, factor: float) -> int:
    top, bottom = ratio(factor)
    return amount * top // bottom


def stored_id(_what: str, raw: Any) -> int:
    return ID.read(raw)


def no_names(_what: str, _typed: str) -> Iterable[str]:
    return ()


@dataclass
class Context:
    """The units of time, calendar, clock and names by which a campaign's values are read."""

    day: int = 8 * HOUR
    week: int = 7
    round: int = 6
    calendar: Calendar = field(default_factory=Calendar)
    now: int = 0
    name_of: Callable[[int], str] = str
    find: Callable[[str, Any], int] = stored_id
    """Gives the id that a reference means. For typed text, this is `Lookup.find`."""
    names: Callable[[str, str], Iterable[str]] = no_names
    """Gives the existing names of a kind of record, so that a typed list isn't split inside a name."""
    month: int = 30
    in_file: bool = False
    """Whether the text comes from a file, where a moment may be in its stored form."""

    def seconds_in(self, unit: str, *, working: bool) -> int | None:
        day = self.day if working else DAY
        week = self.week if working else (len(self.calendar.weekdays) or 7)
        for names, seconds in (
            ("s sec second", 1),
            ("r round", self.round),
            ("m min minute", MINUTE),
            ("h hr hour", HOUR),
            ("d day", day),
            ("w wk week", day * week),
            ("mo month", day * self.month),
            ("y yr year", day * (sum(self.calendar.months.values()) or 365)),
        ):
            if unit in names.split() or (len(unit) > 2 and unit.removesuffix("s") in names.split()):
                return seconds
        return None

    def months_later(self, at: int, months: int, day: int = 0) -> tuple[int, int]:
        """The moment so many months after `at`, and the day of the month that was aimed at.

        That is `day`, or by default the day of `at`.
        """
        if not self.calendar.has_months_to_count:
            return at + months * self.month * DAY, day
        later, day = self.calendar.months_later(at // DAY, months, day)
        return later * DAY + at % DAY, day

    def years_later(self, at: int, years: int, day: int = 0) -> tuple[int, int]:
        """The moment so many years after `at`, and the date aimed at, to pass as `day` next time."""
        if not self.calendar.months:
            return at + years * YEAR, day
        later, day = self.calendar.years_later(at // DAY, years, day)
        return later * DAY + at % DAY, day

    def day_text(self, at: int, *, full: bool = False) -> str:
        calendar = self.calendar
        day = at // DAY
        text = f"day {day + 1}"
        if calendar.months:
            this_year = calendar.place(day).year == calendar.place(self.now // DAY).year
            text = calendar.date_text(day, with_year=full or not this_year)
        return f"{calendar.weekday(day)} {text}".strip() if full else text

    def moment(self, at: int, *, full: bool = False) -> str:
        return f"{self.day_text(at, full=full)} {time_of_day(at % DAY)}"

    def work_time(self, seconds: int) -> str:
        return work_time(seconds, self.day, self.week)

    def span(self, since: int, until: int) -> str:
        """Two moments as `A to B`, with their years if those differ."""
        first = changed(self, now=until).moment(since)
        last = changed(self, now=since).moment(until)
        return f"{first} to {last}"

    def day_of(self, date: str, *, ahead: bool = False) -> int:
        """The day, counted from 0, that a typed date means.

        A date with no year is in this year, or with `ahead` is the next such date from today on.
        """
        calendar = self.calendar
        named, rest = ("", date) if DAY_TEXT.fullmatch(date) else calendar.leading_weekday(date)
        numbered = DAY_TEXT.fullmatch(rest)
        if numbered and not (match("day", calendar.months) or match(rest, calendar.months)):
            day = int(numbered[1]) - 1
        elif ahead and calendar.months:
            day, named = calendar.next_dated(date, self.now // DAY)
        else:
            year = calendar.place(self.now // DAY).year if calendar.months else 0
            ordinal, named = calendar.dated(date, year)
            day = ordinal - calendar.origin()
        if named and (weekday := calendar.weekday(day)) != named:
            raise Refusal(f"{quote(date)} falls on {weekday or 'a festival'}, not {named}.")
        return day


DEFAULT_CONTEXT = Context()
"""The context for values that belong to no campaign, or that the tracker wrote for itself."""


def time_of_day(seconds: int) -> str:
    text = f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"
    return f"{text}:{seconds % MINUTE:02}" if seconds % MINUTE else text


def read_time_of_day(hour: str, minute: str | None, second: str | None = None) -> int:
    seconds = int(hour) * HOUR + int(minute or 0) * MINUTE + int(second or 0)
    if seconds > DAY or max(int(minute or 0), int(second or 0)) > 59:
        raise Refusal(f'"{hour}:{minute or "00"}" is not a time of day. Use 00:00 to 24:00.')
    return seconds


def duration(seconds: int) -> str:
    """Seconds as exact text, such as `26h30m`. It uses no days, since a day may mean a shift."""
    parts = ((seconds // HOUR, "h"), (seconds % HOUR // MINUTE, "m"), (seconds % MINUTE, "s"))
    return "".join(f"{count}{unit}" for count, unit in parts if count) or "0s"


def work_time(seconds: int, day: int, week: int = 7) -> str:
    """Working time as it would be typed: `12h`, or from two shifts on `3 days 2h` or `6 weeks`."""
    days, rest = divmod(seconds, day) if day else (0, seconds)
    if days < 2:
        return duration(seconds)
    whole = counted(days // week, "week") if week > 1 and not days % week else counted(days, "day")
    return whole.replace(",", "") + (f" {duration(rest)}" if rest else "")


class Moment(Kind):
    hint = "MOMENT"

    def __init__(self, *, ahead: bool = False) -> None:
        """With `ahead`, a date that has no year is read as the next such date."""
        self.ahead = ahead

    def read(self, raw: Any, context: Context) -> int:
        parts = MOMENT_TEXT.fullmatch(fold(str(raw)[:300]))
        assert parts is not None  # The pattern takes any line.
        date, hour, minute, second = parts.groups()
        stored = STORED_MOMENT.fullmatch(str(raw)) if context.in_file else None
        if stored:
            at = (int(stored[1]) - 1) * DAY
        else:
            at = context.day_of(date or fold(str(raw)[:300]), ahead=self.ahead) * DAY
        if hour:
            at += read_time_of_day(hour, minute, second)
        if at < 0 and context.calendar.months:
            raise Refusal(f"{quote(raw)} is before day 1, {context.day_text(0, full=True)}.")
        if not 0 <= at <= LARGEST_NUMBER:
            raise Refusal(
                f"{quote(raw)} is out of range. Use day 1 to day {LARGEST_NUMBER // DAY}."
            )
        return at

    def write(self, value: Any) -> str:
        return f"day {value // DAY + 1} {time_of_day(value % DAY)}"

    def show(self, value: Any, context: Context) -> str:
        return context.moment(value)


def calendar_difference(given: list[tuple[str, str]], context: Context) -> int:
    """How many seconds longer a duration's whole years and months are by the calendar than usual.

    `given` has each number with its unit, as in `[("2", "mo"), ("3", "d")]`.
    """
    at, usual = context.now, 0
    for words, later in ((YEAR_WORDS, context.years_later), (MONTH_WORDS, context.months_later)):
        if count := sum(int(n) for n, unit in given if unit in words and n.isdigit()):
            at, _ = later(at, count)
            usual += count * (context.seconds_in(words[0], working=False) or 0)
    return at - context.now - usual


class Duration(Kind):
    hint = "TIME"

    def __init__(self, *, working: bool) -> None:
        self.working = working

    def read(self, raw: Any, context: Context) -> int:
        if (hours := WHOLE_HOURS.fullmatch(str(raw))) and int(hours[1]):
            # Most stored times are whole hours, and a large queue has thousands.
            return int(hours[1]) * HOUR
        text = without_thousands(fold(str(raw)[:300]))
        given = AMOUNT.findall(text)
        parts = [
            (
                int(n) if n.isdigit() else Fraction(n),
                context.seconds_in(u, working=self.working) or 0,
            )
            for n, u in given
        ]
        dice = DICE_TEXT.fullmatch(text)
        if not parts or AMOUNT.sub("", text) or (dice and dice[3]) or not all(s for _, s in parts):
            raise Refusal(f"{quote(raw)} is not a duration. Write 90m, 1h30m, 2d, 1w or 3 rounds.")
        seconds = ceil(sum(n * size for n, size in parts))
        if dice and parts[1][1] >= parts[0][1]:
            unit = {"d": "days", "w": "weeks", "y": "years"}.get(dice[4], dice[4])
            total = self.show(seconds, context)
            raise Refusal(
                f"{quote(raw)} can be read in two ways. For dice write "
                f'"{dice[1]}d{dice[2]} {unit}", and for a fixed time "{total}".'
            )
        if not self.working and seconds <= 2 * LONGEST_ADVANCE:
            seconds += calendar_difference(given, context)
        if not 0 < seconds <= LONGEST_ADVANCE:
            raise Refusal(f"{quote(raw)} is out of range. Use 1 second to 100 years.")
        return seconds

    def write(self, value: Any) -> str:
        return duration(value)

    def show(self, value: Any, context: Context) -> str:
        return context.work_time(value) if self.working else duration(value)


class Interval(NamedTuple):
    """How often something repeats: in seconds, or in months or years of the calendar."""

    seconds: int = 0
    months: int = 0
    years: int = 0


class Every(Kind):
    hint = "TIME"

    def read(self, raw: Any, context: Context) -> Interval:
        text = without_thousands(fold(str(raw)[:300])).removeprefix("every ")
        text = ADVERBS.get(text, text)
        if text.isalpha() and context.seconds_in(text, working=False):
            text = f"1 {text}"
        whole = re.fullmatch(r"(\d{1,15}) ?([a-z]+)", text)
        if whole and whole[2] in MONTH_WORDS + YEAR_WORDS:
            # The limit can't depend on the calendar, which may change later.
            CLOCK_TIME.read(text, DEFAULT_CONTEXT)
            count = int(whole[1])
            return Interval(months=count) if whole[2] in MONTH_WORDS else Interval(years=count)
        seconds = CLOCK_TIME.read(text, context)
        if any(unit in MONTH_WORDS for _, unit in AMOUNT.findall(text)):
            raise Refusal(f"{quote(raw)} is not a whole number of months. Give months or days.")
        return Interval(seconds)

    def write(self, value: Any) -> str:
        if value.seconds:
            return duration(value.seconds)
        unit = "month" if value.months else "year"
        return counted(value.months or value.years, unit).replace(",", "")

    def show(self, value: Any, context: Context) -> str:
        if not value.seconds:
            return self.write(value)
        for unit in ("week", "day"):
            count, rest = divmod(value.seconds, context.seconds_in(unit, working=False) or DAY)
            if not rest:
                return counted(count, unit).replace(",", "")
        return self.write(value)


class MomentAhead(Moment):
    """The kind of field for a moment or a duration from now.

    A date alone means `default_time` on that day.
    """

    def __init__(self, default_time: int = 0) -> None:
        super().__init__(ahead=True)
        self.default_time = default_time

    def read(self, raw: Any, context: Context) -> int:
        text = str(raw)
        # A date can start as a duration does: `3 Frost`, `3 days`.
        both = re.fullmatch(r"\d{1,4} (\w+)", fold(text))
        month = both and match(both[1], context.calendar.months)
        if month and context.seconds_in(fold(month), working=False):
            raise Refusal(
                f"{quote(raw)} can be read in two ways. For the date add its year or a time, "
                f'and for a duration write "in {fold(text)}".'
            )
        try:
            return context.now + CLOCK_TIME.read(fold(text).removeprefix("in "), context)
        except Refusal:
            dated = context.calendar.months or re.search(r":|^day|\bday ?\d", fold(text))
            if not (dated and text.strip()):
                raise
        return super().read(text, context) + (0 if ":" in text else self.default_time)


class Shift(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return (self.end - self.start) % DAY or DAY

    def __str__(self) -> str:
        return f"{time_of_day(self.start)}-{time_of_day(self.end)}"


class ShiftHours(Kind):
    hint = "HH:MM-HH:MM"

    def read(self, raw: Any, context: Context) -> Shift:
        hours = r"(\d{1,2})(?::(\d\d))?"
        parts = re.fullmatch(rf"{hours} ?(?:[-–—]|to) ?{hours}", fold(str(raw)))
        if not parts:
            raise Refusal(f"{quote(raw)} is not a shift. Write 08:00-16:00.")
        start, end = read_time_of_day(parts[1], parts[2]), read_time_of_day(parts[3], parts[4])
        if start % DAY == end:
            raise Refusal(f"{quote(raw)} has no length. Round the clock is 00:00-24:00.")
        return Shift(start % DAY, end)

    def write(self, value: Any) -> str:
        return str(value)


MOMENT = Moment()
WORK_TIME = Duration(working=True)
CLOCK_TIME = Duration(working=False)
SHIFT = ShiftHours()
EVERY = Every()
MOMENT_AHEAD = MomentAhead()
LAST_MOMENT = MomentAhead(DAY - MINUTE)
