"""A check at the table."""

from typing import TYPE_CHECKING

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.errors import Refusal
from tracker.engine.model import Job
from tracker.engine.reports import explain
from tracker.ui import styles
from tracker.ui.dialogs.sheet import Sheet
from tracker.ui.forms import clock
from tracker.ui.forms.job_form import JobForm
from tracker.ui.widgets.lines import Line

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def check_now(app: "TrackerApp") -> None:
    if not any(character.skills for character in app.campaign.crew()):
        app.refuse(Refusal("nobody has a skill to check. Add a character on screen 2."))
        return
    app.open(
        JobForm(
            "Check at the table",
            lambda do, given: do(edits.add_job if do.simulation else edits.check_now, given),
            at_once=True,
            then=lambda report: show_check(app, report),
        )
    )


def show_check(app: "TrackerApp", report: Report[Job]) -> None:
    if report.value.asking:
        clock.decide(app, carry_on=False)
        return
    lines: list[Line] = []
    for event in report.events:
        if event.roll and event.roll.check:
            lines.append(Text(explain.check_sum(event.roll.check), styles.QUIET))
        if event.kind not in ("added", "started"):
            text = explain.sentence(explain.without_job(event, explain.line(event)))
            ended = event.kind == "ended"
            lines.append(
                Text(text, styles.BY_STATE[event.result] + styles.STRONG) if ended else text
            )
    app.say(explain.line(report.events[-1]))
    app.open(Sheet(report.value.label, [*lines, Text("The clock has not moved.", styles.QUIET)]))
