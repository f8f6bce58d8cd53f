"""The schedule and the reminders in the few words that a screen and a command share."""

from tracker.engine.english import credits_text, listed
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


def flow_text(campaign: Campaign, entry: ScheduleEntry) -> str:
    """Which way an entry's goods go: `The party pays 150 cr to Cy every week`."""
    owner = campaign.name_of(entry.purse) or "The party"
    parts = [f"{owner} {payment_text(campaign, entry)}"] if entry.credits else []
    for verb, sign in (("receives", 1), ("uses", -1)):
        if counts := {id: abs(count) for id, count in entry.stock.items() if count * sign > 0}:
            # Stock is shared, whoever pays.
            party = "the party" if parts else "The party"
            subject = "" if parts and not entry.purse else f"{party} "
            parts.append(f"{subject}{verb} {counts_text(counts, campaign.name_of)}")
    text = f"{listed(parts, 'and')} {repeat_text(campaign, entry) or 'once'}"
    skipped = skipped_text(campaign, entry)
    return f"{text}: {skipped}" if skipped else text


def payment_text(campaign: Campaign, entry: ScheduleEntry) -> str:
    verb, towards = ("receives", "from") if entry.credits > 0 else ("pays", "to")
    text = f"{verb} {credits_text(abs(entry.credits))}"
    if entry.to is None:
        return text
    return f"{text} {towards} {campaign.name_of(entry.to) or 'the party'}"


def forfeit_text(campaign: Campaign, delivery: ScheduleEntry) -> str:
    """What is lost if a delivery is removed: its stock, and the credits that were paid for it."""
    stock = counts_text(delivery.stock, campaign.name_of)
    if delivery.paid:
        return f"{stock} will not arrive, and the {credits_text(delivery.paid)} that was paid is forfeited."
    return f"{stock} will not arrive, and nothing is refunded."
