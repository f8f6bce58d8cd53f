"""Why a job was not done in time, in one run of the queue."""

from typing import NamedTuple

from tracker.engine.model import Campaign, Job
from tracker.engine.resolution import attempt
from tracker.engine.resolution.blocks import AWAITS_WORK_ON_AN_ITEM, Block, blocker
from tracker.engine.resolution.tick import Tick

ROLL, WORKER, TOOL, PURSE, BLOCKED = "roll", "worker", "tool", "purse", "blocked"


class Cause(NamedTuple):
    kind: str
    name: str
    """The job whose roll or budget it was, the worker, the tool, or the reason for a block."""


class DelayCauses:
    """Follows a late job back through what it waited for, to the first thing that explains it."""

    def __init__(
        self, start: Campaign, without_luck: Campaign, deadline: int, *, numbered: bool
    ) -> None:
        self.now, self.deadline = start.clock, deadline
        self.labels = {n: job.label if numbered else job.name for n, job in start.jobs.items()}
        self.usual_work = {n: job.worked for n, job in without_luck.jobs.items() if job.ended}
        self.on_item: dict[str, list[int]] = {}
        for job in start.open_jobs():
            self.on_item.setdefault(job.item, []).append(job.number)

    def cause(self, tick: Tick, job: Job) -> Cause:
        excess, seen = 0, set()
        if job.ended is not None and job.result == "done":
            hours = tick.hours[job.who][job.overtime] if job.who in tick.hours else None
            excess = hours.work_until(job.ended) - hours.work_until(self.deadline) if hours else 0
        elif job.ended is not None:
            return self.failure(tick.campaign, job)
        while True:
            seen.add(job.number)
            if job.ended is None:
                block = blocker(tick.game, job) if job.state == "queued" else None
            else:
                overrun = job.worked - self.usual_work.get(job.number, job.worked)
                if overrun >= max(1, excess):
                    return Cause(ROLL, self.labels[job.number])
                block, excess = self.longest_wait(tick, job), excess - max(0, overrun)
            if block is None:
                return Cause(WORKER, job.who)
            if block.cause in ("tool", "tool_in_use"):
                return Cause(TOOL, str(block.facts[0]))
            if block.cause == "credits":
                return Cause(PURSE, "")
            earlier = self.awaited(tick.campaign, job, block)
            if earlier is None or earlier.number in seen or earlier.state == "paused":
                return Cause(BLOCKED, f"{job.label}: {block}")
            if job.ended is None and earlier.ended is not None:
                return self.failure(tick.campaign, earlier)
            job = earlier

    def failure(self, campaign: Campaign, job: Job) -> Cause:
        if job.budget is not None and (job.repeat or not job.worked):
            ending = attempt.cut_short(campaign, job, campaign.task_of(job))
            if ending and not ending.effect:
                return Cause(PURSE, self.labels[job.number])
        return Cause(ROLL, self.labels[job.number])

    def longest_wait(self, tick: Tick, job: Job) -> Block | None:
        """None if the job waited longer for its worker than for anything else."""
        if not (waits := tick.waits.get(job.number)):
            return None
        for_worker = job.taken_up - self.now - sum(wait.seconds for wait in waits)
        longest = max(waits, key=lambda wait: wait.seconds)
        return longest.block if longest.seconds >= for_worker else None

    def awaited(self, campaign: Campaign, job: Job, block: Block) -> Job | None:
        """The job in this forecast that a block waits for, or that brought it about."""
        if block.cause == "after_failure":
            links = (campaign.jobs[number] for number in job.after)
            failed = next(each for each in links if not each.looks_finished)
            return failed if failed.number in self.on_item.get(failed.item, ()) else None
        key = block.watches[0]
        if isinstance(key, int):
            return campaign.jobs[key]
        if block.cause not in AWAITS_WORK_ON_AN_ITEM:
            return None
        others = [campaign.jobs[n] for n in self.on_item.get(key or "", ()) if n != job.number]
        if job.ended is not None:
            before = (each for each in others if each.ended and each.ended <= job.taken_up)
            return max(before, key=lambda each: each.ended or 0, default=None)
        spoilers = (each for each in others if each.result in ("failed", "faulty"))
        makers = (each for each in others if each.is_open and campaign.task_of(each).creates)
        return next(spoilers, None) or next(makers, None)
