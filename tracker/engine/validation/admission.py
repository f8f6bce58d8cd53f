"""What must hold of a job as it is entered. If it ceases to hold later, the job is only blocked."""

from tracker.engine.errors import Problems, Refusal, nearest, quote, unknown
from tracker.engine.game import GameState, with_tools_free
from tracker.engine.model import Campaign, Job
from tracker.engine.names import spoken
from tracker.engine.resolution import attempt, blocks, d20
from tracker.engine.ruleset.rules import Task

NEARLY_SPELT = 0.8


def admit(game: GameState, job: Job, coming: set[str]) -> None:
    """`coming` has the items that open jobs will create."""
    campaign, problems = game.campaign, Problems()
    task = campaign.task_of(job)
    if task.does == "research":
        coming = coming.union(campaign.characters[job.who].stalled)
    for key, name in (("item", job.item), ("design", job.design)):
        if name and name not in campaign.items and name not in coming:
            problems.add(unknown(key, name, [*campaign.items, *sorted(coming)], key).problems)
    for test in TESTS:
        with problems.at():
            test(campaign, job, task)
    problems.refuse_any()


def design_fits(campaign: Campaign, job: Job, task: Task) -> None:
    if (design := campaign.items.get(job.design)) and design.kind != "design":
        raise Refusal(f'{design.name} is not a design. Set its kind to "design".', "design")
    if job.design and job.design == job.item:
        raise Refusal(f"{job.design} can't be built from itself. Name the new item.", "item")


def may_take_its_time(campaign: Campaign, job: Job, task: Task) -> None:
    if job.take == 20 and (task.take_20 == "no" or job.alarm):
        where = "where there is an alarm" if job.alarm else f"for {spoken(job.task)}"
        raise Refusal(f"take 20 is not allowed {where}. Roll, or take 10.", "take")
    if task.take_20 == "research" and not job.research and (job.take == 20 or job.repeat):
        cause = f"to take 20 or repeat, {spoken(job.task)} needs a means of research."
        raise Refusal(cause, "research")


def condition_is_known(campaign: Campaign, job: Job, task: Task) -> None:
    """A condition that the item lacks may yet come. One that is nearly spelt is a slip."""
    if job.remove and not job.item:
        raise Refusal(f"there is no item to take {quote(job.remove)} off. Name one.", "item")
    if job.remove and (item := campaign.items.get(job.item)):
        removable = (*item.conditions, d20.KNOWN_FAULT)
        if job.remove not in removable and nearest(job.remove, removable, NEARLY_SPELT):
            raise unknown("condition", job.remove, removable, "remove")


def other_rolls_fit(campaign: Campaign, job: Job, task: Task) -> None:
    if not job.other_rolls:
        return
    thrown = [span for span in [attempt.time(campaign, job, task)[0]] if span.dice]
    if task.does == "mend":
        thrown.append(campaign.rules.d20.repair.damage)
    for total in job.other_rolls:
        if thrown and not any(span.dice <= total <= span.dice * span.sides for span in thrown):
            span = thrown[0]
            advice = f"Use {span.dice} to {span.dice * span.sides}."
            raise Refusal(f"{total} can't come from {span}. {advice}", "other_rolls")


def price_the_item(campaign: Campaign, job: Job, task: Task) -> None:
    """A repair's `value` is for an item that has none, and moves onto it."""
    item = campaign.items.get(job.item)
    if task.does == "mend" and item and job.value is not None:
        if item.value not in (None, job.value):
            cause = f"{item.name} is worth {item.value:,}, not {job.value:,}. Edit the item."
            raise Refusal(cause, "value")
        item.value, job.value = job.value, None


def within_reach(campaign: Campaign, job: Job, task: Task) -> None:
    """Enough ranks, and for a repeat some hope once the shared kit is free."""
    if job.started is not None or task.sides != 20:
        return
    block = blocks.skill_block(with_tools_free(campaign), job, task)
    if block:
        raise Refusal(f"{block}.", "level" if block.cause == "ranks" else "repeat")


TESTS = (
    design_fits,
    may_take_its_time,
    condition_is_known,
    other_rolls_fit,
    price_the_item,
    within_reach,
)
