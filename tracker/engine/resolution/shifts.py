"""Converts between the clock and working time, in one step however far apart the moments are."""

from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate

from tracker.engine.clock import DAY, Shift
from tracker.engine.model import Campaign, Character

ROUND_THE_CLOCK = Shift(0, DAY)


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
        """Working time from day 1 00:00."""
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
        """When so much work, at least a second, is done."""
        periods, within = divmod(self.work_until(start) + work - 1, self.work_per_period)
        interval = bisect_right(self.work_before, within) - 1
        return (
            periods * self.period + self.starts[interval] + within - self.work_before[interval] + 1
        )

    def next_on_duty(self, at: int) -> int:
        return self.end_of(at, 1) - 1


working_hours = cache(WorkingHours)


def hours_of(campaign: Campaign, character: Character) -> tuple[WorkingHours, WorkingHours]:
    """When a character works: on ordinary jobs, and on overtime."""
    rules, days = campaign.rules.time, campaign.calendar.working_days()
    return (
        working_hours(campaign.shift_of(character), days),
        working_hours(ROUND_THE_CLOCK, (True,) if rules.overtime_on_rest_days else days),
    )
