"""Carrying out what the planner proposed."""

from collections.abc import Sequence

from tracker.engine.arrangements import Step, may_move
from tracker.engine.edits import plans
from tracker.engine.errors import Refusal
from tracker.engine.events import Change
from tracker.engine.lookup import open_job
from tracker.engine.play import Play
from tracker.engine.verify import verify


def rearrange(play: Play, steps: Sequence[Step]) -> None:
    queue = play.campaign.open_jobs()
    for step in steps:
        job = open_job(play, step.job.number)
        if not may_move(play.campaign, job):
            raise Refusal(f"{job.label} can no longer be moved. Plan again.")
        if step.who != job.who:
            plans.assign(play, job, step.who)
        if step.position != step.old_position:
            queue[step.position - 1] = job
            change = Change("position", str(step.old_position), str(step.position))
            play.record("moved", job, changes=(change,), by_gm=True)
    plans.reorder(play, queue)
    verify(play)
