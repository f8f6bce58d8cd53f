"""Moves the clock from one event to the next. Its cost follows what happens, not the time passed."""

from bisect import insort
from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from functools import cached_property
from heapq import heappop, heappush
from typing import Any, NamedTuple

from tracker.engine.english import listed
from tracker.engine.errors import Refusal
from tracker.engine.game import PURSE, GameState, Topic
from tracker.engine.model import Character, Job, JobState, Reminder, ScheduleEntry
from tracker.engine.resolution import schedule, work
from tracker.engine.resolution.needs import ITEM_NEEDS, Block, blocker, may_end, topics_of
from tracker.engine.resolution.shifts import WorkingHours, hours_of
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values.clock import LONGEST_ADVANCE, YEAR
from tracker.engine.values.reasons import Why

# The order of things at one instant.
END, SCHEDULE, REMIND, RETURN, START, LATER = range(6)

QUEUED, WORKING, ENDED = JobState.QUEUED, JobState.WORKING, JobState.ENDED


class Stop(StrEnum):
    """Why the clock stopped. Of several reasons at one instant, the last of these is given."""

    ARRIVED = auto()
    JOB_ENDED = auto()
    REMINDER = auto()
    SHORTFALL = auto()
    DECISION = auto()


Hours = dict[int, tuple[WorkingHours, WorkingHours]]


class Wait(NamedTuple):
    """A time in which a job's worker was free to take it up, and could not."""

    block: Block
    seconds: int


class WorkerQueue:
    """One character's share of the queue."""

    __slots__ = ("back_at", "hours", "id", "job", "ready", "shared", "since", "ticket")

    def __init__(self, character: Character, hours: tuple[WorkingHours, WorkingHours]) -> None:
        self.id, self.hours = character.id, hours
        self.back_at = character.away or 0
        self.ready: tuple[list[tuple[int, Job]], list[tuple[int, Job]]] = ([], [])
        """Heaps of the jobs not known to be blocked, ordinary and overtime, in queue order."""
        self.shared: list[int] = []
        """The ranks of the jobs that they share with others and that aren't known to be blocked."""
        self.job: Job | None = None
        self.since: int | None = None
        """When the work that is not yet counted on the job began."""
        self.ticket = 0
        """Their one entry on the agenda that still holds."""


class Tick:
    def __init__(self, game: GameState, hours: Hours | None = None) -> None:
        """Ticks of one campaign may share `hours`, which fills as it is needed."""
        self.game, self.campaign = game, game.campaign
        self.hours = {} if hours is None else hours
        self.agenda: list[tuple[int, int, int, int, Any, Any]] = []
        self.tickets = 0
        self.rank: dict[int, int] = {}
        self.workers: dict[int, WorkerQueue] = {}
        self.shared: dict[int, Job] = {}
        """By rank."""
        self.sharers: dict[int, WorkerQueue] = {}
        """The characters who are on a shared job."""
        self.unchecked: dict[int, WorkerQueue] = {}
        """Those whose turn is on a shared job that may be blocked."""
        self.claims: dict[Topic, dict[int, WorkerQueue]] = {}
        """Who waits for a shared job that reads each topic."""
        self.last_free: dict[int, int] = {}
        """For each shared job, whom it last waited for."""
        self.sleeping: dict[int, tuple[Block, int]] = {}
        self.waits: dict[int, list[Wait]] = {}
        self.returns: set[tuple[int, int]] = set()
        """The ends of absences that are on the agenda: each a moment and a character."""
        self.watchers: dict[Topic, dict[int, Job]] = {}
        for rank, job in enumerate(self.campaign.jobs.values()):
            if job.state in (QUEUED, WORKING):
                self.add_job(rank, job)
        for worker in self.workers.values():
            self.plan(worker)
        self.drop_blocked_turns()
        self.timed = self.occurrences = 0
        """How many of the agenda's entries are the schedule's or reminders, and have been."""
        self.last_work = self.campaign.clock
        self.deadline: int | None = None
        for entry in self.campaign.timed.values():
            # A simulation has no use for reminders.
            if game.logging or isinstance(entry, ScheduleEntry):
                self.plan_timed(entry)

    def plan_timed(self, entry: Reminder) -> None:
        phase = SCHEDULE if isinstance(entry, ScheduleEntry) else REMIND
        at = max(entry.at, self.campaign.clock)
        heappush(self.agenda, (at, phase, entry.id, 0, None, entry))
        self.timed += 1

    def add_job(self, rank: int, job: Job) -> None:
        self.rank[job.number], order = rank, job.order
        if order.helpers or order.teacher:
            self.shared[rank] = job
            self.sharers.update((id, self.queue_of(id)) for id in order.people)
        worker = self.queue_of(order.who)
        if job.state is WORKING:
            for each in self.people(job):
                each.job = job
        elif rank in self.shared:
            self.make_ready(job)
        else:
            worker.ready[order.overtime].append((rank, job))

    def queue_of(self, id: int) -> WorkerQueue:
        if (worker := self.workers.get(id)) is None:
            character = self.campaign.characters[id]
            if id not in self.hours:
                self.hours[id] = hours_of(self.campaign, character)
            worker = self.workers[id] = WorkerQueue(character, self.hours[id])
        return worker

    def people(self, job: Job) -> list[WorkerQueue]:
        return [self.workers[id] for id in job.order.people]

    def make_ready(self, job: Job) -> None:
        if (rank := self.rank[job.number]) in self.shared:
            for each in self.people(job):
                insort(each.shared, rank)
        else:
            heappush(self.workers[job.order.who].ready[job.order.overtime], (rank, job))

    def plan_return(self, character: Character) -> None:
        """The end of an absence is a change too, which wakes the jobs that wait for it."""
        back = character.away or 0
        if back > self.campaign.clock and (back, character.id) not in self.returns:
            self.returns.add((back, character.id))
            heappush(self.agenda, (back, RETURN, character.id, 0, None, None))

    def plan(self, worker: WorkerQueue, *, waiting: bool = False) -> None:
        """Put the worker's next step on the agenda, in place of any earlier one.

        A shared job keeps its turn: no later job starts. While they are `waiting` for its other
        people, it is for the last of those who comes free to start it.
        """
        worker.ticket = self.tickets = ticket = self.tickets + 1
        now, job = self.campaign.clock, worker.job
        start = now if now > worker.back_at else worker.back_at
        if job is None:
            # Of these, whichever comes first takes the ticket.
            turn = worker.shared[0] if worker.shared else None
            if turn is not None and not waiting:
                self.unchecked[worker.id] = worker
                order = self.shared[turn].order
                at = self.workers[order.who].hours[order.overtime].next_on_duty(now)
                heappush(self.agenda, (at, START, turn, ticket, worker, self.shared[turn]))
            for overtime in (False, True):
                if (ready := worker.ready[overtime]) and (turn is None or ready[0][0] < turn):
                    (rank, first), at = ready[0], worker.hours[overtime].next_on_duty(start)
                    heappush(self.agenda, (at, START, rank, ticket, worker, first))
        elif not job.asking and job.order.who == worker.id:
            hours, rank = worker.hours[job.order.overtime], self.rank[job.number]
            if job.stretch is None:
                heappush(self.agenda, (hours.next_on_duty(start), START, rank, ticket, worker, job))
            else:
                worker.since, left = start, job.stretch.left
                heappush(
                    self.agenda,
                    (hours.end_of(start, left) if left else now, END, rank, ticket, worker, job),
                )

    def run(self, limit: tuple[int, int], stops_at: Callable[[Job], bool] | None = None) -> Stop:
        """`stops_at` is asked about each job that ends."""
        agenda, campaign, stop = self.agenda, self.campaign, Stop.ARRIVED
        while agenda and agenda[0] < limit:
            at, phase, rank, ticket, worker, subject = heappop(agenda)
            if worker and ticket != worker.ticket:
                continue
            if phase == RETURN:
                campaign.clock = at
                self.wake(("record", rank))
                self.drop_blocked_turns()
                continue
            if worker is None:
                if self.deadline is not None and self.has_run_out(at):
                    break
                campaign.clock = at
                if self.occur(subject) and not self.game.auto:
                    why = Stop.REMINDER if phase == REMIND else Stop.SHORTFALL
                    limit, stop = (at, START), max(stop, why, key=list(Stop).index)
                continue
            campaign.clock = at
            if phase == START:
                self.start(worker, subject)
            else:
                self.end(worker, subject)
            if self.sharers:
                self.drop_blocked_turns(topics_of(campaign, subject) if self.claims else ())
            if subject.asking:
                # The rest of this phase still happens, so that all that is due is asked together.
                limit, stop = (at, LATER if phase == START else START), Stop.DECISION
            elif stops_at and subject.state is ENDED and stop == Stop.ARRIVED and stops_at(subject):
                limit, stop = (at, START), Stop.JOB_ENDED
        campaign.clock = limit[0]
        for worker in self.workers.values():
            self.count_work(worker)
        return stop

    def run_out(self, deadline: int = 0, stops_at: Callable[[Job], bool] | None = None) -> Stop:
        """For a simulation: go on until no more work can be done, and at least to the deadline."""
        self.deadline = deadline
        return self.run((self.campaign.clock + LONGEST_ADVANCE, START), stops_at)

    def has_run_out(self, at: int) -> bool:
        """With nobody at work, the schedule is followed for a year, if it can unblock a job."""
        if len(self.agenda) >= self.timed or at <= (self.deadline or 0):
            return False
        if at > self.last_work + YEAR:
            return True
        awaited = (number for topic in self.supplies for number in self.watchers.get(topic, ()))
        return not any(number in self.sleeping for number in awaited)

    @cached_property
    def supplies(self) -> set[Topic]:
        return schedule.supplies(self.campaign)

    def occur(self, entry: Reminder) -> bool:
        stops = schedule.occur(self.game, entry)
        self.timed, self.occurrences = self.timed - 1, self.occurrences + 1
        later = self.campaign.timed.get(entry.id)
        if later and (self.deadline is None or self.occurrences < schedule.MOST_OCCURRENCES):
            self.plan_timed(later)
        self.wake_for_changes()
        if self.sharers and isinstance(entry, ScheduleEntry):
            self.drop_blocked_turns([PURSE, *(("record", id) for id in entry.stock)])
        return stops

    def count_work(self, worker: WorkerQueue) -> None:
        job, since, now = worker.job, worker.since, self.campaign.clock
        if job and since is not None and since < now:
            hours = worker.hours[job.order.overtime]
            work.add_work(job, hours.work_until(now) - hours.work_until(since))
        worker.since = None

    def start(self, worker: WorkerQueue, job: Job) -> None:
        if self.sharers and worker.job is None and (rank := self.rank[job.number]) in self.shared:
            self.start_shared(worker, job, rank)
            return
        block = blocker(self.game, job)
        if worker.job is None:
            heappop(worker.ready[job.order.overtime])
        if block is None:
            worker.job, self.last_work = job, self.campaign.clock
            work.begin(self.game, job)
        elif worker.job:
            work.release(self.game, job, block)
            self.free_worker(worker, job)
        else:
            self.sleep(job, block)
        self.plan(worker)

    def start_shared(self, worker: WorkerQueue, job: Job, rank: int) -> None:
        """Anyone's earlier job that could start now has started, and it is not blocked."""
        people = self.people(job)
        if busy := next((each for each in people if each.job or each.shared[0] != rank), None):
            self.last_free[job.number] = busy.id
            self.plan(worker, waiting=True)
            return
        self.last_work = self.campaign.clock
        work.begin(self.game, job)
        for each in people:
            each.job = job
            del each.shared[0]
            self.plan(each)

    def drop_blocked_turns(self, touched: Iterable[Topic] = ()) -> None:
        """Nobody waits for a shared job that is blocked, perhaps for what was just `touched`."""
        for topic in touched:
            self.unchecked.update(self.claims.pop(topic, {}))
        while self.unchecked:
            _, worker = self.unchecked.popitem()
            if worker.job or not worker.shared:
                continue
            job = self.shared[rank := worker.shared[0]]
            if (block := blocker(self.game, job)) is None:
                for topic in topics_of(self.campaign, job):
                    self.claims.setdefault(topic, {})[worker.id] = worker
                continue
            self.sleep(job, block)
            for each in self.people(job):
                each.shared.remove(rank)
                if each.job is None:
                    self.plan(each)

    def sleep(self, job: Job, block: Block) -> None:
        """Leave a blocked job unasked until something changes that may end its block."""
        self.sleeping[job.number] = block, self.campaign.clock
        for topic in may_end(self.campaign, job, block):
            self.watchers.setdefault(topic, {})[job.number] = job
        for id in (job.order.patient, *job.order.people):
            if id:
                self.plan_return(self.campaign.characters[id])

    def end(self, worker: WorkerQueue, job: Job) -> None:
        assert job.stretch is not None
        work.add_work(job, job.stretch.left)
        worker.since, self.last_work = None, self.campaign.clock
        work.finish(self.game, job)
        if job.state is not WORKING:
            self.free_worker(worker, job)
        if item_id := job.order.item:
            item = self.campaign.items.get(item_id) if job.state is ENDED else None
            if item and (not item.hp or task_of(self.campaign, job).creates):
                self.stop_work_on(item_id)
            if self.watchers:
                self.wake(("record", item_id))
        self.wake_for_changes()
        self.plan(worker)

    def free_worker(self, worker: WorkerQueue, job: Job) -> None:
        worker.job = None
        if job.state is QUEUED:
            self.make_ready(job)
        for id in job.order.companions if self.sharers else ():
            self.workers[id].job = None
            self.plan(self.workers[id])
        if self.watchers:
            self.wake(("job", job.number))
            self.wake(("record", job.order.who))
        self.wake_for_changes()

    def wake_for_changes(self) -> None:
        while self.game.changes:
            self.wake(self.game.changes.pop())
        while self.game.absences:
            character = self.campaign.characters[self.game.absences.pop()]
            if worker := self.workers.get(character.id):
                self.count_work(worker)
                worker.back_at = character.away or 0
                self.plan(worker)
            self.wake(("record", character.id))

    def stop_work_on(self, item: int) -> None:
        """An item has been made or destroyed: stop the other work that this rules out."""
        jobs = (each.job for each in self.workers.values() if each.job and not each.job.asking)
        on_it = {self.rank[j.number]: j for j in jobs if item in (j.order.item, j.order.design)}
        for _, job in sorted(on_it.items()):
            if block := blocker(self.game, job, only=ITEM_NEEDS):
                worker = self.workers[job.order.who]
                self.count_work(worker)
                work.release(self.game, job, block)
                self.free_worker(worker, job)
                self.plan(worker)

    def wake(self, topic: Topic) -> None:
        for job in self.watchers.pop(topic, {}).values():
            if job.number in self.sleeping:
                block, since = self.sleeping.pop(job.number)
                self.waits.setdefault(job.number, []).append(
                    Wait(block, self.campaign.clock - since)
                )
                self.make_ready(job)
                for id in job.order.people:
                    if (worker := self.workers[id]).job is None:
                        self.plan(worker)


def advance(
    game: GameState, until: int, *, to_next_end: bool = False, short_of_it: bool = False
) -> Stop:
    """Move the clock to `until`, or to where it must stop, and say why it stopped.

    `short_of_it` leaves what ends at that very moment still to happen.
    """
    if waiting := [job for job in game.campaign.jobs.values() if job.asking]:
        if not game.auto:
            asked = [f"{job.label} ({listed(work.options(job))})" for job in waiting]
            raise Refusal(f"the clock waits for a decision on {listed(asked, 'and')}.")
        take_defaults(game)
    if not to_next_end:
        schedule.refuse_too_many(game.campaign, until)
    limit = until, END if short_of_it else START
    return Tick(game).run(limit, (lambda _: True) if to_next_end else None)


def take_defaults(game: GameState) -> None:
    if waiting := [job for job in game.campaign.jobs.values() if job.asking]:
        for job in waiting:
            work.answer(game, job, work.options(job)[0], Why.DEFAULT)
        work.reconcile(game)
