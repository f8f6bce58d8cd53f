"""Changing the queue: pause, resume, cancel, reassign and reorder."""

from tracker.engine.errors import Refusal
from tracker.engine.events import Change
from tracker.engine.lookup import open_job
from tracker.engine.model import Job
from tracker.engine.play import Play
from tracker.engine.resolution import work
from tracker.engine.validation.verify import verify


def queued_job(play: Play, reference: int | str) -> Job:
    job = open_job(play, reference)
    if job.at_once:
        raise Refusal(f"{job.label} is a check at the table. Answer its decision, or cancel it.")
    return job


def pause_job(play: Play, reference: int | str) -> None:
    job = queued_job(play, reference)
    if job.state == "paused":
        raise Refusal(f"{job.label} is already paused.")
    if job.asking:
        raise Refusal(f"{job.label} waits for a decision. Answer it first.")
    work.release(play, job)
    job.state = "paused"
    play.record("paused", job, by_gm=True)


def resume_job(play: Play, reference: int | str) -> None:
    job = queued_job(play, reference)
    if job.state != "paused":
        raise Refusal(f"{job.label} is not paused.")
    job.state = "queued"
    play.record("resumed", job, by_gm=True)


def cancel(play: Play, job: Job, text: str = "") -> None:
    play.put_back_tools(job)
    job.state, job.stretch, job.carried, job.asking = "cancelled", None, None, ""
    play.record("cancelled", job, text=text, by_gm=True)


def cancel_job(play: Play, reference: int | str) -> None:
    cancel(play, open_job(play, reference))
    work.reconcile(play)


def assign(play: Play, job: Job, who: str) -> None:
    before = job.who
    work.hand_over(play, job, who)
    if job.who == before:
        raise Refusal(f"{before} already has {job.label}.", "who")
    play.record("assigned", job, changes=(Change("who", before, job.who),), by_gm=True)


def assign_job(play: Play, reference: int | str, who: str) -> None:
    job = open_job(play, reference)
    assign(play, job, who)
    verify(play, [job] if job.started is None else [])


def reorder(play: Play, order: list[Job]) -> None:
    """Deal these jobs' places in the queue out among them, in this order."""
    for job, place in zip(order, sorted(job.place for job in order), strict=True):
        job.place = place
    play.campaign.sort_jobs()


def move_job(play: Play, reference: int | str, position: int) -> None:
    """Put a job at a position among the open jobs, counted from 1."""
    job, queue = queued_job(play, reference), play.campaign.open_jobs()
    if not 1 <= position <= len(queue):
        raise Refusal(f"{position} is outside the queue. Use 1 to {len(queue)}.", "position")
    before = [each.number for each in queue].index(job.number) + 1
    if position != before:
        queue.insert(position - 1, queue.pop(before - 1))
        reorder(play, queue)
        change = Change("position", str(before), str(position))
        play.record("moved", job, changes=(change,), by_gm=True)
