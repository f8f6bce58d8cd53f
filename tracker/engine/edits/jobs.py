"""Entering and removing jobs."""

from tracker.engine import fields
from tracker.engine.edits.new_records import log_new_job
from tracker.engine.errors import Refusal, listed
from tracker.engine.events import Change
from tracker.engine.fields import Values
from tracker.engine.game import GameState
from tracker.engine.lookup import fetch, open_job
from tracker.engine.model import Campaign, Job
from tracker.engine.names import keyword, title
from tracker.engine.resolution import work
from tracker.engine.resolution.blocks import blocker
from tracker.engine.validation.verify import verify


def add_job(game: GameState, values: Values) -> Job:
    return enter(game, fields.entered(Job, values, game.campaign.units))


def check_now(game: GameState, values: Values) -> Job:
    """Resolve a task at the table: at once, and with the clock left alone."""
    name = values.get("name") or title(keyword(str(values.get("task") or "check")))
    job = fields.entered(Job, {**values, "name": name}, game.campaign.units)
    job.at_once = True
    enter(game, job, "a check at the table")
    if block := blocker(game, job):
        raise Refusal(f"{job.who} can't do that now: {block}.")
    work.resolve_at_once(game, job)
    work.reconcile(game)
    return job


def enter(game: GameState, job: Job, text: str = "") -> Job:
    """Number a new job and queue it: last, unless it has a place."""
    campaign = game.campaign
    job.number, job.place = campaign.next_job, job.place or campaign.next_job
    campaign.next_job += 1
    campaign.jobs[job.number] = job
    campaign.sort_jobs()
    verify_entered(game, job)
    log_new_job(game, job, text)
    return job


def verify_entered(game: GameState, job: Job) -> None:
    """Admit a job. A value given for a repair goes onto its item, and into the log."""
    fetch(game, job.after)
    unpriced = {name for name, item in game.campaign.items.items() if item.value is None}
    verify(game, [job])
    if job.item in unpriced and (value := game.campaign.items[job.item].value) is not None:
        change = Change("value", after=str(value))
        game.record("edited", about="item", item=job.item, changes=(change,), by_gm=True)


def remove_job(game: GameState, reference: int | str) -> None:
    """Take out a job that never started. Those that came after it take over its links."""
    campaign, job = game.campaign, open_job(game, reference)
    if job.started is not None:
        raise Refusal(f"{job.label} has started, so it is part of the history. Cancel it instead.")
    if waiting := waiting_for(campaign, job):
        labels = listed((each.label for each in waiting), "and")
        raise Refusal(f"{job.label} makes {job.item} for {labels}. Change that first.")
    del campaign.jobs[job.number]
    relink(campaign, job.number, job.after)
    game.record("removed", job, by_gm=True)
    verify(game)


def relink(campaign: Campaign, old: int, new: tuple[int, ...]) -> None:
    """The open jobs that come after one job come after these instead."""
    for job in campaign.open_jobs():
        if old in job.after:
            job.after = tuple(link for link in dict.fromkeys(job.after + new) if link != old)


def waiting_for(campaign: Campaign, maker: Job) -> list[Job]:
    """The jobs that need an item which only this job would make."""
    if not campaign.task_of(maker).creates or maker.item in campaign.items:
        return []
    others = (job for job in campaign.open_jobs() if job.number != maker.number)
    needing = [job for job in others if maker.item in (job.item, job.design)]
    made_anyway = any(job.item == maker.item and campaign.task_of(job).creates for job in needing)
    return [] if made_anyway else needing


def rename_item_in(jobs: list[Job], old: str, new: str) -> None:
    for job in jobs:
        job.item = new if job.item == old else job.item
        job.design = new if job.design == old else job.design
