"""From a job that is held up to whatever would free it."""

from functools import partial
from typing import TYPE_CHECKING

from tracker.engine.model import Job
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.forms import characters, jobs, purse, tools

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


FIELD_FOR_CAUSE = {
    "after": "after",
    "after_failure": "after",
    "credits": "cost",
    "tool": "tools",
    "tool_in_use": "tools",
    "design_fault": "go_ahead",
    "design_thought_fixed": "go_ahead",
    "rating": "who",
    "ranks": "who",
    "hopeless": "who",
}


def unblock(app: "TrackerApp", job: Job, cause: str) -> None:
    """Where only a change to the job can help, its form opens at once."""
    edit = partial(jobs.edit_job, app, job, FIELD_FOR_CAUSE.get(cause, "item"))
    if offers := remedies(app, job, cause):
        said = next((notice.text for notice in app.notices if notice.job == job.number), job.label)
        app.open(Sheet(job.label, [f"{said}."], [*offers, Offer("e", "Edit the job", "", edit)]))
    else:
        edit()


def remedies(app: "TrackerApp", job: Job, cause: str) -> list[Offer]:
    campaign = app.campaign
    match cause:
        case "after_failure":
            earlier = [campaign.jobs[link] for link in job.after]
            failed = [each for each in earlier if not each.is_open and not each.looks_finished]
            return [
                Offer("r", f"Retry {each.label}", "", partial(jobs.retry_job, app, each))
                for each in failed[:1]
            ]
        case "tool":
            own = partial(characters.edit_character, app, campaign.characters[job.who], "tools")
            return [
                Offer("n", "Add a shared tool", "", partial(tools.edit_tool, app)),
                Offer("w", f"Edit the tools of {job.who}", "", own),
            ]
        case "credits":
            return [Offer("$", "Enter income", "", partial(purse.enter_sum, app))]
        case "research":
            research = {"who": job.who, "task": "research", "item": job.item}
            return [Offer("n", "Queue the research", "", partial(jobs.new_job, app, research))]
    return []
