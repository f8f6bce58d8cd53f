"""Moving the clock, answering what stops it, and running it again for a rewind."""

from collections.abc import Mapping, Sequence
from functools import partial

from tracker.engine.edits import adventures, edit, read_value
from tracker.engine.edits.jobs import SETS_THE_OUTCOME
from tracker.engine.english import listed, quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.forecasting.look_ahead import LookAhead
from tracker.engine.game import GameState
from tracker.engine.lookup import open_job
from tracker.engine.model import Campaign, Die, Job, JobState
from tracker.engine.model.events import Event, EventKind, FaultChange
from tracker.engine.resolution import schedule, tick, work
from tracker.engine.resolution.needs import blocker
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values.clock import CLOCK_TIME, LONGEST_ADVANCE, MOMENT, MOMENT_AHEAD, Moment
from tracker.engine.values.fields import LARGEST_NUMBER, ListOf, changed
from tracker.engine.values.names import keyword, pick
from tracker.engine.values.reasons import Why, because

NEXT = "next"


def destination(campaign: Campaign, *, by: str = "", to: str = "") -> int:
    """The moment that an advance by a duration, or to a moment, goes to."""
    context = campaign.context
    if by:
        return valid_destination(campaign, campaign.clock + CLOCK_TIME.read(by, context), by)
    return valid_destination(campaign, Moment(ahead=True).read(to, context), to)


def typed_destination(campaign: Campaign, text: str) -> int | None:
    """The moment that a typed duration or moment leads to; None for `next`."""
    if keyword(text) == NEXT:
        return None
    return valid_destination(campaign, MOMENT_AHEAD.read(text, campaign.context), text)


def valid_destination(campaign: Campaign, until: int, typed: str) -> int:
    context, now = campaign.context, campaign.clock
    if until <= now:
        raise Refusal(
            f"{context.moment(until, full=True)} is not after the clock, "
            f"{context.moment(now, full=True)}. To go back, undo."
        )
    if until - now > LONGEST_ADVANCE or until > LARGEST_NUMBER:
        raise Refusal(f"{quote(typed)} is too far. The most is 100 years.")
    return until


def require_clock_at(campaign: Campaign, moment: str) -> None:
    """Refuse unless the clock is at a moment, so that a script run again doesn't advance twice."""
    if MOMENT.read(moment, campaign.context) != campaign.clock:
        now = campaign.context.moment(campaign.clock)
        raise Refusal(f"the clock has moved: it is at {now}, not {moment}.")


def is_a_setback(game: GameState, job: Job) -> bool:
    """Whether a job that has just ended found a fault, or left its item broken with no job on it."""
    campaign = game.campaign
    ending = next(
        event for event in reversed(game.events) if event.job == job.number and event.result
    )
    faults = ending.faults or FaultChange()
    known_before, known_now = (
        sum(not fault.hidden for fault in each) for each in (faults.before, faults.after)
    )
    item = campaign.items.get(job.order.item)
    is_left_broken = (
        item and item.is_out_of_action(campaign.rules) and not campaign.jobs_on(item.id)
    )
    return known_now > known_before or bool(is_left_broken and task_of(campaign, job).repairs)


def advance(game: GameState, until: int | None, *, minds_setbacks: bool = False) -> tick.Stop:
    """Advance to a moment, or with None to the next end of a job. Returns why the clock stopped.

    With `minds_setbacks` it stops for one, so that the GM can plan again. It doesn't during an
    adventure, when those who could act are away.
    """
    if (
        until is not None
        and minds_setbacks
        and not (game.auto or game.campaign.adventure_under_way())
    ):
        return tick.advance(game, until, stops_at=partial(is_a_setback, game))
    if until is not None:
        return tick.advance(game, until)
    campaign = game.campaign
    # The default answer to an open decision may itself end a job, with no need to move the clock.
    if asked := [job for job in campaign.open_jobs() if job.asking]:
        tick.advance(game, campaign.clock, short_of_it=True)
        if not all(job.is_open for job in asked):
            return tick.Stop.JOB_ENDED
    horizon = min(campaign.clock + LONGEST_ADVANCE, LARGEST_NUMBER)
    trial = GameState(campaign.copy(), auto=True, quiet=True)
    tick.take_defaults(trial)
    if LookAhead(trial).run_out(stops_at=lambda _: True) != tick.Stop.JOB_ENDED:
        raise Refusal(f"no job can end: {why_none_ends(trial)}.")
    schedule.refuse_too_many(campaign, trial.campaign.clock)
    return tick.advance(game, horizon, to_next_end=True)


def why_none_ends(trial: GameState) -> str:
    """The reason why no job can end, from a copy that was advanced as far as an advance may go."""
    jobs = [job for job in trial.campaign.open_jobs() if not job.order.routine]
    for job in jobs:
        if job.state is JobState.WORKING or (
            job.state is JobState.QUEUED and not blocker(trial, job)
        ):
            return f"{job.label} would not end within 100 years, the most for one advance"
    if not jobs:
        return "the queue has only routines" if trial.campaign.open_jobs() else "the queue is empty"
    waits = ", and the schedule frees none within a year" if trial.campaign.schedule else ""
    return f"each one is blocked or paused{waits}"


@edit
def decide(game: GameState, reference: int | str, option: str) -> None:
    job = open_job(game, reference)
    if not job.asking:
        waiting = listed((each.label for each in game.campaign.open_jobs() if each.asking), "and")
        hint = f" The clock waits for {waiting}." if waiting else ""
        raise Refusal(f"{job.label} has no open decision.{hint}")
    if job.asking == work.DIE and option.strip().isdigit():
        type_in(game, job, [option])
    else:
        work.answer(game, job, pick("option", keyword(option), work.options(job)))


def decide_all(game: GameState, answers: Mapping[int, str]) -> None:
    """Answer several decisions in one step. Each problem is placed under its job's number."""
    problems = Problems()
    for number, option in answers.items():
        with problems.at(f"#{number}"):
            decide(game, number, option)
    problems.refuse_any()


def type_in(game: GameState, job: Job, dice: Sequence[str]) -> None:
    task = task_of(game.campaign, job)
    if not job.order.hide and (job.order.take or task.check(game, job) is None):
        why = f"takes {job.order.take}" if job.order.take else "has no check"
        raise Refusal(f"{job.label} {why}, so it needs no roll.")
    typed = read_value(game, "die", ListOf(Die(1, task.die.sides)), list(dice))
    if not typed:
        raise Refusal(f"it is missing. Give 1 to {task.die.sides}.", "die")
    job.order = changed(job.order, rolls=job.order.rolls + typed)
    if job.asking != work.DIE or len(typed) > 1:
        game.log(EventKind.TYPED, job, reason=because(Why.TYPED_DICE, *typed), by_gm=True)
    if job.asking == work.DIE:
        work.answer(game, job, work.ROLL)


@edit
def type_dice(game: GameState, reference: int | str, dice: Sequence[str]) -> None:
    """Enter physical dice for a job: for the roll that it waits for, and then for its next ones."""
    type_in(game, open_job(game, reference), dice)


def replay(game: GameState, moment: int, most_events: int, first: Event) -> None:
    """Advance as far towards the moment as can be done without logging more than so many events.

    `first` is the first event of the advance that is run again, which may have set out on an adventure.
    """

    def run(on: GameState, *, short_of_it: bool) -> None:
        if first.kind is EventKind.ADVENTURE:
            adventures.set_out(on, first.at + (first.seconds or 0), first.went, first.text)
        tick.advance(on, moment, short_of_it=short_of_it)

    for short_of_it in (False, True):
        trial = GameState(game.campaign.copy(), auto=game.auto)
        run(trial, short_of_it=short_of_it)
        if len(trial.events) <= most_events:
            run(game, short_of_it=short_of_it)
            return


def keep_typed_dice(
    game: GameState,
    lost: list[Event],
    typed_ahead: dict[int, tuple[int, ...]],
    skipped_job: int,
) -> None:
    """After a rewind, give each job but `skipped_job` the dice that were typed in the lost time."""
    history: dict[int, list[Event]] = {}
    for event in lost:
        history.setdefault(event.job, []).append(event)
    for job in game.campaign.open_jobs():
        if job.number == skipped_job:
            continue
        dice = typed_in(history.get(job.number, []), typed_ahead.get(job.number, ()))
        if len(dice) > len(job.order.rolls) and max(dice) <= task_of(game.campaign, job).die.sides:
            job.order = changed(job.order, rolls=dice)
            if job.asking == work.DIE:
                work.answer(game, job, work.ROLL)
                work.reconcile(game)


def typed_in(events: list[Event], still_ahead: tuple[int, ...]) -> tuple[int, ...]:
    """A job's typed dice from its events, and then `still_ahead`.

    The list ends early at a reroll or a rolled die, after which the dice would fall on other
    checks.
    """
    dice: tuple[int, ...] = ()
    for event in events:
        check = event.roll if event.roll and event.roll.check else None
        if rolls_again(event) or (check and check.source == "rolled"):
            return dice
        if check and check.source == "typed":
            dice += (check.die,)
    return dice + still_ahead


def rolls_again(event: Event) -> bool:
    keys = {change.what for change in event.changes}
    return event.kind is EventKind.REROLLED or (
        event.kind is EventKind.EDITED and bool(keys & SETS_THE_OUTCOME)
    )
