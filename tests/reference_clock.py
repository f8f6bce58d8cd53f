"""A slow clock with no sleeping and no caching. At every event it asks every job.

It shares the life of one job (`work`) and its needs with the real clock, and none of the planning.
"""

from tracker.engine.model import JobState, ScheduleEntry
from tracker.engine.resolution import schedule, work
from tracker.engine.resolution.needs import ITEM_NEEDS, blocker
from tracker.engine.resolution.shifts import hours_of


class ReferenceClock:
    """It takes every default, so the game must be `auto`."""

    def __init__(self, game):
        self.game, self.campaign = game, game.campaign

    def advance(self, until):
        while True:
            self.end_stretches()
            self.do_what_is_due()
            if self.campaign.clock == until:
                return
            while self.start_one():
                self.end_stretches()
            self.work_until(min([until, *self.coming_moments()]))

    def jobs(self, state):
        return [job for job in self.campaign.jobs.values() if job.state is state]

    def hours(self, job):
        return hours_of(self.campaign, self.campaign.characters[job.order.who])[job.order.overtime]

    def free_from(self, job):
        """Now, or when the job's worker is back."""
        return max(self.campaign.clock, self.campaign.characters[job.order.who].away or 0)

    def on_duty(self, job):
        return self.hours(job).next_on_duty(self.free_from(job)) == self.campaign.clock

    def end_stretches(self):
        for job in list(self.campaign.jobs.values()):
            if job.state is JobState.WORKING and job.stretch and not job.stretch.left:
                work.finish(self.game, job)
                for other in self.jobs(JobState.WORKING):
                    if block := blocker(self.game, other, only=ITEM_NEEDS):
                        work.release(self.game, other, block)

    def do_what_is_due(self):
        due = [each for each in self.campaign.timed.values() if each.at <= self.campaign.clock]
        for entry in sorted(due, key=lambda each: (not isinstance(each, ScheduleEntry), each.id)):
            schedule.occur(self.game, entry)

    def start_one(self):
        """Start the first job in the queue that can start now. Says whether anything happened."""
        taken = {id for job in self.jobs(JobState.WORKING) for id in job.order.people}
        for job in self.campaign.jobs.values():
            if job.state is JobState.WORKING and job.stretch is None and self.on_duty(job):
                if block := blocker(self.game, job):
                    work.release(self.game, job, block)
                else:
                    work.begin(self.game, job)
                return True
            if job.state is JobState.QUEUED and not blocker(self.game, job):
                if taken.isdisjoint(job.order.people) and self.on_duty(job):
                    work.begin(self.game, job)
                    return True
                if job.order.companions:
                    # A shared job keeps its turn.
                    taken.update(job.order.people)
        return False

    def coming_moments(self):
        now = self.campaign.clock
        moments = [each.at for each in self.campaign.timed.values()]
        moments += [each.away or 0 for each in self.campaign.characters.values()]
        for job in self.campaign.open_jobs():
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
