"""Adding, editing, duplicating and retrying a job."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import fields
from tracker.engine.model import Campaign, Job
from tracker.engine.reports import outlook
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Values
from tracker.ui.forms import characters
from tracker.ui.forms.job_form import JobForm
from tracker.ui.panes.queue import Jobs

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def queue_form(
    app: "TrackerApp", heading: str, act: Callable[[Doer, Values], Report[Job]], values: Values
) -> None:
    def show_in_queue(report: Report[Job]) -> None:
        if isinstance(listing := app.main.pane.current, Jobs):
            listing.reveal(report.value.number)

    app.open(JobForm(heading, act, values, then=show_in_queue))


def new_job(app: "TrackerApp", values: Values | None = None) -> None:
    order = values or {}
    if app.campaign.crew():
        queue_form(app, "New job", lambda do, given: do(edits.add_job, given), order)
    else:
        characters.new_character(app, lambda new: new_job(app, order | {"who": new.name}))


def duplicate_job(app: "TrackerApp", job: Job) -> None:
    def act(do: Doer, values: Values) -> Report[Job]:
        return do(edits.duplicate_job, job.number, values)

    queue_form(app, f"Duplicate {job.label}", act, edits.duplicate_order(app.campaign, job))


def retry_job(app: "TrackerApp", job: Job) -> None:
    def act(do: Doer, values: Values) -> Report[Job]:
        return do(edits.retry_job, job.number, values)

    def open_form() -> None:
        queue_form(app, f"Retry {job.label}", act, edits.order_of(app.campaign, job))

    if outlook.invites_retry(job):
        open_form()
    else:
        # A rehearsal words the refusal, or finds that the earlier retry was removed.
        app.attempt(lambda: act(Doer(app.opened, simulation=True), {}), lambda _: open_form())


def edit_job(app: "TrackerApp", job: Job, start: str = "") -> None:
    def act(do: Doer, values: Values) -> Report[Job]:
        return do(edits.edit_job, job.number, values)

    def shown(campaign: Campaign) -> Values:
        found = campaign.jobs.get(job.number)
        return fields.shown(found, campaign.units) if found else {}

    if job.is_open:
        values = shown(app.campaign)
        app.open(JobForm(f"Edit {job.label}", act, values, editing=job, watch=shown, start=start))
    else:
        others = "y duplicates it, r retries it, o overrides its result."
        app.say(f"{job.label} has ended. {others}", problem=True)
