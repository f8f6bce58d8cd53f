"""The odds of one job, as the GM sees them.

Dice that are already thrown or typed stand, so a started job's odds are for its remaining work.
Decisions take their presets or defaults. The job is assumed to get whatever it is waiting for.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from tracker.engine import present
from tracker.engine.document.reading import read_document
from tracker.engine.errors import Problem, Refusal
from tracker.engine.forecasting import projection
from tracker.engine.forecasting.chain import Chain, Odds
from tracker.engine.forecasting.simulation import Simulation
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Job, JobState, Order
from tracker.engine.normalise import normal_skill
from tracker.engine.resolution import needs, routines, tasks, work
from tracker.engine.resolution.tasks import KNOWN_FAULT, task_of
from tracker.engine.rules.schema import Outcome, Rules
from tracker.engine.validation.skills import fixed_sides
from tracker.engine.values import fields
from tracker.engine.values.fields import TOTAL, Values, changed, clone
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import keyword, pick, title

WORKER, ITEM = "the worker", "the item"
ITEM_KEYS = ("hp", "max_hp", "value", "size")
SKILL_KEYS = {100: ("rating",), 20: ("bonus", "ranks")}
PLAIN_CHECK_DC = 15
LEAST_PROJECTED = 12
"""At least this many possible workers for a job are shown with the time when they would finish."""
MOST_JOBS_PROJECTED = 3000
"""More workers get a finishing time until this many jobs have been simulated for them in all."""


@dataclass(frozen=True)
class IsolatedJob:
    """A job in a campaign that is cut down to what affects the job's odds.

    It is the key of the cache of odds, so jobs that are alike are worked out once.
    """

    rules: Rules
    key: str
    campaign: Campaign = field(compare=False)
    job: Job = field(compare=False)


def after_earlier_jobs(campaign: Campaign, job: Job) -> Campaign:
    """The campaign as it will be once the jobs that `job` waits for have all succeeded."""
    awaited = list(job.order.after)
    if (
        job.order.item
        and job.order.item not in campaign.items
        and not task_of(campaign, job).creates
    ):
        for each in campaign.open_jobs():
            if each.order.item == job.order.item and task_of(campaign, each).creates:
                awaited.append(each.number)
                break
    found: set[int] = set()
    while awaited:
        if (number := awaited.pop()) not in found:
            found.add(number)
            if campaign.jobs[number].is_open:
                awaited += campaign.jobs[number].order.after
    if job.started is not None or not any(campaign.jobs[number].is_open for number in found):
        return campaign
    earlier = clone(campaign)
    earlier.jobs = {
        n: changed(each, order=changed(each.order, uses={}, purse=PARTY))
        for n, each in campaign.jobs.items()
        if n in found
    }
    earlier.credits, earlier.timed = TOTAL.high, {}
    later = Simulation(earlier).without_luck()
    later.characters = campaign.characters | later.characters
    later.items = campaign.items | later.items
    later.inactive = {id: each for id, each in campaign.inactive.items() if id not in later.items}
    return later


def isolated(campaign: Campaign, job: Job) -> IsolatedJob:
    then, order, kit = after_earlier_jobs(campaign, job), job.order, task_of(campaign, job).kit
    # A job that lists the kit among its tools waits for it.
    has_kit = kit and (GameState(campaign).can_use(job, kit) or kit in (order.tools or ()))
    sheet, tools = then.characters[order.who], (kit,) if has_kit else ()
    worker = Character(
        sheet.name, tech_level=sheet.tech_level, education=sheet.education, tools=tools, id=sheet.id
    )
    worker.skills = sheet.skills
    parts_in_hand = job.parts_in_hand + task_of(campaign, job).worth_of_uses(campaign, job)
    order = changed(
        order,
        name="",
        note="",
        gm_note="",
        design=0,
        after=(),
        uses={},
        makes={},
        pays=0,
        routine=False,
        purse=PARTY,
        until=None,
    )
    job = changed(
        job, order=order, number=0, place=0, worked=0, taken_up=0, holding=(), result=None
    )
    job.parts_in_hand = parts_in_hand
    bare = Campaign(seed=0, credits=TOTAL.high, rules=campaign.rules, presets=campaign.presets)
    bare.put(worker)
    others = []
    for id in (*order.companions, order.patient):
        if them := then.characters.get(id):
            others.append(Character(them.name, id=id, skills=them.skills))
            # A patient who is away stays away, and everyone else is taken to be present.
            if id == order.patient and campaign.characters[id].is_away(campaign.clock):
                others[-1].away = TOTAL.high
    for each in others:
        bare.put(each)
    if item := then.any_item(order.item):
        bare.put(clone(item))
        if task_of(bare, job).item_problem(bare):
            job.order = changed(order, item=0)
    return IsolatedJob(bare.rules, repr((job, worker, others, item, campaign.presets)), bare, job)


@lru_cache(maxsize=512)
def solve(case: IsolatedJob) -> Odds:
    campaign, job = case.campaign, case.job
    block = needs.Worker().block(GameState(campaign), job, task_of(campaign, job))
    if block and not job.stretch:
        return Odds(blocked=str(block))
    if block:
        # The pending roll stands, but no other could follow it.
        job.order = changed(job.order, repeat=False, successes=0)
    return Chain(campaign, job).odds()


def odds_of(campaign: Campaign, job: Job) -> Odds:
    return solve(isolated(campaign, job))


class BandOutcome(NamedTuple):
    name: str
    low: int
    high: int
    outcome: Outcome
    """The outcome of a roll from `low` to `high`, if any decision takes its default."""


def next_bands(campaign: Campaign, job: Job) -> list[BandOutcome]:
    """The ranges of faces on a job's next check, each with its outcome.

    The list is empty if the job has rolled already, needs no check, or can't be attempted.
    """
    task = task_of(campaign, job)
    check = None if job.stretch else task.check(GameState(campaign), job)
    if check is None or task.die.impossible(job.order, check):
        return []
    found = []
    for name, low, high in task.die.bands(task.rules, task.rule, check):
        roll = task.judge(("check", check), low, "rolled")
        outcome = work.default_option(campaign, job, *task.outcomes(campaign, (roll,)))
        found.append(BandOutcome(name, low, high, outcome))
    return found


class WorkerOdds(NamedTuple):
    who: int
    p_done: float
    finish: int | None
    """When this worker would finish the job with average luck, or None if they never would."""
    is_projected: bool = True
    """False if `finish` is None only because it was not worked out, to save time."""


def worker_odds(campaign: Campaign, job: Job, key: str = "who") -> list[WorkerOdds]:
    """The chance and finishing time of a job with each character who could take a role in it.

    `key` is the role: `who`, `helpers` or `teacher`. The best chance comes first. Each finishing
    time takes a run of the queue, so in a large campaign the worst candidates get only a chance.
    """
    found: list[WorkerOdds] = []
    if key == "who":
        able = present.able_workers(campaign, job)
        orders = {who: changed(job.order.without(who), who=who) for who in able}
    else:
        orders = present.able_companions(campaign, job, key)

    def chance(who: int) -> float:
        return odds_of(campaign, changed(job, order=orders[who], stretch=None, asking="")).p_done

    candidates = list(orders)
    most = max(LEAST_PROJECTED, MOST_JOBS_PROJECTED // max(1, len(campaign.open_jobs())))
    if len(candidates) > most:
        candidates.sort(key=lambda who: (who not in job.order.people, -chance(who)))
        found += [WorkerOdds(who, chance(who), None, False) for who in candidates[most:]]
    for who in candidates[:most]:
        trial = changed(campaign, jobs=campaign.jobs | {job.number: job}).copy()
        theirs, game = trial.jobs[job.number], GameState(trial, quiet=True)
        if key != "who":
            work.change_order(trial, theirs, orders[who])
            if theirs.state is JobState.WORKING and who not in job.order.people:
                work.release(game, theirs)
        elif who != job.order.who and not job.at_once:
            routines.hand_over(game, theirs, who)
        if theirs.state is JobState.PAUSED:
            theirs.state = JobState.QUEUED
        finish = projection.projected(trial).jobs[job.number].ended
        found.append(WorkerOdds(who, odds_of(trial, theirs).p_done, finish))
    return sorted(found, key=lambda each: (-each.p_done, each.finish is None, each.finish))


def typical_job(campaign: Campaign, who: int, skill: str, focus: str) -> Job:
    known = campaign.rules.tasks_of[skill]
    name = "repair" if "repair" in known else "check"
    grade = next(iter(known[name].grades), "")
    needs_dc = "dc" in tasks.DIE_SYSTEMS[known[name].sides].options and not grade
    time, dc = None if grade else campaign.context.day, PLAIN_CHECK_DC if needs_dc else None
    return Job(Order(name, who, name, skill, grade, time=time, dc=dc, focus=focus))


def example_job(
    setting: Campaign, skill: str, task: str, values: Values, *, kit: bool = True
) -> tuple[Campaign, Job]:
    """Build a campaign with one worker and one job, for odds that are asked for without a job.

    It has the rules of `setting`. `values` holds the typed options for the worker's skill, the item
    and the job.
    """
    setting, order, skill = clone(setting), dict(values), keyword(skill)
    if fixed_sides(setting, skill) is None and order.keys() & {"rating", "bonus"}:
        normal_skill(setting, skill, D100Skill(0) if "rating" in order else D20Skill(0))
    rules = setting.rules
    skill = pick("skill", skill, rules.skills)
    task = pick(f"{title(skill)} task", keyword(task), rules.tasks_of[skill])
    sides, does = rules.skills[skill].sides, rules.tasks_of[skill][task].does
    score = take_score(order, skill, sides)
    if sides == 20 and does == "make":
        score.setdefault("ranks", order.get("level", rules.items.level))
    items = []
    if order.keys() & {"remove", "hp", "max_hp"} or (does == "mend" and order.keys() & ITEM_KEYS):
        items.append(take_item(order, is_repaired=does == "mend"))
        order["item"] = ITEM
    tools = [rules.skills[skill].kit] if kit and rules.skills[skill].kit else []
    head = fields.write(setting)
    document = {
        "campaign": {key: head[key] for key in ("shift", "presets") if key in head},
        "rules": setting.house_rules,
        "characters": [{"name": WORKER, "tools": tools, "skills": {skill: score}}],
        "items": items,
        "jobs": [order | {"name": task, "who": WORKER, "skill": skill, "task": task}],
    }
    try:
        campaign = read_document(document).campaign
    except Refusal as refusal:
        raise Refusal(
            Problem((f"--{place[-1].replace('_', '-')}",), cause)
            for place, cause in refusal.problems
        ) from None
    return campaign, campaign.jobs[1]


def take_score(options: dict[str, Any], skill: str, sides: int) -> dict[str, Any]:
    """Take the worker's skill out of the typed options."""
    score = {key: options.pop(key) for key in SKILL_KEYS[sides] if key in options}
    needed = SKILL_KEYS[sides][0]
    has_another = any(key in options for keys in SKILL_KEYS.values() for key in keys)
    if needed not in score or has_another:
        raise Refusal(f"{title(skill)} is a d{sides} skill. Give --{needed}, and no other score.")
    return score


def take_item(options: dict[str, Any], *, is_repaired: bool) -> dict[str, Any]:
    """Take the item out of the typed options. It has whatever the job is to remove from it."""
    item = {key: options.pop(key) for key in ITEM_KEYS if key in options}
    if is_repaired and "hp" not in item and "remove" not in options:
        raise Refusal("it is missing. A repair's parts depend on the HP that are left.", "--hp")
    faults, conditions = [], []
    if options.get("remove") == KNOWN_FAULT:
        faults.append({"hidden": False})
    elif "remove" in options:
        conditions.append(options["remove"])
    return item | {"name": ITEM, "conditions": conditions, "faults": faults}


def d100_bands(campaign: Campaign, job: Job) -> list[BandOutcome]:
    """The bands of a job's next roll if that is a d100, and otherwise none."""
    check = present.current_check(GameState(campaign), job)
    return next_bands(campaign, job) if check and check.sides == 100 else []
