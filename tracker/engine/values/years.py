"""Counts days and months across leap years, in the same few steps for any year."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

GREGORIAN = "gregorian"
LONGEST_MONTH = 1000


class Month(NamedTuple):
    name: str
    days: tuple[int, int]
    """The month's days in a common year, and in a leap year."""
    first: int
    festival: bool


class Place(NamedTuple):
    """A date as a year, a month and a day. The month and the day are counted from 0."""

    year: int
    month: int
    day: int


class Count:
    """A running total of days or months from the start of year 0.

    `adds` gives each month's share.
    """

    def __init__(self, years: "Years", adds: Callable[[Month, int], int]) -> None:
        self.years = years
        self.sums = [
            list(accumulate((adds(month, month.days[leap]) for month in years.months), initial=0))
            for leap in (0, 1)
        ]
        self.per_cycle = self.before_year(years.cycle)
        self.place = lru_cache(maxsize=1024)(self._place)

    def before_year(self, year: int) -> int:
        common = self.sums[0][-1]
        leap = self.sums[1][-1]
        return year * common + self.years.leaps_before(year) * (leap - common)

    def before(self, place: Place) -> int:
        sums = self.sums[self.years.is_leap(place.year)]
        month = place.month
        return self.before_year(place.year) + min(sums[month] + place.day, sums[month + 1])

    def _place(self, total: int) -> Place:
        cycles, left = divmod(total, self.per_cycle)
        year = bisect_right(range(self.years.cycle), left, key=self.before_year) - 1
        sums = self.sums[self.years.is_leap(year)]
        left -= self.before_year(year)
        month = bisect_right(sums, left) - 1
        return Place(cycles * self.years.cycle + year, month, left - sums[month])


class Years:
    def __init__(self, months: tuple[Month, ...], leap_years: str, leap_from: int) -> None:
        self.months, self.rule, self.leap_from = months, leap_years, leap_from
        self.cycle = 400 if leap_years == GREGORIAN else int(leap_years or 1)
        self.days = Count(self, lambda _, days: days)
        self.week_days = Count(self, lambda month, days: 0 if month.festival else days)
        self.ordinary_months = Count(self, lambda month, days: bool(days and not month.festival))
        self.ordinary = [n for n, each in enumerate(months) if any(each.days) and not each.festival]

    def leaps_before(self, year: int) -> int:
        """The number of leap years from the start of year 0 to the start of `year`."""
        return self.leaps_among(year - self.leap_from) - self.leaps_among(-self.leap_from)

    def leaps_among(self, years: int) -> int:
        """The leap years among so many years, of which the first is `leap_from`."""
        if self.rule == GREGORIAN:
            return (years + 3) // 4 - (years + 99) // 100 + (years + 399) // 400
        return (years + self.cycle - 1) // self.cycle if self.rule else 0

    def is_leap(self, year: int) -> bool:
        return self.leaps_before(year + 1) > self.leaps_before(year)

    def length(self, year: int, month: int) -> int:
        return self.months[month].days[self.is_leap(year)]

    def nearest(self, year: int, month: int, day: int) -> int:
        """A date as days since the start of year 0.

        `day` counts from 1, and is cut to the month's length.
        """
        return self.days.before(Place(year, month, 0)) + min(day, self.length(year, month)) - 1


years_of = lru_cache(maxsize=64)(Years)
