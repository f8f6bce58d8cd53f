"""A slow clock with no sleeping and no caching. At every event it asks every job.

It shares the life of one job (`work`) and its needs with the real clock, and none of the planning.
"""

from tracker.engine.model import JobState, ScheduleEntry
from tracker.engine.resolution import routines, schedule, work
from tracker.engine.resolution.needs import ITEM_NEEDS, blocker
from tracker.engine.resolution.shifts import hours_of


class ReferenceClock:
    """It takes every default, so the game must be `auto`."""

    def __init__(self, game):
        self.game, self.campaign = game, game.campaign

    def advance(self, until):
        while True:
            self.end_stretches()
            self.end_routines()
            self.do_what_is_due()
            if self.campaign.clock == until:
                return
            while self.start_a_job() or self.start_a_routine():
                self.end_stretches()
            self.work_until(min([until, *self.coming_moments()]))

    def jobs(self, state):
        return [job for job in self.campaign.jobs.values() if job.state is state]

    def hours(self, job):
        return hours_of(self.campaign, self.campaign.characters[job.order.who])[job.order.overtime]

    def free_from(self, job):
        """Now, or when the job's worker is back."""
        return max(
            self.campaign.clock, self.campaign.back_at(self.campaign.characters[job.order.who])
        )

    def on_duty(self, job):
        return self.hours(job).next_on_duty(self.free_from(job)) == self.campaign.clock

    def end_stretches(self):
        for job in list(self.campaign.jobs.values()):
            if job.state is JobState.WORKING and job.stretch and not job.stretch.left:
                work.finish(self.game, job)
                for other in self.jobs(JobState.WORKING):
                    if block := blocker(self.game, other, only=ITEM_NEEDS):
                        work.release(self.game, other, block)

    def end_routines(self):
        for job in self.campaign.open_jobs():
            if job.order.until == self.campaign.clock:
                routines.expire(self.game, job)

    def do_what_is_due(self):
        due = [each for each in self.campaign.timed.values() if each.at <= self.campaign.clock]
        for entry in sorted(due, key=lambda each: (not isinstance(each, ScheduleEntry), each.id)):
            schedule.occur(self.game, entry)

    def start_a_job(self):
        """Start the first job in the queue that can start now. Says whether anything happened."""
        jobs = [job for job in self.campaign.open_jobs() if not job.order.routine]
        taken = {id for job in jobs if job.state is JobState.WORKING for id in job.order.people}
        for job in jobs:
            if self.starts_next_stretch(job):
                return True
            if job.state is JobState.QUEUED and not blocker(self.game, job):
                if taken.isdisjoint(job.order.people) and self.on_duty(job):
                    self.begin(job)
                    return True
                if job.order.companions:
                    # A shared job keeps its turn.
                    taken.update(job.order.people)
        return False

    def start_a_routine(self):
        working = self.jobs(JobState.WORKING)
        taken = {id for job in working if not job.order.routine for id in job.order.people}
        for job in (job for job in self.campaign.open_jobs() if job.order.routine):
            if self.starts_next_stretch(job):
                return True
            if job.state is JobState.WORKING:
                taken.add(job.order.who)
            can_start = job.state is JobState.QUEUED and not blocker(self.game, job)
            if can_start and job.order.who not in taken and self.on_duty(job):
                self.begin(job)
                return True
        return False

    def starts_next_stretch(self, job):
        if job.state is not JobState.WORKING or job.stretch or not self.on_duty(job):
            return False
        if block := blocker(self.game, job):
            work.release(self.game, job, block)
        else:
            self.begin(job)
        return True

    def begin(self, job):
        for other in self.jobs(JobState.WORKING):
            if other.order.routine and other is not job and other.order.who in job.order.people:
                work.release(self.game, other)
        work.begin(self.game, job)
        while other := self.game.routine_without_tool(job):
            work.release(self.game, other)

    def coming_moments(self):
        now = self.campaign.clock
        moments = [each.at for each in self.campaign.timed.values()]
        moments += [each.away or 0 for each in self.campaign.characters.values()]
        moments.append(self.campaign.adventure.end if self.campaign.adventure else 0)
        for job in self.campaign.open_jobs():
            moments.append(job.order.until or 0)
            moments.append(self.hours(job).next_on_duty(self.free_from(job)))
            if job.state is JobState.WORKING and job.stretch:
                moments.append(self.hours(job).end_of(self.free_from(job), job.stretch.left))
        return [each for each in moments if each > now]

    def work_until(self, moment):
        for job in self.jobs(JobState.WORKING):
            hours, since = self.hours(job), min(self.free_from(job), moment)
            if job.stretch:
                work.add_work(job, hours.work_until(moment) - hours.work_until(since))
        self.campaign.clock = moment
