"""The stretch of time that the summaries cover, with its lines filed by job, character and purse."""

from collections import defaultdict
from functools import cached_property

from tracker.engine.english import counted
from tracker.engine.values.clock import DAY, HOUR
from tracker.players.summaries.changes import facts_of
from tracker.players.summaries.phrases import Words, typed, words
from tracker.players.view import PublicAbsence, PublicJob, PublicLine, PublicView, Start


class Period:
    def __init__(self, view: PublicView, start: Start) -> None:
        self.view, self.start, self.context = view, start, view.context
        self.log = [line for line in view.log if start.covers(line.at, line.number)]
        self.lines_of: dict[int, list[PublicLine]] = defaultdict(list)
        """Each character's lines, by their id."""
        self.lines_of_job: dict[int, list[PublicLine]] = defaultdict(list)
        self.lines_of_purse: dict[int, list[PublicLine]] = defaultdict(list)
        for line in self.log:
            self.lines_of[line.who_id].append(line)
            self.lines_of_job[line.job_id].append(line)
            if line.credits:
                self.lines_of_purse[line.purse_id].append(line)
        self.jobs = {job.id: job for job in view.jobs}
        self.jobs_with: dict[int, list[PublicJob]] = defaultdict(list)
        """The jobs that each character does, helps on or teaches, by the character's id."""
        for job in view.jobs:
            for id in job.people_ids:
                self.jobs_with[id].append(job)

    @cached_property
    def facts(self) -> dict[str, str]:
        return facts_of(self.view)

    def is_new(self, key: str) -> bool:
        """Whether a fact's subject has come into the players' view since the last recap."""
        return self.start.seen is not None and key not in self.start.seen

    def has_changed(self, key: str) -> bool:
        return self.start.seen is not None and self.start.seen.get(key) != self.facts[key]

    def has_ended(self, job: PublicJob) -> bool:
        """Whether a job was finished, failed or cancelled in the period."""
        if job.ended is None:
            return any(line.kind == "cancelled" for line in self.lines_of_job[job.id])
        return self.start.covers(job.ended, job.line)

    def when(self, at: int) -> Words:
        """A day, with its time only if the period is a short one. A month's name may be typed."""
        length = self.view.clock - (self.start.moment or 0)
        is_short = 0 < length < DAY and abs(at - self.view.clock) < DAY
        return typed(self.context.moment(at) if is_short else self.context.day_text(at))

    def away_until(self, absence: PublicAbsence) -> Words:
        template = "away until {day} ({why})" if absence.reason else "away until {day}"
        return words(template, day=self.when(absence.until), why=typed(absence.reason))

    def time_text(self, seconds: int) -> str:
        """Working time in whole hours, days or weeks. It is blank for less than half an hour."""
        day, week = self.context.day or DAY, self.context.week
        days, hours = (seconds + day // 2) // day, (seconds + HOUR // 2) // HOUR
        if seconds < 2 * day and hours * HOUR != day:
            return counted(hours, "hour") if hours else ""
        return (
            counted(days // week, "week") if week > 1 and not days % week else counted(days, "day")
        )
