"""New jobs from old ones: duplicates and retries."""

from tracker.engine import fields
from tracker.engine.edits.jobs import enter, relink
from tracker.engine.edits.revisions import reworked
from tracker.engine.errors import Refusal
from tracker.engine.fields import Values
from tracker.engine.game import GameState
from tracker.engine.lookup import fetch, find_job, latest_try, under_todays_names
from tracker.engine.model import Campaign, Job


def order_of(campaign: Campaign, job: Job) -> dict[str, str]:
    """A job's order as it would be typed today: with no dice, and only the links not yet met."""
    today = under_todays_names(campaign, job)
    earlier = (latest_try(campaign, link) for link in job.after)
    today.after = tuple(each.number for each in earlier if each and not each.looks_finished)
    today.rolls = today.other_rolls = ()
    return fields.shown(today, campaign.units)


def duplicate_order(campaign: Campaign, job: Job) -> dict[str, str]:
    values = order_of(campaign, job)
    task = campaign.task_if_known(job)
    if task and task.does == "make" and job.item == job.name:
        # An item that was named after the job is named after the duplicate.
        values["item"] = ""
    return values


def copy_of(campaign: Campaign, order: Values, changes: Values) -> Job:
    return reworked(campaign, fields.entered(Job, order, campaign.units), changes)


def duplicate_job(game: GameState, reference: int | str, values: Values) -> Job:
    original = find_job(game, reference)
    fetch(game, original.after)
    job = copy_of(game.campaign, duplicate_order(game.campaign, original), values)
    return enter(game, job, f"a duplicate of #{original.number}")


def retry_job(game: GameState, reference: int | str, values: Values) -> Job:
    """The new job takes over the failed one's place in the queue, and the jobs that wait for it."""
    campaign, failed = game.campaign, find_job(game, reference, prefer_open=False)
    if failed.is_open or failed.result == "done":
        why = "is still open" if failed.is_open else "was done"
        raise Refusal(f"{failed.label} {why}. Duplicate it instead.")
    fetch(game, [failed.number, *failed.after])
    if failed.retried_as in campaign.jobs:
        raise Refusal(f"{failed.label} was already retried, as #{failed.retried_as}.")
    job = copy_of(campaign, order_of(campaign, failed), values)
    job.place, failed.retried_as = failed.place, campaign.next_job
    if not failed.looks_finished:
        relink(campaign, failed.number, (campaign.next_job,))
    return enter(game, job, f"a retry of #{failed.number}")
