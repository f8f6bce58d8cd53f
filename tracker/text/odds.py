"""Chances and odds in words."""

from textwrap import shorten

from tracker.engine import present
from tracker.engine.english import credits_text
from tracker.engine.forecasting.chain import Odds
from tracker.engine.forecasting.odds import odds_of, typical_job
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, Roll
from tracker.engine.resolution import progression
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import RESULTS
from tracker.engine.values.clock import HOUR, MINUTE, Context
from tracker.engine.values.fields import changed, clone

LONGEST_LABEL = 28


def percent(chance: float) -> str:
    """A chance as a whole percentage. Only a certainty reads 0% or 100%; near one, <1% or >99%."""
    if 1e-12 < chance <= 0.005 or 0.995 <= chance < 1 - 1e-12:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def points(margin: float) -> str:
    return f"±{margin * 100:.{1 if margin < 0.0095 else 0}f}"


def rounded(seconds: float) -> int:
    for unit in (HOUR, MINUTE):
        if seconds >= 10 * unit:
            return round(seconds / unit) * unit
    return round(seconds)


def chances(odds: Odds) -> str:
    if odds.blocked:
        return f"No chance: {odds.blocked}"
    found = [f"{result} {percent(p)}" for result in RESULTS if (p := odds.chance(result))]
    if odds.runs:
        found[0] += f" {points(odds.margin)}"
    return ", ".join(found)


def likely_time(odds: Odds, context: Context) -> str:
    """A job's likely working time: `usually 6h, up to 12h`, for the median and 9 tries in 10."""
    usual, most = (context.work_time(rounded(each)) for each in (odds.time_50, odds.time_90))
    if usual != most:
        return f"usually {usual}, up to {most}"
    return usual if odds.mean_time == odds.time_90 else f"usually {usual}"


def check_roll(job: Job) -> Roll | None:
    """The skill roll that an open job is working under, or that ended a closed job, if any."""
    if job.is_open:
        rolls = job.stretch.rolls if job.stretch else ()
    else:
        rolls = job.last_rolls if job.result else ()
    return next((roll for roll in rolls if roll.purpose == "check"), None)


def likely_pay(campaign: Campaign, job: Job) -> str:
    """An open `earn` job's wages in words: the mean and range, or the sum once its die is known.

    Any other job gives a blank.
    """
    task = task_of(campaign, job)
    check = present.current_check(GameState(campaign), job) if task.pays_wages else None
    if check is None:
        return ""
    roll = check_roll(job)
    next_die = job.order.take or next(iter(job.order.rolls), 0)
    die = roll.die if roll else next_die
    faces = [die] if die else range(1, check.sides + 1)
    pay = [int(task.wages(campaign, job, face + check.score)) for face in faces]
    shortest = " at its shortest" if task.time(campaign, job)[0].dice else ""
    if pay[0] == pay[-1]:
        return f"{credits_text(pay[0])}{shortest}"
    return f"about {sum(pay) / len(pay):,.0f} cr ({pay[0]:,} to {pay[-1]:,}){shortest}"


def in_brief(odds: Odds, job: Job) -> str:
    """A job's chance of success for a table's column, or `rolled` if its die has settled the
    result.
    """
    text = percent(odds.p_done)
    return "rolled" if text in ("0%", "100%") and check_roll(job) else text


def point_odds(campaign: Campaign, who: int, name: str, focus: str) -> str:
    """A typical job's chance of success before and after one more point in a skill: `52% → 53%`.

    `name` is the skill, and `focus` a Speciality or a Specific to put the point in.
    """
    worker = clone(campaign.characters[who])
    higher = changed(campaign, characters=campaign.characters | {who: worker})
    worker.skills = worker.skills | {
        name: progression.raised(campaign.rules.d100, worker.skills[name], 1, focus)
    }
    job = typical_job(campaign, who, name, focus)
    return " → ".join(percent(odds_of(each, job).p_done) for each in (campaign, higher))


def skill_odds_line(campaign: Campaign, who: str, skill_name: str, focus: str = "") -> str:
    """A line with a character's chances of success in one skill.

    It covers a typical task, one in the `focus` if that is given, and their next two unrolled jobs.
    """
    worker = campaign.character(who)
    if skill_name not in worker.skills:
        return ""
    typical = typical_job(campaign, worker.id, skill_name, "")
    label = f"a typical {typical.order.task}"
    if typical.order.dc:
        label += f" at DC {typical.order.dc}"
    shown = [(label, typical)]
    if focus:
        shown.append((f"one in {focus}", typical_job(campaign, worker.id, skill_name, focus)))
    theirs = [
        (shorten(job.label, LONGEST_LABEL, placeholder="…"), job)
        for job in campaign.open_jobs()
        if (job.order.who, job.order.skill) == (worker.id, skill_name)
        and task_of(campaign, job).die.sides
        and not job.stretch
    ]
    chances = (
        f"{what} {percent(odds_of(campaign, job).p_done)}" for what, job in shown + theirs[:2]
    )
    return f"done on {', '.join(chances)}"
