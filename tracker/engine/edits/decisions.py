"""Answering what stops the clock: decisions and physical dice."""

from collections.abc import Mapping, Sequence

from tracker.engine.edits.inputs import given
from tracker.engine.errors import Problems, Refusal, listed
from tracker.engine.fields import Many
from tracker.engine.lookup import open_job
from tracker.engine.model import Die, Job
from tracker.engine.names import keyword, pick
from tracker.engine.play import Play
from tracker.engine.resolution import attempt, work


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
