"""The schedule and the reminders in the few words that a screen and a command share."""

from tracker.engine.model import Campaign, ScheduleEntry, Timed
from tracker.engine.values.clock import EVERY
from tracker.text.goods import goods_text, purses_text


def repeat_text(campaign: Campaign, entry: Timed) -> str:
    """`every week until day 16 08:00`; nothing if it happens once."""
    if entry.every is None:
        return ""
    until = "" if entry.until is None else f" until {campaign.context.moment(entry.until)}"
    when = " of downtime" if isinstance(entry, ScheduleEntry) and entry.downtime_only else ""
    return f"every {EVERY.show(entry.every, campaign.context).removeprefix('1 ')}{when}{until}"


def change_text(campaign: Campaign, entry: ScheduleEntry) -> str:
    """What an entry does each time: `-100 cr to Cy`."""
    text = goods_text(entry.goods, campaign.name_of, signed=True)
    if not entry.credits:
        return text
    other = None if entry.to is None else campaign.name_of(entry.to)
    return text + purses_text(entry.credits, campaign.name_of(entry.purse), other)
