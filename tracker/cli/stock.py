"""`tracker stock`."""

from typing import Annotated

from tracker.cli.declaring import Purse, Reason, argument, command, group, option
from tracker.cli.lazy import campaign_json, edits, stock, supply
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.model import Stock

stock_commands = group("stock", "Count, buy and sell spare parts, fuel and the like.")

Name = Annotated[str, argument("The stock's name.", "STOCK")]
Count = Annotated[str, argument("How many.", "N")]
Price = Annotated[str, option("P", "For each. By default the listed price.")]


@command(stock_commands, 'stock add "fuel cells" --count 6 --price 40', records=[Stock])
def add(session: Session, name: Annotated[str, argument("Such as spare parts.")]) -> None:
    """Add a kind of stock, such as spare parts, with its count. Nothing is paid."""
    session.act(edits.add_stock, {"name": name, **session.values})


@command(stock_commands, 'stock edit "spare parts" --count 4 --reason recount', records=[Stock])
def edit(session: Session, which_stock: Name, reason: Reason = "") -> None:
    """Correct a stock's count, or change its name or price. An empty value clears that field."""
    session.act(edits.edit_stock, which_stock, session.values, reason)


@command(stock_commands, 'stock remove "fuel cells"')
def remove(session: Session, name: Name) -> None:
    """Remove a kind of stock. The log keeps its name."""
    session.act(edits.remove_stock, name)


@command(stock_commands, "stock list", changes=False)
def list_stock(session: Session) -> None:
    """List the stock, with what the queue will need and what is on order."""
    campaign = session.opened.view().campaign
    rows = [stock.supply_cells(campaign, each) for each in supply.supplies(campaign).values()]
    lines = table([stock.STOCK_HEADS, *rows]) if rows else ["No stock."]
    session.show(campaign_json.stock_json(campaign), lines)


@command(stock_commands, 'stock buy "spare parts" 5', 'stock buy "spare parts" 5 --in 3d')
def buy(
    session: Session,
    name: Name,
    count: Count,
    price: Price = "",
    delivery: Annotated[str, option("DURATION", "It is delivered this much later.", "--in")] = "",
    purse: Purse = "",
) -> None:
    """Buy stock. It is paid for now, and comes at once or, with --in, later."""
    session.act(edits.buy_stock, name, count, price, delivery, purse)


@command(stock_commands, 'stock sell "spare parts" 2 --price 25')
def sell(session: Session, name: Name, count: Count, price: Price = "", purse: Purse = "") -> None:
    """Sell stock, and put the credits in the purse at once."""
    session.act(edits.sell_stock, name, count, price, purse)
