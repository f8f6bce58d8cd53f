"""The clock for simulations, which stops once no more jobs can be done.

It also applies the schedule in bulk wherever the order of its entries can't affect a job.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from heapq import heapify

from tracker.engine.game import GameState, Topic, by_topic
from tracker.engine.model import Job, ScheduleEntry
from tracker.engine.resolution import routines, schedule
from tracker.engine.resolution.needs import Payment, Worker
from tracker.engine.resolution.tasks import task_of
from tracker.engine.resolution.tick import RETURN, SCHEDULE, START, Hours, Step, Stop, Tick
from tracker.engine.values.amounts import Amount, highest
from tracker.engine.values.clock import LONGEST_ADVANCE, YEAR
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import Goods, multiplied

LUCKIEST = 4
"""At best, quick rolls or spare ranks fit this many cycles of a routine into one cycle's time."""


def at_best(goods: Goods[Amount], purse: int) -> Counter[Topic]:
    stock = {id: highest(count) for id, count in goods.stock.items()}
    return Counter(by_topic(Goods(highest(goods.credits), stock, purse)))


class LookAhead(Tick):
    def __init__(
        self,
        game: GameState,
        hours: Hours | None = None,
        deadline: int = 0,
        *,
        in_bulk: bool = True,
    ) -> None:
        """`deadline` is the moment up to which the clock must run, even if no work is left.

        Turn `in_bulk` off to get each scheduled payment on its own, as a chart of the purse needs.
        """
        super().__init__(game, hours)
        self.deadline, self.in_bulk = deadline, in_bulk
        self.end_of_time = self.campaign.clock + LONGEST_ADVANCE
        self.steps_taken = 0
        self.hope_since: int | None = None
        """The value of `last_work` when `may_free_a_job` last said yes, so it isn't asked again."""

    def run_to_deadline(self) -> None:
        self.run((self.deadline, START))

    def run_out(self, stops_at: Callable[[Job], bool] | None = None) -> Stop:
        """Run the clock until no more work can be done, and at least as far as the deadline."""
        return self.run((self.end_of_time, START), stops_at)

    def takes(self, step: Step, limit: int) -> bool:
        at, phase, _, _, _, subject = step
        if phase == RETURN:
            return True
        if at > self.deadline and self.has_run_out(at):
            self.agenda.clear()
            return False
        if phase == SCHEDULE and self.in_bulk and self.skip_schedule(subject, limit):
            return False
        self.steps_taken += 1
        # Each cycle of a routine takes two steps: its start and its end.
        return self.steps_taken <= 2 * schedule.MOST_OCCURRENCES

    # When to stop.

    def has_work_ahead(self) -> bool:
        for _, phase, _, ticket, worker, _ in self.agenda:
            if phase == RETURN or (worker and not worker.is_routine and ticket == worker.ticket):
                return True
        return False

    def has_run_out(self, at: int) -> bool:
        """Whether the simulation can stop at this moment, because no job will start again.

        If the schedule or a routine may yet unblock a job, it goes on for a year after the last
        work.
        """
        if self.has_work_ahead():
            return False
        if at > self.last_work + YEAR:
            return True
        if self.hope_since != self.last_work and not self.may_free_a_job(self.last_work + YEAR):
            return True
        self.hope_since = self.last_work
        return False

    def may_free_a_job(self, until: int) -> bool:
        campaign = self.campaign
        blocked = [(campaign.jobs[number], block) for number, (block, _) in self.sleeping.items()]
        blocked = [(job, block) for job, block in blocked if not job.order.routine]
        if not blocked:
            return False
        gains, students = Counter[Topic](), set[int]()
        for entry in campaign.schedule:
            times = schedule.occurrences(campaign, entry, until)
            if entry.every:
                # Months are counted by their mean length, so the entry may occur once more.
                times += 1
            gains.update({t: n * times for t, n in schedule.flows(entry).items() if n > 0})
        for job in campaign.open_jobs():
            if job.order.routine:
                gains.update(self.most_from(job, until))
                if task_of(campaign, job).teaches:
                    students.add(job.order.who)
        for job, block in blocked:
            if isinstance(block.need, Payment) and self.could_pay(job, gains):
                return True
            if isinstance(block.need, Worker) and job.order.who in students:
                return True
        return False

    def most_from(self, routine: Job, until: int) -> Counter[Topic]:
        """The most credits and stock that a routine could bring in by `until`, with perfect rolls."""
        campaign, task = self.campaign, task_of(self.campaign, routine)
        each_cycle, purse = Counter[Topic](), routine.order.purse
        for outcome in task.possible_outcomes():
            each_cycle |= at_best(outcome.goods, purse)
        each_cycle += at_best(routine.order.gives, purse)
        if task.pays_wages and (check := task.check(self.game, routine)):
            wages = task.wages(
                campaign, changed(routine, rolled_time=None), check.score + check.sides
            )
            each_cycle += at_best(Goods(int(wages) + 1), purse)
        cycles = routines.most_cycles(campaign, routine, until) + 2
        if task.die.sides and not task.pays_wages:
            cycles *= LUCKIEST
        return Counter({topic: amount * cycles for topic, amount in each_cycle.items()})

    def could_pay(self, job: Job, gains: Counter[Topic]) -> bool:
        due = by_topic(task_of(self.campaign, job).due(self.campaign, job))
        return all(self.game.held(topic) + gains[topic] >= due[topic] for topic in due)

    # Following the schedule in bulk.

    def skip_schedule(self, first: ScheduleEntry, limit: int) -> bool:
        """Apply many occurrences of the schedule in one go, from `first` up to the next other
        event.

        Returns False, having changed nothing, if that would not be safe or would save no steps.
        """
        if not self.is_regular(first):
            return False
        assert first.every is not None
        entries, others, until = [first], [], min(limit, self.end_of_search(first.at))
        for step in self.agenda:
            at, phase, _, ticket, worker, subject = step
            if phase == SCHEDULE and self.is_regular(subject):
                entries.append(subject)
            elif worker is None or ticket == worker.ticket:
                others.append(step)
                until = min(until, at)
        ends = range(first.at + 2 * first.every.seconds + 1, until + 1, first.every.seconds)
        if not ends or not self.is_uneventful(entries, ends[0]):
            return False
        if not self.is_uneventful(entries, until):
            eventful = bisect_left(ends, True, key=lambda end: not self.is_uneventful(entries, end))
            until = ends[eventful - 1]
        self.campaign.clock = first.at
        self.agenda[:] = others
        heapify(self.agenda)
        for entry in entries:
            self.occur_before(entry, until)
        # None of these changes can free a job.
        self.game.changes.clear()
        return True

    def is_regular(self, entry: ScheduleEntry) -> bool:
        """Whether a schedule entry repeats at a fixed interval, with no adventure to interrupt it."""
        adventure = self.campaign.adventure
        if entry.downtime_only and adventure and entry.at <= adventure.end:
            return False
        return bool(entry.every and entry.every.seconds)

    def end_of_search(self, at: int) -> int:
        """The latest moment to which the schedule may be applied in bulk, starting from `at`.

        A bulk step never crosses the deadline, or the end of the year that is looked ahead.
        """
        if at <= self.deadline:
            return self.deadline + 1
        return self.end_of_time if self.has_work_ahead() else self.last_work + YEAR + 1

    def is_uneventful(self, entries: list[ScheduleEntry], until: int) -> bool:
        """Whether these schedule entries can be applied in any order up to `until`.

        They can't if they might unblock a job, or if a purse or stock might run out on the way.
        """
        gains, losses = Counter[Topic](), Counter[Topic]()
        for entry in entries:
            times = schedule.occurrences(self.campaign, entry, until - 1)
            for topic, amount in schedule.flows(entry).items():
                (gains if amount > 0 else losses)[topic] += abs(amount) * times
        for topic, lost in losses.items():
            # A debt counts in a forecast, and stock can't go below zero.
            held = self.game.held(topic)
            may_run_out = 0 <= held < lost and gains[topic]
            if may_run_out or (lost and topic in self.claims):
                return False
        for number, (block, _) in self.sleeping.items():
            if isinstance(block.need, Payment) and self.could_pay(
                self.campaign.jobs[number], gains
            ):
                return False
        return True

    def occur_before(self, entry: ScheduleEntry, until: int) -> None:
        assert entry.every is not None
        if times := schedule.occurrences(self.campaign, entry, until - 1):
            for goods in (entry.goods, schedule.receipt(entry)):
                if goods and not schedule.is_skipped(self.campaign, entry):
                    self.game.move(multiplied(goods, times))
            last = changed(entry, at=entry.at + (times - 1) * entry.every.seconds)
            schedule.move_on(self.campaign, last)
        if later := self.campaign.timed.get(entry.id):
            self.plan_timed(later)
