"""What the forms suggest: a worker for a job, and a routine for someone who is idle."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from tracker.engine import present
from tracker.engine.errors import Refusal
from tracker.engine.forecasting import odds, projection
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Item, Job, Order
from tracker.engine.repairs import assumed_values
from tracker.engine.resolution.tasks import KNOWN_FAULT, task_for
from tracker.engine.validation import orders
from tracker.engine.values.clock import DAY
from tracker.engine.values.fields import changed

BROKEN_SHIFTS = 2
"""The shifts suggested for a job on a broken item, if no rule gives a time. Other jobs get one."""
USUAL_TOTAL = 10
"""A suggested routine with fixed pay earns as much as the `earn` task does on this d20 total."""


class Estimate(NamedTuple):
    """The working time and the cost that a worker needs for one success, failures included."""

    who: int
    time: float
    cost: float


def usual_shifts(campaign: Campaign, item: Item | None) -> int:
    return BROKEN_SHIFTS if item and item.state(campaign.rules) == "broken" else 1


def usual_order(
    campaign: Campaign, worker: Character, name: str, item: Item | None
) -> Order | None:
    """An order for a worker to do the task `name` until it succeeds, or None if they can't."""
    skills = orders.skills_for(campaign.rules, worker, name)
    if not skills:
        return None
    order = Order(name, worker.id, name, skills[0], item=item.id if item else 0)
    if (task := task_for(campaign.rules, order)) is None:
        return None
    options = task.options()
    order = changed(order, repeat="repeat" in options)
    if not task.rule.grades:
        usual = usual_shifts(campaign, item) * campaign.context.day
        time = assumed_values(campaign, order).get("time", usual)
        order = changed(order, time=time, dc=odds.PLAIN_CHECK_DC if "dc" in options else None)
    if item and "remove" in options and item.hp == item.max_hp and item.has_known_fault:
        order = changed(order, remove=KNOWN_FAULT)
    with suppress(Refusal):
        return orders.valid_order(campaign, order)
    return None


def estimates(
    campaign: Campaign, crew: Iterable[Character], task: str, item: Item | None
) -> list[Estimate]:
    """The time and cost that each of the crew would need for a task. No NPC is suggested.

    Exact odds are slow, so workers with a lower score than one who is far too slow are left out.
    """
    game, limit = GameState(campaign), campaign.rules.crew.suggestion_limit
    able = (usual_order(campaign, each, task, item) for each in crew if not each.is_npc)
    jobs = [Job(order) for order in able if order]

    def score(job: Job) -> int:
        check = present.current_check(game, job)
        return check.score if check else 0

    found, exhausted = list[Estimate](), set[str]()
    for job in sorted(jobs, key=score, reverse=True):
        who, skill = job.order.who, job.order.skill
        # Whoever made an item is quicker at it than their score says.
        if skill in exhausted and not (item and item.crafted_by == who):
            continue
        chances = odds.odds_of(campaign, job)
        if done := chances.p_done:
            found.append(Estimate(who, chances.mean_time / done, chances.mean_cost / done))
            if found[-1].time > limit * min(each.time for each in found):
                exhausted.add(skill)
    return found


def good_enough(campaign: Campaign, found: list[Estimate]) -> list[Estimate]:
    """The estimates that are nearly the quickest and, among those, nearly the cheapest."""
    if not found:
        return []
    limit = campaign.rules.crew.suggestion_limit
    least_time = min(each.time for each in found)
    quick = [each for each in found if each.time <= limit * least_time]
    least_cost = min(each.cost for each in quick)
    return [each for each in quick if each.cost <= limit * least_cost]


class Workload:
    """Tracks when each of the crew is next free, while jobs are shared out among them."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.free_at: dict[int, float] = {
            each.id: max(campaign.clock, campaign.back_at(each)) for each in campaign.crew()
        }
        future = projection.projected(campaign)
        for job in campaign.open_jobs():
            if not job.order.routine and (end := future.jobs[job.number].ended):
                for who in job.order.people:
                    self.free_at[who] = max(self.free_at[who], end)

    def finish(self, estimate: Estimate) -> float:
        return self.free_at[estimate.who] + estimate.time / self.campaign.context.day * DAY

    def assign(self, found: list[Estimate]) -> int | None:
        """Pick the good enough worker who would finish a job soonest, and book their time."""
        best = min(good_enough(self.campaign, found), key=self.finish, default=None)
        if best is None:
            return None
        self.free_at[best.who] = self.finish(best)
        return best.who


def worker_for(campaign: Campaign, task: str, item: Item | None = None) -> int | None:
    return Workload(campaign).assign(estimates(campaign, campaign.crew(), task, item))


def can_price_repair(campaign: Campaign, worker: Character, item: Item) -> bool:
    """Whether a worker can repair an item at a known cost. Parts need the item to have a value."""
    order = usual_order(campaign, worker, "repair", item)
    task = task_for(campaign.rules, order) if order else None
    return task is not None and (item.value is not None or not task.has_parts)


def repairers_for(campaign: Campaign, items: Iterable[Item]) -> dict[int, int]:
    """Suggest a worker for each item that someone can repair, as item id to character id.

    The most damaged items get their workers first.
    """
    workload, chosen = Workload(campaign), {}
    for item in sorted(items, key=lambda each: each.hp / each.max_hp):
        crew = [each for each in campaign.crew() if can_price_repair(campaign, each, item)]
        if who := workload.assign(estimates(campaign, crew, "repair", item)):
            chosen[item.id] = who
    return chosen


def routine_for(campaign: Campaign, worker: Character) -> Order:
    """Suggest a weekly paid routine for a character: `earn` if they can, else a paid check."""
    rules = campaign.rules
    week = campaign.context.day * rules.time.week
    order = Order("Paid work", worker.id, "other", time=week, routine=True)
    pay = round(USUAL_TOTAL * rules.crew.weekly_pay)
    # A check pays only when it succeeds, which is about half the time.
    for task, pays in (("earn", 0), ("check", 2 * pay)):
        if skills := orders.skills_for(rules, worker, task):
            best = max(skills, key=lambda name: worker.skills[name].score)
            return changed(order, task=task, skill=best, pays=pays)
    return changed(order, pays=pay)
