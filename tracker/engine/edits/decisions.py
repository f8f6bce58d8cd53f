"""Answering what stops the clock: decisions and physical dice."""

from collections.abc import Mapping, Sequence

from tracker.engine.edits.inputs import given
from tracker.engine.errors import Problems, Refusal, listed
from tracker.engine.fields import ListOf
from tracker.engine.game import GameState
from tracker.engine.lookup import open_job
from tracker.engine.model import Die, Job
from tracker.engine.names import keyword, pick
from tracker.engine.resolution import attempt, work


def decide(game: GameState, reference: int | str, option: str) -> None:
    job = open_job(game, reference)
    if not job.asking:
        waiting = listed((each.label for each in game.campaign.open_jobs() if each.asking), "and")
        hint = f" The clock waits for {waiting}." if waiting else ""
        raise Refusal(f"{job.label} has no open decision.{hint}")
    if job.asking == work.DIE and option.strip().isdigit():
        type_in(game, job, [option])
    else:
        work.answer(game, job, pick("option", keyword(option), work.options(job)))
    work.reconcile(game)


def decide_all(game: GameState, answers: Mapping[int, str]) -> None:
    """Answer several decisions in one step. Each problem is placed under its job's number."""
    problems = Problems()
    for number, option in answers.items():
        with problems.at(f"#{number}"):
            decide(game, number, option)
    problems.refuse_any()


def type_in(game: GameState, job: Job, dice: Sequence[str]) -> None:
    task = game.campaign.task_of(job)
    if not job.hide and (job.take or attempt.check(game, job, task) is None):
        why = f"takes {job.take}" if job.take else "has no check"
        raise Refusal(f"{job.label} {why}, so it needs no roll.")
    typed = given(game, "die", ListOf(Die(1, task.sides)), list(dice))
    if not typed:
        raise Refusal(f"it is missing. Give 1 to {task.sides}.", "die")
    job.rolls += typed
    if job.asking != work.DIE or len(typed) > 1:
        game.record("typed", job, text=", ".join(map(str, typed)), by_gm=True)
    if job.asking == work.DIE:
        work.answer(game, job, work.ROLL)


def type_dice(game: GameState, reference: int | str, dice: Sequence[str]) -> None:
    """Give physical dice: for the roll that the job waits for, then for its next ones."""
    type_in(game, open_job(game, reference), dice)
    work.reconcile(game)
