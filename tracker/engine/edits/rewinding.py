"""The second half of a rewind: from before an action, forward again to just before one line."""

from tracker.engine import tick, work
from tracker.engine.events import Event
from tracker.engine.play import Play

REPEATS_A_ROLL = ("rerolled", "edited")


def replay(play: Play, moment: int, most_events: int) -> None:
    """Advance as far towards the moment as can be done without logging more than so many events."""
    for short_of_it in (False, True):
        trial = Play(play.campaign.copy(), auto=play.auto)
        tick.advance(trial, moment, short_of_it=short_of_it)
        if len(trial.events) <= most_events:
            tick.advance(play, moment, short_of_it=short_of_it)
            return


def keep_typed_dice(play: Play, lost: list[Event], typed_ahead: dict[int, tuple[int, ...]]) -> None:
    """Give the other jobs back the physical dice that were typed for them in the time taken back."""
    typed: dict[int, list[int]] = {}
    broken_off = {lost[0].job}
    for event in lost:
        if event.job is None or event.job in broken_off:
            continue
        if event.roll and event.roll.check and event.roll.source == "typed":
            typed.setdefault(event.job, []).append(event.roll.die)
        elif event.kind in REPEATS_A_ROLL or (event.roll and event.roll.check):
            broken_off.add(event.job)
    for job in play.campaign.open_jobs():
        dice = (
            *typed.get(job.number, ()),
            *(() if job.number in broken_off else typed_ahead.get(job.number, ())),
        )
        sides = play.campaign.task_of(job).sides
        if len(dice) > len(job.rolls) and max(dice) <= sides:
            job.rolls = dice
            if job.asking == work.DIE:
                work.answer(play, job, work.ROLL)
