"""Stock in the few words that a screen and a command share."""

from collections.abc import Mapping

from tracker.engine.forecasting.supply import Supply
from tracker.engine.model import Campaign, Order
from tracker.engine.values.amounts import Amount

STOCK_HEADS = ("Stock", "Count", "Needed", "Coming", "Price")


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
