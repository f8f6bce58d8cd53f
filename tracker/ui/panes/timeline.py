"""The Timeline tab: each character's jobs over the coming days, and the reminders."""

from collections.abc import Hashable, Sequence
from math import ceil
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits
from tracker.actions.subjects import Record
from tracker.engine.model import Reminder, Timed
from tracker.engine.values.clock import DAY
from tracker.text import timeline
from tracker.ui import forms
from tracker.ui.panes.chart import bar_row, mark_style, marks_row, spans_of
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line, stamped
from tracker.ui.widgets.pictures import labelled
from tracker.ui.widgets.table import Cell, Column, widest

CELLS_A_DAY = (8, 24, 2)
REMINDERS_ROW, SCHEDULE_ROW = 0, -1
MARK_ROWS = {REMINDERS_ROW: "Reminders", SCHEDULE_ROW: "Schedule"}
TIMES_SHOWN = 3


class TimelineList(Listing[int]):
    TITLE = "Timeline"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "later", "Later", "Show later days.", show=True),
        key("left", "earlier", "Earlier", "Show earlier days."),
        key("v", "view", "Zoom", "Switch between days, hours and weeks.", show=True),
        key("i", "new_job", "Job", "Add a job for this character."),
        FILTER,
    ]

    days_ahead = zoom = 0

    def load(self) -> tuple[Sequence[int], Sequence[Column]]:
        campaign, width = self.campaign, self.pane.list_width
        self.bars = spans_of(campaign, self.host.future)
        ids = [id for id in self.bars if self.matches(campaign.name_of(id))]
        # The marks come first, where a long crew can't push them out of sight.
        marked = [row for row in MARK_ROWS if self.entries(row)]
        if ids and not self.rows:
            self.cursor = len(marked)
        rows = [*marked, *ids]
        who = widest("", [self.name_of(row) for row in rows], width // 7)
        cells = CELLS_A_DAY[self.zoom]
        self.room = width - who.width - 3
        days = max(1, ceil(self.room / cells))
        self.chart = timeline.Chart(campaign.clock // DAY + self.days_ahead, days, cells)
        self.empty = (
            "Nobody matches." if self.search else "Nobody is here yet. Add a character on screen 2."
        )
        self.heading = self.filtered(self.TITLE)
        return rows, (who, Column(timeline.day_labels(campaign, self.chart, self.room), share=1))

    def entries(self, row: int) -> Sequence[Timed]:
        return self.campaign.schedule if row == SCHEDULE_ROW else self.campaign.reminders

    def cells(self, row: int) -> Sequence[Cell]:
        if row in MARK_ROWS:
            marks = marks_row(self.campaign, self.entries(row), self.chart, self.room)
            return (self.name_of(row), styles.QUIET), marks
        return self.name_of(row), bar_row(self.campaign, row, self.bars[row], self.chart, self.room)

    def name_of(self, row: int) -> str:
        return MARK_ROWS.get(row) or self.campaign.name_of(row)

    def facts(self, row: int, room: int | None) -> list[Line]:
        context = self.campaign.context
        if row in MARK_ROWS:
            return [
                stamped(context.moment(each.at), timeline.about(self.campaign, each))
                for each in self.entries(row)
            ]
        spans = [f"{context.moment(b.start)} to {context.moment(b.end)}" for b in self.bars[row]]
        width = max(map(len, spans), default=0) + 2
        lines: list[Line] = []
        if back := self.campaign.gone_until(row):
            lines.append(f"{timeline.adventure_name(self.campaign)}, until {context.moment(back)}")
        for when, bar in zip(spans, self.bars[row], strict=True):
            label = " · ".join(
                filter(None, (bar.job.label, timeline.sharing(self.campaign, row, bar.job)))
            )
            if width < self.detail_width(room) // 2:
                lines.append(labelled(when, label, width))
            else:
                lines += [label, Text(f"  {when}", styles.QUIET)]
        drawn = {bar.job.number for bar in self.bars[row]}
        for job in timeline.running_routines(self.campaign, row):
            drawn.add(job.number)
            lines.append(f"Routine: {job.label}, {timeline.routine_time(self.campaign, job)}")
        jobs = self.campaign.jobs_with(row)
        if held := [job.label for job in jobs if job.number not in drawn]:
            lines.append(f"Paused or stuck: {', '.join(held)}")
        return lines or ["No jobs."]

    def records_of(self, row: int) -> Sequence[Record]:
        return [] if row in MARK_ROWS else [self.campaign.characters[row]]

    def in_menu(self, row: int, action: str) -> bool:
        return action == "new_job" and row not in MARK_ROWS

    def action_later(self) -> None:
        self.days_ahead += max(1, self.chart.days // 2)
        self.show()

    def action_earlier(self) -> None:
        self.days_ahead = max(0, self.days_ahead - max(1, self.chart.days // 2))
        self.show()

    def action_view(self) -> None:
        self.zoom = (self.zoom + 1) % len(CELLS_A_DAY)
        self.show()

    def action_new_job(self) -> None:
        if self.chosen in MARK_ROWS:
            self.host.say("Pick a character's row to add a job.", problem=True)
        else:
            forms.jobs.new_job_for(self.host, self.chosen)


class ReminderList(Listing[Reminder]):
    TITLE = "Reminders"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a reminder.", show=True),
        key("e", "edit", "Edit", "Change its text, its time or how it repeats.", show=True),
        key("x", "remove", "Remove", "Take the reminder out.", show=True),
    ]

    def load(self) -> tuple[Sequence[Reminder], Sequence[Column]]:
        self.empty = f"None. {key_for('reminder')} adds one."
        return self.campaign.reminders, (Column("", 1), Column("", share=1))

    def identity(self, row: Reminder) -> Hashable:
        return row.id

    def cells(self, row: Reminder) -> Sequence[Cell]:
        when = self.campaign.context.moment(row.at)
        mark = ("Deadline: ", styles.ACCENT) if row.public else ""
        text = Text.assemble(f"{when}  ", mark, timeline.about(self.campaign, row))
        return (timeline.sign(row), mark_style(row)), text

    def name_of(self, row: Reminder) -> str:
        return self.campaign.context.moment(row.at, full=True)

    def facts(self, row: Reminder, room: int | None) -> list[Line]:
        due = stamped("Due", timeline.times_text(self.campaign, row, TIMES_SHOWN))
        seen = "A deadline: players see it." if row.public else "Only GMs see it."
        return [row.text, due, Text(seen, styles.QUIET)]

    def action_new(self) -> None:
        forms.schedule.edit_reminder(self.host)

    def action_edit(self) -> None:
        forms.schedule.edit_reminder(self.host, self.chosen)

    def action_remove(self) -> None:
        self.host.act(edits.remove_reminder, self.chosen.id)


class TimelinePane(Pane):
    """A row for each character, with their jobs across the coming days: ━ in working
    hours, ╌ outside them, ░ on a routine, » on an adventure, and · while away.
    Above them ◆ is a reminder, and ◇ an entry of the schedule. It comes from running the queue
    forward with each unrolled check a plain success."""

    LISTINGS = (TimelineList, ReminderList)
    DEFAULT_CSS = """
    TimelinePane ReminderList { height: 20%; min-height: 4; }
    TimelinePane ReminderList.empty { height: 3; min-height: 3; }
    TimelinePane Detail { height: 25%; min-height: 5; }
    """

    def show_projection(self) -> None:
        self.show()
