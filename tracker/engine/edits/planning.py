"""Carrying out what the planner proposed."""

from collections.abc import Sequence

from tracker.engine.edits import queueing
from tracker.engine.errors import Refusal
from tracker.engine.events import Change
from tracker.engine.forecasting.arrangements import PlanStep, may_move
from tracker.engine.game import GameState
from tracker.engine.lookup import open_job
from tracker.engine.validation.verify import verify


def rearrange(game: GameState, steps: Sequence[PlanStep]) -> None:
    campaign, placed = game.campaign, {}
    for step in steps:
        placed[step.position] = job = open_job(game, step.job.number)
        if not may_move(campaign, job):
            raise Refusal(f"{job.label} can no longer be moved. Plan again.")
        if step.who != job.who:
            queueing.assign(game, job, step.who)
        if step.position != step.old_position:
            change = Change("position", str(step.old_position), str(step.position))
            game.record("moved", job, changes=(change,), by_gm=True)
    free = {n: job for n, job in enumerate(campaign.open_jobs(), 1) if may_move(campaign, job)}
    numbers = {job.number for job in placed.values()}
    others = (job for job in free.values() if job.number not in numbers)
    queueing.reorder(game, [placed.get(position) or next(others) for position in free])
    verify(game)
