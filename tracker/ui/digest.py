"""The digest of an advance. Enter on a line opens its job, and a failure offers its retry."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import history
from tracker.engine import present
from tracker.engine.game import GameState
from tracker.engine.model import Job
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text.digest import SIGNS, DigestLine, DigestSection, Tone
from tracker.ui import forms, lazy
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.forms import jobs as job_forms
from tracker.ui.host import ShowsMessages
from tracker.ui.notes import NOTE_HINT, NOTE_KEY, JobLine, write_notes
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Line, MessageLine, shortened, stamped
from tracker.ui.widgets.table import Cell, Column, Table

TONES = {
    Tone.GOOD: styles.GOOD,
    Tone.FAULTY: styles.WARNING,
    Tone.FAILED: styles.BAD,
    Tone.NOTE: styles.WARNING,
    Tone.PLAIN: styles.PLAIN,
}
WIDEST_TITLE = 14
GAP = 2
"""The columns left blank after a line's text, so that the text does not run into the date."""
MOST_LOG_LINES = 40


class DigestRow(NamedTuple):
    """One screen row of the digest. Where a digest line wraps, only its first row holds `line`."""

    title: str = ""
    text: str = ""
    when: str = ""
    line: DigestLine | None = None


class DigestTable(Table[DigestRow], can_focus=False):
    def __init__(self, dialog: "DigestScreen") -> None:
        super().__init__()
        self.dialog = dialog

    def cells(self, row: DigestRow) -> Sequence[Cell]:
        tone = row.line.tone if row.line else Tone.PLAIN
        sign = SIGNS[tone], TONES[tone]
        return (
            (shortened(row.title, WIDEST_TITLE), styles.STRONG),
            sign,
            row.text,
            (row.when, styles.QUIET),
        )

    def action_open(self) -> None:
        self.dialog.action_open()


class DigestScreen(ShowsMessages, Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open"),
        key("r", "retry"),
        NOTE_KEY,
        key("a", "carry_on"),
        key("P", "publish"),
        key("R", "recap"),
        key("up,k", "step(-1)"),
        key("down,j", "step(1)"),
        key("pageup", "step(-10)"),
        key("pagedown,space", "step(10)"),
    ]

    def __init__(
        self,
        title: str,
        sections: list[DigestSection],
        onward: tuple[str, Callable[[], object]] | None,
        then: tuple[str, Callable[[], object]] | None,
    ) -> None:
        """`onward` has the moment that the clock was going to, and a function that carries on.

        `then` has the name of the form that follows if the GM leaves, and a function that opens it.
        """
        super().__init__(title)
        self.sections = sections
        self.onward = onward
        self.then = then
        self.table = DigestTable(self)
        self.message = MessageLine()

    def body(self) -> Iterable[Widget]:
        return self.table, self.message

    def say(self, text: str, *, problem: bool) -> None:
        self.message.say(text, problem=problem)
        if self.table.is_mounted:
            self.on_resize()

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        width, height = self.room
        moment = self.campaign.context.moment
        height -= len(self.message.strips(width))
        dates = (
            moment(line.at) for each in self.sections for line in each.lines if line.at is not None
        )
        when = max(map(cell_len, dates), default=0)
        title = min(WIDEST_TITLE, max(cell_len(each.title) for each in self.sections))
        # One more column keeps the title apart from the sign.
        title += 1
        room = max(10, width - title - when - 7)
        rows: list[DigestRow] = []
        for section in self.sections:
            if rows:
                rows.append(DigestRow())
            for number, line in enumerate(section.lines):
                parts = Text(line.text).wrap(self.app.console, room - GAP)
                first, *rest = (part.plain.rstrip() for part in parts)
                date = "" if line.at is None else moment(line.at)
                rows.append(DigestRow("" if number else section.title, first, date, line))
                rows += (DigestRow(text=part) for part in rest)
        if len(rows) >= height:
            rows = [row for row in rows if row.text]
        self.table.fill(
            rows, [Column("", title), Column("", 1), Column("", room), Column("", when)]
        )
        self.table.styles.height = min(height, len(rows) + 2)
        self.action_step(0)

    @property
    def line(self) -> DigestLine | None:
        return self.table.row.line if self.table.row else None

    @property
    def lines_from_here(self) -> list[DigestLine]:
        return [row.line for row in self.table.rows[self.table.cursor :] if row.line]

    def action_step(self, lines: int) -> None:
        table = self.table
        starts = [index for index, row in enumerate(table.rows) if row.line]
        here = max(0, sum(index <= table.cursor for index in starts) - 1)
        table.go_to(starts[max(0, min(here + lines, len(starts) - 1))])
        self.key_bar.set(self.key_hints())

    def key_hints(self) -> list[KeyHint]:
        line = self.line
        hints = []
        if self.onward:
            hints.append(KeyHint("a", f"Carry on to {self.onward[0]}", "a"))
        if line and (line.job or line.skill):
            hints.append(KeyHint("enter", "Open", "enter"))
        elif self.then:
            hints.append(KeyHint("enter", self.then[0], "enter"))
        if line and line.tone in (Tone.FAILED, Tone.FAULTY):
            hints.append(KeyHint("r", "Retry", "r"))
        if any(each.job for each in self.lines_from_here):
            hints.append(NOTE_HINT)
        if not self.onward:
            hints += [KeyHint("P", "Publish", "P"), KeyHint("R", "Recap", "R")]
        return [*hints, KeyHint("esc", "Stay here" if self.onward else "Close", "escape")]

    def job(self) -> Job | None:
        number = self.line.job if self.line else 0
        if not number:
            return None
        found = self.host.read(lambda: [history.job(self.host.opened, number)[1]])
        return found[0] if found else None

    def leave(self, go_to: Callable[[], object] = lambda: None) -> None:
        if self.app.screen is self:
            super().action_close()
            go_to()
            if self.then:
                self.then[1]()

    def action_close(self) -> None:
        self.leave()

    def action_open(self) -> None:
        if (job := self.job()) is None:
            if self.line and (skill := self.line.skill):
                self.leave(lambda: self.host.show_skill(*skill))
            else:
                self.leave()
            return
        campaign = self.campaign
        wanted = history.LogFilter(job=job.number)
        events = self.host.read(lambda: history.log(self.host.opened, wanted, MOST_LOG_LINES))
        lines: list[Line] = [
            *job_text.facts(GameState(campaign), job),
            "",
            *(
                stamped(campaign.context.moment(e.at), wording.without_job(e, wording.line(e)))
                for e in events
            ),
        ]

        def show() -> None:
            self.leave(lambda: self.host.show_job(job.number))

        actions = [MenuAction("g", "Go to the job", "To correct it, or change it.", show)]
        if present.can_retry(job):
            actions.insert(
                0, MenuAction("r", "Retry", "Queue it again, in its place.", self.action_retry)
            )
        self.host.open(DetailDialog(job.label, lines, actions))

    def action_retry(self) -> None:
        if (job := self.job()) and present.can_retry(job):
            job_forms.retry_job(self.host, job)

    def action_note(self) -> None:
        rest = self.lines_from_here

        def point_at(index: int) -> None:
            self.table.point_at(lambda row: row.line is rest[index])
            self.key_bar.set(self.key_hints())

        write_notes(self.host, [JobLine(line.job, line.text) for line in rest], point_at)

    def action_publish(self) -> None:
        forms.sharing.publish(self.host)

    def action_recap(self) -> None:
        lazy.recap.open_recap(self.host)

    def action_carry_on(self) -> None:
        if self.onward:
            super().action_close()
            self.onward[1]()
