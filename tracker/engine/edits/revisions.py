"""Changing an open job's order, and what that does to work already under way."""

from tracker.engine import fields
from tracker.engine.clock import scale_up
from tracker.engine.edits.inputs import reason_text
from tracker.engine.edits.jobs import rename_item_in, verify_entered, waiting_for
from tracker.engine.edits.rerolls import rejudge
from tracker.engine.errors import Refusal
from tracker.engine.events import differences
from tracker.engine.fields import Values
from tracker.engine.game import GameState
from tracker.engine.lookup import open_job
from tracker.engine.model import Campaign, Job
from tracker.engine.names import fold, keyword
from tracker.engine.resolution import attempt, work
from tracker.engine.validation import orders

FIXED_ONCE_STARTED = ("task", "skill", "item", "design", "cost")
OF_ONE_TASK = ("grade", "rolls", "other_rolls")
"""Keys that several tasks take, but whose values don't carry from one to another."""
SETS_THE_TIME = frozenset({"time", "grade", "take", "size"})
SETS_THE_OUTCOME = frozenset(
    {"grade", "take", "dc", "level", "circumstances", "focus", "modifier", "tech_level"}
    | {"remove", "alarm", "electronic", "waive_alarm", "hide"}
)


def reworked(campaign: Campaign, job: Job, values: Values) -> Job:
    """The job with these changes. A new task sheds the keys that only the old one took."""
    new = fields.revised(job, values, campaign.units)
    if (new.task, new.skill) == (job.task, job.skill):
        return new
    given, worker = set(map(keyword, values)), campaign.character(new.who, "who")
    still_fits = job.skill in orders.skills_for(campaign.rules, worker, new.task)
    if "skill" not in given and not still_fits:
        new.skill = ""
    task = orders.settle_skill(campaign.rules, worker, new)
    if (new.task, new.skill) != (job.task, job.skill):
        kept = given | orders.keys_of(task).difference(OF_ONE_TASK)
        for name, field in fields.editable(Job).items():
            if name not in kept:
                setattr(new, name, field.default)
    return new


def edit_job(game: GameState, reference: int | str, values: Values, reason: str = "") -> Job:
    campaign, old = game.campaign, open_job(game, reference)
    job = campaign.jobs[old.number] = reworked(campaign, old, values)
    if old.started is not None:
        refuse_new_purpose(old, job)
    if fold(job.who) != fold(old.who):
        work.hand_over(game, job, job.who)
    if campaign.task_of(old).creates:
        rename_item_in(waiting_for(campaign, old), old.item, job.item or job.name)
    verify_entered(game, job)
    if changes := differences(old, job, campaign.units):
        game.record("edited", job, changes=changes, text=reason_text(game, reason), by_gm=True)
    changed = {change.what for change in changes}
    if changed & SETS_THE_TIME:
        retime(game, old, job)
    if job.stretch and changed & SETS_THE_OUTCOME:
        rejudge(game, job, () if "take" in changed else job.stretch.rolls)
    elif job.asking == work.DIE and job.rolls:
        work.answer(game, job, work.ROLL)
    elif "time" in changed:
        work.go_on(game, job)
    work.reconcile(game)
    return job


def refuse_new_purpose(old: Job, new: Job) -> None:
    for name in FIXED_ONCE_STARTED:
        if fold(str(getattr(old, name))) != fold(str(getattr(new, name))):
            advice = "Undo to before that, or cancel and duplicate it."
            raise Refusal(f"{old.label} has started. {advice}", name)


def full_time(campaign: Campaign, job: Job) -> int | None:
    """The base time of a whole attempt; None where dice set it."""
    afresh = fields.clone(job)
    afresh.carried = None
    span, factors = attempt.time(campaign, afresh, campaign.task_of(job))
    return None if span.dice else attempt.base_time(span, 1, factors)


def retime(game: GameState, old: Job, job: Job) -> None:
    """Scale the stretch in hand as the job's time was scaled. Its roll stands."""
    campaign, stretch = game.campaign, job.stretch
    before, after = full_time(campaign, old), full_time(campaign, job)
    if before and after and job.carried:
        job.carried = -(-job.carried * after // before)
    if stretch is None:
        return
    if before and after:
        stretch.base = -(-stretch.base * after // before)
    else:
        stretch.base = work.base_time(game, job, campaign.task_of(job))
    if default := next(iter(stretch.options.values()), None):
        stretch.length = scale_up(stretch.base, default.time)
