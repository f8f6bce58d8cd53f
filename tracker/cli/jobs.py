"""`tracker job`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tracker.cli.declaring import JobName, Reason, Who, command, group
from tracker.cli.lazy import edits, reading
from tracker.cli.session import Session
from tracker.engine.game import GameState
from tracker.engine.model import Job
from tracker.engine.reports import explain, summaries
from tracker.engine.reports.status import event_json, job_json
from tracker.engine.validation import orders

if TYPE_CHECKING:
    from tracker.actions.opened import Report

commands = group("Add, change and correct jobs.")


def confirm_order(session: Session, report: "Report[Job]") -> None:
    game, job = GameState(report.view.campaign), report.value
    cautions = orders.cautions(game.campaign, job) if job.is_open else []
    lines = [explain.line(event) for event in report.events] or [report.summary]
    lines += [f"  {fact}" for fact in summaries.job_facts(game, job)]
    lines += [f"Warning: {each}" for each in cautions]
    session.report(report, lines, job=job_json(game, job), warnings=cautions)


@command(
    commands,
    'job add "Fix the pump" --who Bo --task repair --item "Water pump" --time 6h',
    'job add "Open the vault" --who Eli --task lock --grade superior --take 20',
    records=[Job],
)
def add(session: Session, job_name: Annotated[str, typer.Argument(metavar="NAME")] = "") -> None:
    """Add a job to the end of the queue."""
    confirm_order(session, edits.add_job(session.opened, {"name": job_name, **session.values}))


@command(commands, "job edit 4 --time 3d --overtime", 'job edit 4 --after ""', records=[Job])
def edit(session: Session, job: JobName, reason: Reason = "") -> None:
    """Change an open job. An empty value clears a key; a pending roll is judged again."""
    confirm_order(session, edits.edit_job(session.opened, job, session.values, reason))


@command(commands, "job duplicate 7 --who Cy", records=[Job])
def duplicate(session: Session, job: JobName) -> None:
    """Queue a copy of any job, ended ones too."""
    confirm_order(session, edits.duplicate_job(session.opened, job, session.values))


@command(commands, "job retry 7", "job retry 7 --who Ada", records=[Job])
def retry(session: Session, job: JobName) -> None:
    """Try a failed or cancelled job again, in its place and with the jobs that wait for it."""
    confirm_order(session, edits.retry_job(session.opened, job, session.values))


@command(commands, "job show 4", changes=False)
def show(session: Session, job: JobName) -> None:
    """Show a job with the arithmetic of every roll."""
    campaign, found = reading.job(session.opened, job)
    game, events = (
        GameState(campaign),
        reading.log(session.opened, reading.LogFilter(job=found.number)),
    )
    lines = [found.label, *summaries.job_facts(game, found), ""]
    for event in events:
        lines.append(explain.stamped(event, campaign.units))
        lines += [f"    {each}" for each in explain.details(event) if event.roll]
    data = job_json(game, found) | {"events": [event_json(event) for event in events]}
    session.show(data, lines)


@command(commands, "job move 7 1")
def move(
    session: Session, job: JobName, position: Annotated[int, typer.Argument(help="1 is the front.")]
) -> None:
    """Put a job at a position in the queue."""
    session.report(edits.move_job(session.opened, job, position))


@command(commands, "job pause 4")
def pause(session: Session, job: JobName) -> None:
    """Free the worker and tools. The work and the roll are kept."""
    session.report(edits.pause_job(session.opened, job))


@command(commands, "job resume 4")
def resume(session: Session, job: JobName) -> None:
    """Put a paused job back in the queue."""
    session.report(edits.resume_job(session.opened, job))


@command(commands, "job cancel 4")
def cancel(session: Session, job: JobName) -> None:
    """Give a job up. Nothing is refunded."""
    session.report(edits.cancel_job(session.opened, job))


@command(commands, "job remove 4")
def remove(session: Session, job: JobName) -> None:
    """Take out a job that never started."""
    session.report(edits.remove_job(session.opened, job))


@command(commands, "job assign 7 Ada")
def assign(session: Session, job: JobName, who: Who) -> None:
    """Give a job to someone else, who rolls afresh for what is left."""
    session.report(edits.assign_job(session.opened, job, who))


@command(commands, "job reroll 1", 'job reroll 1 42 --reason "misread the die"')
def reroll(
    session: Session,
    job: JobName,
    die: Annotated[str, typer.Argument(help="Set the roll to this instead.")] = "",
    reason: Reason = "",
) -> None:
    """Roll a started job's pending check again, or set it."""
    session.report(edits.change_roll(session.opened, job, die, reason))


@command(commands, 'job override 1 done --reason "spent a hero point"')
def override(
    session: Session,
    job: JobName,
    result: Annotated[str, typer.Argument(help="done, faulty or failed.")],
    reason: Reason = "",
) -> None:
    """End a job now with this result, or correct an ended job's result and effects."""
    session.report(edits.override_result(session.opened, job, result, reason))
