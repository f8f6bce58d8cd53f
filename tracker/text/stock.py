"""Stock in the few words that a screen and a command share."""

from tracker.engine.forecasting.supply import Supply
from tracker.engine.model import Campaign

STOCK_HEADS = ("Stock", "Count", "Needed", "Coming", "Price")


def supply_cells(campaign: Campaign, supply: Supply) -> tuple[str, ...]:
    stock = supply.stock
    coming = (supply.on_order, "on order"), (supply.to_be_made, "to be made")
    short = f" ({supply.missing:,} short)" if supply.missing else ""
    return (
        f"{stock.name} (secret)" if campaign.is_secret_stock(stock) else stock.name,
        f"{stock.count:,}",
        f"{supply.needed:,}{short}" if supply.needed else "",
        ", ".join(f"{count:,} {how}" for count, how in coming if count),
        "" if stock.price is None else f"{stock.price:,} cr",
    )
