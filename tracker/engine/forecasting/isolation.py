"""Takes a job out of its queue, with only what bears on its odds, and solves it there."""

from dataclasses import dataclass, field
from functools import lru_cache

from tracker.engine.fields import TOTAL, clone
from tracker.engine.forecasting.chain import Chain, Odds
from tracker.engine.forecasting.simulation import Simulation
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Job
from tracker.engine.resolution import attempt, blocks
from tracker.engine.ruleset.rules import Rules


@dataclass(frozen=True)
class IsolatedJob:
    """A job with only what bears on its odds. Two that are alike share one answer."""

    rules: Rules
    likeness: str
    campaign: Campaign = field(compare=False)
    job: Job = field(compare=False)


def once_its_turn_comes(campaign: Campaign, job: Job) -> Campaign:
    """The workers and items once the jobs that it waits for have gone well."""
    awaited = list(job.after)
    if job.item and job.item not in campaign.items and not campaign.task_of(job).creates:
        awaited += [
            each.number
            for each in campaign.open_jobs()
            if each.item == job.item and campaign.task_of(each).creates
        ][:1]
    found: set[int] = set()
    while awaited:
        if (number := awaited.pop()) not in found:
            found.add(number)
            awaited += campaign.jobs[number].after if campaign.jobs[number].is_open else ()
    if job.started is not None or not any(campaign.jobs[number].is_open for number in found):
        return campaign
    earlier = clone(campaign)
    earlier.jobs = {n: each for n, each in campaign.jobs.items() if n in found}
    earlier.credits = TOTAL.high
    later = Simulation(earlier).without_luck()
    later.characters = campaign.characters | later.characters
    later.items = campaign.items | later.items
    return later


def alone(campaign: Campaign, job: Job) -> IsolatedJob:
    then = once_its_turn_comes(campaign, job)
    rules, task, worker = campaign.rules, campaign.task_of(job), then.characters[job.who]
    kit = attempt.optional_kit(campaign, job, task)
    has_kit = kit and (
        GameState(campaign).can_use(job, kit)
        # A job that lists the kit among its tools waits for it.
        or kit in (job.tools or ())
    )
    tools = (kit,) if has_kit else ()
    worker = Character(
        job.who, "", worker.tech_level, worker.education, tools, skills=worker.skills
    )
    job, bare = clone(job), Campaign(seed=0, credits=TOTAL.high, rules=rules)
    job.name = job.note = job.gm_note = job.design = ""
    job.number = job.place = job.worked = job.taken_up = 0
    job.after = job.holding = ()
    bare.characters, bare.presets = {job.who: worker}, campaign.presets
    item = then.items.get(job.item)
    bare.items = {item.name: item} if item else {}
    if blocks.item_block(bare, job, task):
        job.item, bare.items = "", {}
    return IsolatedJob(rules, repr((job, worker, item, campaign.presets)), bare, job)


@lru_cache(maxsize=512)
def solve(case: IsolatedJob) -> Odds:
    campaign, job = case.campaign, case.job
    block = blocks.skill_block(GameState(campaign), job, campaign.task_of(job))
    if block and not job.stretch:
        return Odds(blocked=str(block))
    if block:
        # The roll in hand stands, but no other could follow it.
        job.repeat = False
    return Chain(campaign, job).odds()
