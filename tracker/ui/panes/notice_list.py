"""The list of what needs attention, and the way to each fix."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import history
from tracker.engine.values.reasons import Why
from tracker.text.attention import Notice, NoticeKind
from tracker.ui import forms, lazy
from tracker.ui.panes.pane import Listing
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key, key_for
from tracker.ui.widgets.lines import Line, prose
from tracker.ui.widgets.pictures import labelled
from tracker.ui.widgets.table import Cell, Column

# Each kind's sign, its style, and what enter does.
NOTICE_STYLES = {
    NoticeKind.DECISION: ("!", styles.BAD, "answer it"),
    NoticeKind.REQUEST: ("!", styles.ACCENT, "review the requests"),
    NoticeKind.INBOX: ("!", styles.WARNING, "review the requests"),
    NoticeKind.FAILURE: ("!", styles.BAD, "retry the job"),
    NoticeKind.DEBT: ("!", styles.BAD, "go to the Purse"),
    NoticeKind.STOCK: ("!", styles.WARNING, "buy it"),
    NoticeKind.PURSE: ("!", styles.BAD, "enter income"),
    NoticeKind.STUCK: ("!", styles.WARNING, "go to what holds it up"),
    NoticeKind.RESEARCH: ("!", styles.WARNING, "queue the research"),
    NoticeKind.FLAW: ("!", styles.WARNING, "queue its rectification"),
    NoticeKind.DAMAGE: ("!", styles.WARNING, "repair or replace it"),
    NoticeKind.IDLE: ("·", styles.PLAIN, "give them a job"),
    NoticeKind.PAUSED: ("·", styles.PLAIN, "resume it"),
}


class NoticeList(Listing[Notice]):
    """The list of what needs the GM's attention. Enter on a notice opens the way to fix it."""

    TITLE = "Needs attention"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "Fix", "Go to the fix.", show=True),
        key("N", "routine", "Routine", "Give a routine to someone who has nothing to do."),
    ]

    def load(self) -> tuple[Sequence[Notice], Sequence[Column]]:
        notices = self.host.notices
        self.heading = f"{self.TITLE}: {len(notices)} (tab)"
        return notices, (Column("", 1), Column("", share=1))

    def identity(self, row: Notice) -> Hashable:
        # While another list has the focus, no row has an identity, so the cursor stays on the most
        # urgent notice.
        return row._replace(text="") if self.pane.current is self else None

    def cells(self, row: Notice) -> Sequence[Cell]:
        sign, style, _ = NOTICE_STYLES[row.kind]
        return (sign, style), (row.text, style)

    def name_of(self, row: Notice) -> str:
        return self.TITLE

    def facts(self, row: Notice, room: int | None) -> list[Line]:
        fix = "buy what is missing" if row.why is Why.STOCK else NOTICE_STYLES[row.kind][2]
        lines: list[Line] = [prose(f"{row.text}."), labelled("Enter", fix)]
        if row.kind is NoticeKind.IDLE:
            offer = f"give {self.campaign.name_of(row.who)} a routine, for whenever they are free"
            lines.append(labelled(key_for("notice.routine"), offer))
        return lines

    def key_hints(self) -> list[KeyHint]:
        keys = super().key_hints()
        if any(row.kind is NoticeKind.IDLE for row in self.rows):
            routine = key_for("notice.routine")
            keys.append(KeyHint(routine, "Routine", routine))
        return keys

    def action_routine(self) -> None:
        if idle := next((row for row in self.rows if row.kind is NoticeKind.IDLE), None):
            forms.jobs.edit_routine(self.host, idle.who)
        else:
            self.host.say("Nobody is idle. Routines are also on the Crew screen.", problem=True)

    def on_blur(self) -> None:
        if self.pane.current is not self:
            self.go_to(0)

    def action_open(self) -> None:
        app, notice = self.host, self.chosen
        job = self.campaign.jobs.get(notice.job)
        match notice.kind:
            case NoticeKind.DECISION:
                forms.clock.decide(app)
            case NoticeKind.REQUEST | NoticeKind.INBOX:
                lazy.review.review_requests(app)
            case NoticeKind.PURSE:
                forms.purse.enter_sum(app)
            case NoticeKind.DEBT:
                app.show_purse(notice.who)
            case NoticeKind.STOCK if stock := self.campaign.stock.get(notice.item):
                forms.stock.buy(app, stock)
            case NoticeKind.IDLE:
                forms.jobs.new_job_for(app, notice.who)
            case NoticeKind.DAMAGE if item := self.campaign.items.get(notice.item):
                forms.jobs.repair_item(app, item)
            case NoticeKind.FAILURE:
                app.attempt(
                    lambda: history.job(app.opened, notice.job)[1],
                    lambda failed: forms.jobs.retry_job(app, failed),
                )
            case NoticeKind.RESEARCH | NoticeKind.FLAW:
                task = "research" if notice.kind is NoticeKind.RESEARCH else "design"
                forms.jobs.new_job_for(app, notice.who, task=task, item=notice.item)
            case NoticeKind.PAUSED:
                app.act(lazy.edits.resume_job, notice.job)
            case _ if job:
                forms.jobs.unblock(app, job, notice)
