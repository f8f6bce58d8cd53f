"""What makes a reminder or an entry of the schedule valid."""

from typing import TypeVar

from tracker.engine.errors import Refusal
from tracker.engine.model import UNSET, Campaign, ScheduleEntry, Timed
from tracker.engine.resolution.schedule import following
from tracker.engine.values.fields import changed

R = TypeVar("R", bound=Timed)


def valid_entry(campaign: Campaign, entry: R, *, may_be_due: bool = False) -> R:
    """Validate a reminder or a schedule entry, and return it with its first time filled in."""
    context = campaign.context
    if entry.at == UNSET:
        first = following(campaign, changed(entry, at=campaign.clock, until=None))
        if first is None:
            raise Refusal("it is missing. Give a moment, or an interval as every.", "at")
        entry = changed(entry, at=first.at, day=first.day)
    at = context.moment(entry.at, full=True)
    if entry.at <= campaign.clock and not may_be_due:
        raise Refusal(f"{at} is not after the clock. Give a later moment.", "at")
    if entry.until is not None and entry.every is None:
        raise Refusal("it doesn't repeat. Say how often with every, or leave this out.", "until")
    if entry.until is not None and entry.until < entry.at:
        until = context.moment(entry.until, full=True)
        raise Refusal(f"{until} is before it is next due, on {at}. Give a later moment.", "until")
    if isinstance(entry, ScheduleEntry) and not (entry.credits or any(entry.stock.values())):
        raise Refusal("it changes nothing. Give credits or stock, or add a reminder.", "credits")
    if isinstance(entry, ScheduleEntry) and entry.to is not None:
        if entry.credits >= 0:
            raise Refusal(
                "only a payment goes to someone. Make the credits negative, such as -100.", "to"
            )
        if entry.to == entry.purse:
            raise Refusal("that is the purse that pays. Name another.", "to")
    return entry
