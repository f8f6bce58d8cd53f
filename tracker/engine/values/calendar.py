"""A setting's own months, weekdays, festivals and leap years, and its dates as text."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tracker.engine.english import counted, quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.values.fields import NAME, NAMES, Integer, Kind, TableOf, Text, changed, declare
from tracker.engine.values.names import LONGEST_NAME, fold, match, pick
from tracker.engine.values.years import GREGORIAN, LONGEST_MONTH, Month, Place, Years, years_of

DAYS = TableOf(NAME, Integer(0, LONGEST_MONTH))
DATE_TEXT = Text(2 * LONGEST_NAME)
ERA = Text(20)
MOST_YEARS_AHEAD = 100
YEAR = Integer(-(10**8), 10**8)
DAY_NUMBER = r"(?P<day>\d{1,4})(?:st|nd|rd|th|\.)?"


class LeapRule(Kind):
    hint = "gregorian|N"

    def read(self, raw: Any, context: object) -> str:
        text = fold(str(raw))
        if every := re.fullmatch(r"(?:every )?([1-9]\d{0,3})(?:th)?(?: years?)?", text):
            return str(int(every[1]))
        if text not in (GREGORIAN, "none"):
            raise Refusal(f"{quote(raw)} is not a leap rule. Write gregorian, or 4 for every 4th.")
        return "" if text == "none" else text


@dataclass
class Calendar:
    months: dict[str, int] = declare(DAYS, {}, "Each month and its days: Frost=30, Thaw=28.")
    weekdays: tuple[str, ...] = declare(NAMES, (), "The days of the week, in order.")
    start: str = declare(DATE_TEXT, "", "The date of day 1: 3 Frost 1207.")
    start_weekday: str = declare(NAME, "", "The weekday of day 1. By default the first.")
    rest_days: tuple[str, ...] = declare(
        NAMES, (), "The weekdays and festivals on which nobody works."
    )
    festivals: tuple[str, ...] = declare(NAMES, (), "The months that are outside the week.")
    leap_years: str = declare(LeapRule(), "", "gregorian, or 4 for every 4th year.")
    leap_from: int = declare(YEAR, 0, "A leap year that the rule counts from. By default 0.")
    leap_months: dict[str, int] = declare(DAYS, {}, "A month's days in a leap year: Thaw=29.")
    numbered_from: dict[str, int] = declare(
        TableOf(NAME, Integer(1, LONGEST_MONTH)), {}, "A month's first day, if not 1: Thaw=2."
    )
    era: str = declare(ERA, "", "Written after the year: DR.")
    era_before: str = declare(ERA, "", "Written before the year: RY.")

    def normalise(self) -> None:
        """Spell the weekdays and months as they are listed, or refuse."""
        problems = Problems()
        with problems.at("festivals"):
            self.festivals = tuple(pick("month", name, self.months) for name in self.festivals)
        for key in ("leap_months", "numbered_from"):
            with problems.at(key):
                table = getattr(self, key)
                setattr(self, key, {pick("month", n, self.months): table[n] for n in table})
        if self.leap_months and not self.leap_years:
            problems.add("leap_months needs it. Write gregorian, or 4.", "leap_years")
        elif self.leap_from and not self.leap_years:
            problems.add("leap_from needs it. Write 4 for every 4th year.", "leap_years")
        for month in self.years.months:
            if not any(month.days):
                problems.add(f"{quote(month.name)} has no days. Give it at least 1.", "months")
        if self.months and not problems and not all(s[-1] for s in self.years.week_days.sums):
            problems.add("every year needs a day that is not a festival. Add one.", "months")
        problems.refuse_any()
        with problems.at("start"):
            self.origin()
        with problems.at("start_weekday"):
            if self.start_weekday:
                self.start_weekday = pick("weekday", self.start_weekday, self.weekdays)
        with problems.at("rest_days"):
            what = "weekday or festival" if self.festivals else "weekday"
            known = self.weekdays + self.festivals
            self.rest_days = tuple(pick(what, day, known) for day in self.rest_days)
            if not problems and not any(self.working_days()):
                raise Refusal("every day would be a rest day. Leave one to work on.")
        problems.refuse_any()

    @property
    def years(self) -> Years:
        return laid_out(
            tuple(self.months.items()),
            tuple(self.leap_months.items()),
            tuple(self.numbered_from.items()),
            self.festivals,
            self.leap_years,
            self.leap_from,
        )

    def origin(self) -> int:
        """Day 1, as days since the start of year 0."""
        return self.ordinal(fold(self.start), 1) if self.start else self.years.days.before_year(1)

    def ordinal(self, date: str, year: int) -> int:
        """A folded date, as days since the start of year 0. A date with no year is in `year`."""
        return read_date(self.years, self.era_before, self.era, date, year)

    def dated(self, text: str, year: int) -> tuple[int, str]:
        """A date as days since the start of year 0, and the weekday written before it, or ""."""
        try:
            return self.ordinal(text, year), ""
        except Refusal:
            weekday, date = self.leading_weekday(text)
            # A weekday may be called "3rd", and then "3rd Frots" is a misspelt date.
            if not weekday or (weekday[0].isdigit() and not date[:1].isdigit()):
                raise
        return self.ordinal(date, year), weekday

    def next_dated(self, text: str, today: int) -> tuple[int, str]:
        """The first day from `today` on that has a date, and the weekday written before the date.

        A date with a year may give an earlier day.
        """
        this_year = self.place(today).year
        origin = self.origin()
        # A leap day may be a whole cycle of years off.
        for year in range(this_year, this_year + min(self.years.cycle, MOST_YEARS_AHEAD) + 1):
            with suppress(Refusal):
                ordinal, weekday = self.dated(text, year)
                if ordinal - origin >= today:
                    return ordinal - origin, weekday
        ordinal, weekday = self.dated(text, this_year)
        return ordinal - origin, weekday

    def leading_weekday(self, text: str) -> tuple[str, str]:
        """The weekday that a text starts with, or "", and the rest of the text."""
        for weekday in sorted(self.weekdays, key=len, reverse=True):
            if text.startswith((f"{fold(weekday)} ", f"{fold(weekday)}, ")):
                return weekday, text[len(fold(weekday)) :].lstrip(", ")
        return "", text

    def place(self, day: int) -> Place:
        return self.years.days.place(self.origin() + day)

    def date(self, day: int) -> tuple[int, str, int]:
        """The day of the month, the month and the year, of a day counted from 0."""
        year, index, days = self.place(day)
        month = self.years.months[index]
        return month.first + days, month.name, year

    def date_text(self, day: int, *, with_year: bool = True) -> str:
        year, index, days = self.place(day)
        month = self.years.months[index]
        text = month.name if stands_alone(month) else f"{month.first + days} {month.name}"
        if not with_year:
            return text
        # Beside a month "Frost 2", a comma marks year 2 of "Frost".
        if match(f"{month.name} {year}", self.months):
            text += ","
        return " ".join(filter(None, (text, self.era_before, str(year), self.era)))

    @property
    def has_months_to_count(self) -> bool:
        return len(self.years.ordinary) > 1

    @property
    def mean_month(self) -> int:
        """The days in a mean year, festivals included, divided by its ordinary months."""
        return self.years.days.per_cycle // self.years.ordinary_months.per_cycle

    def months_later(self, day: int, months: int, wanted: int = 0) -> tuple[int, int]:
        """The day so many months after `day`, and the day of the month that was aimed at.

        That is `wanted`, or by default that of `day`. A month that is too short gives its last day.
        """
        years = self.years
        year, index, days = self.place(day)
        if not wanted:
            wanted = 1 if years.months[index].festival else days + 1
        count = years.ordinary_months
        year, index, _ = count.place(count.before(Place(year, index, 0)) + months)
        return years.nearest(year, index, day_in_month(wanted)) - self.origin(), wanted

    def years_later(self, day: int, years: int, wanted: int = 0) -> tuple[int, int]:
        """The day so many years after `day`, and the date aimed at, to pass as `wanted` next time.

        `wanted` packs a month and a day into one number. A date that the year lacks gives the last
        day before it.
        """
        year, index, days = self.place(day)
        wanted_month = (wanted - 1) // LONGEST_MONTH
        if 0 < wanted_month <= len(self.months):
            index = wanted_month - 1
        number = day_in_month(wanted) or days + 1
        later = self.years.nearest(year + years, index, number) - self.origin()
        return max(later, day + 1), (index + 1) * LONGEST_MONTH + number

    def week_position(self, day: int) -> int:
        """The weekdays counted from the first one up to a day, without wrapping at the week's end.

        A festival has the position of the next ordinary day.
        """
        first = self.weekdays.index(self.start_weekday) if self.start_weekday else 0
        if not self.festivals:
            return first + day
        count = self.years.week_days
        return first + count.before(self.place(day)) - count.before(self.place(0))

    def weekday(self, day: int) -> str:
        if not self.weekdays or (self.festivals and self.date(day)[1] in self.festivals):
            return ""
        return self.weekdays[self.week_position(day) % len(self.weekdays)]

    def working_days(self) -> tuple[bool, ...]:
        """One week from day 1, without festivals: true where work is done."""
        if not (self.rest_days and self.weekdays):
            return (True,)
        first = self.weekdays.index(self.start_weekday) if self.start_weekday else 0
        week = self.weekdays[first:] + self.weekdays[:first]
        return tuple(day not in self.rest_days for day in week)

    def starting(self, ordinal: int) -> "Calendar":
        """A copy in which day 1 is that many days after the start of year 0."""
        plain = changed(self, start="", era="", era_before="")
        moved = changed(self, start=plain.date_text(ordinal - plain.origin()))
        with suppress(Refusal):
            if moved.origin() == ordinal:
                return moved
        raise Refusal(f"{quote(moved.start)} can't be read as a date. Rename its month.", "months")

    def with_weekday(self, day: int, position: int) -> "Calendar":
        """A copy in which a day has that position in the week."""
        if not self.weekdays:
            return self
        first = position - changed(self, start_weekday="").week_position(day)
        first %= len(self.weekdays)
        named = first or self.start_weekday
        return changed(self, start_weekday=self.weekdays[first] if named else "")


def day_in_month(wanted: int) -> int:
    """The day of the month in a date that `years_later` packed; 0 for no date."""
    return (wanted - 1) % LONGEST_MONTH + 1 if wanted else 0


def stands_alone(month: Month) -> bool:
    return month.festival and max(month.days) == 1


Pairs = tuple[tuple[str, int], ...]


@lru_cache(maxsize=64)
def laid_out(
    months: Pairs,
    leap_months: Pairs,
    firsts: Pairs,
    festivals: tuple[str, ...],
    rule: str,
    leap_from: int,
) -> Years:
    leap, first = dict(leap_months), dict(firsts)
    each = (
        Month(name, (days, leap.get(name, days)), first.get(name, 1), name in festivals)
        for name, days in months
    )
    return years_of(tuple(each), rule, leap_from)


@lru_cache(maxsize=256)
def read_date(years: Years, era_before: str, era: str, date: str, year: int) -> int:
    """A typed date as days since the start of year 0. `year` is for a date that names none."""
    reader = DateReader(years, era_before, era, date, year)
    forms = reader.lone_festival, reader.day_of_year, reader.all_numbers, reader.day_and_month
    for read in forms:
        if (day := read()) is not None:
            return day
    usual = [years.months[index] for index in years.ordinary]
    example = f'"{usual[0].first} {usual[0].name}" or ' if usual else ""
    raise Refusal(f'{quote(date)} is not a date. Write {example}"day 21 14:30".')


class DateReader:
    """Has a method for each way to write a date, which gives None if the date is not written so."""

    def __init__(self, years: Years, era_before: str, era: str, date: str, year: int) -> None:
        self.years, self.date, self.year = years, date, year
        self.names = [month.name for month in years.months]
        before, after = (re.escape(fold(each)) for each in (era_before, era))
        self.in_year = rf"(?:{before} ?)?(?P<year>-?\d{{1,9}})(?: ?{after})?"
        self.tail = rf"(?P<comma>,)?(?: {self.in_year})?"

    def lone_festival(self) -> int | None:
        """Read `Midwinter 1492`."""
        alone = [each.name for each in self.years.months if stands_alone(each)]
        parts = re.fullmatch(rf"(?P<month>{any_of(alone)}){self.tail}", self.date)
        if not (alone and parts):
            return None
        index = self.names.index(pick("month", parts["month"], self.names))
        first = self.years.months[index].first
        return checked(self.years, self.date, int(parts["year"] or self.year), index, first)

    def day_of_year(self) -> int | None:
        """Read `123-1105`, in a calendar with one month."""
        parts = re.fullmatch(rf"(\d{{1,4}})-{self.in_year}", self.date)
        if not parts or len(self.years.ordinary) != 1:
            return None
        year = int(parts["year"])
        first, following = map(self.years.days.before_year, (year, year + 1))
        if not 0 < int(parts[1]) <= following - first:
            raise Refusal(f"{quote(self.date)} is not a date: {year} has {following - first} days.")
        return first + int(parts[1]) - 1

    def all_numbers(self) -> int | None:
        """Read `2031-03-14`."""
        parts = re.fullmatch(r"(\d{3,9})-(\d\d?)-(\d\d?)t?", self.date)
        if not parts or not 0 < int(parts[2]) <= len(self.years.ordinary):
            return None
        index = self.years.ordinary[int(parts[2]) - 1]
        return checked(self.years, self.date, int(parts[1]), index, int(parts[3]))

    def day_and_month(self) -> int | None:
        """Read `14 March`, `the 14th of March` or `March 14`, each with any year."""
        parts = self.parts_of_day_and_month()
        if not parts or not self.names:
            return None
        name, year = parts["month"], parts["year"]
        is_year = parts["comma"] and match(name, self.names)
        if year and not is_year and match(f"{name} {year}", self.names):
            name, year = f"{name} {year}", None
        index = self.month_index(name)
        return checked(self.years, self.date, int(year or self.year), index, int(parts["day"]))

    def parts_of_day_and_month(self) -> re.Match[str] | None:
        date, tail = self.date, self.tail
        day_first = re.fullmatch(rf"(?:the )?{DAY_NUMBER} (?:of )?(?P<month>.+?){tail}", date)
        parts = day_first or re.fullmatch(rf"(?P<month>.+?) {DAY_NUMBER}{tail}", date)
        if parts and not match(parts["month"], self.names):
            # A name such as "Age 2" or "The 3rd Moon" holds what looks like a day.
            whole = re.fullmatch(rf"(?P<month>{any_of(self.names)}) {DAY_NUMBER}{tail}", date)
            return whole or parts
        return parts

    def month_index(self, name: str) -> int:
        """The index of the month with a name, or of the only one that it is short for."""
        begun = [each for each in self.names if fold(each).startswith(name.removesuffix("."))]
        if len(name) > 2 and len(begun) == 1 and not match(name, self.names):
            return self.names.index(begun[0])
        return self.names.index(pick("month", name, self.names))


def any_of(names: list[str]) -> str:
    """A pattern for any of some names, which tries a longer name before one that it starts with."""
    return "|".join(sorted((re.escape(fold(each)) for each in names), reverse=True))


def checked(years: Years, date: str, year: int, index: int, number: int) -> int:
    month = years.months[index]
    days = years.length(year, index)
    if not 0 <= number - month.first < days:
        has = counted(days, "day") if days else "no days"
        if len(set(month.days)) > 1:
            has += f" in {year}"
        if days and month.first > 1:
            has += f", from {month.first}"
        raise Refusal(f"{quote(date)} is not a date: {month.name} has {has}.")
    return years.days.before(Place(year, index, number - month.first))


REAL = Calendar(
    months={
        "January": 31,
        "February": 28,
        "March": 31,
        "April": 30,
        "May": 31,
        "June": 30,
        "July": 31,
        "August": 31,
        "September": 30,
        "October": 31,
        "November": 30,
        "December": 31,
    },
    weekdays=("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    leap_years=GREGORIAN,
    leap_months={"February": 29},
)
"""The Gregorian calendar, with Monday 1 January of year 1 as day 1."""


def restarted(calendar: Calendar, day: int) -> Calendar:
    """A copy of the calendar with the same dates and weekdays, in which `day` is day 1."""
    moved = calendar.starting(calendar.origin() + day)
    return moved.with_weekday(0, calendar.week_position(day))
