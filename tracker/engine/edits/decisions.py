"""Moving the clock, and answering what stops it."""

from collections.abc import Mapping, Sequence

from tracker.engine.clock import CLOCK_TIME, LONGEST_ADVANCE, MOMENT
from tracker.engine.edits.inputs import given
from tracker.engine.errors import Problems, Refusal, listed, quote
from tracker.engine.fields import LARGEST_NUMBER, Many
from tracker.engine.lookup import open_job
from tracker.engine.model import Campaign, Die, Job
from tracker.engine.names import keyword, pick
from tracker.engine.play import Play
from tracker.engine.resolution import attempt, tick, work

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
    # A date can start as a duration does: `3 Frost`, `3 days`.
    try:
        CLOCK_TIME.read(text, campaign.units)
    except Refusal:
        dated = campaign.calendar.months or ":" in text or keyword(text).startswith("day")
        if not (dated and text.strip()):
            raise
        return destination(campaign, to=text)
    return destination(campaign, by=text)


def advance(play: Play, until: int | None) -> str:
    """Advance to a moment, or with None to the next end of a job. Gives the reason for stopping."""
    if until is not None:
        return tick.advance(play, until)
    campaign = play.campaign
    # The default answer to an open decision may itself end a job, with no need to move the clock.
    if asked := [job for job in campaign.open_jobs() if job.asking]:
        tick.advance(play, campaign.clock, short_of_it=True)
        if not all(job.is_open for job in asked):
            return tick.JOB_ENDED
    horizon = min(campaign.clock + LONGEST_ADVANCE, LARGEST_NUMBER)
    trial = Play(campaign.copy(), auto=True, quiet=True)
    if tick.advance(trial, horizon, to_next_end=True) != tick.JOB_ENDED:
        why = "each one is blocked or paused" if campaign.open_jobs() else "the queue is empty"
        raise Refusal(f"no job can end: {why}.")
    return tick.advance(play, horizon, to_next_end=True)


def decide(play: Play, reference: int | str, option: str) -> None:
    job = open_job(play, reference)
    if not job.asking:
        waiting = listed((each.label for each in play.campaign.open_jobs() if each.asking), "and")
        hint = f" The clock waits for {waiting}." if waiting else ""
        raise Refusal(f"{job.label} has no open decision.{hint}")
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
    task = play.campaign.task_of(job)
    if not job.hide and (job.take or attempt.check(play, job, task) is None):
        why = f"takes {job.take}" if job.take else "has no check"
        raise Refusal(f"{job.label} {why}, so it needs no roll.")
    typed = given(play, "die", Many(Die(1, task.sides)), list(dice))
    if not typed:
        raise Refusal(f"it is missing. Give 1 to {task.sides}.", "die")
    job.rolls += typed
    if job.asking != work.DIE or len(typed) > 1:
        play.record("typed", job, text=", ".join(map(str, typed)), by_gm=True)
    if job.asking == work.DIE:
        work.answer(play, job, work.ROLL)


def type_dice(play: Play, reference: int | str, dice: Sequence[str]) -> None:
    """Give physical dice: for the roll that the job waits for, then for its next ones."""
    type_in(play, open_job(play, reference), dice)
    work.reconcile(play)
