"""Forms about stock: listing, buying and selling it."""

from collections.abc import Callable, Iterable, Mapping

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.english import credits_text
from tracker.engine.forecasting import projection, supply
from tracker.engine.model import Campaign, Job, Stock
from tracker.engine.values.clock import MOMENT_AHEAD
from tracker.text.goods import counts_text
from tracker.text.stock import why_hidden
from tracker.ui.dialogs.entries import pair_of
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, fields_of, main_first
from tracker.ui.dialogs.form import Form, edit_record
from tracker.ui.forms.purse_fields import purse_changes, purse_field
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line

DELIVERY_HELP = "How long it takes, such as 3d, or when it comes: day 9 08:00. You pay now."


def stock_fields() -> list[FormField]:
    return main_first(fields_of(Stock), "name", "count", "price")


def new_stock(app: Host, then: Callable[[Stock], object]) -> None:
    def save(run: ActionRunner, values: Values) -> Report[Stock]:
        return run(edits.add_stock, values)

    app.open(Form("New stock", stock_fields(), save, then=lambda report: then(report.value)))


def edit_stock(app: Host, stock: Stock) -> None:
    fields = stock_fields()
    if why := why_hidden(app.campaign, stock):
        secret = next(each for each in fields if each.name == "secret")
        secret.help = f"It is {why}. Choose no to show it."
        secret.more = False
    edit_record(app, stock, fields, edits.edit_stock, "count")


def price_field(stock: Stock) -> FormField:
    usual = "" if stock.price is None else str(stock.price)
    return FormField("price", "In credits, for each.", hint=usual, label="Price each")


def trade_form(
    app: Host,
    heading: str,
    ids: Iterable[int],
    fields: list[FormField],
    save: Callable[[ActionRunner, Values], Report[None]],
    values: Values,
    intro: Iterable[Line] = (),
) -> None:
    """Open a form that buys or sells the stock in `ids`. The heading's first word labels enter."""
    traded = list(ids)
    # Where several kinds of stock are traded, each row guards its own record.
    about = [app.campaign.stock[id] for id in traded] if len(traded) == 1 else []

    def preview(report: Report[None]) -> list[Line]:
        before, after = app.campaign, report.view.campaign
        changes = purse_changes(before, after) or {"No purse changes": 0}
        lines: list[Line] = [
            Text(f"{credits_text(change, signed=True)}  ·  {purse}", styles.STRONG)
            for purse, change in changes.items()
        ]
        for id in traded:
            old, new = before.stock.get(id), after.stock.get(id)
            if old and new and old.count != new.count:
                lines.append(f"{new.name} {old.count:,} → {new.count:,}")
        for entry in after.schedule:
            if entry.id not in before.timed:
                lines.append(
                    f"{counts_text(entry.stock, after.name_of)}, due {after.context.moment(entry.at)}"
                )
        known = supply.supplies(after)
        if short := {id: known[id].missing for id in traded if id in known and known[id].missing}:
            text = f"! The queue will be short of {counts_text(short, after.name_of)}."
            lines.append(Text(text, styles.WARNING))
        return lines

    def terms(campaign: Campaign) -> object:
        stocks = [campaign.stock[id] for id in traded if id in campaign.stock]
        return [(each.name, each.price) for each in stocks]

    form = Form(
        heading,
        [*fields, purse_field(app.campaign, "Whose purse pays, or is paid.")],
        save,
        values,
        intro=list(intro),
        preview=preview,
        preview_rows=len(traded) + 2,
        watch=terms,
        about=about,
        verb=heading.split()[0],
    )
    app.open(form)


def buy(app: Host, stock: Stock, count: int = 0, intro: Iterable[Line] = ()) -> None:
    """Open the form to buy stock. With no `count`, it suggests what the queue or schedule lacks."""
    campaign = app.campaign
    taken = sum(
        -each.stock.get(stock.id, 0) for each in campaign.schedule if stock.id in each.short
    )
    missing = supply.supplies(campaign)[stock.id].missing
    count = count or max(1, missing, taken - stock.count)
    if missing > count:
        intro = [*list(intro)[:1], f"The whole queue is short of {missing:,}.", ""]
    fields = [
        FormField("count", f"{stock.count:,} in stock.", label="How many"),
        price_field(stock),
        FormField("in", DELIVERY_HELP, hint="at once", label="Delivery"),
    ]

    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(
            edits.buy_stock,
            stock.id,
            values["count"],
            values["price"],
            values["in"],
            values["purse"],
        )

    trade_form(app, f"Buy {stock.name}", [stock.id], fields, save, {"count": str(count)}, intro)


def sell(app: Host, stock: Stock) -> None:
    count = FormField("count", f"{stock.count:,} in stock.", label="How many")

    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.sell_stock, stock.id, values["count"], values["price"], values["purse"])

    fields = [count, price_field(stock)]
    trade_form(app, f"Sell {stock.name}", [stock.id], fields, save, {"count": "1"})


def buy_missing(app: Host, job: Job) -> None:
    campaign = app.campaign
    missing = supply.missing_for(campaign, job)
    if not missing and job.is_open and job.order.uses:
        # The schedule may take what is there before the job's turn comes.
        future = projection.projected(campaign)
        missing = supply.missing_for(future, future.jobs[job.number])
    if not missing:
        app.say(f"{job.label} is short of no stock.")
        return
    known = supply.supplies(campaign)
    about = f"{job.label} is short of {counts_text(missing, campaign.name_of)}."
    if ordered := {id: known[id].on_order for id in missing if known[id].on_order}:
        about += f" Already on order: {counts_text(ordered, campaign.name_of)}."
    if len(missing) == 1:
        ((id, count),) = missing.items()
        buy(app, campaign.stock[id], count, [about, ""])
    else:
        buy_several(app, missing, [about, ""])


def buy_several(app: Host, counts: Mapping[int, int], intro: Iterable[Line]) -> None:
    def row(stock: Stock) -> FormField:
        about = "How many, and beside it the price of each. Blank skips it."
        return FormField(
            str(stock.id), about, label=stock.name, second=lambda _: price_field(stock), about=stock
        )

    rows = [row(app.campaign.stock[id]) for id in counts]
    delivery = FormField("delivery", DELIVERY_HELP, hint="at once", label="Delivery")

    def save(run: ActionRunner, values: Values) -> Report[None]:
        if when := values[delivery.name].strip():
            delivery.read(values, MOMENT_AHEAD, app.campaign.context)
        wanted = [(int(each.name), *pair_of(values[each.name])) for each in rows]
        return run(edits.buy_several, [each for each in wanted if each[1]], when, values["purse"])

    values = {str(id): str(count) for id, count in counts.items()}
    trade_form(app, "Buy what is missing", counts, [*rows, delivery], save, values, intro)
