"""Stock in the few words that a screen and a command share."""

from tracker.engine.english import credits_text
from tracker.engine.forecasting.supply import Supply
from tracker.engine.model import Campaign, Stock
from tracker.engine.secrecy import is_secret_stock

STOCK_HEADS = ("Stock", "Count", "Needed", "Coming", "Price")


def why_hidden(campaign: Campaign, stock: Stock) -> str:
    """The reason that the players don't see a stock, or blank if they do see it."""
    if stock.secret:
        return "hidden from the players, since it is marked secret"
    if is_secret_stock(campaign, stock):
        return "hidden from the players until a public job, entry or item names or brings it"
    return ""


def about_stock(campaign: Campaign, stock: Stock) -> list[tuple[str, str]]:
    """A stock's secrecy and notes, as (label, text) pairs."""
    facts = (
        ("Secret", why_hidden(campaign, stock)),
        ("Note", stock.note),
        ("GM note", stock.gm_note),
    )
    return [(label, text) for label, text in facts if text]


def supply_cells(campaign: Campaign, supply: Supply) -> tuple[str, ...]:
    stock = supply.stock
    coming = (supply.on_order, "on order"), (supply.to_be_made, "to be made")
    short = f" ({supply.missing:,} short)" if supply.missing else ""
    return (
        f"{stock.name} (secret)" if is_secret_stock(campaign, stock) else stock.name,
        f"{stock.count:,}",
        f"{supply.needed:,}{short}" if supply.needed else "",
        ", ".join(f"{count:,} {how}" for count, how in coming if count),
        "" if stock.price is None else credits_text(stock.price),
    )
