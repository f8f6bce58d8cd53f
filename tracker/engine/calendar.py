"""A setting's own months, weekdays and rest days."""

import re
from dataclasses import dataclass

from tracker.engine.errors import Problems, Refusal, quote
from tracker.engine.fields import NAME, NAMES, Integer, TableOf, declare
from tracker.engine.names import fold, match, pick


@dataclass
class Calendar:
    months: dict[str, int] = declare(
        TableOf(NAME, Integer(1, 1000)), {}, "Each month and its days: Frost=30, Thaw=28."
    )
    weekdays: tuple[str, ...] = declare(NAMES, (), "The days of the week, in order.")
    start: str = declare(NAME, "", "The date of day 1: 3 Frost 1207.")
    start_weekday: str = declare(NAME, "", "The weekday of day 1. By default the first.")
    rest_days: tuple[str, ...] = declare(NAMES, (), "The weekdays on which nobody works.")

    def normalise(self) -> None:
        """Spell the weekdays as they are listed, or refuse."""
        problems = Problems()
        with problems.at("start"):
            self.origin()
        with problems.at("start_weekday"):
            if self.start_weekday:
                self.start_weekday = pick("weekday", self.start_weekday, self.weekdays)
        with problems.at("rest_days"):
            self.rest_days = tuple(pick("weekday", day, self.weekdays) for day in self.rest_days)
            if self.weekdays and len(self.rest_days) == len(self.weekdays):
                raise Refusal("every day would be a rest day. Leave one to work on.")
        problems.refuse_any()

    def origin(self) -> int:
        """Day 1, as days since the start of year 0."""
        return self.ordinal(fold(self.start), 1) if self.start else sum(self.months.values())

    def ordinal(self, date: str, year: int) -> int:
        parts = re.fullmatch(
            r"(?P<day>\d{1,4})(?:st|nd|rd|th)? (?:of )?(?P<month>.+?),?(?: (?P<year>\d{1,9}))?",
            date,
        ) or re.fullmatch(r"(?P<month>.+?) (?P<day>\d{1,4}),?(?: (?P<year>\d{1,9}))?", date)
        if not parts or not self.months:
            example = f'"3 {next(iter(self.months))}" or ' if self.months else ""
            raise Refusal(f'{quote(date)} is not a date. Write {example}"day 21 14:30".')
        name, given = parts["month"], parts["year"]
        if given and match(f"{name} {given}", self.months):
            name, given = f"{name} {given}", None
        month, day = pick("month", name, self.months), int(parts["day"])
        if not 1 <= day <= self.months[month]:
            raise Refusal(f"{quote(date)} is not a date: {month} has {self.months[month]} days.")
        lengths = list(self.months.values())
        earlier = sum(lengths[: list(self.months).index(month)])
        return int(given or year) * sum(lengths) + earlier + day - 1

    def date(self, day: int) -> tuple[int, str, int]:
        """The day of the month, the month and the year, of a day counted from 0."""
        year, left = divmod(self.origin() + day, sum(self.months.values()))
        for month, days in self.months.items():
            if left < days:
                return left + 1, month, year
            left -= days
        raise AssertionError("the months make up the year")

    @property
    def has_months_to_count(self) -> bool:
        return len(self.months) > 1

    @property
    def mean_month(self) -> int:
        return sum(self.months.values()) // len(self.months)

    def months_later(self, day: int, months: int, wanted: int = 0) -> tuple[int, int]:
        """A day in a later month: the `wanted` one, or its last. Gives `wanted` too."""
        number, month, year = self.date(day)
        lengths = list(self.months.values())
        years, index = divmod(list(self.months).index(month) + months, len(lengths))
        first = (year + years) * sum(lengths) + sum(lengths[:index]) - self.origin()
        return first + min(wanted or number, lengths[index]) - 1, wanted or number

    def weekday(self, day: int) -> str:
        if not self.weekdays:
            return ""
        first = self.weekdays.index(self.start_weekday) if self.start_weekday else 0
        return self.weekdays[(first + day) % len(self.weekdays)]

    def working_days(self) -> tuple[bool, ...]:
        """One cycle of days from day 1: true where work is done."""
        days = len(self.weekdays) if self.rest_days else 1
        return tuple(self.weekday(day) not in self.rest_days for day in range(days))
