"""The schedule and the reminders in the few words that a screen and a command share."""

from tracker.engine.english import listed
from tracker.engine.model import Campaign, ScheduleEntry, Timed
from tracker.engine.resolution.schedule import retired_in
from tracker.engine.values.clock import EVERY
from tracker.text.goods import counts_text, goods_text, purses_text


def repeat_text(campaign: Campaign, entry: Timed) -> str:
    """How an entry or a reminder repeats: `every week until day 16 08:00`. Blank if it doesn't."""
    if entry.every is None:
        return ""
    until = "" if entry.until is None else f" until {campaign.context.moment(entry.until)}"
    when = " of downtime" if isinstance(entry, ScheduleEntry) and entry.downtime_only else ""
    return f"every {EVERY.show(entry.every, campaign.context).removeprefix('1 ')}{when}{until}"


def skipped_text(campaign: Campaign, entry: Timed) -> str:
    """`skipped (Cy retired)` for an entry that names a retired character, and otherwise blank."""
    if not isinstance(entry, ScheduleEntry):
        return ""
    retired = retired_in(campaign, entry)
    return f"skipped ({listed(retired, 'and')} retired)" if retired else ""


def change_text(campaign: Campaign, entry: ScheduleEntry) -> str:
    """What a schedule entry moves each time: `-100 cr to Cy`. A skipped entry says so first."""
    text = goods_text(entry.goods, campaign.name_of, signed=True)
    if entry.credits:
        other = None if entry.to is None else campaign.name_of(entry.to)
        text += purses_text(entry.credits, campaign.name_of(entry.purse), other)
    skipped = skipped_text(campaign, entry)
    return f"{skipped}: {text}" if skipped else text


def forfeit_text(campaign: Campaign, delivery: ScheduleEntry) -> str:
    """What is lost if a delivery is removed: its stock, and the credits that were paid for it."""
    stock = counts_text(delivery.stock, campaign.name_of)
    if delivery.paid:
        return f"{stock} will not arrive, and the {delivery.paid:,} cr that was paid is forfeited."
    return f"{stock} will not arrive, and nothing is refunded."
