"""Converts between the clock and working time, in one step however far apart the moments are."""

from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate

from tracker.engine.model import Campaign, Character
from tracker.engine.values.clock import DAY, Shift
from tracker.engine.values.years import Count, Years

ROUND_THE_CLOCK = Shift(0, DAY)
ALL_DAYS = range(2**36)


class WorkingHours:
    def __init__(self, shift: Shift, working_days: tuple[bool, ...]) -> None:
        overnight = shift.end <= shift.start
        daily = [(0, shift.end), (shift.start, DAY)] if overnight else [(shift.start, shift.end)]
        intervals = [
            (day * DAY + start, end - start)
            for day, works in enumerate(working_days)
            for start, end in daily
            if works and end > start
        ]
        self.period = len(working_days) * DAY
        self.starts = [start for start, _ in intervals]
        self.lengths = [length for _, length in intervals]
        *self.work_before, self.work_per_period = accumulate(self.lengths, initial=0)
        # A forecast asks about the same few moments thousands of times.
        self.end_of = lru_cache(maxsize=4096)(self._end_of)

    def work_until(self, at: int) -> int:
        """The seconds of working time from day 1 00:00 to a moment."""
        periods, within = divmod(at, self.period)
        work = periods * self.work_per_period
        interval = bisect_right(self.starts, within) - 1
        if interval < 0:
            return work
        return (
            work
            + self.work_before[interval]
            + min(within - self.starts[interval], self.lengths[interval])
        )

    def _end_of(self, start: int, work: int) -> int:
        """The moment at which `work` seconds of work, at least 1, end if begun at `start`."""
        periods, within = divmod(self.work_until(start) + work - 1, self.work_per_period)
        interval = bisect_right(self.work_before, within) - 1
        return (
            periods * self.period + self.starts[interval] + within - self.work_before[interval] + 1
        )

    def next_on_duty(self, at: int) -> int:
        return self.end_of(at, 1) - 1


class WorkingDays:
    """Numbers the working days of a calendar whose festivals interrupt its week."""

    def __init__(
        self, years: Years, origin: int, week: tuple[bool, ...], rest_days: tuple[str, ...]
    ) -> None:
        self.years = years
        self.origin = origin
        self.week = list(accumulate(week, initial=0))
        self.festivals = Count(
            years, lambda month, days: days if month.festival and month.name not in rest_days else 0
        )
        self.first = years.days.place(origin)
        self.before = lru_cache(maxsize=4096)(self._before)
        self.nth = lru_cache(maxsize=4096)(self._nth)

    def _before(self, day: int) -> int:
        place = self.years.days.place(self.origin + day)
        ordinary = self.years.week_days
        in_week = ordinary.before(place) - ordinary.before(self.first)
        weeks, left = divmod(in_week, len(self.week) - 1)
        festivals = self.festivals.before(place) - self.festivals.before(self.first)
        return weeks * self.week[-1] + self.week[left] + festivals

    def _nth(self, number: int) -> int:
        return bisect_right(ALL_DAYS, number, key=self.before) - 1


class FestivalHours(WorkingHours):
    """Working hours in a calendar with festivals.

    It numbers the working days, and counts as if they followed each other.
    """

    def __init__(self, shift: Shift, days: WorkingDays) -> None:
        super().__init__(shift, (True,))
        self.days = days

    def work_until(self, at: int) -> int:
        day, within = divmod(at, DAY)
        before = self.days.before(day)
        works = self.days.before(day + 1) > before
        return super().work_until(before * DAY + (within if works else 0))

    def _end_of(self, start: int, work: int) -> int:
        number, within = divmod(super()._end_of(start, work) - 1, DAY)
        return self.days.nth(number) * DAY + within + 1


working_hours = cache(WorkingHours)
working_days = lru_cache(maxsize=16)(WorkingDays)
festival_hours = lru_cache(maxsize=256)(FestivalHours)


def hours_of(campaign: Campaign, character: Character) -> tuple[WorkingHours, WorkingHours]:
    """A character's working hours: for ordinary jobs, and for overtime."""
    calendar = campaign.calendar
    week = campaign.calendar.working_days()
    shifts = campaign.shift_of(character), ROUND_THE_CLOCK
    if calendar.festivals and calendar.rest_days:
        days = working_days(calendar.years, calendar.origin(), week, calendar.rest_days)
        usual, overtime = festival_hours(shifts[0], days), festival_hours(shifts[1], days)
        hours: tuple[WorkingHours, WorkingHours] = usual, overtime
    else:
        hours = working_hours(shifts[0], week), working_hours(shifts[1], week)
    if campaign.rules.time.overtime_on_rest_days:
        return hours[0], working_hours(ROUND_THE_CLOCK, (True,))
    return hours
