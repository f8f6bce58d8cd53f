"""Rerolls and overrides."""

from typing import Any

from tracker.engine.edits import edit, read_reason, read_value
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import find_job
from tracker.engine.model import Die, Job, JobState, Roll, Stretch
from tracker.engine.model.events import EventKind
from tracker.engine.resolution import needs, results, work
from tracker.engine.resolution.effects import MakeItem, read_effect
from tracker.engine.resolution.results import PARTS, ResultChange
from tracker.engine.resolution.tasks import Task, task_for, task_of
from tracker.engine.rules.schema import RESULTS, Outcome, Result
from tracker.engine.validation import orders
from tracker.engine.values.fields import Change, Choice, changed
from tracker.engine.values.names import spoken
from tracker.engine.values.reasons import Why

KEPT_BY_A_REROLL = (results.WORK, results.REWARD)


@edit
def change_roll(game: GameState, reference: int | str, die: str = "", reason: str = "") -> None:
    """Set a job's pending roll, or an ended job's last. With no die, roll it again."""
    job = find_job(game, reference)
    if job.state is JobState.CANCELLED:
        raise Refusal(f"{job.label} was cancelled. Retry it instead.")
    refuse_ended_routine(job)
    rolls = changeable_rolls(job)
    old = rolls[0] if rolls else None
    if old is None or old.check is None or old.purpose != "check":
        if not job.is_open:
            raise Refusal(f"{job.label} ended with no check to roll again. Override it instead.")
        advice = "Type a die ahead, or rewind to change an earlier one."
        raise Refusal(f"{job.label} has no roll pending. {advice}")
    if die.strip():
        face = read_value(game, "die", Die(1, old.check.sides), die)
        dice = (changed(old, die=face, source="set"), *rolls[1:])
        now = str(face)
    elif old.source == "taken":
        raise Refusal(f"{job.label} takes {old.die}, so it has no roll. Give a die.", "die")
    else:
        dice = ()
        now = "rolled again"
    details = {} if job.is_open else reopen(game, job)
    details["changes"] = (Change("die", str(old.die), now), *details.get("changes", ()))
    game.log(EventKind.REROLLED, job, **details, text=read_reason(game, reason), by_gm=True)
    rejudge(game, job, dice)


def changeable_rolls(job: Job) -> tuple[Roll, ...]:
    """The rolls of a job's current stretch, or of an ended job's last one."""
    if job.stretch:
        return job.stretch.rolls
    return () if job.is_open else job.last_rolls


def refuse_ended_routine(job: Job) -> None:
    if job.order.routine and not job.is_open:
        raise Refusal(
            f"{job.label} is a routine that has ended. Rewind to change one of its cycles."
        )


def reopen(game: GameState, job: Job) -> dict[str, Any]:
    """Take an ended job's result back, so that it can be resolved from another die."""
    task = known_task(game, job)
    try:
        orders.with_defaults(game.campaign, job.order)
    except Refusal as refusal:
        cause = refusal.problems[0].cause.partition(". ")[0].rstrip(".")
        raise Refusal(f"{job.label} can't be rolled again: {cause}. Override it instead.") from None
    change = ResultChange(game, job)
    if job.result is Result.FAILED:
        refuse_if_made_by_another(game, job, task)
    change.take_back(PARTS[job.result])
    job.state = JobState.WORKING
    job.rerolling = True
    job.stretch = Stretch(0)
    job.redo = {part: effects for part, effects in job.redo.items() if part in KEPT_BY_A_REROLL}
    job.looked = {}
    change.log_gains()
    return change.finish(correction=True)


def rejudge(game: GameState, job: Job, dice: tuple[Roll, ...]) -> None:
    """Work out the outcome of a job's stretch again, reusing those of `dice` that it still needs."""
    stretch = job.stretch
    task = task_of(game.campaign, job)
    assert stretch is not None
    if any(option.cut_short for option in stretch.options.values()):
        return
    if (block := needs.Worker().block(game, job, task)) and block.why is Why.RATING:
        raise Refusal(f"{job.label} can't be rolled: {block}.")
    old_table = stretch.table
    old_options = list(stretch.options)
    stretch.rolls = ()
    stretch.options = {}
    for old in dice:
        throw = task.next_throw(game, job, stretch.rolls)
        if throw and throw[0] == old.purpose:
            stretch.rolls += (task.judge(throw, old.die, old.source),)
    work.roll(game, job)
    asked_again = job.asking and job.asking == old_table and len(old_options) == 1
    if asked_again and old_options[0] in stretch.options:
        work.choose(game, job, old_options[0], Why.AS_BEFORE)
    work.go_on(game, job)


def known_task(game: GameState, job: Job) -> Task:
    task = task_for(game.campaign.rules, job.order)
    if task is None or (task.rule.grades and task.grade is None):
        what = f"grade {job.order.grade}" if task else f"task {job.order.task}"
        raise Refusal(f"{job.label} used the {spoken(what)}, which the rules no longer have.")
    if any(roll.check and roll.check.sides != task.die.sides for roll in job.last_rolls[:1]):
        raise Refusal(f"{job.label} was rolled with another die than its skill now has.")
    return task


def refuse_if_made_by_another(game: GameState, job: Job, task: Task) -> None:
    """Refuse to make a failed job succeed if another job has made its item since."""
    item = game.campaign.items.get(job.order.item)
    if results.WORK in job.redo:
        taken = any(isinstance(read_effect(each), MakeItem) for each in job.redo[results.WORK])
    else:
        taken = task.creates and task.item_problem(game.campaign) is Why.EXISTS
    if item and taken and not job.made:
        raise Refusal(f"{job.label} can't succeed now: {item.name} already exists.", "result")


@edit
def override_result(game: GameState, reference: int | str, result: str, reason: str) -> None:
    """End an open job now with this result, or correct an ended job's result and effects."""
    campaign = game.campaign
    job = find_job(game, reference)
    new = read_value(game, "result", Choice(Result, *RESULTS), result)
    if not (reason := read_reason(game, reason)):
        raise Refusal("it is missing. Say why, for the log.", "reason")
    refuse_unless_it_can_become(game, job, new)
    task = known_task(game, job)
    old = job.result
    known = not campaign.rules.items.faults_start_hidden
    if job.started is None:
        work.charge(game, job, task.fixed_price(campaign, job), correction=True)
    if job.is_open:
        job.undo = {}
        if job.stretch:
            job.last_rolls = job.stretch.rolls
    change = ResultChange(game, job)
    change.correcting = True
    change.take_back(part for part in PARTS[old] if part not in PARTS[new])
    outcome = Outcome(new, fault="fault" if new is Result.FAULTY else "", known=known)
    parts = (part for part in PARTS[new] if part not in PARTS[old])
    change.carry_out(task, task.overridden(campaign, outcome), parts)
    looked = job.looked | {str(old): job.looks_finished} if old else {}
    finished = looked.pop(str(new), results.looks_finished(task, new, known))
    change.settle_reward(task, outcome, finished=finished)
    details = change.finish(correction=True)
    first = Change("result", str(old or "pending"), str(new))
    details["changes"] = (first, *details.get("changes", ()))
    game.log(
        EventKind.OVERRIDDEN, job, result=new, **details, text=reason, by_gm=True, correction=True
    )
    if job.order.routine:
        results.end_cycle(change, task, new, by_gm=True, correction=True)
        return
    if job.is_open:
        if job.started is None:
            job.started = campaign.clock
        results.end(game, job, new, finished, by_gm=True)
    job.result, job.looks_finished, job.looked = new, finished, looked
    change.log_gains()
    restart_and_interrupt(game, job)


def refuse_unless_it_can_become(game: GameState, job: Job, new: Result) -> None:
    work.refuse_if_rerolling(job)
    if job.state is JobState.CANCELLED or job.result is new:
        raise Refusal(f"{job.label} is already {job.result or 'cancelled'}.", "result")
    refuse_ended_routine(job)
    task = known_task(game, job)
    if new is Result.FAILED:
        return
    if job.result is Result.FAILED:
        refuse_if_made_by_another(game, job, task)
    if job.is_open and (block := needs.blocker(game, job, only=needs.WorkItem)):
        raise Refusal(f"{job.label} can't be {new}: {block}.", "result")


def restart_and_interrupt(game: GameState, job: Job) -> None:
    """Restart the jobs that this job's last override stopped, and note those that this one stops."""
    queue = [each for each in game.campaign.open_jobs() if not (each.at_once or each.order.routine)]
    busy = {id for each in queue if each.state is JobState.WORKING for id in each.order.people}
    for each in queue:
        stopped = each.number in job.interrupted and each.state is JobState.QUEUED
        can_resume = stopped and busy.isdisjoint(each.order.people)
        if can_resume and not needs.blocker(game, each, only=needs.LASTING_NEEDS):
            each.state = JobState.WORKING
            needs.hold_all(game, each, task_of(game.campaign, each))
            busy.update(each.order.people)
    working = [each for each in queue if each.state is JobState.WORKING]
    work.reconcile(game)
    job.interrupted = tuple(each.number for each in working if each.state is JobState.QUEUED)
