"""How routines stop, and the pay for work that is cut short or handed over."""

from fractions import Fraction

from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, JobState
from tracker.engine.model.events import EventKind
from tracker.engine.resolution import results, rewards, work
from tracker.engine.resolution.shifts import hours_of
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import Result
from tracker.engine.values.amounts import lowest
from tracker.engine.values.clock import MINUTE
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import Goods
from tracker.engine.values.reasons import Why, because


def is_paid_by_time(campaign: Campaign, job: Job) -> bool:
    return job.order.routine or task_of(campaign, job).pays_wages


def endless_routine_ahead(campaign: Campaign, job: Job) -> Job | None:
    """The routine that would keep a new routine from ever running, if there is one."""
    if not job.order.routine:
        return None
    ahead = (each for each in campaign.routines_of(job.order.who) if each.place < job.place)
    endless = (each for each in ahead if each.order.until is None)
    return next((each for each in endless if each.state is not JobState.PAUSED), None)


def time_worked(job: Job) -> int:
    """The seconds worked in a routine's current cycle, or in an `earn` since its last pay."""
    return job.worked - job.attempt_from


def pay_earned(game: GameState, job: Job) -> Fraction:
    """A routine's or an `earn`'s share, for the time worked, of what its roll would pay."""
    campaign, stretch, worked = game.campaign, job.stretch, time_worked(job)
    if not (stretch and stretch.options and worked):
        return Fraction(0)
    task = task_of(campaign, job)
    outcome = work.default_option(campaign, job, stretch.table, stretch.options)
    pay = Fraction(0)
    if outcome.credits:
        pay += max(0, rewards.amount_of(game, job, outcome.amounts, 1, job.dice_used + 1))
    if results.looks_finished(task, outcome.result, outcome.known):
        pay += rewards.amount_of(game, job, job.order.amounts, 1)
        if stretch.rolls:
            pay += task.wages(campaign, job, stretch.rolls[0].total)
    return pay * Fraction(worked, worked + stretch.left)


def pay_out(game: GameState, job: Job, pay: Fraction) -> None:
    """Pay for work that is cut short, in whole credits. The job keeps the fraction that is left."""
    if job.order.routine and time_worked(job):
        game.log(EventKind.CUT_SHORT, job, seconds=time_worked(job))
    credits, job.pay_carried = divmod(pay + job.pay_carried, 1)
    if credits:
        job.earned += credits
        moved = game.transfer(game.move(Goods(credits, purse=job.order.purse)))
        game.log(EventKind.GAINED, job, moved, reason=because(Why.TIME_WORKED))


def start_over(game: GameState, job: Job) -> None:
    """Drop a routine's unfinished cycle, which has been paid for. A paused routine stays paused."""
    state = JobState.PAUSED if job.state is JobState.PAUSED else JobState.QUEUED
    results.next_cycle(game, job)
    job.state = state


def keep_what_is_left(game: GameState, job: Job) -> None:
    """Make an `earn` that has been paid so far a job of only the time that is left, at its rate."""
    assert job.stretch is not None
    worked, left = time_worked(job), max(job.stretch.left, MINUTE)
    pays = job.order.pays
    if isinstance(pays, int):
        pays = pays * left // (worked + left)
    job.order = changed(job.order, time=left, pays=pays)
    job.attempt_from = job.worked
    job.stretch = job.rolled_time = None


def pay_off(game: GameState, job: Job, successor: int) -> None:
    """Pay a routine's or an `earn`'s worker for the time worked, before another takes the job.

    If the pay went to the worker's own purse, it goes to the successor's from now on.
    """
    if not is_paid_by_time(game.campaign, job) or job.at_once:
        return
    if job.stretch and time_worked(job):
        pay_out(game, job, pay_earned(game, job))
        (start_over if job.order.routine else keep_what_is_left)(game, job)
    job.pay_carried = Fraction(0)
    if job.order.purse == job.order.who:
        job.order = changed(job.order, purse=successor)


def hand_over(game: GameState, job: Job, who: int) -> None:
    pay_off(game, job, who)
    work.hand_over(game, job, who)


def pay_for_time_past_the_end(game: GameState, job: Job, as_it_was: Job) -> None:
    """Pay for all the time worked, where an edit has made the job's time shorter than that.

    A routine is paid on its old terms and starts over. An `earn` gets the time that it has taken.
    """
    campaign, stretch = game.campaign, job.stretch
    if not (stretch and stretch.done > stretch.length):
        return
    pays_wages = task_of(campaign, job).pays_wages
    if job.order.routine and (pays_wages or as_it_was.order.pays):
        pay_out(game, job, pay_earned(game, as_it_was))
        start_over(game, job)
    elif pays_wages:
        job.order = changed(job.order, time=stretch.done)
        stretch.base = stretch.length = stretch.done


def stop_short(game: GameState, job: Job) -> None:
    """Pay for a job's unfinished work before the job is closed, and mark a routine as started."""
    if is_paid_by_time(game.campaign, job):
        pay_out(game, job, pay_earned(game, job))
    if job.cycles and job.started is None:
        job.started = game.campaign.clock


def expire(game: GameState, job: Job) -> None:
    """End a routine that has reached its `until`, and pay for its unfinished cycle."""
    stop_short(game, job)
    results.end(game, job, Result.DONE, True, reason=because(Why.TIME_IS_UP))


def most_cycles(campaign: Campaign, job: Job, until: int) -> int:
    """The most cycles of a routine that its worker's hours have room for before `until`."""
    if job.order.until is not None:
        until = min(until, job.order.until)
    hours = hours_of(campaign, campaign.characters[job.order.who])[job.order.overtime]
    span = task_of(campaign, job).usual_time
    cycle = max(lowest(span), campaign.rules.time.shortest_cycle * MINUTE)
    return max(0, hours.work_until(until) - hours.work_until(campaign.clock)) // cycle
