"""Advancing the clock."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.actions.opened import OpenCampaign, Report, game_of
from tracker.engine.edits.advancing import advance as run_clock
from tracker.engine.edits.advancing import destination, require_clock_at, typed_destination
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.resolution import tick
from tracker.store import history
from tracker.store.records import UnitOfWork

__all__ = [
    "DECISION",
    "REMINDER",
    "Stop",
    "advance",
    "destination",
    "heading",
    "require_clock_at",
    "resume",
    "typed_destination",
]

DECISION, REMINDER = tick.DECISION, tick.REMINDER


class Stop(NamedTuple):
    why: str
    since: int
    until: int | None
    """Where the advance was making for; None for the next end of a job."""


def advance(
    opened: OpenCampaign, target: Callable[[Campaign], int | None], *, auto: bool = False
) -> Report[Stop]:
    """`target` gives the moment to make for, from the campaign as it is once it is locked."""
    with opened.writing() as db:
        game = game_of(unit := UnitOfWork(db), auto=auto)
        campaign = game.campaign
        since, until = campaign.clock, target(campaign)
        stop = Stop(run_clock(game, until), since, until)
        moment = campaign.units.moment
        label = f"Advanced from {moment(since)} to {moment(campaign.clock)}"
        if campaign.clock == since:
            label = f"Did what was due at {moment(since)}"
        return opened.save(unit, game, label, stop, advanced=True, auto=auto, until=until)


def heading(opened: OpenCampaign, now: int) -> int | None:
    """Where the last advance was going, if it was stopped on the way."""
    with opened.database.transaction() as db:
        step = history.last_advance(db)
    return step.until if step and step.until is not None and step.until > now else None


def resume(opened: OpenCampaign, *, auto: bool = False) -> Report[Stop]:
    view = opened.view()
    if (until := heading(opened, view.campaign.clock)) is None:
        raise Refusal("there is no stopped advance to carry on. Give a duration, or --to a moment.")
    return advance(
        opened if opened.basis else opened.based_on(view.revision), lambda _: until, auto=auto
    )
