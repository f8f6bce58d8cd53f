"""The forecast's deadline, and the planner's search and proposal."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from tracker.actions.opened import View
from tracker.actions.planning import apply_plan
from tracker.engine.errors import refusals_at
from tracker.engine.forecasting import planner
from tracker.engine.forecasting.simulation import deadline_of, usual_deadline
from tracker.engine.reports import prospects
from tracker.ui import labour, styles
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.widgets.bar import Hint
from tracker.ui.widgets.lines import Line, fit

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

BAR_WIDTH = 40
LONGEST_CELL = 28


def ask_deadline(app: "TrackerApp", then: Callable[[int | None], object]) -> None:
    campaign, units = app.campaign, app.campaign.units
    coming = {
        units.moment(each.at): " ".join(each.text.split())
        for each in campaign.reminders
        if each.at > campaign.clock
    }
    entry = Entry(
        "deadline",
        "A moment such as day 10 08:00, or a time from now such as 2w. "
        "Blank is the next reminder, else the day on which the queue should end.",
    )

    def read(_: Doer, values: Values) -> int | None:
        with refusals_at("deadline"):
            return deadline_of(campaign, text) if (text := values["deadline"].strip()) else None

    def preview(at: int | None) -> list[Line]:
        return [f"By {units.moment(usual_deadline(campaign) if at is None else at, full=True)}"]

    entries = [entry.offer(coming, closed=False)]
    app.open(
        Form("Forecast", entries, read, preview=preview, preview_rows=2, then=then, verb="Set")
    )


def proposal(view: View, plan: planner.Plan) -> list[Line]:
    verdict, how = prospects.verdict(view.campaign, plan)
    lines: list[Line] = [Text(verdict, styles.STRONG), how]
    if plan.steps:
        rows = [prospects.STEP_HEADS, *(prospects.step_cells(view.campaign, s) for s in plan.steps)]
        widths = [
            min(LONGEST_CELL, max(map(cell_len, column))) for column in zip(*rows, strict=True)
        ]
        heads, *rest = ("  ".join(map(fit, row, widths)).rstrip() for row in rows)
        lines += ["", Text(heads, styles.STRONG), *rest]
    return lines


class Searching(Sheet):
    def __init__(self, view: View, deadline: int | None, wanted: tuple[int, ...]) -> None:
        super().__init__("Planning", [])
        self.basis, self.deadline, self.wanted = view, deadline, wanted
        self.show_progress(0)

    def on_mount(self) -> None:
        labour.start(self, self.search)

    def way_out(self) -> Hint:
        return Hint("esc", "Stop", "escape")

    def search(self, work: labour.Labour) -> None:
        def progress(share: float) -> None:
            work.breathe()
            if work.report_is_due:
                work.report(self.show_progress, share)

        campaign = self.basis.campaign
        deadline = usual_deadline(campaign) if self.deadline is None else self.deadline
        plan = planner.plan(campaign, deadline, self.wanted, progress)
        work.report(self.propose, plan, proposal(self.basis, plan))

    def show_progress(self, share: float) -> None:
        bar = ("█" * int(share * BAR_WIDTH)).ljust(BAR_WIDTH, "░")
        self.text.set(["Trying other workers and other orders.", f"{bar} {share:.0%}"])

    def propose(self, plan: planner.Plan, lines: list[Line]) -> None:
        app, revision = self.tracker, self.basis.revision
        if app.screen is not self:
            return

        def apply() -> None:
            app.attempt(lambda: apply_plan(app.opened, plan, revision))

        offers = [
            Offer("a", "Apply", "One undo takes it all back.", apply),
            Offer("", "Leave the queue as it is", "", lambda: None),
        ]
        self.action_close()
        app.open(Sheet("Plan", lines, offers if plan.steps else ()))
