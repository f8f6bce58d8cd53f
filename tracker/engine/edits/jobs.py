"""Entering, changing and removing jobs."""

from tracker.engine import attempt, fields, orders, work
from tracker.engine.blocks import blocker
from tracker.engine.edits import corrections, plans
from tracker.engine.errors import Refusal, listed
from tracker.engine.events import differences
from tracker.engine.fields import Values
from tracker.engine.lookup import fetch, find_job, name_now, open_job
from tracker.engine.model import Campaign, Job
from tracker.engine.names import fold, keyword, title
from tracker.engine.play import Play
from tracker.engine.verify import verify

FIXED_ONCE_STARTED = ("task", "skill", "item", "design", "cost")
SETS_THE_TIME = ("time", "grade", "take", "size")
SETS_THE_OUTCOME = (
    "dc",
    "focus",
    "remove",
    "level",
    "circumstances",
    "alarm",
    "electronic",
    "waive_alarm",
    "hide",
    "modifier",
    "tech_level",
)


def enter(play: Play, job: Job, text: str = "") -> Job:
    campaign = play.campaign
    job.number, job.place = campaign.next_job, job.place or campaign.next_job
    campaign.next_job += 1
    campaign.jobs[job.number] = job
    campaign.sort_jobs()
    verify_entered(play, job)
    changes = differences(Job(job.name, "", ""), job, campaign.units)
    play.record("added", job, changes=changes, text=text, by_gm=True)
    return job


def verify_entered(play: Play, job: Job) -> None:
    """Admit a job. A value given for a repair goes onto its item, and into the log."""
    fetch(play, job.after)
    priced = job.value is not None
    unpriced = (
        [item for item in play.campaign.items.values() if item.value is None] if priced else []
    )
    verify(play, [job])
    for item in unpriced:
        if item.value is not None:
            before = fields.clone(item)
            before.value = None
            changes = differences(before, item, play.campaign.units)
            play.record("edited", about="item", item=item.name, changes=changes, by_gm=True)


def add_job(play: Play, values: Values) -> Job:
    return enter(play, fields.entered(Job, values, play.campaign.units))


def check_now(play: Play, values: Values) -> Job:
    """Resolve a task at the table: at once, and with the clock left alone."""
    name = values.get("name") or title(keyword(str(values.get("task") or "check")))
    job = fields.entered(Job, {**values, "name": name}, play.campaign.units)
    job.at_once = True
    enter(play, job, "a check at the table")
    if block := blocker(play, job):
        raise Refusal(f"{job.who} can't do that now: {block}.")
    work.resolve_at_once(play, job)
    work.reconcile(play)
    return job


def order_of(campaign: Campaign, job: Job) -> dict[str, str]:
    """A job's order as it would be typed today, for a duplicate or a retry."""
    values = fields.shown(job, campaign.units)
    values["who"] = name_now(job.who, campaign.characters.values())
    for key in ("item", "design"):
        values[key] = values[key] and name_now(values[key], campaign.items.values())
    still_open = (
        number for number in job.after if number in campaign.jobs and campaign.jobs[number].is_open
    )
    return values | {
        "rolls": "",
        "other_rolls": "",
        "after": ", ".join(f"#{number}" for number in still_open),
    }


def duplicate_order(campaign: Campaign, job: Job) -> dict[str, str]:
    values, task = order_of(campaign, job), campaign.rules.tasks_of.get(job.skill, {}).get(job.task)
    # An item that was named after the job is named after the duplicate.
    return (
        values | {"item": ""} if task and task.does == "make" and job.item == job.name else values
    )


def duplicate_job(play: Play, reference: int | str, values: Values) -> Job:
    original = find_job(play, reference)
    job = fields.entered(Job, duplicate_order(play.campaign, original), play.campaign.units)
    return enter(play, reworked(play.campaign, job, values), f"a duplicate of #{original.number}")


def retry_job(play: Play, reference: int | str, values: Values) -> Job:
    campaign, failed = play.campaign, find_job(play, reference, prefer_open=False)
    if failed.is_open or failed.result == "done":
        raise Refusal(
            f"{failed.label} {'is still open' if failed.is_open else 'was done'}. Duplicate it instead."
        )
    if failed.retried_as:
        raise Refusal(f"{failed.label} was already retried, as #{failed.retried_as}.")
    job = reworked(
        campaign, fields.entered(Job, order_of(campaign, failed), campaign.units), values
    )
    job.place, failed.retried_as = failed.place, campaign.next_job
    for other in campaign.open_jobs():
        if not failed.looks_finished:
            other.after = tuple(
                failed.retried_as if link == failed.number else link for link in other.after
            )
    return enter(play, job, f"a retry of #{failed.number}")


def reworked(campaign: Campaign, job: Job, values: Values) -> Job:
    """The job with these changes. A new task sheds the keys that only the old one took."""
    new = fields.revised(job, values, campaign.units)
    if (new.task, new.skill) == (job.task, job.skill):
        return new
    given = {keyword(key) for key in values}
    new.skill = new.skill if "skill" in given else ""
    keys = orders.keys_of(
        orders.settle_skill(campaign.rules, campaign.character(new.who, "who"), new)
    )
    for name, field in fields.editable(Job).items():
        if name not in given and (name not in keys or name in ("grade", "rolls", "other_rolls")):
            setattr(new, name, field.default)
    return new


def edit_job(play: Play, reference: int | str, values: Values, reason: str = "") -> Job:
    campaign, old = play.campaign, open_job(play, reference)
    job = reworked(campaign, old, values)
    worker, job.who = job.who, old.who
    campaign.jobs[job.number] = job
    if fold(worker) != fold(old.who):
        plans.hand_over(play, job, worker)
    if campaign.task_of(old).creates and fold(job.item or job.name) != fold(old.item):
        follow_product(campaign, old, job.item or job.name)
    verify_entered(play, job)
    changes = differences(old, job, campaign.units)
    changed = {change.what for change in changes}
    if old.started is not None and (fixed := changed.intersection(FIXED_ONCE_STARTED)):
        raise Refusal(
            f"{job.label} has started. Undo to before that, or cancel and duplicate it.", min(fixed)
        )
    if changes:
        play.record(
            "edited", job, changes=changes, text=plans.reason_text(play, reason), by_gm=True
        )
    if changed.intersection(SETS_THE_TIME):
        retime(play, old, job)
    if job.stretch and changed.intersection(SETS_THE_TIME + SETS_THE_OUTCOME):
        corrections.rejudge(play, job, () if "take" in changed else job.stretch.rolls)
    elif job.asking == work.DIE and job.rolls:
        work.answer(play, job, work.ROLL)
    work.reconcile(play)
    return job


def retime(play: Play, old: Job, job: Job) -> None:
    """Scale the stretch in hand as the job's time was scaled."""
    campaign, times = play.campaign, []
    for each in map(fields.clone, (old, job)):
        each.carried = None
        span, factors = attempt.time(campaign, each, campaign.task_of(each))
        times.append(None if span.dice else attempt.base_time(span, 1, factors))
    before, after = times
    if before and after:
        job.carried = job.carried and -(-job.carried * after // before)
    if job.stretch and before and after:
        job.stretch.base = -(-job.stretch.base * after // before)
    elif job.stretch:
        job.stretch.base = work.base_time(play, job, campaign.task_of(job))


def waiting_for(campaign: Campaign, maker: Job) -> list[Job]:
    """The jobs that need an item which only this job would make."""
    others = [job for job in campaign.open_jobs() if job.number != maker.number]
    needing = [job for job in others if maker.item in (job.item, job.design)]
    made_anyway = any(job.item == maker.item and campaign.task_of(job).creates for job in needing)
    return (
        []
        if made_anyway or maker.item in campaign.items or not campaign.task_of(maker).creates
        else needing
    )


def follow_product(campaign: Campaign, maker: Job, name: str) -> None:
    for job in waiting_for(campaign, maker):
        job.item, job.design = (
            name if each == maker.item else each for each in (job.item, job.design)
        )


def remove_job(play: Play, reference: int | str) -> None:
    """Take out a job that never started. Those that came after it take over its links."""
    campaign, job = play.campaign, open_job(play, reference)
    if job.started is not None:
        raise Refusal(f"{job.label} has started, so it is part of the history. Cancel it instead.")
    if waiting := waiting_for(campaign, job):
        labels = listed((each.label for each in waiting), "and")
        raise Refusal(
            f"{job.item}, which this job makes, is needed by {labels}. Change that first."
        )
    del campaign.jobs[job.number]
    for other in campaign.open_jobs():
        if job.number in other.after:
            other.after = tuple(
                dict.fromkeys(link for link in other.after + job.after if link != job.number)
            )
    play.record("removed", job, by_gm=True)
    verify(play)
