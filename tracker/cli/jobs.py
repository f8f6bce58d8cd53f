"""`tracker job`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli.declaring import JobName, Reason, Who, argument, command, group
from tracker.cli.lazy import campaign_json, edits, events, history, jobs
from tracker.cli.session import Session
from tracker.engine.game import GameState
from tracker.engine.model import Job, Order

if TYPE_CHECKING:
    from tracker.actions.opened import Report

job_commands = group("job", "Add, change and correct jobs.")


def confirm_order(session: Session, report: "Report[Job]") -> None:
    game = GameState(report.view.campaign)
    job = report.value
    warnings = jobs.warnings(game.campaign, job) if job.is_open else []
    lines = [events.line(event) for event in report.events] or [report.summary]
    lines += [f"  {fact}" for fact in jobs.facts(game, job)]
    lines += [f"Warning: {each}" for each in warnings]
    session.report(report, lines, job=campaign_json.job_json(game, job), warnings=warnings)


@command(
    job_commands,
    'job add "Fix the pump" --who Bo --task repair --item "Water pump" --time 6h',
    'job add "Open the vault" --who Eli --task lock --grade superior --take 20',
    records=[Order],
)
def add(session: Session, job_name: Annotated[str, typer.Argument(metavar="NAME")] = "") -> None:
    """Add a job to the end of the queue."""
    confirm_order(session, edits.add_job(session.opened, {"name": job_name, **session.values}))


@command(job_commands, "job edit 4 --time 3d --overtime", 'job edit 4 --after ""', records=[Order])
def edit(session: Session, job: JobName, reason: Reason = "") -> None:
    """Change an open job. An empty value, such as --after "", clears that field.

    A roll already made is judged again by the new values. On an ended job, only --secret can
    change.
    """
    confirm_order(session, edits.edit_job(session.opened, job, session.values, reason))


@command(job_commands, "job duplicate 7 --who Cy", records=[Order])
def duplicate(session: Session, job: JobName) -> None:
    """Queue a copy of a job, whether it is open or has ended."""
    confirm_order(session, edits.duplicate_job(session.opened, job, session.values))


@command(job_commands, "job retry 7", "job retry 7 --who Ada", records=[Order])
def retry(session: Session, job: JobName) -> None:
    """Queue a failed or cancelled job again. Jobs that waited for it now wait for the retry."""
    confirm_order(session, edits.retry_job(session.opened, job, session.values))


@command(job_commands, "job show 4", changes=False)
def show(session: Session, job: JobName) -> None:
    """Show a job with the arithmetic of every roll."""
    campaign, found = history.job(session.opened, job)
    game = GameState(campaign)
    log = history.log(session.opened, history.LogFilter(job=found.number))
    lines = [found.label, *jobs.facts(game, found), ""]
    for event in log:
        lines.append(events.stamped(event, campaign.context))
        if event.roll:
            lines += [f"    {each}" for each in events.details(event)]
    data = campaign_json.job_json(game, found)
    data["events"] = [campaign_json.event_json(event) for event in log]
    session.show(data, lines)


@command(job_commands, "job move 7 1")
def move(
    session: Session, job: JobName, position: Annotated[int, argument("1 is the front.")]
) -> None:
    """Put a job at a position in the queue."""
    report = edits.move_job(session.opened, job, position)
    lines = [report.summary]
    if passed := report.value:
        rush = f"`tracker job rush {report.events[0].job}` does"
        lines.append(f"It won't interrupt {passed.label}, which has started. {rush}.")
    session.report(report, lines)


@command(job_commands, "job rush 7")
def rush(session: Session, job: JobName) -> None:
    """Put a job first.

    A job that this interrupts keeps its progress and its roll, and comes next.
    """
    session.act(edits.rush_job, job)


@command(job_commands, "job pause 4")
def pause(session: Session, job: JobName) -> None:
    """Pause a job, which frees its worker and tools. It keeps its progress and its roll."""
    session.act(edits.pause_job, job)


@command(job_commands, "job resume 4")
def resume(session: Session, job: JobName) -> None:
    """Put a paused job back in the queue."""
    session.act(edits.resume_job, job)


@command(job_commands, "job cancel 4")
def cancel(session: Session, job: JobName) -> None:
    """Cancel a job. Nothing is refunded. A routine or an `earn` job is paid for the time worked."""
    report = edits.cancel_job(session.opened, job)
    campaign = report.view.campaign
    forfeit = jobs.forfeit_text(campaign, campaign.jobs[report.events[-1].job])
    lines = [events.line(event) for event in report.events]
    if forfeit:
        lines.append(forfeit)
    session.report(report, lines)


@command(job_commands, "job remove 4")
def remove(session: Session, job: JobName) -> None:
    """Remove a job that has not started from the queue."""
    session.act(edits.remove_job, job)


@command(job_commands, "job assign 7 Ada")
def assign(session: Session, job: JobName, who: Who) -> None:
    """Give a job to someone else, who rolls afresh for what is left."""
    session.act(edits.assign_job, job, who)


@command(job_commands, "job reroll 1", 'job reroll 1 42 --reason "misread the die"')
def reroll(
    session: Session,
    job: JobName,
    die: Annotated[str, argument("Set the roll to this instead.")] = "",
    reason: Reason = "",
) -> None:
    """Roll a job's current or last check again, or set its die to a number.

    If the job has ended, its effects are taken back and it resolves at once from the new die.
    """
    session.act(edits.change_roll, job, die, reason)


@command(job_commands, 'job override 1 done --reason "spent a hero point"')
def override(
    session: Session,
    job: JobName,
    result: Annotated[str, argument("done, faulty or failed.")],
    reason: Reason = "",
) -> None:
    """End a job now with the result that you give, or correct an ended job's result and effects."""
    session.act(edits.override_result, job, result, reason)
