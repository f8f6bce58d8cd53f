"""The balance over time, the schedule and the ledger."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from tracker.actions import history
from tracker.engine.english import credits_text
from tracker.engine.forecasting import projection
from tracker.engine.game import Balance
from tracker.engine.model import Campaign, ScheduleEntry
from tracker.engine.model.events import Event, EventKind
from tracker.engine.secrecy import is_secret_entry
from tracker.engine.values.goods import PARTY
from tracker.text import events as wording
from tracker.text import purse, timeline
from tracker.text import schedule as schedule_text
from tracker.ui import forms
from tracker.ui.panes.pane import BORDER, FILTER, PADDING, Listing, Pane
from tracker.ui.panes.purse_list import PurseList
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line, Panel
from tracker.ui.widgets.pictures import labelled
from tracker.ui.widgets.table import Cell, Column, widest

MOST_LEDGER_LINES = 200
MOST_CHARTED = 1000
TIMES_SHOWN = 3
LABEL_WIDTH = 11
WIDEST_PURSE_LIST = 44


class ScheduleList(Listing[ScheduleEntry]):
    TITLE = "Schedule"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add wages, fees, income, rations or a delivery.", show=True),
        key("e", "edit", "Edit", "Change it from now on.", show=True),
        key("x", "remove", "Remove", "Take it out. Nothing is refunded.", show=True),
    ]

    def load(self) -> tuple[Sequence[ScheduleEntry], Sequence[Column]]:
        rows, width = self.campaign.schedule, self.pane.list_width
        self.empty = f"No wages, fees or deliveries yet. {key_for('schedule.new')} adds one."
        texts = [self.texts(row) for row in rows]
        columns = (widest("", [f"{each[n]} " for each in texts], width // 4 + 3) for n in range(3))
        return rows, (*columns, Column("", share=1))

    def identity(self, row: ScheduleEntry) -> Hashable:
        return row.id

    def texts(self, row: ScheduleEntry) -> tuple[str, str, str, str]:
        campaign = self.campaign
        return (
            campaign.context.moment(row.at),
            self.name_of(row),
            schedule_text.change_text(campaign, row),
            schedule_text.repeat_text(campaign, row) or "once",
        )

    def cells(self, row: ScheduleEntry) -> Sequence[Cell]:
        when, name, amounts, repeat = self.texts(row)
        style = styles.GOOD if row.credits > 0 else styles.PLAIN
        return (when, styles.QUIET), name, (amounts, style), repeat

    def name_of(self, row: ScheduleEntry) -> str:
        return f"{row.text} (secret)" if is_secret_entry(self.campaign, row) else row.text

    def facts(self, row: ScheduleEntry, room: int | None) -> list[Line]:
        _, _, amounts, repeat = self.texts(row)
        facts = {
            "Each time": amounts,
            "Happens": repeat,
            "Due": timeline.times_text(self.campaign, row, TIMES_SHOWN),
            "Short of": ", ".join(filter(None, map(self.campaign.name_of, row.short))),
        }
        return [labelled(label, text, LABEL_WIDTH) for label, text in facts.items() if text]

    def select_entry(self, id: int) -> None:
        self.point_at(lambda row: row.id == id)

    def action_new(self) -> None:
        forms.schedule.edit_entry(self.host, then=self.select_entry)

    def action_edit(self) -> None:
        forms.schedule.edit_entry(self.host, self.chosen)

    def action_remove(self) -> None:
        forms.schedule.remove_entry(self.host, self.chosen)


class LedgerList(Listing[Event]):
    TITLE = "Ledger"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Enter income or an expense, or set the balance.", show=True),
        key("e", "edit", "Edit", "Correct this sum. The difference is a new line.", show=True),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[Event], Sequence[Column]]:
        wanted = history.LogFilter(ledger=True, purse=self.pane.purse, text=self.search)
        rows = self.host.log_lines(wanted, MOST_LEDGER_LINES)[::-1]
        owner = self.campaign.name_of(self.pane.purse)
        title = f"{owner}'s ledger" if owner else "Ledger"
        self.heading = self.filtered(f"{title}, newest first")
        self.empty = f"No entries. Tab here, then {key_for('ledger.new')}."
        sums = widest("", [f"{event.credits:+,}" for event in rows], 18, right=True)
        days = widest("", [self.campaign.context.day_text(event.at) for event in rows], 16)
        left = widest("", [self.balance(event) for event in rows], 24, right=True)
        return rows, (days, sums, Column("", share=1), left, Column(""))

    def balance(self, row: Event) -> str:
        return "" if row.balance is None else credits_text(row.balance)

    def identity(self, row: Event) -> Hashable:
        return row.number if self.pane.current is self else None

    def purpose(self, row: Event) -> str:
        """What a ledger line was for: its job, the GM's reason, or else its line of the log."""
        remark = " ".join(wording.remark(row).split())
        if row.job:
            return f"{row.job_name} ({remark})" if remark else row.job_name
        if not remark:
            return wording.headline(row)
        if row.kind is EventKind.GAVE:
            return f"{wording.headline(row)}: {remark}"
        return remark

    def cells(self, row: Event) -> Sequence[Cell]:
        return (
            (self.campaign.context.day_text(row.at), styles.QUIET),
            (f"{row.credits:+,}", styles.GOOD if row.credits > 0 else styles.PLAIN),
            self.purpose(row),
            (self.balance(row), styles.QUIET),
        )

    def name_of(self, row: Event) -> str:
        return f"Line {row.number} of the log"

    def facts(self, row: Event, room: int | None) -> list[Line]:
        return [*self.history([row]), *wording.details(row)]

    def action_new(self) -> None:
        forms.purse.enter_sum(self.host, purse=self.pane.purse)

    def action_edit(self) -> None:
        forms.purse.correct_entry(self.host, self.chosen)


def coloured(drawing: purse.Drawing) -> list[Line]:
    lines: list[Line] = []
    for y, row in enumerate(drawing.rows[:-1]):
        text = Text(row, no_wrap=True)
        text.stylize(styles.QUIET, 0, None if y == drawing.zero else drawing.margin)
        if y != drawing.zero:
            debt = y > drawing.zero
            text.stylize(styles.DANGER if debt else styles.ACCENT, drawing.margin, drawing.today)
            text.stylize(styles.DANGER if debt else styles.GOOD, drawing.today + 1)
        lines.append(text)
    return [*lines, Text(drawing.rows[-1], styles.QUIET, no_wrap=True)]


class PursePane(Pane):
    """The balance over time. Left of today it comes from the ledger, and right of it from running
    the queue and the schedule forward, with each unrolled check a plain success. Bars under the zero
    line are debt, on a scale of their own. Below are the schedule, with each entry's next time, and
    the ledger, newest first. Once a character has money of their own, the purses and debts are
    listed beside the chart. The chart and the ledger show the chosen one. Tab moves between the lists."""

    LISTINGS = (ScheduleList, LedgerList, PurseList)
    DEFAULT_CSS = """
    PursePane ScheduleList { max-height: 60%; }
    PursePane #balances { height: auto; }
    PursePane #chart { width: 1fr; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.chart = Panel(id="chart")
        self.purses = self.listing(PurseList)
        self.purses.display = False
        self.asked: Campaign | None = None
        self.charted = PARTY
        self.found: tuple[Campaign, list[Balance], purse.Outlook] | None = None

    def compose(self) -> ComposeResult:
        yield Horizontal(self.purses, self.chart, id="balances")
        yield Vertical(*(each for each in super().compose() if each is not self.purses))

    @property
    def purse(self) -> int:
        return self.purses.purse

    def select_purse(self, purse: int) -> None:
        self.purses.point_at(lambda row: row == purse)

    def uses_own_purses(self) -> bool:
        """Whether to list the purses: a character has their own, or a recent ledger line names one."""
        if purse.has_own_purses(self.campaign):
            return True
        recent = self.host.log_lines(history.LogFilter(ledger=True), MOST_LEDGER_LINES)
        return any(event.purse in self.campaign.characters for event in recent)

    def show(self) -> None:
        campaign = self.campaign
        self.detail.display = self.wide
        self.listings[0].styles.height = max(1, len(campaign.schedule)) + BORDER
        if campaign is not self.asked:
            self.purses.display = self.uses_own_purses()
        if self.current is self.purses and not self.purses.display:
            self.use(self.listings[0])
        super().show()
        if campaign is not self.asked:
            self.look_ahead()
        self.draw()

    def follow_selection(self) -> None:
        if self.purse != self.charted:
            self.found = None
            self.look_ahead()
            ledger = self.listing(LedgerList)
            ledger.reset()
            ledger.show()
            self.draw()

    def look_ahead(self) -> None:
        campaign, chosen = self.campaign, self.purse
        self.asked, self.charted = campaign, chosen
        ledger = self.host.log_lines(history.LogFilter(ledger=True, purse=chosen), MOST_CHARTED)

        def deliver(ahead: purse.Outlook) -> None:
            if campaign is self.asked and chosen == self.charted:
                self.found = campaign, purse.balances_of(ledger), ahead
                self.draw()

        self.host.background("purse", lambda: purse.outlook(campaign, chosen), deliver)

    def draw(self) -> None:
        width, height = self.app.size
        rows = max(2, min(height // 2 - 7, 16))
        # Three more rows hold the sentence, the axis and the dates. A fixed height keeps the lists
        # in place while the chart is computed.
        self.chart.styles.min_height = self.purses.styles.height = rows + 3 + BORDER
        if self.purses.display:
            self.purses.styles.width = beside = min(width * 2 // 5, WIDEST_PURSE_LIST)
            # The sentence may take two lines in the narrower chart.
            width -= beside
            rows = max(2, rows - 1)
        lines: list[Line] = ["Looking ahead…"]
        if self.found:
            campaign, past, ahead = self.found
            safe = projection.runs_out(ahead.balances) is None
            style = styles.STRONG if safe else styles.STRONG + styles.WARNING
            drawing = purse.chart(campaign.context, past, ahead, width - BORDER - PADDING, rows)
            lines = [Text(purse.verdict(campaign.context, ahead), style), *coloured(drawing)]
        title = purse.purse_title(self.campaign, self.purse)
        held = self.campaign.holder_of(self.purse).credits
        self.chart.set(lines, f"{title}: {credits_text(held)} · past and projected")
