"""The odds of one job, as the GM sees them.

Dice already thrown or typed stand, so a started job's odds are those of what is left of it.
Decisions take their presets or defaults. Whatever the job waits for is taken to have come.
"""

from textwrap import shorten
from typing import NamedTuple

from tracker.engine.clock import HOUR, MINUTE, duration
from tracker.engine.fields import clone
from tracker.engine.forecasting import branches, staffing
from tracker.engine.forecasting.chain import Odds
from tracker.engine.forecasting.isolation import alone, solve
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.reports import outlook
from tracker.engine.resolution import d100
from tracker.engine.resolution.work import hand_over
from tracker.engine.ruleset.rules import RESULTS, Outcome

LINE_WIDTH, LONGEST_LABEL = 76, 28
PLAIN_CHECK_DC = 15


def odds_of(campaign: Campaign, job: Job) -> Odds:
    return solve(alone(campaign, job))


class Band(NamedTuple):
    name: str
    low: int
    high: int
    outcome: Outcome
    """What it leads to by default."""


def next_bands(campaign: Campaign, job: Job) -> list[Band]:
    """The bands of the job's next d100 roll; none if it has rolled, or rolls no d100."""
    rules, task = campaign.rules, campaign.task_of(job)
    if job.stretch or task.sides != 100 or (check := d100.check(campaign, job)).score < 1:
        return []
    found = []
    for name, low, high in d100.bands(rules.d100, check.score, task.near_miss):
        roll = d100.judge(rules.d100, task, "check", check, low, "rolled")
        outcome = branches.default_of(campaign, job, *d100.outcomes(rules, task, (roll,)))
        found.append(Band(name, low, high, outcome))
    return found


def percent(chance: float) -> str:
    """Only what is certain reads 0% or 100%."""
    if 1e-12 < chance <= 0.005 or 0.995 <= chance < 1 - 1e-12:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def points(margin: float) -> str:
    return f"±{margin * 100:.{1 if margin < 0.0095 else 0}f}"


def roughly(seconds: float) -> str:
    unit = HOUR if seconds >= 10 * HOUR else MINUTE if seconds >= 10 * MINUTE else 1
    return duration(round(seconds / unit) * unit)


def odds_line(campaign: Campaign, job: Job) -> str:
    return in_one_line(odds_of(campaign, job), job)


def in_one_line(odds: Odds, job: Job) -> str:
    if odds.blocked:
        return f"No chance: {odds.blocked}"[:LINE_WIDTH]
    chances = [f"{result} {percent(p)}" for result in RESULTS if (p := odds.chance(result))]
    chances[0] += f" {points(odds.margin)}" if odds.runs else ""
    mean, half, most = map(roughly, (odds.mean_time, odds.time_50, odds.time_90))
    time = mean if mean == half == most else f"mean {mean}, 50% ≤{half}, 90% ≤{most}"
    cost = [f"{odds.mean_cost:,.0f} cr"] if odds.mean_cost else []
    line = " · ".join((", ".join(chances), time + " left" * (job.started is not None), *cost))
    tight = line if len(line) <= LINE_WIDTH else line.replace(", ", " ").replace(" left", "")
    return tight if len(tight) <= LINE_WIDTH else tight[: LINE_WIDTH - 1] + "…"


class WorkerOdds(NamedTuple):
    who: str
    p_done: float
    finish: int | None
    """As the queue's due times: if every roll to come is a plain success. None if never."""


def candidates(campaign: Campaign, job: Job) -> list[WorkerOdds]:
    """Everyone who could do the job, the likeliest first."""
    found = []
    for who in staffing.able(campaign, job):
        trial = clone(campaign)
        trial.jobs = campaign.jobs | {job.number: job}
        trial = trial.copy()
        theirs = trial.jobs[job.number]
        if who != job.who and not job.at_once:
            hand_over(GameState(trial, quiet=True), theirs, who)
        theirs.state = "queued" if theirs.state == "paused" else theirs.state
        finish = outlook.projected(trial).jobs[job.number].ended
        found.append(WorkerOdds(who, odds_of(trial, theirs).p_done, finish))
    return sorted(found, key=lambda each: (-each.p_done, each.finish is None, each.finish))


def typical_job(campaign: Campaign, who: str, skill: str, focus: str) -> Job:
    tasks = campaign.rules.tasks_of[skill]
    name = "repair" if "repair" in tasks else next(iter(tasks))
    task, job = tasks[name], Job(name, who, name, skill, focus=focus)
    job.grade = next(iter(task.grades), "")
    job.time = None if task.grades else campaign.units.day
    job.dc = PLAIN_CHECK_DC if task.sides == 20 and not task.grades else None
    return job


def skill_odds_line(campaign: Campaign, who: str, skill_name: str, focus: str = "") -> str:
    """The chance of `done` on a typical task, in the focus too, and on their next jobs."""
    if skill_name not in (worker := campaign.character(who)).skills:
        return ""
    typical = typical_job(campaign, worker.name, skill_name, "")
    shown = [
        (f"a typical {typical.task}" + (f" at DC {typical.dc}" if typical.dc else ""), typical)
    ]
    if focus:
        shown.append((f"one in {focus}", typical_job(campaign, worker.name, skill_name, focus)))
    theirs = [
        (shorten(job.label, LONGEST_LABEL, placeholder="…"), job)
        for job in campaign.open_jobs()
        if (job.who, job.skill) == (worker.name, skill_name)
        and campaign.task_of(job).sides
        and not job.stretch
    ]
    chances = (
        f"{what} {percent(odds_of(campaign, job).p_done)}" for what, job in shown + theirs[:2]
    )
    return f"done on {', '.join(chances)}"
