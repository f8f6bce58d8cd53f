"""The forecast's deadline and group, and the planner's search and proposal."""

from collections.abc import Callable
from functools import partial

from rich.cells import cell_len
from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import View
from tracker.engine.errors import refusals_at
from tracker.engine.forecasting import planner
from tracker.engine.forecasting.simulation import deadline_of, usual_deadline
from tracker.text import forecast as forecast_text
from tracker.text.records import group_state
from tracker.ui.base import BackgroundTask
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint
from tracker.ui.widgets.lines import Line, fit
from tracker.ui.widgets.pictures import meter

BAR_WIDTH = 40
LONGEST_CELL = 28


def ask_deadline(app: Host, then: Callable[[int | None], object], *, for_players: bool) -> None:
    campaign, context = app.campaign, app.campaign.context
    coming = {
        context.moment(each.at): " ".join(each.text.split())
        for each in campaign.reminders
        if each.at > campaign.clock and not for_players
    }
    blank = "the day on which the queue should end"
    if not for_players:
        blank = f"the next reminder, else {blank}"
    field = FormField(
        "deadline",
        f"A moment such as day 10 08:00, or a time from now such as 2w. Blank is {blank}.",
    )

    def read(_: ActionRunner, values: Values) -> int | None:
        text = values["deadline"].strip()
        with refusals_at("deadline"):
            return deadline_of(campaign, text) if text else None

    def preview(at: int | None) -> list[Line]:
        if at is None:
            at = usual_deadline(campaign, for_players=for_players)
        return [f"By {context.moment(at, full=True)}"]

    fields = [field.offer(coming, closed=False)]
    app.open(Form("Forecast", fields, read, preview=preview, preview_rows=2, then=then, verb="Set"))


def ask_group(app: Host, then: Callable[[str], object]) -> None:
    """Ask which group of items to forecast. `then` gets the group's name, or "" for all jobs."""
    actions = [
        MenuAction("", name, group_state(app.campaign, items), partial(then, name))
        for name, items in app.campaign.groups().items()
    ]
    actions.append(MenuAction("", "All jobs", "", partial(then, "")))
    app.open(DetailDialog("Forecast a group", ["Only the jobs on its items will count."], actions))


def proposal(view: View, plan: planner.Plan) -> list[Line]:
    verdict, how = forecast_text.verdict(view.campaign, plan)
    lines: list[Line] = [Text(verdict, styles.STRONG), how]
    if plan.steps:
        rows = [
            forecast_text.STEP_HEADS,
            *(forecast_text.step_cells(view.campaign, s) for s in plan.steps),
        ]
        widths = [
            min(LONGEST_CELL, max(map(cell_len, column))) for column in zip(*rows, strict=True)
        ]
        heads, *rest = ("  ".join(map(fit, row, widths)).rstrip() for row in rows)
        lines += ["", Text(heads, styles.STRONG), *rest]
    return lines


class PlanningDialog(DetailDialog):
    def __init__(self, view: View, deadline: int | None, wanted: tuple[int, ...]) -> None:
        super().__init__("Planning", [])
        self.basis, self.deadline, self.wanted = view, deadline, wanted
        self.show_progress(0)

    def on_mount(self) -> None:
        BackgroundTask.start(self, self.search)

    def close_hint(self) -> KeyHint:
        return KeyHint("esc", "Stop", "escape")

    def search(self, work: BackgroundTask) -> None:
        def progress(share: float) -> None:
            work.check_cancelled()
            if work.report_is_due:
                work.report(self.show_progress, share)

        campaign = self.basis.campaign
        deadline = usual_deadline(campaign) if self.deadline is None else self.deadline
        plan = planner.plan(campaign, deadline, self.wanted, progress)
        work.report(self.propose, plan, proposal(self.basis, plan))

    def show_progress(self, share: float) -> None:
        bar = meter(share, BAR_WIDTH).append(f" {share:.0%}")
        self.text.set(["Trying other workers and other orders.", bar])

    def propose(self, plan: planner.Plan, lines: list[Line]) -> None:
        app, revision = self.host, self.basis.revision
        if self.app.screen is not self:
            return

        def apply() -> None:
            app.attempt(lambda: edits.apply_plan(app.opened, plan, revision))

        actions = [
            MenuAction("a", "Apply", "One undo takes it all back.", apply),
            MenuAction("", "Leave the queue as it is", "", lambda: None),
        ]
        self.action_close()
        app.open(DetailDialog("Plan", lines, actions if plan.steps else ()))
