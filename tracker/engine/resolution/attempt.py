"""What a job's next attempt takes and what its dice lead to, whichever the skill.

Nothing here changes the campaign: the tick, the odds and the previews all ask these functions.
"""

from tracker.engine.clock import Span, scale_up
from tracker.engine.events import Check, Roll
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution import d20, d100
from tracker.engine.ruleset.rules import Outcome, Task

Throw = tuple[str, Check | Span]
"""A die's purpose, and the check that it is for or the dice to total."""

PLAIN_WORK = {"done": Outcome("done")}


def check(game: GameState, job: Job, task: Task) -> Check | None:
    if task.sides == 100:
        return d100.check(game.campaign, job)
    return d20.check(game, job, task) if task.sides else None


def tools_needed(campaign: Campaign, job: Job, task: Task) -> list[tuple[str, ...]]:
    """Each need, as the tools of which any one will do."""
    if job.tools is not None:
        return [(tool,) for tool in job.tools]
    if task.needs_kit:
        return [(campaign.rules.skills[job.skill].kit,)]
    needs = task.grades[job.grade].needs if task.grades else ()
    return [needs] if needs else []


def optional_kit(campaign: Campaign, job: Job, task: Task) -> str:
    """The kit that a d20 check is better for, but can do without. Empty if there is none."""
    return campaign.rules.skills[job.skill].kit if task.sides == 20 else ""


def time(campaign: Campaign, job: Job, task: Task) -> tuple[Span, dict[str, float]]:
    """The next stretch's base time, and what multiplies it."""
    if job.carried:
        return Span(job.carried), {}
    span = Span(job.time) if job.time else task.grades[job.grade].time
    return span, d20.task_factors(campaign, job, task) if task.sides == 20 else {}


def base_time(span: Span, thrown: int, factors: dict[str, float]) -> int:
    seconds = span.unit * thrown
    for factor in factors.values():
        seconds = scale_up(seconds, factor)
    return seconds


def price(campaign: Campaign, job: Job, task: Task) -> dict[str, int]:
    """What leaves the purse as the next attempt starts."""
    if job.carried:
        return {}
    due = {"cost": job.cost} if job.cost and job.started is None else {}
    if task.sides != 20:
        return due
    item, parts = campaign.items.get(job.item), None
    if task.does == "mend" and item:
        if d20.nothing_to_mend(job, item):
            return {}
        parts = d20.parts(campaign, job, item)[0]
    elif task.creates and job.started is None and job.cost is None and not d20.converts(task, item):
        parts = item.value if item and job.value is None else job.value
    if parts:
        due["parts"] = parts
    return due


def cut_short(
    campaign: Campaign, job: Job, task: Task, due: dict[str, int] | None = None
) -> Outcome | None:
    """How the job ends if it makes no further attempt. `due` is its price, if that is at hand."""
    if task.sides != 20:
        return None
    item = campaign.items.get(job.item)
    if item and task.does == "mend" and d20.nothing_to_mend(job, item):
        return Outcome("done", cut_short="nothing to repair")
    if job.budget is not None:
        due = price(campaign, job, task) if due is None else due
        if job.spent + sum(due.values()) > job.budget:
            reason = f"the next attempt would pass its budget of {job.budget:,} cr"
            return Outcome("failed", cut_short=reason)
    if job.dice_used >= campaign.rules.d20.most_dice:
        return Outcome("failed", cut_short=f"gave up after {job.dice_used:,} dice")
    if item and task.set_off_by and task.set_off_by in item.conditions:
        return Outcome("failed", effect="detonation", cut_short="it went off")
    return None


def next_throw(game: GameState, job: Job, task: Task, rolls: tuple[Roll, ...]) -> Throw | None:
    """The die that this stretch still needs after `rolls`, if any."""
    campaign = game.campaign
    if not rolls:
        if first := check(game, job, task):
            return "check", first
    elif len(rolls) > 1 or rolls[0].purpose != "check":
        return None
    elif task.sides == 100:
        noticing = rolls[0].check if d100.may_notice(campaign.rules.d100, task, rolls[0]) else None
        return ("notice", noticing) if noticing else None
    elif rolls[0].band == "failure":
        damage = d20.damage_dice(campaign, job, task, rolls[0])
        return ("damage", damage) if damage else None
    return ("hide", d20.hiding_check(campaign, job)) if job.hide else None


def judge(campaign: Campaign, task: Task, throw: Throw, die: int, source: str) -> Roll:
    purpose, what = throw
    if isinstance(what, Span):
        return Roll(purpose, die, source, dice=what.text)
    if what.sides == 100:
        return d100.judge(campaign.rules.d100, task, purpose, what, die, source)
    return d20.judge(purpose, what, die, source)


def outcomes(
    campaign: Campaign, job: Job, task: Task, rolls: tuple[Roll, ...]
) -> tuple[str, dict[str, Outcome]]:
    """The name of the decision, and its options. With one option there is nothing to decide."""
    if task.sides == 100:
        return d100.outcomes(campaign.rules, task, rolls)
    if task.sides == 20:
        outcome = d20.outcome(campaign, job, task, rolls)
        return "", {outcome.result: outcome}
    return "", PLAIN_WORK


def preset(campaign: Campaign, job: Job, decision: str) -> str | None:
    return job.presets.get(decision) or campaign.presets.get(decision)
