"""The job form, in each of its uses."""

from typing import TYPE_CHECKING

from rich.text import Text

from tracker.actions import edits
from tracker.actions.desk import Report
from tracker.engine import fields
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Job
from tracker.engine.reports import explain
from tracker.ui import styles
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.forms import characters, clock, workshop
from tracker.ui.forms.job_form import JobForm, Values
from tracker.ui.panes.queue import Jobs
from tracker.ui.widgets.lines import Line

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

FIELD_FOR_CAUSE = {
    "after": "after",
    "tool_in_use": "tools",
    "design_fault": "go_ahead",
    "design_thought_fixed": "go_ahead",
    "rating": "who",
    "ranks": "who",
    "hopeless": "who",
}


def show_in_queue(app: "TrackerApp", report: Report[Job]) -> None:
    if isinstance(listing := app.main.pane.current, Jobs):
        listing.reveal(report.value.number)


def new_job(app: "TrackerApp", values: Values | None = None) -> None:
    if not app.campaign.crew():
        characters.new_character(app, lambda new: new_job(app, {**(values or {}), "who": new.name}))
        return
    app.open(
        JobForm(
            "New job",
            lambda do, given: do(edits.add_job, given),
            values,
            then=lambda report: show_in_queue(app, report),
        )
    )


def edit_job(app: "TrackerApp", job: Job, start: str = "") -> None:
    def watch(campaign: Campaign) -> object:
        found = campaign.jobs.get(job.number)
        return found and [getattr(found, name) for name in fields.editable(Job)]

    if not job.is_open:
        app.say(
            f"{job.label} has ended. y duplicates it, r retries it, o overrides its result.",
            problem=True,
        )
        return
    values = fields.shown(job, app.campaign.units)
    app.open(
        JobForm(
            f"Edit {job.label}",
            lambda do, given: do(edits.edit_job, job.number, given),
            values,
            editing=job,
            watch=watch,
            start=start,
        )
    )


def duplicate_job(app: "TrackerApp", job: Job) -> None:
    values = edits.duplicate_order(app.campaign, job)
    app.open(
        JobForm(
            f"Duplicate {job.label}",
            lambda do, given: do(edits.duplicate_job, job.number, given),
            values,
            then=lambda report: show_in_queue(app, report),
        )
    )


def retry_job(app: "TrackerApp", job: Job) -> None:
    if job.is_open or job.result == "done" or job.retried_as:
        # The action words the refusal.
        app.attempt(lambda: edits.retry_job(app.desk, job.number, {}))
        return
    values = edits.order_of(app.campaign, job)
    app.open(
        JobForm(
            f"Retry {job.label}",
            lambda do, given: do(edits.retry_job, job.number, given),
            values,
            then=lambda report: show_in_queue(app, report),
        )
    )


def unblock(app: "TrackerApp", job: Job, cause: str) -> None:
    """Open whatever would free a blocked job."""
    campaign = app.campaign
    failed = [
        each
        for link in job.after
        if not (each := campaign.jobs[link]).is_open and not each.looks_finished
    ]
    edit = Offer(
        "e",
        "Edit the job",
        "",
        lambda: edit_job(app, job, "after" if failed else "tools" if cause == "tool" else ""),
    )
    if cause == "after_failure" and failed:
        offers = [
            Offer("r", f"Retry {failed[0].label}", "", lambda: retry_job(app, failed[0])),
            edit,
        ]
    elif cause == "tool":
        worker = campaign.characters[job.who]
        own = Offer(
            "w",
            f"Edit the tools of {job.who}",
            "",
            lambda: characters.edit_character(app, worker, "tools"),
        )
        offers = [Offer("n", "Add a shared tool", "", lambda: workshop.tool(app)), own, edit]
    elif cause == "credits":
        offers = [Offer("$", "Enter income", "", lambda: workshop.purse(app)), edit]
    elif cause == "research":
        research = {"who": job.who, "task": "research", "item": job.item}
        offers = [Offer("n", "Queue the research", "", lambda: new_job(app, research)), edit]
    else:
        edit_job(app, job, FIELD_FOR_CAUSE.get(cause, "item"))
        return
    said = next((notice.text for notice in app.notices if notice.job == job.number), job.label)
    app.open(Sheet(job.label, [f"{said}."], offers))


def check_now(app: "TrackerApp") -> None:
    if not any(character.skills for character in app.campaign.crew()):
        app.refuse(Refusal("nobody has a skill to check. Add a character on screen 2."))
        return
    app.open(
        JobForm(
            "Check at the table",
            lambda do, given: do(edits.add_job if do.rehearsal else edits.check_now, given),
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
            style = (
                styles.BY_STATE[event.result] + styles.STRONG
                if event.kind == "ended"
                else styles.PLAIN
            )
            lines.append(
                Text(explain.sentence(explain.without_job(event, explain.line(event))), style)
            )
    app.say(explain.line(report.events[-1]))
    app.open(Sheet(report.value.label, [*lines, Text("The clock has not moved.", styles.QUIET)]))
