"""Moving the clock, and reading how far."""

from tracker.engine.clock import CLOCK_TIME, LONGEST_ADVANCE, MOMENT, moment_ahead
from tracker.engine.errors import Refusal, quote
from tracker.engine.fields import LARGEST_NUMBER
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.names import keyword
from tracker.engine.resolution import tick

NEXT = "next"


def destination(campaign: Campaign, *, by: str = "", to: str = "") -> int:
    """The moment that an advance by a duration, or to a moment, makes for."""
    units = campaign.units
    until = campaign.clock + CLOCK_TIME.read(by, units) if by else MOMENT.read(to, units)
    return within_reach(campaign, until, by or to)


def typed_destination(campaign: Campaign, text: str) -> int | None:
    """A duration, a moment, or `next` (None), as typed into one box."""
    if keyword(text) == NEXT:
        return None
    return within_reach(campaign, moment_ahead(text, campaign.units), text)


def within_reach(campaign: Campaign, until: int, typed: str) -> int:
    units, now = campaign.units, campaign.clock
    if until <= now:
        raise Refusal(
            f"{units.moment(until, full=True)} is not after the clock, "
            f"{units.moment(now, full=True)}. To go back, undo."
        )
    if until - now > LONGEST_ADVANCE or until > LARGEST_NUMBER:
        raise Refusal(f"{quote(typed)} is too far. The most is 100 years.")
    return until


def require_clock_at(campaign: Campaign, moment: str) -> None:
    """So that a script which is run again doesn't advance twice."""
    if MOMENT.read(moment, campaign.units) != campaign.clock:
        now = campaign.units.moment(campaign.clock)
        raise Refusal(f"the clock has moved: it is at {now}, not {moment}.")


def advance(game: GameState, until: int | None) -> str:
    """Advance to a moment, or with None to the next end of a job. Gives the reason for stopping."""
    if until is not None:
        return tick.advance(game, until)
    campaign = game.campaign
    # The default answer to an open decision may itself end a job, with no need to move the clock.
    if asked := [job for job in campaign.open_jobs() if job.asking]:
        tick.advance(game, campaign.clock, short_of_it=True)
        if not all(job.is_open for job in asked):
            return tick.JOB_ENDED
    horizon = min(campaign.clock + LONGEST_ADVANCE, LARGEST_NUMBER)
    trial = GameState(campaign.copy(), auto=True, quiet=True)
    if tick.advance(trial, horizon, to_next_end=True) != tick.JOB_ENDED:
        why = "each one is blocked or paused" if campaign.open_jobs() else "the queue is empty"
        raise Refusal(f"no job can end: {why}.")
    return tick.advance(game, horizon, to_next_end=True)
