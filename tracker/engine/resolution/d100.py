"""Mechanics: the Rating, its bands, and what each band leads to."""

from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from tracker.engine.clock import scale_up
from tracker.engine.events import Check, Roll
from tracker.engine.model import Campaign, D100Skill, Job
from tracker.engine.names import match, title
from tracker.engine.ruleset.rules import D100Rules, Outcome, Rules, Task

SUCCESSES = ("critical", "quick", "success")


def own_terms(rules: D100Rules, name: str, skill: D100Skill, focus: str) -> dict[str, int]:
    """The own Rating for a focus, as the terms that make it."""
    best = {title(name): skill.rating}
    if not focus:
        return best
    if specific := match(focus, skill.specifics):
        best[f"Specific {specific}"] = skill.specifics[specific]
        if not skill.trained and (over := sum(best.values()) - rules.self_taught_cap) > 0:
            best["self-taught cap"] = -over
    speciality = match(focus, skill.specialities)
    if speciality and skill.specialities[speciality] > sum(best.values()):
        return {f"Speciality {speciality}": skill.specialities[speciality]}
    return best


def check(campaign: Campaign, job: Job) -> Check:
    rules, worker = campaign.rules.d100, campaign.characters[job.who]
    skill = worker.skills[job.skill]
    assert isinstance(skill, D100Skill)
    terms = own_terms(rules, job.skill, skill, job.focus)
    own = sum(terms.values())
    if worker.education:
        terms["education"] = worker.education
    level = job.tech_level
    if level is None and (item := campaign.items.get(job.item)):
        level = item.tech_level
    if level is not None and worker.tech_level is not None and level > worker.tech_level:
        terms["Tech-Level"] = (worker.tech_level - level) * rules.tech_level_penalty
    if job.modifier:
        terms["modifier"] = job.modifier
    return Check(job.skill, 100, own, sum(terms.values()), None, terms)


def band_of(rules: D100Rules, rating: int, die: int, *, near_miss: bool) -> str:
    if die >= rules.fumble_from:
        return "fumble"
    if die <= scale_up(rating, rules.critical_share):
        return "critical"
    if die < scale_up(rating, rules.quick_share):
        return "quick"
    if die <= rating:
        return "success"
    if near_miss and die <= rating + rules.near_miss:
        return "near_miss"
    return "bad_failure" if die >= scale_up(rating, rules.bad_failure_times) else "failure"


@lru_cache(maxsize=1024)
def bands(rules: D100Rules, rating: int, near_miss: bool) -> tuple[tuple[str, int, int], ...]:
    """Each band that can come up, with its first and last face."""
    runs = groupby(range(1, 101), lambda die: band_of(rules, rating, die, near_miss=near_miss))
    return tuple((band, (faces := list(run))[0], faces[-1]) for band, run in runs)


def judge(rules: D100Rules, task: Task, purpose: str, check: Check, die: int, source: str) -> Roll:
    for band, low, high in bands(rules, check.score, task.near_miss):
        if die <= high:
            return Roll(purpose, die, source, band, low, high, "", check)
    raise ValueError(f"{die} is not on a d100")


def table_for(rules: D100Rules, task: Task, roll: Roll) -> str:
    if roll.band in task.expert and roll.check and roll.check.own >= rules.expert_from:
        return task.expert[roll.band]
    return task.outcomes.get(roll.band, roll.band)


def may_notice(rules: D100Rules, task: Task, roll: Roll) -> bool:
    """Whether a second roll follows, to notice the fault."""
    if roll.band in SUCCESSES or not roll.check or roll.check.own < rules.notice_from:
        return False
    return any(row.noticeable for row in rules.outcomes[table_for(rules, task, roll)].values())


def outcomes(rules: Rules, task: Task, rolls: tuple[Roll, ...]) -> tuple[str, dict[str, Outcome]]:
    """The table that the rolls lead to, and its options."""
    table = table_for(rules.d100, task, rolls[0])
    options = rules.d100.outcomes[table]
    if table == "critical" and rules.d100.critical_stacks_with_quick:
        quick = next(iter(rules.d100.outcomes["quick"].values())).time
        options = {
            name: replace(row, time=round(row.time * quick, 9)) for name, row in options.items()
        }
    noticed = len(rolls) > 1 and rolls[1].band in SUCCESSES
    if noticed or not rules.items.faults_start_hidden:
        options = {name: replace(row, known=True) for name, row in options.items()}
    return table, options
