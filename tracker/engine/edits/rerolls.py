"""Changing the roll that a started job runs under."""

from dataclasses import replace

from tracker.engine.edits.inputs import given, reason_text
from tracker.engine.errors import Refusal
from tracker.engine.events import Change, Roll
from tracker.engine.game import GameState
from tracker.engine.lookup import open_job
from tracker.engine.model import Die, Job
from tracker.engine.resolution import attempt, work
from tracker.engine.resolution.blocks import blocker, skill_block


def change_roll(game: GameState, reference: int | str, die: str = "", reason: str = "") -> None:
    """Set the pending roll of a started job, or with no die roll it again."""
    job = open_job(game, reference)
    rolls = job.stretch.rolls if job.stretch else ()
    if not rolls or (pending := rolls[0]).check is None:
        advice = "Type a die ahead, or rewind to change an earlier one."
        raise Refusal(f"{job.label} has no roll pending. {advice}")
    if die.strip():
        face = given(game, "die", Die(1, pending.check.sides), die)
        dice, now = (replace(pending, die=face, source="set"), *rolls[1:]), str(face)
    elif pending.source == "taken":
        raise Refusal(f"{job.label} takes {pending.die}, so it has no roll. Give a die.", "die")
    else:
        dice, now = (), "rolled again"
    change = Change("die", str(pending.die), now)
    game.record("rerolled", job, changes=(change,), text=reason_text(game, reason), by_gm=True)
    rejudge(game, job, dice)
    work.reconcile(game)


def rejudge(game: GameState, job: Job, dice: tuple[Roll, ...]) -> None:
    """Work the stretch's outcome out again. These dice stand, as far as they are still wanted."""
    stretch, task = job.stretch, game.campaign.task_of(job)
    assert stretch is not None
    if any(option.cut_short for option in stretch.options.values()):
        return
    if (block := skill_block(game, job, task)) and block.cause == "rating":
        raise Refusal(f"{job.label} can't be rolled: {block}.")
    old_table, old_options = stretch.table, list(stretch.options)
    stretch.rolls, stretch.options = (), {}
    for old in dice:
        throw = attempt.next_throw(game, job, task, stretch.rolls)
        if throw and throw[0] == old.purpose:
            stretch.rolls += (attempt.judge(game.campaign, task, throw, old.die, old.source),)
    work.roll(game, job)
    if job.state == "working" and not blocker(game, job):
        work.take_tools(game, job, task)
    asked_again = job.asking and job.asking == old_table and len(old_options) == 1
    if asked_again and old_options[0] in stretch.options:
        work.choose(game, job, old_options[0], "as before")
    work.go_on(game, job)
