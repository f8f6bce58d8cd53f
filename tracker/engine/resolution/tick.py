"""Moves the clock from one event to the next. Its cost follows what happens, not the time passed."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any, NamedTuple

from tracker.engine.errors import Refusal, listed
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Job
from tracker.engine.resolution import work
from tracker.engine.resolution.blocks import (
    SHARED_TOOLS,
    Block,
    Key,
    blocker,
    design_block,
    item_block,
)
from tracker.engine.resolution.schedule import ROUND_THE_CLOCK, Schedule, schedule

# The order of things at one instant.
END, REMIND, START, LATER = range(4)

ARRIVED, DECISION, REMINDER, JOB_ENDED = "arrived", "decision", "reminder", "job_ended"


def schedules(campaign: Campaign, character: Character) -> tuple[Schedule, Schedule]:
    """When a character works: on ordinary jobs, and on overtime."""
    rules, days = campaign.rules.time, campaign.calendar.working_days()
    return (
        schedule(campaign.shift_of(character), days),
        schedule(ROUND_THE_CLOCK, (True,) if rules.overtime_on_rest_days else days),
    )


Hours = dict[str, tuple[Schedule, Schedule]]


class Wait(NamedTuple):
    """A spell in which a job's worker was free to take it up, and could not."""

    block: Block
    seconds: int


class Worker:
    __slots__ = ("back_at", "job", "ready", "schedules", "since", "ticket")

    def __init__(self, character: Character, hours: tuple[Schedule, Schedule]) -> None:
        self.schedules = hours
        self.back_at = character.away or 0
        self.ready: tuple[list[tuple[int, Job]], list[tuple[int, Job]]] = ([], [])
        """Heaps of the jobs not known to be blocked, ordinary and overtime, in queue order."""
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
        self.workers: dict[str, Worker] = {}
        self.parked: dict[int, tuple[Block, int]] = {}
        self.waits: dict[int, list[Wait]] = {}
        self.unblocked: Job | None = None
        """A job found free to go on, with nothing having happened since."""
        self.watchers: dict[Key, list[Job]] = {}
        for rank, job in enumerate(self.campaign.jobs.values()):
            if job.state in ("queued", "working"):
                self.enlist(rank, job)
        for worker in self.workers.values():
            self.plan(worker)
        for rank, reminder in enumerate(self.campaign.reminders):
            heappush(
                self.agenda,
                (max(reminder.at, self.campaign.clock), REMIND, rank, 0, None, reminder),
            )

    def enlist(self, rank: int, job: Job) -> None:
        self.rank[job.number] = rank
        if (worker := self.workers.get(job.who)) is None:
            character = self.campaign.characters[job.who]
            if job.who not in self.hours:
                self.hours[job.who] = schedules(self.campaign, character)
            worker = self.workers[job.who] = Worker(character, self.hours[job.who])
        if job.state == "working":
            worker.job = job
        else:
            worker.ready[job.overtime].append((rank, job))

    def plan(self, worker: Worker) -> None:
        """Put the worker's next step on the agenda, in place of any earlier one."""
        worker.ticket = self.tickets = ticket = self.tickets + 1
        now, job = self.campaign.clock, worker.job
        start = now if now > worker.back_at else worker.back_at
        if job is None:
            # Of these two, whichever comes first takes the ticket.
            for overtime in (False, True):
                if ready := worker.ready[overtime]:
                    (rank, first), at = ready[0], worker.schedules[overtime].next_on_duty(start)
                    heappush(self.agenda, (at, START, rank, ticket, worker, first))
        elif not job.asking:
            hours, rank = worker.schedules[job.overtime], self.rank[job.number]
            if job.stretch is None:
                heappush(self.agenda, (hours.next_on_duty(start), START, rank, ticket, worker, job))
            else:
                worker.since, left = start, job.stretch.left
                heappush(
                    self.agenda,
                    (hours.end_of(start, left) if left else now, END, rank, ticket, worker, job),
                )

    def run(self, limit: tuple[int, int], stops_at: Callable[[Job], bool] | None = None) -> str:
        """`stops_at` is asked about each job that ends."""
        agenda, campaign, stop = self.agenda, self.campaign, ARRIVED
        while agenda and agenda[0] < limit:
            at, phase, _, ticket, worker, subject = heappop(agenda)
            if worker and ticket != worker.ticket:
                continue
            campaign.clock = at
            if phase == REMIND:
                campaign.reminders = tuple(
                    each for each in campaign.reminders if each is not subject
                )
                self.game.record("reminded", about="reminder", text=subject.text)
                if not self.game.auto:
                    limit, stop = (at, START), stop if stop == DECISION else REMINDER
                continue
            if phase == START:
                self.start(worker, subject)
            else:
                self.end(worker, subject)
            if subject.asking:
                # The rest of this phase still happens, so that all that is due is asked together.
                limit, stop = (at, LATER if phase == START else START), DECISION
            elif stops_at and subject.state == "ended" and stop == ARRIVED and stops_at(subject):
                limit, stop = (at, START), JOB_ENDED
        campaign.clock = limit[0]
        for worker in self.workers.values():
            self.count_work(worker)
        return stop

    def count_work(self, worker: Worker) -> None:
        job, since, now = worker.job, worker.since, self.campaign.clock
        if job and since is not None and since < now:
            hours = worker.schedules[job.overtime]
            work.put_in(job, hours.work_until(now) - hours.work_until(since))
        worker.since = None

    def start(self, worker: Worker, job: Job) -> None:
        block = None if job is self.unblocked else blocker(self.game, job)
        self.unblocked = None
        if worker.job is None:
            heappop(worker.ready[job.overtime])
        if block is None:
            worker.job = job
            work.begin(self.game, job)
        elif worker.job:
            work.release(self.game, job, block)
            self.set_free(worker, job)
        else:
            self.parked[job.number] = block, self.campaign.clock
            for key in block.watches:
                self.watchers.setdefault(key, []).append(job)
        self.plan(worker)

    def end(self, worker: Worker, job: Job) -> None:
        assert job.stretch is not None
        work.put_in(job, job.stretch.left)
        worker.since = None
        work.finish(self.game, job)
        self.unblocked = job if job.state == "working" and not job.asking else None
        if job.state != "working":
            self.set_free(worker, job)
        if job.item:
            item = self.campaign.items.get(job.item) if job.state == "ended" else None
            if item and (not item.hp or self.campaign.task_of(job).creates):
                self.stop_work_on(job.item)
            if job.item in self.watchers:
                self.wake(job.item)
        self.plan(worker)

    def set_free(self, worker: Worker, job: Job) -> None:
        worker.job = None
        if job.state == "queued":
            heappush(worker.ready[job.overtime], (self.rank[job.number], job))
        if self.watchers:
            self.wake(job.number)
            self.wake(job.who)
        if self.game.tools_put_back:
            self.game.tools_put_back = False
            self.wake(SHARED_TOOLS)

    def stop_work_on(self, name: str) -> None:
        """An item has been made or destroyed: stop the other work that this rules out."""
        campaign = self.campaign
        for worker in self.workers.values():
            job = worker.job
            if job is None or (job.item != name and job.design != name) or job.asking:
                continue
            block = item_block(campaign, job, campaign.task_of(job))
            if block := block or (design_block(campaign, job) if job.design else None):
                self.count_work(worker)
                work.release(self.game, job, block)
                self.set_free(worker, job)
                self.plan(worker)

    def wake(self, key: Key) -> None:
        for job in self.watchers.pop(key, ()):
            if job.number in self.parked:
                block, since = self.parked.pop(job.number)
                self.waits.setdefault(job.number, []).append(
                    Wait(block, self.campaign.clock - since)
                )
                worker = self.workers[job.who]
                heappush(worker.ready[job.overtime], (self.rank[job.number], job))
                if worker.job is None:
                    self.plan(worker)


def advance(
    game: GameState, until: int, *, to_next_end: bool = False, short_of_it: bool = False
) -> str:
    """Move the clock to `until`, or to where it must stop, and say why it stopped.

    `short_of_it` leaves what ends at that very moment still to happen.
    """
    if waiting := [job for job in game.campaign.jobs.values() if job.asking]:
        if not game.auto:
            asked = [f"{job.label} ({listed(work.options(job))})" for job in waiting]
            raise Refusal(f"the clock waits for a decision on {listed(asked, 'and')}.")
        take_defaults(game)
    limit = until, END if short_of_it else START
    return Tick(game).run(limit, (lambda _: True) if to_next_end else None)


def take_defaults(game: GameState) -> None:
    if waiting := [job for job in game.campaign.jobs.values() if job.asking]:
        for job in waiting:
            work.answer(game, job, work.options(job)[0], "the default")
        work.reconcile(game)
