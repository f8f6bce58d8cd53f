"""Engineering and the plain d20 skills: DCs, times, parts and what a total leads to."""

from functools import lru_cache
from math import prod

from tracker.engine.clock import Span, ratio, scale_down, scale_up
from tracker.engine.events import Check, Roll
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, D20Skill, Item, Job
from tracker.engine.names import spoken, title
from tracker.engine.ruleset.rules import Outcome, Task

KNOWN_FAULT = "fault"


def skill_of(campaign: Campaign, job: Job, name: str) -> D20Skill:
    skill = campaign.characters[job.who].skills[name]
    assert isinstance(skill, D20Skill)
    return skill


def converts(task: Task, item: Item | None) -> bool:
    return task.converts and item is not None and item.hp > 0


def model_item(campaign: Campaign, job: Job, task: Task) -> Item | None:
    """The item whose level, size and value stand in for those that the job doesn't give."""
    item = campaign.items.get(job.item)
    return None if task.creates and item and item.hp else item


def level_of(campaign: Campaign, job: Job, task: Task) -> int:
    if job.level is not None:
        return job.level
    item = model_item(campaign, job, task)
    return item.level if item else campaign.rules.items.level


def check(game: GameState, job: Job, task: Task) -> Check | None:
    campaign, grade = game.campaign, task.grades.get(job.grade)
    dc_terms: tuple[tuple[str, int], ...]
    if job.dc is not None:
        dc_terms = (("set by the GM", job.dc),)
    elif grade is None or grade.dc is None:
        return None
    else:
        level = level_of(campaign, job, task) if grade.per_level else 0
        dc_terms = grade_terms(job.grade, grade.dc, grade.per_level, level)
        for name in job.circumstances:
            dc_terms += ((f"for {spoken(name)}", task.circumstances[name]),)
    kit = campaign.rules.skills[job.skill].kit
    lacks = kit if kit and not game.can_use(job, kit) else ""
    bonus, penalty = skill_of(campaign, job, job.skill).bonus, campaign.rules.d20.no_kit_penalty
    return summed(job.skill, bonus, job.modifier, lacks, penalty, dc_terms)


@lru_cache(maxsize=1024)
def grade_terms(grade: str, dc: int, per_level: float, level: int) -> tuple[tuple[str, int], ...]:
    for_level = ((f"for level {level}", scale_down(level, per_level)),) if per_level else ()
    return ((spoken(grade), dc), *for_level)


@lru_cache(maxsize=1024)
def summed(
    skill: str, bonus: int, modifier: int, lacks: str, penalty: int, dc: tuple[tuple[str, int], ...]
) -> Check:
    terms, dc_terms = {title(skill): bonus}, dict(dc)
    if modifier:
        terms["modifier"] = modifier
    if lacks:
        terms[f"no {lacks}"] = -penalty
    return Check(skill, 20, 0, sum(terms.values()), sum(dc_terms.values()), terms, dc_terms)


def hiding_check(campaign: Campaign, job: Job) -> Check:
    bonus = skill_of(campaign, job, job.hide).bonus
    return Check(job.hide, 20, score=bonus, terms={title(job.hide): bonus})


def judge(purpose: str, check: Check, die: int, source: str) -> Roll:
    band = "" if check.dc is None else "success" if die + check.score >= check.dc else "failure"
    return Roll(purpose, die, source, band, 0, 0, "", check)


def total(roll: Roll) -> int:
    return roll.die + (roll.check.score if roll.check else 0)


def task_factors(campaign: Campaign, job: Job, task: Task) -> dict[str, float]:
    """What multiplies the time whoever works. It is part of a stretch's base time."""
    factors = {}
    if task.creates and job.time is None:
        item = model_item(campaign, job, task)
        size = job.size or (item.size if item else campaign.rules.items.size)
        if (factor := campaign.rules.d20.craft.time_by_size[size]) != 1:
            factors[size] = factor
    if job.take == 20:
        factors["take 20"] = campaign.rules.d20.take_20_time
    return factors


def worker_factors(campaign: Campaign, job: Job, task: Task) -> dict[str, float]:
    """What multiplies the time for this worker."""
    rules = campaign.rules.d20
    if (
        task.does == "mend"
        and (item := campaign.items.get(job.item))
        and item.crafted_by == job.who
    ):
        return {"own work": rules.repair.own_work_time}
    if task.creates:
        spare, by_ranks = spare_ranks(campaign, job, task), rules.craft.time_by_spare_ranks
        if reached := [ranks for ranks in by_ranks if int(ranks) <= spare]:
            return {f"{spare} spare ranks": by_ranks[max(reached, key=int)]}
    return {}


def spare_ranks(campaign: Campaign, job: Job, task: Task) -> int:
    return skill_of(campaign, job, job.skill).ranks - level_of(campaign, job, task)


def nothing_to_mend(job: Job, item: Item) -> bool:
    if not job.remove:
        return item.hp == item.max_hp
    if job.remove == KNOWN_FAULT and item.has_known_fault:
        return False
    return job.remove not in item.conditions


def parts(campaign: Campaign, job: Job, item: Item) -> tuple[int, bool]:
    """What a repair's next attempt costs, and whether that is the once-a-job price."""
    rules, value = campaign.rules.d20.repair, item.value or 0
    if item.state(campaign.rules) == "broken":
        top, bottom = ratio(rules.broken_cost)
        return -(-value * (item.max_hp - item.hp) * top // (item.max_hp * bottom)), False
    paid = job.paid_once and not rules.damaged_cost_each_attempt
    return 0 if paid else scale_up(value, rules.damaged_cost), True


def damage_dice(campaign: Campaign, job: Job, task: Task, roll: Roll) -> Span | None:
    rules = campaign.rules.d20.repair
    if task.does != "mend" or not job.item or not roll.check or roll.check.dc is None:
        return None
    return rules.damage if roll.check.dc - total(roll) >= rules.damage_margin else None


def outcome(campaign: Campaign, job: Job, task: Task, rolls: tuple[Roll, ...]) -> Outcome:
    success = not rolls or rolls[0].band != "failure"
    found = Outcome(
        "done" if success else "failed", prod(worker_factors(campaign, job, task).values())
    )
    if job.alarm and (not success or (job.electronic and not job.waive_alarm)):
        found.effect = "alarm"
    for roll in rolls:
        if roll.purpose == "hide":
            found.notice_dc = total(roll)
        elif task.does == "mend" and (item := campaign.items.get(job.item)):
            for_size = campaign.rules.d20.repair.hp_by_size[item.size]
            points = max(1, scale_down(total(roll), for_size))
            if roll.purpose == "damage":
                found.hp = -points
            elif success and not job.remove:
                found.hp = points
    return found
