"""The second half of a rewind: from before an action, forward again to just before one line."""

from tracker.engine.edits.revisions import SETS_THE_OUTCOME
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.resolution import tick, work


def replay(game: GameState, moment: int, most_events: int) -> None:
    """Advance as far towards the moment as can be done without logging more than so many events."""
    for short_of_it in (False, True):
        trial = GameState(game.campaign.copy(), auto=game.auto)
        tick.advance(trial, moment, short_of_it=short_of_it)
        if len(trial.events) <= most_events:
            tick.advance(game, moment, short_of_it=short_of_it)
            return


def keep_typed_dice(
    game: GameState,
    lost: list[Event],
    typed_ahead: dict[int, tuple[int, ...]],
    in_question: int | None,
) -> None:
    """Give back the physical dice that were typed in the time taken back, but for one job's."""
    history: dict[int | None, list[Event]] = {}
    for event in lost:
        history.setdefault(event.job, []).append(event)
    for job in game.campaign.open_jobs():
        if job.number == in_question:
            continue
        dice = typed_in(history.get(job.number, []), typed_ahead.get(job.number, ()))
        if len(dice) > len(job.rolls) and max(dice) <= game.campaign.task_of(job).sides:
            job.rolls = dice
            if job.asking == work.DIE:
                work.answer(game, job, work.ROLL)
                work.reconcile(game)


def typed_in(events: list[Event], still_ahead: tuple[int, ...]) -> tuple[int, ...]:
    """A job's typed dice, up to the first thing after which they would fall on other checks."""
    dice: tuple[int, ...] = ()
    for event in events:
        check = event.roll if event.roll and event.roll.check else None
        if rolls_again(event) or (check and check.source == "rolled"):
            return dice
        if check and check.source == "typed":
            dice += (check.die,)
    return dice + still_ahead


def rolls_again(event: Event) -> bool:
    changed = {change.what for change in event.changes}
    return event.kind == "rerolled" or (event.kind == "edited" and bool(changed & SETS_THE_OUTCOME))
