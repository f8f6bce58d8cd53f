"""A check at the table."""

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.errors import Refusal
from tracker.engine.model import Job
from tracker.engine.model.events import EventKind
from tracker.text import events as wording
from tracker.ui.dialogs.menus import DetailDialog
from tracker.ui.forms.clock import decide
from tracker.ui.forms.job_form import JobForm
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line


def check_now(app: Host) -> None:
    if not any(character.skills for character in app.campaign.crew()):
        app.refuse(Refusal("nobody has a skill to check. Add a character on the Crew screen."))
        return
    form = JobForm(
        "Check at the table",
        lambda run, given: run(edits.add_job if run.dry_run else edits.check_now, given),
        at_once=True,
        then=lambda report: show_check(app, report),
    )
    app.open(form)


def show_check(app: Host, report: Report[Job]) -> None:
    if report.value.asking:
        decide(app, carry_on=False)
        return
    lines: list[Line] = []
    for event in report.events:
        if event.roll and event.roll.check:
            lines.append(Text(wording.check_sum(event.roll.check), styles.QUIET))
        if event.kind not in (EventKind.ADDED, EventKind.STARTED):
            text = wording.sentence(wording.without_job(event, wording.line(event)))
            ended = event.kind is EventKind.ENDED
            lines.append(
                Text(text, styles.BY_STATE[str(event.result)] + styles.STRONG) if ended else text
            )
    app.say(wording.line(report.events[-1]))
    app.open(
        DetailDialog(report.value.label, [*lines, Text("The clock has not moved.", styles.QUIET)])
    )
