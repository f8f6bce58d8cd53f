"""Why a job was not done in time, in one run of the queue."""

from enum import StrEnum, auto
from typing import NamedTuple

from tracker.engine import present
from tracker.engine.model import Campaign, Job, JobState
from tracker.engine.resolution.needs import Block
from tracker.engine.resolution.tasks import task_of
from tracker.engine.resolution.tick import Tick
from tracker.engine.rules.schema import Result
from tracker.engine.values.reasons import SHORT_OF_CREDITS, Why

ON_AN_ITEM = (Why.NO_ITEM, Why.DESTROYED, Why.DESIGN_FAULT, Why.RESEARCH)


class Delay(StrEnum):
    ROLL = auto()
    WORKER = auto()
    TOOL = auto()
    PURSE = auto()
    STOCK = auto()
    BLOCKED = auto()


class Cause(NamedTuple):
    kind: Delay
    name: str
    """What caused the delay, by its `kind`: a job, a worker, a tool, stock, or a block's text."""


class WaitChain(NamedTuple):
    """Why a job was late, traced back through the jobs that it waited for, directly or not."""

    first_cause: Cause
    overrun: int = 0
    """The seconds of extra work that bad rolls added to the jobs of the chain."""
    longest: tuple[int, int] = (0, 0)
    """The most seconds that rolls added to one job of the chain, and that job's number."""


class DelayCauses:
    def __init__(
        self, start: Campaign, without_luck: Campaign, deadline: int, *, numbered: bool
    ) -> None:
        self.now, self.deadline = start.clock, deadline
        self.labels = {n: job.label if numbered else job.name for n, job in start.jobs.items()}
        self.usual_work = {n: job.worked for n, job in without_luck.jobs.items() if job.ended}
        self.on_item: dict[int, list[int]] = {}
        for job in start.open_jobs():
            self.on_item.setdefault(job.order.item, []).append(job.number)
        self.covered = {job.number for job in start.open_jobs()}

    def cause(self, tick: Tick, job: Job, chains: dict[int, WaitChain]) -> Cause:
        """The main reason why a job failed or missed the deadline in one run of a forecast.

        `chains` is a cache for the jobs of that run, so that a long line of waits is traced once.
        """
        if job.ended is not None and job.result is not Result.DONE:
            return self.failure(tick.campaign, job)
        chain, excess = self.chain(tick, job, chains), 0
        if job.ended is not None and job.order.who in tick.hours:
            hours = tick.hours[job.order.who][job.order.overtime]
            excess = hours.work_until(job.ended) - hours.work_until(self.deadline)
        if chain.overrun >= max(1, excess):
            return Cause(Delay.ROLL, self.labels[chain.longest[1]])
        return chain.first_cause

    def chain(self, tick: Tick, job: Job, chains: dict[int, WaitChain]) -> WaitChain:
        path: dict[int, Job] = {}
        found: Job | Cause = job
        while isinstance(found, Job) and found.number not in chains:
            path[found.number] = found
            found = self.waited_for(tick, found, path)
        chain = chains[found.number] if isinstance(found, Job) else WaitChain(found)
        for number, each in reversed(path.items()):
            overrun = each.worked - self.usual_work.get(number, each.worked)
            if each.ended is not None and overrun > 0:
                longest = max(chain.longest, (overrun, number))
                chain = WaitChain(chain.first_cause, chain.overrun + overrun, longest)
            chains[number] = chain
        return chain

    def waited_for(self, tick: Tick, job: Job, path: dict[int, Job]) -> Job | Cause:
        block = (
            present.block_of(tick.game, job) if job.ended is None else self.longest_wait(tick, job)
        )
        if block is None:
            return Cause(
                Delay.WORKER, tick.campaign.name_of(tick.last_free.get(job.number, job.order.who))
            )
        if block.why is Why.AWAY:
            return Cause(Delay.WORKER, str(block.facts[0]))
        if block.why in (Why.TOOL, Why.TOOL_IN_USE):
            return Cause(Delay.TOOL, str(block.facts[0]))
        if block.why in SHORT_OF_CREDITS:
            return Cause(Delay.PURSE, "")
        if block.why is Why.STOCK:
            return Cause(Delay.STOCK, str(block.facts[1]))
        earlier = self.awaited(tick.campaign, job, block)
        if earlier is None or earlier.number in path or earlier.state is JobState.PAUSED:
            return Cause(Delay.BLOCKED, f"{job.label}: {block}")
        if job.ended is None and earlier.ended is not None:
            return self.failure(tick.campaign, earlier)
        return earlier

    def failure(self, campaign: Campaign, job: Job) -> Cause:
        if job.order.budget is not None and (job.order.repeats or not job.worked):
            ending = task_of(campaign, job).cut_short(campaign, job)
            if ending and not ending.effect:
                return Cause(Delay.PURSE, self.labels[job.number])
        return Cause(Delay.ROLL, self.labels[job.number])

    def longest_wait(self, tick: Tick, job: Job) -> Block | None:
        """The block that held a job up longest, or None if it waited longer for its worker."""
        if not (waits := tick.waits.get(job.number)):
            return None
        for_worker = job.taken_up - self.now - sum(wait.seconds for wait in waits)
        longest = max(waits, key=lambda wait: wait.seconds)
        return longest.block if longest.seconds >= for_worker else None

    def awaited(self, campaign: Campaign, job: Job, block: Block) -> Job | None:
        """The other job that is to blame for a job's block, such as an earlier job on its item."""
        id = block.subject
        if block.why is Why.AFTER_FAILURE:
            return campaign.jobs[id] if id in self.covered else None
        if block.why is Why.AFTER:
            return campaign.jobs[id]
        if block.why not in ON_AN_ITEM:
            return None
        others = [campaign.jobs[n] for n in self.on_item.get(id, ()) if n != job.number]
        if job.ended is not None:
            before = (each for each in others if each.ended and each.ended <= job.taken_up)
            return max(before, key=lambda each: each.ended or 0, default=None)
        went_wrong = (each for each in others if each.result in (Result.FAILED, Result.FAULTY))
        makers = (each for each in others if each.is_open and task_of(campaign, each).creates)
        return next(went_wrong, None) or next(makers, None)
