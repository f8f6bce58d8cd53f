"""Everything that happened."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import BindingType

from tracker.actions import history
from tracker.engine.errors import Refusal
from tracker.engine.events import Event, EventKind
from tracker.text import events as wording
from tracker.ui import forms
from tracker.ui.dialogs.menus import DetailDialog
from tracker.ui.panes.pane import Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key
from tracker.ui.widgets.lines import Line, shortened, stamped
from tracker.ui.widgets.table import Cell, Column, widest

LINES_AT_A_TIME = 100
JOURNAL_LINES = 200
SHORTEST_NAME = 10
NO_SUCH_ID = -1


class LogList(Listing[Event]):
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

    more = False

    @property
    def wanted(self) -> history.LogFilter:
        who, item = self.ids_named("who", "character"), self.ids_named("item", "item")
        return history.LogFilter(who=who, item=item, text=self.search)

    def ids_named(self, key: str, term: str) -> tuple[int, ...]:
        try:
            return history.ids_named(self.host.opened, self.campaign, key, self.terms.get(term, ""))
        except Refusal:
            return (NO_SUCH_ID,)

    def fetch(self, wanted: history.LogFilter, count: int) -> list[Event]:
        found = self.host.log_lines(wanted, count)
        self.more = len(found) == count
        return found[::-1]

    def load(self) -> tuple[Sequence[Event], Sequence[Column]]:
        rows = self.fetch(self.wanted, LINES_AT_A_TIME + self.cursor)
        terms = " · ".join(f"“{text}”" for text in self.terms.values() if text)
        self.empty = (
            "No line matches." if terms else "Nothing has happened yet. a advances the clock."
        )
        when = widest("When", [self.campaign.context.moment(event.at) for event in rows], 24)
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
            styles.BY_STATE.get(row.result or "", styles.PLAIN)
            if row.kind is EventKind.ENDED
            else styles.PLAIN
        )
        return (self.campaign.context.moment(row.at), styles.QUIET), (self.fitted_line(row), style)

    def fitted_line(self, row: Event) -> str:
        """Where the line is too long, the job's name is shortened first: the outcome is at the end."""
        text = wording.line(row)
        over = cell_len(text) - self.widths()[-1]
        if over <= 0 or not row.job:
            return text
        name = shortened(row.job_name, max(SHORTEST_NAME, cell_len(row.job_name) - over))
        return wording.line(replace(row, job_name=name))

    def name_of(self, row: Event) -> str:
        return f"Line {row.number} · {self.campaign.context.moment(row.at, full=True)}"

    def facts(self, row: Event, room: int | None) -> list[Line]:
        by = "The GM" if row.by_gm else "The rules"
        by += f", in an action by {row.account}." if row.account else "."
        by += " Secret." if row.secret else ""
        return [wording.line(row), *wording.details(row), Text(by, styles.QUIET)]

    def action_filter(self) -> None:
        characters, items = self.campaign.characters.values(), self.campaign.items.values()
        self.ask_filter(
            character=[each.name for each in characters], item=[each.name for each in items]
        )

    def action_rewind(self) -> None:
        forms.corrections.rewind(self.host, self.chosen.number)

    def action_view(self) -> None:
        entries = self.host.read(lambda: history.journal(self.host.opened, JOURNAL_LINES))
        lines = [
            stamped(f"{datetime.fromtimestamp(each.time):%Y-%m-%d %H:%M} {each.account}", each.what)
            for each in entries
        ]
        self.host.open(DetailDialog("Journal, newest first", lines))


class LogPane(Pane):
    """Every roll, payment and result, and each of the GM's own changes, newest first. Below are
    the line's arithmetic and the account behind it."""

    LISTINGS = (LogList,)
