"""Lists every way in which one attempt at a job can go, with the chance of each.

Each face of a die is given to a copy of the job as a typed roll, so the engine judges it and no
rule is repeated here.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tracker.engine.game import GameState
from tracker.engine.model import Job, Roll
from tracker.engine.resolution import tasks, work
from tracker.engine.resolution.die_system import Throw, totals
from tracker.engine.resolution.tasks import Task, task_of
from tracker.engine.rules.schema import Outcome
from tracker.engine.values.amounts import Span, lowest
from tracker.engine.values.clock import scale_up
from tracker.engine.values.fields import changed, clone


class Branch(NamedTuple):
    """One way in which an attempt can go. `base` is its time in seconds before the roll scales it."""

    chance: float
    base: int
    outcome: Outcome
    job: Job
    """A copy of the job as it is after the dice of this attempt have been thrown."""

    @property
    def length(self) -> int:
        return scale_up(self.base, self.outcome.time)


def throws(
    game: GameState, job: Job, task: Task, throw: Throw
) -> Iterator[tuple[float, Job, Roll]]:
    """Each result of one throw of dice: its chance, the job after it, and the roll."""
    purpose, what = throw
    key = "other_rolls" if isinstance(what, Span) else "rolls"
    typed = work.has_typed_total(job, what) if isinstance(what, Span) else job.order.rolls
    if typed or (job.order.take and purpose == "check"):
        copy = clone(job)
        yield 1.0, copy, work.throw_dice(game, copy, task, throw)
        return
    faces = (
        totals(what.dice, what.sides)
        if isinstance(what, Span)
        else task.die.chances(task.rules, task.rule, what)
    )
    for face, chance in faces.items():
        copy = changed(job, order=changed(job.order, **{key: (face, *getattr(job.order, key))}))
        yield chance, copy, work.throw_dice(game, copy, task, throw)


def outcomes(
    game: GameState, job: Job, task: Task, rolls: tuple[Roll, ...] = ()
) -> Iterator[tuple[float, Job, Outcome]]:
    """Each outcome that an attempt can still have after `rolls`, with its chance and its job."""
    campaign = game.campaign
    throw = task.next_throw(game, job, rolls)
    if throw is None:
        yield 1.0, job, work.default_option(campaign, job, *task.outcomes(campaign, rolls))
        return
    for chance, copy, roll in throws(game, job, task, throw):
        for further, last, outcome in outcomes(game, copy, task, (*rolls, roll)):
            yield chance * further, last, outcome


def with_losses_thrown(job: Job, outcome: Outcome) -> list[tuple[float, Outcome]]:
    """Split an outcome whose damage or credits are dice into one for each total, with its chance.

    The total matters because damage or lost credits can end a job that repeats.
    """
    found = [(1.0, outcome)]
    for key in ("damage", "credits"):
        span = getattr(outcome, key)
        matters = job.order.repeats or (key == "credits" and lowest(span) < 0)
        if matters and isinstance(span, Span) and not work.has_typed_total(job, span):
            found = [
                (chance * further, changed(each, **{key: span.value(total)}))
                for chance, each in found
                for total, further in totals(span.dice, span.sides).items()
            ]
    return found


def base_times(game: GameState, job: Job, task: Task) -> list[tuple[float, Job, int]]:
    span, factors = task.time(game.campaign, job)
    if not span.dice:
        return [(1.0, job, tasks.base_time(span, 1, factors))]
    return [
        (chance, copy, tasks.base_time(span, roll.die, factors))
        for chance, copy, roll in throws(game, job, task, ("time", span))
    ]


def branches(game: GameState, job: Job) -> list[Branch]:
    """The ways in which a job's present attempt can go, or its next if none is under way.

    Each decision takes its default.
    """
    task, stretch = task_of(game.campaign, job), job.stretch
    if stretch and stretch.options:
        outcome = work.default_option(game.campaign, job, stretch.table, stretch.options)
        thrown = with_losses_thrown(job, outcome)
        return [Branch(chance, stretch.base, each, job) for chance, each in thrown]
    times = [(1.0, job, stretch.base)] if stretch else base_times(game, job, task)
    found: dict[object, Branch] = {}
    for chance, timed, base in times:
        for further, last, outcome in outcomes(game, timed, task, stretch.rolls if stretch else ()):
            key = (
                base,
                last.dice_used,
                last.order.rolls,
                last.order.other_rolls,
                *(str(each) if isinstance(each, dict) else each for each in vars(outcome).values()),
            )
            so_far = found[key].chance if key in found else 0
            found[key] = Branch(so_far + chance * further, base, outcome, last)
    return [
        branch._replace(chance=branch.chance * chance, outcome=outcome)
        for branch in found.values()
        for chance, outcome in with_losses_thrown(branch.job, branch.outcome)
    ]
