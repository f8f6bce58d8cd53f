"""Entering, editing, copying and removing jobs."""

from collections.abc import Mapping

from tracker.engine import normalise
from tracker.engine.edits import edit, log_first_named, read_reason
from tracker.engine.edits.corrections import rejudge
from tracker.engine.english import listed
from tracker.engine.errors import Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, awaited_items, find_job, load_job, open_job, redirect
from tracker.engine.model import Campaign, Character, Job, JobState, Order, Status
from tracker.engine.model.events import EventKind, differences
from tracker.engine.repairs import new_order
from tracker.engine.resolution import routines, tasks, work
from tracker.engine.resolution.needs import blocker
from tracker.engine.resolution.tasks import task_for, task_of
from tracker.engine.rules.schema import PLAIN_CHECK, Result
from tracker.engine.secrecy import is_secret_job
from tracker.engine.validation import campaign as validation
from tracker.engine.validation import people
from tracker.engine.values import fields
from tracker.engine.values.fields import Change, Values, changed, clone
from tracker.engine.values.names import fold, keyword, next_free_name, title
from tracker.engine.values.reasons import Reason, Why, because

FIXED_ONCE_STARTED = ("task", "skill", "item", "design", "patient", "routine", "purse")
EDITABLE_ONCE_CLOSED = {"secret", "note"}
SET_BY_PAYING_OFF = ("time", "pays", "purse", "other_rolls")
SETS_THE_TIME = frozenset({"time", "grade", "take", "size"})
SETS_THE_OUTCOME = frozenset(
    {"grade", "take", "dc", "level", "circumstances", "focus", "modifier", "tech_level"}
    | {"helpers", "remove", "alarm", "electronic", "waive_alarm", "hide"}
)


@edit
def add_job(game: GameState, values: Values) -> Job:
    lookup = Lookup(game)
    return enter(lookup, Job(new_order(lookup, values)))


@edit
def add_jobs(game: GameState, orders: Mapping[str, Values]) -> list[Job]:
    """Add several jobs as one step. Each order's problems are placed under its key."""
    problems = Problems()
    jobs = []
    lookup = Lookup(game)
    for key, values in orders.items():
        number = game.campaign.next_job
        try:
            jobs.append(enter(lookup, Job(new_order(lookup, values))))
        except Refusal as refusal:
            problems.add(refusal.problems, key)
            game.campaign.jobs.pop(number, None)
    problems.refuse_any()
    return jobs


@edit
def check_now(game: GameState, values: Values) -> Job:
    """Resolve a task at the table: at once, and with the clock left alone."""
    name = values.get("name") or title(keyword(str(values.get("task") or "check")))
    lookup = Lookup(game)
    job = Job(new_order(lookup, {**values, "name": name}), at_table=True)
    if job.order.routine:
        raise Refusal("a check at the table happens once. Add a job instead.", "routine")
    if job.order.time is None and job.order.task == PLAIN_CHECK:
        job.order = changed(job.order, time=game.campaign.rules.time.round)
    enter(lookup, job, because(Why.AT_THE_TABLE))
    if block := blocker(game, job):
        raise Refusal(f"{game.campaign.name_of(job.order.who)} can't do that now: {block}.")
    work.go_on(game, job)
    return job


def enter(lookup: Lookup, job: Job, reason: Reason | None = None) -> Job:
    """Number, validate and log a new job, and queue it last unless it has a place."""
    campaign = lookup.campaign
    job.number = campaign.next_job
    job.place = job.place or job.number
    campaign.next_job += 1
    campaign.jobs[job.number] = job
    campaign.sort_jobs()
    admit(lookup, job)
    log_new_job(lookup.game, job, reason)
    return job


def log_new_job(game: GameState, job: Job, reason: Reason | None) -> None:
    changes = differences(Order(job.name, 0, ""), job.order, game.campaign.context)
    game.log(EventKind.ADDED, job, changes=changes, reason=reason, by_gm=True)


def admit(lookup: Lookup, job: Job) -> None:
    """Validate and fill in a job that was entered or edited.

    A value given for a repair is moved onto its item.
    """
    game = lookup.game
    item = lookup.campaign.items.get(job.order.item)
    unpriced = item and item.value is None
    log_first_named(game)
    with refusals_at(validation.place_of(job)):
        job.order = normalise.normal_order(lookup, job.order)
    # The job's outcomes are known only now that its skill is.
    log_first_named(game)
    problems = Problems()
    normalise.admit(game.campaign, [job], problems)
    problems.refuse_any()
    if item and unpriced and item.value is not None:
        game.log(
            EventKind.EDITED, item, changes=(Change("value", after=str(item.value)),), by_gm=True
        )


@edit
def edit_job(game: GameState, reference: int | str, values: Values, reason: str = "") -> Job:
    return change_job(game, find_job(game, reference), values, reason)


def change_job(game: GameState, job: Job, values: Values, reason: str = "") -> Job:
    campaign = game.campaign
    lookup = Lookup(game)
    if not job.is_open and values and set(map(keyword, values)) <= EDITABLE_ONCE_CLOSED:
        return change_closed_job(game, job, values, read_reason(game, reason))
    old = open_job(game, job.number).order
    work.refuse_if_rerolling(job)
    new = normalise.revised_order(lookup, old, values)
    if job.has_begun:
        refuse_fixed_changes(job, new)
    waiting, was_secret = followers(campaign, job), is_secret_job(campaign, job)
    if new.who != old.who:
        new = order_for_a_new_worker(game, job, new)
    as_it_was = changed(job, stretch=job.stretch and clone(job.stretch))
    work.change_order(campaign, job, changed(new, who=old.who))
    if new.who != old.who and new.who not in new.companions:
        work.hand_over(game, job, new.who)
    job.order = changed(job.order, who=new.who)
    if waiting:
        item = new.item or lookup.item(new.name).id
        if item != old.item:
            redirect(campaign, old.item, item)
    admit(lookup, job)
    if was_secret and not (old.secret or is_secret_job(campaign, job)):
        # The job was secret through its item, patient or purse, which the edit has replaced.
        job.order = changed(job.order, secret=True)
    refuse_unfitting_changes(campaign, job, old)
    if changes := differences(old, job.order, campaign.context):
        game.log(EventKind.EDITED, job, changes=changes, text=read_reason(game, reason), by_gm=True)
    if not set(job.order.companions) <= set(old.companions):
        wait_for_busy_people(game, job)
    adjust_work_in_hand(game, job, as_it_was, {change.what for change in changes})
    return job


def refuse_unfitting_changes(campaign: Campaign, job: Job, old: Order) -> None:
    order = job.order
    if order.teacher and (order.teacher, order.who) != (old.teacher, old.who):
        people.teacher_fits(campaign, order)
    if order.successes and order.successes <= job.succeeded:
        raise Refusal(f"it has {job.succeeded} already. Give more, or override it.", "successes")


def adjust_work_in_hand(game: GameState, job: Job, as_it_was: Job, keys: set[str]) -> None:
    """Bring a job's time, its outcome and any question that it asks in line with the changed `keys`."""
    if "time" in keys:
        job.rolled_time = None
    if keys & SETS_THE_TIME:
        retime(game, job, full_time(game.campaign, as_it_was))
        routines.pay_for_time_past_the_end(game, job, as_it_was)
    if job.stretch and keys & SETS_THE_OUTCOME:
        rejudge(game, job, () if "take" in keys else job.stretch.rolls)
    elif job.asking == work.DIE and job.order.rolls:
        work.answer(game, job, work.ROLL)
    elif keys & {"time", "teacher"}:
        work.go_on(game, job)


def order_for_a_new_worker(game: GameState, job: Job, new: Order) -> Order:
    """Pay off a job's old worker, and return the edited order with what that has changed."""
    old = job.order
    routines.pay_off(game, job, new.who)
    unedited = (key for key in SET_BY_PAYING_OFF if getattr(new, key) == getattr(old, key))
    new = changed(new, **{key: getattr(job.order, key) for key in unedited})
    return new.without(new.who) if new.companions == old.companions else new


def wait_for_busy_people(game: GameState, job: Job) -> None:
    """Put a working job back in the queue if one of its people is busy with another job."""
    working = (each for each in game.campaign.open_jobs() if each.state is JobState.WORKING)
    others = (each for each in working if not (each is job or each.at_once or each.order.routine))
    busy = {id for each in others for id in each.order.people}
    if job.state is JobState.WORKING and not job.at_once and busy & set(job.order.people):
        work.release(game, job)


def do_without(game: GameState, job: Job, character: Character) -> None:
    """Take a helper or the teacher off a job, scale its time, and judge its die again."""
    campaign, old = game.campaign, job.order
    work.refuse_if_rerolling(job)
    work.change_order(campaign, job, old.without(character.id))
    changes = differences(old, job.order, campaign.context)
    reason = because(Why.WORKER_LEFT, character.name)
    game.log(EventKind.EDITED, job, changes=changes, reason=reason)
    if job.stretch and old.helpers:
        rejudge(game, job, job.stretch.rolls)


def change_closed_job(game: GameState, job: Job, values: Values, reason: str) -> Job:
    campaign, old = game.campaign, job.order
    job.order = fields.revised(old, values, campaign.context)
    if job.closed_in_secret and "secret" in map(keyword, values) and not job.order.secret:
        raise Refusal(f"{job.label} was done in secret, and stays so.", "secret")
    if job.order.note != old.note:
        job.noted_after_end = True
    if changes := differences(old, job.order, campaign.context):
        game.log(EventKind.EDITED, job, changes=changes, text=reason, by_gm=True)
    made = campaign.any_item(old.item)
    is_its_own = made and (job.made or made.status is Status.UNMADE)
    if made and is_its_own and job.order.secret and not (old.secret or made.secret):
        made.secret = True
        game.log(EventKind.EDITED, made, changes=changes, by_gm=True)
    return job


def refuse_fixed_changes(job: Job, new: Order) -> None:
    old = job.order
    # A routine takes its cost and stock anew for each cycle.
    fixed = FIXED_ONCE_STARTED if old.routine else (*FIXED_ONCE_STARTED, "cost", "uses")
    for name in fixed:
        if getattr(old, name) != getattr(new, name):
            advice = "Undo to before that, or cancel and duplicate it."
            raise Refusal(f"#{job.number} {old.name} has started. {advice}", name)


def full_time(campaign: Campaign, job: Job) -> int | None:
    """The base time of a whole attempt, without help; None where dice set it."""
    alone = changed(job, carried=None, order=job.order.without(*job.order.companions))
    span, factors = task_of(campaign, alone).time(campaign, alone)
    return None if span.dice else tasks.base_time(span, 1, factors)


def retime(game: GameState, job: Job, before: int | None) -> None:
    """Scale a job's current stretch after an edit of its time, which was `before`.

    The roll is kept.
    """
    stretch = job.stretch
    after = full_time(game.campaign, job)
    if before and after:
        work.scale_time(game.campaign, job, before, after)
    elif stretch:
        stretch.base = work.base_time(game, job, task_of(game.campaign, job))
        work.scale_time(game.campaign, job, 1, 1)


def latest_try(campaign: Campaign, number: int) -> Job | None:
    """The job with this number, or if it visibly failed, its latest retry; None if it was removed."""
    job = campaign.jobs.get(number)
    if job is None or job.state is JobState.REMOVED:
        return None
    if job.looks_finished or (job.retried_as or 0) <= number:
        return job
    return latest_try(campaign, job.retried_as or 0) or job


def fresh_order(campaign: Campaign, job: Job) -> Order:
    """The order for a job's copy: as secret as the job, with no typed dice or links that are met."""
    earlier = (latest_try(campaign, link) for link in job.order.after)
    after = tuple(each.number for each in earlier if each and not each.looks_finished)
    crew = {each.id for each in campaign.crew()}
    order = job.order.without(*(set(job.order.companions) - crew))
    if order.until is not None and order.until <= campaign.clock:
        order = changed(order, until=None)
    order = changed(order, purse=campaign.purse_in_play(order.purse))
    note, secret = "" if job.noted_after_end else order.note, is_secret_job(campaign, job)
    return changed(order, after=after, rolls=(), other_rolls=(), note=note, secret=secret)


def new_item_name(campaign: Campaign, job: Job, *, duplicate: bool) -> str | None:
    """The name of the item that a copy of the job is to make; None if it keeps the job's item."""
    task = task_for(campaign.rules, job.order)
    item = campaign.any_item(job.order.item)
    if task is None or not task.creates or item is None:
        return None
    awaited = awaited_items(campaign)
    taken = [each.name for each in (*campaign.items.values(), *awaited.values())]
    if item.status is Status.ACTIVE:
        keeps = not duplicate or (task.keeps(item) and not job.made)
        return None if keeps else next_free_name(item.name, taken)
    if awaited.get(fold(item.name)) is item and not (duplicate and job.is_open):
        return item.name
    name = next_free_name(item.name, taken)
    return None if item.status is Status.PLANNED and not duplicate and name == item.name else name


def copy_values(campaign: Campaign, job: Job, *, duplicate: bool) -> dict[str, str]:
    """The values that the form for a duplicate or a retry starts with.

    Removed records are blank.
    """
    order = fresh_order(campaign, job)
    values = fields.shown(order, campaign.context)
    for key in ("who", "patient", "item", "design"):
        if (gone := campaign.inactive.get(getattr(order, key))) and gone.status is Status.REMOVED:
            values[key] = ""
    return values | {"item": new_item_name(campaign, job, duplicate=duplicate) or values["item"]}


def copy_of(lookup: Lookup, job: Job, values: Values, *, duplicate: bool) -> Job:
    campaign = lookup.campaign
    given = set(map(keyword, values))
    for link in job.order.after:
        load_job(lookup.game, link)
    name = new_item_name(campaign, job, duplicate=duplicate)
    if name and "item" not in given:
        # An item that was named after the job is named after its duplicate.
        follows_name = (
            duplicate and "name" in given and campaign.name_of(job.order.item) == job.name
        )
        values = {**values, "item": "" if follows_name else name}
    order = normalise.revised_order(lookup, fresh_order(campaign, job), values)
    # A helper who takes the copy over no longer helps.
    return Job(order if given & {"helpers", "teacher"} else order.without(order.who))


@edit
def duplicate_job(game: GameState, reference: int | str, values: Values) -> Job:
    original = find_job(game, reference)
    lookup = Lookup(game)
    job = copy_of(lookup, original, values, duplicate=True)
    return enter(lookup, job, because(Why.DUPLICATE, original.number))


@edit
def retry_job(game: GameState, reference: int | str, values: Values) -> Job:
    """Add a retry of a failed job.

    The retry takes its place in the queue and the jobs that wait for it.
    """
    campaign = game.campaign
    failed = find_job(game, reference, prefer_open=False)
    if failed.is_open or failed.result is Result.DONE:
        why = "is still open" if failed.is_open else "was done"
        raise Refusal(f"{failed.label} {why}. Duplicate it instead.")
    load_job(game, failed.number)
    earlier_retry = campaign.jobs.get(failed.retried_as or 0)
    if earlier_retry and earlier_retry.state is not JobState.REMOVED:
        raise Refusal(f"{failed.label} was already retried, as #{failed.retried_as}.")
    lookup = Lookup(game)
    job = copy_of(lookup, failed, values, duplicate=False)
    job.place = failed.place
    failed.retried_as = campaign.next_job
    if not failed.looks_finished:
        relink(campaign, failed, (campaign.next_job,))
    return enter(lookup, job, because(Why.RETRY, failed.number))


@edit
def remove_job(game: GameState, reference: int | str) -> None:
    """Remove a job that never started. The jobs that waited for it wait for what it waited for."""
    campaign = game.campaign
    job = open_job(game, reference)
    if job.has_begun:
        raise Refusal(f"{job.label} has started, so it is part of the history. Cancel it instead.")
    if waiting := followers(campaign, job):
        labels = listed((each.label for each in waiting), "and")
        item = campaign.name_of(job.order.item)
        raise Refusal(f"{job.label} makes {item} for {labels}. Change that first.")
    job.state = JobState.REMOVED
    relink(campaign, job, job.order.after)
    game.log(EventKind.REMOVED, job, by_gm=True)


def relink(campaign: Campaign, old: Job, new: tuple[int, ...]) -> None:
    """Make the open jobs that wait for job `old` wait for the jobs in `new` instead."""
    for job in campaign.open_jobs():
        if old.number in job.order.after and not job.began_after(old):
            links = dict.fromkeys(job.order.after + new)
            job.order = changed(job.order, after=tuple(n for n in links if n != old.number))


def followers(campaign: Campaign, maker: Job) -> list[Job]:
    """The jobs that need an item which only this job would make."""
    if validation.makers(campaign).get(maker.order.item) != [maker]:
        return []
    return [job for job in campaign.jobs_on(maker.order.item) if job is not maker]
