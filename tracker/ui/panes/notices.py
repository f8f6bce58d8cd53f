"""The home screen's list of what needs attention. Enter goes to each one's fix."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import edits
from tracker.engine.reports.attention import Notice
from tracker.ui import forms, styles
from tracker.ui.keys import key
from tracker.ui.panes.pane import Listing
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column

# Each kind's sign, its style, and what enter does.
KINDS = {
    "decision": ("!", styles.BAD, "answer it"),
    "purse": ("!", styles.BAD, "enter income"),
    "stuck": ("!", styles.WARNING, "go to what holds it up"),
    "research": ("!", styles.WARNING, "queue the research"),
    "flaw": ("!", styles.WARNING, "queue its rectification"),
    "idle": ("·", styles.PLAIN, "give them a job"),
    "paused": ("·", styles.PLAIN, "resume it"),
    "cap": ("+", styles.PLAIN, "queue formal training"),
    "specialise": ("+", styles.PLAIN, "choose a Speciality"),
    "blocked": ("·", styles.QUIET, "edit the job, though it will start by itself"),
}


class Notices(Listing[Notice]):
    TITLE = "Needs attention"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "Fix", "Go to the fix.", show=True)
    ]

    def load(self) -> tuple[Sequence[Notice], Sequence[Column]]:
        notices, known = self.tracker.notices, self.tracker.future is not None
        self.heading = f"{self.TITLE}: {len(notices)} (tab)" if notices else self.TITLE
        self.empty = "Nothing." if known else ""
        return notices, (Column("", 1), Column("", share=1))

    def identity(self, row: Notice) -> Hashable:
        # While the GM is elsewhere all rows are alike, so the list stays on its most pressing.
        return row._replace(text="") if self.pane.current is self else None

    def cells(self, row: Notice) -> Sequence[Cell]:
        sign, style, _ = KINDS[row.kind]
        return (sign, style), (row.text, style)

    def name_of(self, row: Notice) -> str:
        return ""

    def facts(self, row: Notice, room: int | None) -> list[Line]:
        return [f"{row.text}.", f"Enter: {KINDS[row.kind][2]}."]

    def on_blur(self) -> None:
        if self.pane.current is not self:
            self.go_to(0)

    def action_open(self) -> None:
        app, notice = self.tracker, self.chosen
        job = self.campaign.jobs.get(notice.job)
        match notice.kind:
            case "decision":
                forms.clock.decide(app)
            case "purse":
                forms.purse.enter_sum(app)
            case "idle":
                forms.jobs.new_job(app, {"who": notice.who})
            case "cap":
                order = {"who": notice.who, "task": "training", "skill": notice.skill}
                forms.jobs.new_job(app, order)
            case "research" | "flaw":
                task = "research" if notice.kind == "research" else "design"
                forms.jobs.new_job(app, {"who": notice.who, "task": task, "item": notice.item})
            case "specialise":
                forms.skills.specialise(app, notice.who, notice.skill)
            case "paused":
                app.act(edits.resume_job, notice.job)
            case _ if job:
                forms.fixes.unblock(app, job, notice.cause)
