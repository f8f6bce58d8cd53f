"""The Log tab: the campaign's events, newest first."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.binding import BindingType

from tracker.actions import history
from tracker.engine.errors import Refusal
from tracker.engine.model import Job
from tracker.engine.model.events import Event, EventKind
from tracker.engine.resolution.tasks import task_for
from tracker.engine.rules.schema import Result
from tracker.engine.values.clock import DAY
from tracker.text import events as wording
from tracker.ui import forms
from tracker.ui.dialogs.menus import DetailDialog
from tracker.ui.host import Host
from tracker.ui.panes.pane import RECENT_LINES, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.bands import band_bar
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line, prose, shortened, stamped
from tracker.ui.widgets.table import Cell, Column, widest

LINES_AT_A_TIME = 100
JOURNAL_LINES = 200
SHORTEST_NAME = 10
NO_SUCH_ID = -1
WIDEST_PICTURE = 80
BAD_BANDS = ("bad_failure", "fumble")


def mark_of(event: Event) -> tuple[str, Style]:
    """The sign and style of an event's line: ! for a problem, ✓ for a job done, ◆ for a reminder."""
    if event.kind is EventKind.ENDED:
        sign = "✓" if event.result is Result.DONE else "!"
        return sign, styles.BY_STATE.get(event.result or "", styles.PLAIN)
    if event.kind is EventKind.BLOCKED or (event.roll and event.roll.band in BAD_BANDS):
        return "!", styles.WARNING
    return ("◆", styles.ACCENT) if event.kind is EventKind.REMINDED else ("", styles.PLAIN)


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
        key(
            "g", "change_roll", "Change roll", "Set or reroll its job's pending check, or the last."
        ),
        key("o", "override", "Override", "Give its job another result, with a reason."),
        key("v", "view", "Journal", "Show who did, undid and redid what.", show=True),
    ]

    more = False

    @property
    def wanted(self) -> history.LogFilter:
        who = self.ids_named("who", "character")
        item = self.ids_named("item", "item")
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
        hint = f"Nothing has happened yet. {key_for('advance')} advances the clock."
        self.empty = "No line matches." if terms else hint
        self.heading = f"Log with {terms} (esc: all)" if terms else "Log, newest first"
        when = widest("", [self.campaign.context.moment(event.at) for event in rows], 24)
        return rows, (when, Column("", 1), Column("", share=1))

    def identity(self, row: Event) -> Hashable:
        # On the newest line the cursor follows the log; elsewhere it keeps its line.
        return row.number if self.cursor else None

    def go_to(self, index: int) -> None:
        if self.more and index >= len(self.rows) - self.page:
            older = self.fetch(
                replace(self.wanted, last_line=self.rows[-1].number - 1), LINES_AT_A_TIME
            )
            self.rows = [*self.rows, *older]
            self.virtual_size = self.virtual_size.with_height(len(self.rows))
        super().go_to(index)

    def when(self, row: Event) -> str:
        """An event's date and time, with the parts that repeat the line above left blank."""
        context, shown = self.campaign.context, self.visible_rows
        above = next((one for one, below in pairwise(shown) if below is row), None)
        text = context.moment(row.at)
        if above is None or above.at // DAY != row.at // DAY:
            return text
        day = context.day_text(row.at)
        return "" if above.at == row.at else text.replace(day, " " * cell_len(day), 1)

    def cells(self, row: Event) -> Sequence[Cell]:
        sign, style = mark_of(row)
        is_minor = row.kind in (EventKind.STARTED, EventKind.PAID)
        text = self.fitted_line(row), styles.QUIET if is_minor else style
        return (self.when(row), styles.QUIET), (sign, style), text

    def fitted_line(self, row: Event) -> str:
        """An event's line, with a long job name shortened so that the outcome stays in view."""
        text = wording.line(row)
        over = cell_len(text) - self.widths()[-1]
        if over <= 0 or not row.job:
            return text
        name = shortened(row.job_name, max(SHORTEST_NAME, cell_len(row.job_name) - over))
        return wording.line(replace(row, job_name=name))

    def name_of(self, row: Event) -> str:
        return f"Line {row.number} · {self.campaign.context.moment(row.at, full=True)}"

    def facts(self, row: Event, room: int | None) -> list[Line]:
        by = "the GM" if row.by_gm else "the rules"
        if row.account:
            by += f", in an action by {row.account}"
        if row.secret:
            by += "; hidden from the players"
        picture = self.picture(row, min(WIDEST_PICTURE, self.detail_width(room)))
        gap = [""] if room is None or self.pane.wide else []
        lines: list[Line] = [prose(wording.line(row))]
        for part in (picture, wording.details(row), [Text(f"By {by}.", styles.QUIET)]):
            if part:
                lines += [*gap, *part]
        if gap and row.job:
            story = self.host.log_lines(history.LogFilter(job=row.job), RECENT_LINES)[::-1]
            heading = Text(f"History of #{row.job} {row.job_name}", styles.STRONG)
            lines += ["", heading, *self.history(story, about_one_job=True)]
        return lines

    def picture(self, row: Event, width: int) -> list[Text]:
        """The bar of bands for an event's check.

        Empty if there is no check, or the rules have changed.
        """
        roll = row.roll
        if not (roll and roll.check and roll.band and roll.purpose == "check"):
            return []
        try:
            job = self.campaign.jobs.get(row.job) or history.job(self.host.opened, row.job)[1]
        except Refusal:
            return []
        if (task := task_for(self.campaign.rules, job.order)) is None:
            return []
        bands = task.die.bands(task.rules, task.rule, roll.check)
        same = not roll.high or (roll.band, roll.low, roll.high) in bands
        fits = same and task.die.sides == roll.check.sides
        return band_bar(task, roll.check, width, roll.die) if fits else []

    def action_filter(self) -> None:
        characters = self.campaign.characters.values()
        items = self.campaign.items.values()
        self.ask_filter(
            character=[each.name for each in characters], item=[each.name for each in items]
        )

    def correct(self, form: Callable[[Host, Job], None]) -> None:
        opened, number = self.host.opened, self.chosen.job
        if not number:
            self.host.say("That line is not about a job.", problem=True)
            return
        self.host.attempt(lambda: history.job(opened, number)[1], lambda job: form(self.host, job))

    def action_change_roll(self) -> None:
        self.correct(forms.corrections.change_roll)

    def action_override(self) -> None:
        self.correct(forms.corrections.override)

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
    """Every roll, payment and result, and each of the GM's own changes, newest first. ! marks a
    problem and ✓ a job well done. The detail has a roll's bands and arithmetic."""

    LISTINGS = (LogList,)
    DEFAULT_CSS = "LogPane > #detail { height: 8; }"
