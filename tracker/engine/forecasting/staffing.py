"""Who could do a job."""

from tracker.engine.errors import Refusal
from tracker.engine.fields import clone
from tracker.engine.game import with_tools_free
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution import attempt, blocks
from tracker.engine.validation import orders


def can_do(campaign: Campaign, job: Job, who: str) -> bool:
    """Whether they have the skill and ranks, and the tools once the shared ones come free."""
    job = clone(job)
    job.who, job.holding = who, ()
    try:
        orders.verify_order(campaign, job)
    except Refusal:
        return False
    game, task = with_tools_free(campaign), campaign.task_of(job)
    return not blocks.skill_block(game, job, task) and all(
        any(game.can_use(job, tool) for tool in need)
        for need in attempt.tools_needed(campaign, job, task)
    )


def able(campaign: Campaign, job: Job) -> list[str]:
    """Its own worker is always among them."""
    names = (each.name for each in campaign.crew())
    return [who for who in names if who == job.who or can_do(campaign, job, who)]
