"""Stock: listing, counting, buying and selling it."""

from collections.abc import Sequence

from tracker.engine.edits import edit, read_reason, read_value, schedule
from tracker.engine.english import credits_text, listed, quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup
from tracker.engine.model import ScheduleEntry, Status, Stock
from tracker.engine.model.campaign import Ref
from tracker.engine.model.events import EventKind, differences
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.house_rules import with_stock_renamed
from tracker.engine.secrecy import is_secret, is_secret_stock
from tracker.engine.values import fields
from tracker.engine.values.clock import MOMENT_AHEAD
from tracker.engine.values.fields import CREDITS, Integer, Values
from tracker.engine.values.goods import PARTY, Goods
from tracker.engine.values.names import keyword, refuse_taken
from tracker.engine.values.reasons import Reason

Number = int | str


def log_new_stock(game: GameState, stock: Stock, reason: Reason | None = None) -> None:
    changes = differences(Stock(stock.name), stock, game.campaign.context)
    counted = game.transfer(Goods(0, {stock.id: stock.count}))
    game.log(EventKind.ADDED, stock, counted, changes=changes, reason=reason, by_gm=True)


@edit
def add_stock(game: GameState, values: Values) -> Stock:
    campaign = game.campaign
    stock = fields.entered(Stock, values, campaign.context)
    refuse_taken(stock.name, (each.name for each in campaign.stock.values()))
    campaign.put(stock)
    log_new_stock(game, stock)
    return stock


@edit
def edit_stock(game: GameState, which: Ref, values: Values, reason: str = "") -> Stock:
    return revise_stock(game, which, values, reason)


def revise_stock(game: GameState, which: Ref, values: Values, reason: str) -> Stock:
    campaign = game.campaign
    old = game.campaign.stock_line(which)
    new = fields.revised(old, values, campaign.context)
    if new.name != old.name:
        refuse_taken(new.name, (each.name for each in campaign.stock.values() if each is not old))
    if keyword(new.name) != keyword(old.name):
        names = keyword(old.name), keyword(new.name)
        campaign.house_rules = with_stock_renamed(campaign.house_rules, *names)
    if "secret" in map(keyword, values):
        # The GM's own mark wins from now on.
        old = fields.changed(old, secret=is_secret_stock(campaign, old))
        new.auto_listed = False
        new.brought_by = {}
        new.delivered_by = ()
    elif new.count > old.count and not is_secret_stock(campaign, old):
        new.note_delivery(0)
    campaign.put(new)
    if changes := differences(old, new, campaign.context):
        counted = game.transfer(Goods(0, {new.id: new.count - old.count}))
        text = read_reason(game, reason)
        game.log(
            EventKind.EDITED, new, counted, changes=changes, text=text, correction=True, by_gm=True
        )
    return new


@edit
def remove_stock(game: GameState, which: Ref) -> None:
    campaign = game.campaign
    stock = game.campaign.stock_line(which)
    users = [
        job.label
        for job in campaign.open_jobs()
        if stock.id in (*job.order.uses, *task_of(campaign, job).stock_given())
    ]
    users += [f"{quote(e.text)} on the schedule" for e in campaign.schedule if stock.id in e.stock]
    items = (item for item in campaign.items.values() if stock.id in item.repair_uses)
    users += [f"the Parts needed of {item.name}" for item in items]
    if users:
        raise Refusal(f"{stock.name} is needed by {listed(users, 'and')}. Change that first.")
    game.log(EventKind.REMOVED, stock, by_gm=True)
    stock.status = Status.REMOVED
    campaign.put(stock)


def read_trade(game: GameState, which: Ref, count: Number, price: Number) -> tuple[Stock, int, int]:
    """The stock that is bought or sold, the count, and the total price."""
    stock = game.campaign.stock_line(which)
    number = read_value(game, "count", Integer(1), count)
    each = read_value(game, "price", CREDITS, price) if str(price).strip() else stock.price
    if each is None:
        raise Refusal(f"{stock.name} has no listed price. Give one, for each.", "price")
    return stock, number, number * each


def buy(
    game: GameState,
    which: Ref,
    count: Number,
    price: Number,
    delivery: str,
    purse: Ref,
    *,
    secret: bool = False,
) -> None:
    campaign = game.campaign
    stock, number, total = read_trade(game, which, count, price)
    payer = Lookup(game).purse(purse, "purse")
    held = campaign.holder_of(payer).credits
    if total and total > held:
        purse = campaign.purse_text(payer)
        cause = f"{number:,} {stock.name} cost {credits_text(total)}, and {purse} has {held:,}."
        raise Refusal(cause, "count")
    bought = Goods(-total, {stock.id: number}, payer)
    secret = secret or is_secret(campaign, stock.id, payer)
    if delivery.strip():
        at = read_value(game, "in", MOMENT_AHEAD, delivery)
        entry = ScheduleEntry("Delivery", at, stock=bought.stock, secret=secret, paid=total)
        schedule.put_new(game, entry)
        moved = game.move(Goods(-total, {stock.id: 0}, payer))
    else:
        moved = game.move(bought)
    if not secret:
        stock.note_delivery(0)
    game.log(EventKind.BOUGHT, stock, game.transfer(moved, bought), secret=secret, by_gm=True)


@edit
def buy_stock(
    game: GameState,
    which: Ref,
    count: Number,
    price: Number = "",
    delivery: str = "",
    purse: Ref = PARTY,
) -> None:
    """Buy stock and pay for it now.

    With a `delivery` time or moment, it arrives by the schedule.
    """
    buy(game, which, count, price, delivery, purse)


@edit
def buy_several(
    game: GameState,
    purchases: Sequence[tuple[int, Number, Number]],
    delivery: str = "",
    purse: Ref = PARTY,
) -> None:
    """Buy several kinds of stock, each given as an id, a count and a price.

    Each purchase's problems are placed under its id.
    """
    problems = Problems()
    for which, count, price in purchases:
        with problems.at(str(which)):
            buy(game, which, count, price, delivery, purse)
    problems.refuse_any()


@edit
def sell_stock(
    game: GameState, which: Ref, count: Number, price: Number = "", purse: Ref = PARTY
) -> None:
    sell(game, which, count, price, purse)


def sell(
    game: GameState, which: Ref, count: Number, price: Number, purse: Ref, *, secret: bool = False
) -> None:
    stock, number, total = read_trade(game, which, count, price)
    if number > stock.count:
        raise Refusal(
            f"{number:,} is more than the {stock.count:,} {stock.name} in stock.", "count"
        )
    moved = game.move(Goods(total, {stock.id: -number}, Lookup(game).purse(purse, "purse")))
    game.log(EventKind.SOLD, stock, game.transfer(moved), secret=secret, by_gm=True)
