"""The coming days."""

from collections.abc import Hashable, Sequence
from math import ceil
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import edits
from tracker.engine.clock import DAY
from tracker.engine.model import Reminder
from tracker.engine.reports import timeline
from tracker.ui import forms, styles
from tracker.ui.keys import key
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

CELLS_A_DAY = (8, 24, 2)
REMINDERS_ROW = ""


class Lanes(Listing[str]):
    TITLE = "Timeline"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "later", "Later", "Show later days.", show=True),
        key("left", "earlier", "Earlier", "Show earlier days."),
        key("v", "view", "Zoom", "Switch between days, hours and weeks.", show=True),
        key("i", "new_job", "Job", "Add a job for this character."),
        FILTER,
    ]

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self.days_ahead = self.zoom = 0
        self.bars: dict[str, list[timeline.JobSpan]] = {}

    def load(self) -> tuple[Sequence[str], Sequence[Column]]:
        campaign, future = self.campaign, self.tracker.future
        current = future and all(job.number in future.jobs for job in campaign.open_jobs())
        self.bars = timeline.bars(campaign, future if future and current else campaign)
        names = [name for name in self.bars if self.matches(name)]
        who = widest("", names, self.app.size.width // 7)
        cells = CELLS_A_DAY[self.zoom]
        self.room = self.app.size.width - who.width - 3
        days = max(1, ceil(self.room / cells))
        self.chart = timeline.Chart(campaign.clock // DAY + self.days_ahead, days, cells)
        self.empty = (
            "Nobody matches." if self.search else "Nobody is here yet. Add a character on screen 2."
        )
        rows = [*names, REMINDERS_ROW] if campaign.reminders else names
        return rows, (who, Column(timeline.day_labels(campaign, self.chart, self.room), share=1))

    def cells(self, row: str) -> Sequence[Cell]:
        if row == REMINDERS_ROW:
            marks = timeline.reminder_marks(self.campaign, self.chart)
            return "", (marks[: self.room], styles.WARNING)
        lane = timeline.row_text(self.campaign, row, self.bars[row], self.chart)
        return row, (lane[: self.room], styles.GOOD)

    def name_of(self, row: str) -> str:
        return row or "Reminders"

    def facts(self, row: str, room: int | None) -> list[Line]:
        units = self.campaign.units
        if row == REMINDERS_ROW:
            return [f"◆ {units.moment(each.at)}  {each.text}" for each in self.campaign.reminders]
        lines: list[Line] = [
            f"{units.moment(bar.start)} to {units.moment(bar.end)}  {bar.job.label}"
            for bar in self.bars[row]
        ]
        drawn = {bar.job.number for bar in self.bars[row]}
        jobs = self.campaign.jobs_of(row)
        if held := [job.label for job in jobs if job.number not in drawn]:
            lines.append(f"Paused or stuck: {', '.join(held)}")
        return lines or ["No jobs."]

    def offers(self, row: str, action: str) -> bool:
        return action == "new_job"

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
        forms.jobs.new_job(self.tracker, {"who": self.chosen})


class Reminders(Listing[Reminder]):
    TITLE = "Reminders"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a reminder.", show=True),
        key("x", "remove", "Remove", "Take the reminder out.", show=True),
    ]

    def load(self) -> tuple[Sequence[Reminder], Sequence[Column]]:
        self.heading, self.empty = f"{self.TITLE} (tab)", "None. m adds one."
        return self.campaign.reminders, (Column("", 1), Column("", share=1))

    def identity(self, row: Reminder) -> Hashable:
        return row.at, row.text

    def cells(self, row: Reminder) -> Sequence[Cell]:
        when = self.campaign.units.moment(row.at)
        return ("◆", styles.WARNING), f"{when}  {' '.join(row.text.split())}"

    def name_of(self, row: Reminder) -> str:
        return self.campaign.units.moment(row.at, full=True)

    def facts(self, row: Reminder, room: int | None) -> list[Line]:
        return [row.text]

    def action_new(self) -> None:
        forms.campaign.add_reminder(self.tracker)

    def action_remove(self) -> None:
        opened, number = self.tracker.as_seen(), self.cursor + 1
        self.tracker.attempt(lambda: edits.remove_reminder(opened, number))


class TimelinePane(Pane):
    """A row for each character, with their jobs by number across the coming days: ━ in working
    hours, ╌ outside them, · while away, and ◆ at a reminder. It comes from running the queue
    forward with each unrolled check a plain success."""

    LISTINGS = (Lanes, Reminders)

    def show_outlook(self) -> None:
        self.show()
