"""Changing the queue: pause, resume, cancel, reassign, reorder, rush, and apply a plan."""

from collections.abc import Sequence

from tracker.engine.edits import edit
from tracker.engine.edits.jobs import admit
from tracker.engine.errors import Refusal
from tracker.engine.forecasting.arrangements import PlanStep, may_move
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, open_job
from tracker.engine.model import Character, Job, JobState
from tracker.engine.model.campaign import Ref
from tracker.engine.model.events import EventKind
from tracker.engine.resolution import needs, results, routines, work
from tracker.engine.values.fields import Change
from tracker.engine.values.reasons import Reason, Why, because


def queued_job(game: GameState, reference: int | str) -> Job:
    job = open_job(game, reference)
    if job.at_once:
        raise Refusal(f"{job.label} is a check at the table. Answer its decision, or cancel it.")
    return job


@edit
def pause_job(game: GameState, reference: int | str) -> None:
    job = queued_job(game, reference)
    if job.state is JobState.PAUSED:
        raise Refusal(f"{job.label} is already paused.")
    if job.asking:
        raise Refusal(f"{job.label} waits for a decision. Answer it first.")
    work.release(game, job)
    job.state = JobState.PAUSED
    game.log(EventKind.PAUSED, job, by_gm=True)


@edit
def resume_job(game: GameState, reference: int | str) -> None:
    job = queued_job(game, reference)
    if job.state is not JobState.PAUSED:
        raise Refusal(f"{job.label} is not paused.")
    job.state = JobState.QUEUED
    game.log(EventKind.RESUMED, job, by_gm=True)


def cancel(game: GameState, job: Job, reason: Reason | None = None) -> None:
    work.refuse_if_rerolling(job)
    routines.stop_short(game, job)
    results.close(game, job, JobState.CANCELLED)
    game.log(EventKind.CANCELLED, job, reason=reason, by_gm=True)


@edit
def cancel_job(game: GameState, reference: int | str) -> None:
    cancel(game, open_job(game, reference))


def assign(game: GameState, job: Job, worker: Character) -> None:
    if job.order.who == worker.id:
        raise Refusal(f"{worker.name} already has {job.label}.", "who")
    change = Change("who", game.campaign.name_of(job.order.who), worker.name)
    routines.hand_over(game, job, worker.id)
    game.log(EventKind.ASSIGNED, job, changes=(change,), by_gm=True)


@edit
def assign_job(game: GameState, reference: int | str, who: Ref) -> None:
    job = open_job(game, reference)
    assign(game, job, game.campaign.character(who, "who"))
    if job.started is None:
        admit(Lookup(game), job)


def exchange_places(game: GameState, jobs: list[Job]) -> None:
    """Put these jobs in this order, using only the places in the queue that they already have."""
    for job, place in zip(jobs, sorted(job.place for job in jobs), strict=True):
        job.place = place
    game.campaign.sort_jobs()


def reorder(game: GameState, queue: list[Job]) -> None:
    """Make `queue`, which has every open job, the order of the campaign's queue.

    Undo keeps a copy of each job whose place changes. So if a job passes many others on its way
    to the front, the front of the queue gets new places and the rest keep theirs.
    """
    campaign = game.campaign
    shifted = [new for new, old in zip(queue, campaign.open_jobs(), strict=True) if new is not old]
    front = unsorted_front(queue)
    if len(front) >= len(shifted):
        exchange_places(game, queue)
        return
    for job in reversed(front):
        # Ids only grow, so this place is ahead of every other job's, open or closed.
        job.place = -campaign.new_id()
    campaign.sort_jobs()


def unsorted_front(queue: list[Job]) -> list[Job]:
    """The fewest jobs at the start of a list without which the rest are in order of `place`."""
    for index in reversed(range(1, len(queue))):
        if queue[index - 1].place >= queue[index].place:
            return queue[:index]
    return []


def log_move(game: GameState, job: Job, before: int, after: int) -> None:
    if before != after:
        change = Change("position", str(before), str(after))
        game.log(EventKind.MOVED, job, changes=(change,), by_gm=True)


@edit
def move_job(game: GameState, reference: int | str, position: int) -> Job | None:
    return move(game, reference, position)


def move(game: GameState, reference: int | str, position: int) -> Job | None:
    """Put a job at a position among the open jobs, counted from 1.

    Returns a working job that it has passed and that keeps one of its people busy, if any.
    """
    job = queued_job(game, reference)
    queue = game.campaign.open_jobs()
    if not 1 <= position <= len(queue):
        raise Refusal(f"{position} is outside the queue. Use 1 to {len(queue)}.", "position")
    before = [each.number for each in queue].index(job.number) + 1
    queue.insert(position - 1, queue.pop(before - 1))
    reorder(game, queue)
    log_move(game, job, before, position)
    passed = (each for each in queue[position:before] if each.state is JobState.WORKING)
    return next((each for each in passed if shares_people(job, each)), None)


def shares_people(job: Job, other: Job) -> bool:
    if other.at_once or other.order.routine:
        return False
    return not set(job.order.people).isdisjoint(other.order.people)


@edit
def rush_job(game: GameState, reference: int | str) -> None:
    """Put a job at the front of the queue.

    Its people's started jobs stop, keep their work and come next.
    """
    job = queued_job(game, reference)
    if job.order.routine:
        raise Refusal(
            f"{job.label} is a routine, so it can't be rushed. Pause their other jobs instead."
        )
    others = [each for each in game.campaign.open_jobs() if each is not job]
    theirs = [each for each in others if each.started is not None and shares_people(job, each)]
    stopped = [each for each in theirs if each.state is JobState.WORKING]
    for each in stopped:
        if each.asking:
            raise Refusal(f"{each.label} waits for a decision. Answer it first.")
        work.release(game, each)
    if job.state is not JobState.WORKING:
        job.state = JobState.QUEUED
        if block := needs.blocker(game, job):
            raise Refusal(f"{job.label} can't be rushed while it is blocked: {block}.")
    queue = {each.number: each for each in (job, *stopped, *theirs, *others)}
    reorder(game, list(queue.values()))
    reason = because(Why.INTERRUPTS, *(each.label for each in stopped)) if stopped else None
    game.log(EventKind.RUSHED, job, reason=reason, by_gm=True)


@edit
def rearrange(game: GameState, steps: Sequence[PlanStep]) -> None:
    """Move and reassign jobs as the planner proposed."""
    campaign = game.campaign
    placed = {}
    for step in steps:
        placed[step.position] = job = open_job(game, step.job.number)
        if not may_move(campaign, job):
            raise Refusal(f"{job.label} can no longer be moved. Plan again.")
        if step.who != job.order.who:
            assign(game, job, campaign.characters[step.who])
        log_move(game, job, step.old_position, step.position)
    free = {n: job for n, job in enumerate(campaign.open_jobs(), 1) if may_move(campaign, job)}
    numbers = {job.number for job in placed.values()}
    others = (job for job in free.values() if job.number not in numbers)
    exchange_places(game, [placed.get(position) or next(others) for position in free])
