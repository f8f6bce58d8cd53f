"""The Workshop's stock: what there is, what the queue will need, and what is coming."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits, history
from tracker.actions.subjects import Record
from tracker.engine.english import credits_text
from tracker.engine.forecasting.supply import Supply, supplies
from tracker.text import schedule as schedule_text
from tracker.text import stock as stock_text
from tracker.ui import forms
from tracker.ui.panes.pane import BORDER, FILTER
from tracker.ui.panes.sheet import SheetListing, fact_lines
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

SHARE = 2 / 3
"""The stock list's share of the width, beside the list of tools."""
NEEDED, PRICE = map(stock_text.STOCK_HEADS.index, ("Needed", "Price"))


def spaced(cells: Sequence[str]) -> list[str]:
    """A stock row's cells with a space before Needed, to set it apart from the count beside it."""
    return [f" {text}" if n == NEEDED else text for n, text in enumerate(cells)]


class StockList(SheetListing[Supply]):
    TITLE = "Stock"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add something that is counted, such as spare parts.", show=True),
        key("B", "buy", "Buy", "Buy some, at once or with a delivery time.", show=True),
        key("minus", "sell", "Sell", "Sell some.", show=True),
        key("e", "edit", "Edit", "Change its count, price or name, with a reason.", show=True),
        key("x", "remove", "Remove", "Remove it. The log keeps its name."),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[Supply], Sequence[Column]]:
        rows = [each for each in supplies(self.campaign).values() if self.matches(each.stock.name)]
        hint = f"None. Tab here, then {key_for('stock.new')}."
        self.empty = "No stock matches." if self.search else hint
        self.heading = self.filtered(self.TITLE) if self.search or not rows else None
        if not rows:
            return rows, [Column("", share=1)]
        cells = [spaced(stock_text.supply_cells(self.campaign, each)) for each in rows]
        room = int(self.pane.list_width * SHARE)
        columns = [
            widest(head, [each[n] for each in cells], room // 3, right=head in ("Count", "Price"))
            for n, head in enumerate(spaced(stock_text.STOCK_HEADS))
        ]
        # The price is also in the detail, so it gives way first.
        fits = sum(each.width + 1 for each in columns) <= room - BORDER
        return rows, columns if fits else columns[:PRICE]

    def identity(self, row: Supply) -> Hashable:
        return row.stock.id

    def records_of(self, row: Supply) -> Sequence[Record]:
        return [row.stock]

    def cells(self, row: Supply) -> Sequence[Cell]:
        cells: list[Cell] = [*spaced(stock_text.supply_cells(self.campaign, row))]
        cells[NEEDED] = str(cells[NEEDED]), styles.WARNING if row.missing else styles.PLAIN
        return cells[: len(self.columns)]

    def name_of(self, row: Supply) -> str:
        return row.stock.name

    def sections(self, row: Supply, width: int) -> list[list[Line]]:
        campaign, stock, id = self.campaign, row.stock, row.stock.id
        count = Text(f"{stock.count:,}")
        if stock.price is not None:
            count.append(f", at {credits_text(stock.price)} each")
        if row.missing:
            short = f"  ! {row.missing:,} short: {key_for('stock.buy')} buys them"
            count.append(short, styles.WARNING)
        facts: list[tuple[str, Line]] = [("In stock", count)]
        for entry in sorted(campaign.schedule, key=lambda each: each.at):
            if id in entry.stock:
                when = (
                    campaign.context.moment(entry.at),
                    schedule_text.repeat_text(campaign, entry),
                    schedule_text.skipped_text(campaign, entry),
                )
                text = f"{entry.stock[id]:+,} {entry.text}, {', '.join(filter(None, when))}"
                facts.append(("Schedule", text))
        if items := [item.name for item in campaign.items.values() if id in item.repair_uses]:
            facts.append(("Repairs", ", ".join(items)))
        jobs = [job for job in campaign.open_jobs() if id in (*job.order.uses, *job.order.makes)]
        hint = "A job names it under Uses or Makes."
        return [
            fact_lines([*facts, *stock_text.about_stock(campaign, stock)]),
            self.job_lines(jobs, hint),
        ]

    def log_filter(self, row: Supply) -> history.LogFilter:
        return history.LogFilter(stock=(row.stock.id,))

    def action_new(self) -> None:
        forms.stock.new_stock(self.host, self.select)

    def action_edit(self) -> None:
        forms.stock.edit_stock(self.host, self.chosen.stock)

    def action_buy(self) -> None:
        forms.stock.buy(self.host, self.chosen.stock)

    def action_sell(self) -> None:
        forms.stock.sell(self.host, self.chosen.stock)

    def action_remove(self) -> None:
        self.host.act(edits.remove_stock, self.chosen.stock.id)
