"""Why a job can't run."""

from typing import NamedTuple

from tracker.engine.errors import listed
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution import attempt, d20
from tracker.engine.ruleset.rules import Task

Key = int | str | None
"""What a blocked job watches: a job's number, an item's or worker's name, or the shared tools."""
SHARED_TOOLS: Key = None

REASONS = {
    "after": "after {0}",
    "after_failure": "after {0}, which {1}: retry that or edit the link",
    "no_item": "{0} doesn't exist yet",
    "destroyed": "{0} is destroyed",
    "exists": "{0} already exists",
    "design_fault": "the design {0} has a known fault: rectify it or go ahead",
    "design_thought_fixed": "the players think {0} is rectified, and it isn't: go ahead or reveal it",
    "research": "needs research on {0} first",
    "tool": "no {0}",
    "tool_in_use": "no {0}: {1} has it",
    "credits": "needs {0:,} credits, and the purse has {1:,}",
    "rating": "the effective Rating is {0}, and must be at least 1",
    "ranks": "{0} has {1} ranks, and level {2} needs {2}",
    "hopeless": "it can't succeed: the best total is {0}, against DC {1}",
}
BARS_A_ROLL = ("credits", "rating", "ranks", "hopeless")
AWAITS_WORK_ON_AN_ITEM = (
    "no_item",
    "destroyed",
    "design_fault",
    "design_thought_fixed",
    "research",
)


class Block(NamedTuple):
    cause: str
    facts: tuple[object, ...]
    watches: tuple[Key, ...]

    def __str__(self) -> str:
        return REASONS[self.cause].format(*self.facts)


def blocker(game: GameState, job: Job) -> Block | None:
    campaign = game.campaign
    task = campaign.task_of(job)
    for number in job.after:
        if not (earlier := campaign.jobs[number]).looks_finished:
            if earlier.is_open:
                return Block("after", (earlier.label,), (number,))
            fate = {"": "was cancelled", "faulty": "is faulty"}.get(earlier.result, "failed")
            return Block("after_failure", (earlier.label, fate), ())
    if block := item_block(campaign, job, task) or (job.design and design_block(campaign, job)):
        return block
    for choices in attempt.tools_needed(campaign, job, task):
        for tool in choices:
            if game.can_use(job, tool):
                break
        else:
            holders = [other.who for tool in choices for other in game.holders.get(tool, ())]
            cause = "tool_in_use" if holders else "tool"
            return Block(cause, (listed(choices), holders[0] if holders else ""), (SHARED_TOOLS,))
    if job.stretch:
        return None
    price = attempt.price(campaign, job, task)
    if attempt.cut_short(campaign, job, task, price):
        return None
    if block := skill_block(game, job, task):
        return block
    if price and (due := sum(price.values())) > campaign.credits:
        return Block("credits", (due, campaign.credits), (job.item,))
    return None


def item_block(campaign: Campaign, job: Job, task: Task) -> Block | None:
    if not job.item:
        return None
    item, cause = campaign.items.get(job.item), ""
    if job.item in campaign.characters[job.who].stalled and task.does in ("design", "research"):
        cause = "research" if task.creates else ""
    elif item is None:
        cause = "" if task.creates else "no_item"
    elif not item.hp:
        cause = "" if task.creates else "destroyed"
    elif task.creates and not (task.converts or task.does == item.kind == "design"):
        cause = "exists"
    return Block(cause, (job.item,), (job.item,)) if cause else None


def design_block(campaign: Campaign, job: Job) -> Block | None:
    design = campaign.items.get(job.design)
    if design is None or not design.hp:
        cause = "destroyed" if design else "no_item"
    elif job.started is None and not job.go_ahead and design.has_known_fault:
        believed_sound = all(fault.hidden or fault.thought_fixed for fault in design.faults)
        cause = "design_thought_fixed" if believed_sound else "design_fault"
    else:
        return None
    return Block(cause, (job.design,), (job.design,))


def skill_block(game: GameState, job: Job, task: Task) -> Block | None:
    campaign, watches = game.campaign, (job.item, job.who, SHARED_TOOLS)
    if task.sides == 20 and task.creates and (spare := d20.spare_ranks(campaign, job, task)) < 0:
        level = d20.level_of(campaign, job, task)
        return Block("ranks", (job.who, level + spare, level), watches)
    check = attempt.check(game, job, task) if task.sides == 100 or job.repeat else None
    if check is None:
        return None
    if check.dc is None:
        return Block("rating", (check.score,), watches) if check.score < 1 else None
    best = (job.take or check.sides) + check.score
    return Block("hopeless", (best, check.dc), watches) if best < check.dc else None
