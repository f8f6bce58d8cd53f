"""Moving the clock, and answering what stops it."""

from collections.abc import Mapping, Sequence

from tracker.engine import tick, work
from tracker.engine.clock import CLOCK_TIME, LONGEST_ADVANCE, MOMENT
from tracker.engine.errors import Problems, Refusal, listed, quote
from tracker.engine.fields import LARGEST_NUMBER, Many
from tracker.engine.lookup import open_job
from tracker.engine.model import DIE, Campaign, Job
from tracker.engine.names import keyword, pick
from tracker.engine.play import Play

NEXT = "next"


def destination(campaign: Campaign, *, by: str = "", to: str = "") -> int:
    """The moment that an advance by a duration, or to a moment, makes for."""
    units, now = campaign.units, campaign.clock
    until = now + CLOCK_TIME.read(by, units) if by else MOMENT.read(to, units)
    if until <= now:
        raise Refusal(
            f"{units.moment(until, full=True)} is not after the clock, "
            f"{units.moment(now, full=True)}. To go back, undo."
        )
    if until - now > LONGEST_ADVANCE or until > LARGEST_NUMBER:
        raise Refusal(f"{quote(by or to)} is too far. The most is 100 years.")
    return until


def typed_destination(campaign: Campaign, text: str) -> int | None:
    """A duration, a moment, or `next` (None), as typed into one box."""
    if keyword(text) == NEXT:
        return None
    try:
        CLOCK_TIME.read(text, campaign.units)
    except Refusal:
        dated = campaign.calendar.months or ":" in text or keyword(text).startswith("day")
        return (
            destination(campaign, to=text)
            if dated and text.strip()
            else destination(campaign, by=text or " ")
        )
    return destination(campaign, by=text)


def advance(play: Play, until: int | None) -> str:
    """Advance to a moment, or with None to the next end of a job. Gives the reason for stopping."""
    if until is not None:
        return tick.advance(play, until)
    horizon = min(play.campaign.clock + LONGEST_ADVANCE, LARGEST_NUMBER)
    trial = Play(play.campaign.copy(), auto=True, quiet=True)
    was_open = trial.campaign.open_jobs()
    tick.advance(trial, horizon, to_next_end=True)
    if all(job.is_open for job in was_open):
        raise Refusal(
            "no job can end: each one is blocked or paused."
            if was_open
            else "no job can end: the queue is empty."
        )
    if play.auto and trial.campaign.clock in (play.campaign.clock, horizon):
        # An answer may itself end a job, and then the clock has no need to move.
        asked = [job for job in play.campaign.open_jobs() if job.asking]
        tick.advance(play, play.campaign.clock, short_of_it=True)
        if any(not job.is_open for job in asked):
            return tick.JOB_ENDED
    return tick.advance(play, horizon, to_next_end=True)


def decide(play: Play, reference: int | str, option: str) -> None:
    job = open_job(play, reference)
    if not job.asking:
        waiting = [each.label for each in play.campaign.open_jobs() if each.asking]
        raise Refusal(
            f"{job.label} has no open decision."
            + (f" Waiting: {listed(waiting, 'and')}." if waiting else "")
        )
    if job.asking == work.DIE and option.strip().isdigit():
        type_in(play, job, [option])
    else:
        work.answer(play, job, pick("option", keyword(option), work.options(job)))
    work.reconcile(play)


def decide_all(play: Play, answers: Mapping[int, str]) -> None:
    """Answer several decisions in one step. Each problem is placed under its job's number."""
    problems = Problems()
    for number, option in answers.items():
        with problems.at(f"#{number}"):
            decide(play, number, option)
    problems.refuse_any()


def type_in(play: Play, job: Job, dice: Sequence[str]) -> None:
    sides = play.campaign.task_of(job).sides
    if not sides:
        raise Refusal(f"{job.label} needs no roll.")
    typed = Many(type(DIE)(1, sides)).read(list(dice), play.campaign.units)
    job.rolls += typed
    if job.asking != work.DIE or len(typed) > 1:
        play.record("typed", job, text=", ".join(map(str, typed)), by_gm=True)
    if job.asking == work.DIE:
        work.answer(play, job, work.ROLL)


def type_dice(play: Play, reference: int | str, dice: Sequence[str]) -> None:
    """Give physical dice: for the roll that the job waits for, then for its next ones."""
    type_in(play, open_job(play, reference), dice)
    work.reconcile(play)
