"""How routines stop, and the pay for work that is cut short."""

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


def pay_for_time_worked(game: GameState, job: Job) -> None:
    """Pay a routine or an `earn` that stops early its share of what its roll would have paid."""
    campaign, stretch = game.campaign, job.stretch
    worked = job.worked - job.attempt_from
    if not (stretch and stretch.options and worked and is_paid_by_time(campaign, job)):
        return
    task = task_of(campaign, job)
    outcome = work.default_option(campaign, job, stretch.table, stretch.options)
    pay = Fraction(0)
    if outcome.credits:
        pay += max(0, rewards.amount_of(game, job, outcome.amounts, 1, job.dice_used + 1))
    if results.looks_finished(task, outcome.result, outcome.known):
        pay += rewards.amount_of(game, job, job.order.amounts, 1)
        if stretch.rolls:
            pay += task.wages(campaign, job, stretch.rolls[0].total)
    share = Fraction(worked, worked + stretch.left)
    if credits := int(pay * share + job.pay_carried):
        job.earned += credits
        moved = game.transfer(game.move(Goods(credits, purse=job.order.purse)))
        game.log(EventKind.GAINED, job, moved, reason=because(Why.TIME_WORKED))


def stop_short(game: GameState, job: Job) -> None:
    """Pay for a job's unfinished work before the job is closed, and mark a routine as started."""
    pay_for_time_worked(game, job)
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
