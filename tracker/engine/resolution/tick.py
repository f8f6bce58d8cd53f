"""Moves the clock from one event to the next. Its cost follows what happens, not the time passed."""

from bisect import insort
from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from heapq import heappop, heappush
from typing import Any, NamedTuple

from tracker.engine.english import listed
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState, Topic
from tracker.engine.model import Character, Job, JobState, ScheduleEntry, Timed
from tracker.engine.resolution import routines, schedule, work
from tracker.engine.resolution.needs import ITEM_NEEDS, Block, blocker, may_end, topics_of
from tracker.engine.resolution.shifts import WorkingHours, hours_of
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values.reasons import Why

# The order of things at one instant. EXPIRE ends a routine, and RETURN an absence.
END, EXPIRE, SCHEDULE, REMIND, RETURN, START, START_ROUTINE = range(7)

QUEUED, WORKING, ENDED = JobState.QUEUED, JobState.WORKING, JobState.ENDED


class Stop(StrEnum):
    """Why the clock stopped.

    Of several reasons at one instant, the one listed last here is given.
    """

    ARRIVED = auto()
    JOB_ENDED = auto()
    REMINDER = auto()
    SHORTFALL = auto()
    DECISION = auto()


Hours = dict[int, tuple[WorkingHours, WorkingHours]]
Step = tuple[int, int, int, int, Any, Any]
"""An entry of the clock's agenda: moment, phase, rank, ticket, `WorkerQueue` or None, and subject.
"""


class Wait(NamedTuple):
    """A time in which a block kept a free worker from starting a job."""

    block: Block
    seconds: int


class WorkerQueue:
    """One character's share of the queue: either their routines, or their other jobs."""

    __slots__ = (
        "back_at",
        "hours",
        "id",
        "is_routine",
        "job",
        "ready",
        "shared",
        "since",
        "ticket",
    )

    def __init__(
        self, id: int, hours: tuple[WorkingHours, WorkingHours], back_at: int, *, is_routine: bool
    ) -> None:
        self.id, self.hours, self.back_at, self.is_routine = id, hours, back_at, is_routine
        self.ready: tuple[list[tuple[int, Job]], list[tuple[int, Job]]] = ([], [])
        """Heaps of the jobs not known to be blocked, ordinary and overtime, in queue order."""
        self.shared: list[int] = []
        """The ranks of the character's shared jobs that aren't known to be blocked."""
        self.job: Job | None = None
        self.since: int | None = None
        """When the work that is not yet counted on the job began."""
        self.ticket = 0
        """The number that this queue's steps on the agenda must have.

        A step with another is out of date.
        """


class Tick:
    def __init__(self, game: GameState, hours: Hours | None = None) -> None:
        """`hours` caches each character's working hours. Ticks of one campaign may share it."""
        self.game, self.campaign = game, game.campaign
        self.hours = {} if hours is None else hours
        self.agenda: list[Step] = []
        self.tickets = 0
        self.rank: dict[int, int] = {}
        """Each job's position in the queue, by its number."""
        self.workers: dict[int, WorkerQueue] = {}
        self.routines: dict[int, WorkerQueue] = {}
        self.shared: dict[int, Job] = {}
        """The jobs that have helpers or a teacher, by rank."""
        self.unchecked: dict[int, WorkerQueue] = {}
        """The workers whose turn is on a shared job that may be blocked."""
        self.claims: dict[Topic, dict[int, WorkerQueue]] = {}
        """The workers who wait for a shared job, under each topic that it reads."""
        self.last_free: dict[int, int] = {}
        """For each shared job by number, the id of the character whom it last waited for."""
        self.sleeping: dict[int, tuple[Block, int]] = {}
        """The blocked jobs, each with its block and the moment at which that was found."""
        self.watchers: dict[Topic, dict[int, Job]] = {}
        self.waits: dict[int, list[Wait]] = {}
        self.returns: set[tuple[int, int]] = set()
        """The ends of absences that are on the agenda: each a moment and a character."""
        self.last_work = self.campaign.clock
        """The moment at which a job other than a routine last started or ended a stretch."""
        for rank, job in enumerate(self.campaign.jobs.values()):
            if job.state in (QUEUED, WORKING):
                self.add_job(rank, job)
            if job.order.until is not None and job.is_open:
                at = max(job.order.until, self.campaign.clock)
                heappush(self.agenda, (at, EXPIRE, rank, 0, None, job))
        for worker in self.workers.values():
            self.plan(worker)
        self.drop_blocked_turns()
        for entry in self.campaign.timed.values():
            # A simulation has no use for reminders.
            if game.logging or isinstance(entry, ScheduleEntry):
                self.plan_timed(entry)

    # Planning.

    def plan_timed(self, entry: Timed) -> None:
        phase = SCHEDULE if isinstance(entry, ScheduleEntry) else REMIND
        at = max(entry.at, self.campaign.clock)
        heappush(self.agenda, (at, phase, entry.id, 0, None, entry))

    def add_job(self, rank: int, job: Job) -> None:
        self.rank[job.number], order = rank, job.order
        for id in order.people:
            if id not in self.workers:
                self.workers[id] = self.new_queue(id, is_routine=False)
        if order.routine and order.who not in self.routines:
            self.routines[order.who] = self.new_queue(order.who, is_routine=True)
        if order.helpers or order.teacher:
            self.shared[rank] = job
        if job.state is WORKING:
            for each in self.queues_of(job):
                each.job = job
        else:
            self.make_ready(job)

    def new_queue(self, id: int, *, is_routine: bool) -> WorkerQueue:
        character = self.campaign.characters[id]
        if id not in self.hours:
            self.hours[id] = hours_of(self.campaign, character)
        back_at = self.campaign.back_at(character)
        return WorkerQueue(id, self.hours[id], back_at, is_routine=is_routine)

    def queues_of(self, job: Job) -> list[WorkerQueue]:
        """The queues that a job is in, its worker's first."""
        order = job.order
        if order.helpers or order.teacher:
            return [self.workers[id] for id in order.people]
        return [(self.routines if order.routine else self.workers)[order.who]]

    def make_ready(self, job: Job) -> None:
        rank = self.rank[job.number]
        for worker in self.queues_of(job):
            if rank in self.shared:
                insort(worker.shared, rank)
            else:
                heappush(worker.ready[job.order.overtime], (rank, job))

    def plan_return(self, character: Character) -> None:
        """Put the ends of a character's absence and adventure on the agenda."""
        for back in (character.away or 0, self.campaign.gone_until(character.id)):
            if back > self.campaign.clock and (back, character.id) not in self.returns:
                self.returns.add((back, character.id))
                heappush(self.agenda, (back, RETURN, character.id, 0, None, None))

    def plan(self, worker: WorkerQueue, *, waiting: bool = False) -> None:
        """Put a queue's next steps on the agenda in place of its earlier ones. Only the first is taken.

        No later job starts ahead of a shared job. A worker who is `waiting` for the job's other
        people gets no step for it: the last of them to come free starts it.
        """
        if worker.since is not None:
            self.count_work(worker)
            worker.since = None
        worker.ticket = self.tickets = self.tickets + 1
        job = worker.job
        if job and not job.asking and job.order.who == worker.id:
            self.plan_work(worker, job)
        if worker.is_routine:
            if self.workers[worker.id].job is None:
                # A routine gives way to an earlier one.
                self.plan_starts(worker, START_ROUTINE, self.rank[job.number] if job else None)
            return
        if job is None:
            turn = worker.shared[0] if worker.shared else None
            if turn is not None and not waiting:
                self.plan_turn(worker, turn)
            self.plan_starts(worker, START, turn)
        if worker.id in self.routines:
            self.plan(self.routines[worker.id])

    def plan_work(self, worker: WorkerQueue, job: Job) -> None:
        """Plan the end of the stretch that is under way, or the start of the next."""
        now = self.campaign.clock
        hours = worker.hours[job.order.overtime]
        start = now if now > worker.back_at else worker.back_at
        if job.stretch is None:
            at = hours.next_on_duty(start)
            phase = START_ROUTINE if worker.is_routine else START
        else:
            worker.since = start
            left = job.stretch.left
            at = hours.end_of(start, left) if left else now
            phase = END
        heappush(self.agenda, (at, phase, self.rank[job.number], worker.ticket, worker, job))

    def plan_starts(self, worker: WorkerQueue, phase: int, before_rank: int | None) -> None:
        for overtime in (False, True):
            ready = worker.ready[overtime]
            if ready and (before_rank is None or ready[0][0] < before_rank):
                rank, first = ready[0]
                at = worker.hours[overtime].next_on_duty(max(self.campaign.clock, worker.back_at))
                heappush(self.agenda, (at, phase, rank, worker.ticket, worker, first))

    def plan_turn(self, worker: WorkerQueue, rank: int) -> None:
        self.unchecked[worker.id] = worker
        job = self.shared[rank]
        at = self.hours[job.order.who][job.order.overtime].next_on_duty(self.campaign.clock)
        heappush(self.agenda, (at, START, rank, worker.ticket, worker, job))

    # Running.

    def run(self, limit: tuple[int, int], stops_at: Callable[[Job], bool] | None = None) -> Stop:
        """Run the clock up to `limit`, a moment and a phase, and return why it stopped.

        It also stops when a job ends for which `stops_at` is true.
        """
        agenda, campaign, stop = self.agenda, self.campaign, Stop.ARRIVED
        while agenda and agenda[0] < limit:
            step = at, phase, rank, ticket, worker, subject = heappop(agenda)
            if worker and ticket != worker.ticket:
                continue
            if (worker is None or worker.is_routine) and not self.takes(step, limit[0]):
                continue
            campaign.clock = at
            if phase == RETURN:
                self.come_back(rank)
                continue
            if phase in (SCHEDULE, REMIND):
                why = self.take_timed(subject)
            else:
                self.take_job_step(phase, worker, subject)
                why = stop_after(subject, stops_at)
            if why:
                # The rest of this instant's endings, or of its starts, still happen, so that all the
                # decisions that are due are asked together.
                limit = at, START_ROUTINE if (why, phase) == (Stop.DECISION, START) else START
                stop = max(stop, why, key=list(Stop).index)
                stops_at = None
        campaign.clock = limit[0]
        for worker in (*self.workers.values(), *self.routines.values()):
            self.count_work(worker)
        return stop

    def takes(self, step: Step, limit: int) -> bool:
        """Whether to take a step of the schedule or of a routine. A simulation leaves some out."""
        return True

    def come_back(self, who: int) -> None:
        self.wake(("record", who))
        self.drop_blocked_turns()

    def take_timed(self, entry: Timed) -> Stop | None:
        """Carry out an entry or a reminder, and return the reason to stop the clock, if there is one."""
        stops = schedule.occur(self.game, entry)
        if later := self.campaign.timed.get(entry.id):
            self.plan_timed(later)
        self.wake_for_changes()
        if self.shared and isinstance(entry, ScheduleEntry):
            self.drop_blocked_turns(schedule.flows(entry))
        if not stops or self.game.auto:
            return None
        return Stop.SHORTFALL if isinstance(entry, ScheduleEntry) else Stop.REMINDER

    def take_job_step(self, phase: int, worker: WorkerQueue, job: Job) -> None:
        if phase == END:
            self.end(worker, job)
        elif phase == EXPIRE:
            self.expire(job)
        else:
            self.start(worker, job)
        if self.shared:
            self.drop_blocked_turns(topics_of(self.campaign, job) if self.claims else ())

    def count_work(self, worker: WorkerQueue) -> None:
        job, since, now = worker.job, worker.since, self.campaign.clock
        if job and since is not None and since < now:
            hours = worker.hours[job.order.overtime]
            work.add_work(job, hours.work_until(now) - hours.work_until(since))
            worker.since = now

    def start(self, worker: WorkerQueue, job: Job) -> None:
        """Start a job's next attempt, or take up a job that was waiting."""
        if worker.job is None and self.shared and self.rank[job.number] in self.shared:
            self.start_shared(worker, job)
            return
        block = blocker(self.game, job)
        is_under_way = worker.job is job
        if not is_under_way:
            heappop(worker.ready[job.order.overtime])
        if block is None:
            self.begin([worker], job)
        elif is_under_way:
            self.stop(job, block)
        else:
            self.sleep(job, block)
            self.plan(worker)

    def start_shared(self, worker: WorkerQueue, job: Job) -> None:
        """Start an unblocked shared job, or make `worker` wait if one of its people is busy."""
        people = self.queues_of(job)
        rank = self.rank[job.number]
        if busy := next((each for each in people if each.job or each.shared[0] != rank), None):
            self.last_free[job.number] = busy.id
            self.plan(worker, waiting=True)
            return
        for each in people:
            del each.shared[0]
        self.begin(people, job)

    def begin(self, people: list[WorkerQueue], job: Job) -> None:
        """Set a job working. The routines that have its people or its tools give way."""
        for each in people:
            routine = self.routines[each.id].job if each.id in self.routines else None
            if routine and routine is not job:
                self.stop(routine)
            each.job = job
        if not job.order.routine:
            self.last_work = self.campaign.clock
        work.begin(self.game, job)
        while self.routines and (routine := self.game.routine_without_tool(job)):
            self.stop(routine)
        for each in people:
            self.plan(each)

    def stop(self, job: Job, block: Block | None = None) -> None:
        """Stop work on a job, and free its people and tools.

        The job keeps its work and its roll.
        """
        worker = self.queues_of(job)[0]
        self.count_work(worker)
        work.release(self.game, job, block)
        self.free_people(job)

    def end(self, worker: WorkerQueue, job: Job) -> None:
        assert job.stretch is not None
        work.add_work(job, job.stretch.left)
        worker.since = None
        if not worker.is_routine:
            self.last_work = self.campaign.clock
        work.finish(self.game, job)
        if job.state is WORKING:
            self.plan(worker)
        else:
            self.free_people(job)
        if item_id := job.order.item:
            item = self.campaign.items.get(item_id)
            if item and (not item.hp or task_of(self.campaign, job).creates):
                self.stop_work_on(item_id)
            if self.watchers:
                self.wake(("record", item_id))
        self.wake_for_changes()

    def expire(self, job: Job) -> None:
        if not job.is_open:
            return
        worker = self.routines.get(job.order.who)
        if worker and worker.job is job:
            self.count_work(worker)
            worker.job = None
        routines.expire(self.game, job)
        self.sleeping.pop(job.number, None)
        if worker:
            ready = worker.ready[job.order.overtime]
            ready[:] = sorted(each for each in ready if each[1] is not job)
            self.plan(worker)
        self.wake_for_changes()

    def free_people(self, job: Job) -> None:
        people = self.queues_of(job)
        for each in people:
            each.job = None
        if job.state is QUEUED:
            self.make_ready(job)
        for each in people:
            self.plan(each)
        if self.watchers:
            self.wake(("job", job.number))
            self.wake(("record", job.order.who))
        self.wake_for_changes()

    def stop_work_on(self, item: int) -> None:
        """Stop the jobs under way that are blocked now that an item has been made or destroyed."""
        queues = (*self.workers.values(), *self.routines.values())
        jobs = (each.job for each in queues if each.job and not each.job.asking)
        on_it = {self.rank[j.number]: j for j in jobs if item in (j.order.item, j.order.design)}
        for _, job in sorted(on_it.items()):
            if block := blocker(self.game, job, only=ITEM_NEEDS):
                self.stop(job, block)

    # Sleeping and waking.

    def drop_blocked_turns(self, touched: Iterable[Topic] = ()) -> None:
        """Set aside each blocked shared job that a worker waits for, so that they can go on.

        The jobs that read a `touched` topic are checked again.
        """
        for topic in touched:
            self.unchecked.update(self.claims.pop(topic, {}))
        while self.unchecked:
            _, worker = self.unchecked.popitem()
            if worker.job or not worker.shared:
                continue
            rank = worker.shared[0]
            job = self.shared[rank]
            if (block := blocker(self.game, job)) is None:
                for topic in topics_of(self.campaign, job):
                    self.claims.setdefault(topic, {})[worker.id] = worker
                continue
            self.sleep(job, block)
            for each in self.queues_of(job):
                each.shared.remove(rank)
                if each.job is None:
                    self.plan(each)

    def sleep(self, job: Job, block: Block) -> None:
        """Set a blocked job aside until something changes that may end its block."""
        self.sleeping[job.number] = block, self.campaign.clock
        for topic in may_end(self.campaign, job, block):
            self.watchers.setdefault(topic, {})[job.number] = job
        for id in (job.order.patient, *job.order.people):
            if id:
                self.plan_return(self.campaign.characters[id])

    def wake_for_changes(self) -> None:
        while self.game.changes:
            self.wake(self.game.changes.pop())
        while self.game.absences:
            character = self.campaign.characters[self.game.absences.pop()]
            for queues in (self.routines, self.workers):
                if worker := queues.get(character.id):
                    worker.back_at = self.campaign.back_at(character)
                    self.plan(worker)
            self.wake(("record", character.id))

    def wake(self, topic: Topic) -> None:
        for job in self.watchers.pop(topic, {}).values():
            if job.number in self.sleeping:
                block, since = self.sleeping.pop(job.number)
                waited = Wait(block, self.campaign.clock - since)
                self.waits.setdefault(job.number, []).append(waited)
                self.make_ready(job)
                for worker in self.queues_of(job):
                    if worker.job is None or worker.is_routine:
                        self.plan(worker)


def stop_after(job: Job, stops_at: Callable[[Job], bool] | None) -> Stop | None:
    """The reason to stop the clock after a step of this job, if there is one."""
    if job.asking:
        return Stop.DECISION
    if stops_at and job.state is ENDED and not job.order.routine and stops_at(job):
        return Stop.JOB_ENDED
    return None


def advance(
    game: GameState,
    until: int,
    *,
    to_next_end: bool = False,
    short_of_it: bool = False,
    stops_at: Callable[[Job], bool] | None = None,
) -> Stop:
    """Move the clock to `until`, or to where it must stop, and say why it stopped.

    With `short_of_it`, whatever ends at exactly `until` is left still to happen. The clock
    also stops when a job ends for which `stops_at` is true.
    """
    if waiting := [job for job in game.campaign.jobs.values() if job.asking]:
        if not game.auto:
            asked = [f"{job.label} ({listed(work.options(job))})" for job in waiting]
            raise Refusal(f"the clock waits for a decision on {listed(asked, 'and')}.")
        take_defaults(game)
    if not to_next_end:
        schedule.refuse_too_many(game.campaign, until)
    limit = until, END if short_of_it else START
    return Tick(game).run(limit, (lambda _: True) if to_next_end else stops_at)


def take_defaults(game: GameState) -> None:
    if waiting := [job for job in game.campaign.jobs.values() if job.asking]:
        for job in waiting:
            work.answer(game, job, work.options(job)[0], Why.DEFAULT)
        work.reconcile(game)
