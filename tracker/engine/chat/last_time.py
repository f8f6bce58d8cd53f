"""Reads "same as last time" as the jobs that a character was last given."""

from tracker.engine.chat.history import History
from tracker.engine.model import Campaign, Job, JobState, Order
from tracker.engine.secrecy import is_secret_job
from tracker.engine.values import fields

NOT_COPIED = ("rolls", "other_rolls", "after", "until", "pinned", "note", "gm_note", "secret")


def jobs_of_last_time(campaign: Campaign, history: History, who: int, *, public: bool) -> list[Job]:
    """The jobs that were added together before the clock last moved, and can be done again."""
    given = [
        (job, at)
        for job, at in history.jobs_given(who)
        if at is not None and at < campaign.clock and was_meant(job)
        if not (public and is_secret_job(campaign, job))
    ]
    last = max((at for _, at in given), default=None)
    return [job for job, at in reversed(given) if at == last and can_be_done_again(job)]


def skill_last_studied(campaign: Campaign, history: History, who: int) -> str:
    """The skill of a character's latest public study, or a blank if there is none."""
    public = (job for job, _ in history.jobs_given(who) if not is_secret_job(campaign, job))
    return next(
        (job.order.skill for job in public if job.order.task == "study" and was_meant(job)), ""
    )


def was_meant(job: Job) -> bool:
    """Whether a job was downtime work that the GM didn't take back before it began."""
    was_dropped = job.state in (JobState.REMOVED, JobState.CANCELLED) and not job.has_begun
    return not (job.at_table or was_dropped)


def can_be_done_again(job: Job) -> bool:
    order = job.order
    still_runs = order.routine and job.is_open
    has_a_subject = order.item or order.patient or order.teacher
    return not (order.task == "training" or has_a_subject or still_runs)


def values_of_a_copy(campaign: Campaign, job: Job) -> dict[str, str]:
    order, context = job.order, campaign.context
    stated = fields.write(order).keys() & fields.editable(Order).keys()
    values = {key: fields.show(order, key, context) for key in fields.write(order) if key in stated}
    copied = {key: text for key, text in values.items() if key not in NOT_COPIED}
    return copied | {"secret": "yes" if is_secret_job(campaign, job) else ""}
