"""The home screen: the jobs, and what needs attention."""

from dataclasses import replace
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import history
from tracker.text import events as wording
from tracker.text.timeline import JobSpan
from tracker.ui.panes.job_list import JobList
from tracker.ui.panes.notice_list import NoticeList
from tracker.ui.panes.pane import BORDER, PADDING, WITHOUT_A_ROW, Pane
from tracker.ui.widgets.keys import declared_keys, key_for, key_name, own_bindings
from tracker.ui.widgets.lines import Panel, shortened
from tracker.ui.widgets.pictures import labelled

FRAME_ROWS = 4
LEAST_JOBS = 4
FIRST_JOBS = 12
FIRST_NOTICES = 3
DETAIL_ROWS = 12
LEAST_LATEST = 5


class QueuePane(Pane):
    """The jobs in the order that they are taken up: a free character starts the first of theirs
    that can run, and a shared job waits until all its people are free. Odds is the chance of ending
    done, until the die is rolled. Due comes from running the queue forward with each unrolled check
    a plain success. A routine is dimmed, and runs whenever its worker is free. Below is anything
    that needs attention: tab goes there, and enter goes to the fix."""

    LISTINGS = (JobList, NoticeList)
    DEFAULT_CSS = "QueuePane Detail { min-height: 0; }"
    # The job list's keys that need no job also work from Needs attention, since messages offer them.
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(each, action=f"in_job_list('{each.action}')", description="")
        for each in own_bindings(JobList)
        if each.id and each.action in WITHOUT_A_ROW
    ]

    def __init__(self) -> None:
        super().__init__()
        self.days = Panel(title="Next days")
        self.latest = Panel(title="Latest")
        self.spans: dict[int, list[JobSpan]] = {}
        self.days_rows = self.latest_rows = 0
        for panel in (self.days, self.latest, self.listings[1]):
            panel.display = False

    def compose(self) -> ComposeResult:
        jobs, notices = self.listings
        yield from (jobs, notices, self.days, self.latest, self.detail)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave a key to the list that has the focus, if that list has a use for it."""
        taken = map(key_name, declared_keys(type(self.current)))
        return action != "in_job_list" or key_for(f"job.{parameters[0]}") not in taken

    async def action_in_job_list(self, action: str) -> None:
        await self.use(self.listing(JobList)).run_action(action)

    def show(self) -> None:
        super().show()
        if self.current is self.listings[1] and not self.current.rows:
            self.use(self.listings[0])
        self.divide_height()
        # Next days and Latest wait for the projection, so that they don't delay the first screen.
        if self.days.display and self.host.future:
            from tracker.ui.panes import chart

            self.spans = chart.spans_of(self.campaign, self.host.future)
            self.show_days()
        if self.latest.display and self.host.future:
            self.show_latest()

    def show_projection(self) -> None:
        self.show()

    def show_detail(self) -> None:
        super().show_detail()
        if self.days.display and self.spans:
            self.show_days()

    def show_days(self) -> None:
        from tracker.ui.panes import chart

        job = self.listing(JobList).row
        width = self.list_width - PADDING
        chosen = job.number if job else 0
        self.days.set(chart.overview(self.campaign, self.spans, width, self.days_rows, chosen))

    def show_latest(self) -> None:
        events = self.host.log_lines(history.LogFilter(), self.latest_rows)[::-1]
        moments = [self.campaign.context.moment(event.at) for event in events]
        margin = max(map(cell_len, moments), default=0) + 2
        room = self.list_width - PADDING - margin
        self.latest.set(
            labelled(when, shortened(" ".join(wording.line(event).split()), room), margin)
            for when, event in zip(moments, events, strict=True)
        )

    def on_descendant_focus(self) -> None:
        self.divide_height()

    def divide_height(self) -> None:
        """Share the tab's height among its panels.

        A dozen jobs come first, then the notices. The job list also takes any rows that are left.
        """
        jobs, notices = self.listings
        room = self.app.size.height - FRAME_ROWS
        listed = BORDER + 1 + max(LEAST_JOBS, len(jobs.rows))
        spare = room - min(listed, BORDER + 1 + FIRST_JOBS)
        most = room * 2 // 3 if self.current is notices else BORDER + FIRST_NOTICES
        spare -= set_height(notices, min(most, BORDER + len(notices.rows)), BORDER + 1)
        self.days_rows = self.latest_rows = 0
        if not self.wide:
            wanted = max(DETAIL_ROWS, room // 3) if self.current.rows else 0
            set_height(self.detail, min(spare, wanted), BORDER + 2)
        else:
            self.detail.display = True
            self.detail.styles.height = None
            crew = len(self.campaign.crew())
            mark_rows = 1 if self.campaign.timed else 0
            other = BORDER + 1 + mark_rows
            further_jobs = max(0, listed - BORDER - 1 - FIRST_JOBS)
            left = spare - further_jobs
            rows_each = 2 if left >= other + 2 * crew + LEAST_LATEST else 1
            days = min(other + crew * rows_each, max(left, spare * 2 // 3))
            self.days_rows = days - BORDER if crew and days > other else 0
            self.latest_rows = left - days - BORDER if left - days >= LEAST_LATEST else 0
        set_height(self.days, self.days_rows + BORDER, BORDER + 1)
        set_height(self.latest, self.latest_rows + BORDER, BORDER + 1)


def set_height(panel: Widget, rows: int, least: int) -> int:
    """Set a panel's height, or hide it if `rows` is under `least`.

    Returns the rows that it takes.
    """
    panel.display = rows >= least
    if not panel.display:
        return 0
    panel.styles.height = rows
    return rows
