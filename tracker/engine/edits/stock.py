"""Stock: listing, counting, buying and selling it."""

from collections.abc import Sequence

from tracker.engine.edits import edit, read_reason, read_value, schedule
from tracker.engine.english import listed, quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.game import GameState
from tracker.engine.model import ScheduleEntry, Status, Stock
from tracker.engine.model.events import EventKind, StockChange, differences
from tracker.engine.resolution.needs import stock_given
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values import fields
from tracker.engine.values.clock import MOMENT_AHEAD
from tracker.engine.values.fields import CREDITS, Integer, Values
from tracker.engine.values.names import refuse_taken
from tracker.engine.values.reasons import Reason

Number = int | str


def log_new_stock(game: GameState, stock: Stock, reason: Reason | None = None) -> None:
    changes = differences(Stock(stock.name), stock, game.campaign.context)
    counted = (StockChange.of(stock, stock.count),)
    game.log(EventKind.ADDED, stock, changes=changes, stock=counted, reason=reason, by_gm=True)


@edit
def add_stock(game: GameState, values: Values) -> Stock:
    campaign = game.campaign
    stock = fields.entered(Stock, values, campaign.context)
    refuse_taken(stock.name, (each.name for each in campaign.stock.values()))
    campaign.put(stock)
    log_new_stock(game, stock)
    return stock


@edit
def edit_stock(game: GameState, name: str, values: Values, reason: str = "") -> Stock:
    campaign, old = game.campaign, game.campaign.stock_named(name)
    new = fields.revised(old, values, campaign.context)
    refuse_taken(new.name, (each.name for each in campaign.stock.values() if each is not old))
    campaign.put(new)
    if changes := differences(old, new, campaign.context):
        counted, text = (StockChange.of(new, new.count - old.count),), read_reason(game, reason)
        details = {"changes": changes, "stock": counted, "text": text}
        game.log(EventKind.EDITED, new, **details, correction=True, by_gm=True)
    return new


@edit
def remove_stock(game: GameState, name: str) -> None:
    campaign, stock = game.campaign, game.campaign.stock_named(name)
    users = [
        job.label
        for job in campaign.open_jobs()
        if stock.id in (*job.order.uses, *stock_given(campaign, task_of(campaign, job)))
    ]
    users += [f"{quote(e.text)} on the schedule" for e in campaign.schedule if stock.id in e.stock]
    if users:
        raise Refusal(f"{stock.name} is needed by {listed(users, 'and')}. Change that first.")
    game.log(EventKind.REMOVED, stock, by_gm=True)
    stock.status = Status.REMOVED
    campaign.put(stock)


def read_trade(game: GameState, name: str, count: Number, price: Number) -> tuple[Stock, int, int]:
    """The stock, how many, and their price in all."""
    stock, number = game.campaign.stock_named(name), read_value(game, "count", Integer(1), count)
    each = read_value(game, "price", CREDITS, price) if str(price).strip() else stock.price
    if each is None:
        raise Refusal(f"{stock.name} has no listed price. Give one, for each.", "price")
    return stock, number, number * each


def buy(game: GameState, name: str, count: Number, price: Number, delivery: str) -> None:
    campaign, (stock, number, total) = game.campaign, read_trade(game, name, count, price)
    if total and total > campaign.credits:
        cause = (
            f"{number:,} {stock.name} cost {total:,} cr, and the purse has {campaign.credits:,}."
        )
        raise Refusal(cause, "count")
    game.add_credits(-total)
    if not delivery.strip():
        change = game.add_stock(stock, number)
    else:
        at = read_value(game, "in", MOMENT_AHEAD, delivery)
        entry = ScheduleEntry("Delivery", at, stock={stock.id: number}, secret=stock.secret)
        schedule.put_new(game, entry)
        change = StockChange.of(stock, 0, number)
    game.log(EventKind.BOUGHT, stock, credits=-total, stock=(change,), by_gm=True)


@edit
def buy_stock(
    game: GameState, name: str, count: Number, price: Number = "", delivery: str = ""
) -> None:
    """It is paid for now. With a `delivery` time or moment, it comes by the schedule."""
    buy(game, name, count, price, delivery)


@edit
def buy_several(
    game: GameState, purchases: Sequence[tuple[str, Number, Number]], delivery: str = ""
) -> None:
    """Each is a name, a count and a price. Its problems are placed under its name."""
    problems = Problems()
    for name, count, price in purchases:
        with problems.at(name):
            buy(game, name, count, price, delivery)
    problems.refuse_any()


@edit
def sell_stock(game: GameState, name: str, count: Number, price: Number = "") -> None:
    stock, number, total = read_trade(game, name, count, price)
    if number > stock.count:
        raise Refusal(
            f"{number:,} is more than the {stock.count:,} {stock.name} in stock.", "count"
        )
    game.add_credits(total)
    game.log(
        EventKind.SOLD, stock, credits=total, stock=(game.add_stock(stock, -number),), by_gm=True
    )
