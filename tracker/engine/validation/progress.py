"""Work in progress is the tracker's own record. A hand edit must not leave it impossible."""

from tracker.engine.errors import Problems, quote
from tracker.engine.model import Campaign, Job
from tracker.engine.names import fold
from tracker.engine.resolution.work import DIE
from tracker.engine.validation.verify import place_of


def verify_progress(campaign: Campaign, problems: Problems) -> None:
    busy = set()
    for job in campaign.jobs.values():
        holds_worker = job.state == "working" and not job.at_once
        double_booked = holds_worker and fold(job.who) in busy
        if double_booked or (job.holding and not holds_worker) or contradicts_itself(job):
            cause = f"{quote(job.state)} doesn't fit the job's progress. Take out the keys from number on."
            problems.add(cause, place_of(job), "state")
        if holds_worker:
            busy.add(fold(job.who))


def contradicts_itself(job: Job) -> bool:
    stretch = job.stretch
    has_result = bool(job.result) and job.ended is not None
    awaits_die = stretch is not None and not stretch.options
    if (job.state == "ended") != has_result or (job.asking == DIE) != awaits_die:
        return True
    if not job.asking:
        # Only a question keeps a check at the table open.
        return job.at_once and job.is_open
    return stretch is None or not job.is_open or not (awaits_die or stretch.rolls)
