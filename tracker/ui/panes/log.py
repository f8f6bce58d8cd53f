"""Everything that happened."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import BindingType

from tracker.actions import reading
from tracker.engine.events import Event
from tracker.engine.reports import explain
from tracker.ui import styles
from tracker.ui.dialogs.sheet import Sheet
from tracker.ui.forms import filters, undo
from tracker.ui.keys import key
from tracker.ui.panes.pane import Listing, Pane
from tracker.ui.widgets.lines import Line, shortened, stamped
from tracker.ui.widgets.table import Cell, Column, widest

LINES_AT_A_TIME = 100
JOURNAL_LINES = 200
SHORTEST_NAME = 10


class Events(Listing[Event]):
    TITLE = "Log"
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "slash",
            "filter",
            "Filter",
            "Filter by text, character or item. Esc shows all again.",
            show=True,
        ),
        key(
            "b",
            "rewind",
            "Rewind",
            "Go back to just before this line. It shows what that takes back.",
            show=True,
        ),
        key("v", "view", "Journal", "Show who did, undid and redid what.", show=True),
    ]

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self.more = False

    @property
    def wanted(self) -> reading.LogFilter:
        return reading.LogFilter(
            who=reading.names_of(self.terms.get("character", ""), self.campaign.characters),
            item=reading.names_of(self.terms.get("item", ""), self.campaign.items),
            text=self.search,
        )

    def fetch(self, wanted: reading.LogFilter, count: int) -> list[Event]:
        found = self.tracker.log_lines(wanted, count)
        self.more = len(found) == count
        return found[::-1]

    def load(self) -> tuple[Sequence[Event], Sequence[Column]]:
        rows = self.fetch(self.wanted, LINES_AT_A_TIME + self.cursor)
        terms = " · ".join(f"“{text}”" for text in self.terms.values() if text)
        self.empty = (
            "No line matches." if terms else "Nothing has happened yet. a advances the clock."
        )
        when = widest("When", [self.campaign.units.moment(event.at) for event in rows], 24)
        what = f"What: {terms} (esc: all)" if terms else "What, newest first"
        return rows, (when, Column(what, share=1))

    def identity(self, row: Event) -> Hashable:
        # On the newest line the cursor follows the log; elsewhere it keeps its line.
        return row.number if self.cursor else None

    def go_to(self, index: int) -> None:
        if self.more and index >= len(self.rows) - self.page:
            older = self.fetch(
                replace(self.wanted, last_line=self.rows[-1].number - 1), LINES_AT_A_TIME
            )
            self.rows = [*self.rows, *older]
            self.virtual_size = self.virtual_size.with_height(len(self.rows) + 1)
        super().go_to(index)

    def cells(self, row: Event) -> Sequence[Cell]:
        style = (
            styles.BY_STATE.get(row.result, styles.PLAIN) if row.kind == "ended" else styles.PLAIN
        )
        return (self.campaign.units.moment(row.at), styles.QUIET), (self.squeezed(row), style)

    def squeezed(self, row: Event) -> str:
        """Where the line is too long, the job's name gives way first: the outcome is at the end."""
        text = explain.line(row)
        over = cell_len(text) - self.widths()[-1]
        if over <= 0 or not row.job:
            return text
        name = shortened(row.name, max(SHORTEST_NAME, cell_len(row.name) - over))
        return text.replace(row.name, name, 1)

    def name_of(self, row: Event) -> str:
        return f"Line {row.number} · {self.campaign.units.moment(row.at, full=True)}"

    def facts(self, row: Event, room: int | None) -> list[Line]:
        by = "The GM" if row.by_gm else "The rules"
        by += f", in an action by {row.account}." if row.account else "."
        by += " Secret." if row.secret else ""
        return [explain.line(row), *explain.details(row), Text(by, styles.QUIET)]

    def action_filter(self) -> None:
        filters.filter_rows(
            self, character=list(self.campaign.characters), item=list(self.campaign.items)
        )

    def action_rewind(self) -> None:
        undo.rewind(self.tracker, self.chosen.number)

    def action_view(self) -> None:
        entries = self.tracker.read(lambda: reading.journal(self.tracker.opened, JOURNAL_LINES))
        lines = [
            stamped(f"{datetime.fromtimestamp(each.time):%Y-%m-%d %H:%M} {each.account}", each.what)
            for each in entries
        ]
        self.tracker.open(Sheet("Journal, newest first", lines))


class LogPane(Pane):
    """Every roll, payment and result, and each of the GM's own changes, newest first. Below stand
    the line's arithmetic and the account behind it."""

    LISTINGS = (Events,)
