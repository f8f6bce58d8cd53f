"""Changing the queue: pause, resume, cancel, reassign and reorder."""

from tracker.engine.errors import Refusal
from tracker.engine.events import Change
from tracker.engine.game import GameState
from tracker.engine.lookup import open_job
from tracker.engine.model import Job
from tracker.engine.resolution import work
from tracker.engine.validation.verify import verify


def queued_job(game: GameState, reference: int | str) -> Job:
    job = open_job(game, reference)
    if job.at_once:
        raise Refusal(f"{job.label} is a check at the table. Answer its decision, or cancel it.")
    return job


def pause_job(game: GameState, reference: int | str) -> None:
    job = queued_job(game, reference)
    if job.state == "paused":
        raise Refusal(f"{job.label} is already paused.")
    if job.asking:
        raise Refusal(f"{job.label} waits for a decision. Answer it first.")
    work.release(game, job)
    job.state = "paused"
    game.record("paused", job, by_gm=True)


def resume_job(game: GameState, reference: int | str) -> None:
    job = queued_job(game, reference)
    if job.state != "paused":
        raise Refusal(f"{job.label} is not paused.")
    job.state = "queued"
    game.record("resumed", job, by_gm=True)


def cancel(game: GameState, job: Job, text: str = "") -> None:
    game.put_back_tools(job)
    job.state, job.stretch, job.carried, job.asking = "cancelled", None, None, ""
    game.record("cancelled", job, text=text, by_gm=True)


def cancel_job(game: GameState, reference: int | str) -> None:
    cancel(game, open_job(game, reference))
    work.reconcile(game)


def assign(game: GameState, job: Job, who: str) -> None:
    before = job.who
    work.hand_over(game, job, who)
    if job.who == before:
        raise Refusal(f"{before} already has {job.label}.", "who")
    game.record("assigned", job, changes=(Change("who", before, job.who),), by_gm=True)


def assign_job(game: GameState, reference: int | str, who: str) -> None:
    job = open_job(game, reference)
    assign(game, job, who)
    verify(game, [job] if job.started is None else [])


def reorder(game: GameState, order: list[Job]) -> None:
    """Deal these jobs' places in the queue out among them, in this order."""
    for job, place in zip(order, sorted(job.place for job in order), strict=True):
        job.place = place
    game.campaign.sort_jobs()


def move_job(game: GameState, reference: int | str, position: int) -> None:
    """Put a job at a position among the open jobs, counted from 1."""
    job, queue = queued_job(game, reference), game.campaign.open_jobs()
    if not 1 <= position <= len(queue):
        raise Refusal(f"{position} is outside the queue. Use 1 to {len(queue)}.", "position")
    before = [each.number for each in queue].index(job.number) + 1
    if position != before:
        queue.insert(position - 1, queue.pop(before - 1))
        reorder(game, queue)
        change = Change("position", str(before), str(position))
        game.record("moved", job, changes=(change,), by_gm=True)
