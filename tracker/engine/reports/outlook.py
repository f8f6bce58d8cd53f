"""Where things stand and where they are heading. Nothing here changes the campaign."""

from typing import NamedTuple

from tracker.engine.clock import LONGEST_ADVANCE, duration, scale_up
from tracker.engine.dice import plain_successes
from tracker.engine.errors import listed
from tracker.engine.events import Check
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Job
from tracker.engine.names import spoken
from tracker.engine.reports import explain
from tracker.engine.resolution import attempt, d100, work
from tracker.engine.resolution.blocks import Block, blocker
from tracker.engine.resolution.d20 import worker_factors
from tracker.engine.resolution.tick import advance
from tracker.engine.ruleset.rules import Task


class Standing(NamedTuple):
    state: str
    reason: str = ""
    block: Block | None = None


def standing(game: GameState, job: Job) -> Standing:
    if job.asking == work.DIE:
        return Standing("waiting", "waits for a die")
    if job.asking:
        return Standing("waiting", f"decide the {spoken(job.asking)}: {listed(work.options(job))}")
    if job.state == "queued" and (block := blocker(game, job)):
        return Standing("blocked", str(block), block)
    return Standing(job.state)


def current_check(game: GameState, job: Job) -> Check | None:
    """The check that the job runs under, or would roll now."""
    if job.stretch and job.stretch.rolls and job.stretch.rolls[0].purpose == "check":
        return job.stretch.rolls[0].check
    return attempt.check(game, job, game.campaign.task_of(job))


def time_sum(campaign: Campaign, job: Job) -> str:
    task = campaign.task_of(job)
    span, factors = attempt.time(campaign, job, task)
    factors = factors | (worker_factors(campaign, job, task) if task.sides == 20 else {})
    text = str(span) + "".join(f" x{factor:g} {why}" for why, factor in factors.items())
    if factors and not span.dice:
        text += f" = {duration(attempt.base_time(span, 1, factors))}"
    shifts = span.unit / campaign.units.day
    if shifts >= 1 and not factors and not span.dice:
        return f"{text} of work ({round(shifts, 2):g}d)"
    return f"{text} of work"


def bands_text(campaign: Campaign, rating: int, task: Task) -> str:
    short = {"critical": "crit", "failure": "fail", "bad_failure": "bad"}
    *most, (last, low, _) = (
        (short.get(band, spoken(band)), low, high)
        for band, low, high in d100.bands(campaign.rules.d100, rating, task.near_miss)
    )
    return ", ".join((*(f"{band} ≤{high}" for band, _, high in most), f"{last} {low}+"))


def arithmetic(game: GameState, job: Job) -> list[str]:
    """An open job's check, bands, time, tools and price, a line each."""
    campaign = game.campaign
    task, check = campaign.task_of(job), current_check(game, job)
    lines = [explain.check_sum(check)] if check else []
    if check and check.sides == 100 and check.score > 0:
        lines.append(bands_text(campaign, check.score, task))
    elif check and check.dc is not None:
        lines[0] += (
            f": takes {job.take}" if job.take else f": needs {max(1, check.dc - check.score)}+"
        )
    needs = [time_sum(campaign, job), *map(listed, attempt.tools_needed(campaign, job, task))]
    if not job.stretch:
        needs += [
            f"{what} {amount:,} cr" for what, amount in attempt.price(campaign, job, task).items()
        ]
    if job.spent:
        needs.append(f"{job.spent:,} cr spent")
    return [*lines, " · ".join(needs)]


def choices(job: Job) -> dict[str, str]:
    """Each option of a job's open decision, with what it would do."""
    stretch = job.stretch
    if stretch is None or job.asking == work.DIE:
        return {work.ROLL: "let the tracker roll"}
    timed = len({option.time for option in stretch.options.values()}) > 1
    return {
        name: explain.outcome_text(option)
        + (f"; takes {duration(scale_up(stretch.base, option.time))}" if timed else "")
        for name, option in stretch.options.items()
    }


def awaited_check(game: GameState, job: Job) -> Check | None:
    """The check for which a job waits for a physical die."""
    if job.asking != work.DIE or job.stretch is None:
        return None
    throw = attempt.next_throw(game, job, game.campaign.task_of(job), job.stretch.rolls)
    return throw[1] if throw and isinstance(throw[1], Check) else None


def projected(campaign: Campaign, *, credits: int | None = None) -> Campaign:
    """The campaign once its queue has run out, with each unrolled check a plain success."""
    future = campaign.copy()
    future.credits = campaign.credits if credits is None else credits
    future.reminders = ()
    game = GameState(
        future, plain_successes(campaign.rules.d100.fumble_from), auto=True, quiet=True
    )
    advance(game, campaign.clock + LONGEST_ADVANCE)
    return future


def activities(campaign: Campaign) -> dict[str, str]:
    """What each character is doing, in a few words."""
    game, doing = GameState(campaign), {}
    for job in campaign.open_jobs():
        if job.state == "working" and not job.at_once:
            doing[job.who] = job.label
    for job in campaign.open_jobs():
        if job.who not in doing and job.state == "queued" and not blocker(game, job):
            doing[job.who] = f"next: {job.label}"
    waiting = {job.who for job in campaign.open_jobs()}
    return {
        name: absence(campaign, character)
        or doing.get(name)
        or ("idle: jobs held up" if name in waiting else "idle")
        for name, character in campaign.characters.items()
    }


def is_idle(activity: str) -> bool:
    return activity.startswith("idle")


def invites_retry(job: Job) -> bool:
    return not job.is_open and job.result != "done" and not job.retried_as


def absence(campaign: Campaign, character: Character) -> str:
    if character.retired:
        return "retired"
    away = character.away or 0
    return f"away until {campaign.units.moment(away)}" if away > campaign.clock else ""
