"""The schedule and the reminders in the few words that a screen and a command share."""

from tracker.engine.model import Campaign, Reminder
from tracker.engine.values.clock import EVERY


def repeat_text(campaign: Campaign, entry: Reminder) -> str:
    """`every week until day 16 08:00`; nothing if it happens once."""
    if entry.every is None:
        return ""
    until = "" if entry.until is None else f" until {campaign.context.moment(entry.until)}"
    return f"every {EVERY.show(entry.every, campaign.context).removeprefix('1 ')}{until}"
