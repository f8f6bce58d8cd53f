"""Stock, groups and the schedule in the few words that a screen and a command share."""

from collections import Counter
from collections.abc import Mapping

from tracker.engine.amounts import Amount
from tracker.engine.clock import EVERY
from tracker.engine.model import Campaign, Item, Order, Reminder, ScheduleEntry
from tracker.engine.supply import Supply

STOCK_HEADS = ("Stock", "Count", "Needed", "Coming", "Price")
WORST_FIRST = ("destroyed", "broken", "damaged")


def number(amount: Amount) -> str:
    return f"{amount:,}" if isinstance(amount, int) else str(amount)


def counts_text(campaign: Campaign, counts: Mapping[int, Amount]) -> str:
    return ", ".join(f"{number(count)} {campaign.name_of(id)}" for id, count in counts.items())


def rewards_text(campaign: Campaign, order: Order) -> str:
    """What a job gives when it is finished."""
    pay = f"{number(order.pays)} cr" if order.pays else ""
    return ", ".join(filter(None, (pay, counts_text(campaign, order.makes))))


def supply_cells(supply: Supply) -> tuple[str, ...]:
    stock = supply.stock
    coming = (supply.on_order, "on order"), (supply.to_be_made, "to be made")
    short = f" ({supply.missing:,} short)" if supply.missing else ""
    return (
        stock.name + " (secret)" * stock.secret,
        f"{stock.count:,}",
        f"{supply.needed:,}{short}" if supply.needed else "",
        ", ".join(f"{count:,} {how}" for count, how in coming if count),
        "" if stock.price is None else f"{stock.price:,} cr",
    )


def group_state(campaign: Campaign, items: list[Item]) -> str:
    """`1 broken, 2 damaged of 8`, or `all 8 intact`."""
    states = Counter(item.state(campaign.rules) for item in items)
    bad = ", ".join(f"{states[state]} {state}" for state in WORST_FIRST if states[state])
    return f"{bad} of {len(items)}" if bad else f"all {len(items)} intact"


def repeat_text(campaign: Campaign, entry: Reminder) -> str:
    """`every week until day 16 08:00`; nothing if it happens once."""
    if entry.every is None:
        return ""
    until = "" if entry.until is None else f" until {campaign.context.moment(entry.until)}"
    return f"every {EVERY.show(entry.every, campaign.context).removeprefix('1 ')}{until}"


def entry_amounts(campaign: Campaign, entry: ScheduleEntry) -> str:
    stock = (f"{count:+,} {campaign.name_of(id)}" for id, count in entry.stock.items())
    return ", ".join((*([f"{entry.credits:+,} cr"] if entry.credits else []), *stock))
