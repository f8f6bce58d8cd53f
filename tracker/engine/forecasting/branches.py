"""Every way in which one stretch can go, each with its chance.

Each face is typed into a copy of the job and thrown by the engine, so no rule is restated here.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tracker.engine.clock import Span, scale_up
from tracker.engine.events import Check, Roll
from tracker.engine.fields import clone
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution import attempt, d100, work
from tracker.engine.ruleset.rules import Outcome, Task


class Branch(NamedTuple):
    chance: float
    base: int
    outcome: Outcome
    job: Job
    """The job once these dice are thrown."""

    @property
    def length(self) -> int:
        return scale_up(self.base, self.outcome.time)


@lru_cache(maxsize=64)
def totals(dice: int, sides: int) -> dict[int, float]:
    ways = Counter({0: 1})
    for _ in range(dice):
        fewer, ways, window = ways, Counter(), 0
        for total in range(min(fewer) + 1, max(fewer) + sides + 1):
            ways[total] = window = window + fewer[total - 1] - fewer[total - 1 - sides]
    return {total: count / sides**dice for total, count in ways.items()}


def faces(campaign: Campaign, task: Task, what: Check | Span) -> dict[int, float]:
    """The faces worth telling apart. One stands for its whole band on a d100."""
    if isinstance(what, Span):
        return totals(what.dice, what.sides)
    if what.sides == 20:
        return totals(1, 20)
    bands = d100.bands(campaign.rules.d100, what.score, task.near_miss)
    return {low: (high - low + 1) / 100 for _, low, high in bands}


def throws(
    game: GameState, job: Job, task: Task, throw: attempt.Throw
) -> Iterator[tuple[float, Job, Roll]]:
    purpose, what = throw
    key = "other_rolls" if isinstance(what, Span) else "rolls"
    settled = getattr(job, key) or (job.take and purpose == "check")
    for face, chance in ({0: 1.0} if settled else faces(game.campaign, task, what)).items():
        twin = clone(job)
        if not settled:
            setattr(twin, key, (face,))
        yield chance, twin, work.throw_dice(game, twin, task, throw)


def default_of(campaign: Campaign, job: Job, table: str, options: dict[str, Outcome]) -> Outcome:
    """A preset comes too late for a decision that is already open."""
    preset = None if job.asking == table else attempt.preset(campaign, job, table)
    return options.get(preset or "") or next(iter(options.values()))


def outcomes(
    game: GameState, job: Job, task: Task, rolls: tuple[Roll, ...] = (), check: Check | None = None
) -> Iterator[tuple[float, Job, Outcome]]:
    """What the dice still to throw after `rolls` lead to. `check` stands in for today's."""
    campaign = game.campaign
    throw = ("check", check) if check else attempt.next_throw(game, job, task, rolls)
    if throw is None:
        yield 1.0, job, default_of(campaign, job, *attempt.outcomes(campaign, job, task, rolls))
        return
    for chance, twin, roll in throws(game, job, task, throw):
        for further, last, outcome in outcomes(game, twin, task, (*rolls, roll)):
            yield chance * further, last, outcome


def base_times(game: GameState, job: Job, task: Task) -> list[tuple[float, Job, int]]:
    span, factors = attempt.time(game.campaign, job, task)
    if not span.dice:
        return [(1.0, job, attempt.base_time(span, 1, factors))]
    return [
        (chance, twin, attempt.base_time(span, roll.die, factors))
        for chance, twin, roll in throws(game, job, task, ("time", span))
    ]


def branches(game: GameState, job: Job) -> list[Branch]:
    """The stretch in hand, else the next one, with decisions at their defaults."""
    task, stretch = game.campaign.task_of(job), job.stretch
    if stretch and stretch.options:
        outcome = default_of(game.campaign, job, stretch.table, stretch.options)
        return [Branch(1.0, stretch.base, outcome, job)]
    times = [(1.0, job, stretch.base)] if stretch else base_times(game, job, task)
    found: dict[object, Branch] = {}
    for chance, timed, base in times:
        for further, last, outcome in outcomes(game, timed, task, stretch.rolls if stretch else ()):
            key = base, last.dice_used, last.rolls, last.other_rolls, *vars(outcome).values()
            so_far = found[key].chance if key in found else 0
            found[key] = Branch(so_far + chance * further, base, outcome, last)
    return list(found.values())
