"""Works out one job's odds, time and cost, as a Markov chain in which each step is an attempt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush
from itertools import accumulate
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

from tracker.engine.forecasting.branches import Branch, branches
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution import results, work
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import RESULTS, Outcome, Result
from tracker.engine.values.fields import changed, clone

SHARES = (0.5, 0.9)
NEGLIGIBLE = 1e-16
"""A chance below this is dropped, since it can't change a float that is near 1."""
ROUNDING = 1e-12
"""The most that the dropped chances and rounding errors can add up to."""
UNREACHABLE_DICE = 5000
"""A limit on a job's dice that is this far off is ignored.

Even at odds of 1 in 20, a repeating job needs so many dice less than once in 10^18.
"""
MOST_POSITIONS = 200_000
WALKS, MOST_STEPS_WALKED = 2000, 30_000
Z_95 = 1.96


class Ending(NamedTuple):
    result: Result
    effect: str = ""
    hidden_fault: bool = False


@dataclass
class Odds:
    """The chance of each way in which a job can end, and its time and cost over all of them.

    Times are the seconds of work still to do, and the cost is the credits still to pay.
    """

    endings: dict[Ending, float] = field(default_factory=lambda: defaultdict(float))
    mean_time: float = 0
    time_50: int = 0
    time_90: int = 0
    mean_cost: float = 0
    p_destroyed: float = 0
    """The chance that the job leaves its item at 0 HP."""
    runs: int = 0
    """How many random runs the figures were estimated from, or 0 if they are exact."""
    blocked: str = ""
    """Why the worker can't attempt the job, if they can't. `endings` is then empty."""

    def chance(self, result: Result) -> float:
        return min(1.0, sum(p for ending, p in self.endings.items() if ending.result == result))

    def add(self, chance: float, move: Move) -> None:
        """Count a move that the job makes with this chance."""
        self.p_destroyed += chance * move.destroys
        self.mean_cost += chance * move.lost
        self.mean_time += chance * move.seconds
        if isinstance(move.to, Ending):
            self.endings[move.to] += chance

    def in_order(self) -> list[tuple[Ending, float]]:
        """The endings with their chances: by result, and then the likeliest first."""
        return sorted(
            self.endings.items(), key=lambda each: (RESULTS.index(each[0].result), -each[1])
        )

    @property
    def p_done(self) -> float:
        return self.chance(Result.DONE)

    @property
    def margin(self) -> float:
        return margin_of(self.p_done, self.runs) if self.runs else 0.0


def margin_of(share: float, runs: int) -> float:
    """The 95% margin of error of a share that was measured in so many runs.

    It is the distance to the far end of Wilson's interval, so it is not zero at 0% or 100%.
    """
    correction = Z_95**2 / runs
    half = Z_95 * sqrt(share * (1 - share) / runs + correction / runs / 4)
    return (half + correction * abs(0.5 - share)) / (1 + correction)


class Move(NamedTuple):
    """One attempt as a step of the chain: the time and dice that it uses, and where it leads."""

    seconds: int
    dice: int
    to: State | Ending
    lost: int = 0
    """The credits that the attempt's outcome takes from the purse."""
    destroys: bool = False
    """Whether the attempt takes the item's last HP."""


Position = tuple[int, int, int, int, int]
"""How far a job has got: seconds, dice used, credits spent, HP lost and its `State`'s number.

Each of these grows as the job goes on, so a heap gives earlier positions first.
"""
ENDED = -1


class PositionQueue:
    """The positions that the job may reach and that are still to be followed, with their chances."""

    def __init__(self, start: Position) -> None:
        self.heap = [start]
        self.chances = {start: 1.0}
        self.is_too_long = False

    def add(self, there: Position, chance: float) -> None:
        if there in self.chances:
            self.chances[there] += chance
        elif chance > NEGLIGIBLE:
            self.chances[there] = chance
            heappush(self.heap, there)

    def __iter__(self) -> Iterator[tuple[Position, float]]:
        """Take each position off the queue, the earliest first, until it is empty or too long."""
        for _ in range(MOST_POSITIONS):
            if not self.heap:
                return
            here = heappop(self.heap)
            yield here, self.chances.pop(here)
        self.is_too_long = True


def dice_key(job: Job) -> object:
    """A key that two jobs share if their next attempts have the same possible results."""
    return job.stretch is None, job.carried, job.rolled_time, job.order.rolls, job.order.other_rolls


class State:
    """A state of the Markov chain: a job and its item, as they are between two attempts."""

    def __init__(self, chain: Chain, campaign: Campaign, job: Job, hp_lost: int) -> None:
        self.chain, self.campaign, self.job, self.hp_lost = chain, campaign, job, hp_lost
        self.number = len(chain.states)
        self.cost = 0 if job.stretch else sum(chain.task.price(campaign, job).values())
        dice = dice_key(job)
        if dice not in chain.branches:
            found = branches(GameState(campaign, quiet=True), job)
            chain.branches[dice] = found, list(accumulate(each.chance for each in found))
        self.branches, self.weights = chain.branches[dice]
        self.moves: dict[int, Move] = {}
        self.probe = clone(job)

    def cut_short(self, dice: int, spent: int) -> Ending | None:
        probe = self.probe
        probe.dice_used, probe.spent = dice, spent
        if probe.stretch:
            return None
        ending = self.chain.budgeted_task.cut_short(self.campaign, probe)
        return Ending(ending.result, ending.effect) if ending else None

    @cached_property
    def every_move(self) -> list[tuple[float, Move]]:
        return [(branch.chance, self.move(index)) for index, branch in enumerate(self.branches)]

    def move(self, index: int) -> Move:
        if index not in self.moves:
            self.moves[index] = self.follow(self.branches[index])
        return self.moves[index]

    def follow(self, branch: Branch) -> Move:
        campaign, job, task = self.campaign.copy(), clone(self.job), self.chain.task
        game, outcome = GameState(campaign, quiet=True), branch.outcome
        seconds = max(0, branch.length - (job.stretch.done if job.stretch else 0))
        if not job.stretch:
            work.pay(game, job, task)
        job.started, job.stretch, job.carried, job.spent = 0, None, None, 0
        job.order, job.rolled_time = branch.job.order, branch.job.rolled_time
        results.apply_outcome(game, job, task, outcome)
        to = self.chain.state_of(campaign, job) if job.is_open else ending_of(job, outcome)
        before, after = (each.items.get(job.order.item) for each in (self.campaign, campaign))
        destroys = bool(before and before.hp and after and not after.hp)
        return Move(seconds, branch.job.dice_used, to, job.spent, destroys)


def ending_of(job: Job, outcome: Outcome) -> Ending:
    return Ending(
        job.result or outcome.result, outcome.effect, bool(outcome.fault) and not outcome.known
    )


class Chain:
    """The Markov chain of one job's attempts, from which its odds are worked out.

    The campaign must hold only the job's people and item, and must not block the job.
    """

    def __init__(self, campaign: Campaign, job: Job) -> None:
        self.job, self.budgeted_task = job, task_of(campaign, job)
        self.states: list[State] = []
        self.known: dict[object, State] = {}
        self.branches: dict[object, tuple[list[Branch], list[float]]] = {}
        dice_left = campaign.rules.d20.most_dice - job.dice_used
        self.counts_dice = bool(job.order.successes) or (
            job.order.repeat and dice_left < UNREACHABLE_DICE
        )
        self.counts_credits = job.order.budget is not None
        # The dice used and the money spent belong to a position, so that states can be shared.
        first = changed(job, order=changed(job.order, budget=None), dice_used=0, spent=0)
        self.task = task_of(campaign, first)
        self.first = self.state_of(campaign, first)
        self.heals = job.order.repeat and self.task.heals

    def state_of(self, campaign: Campaign, job: Job) -> State:
        item = campaign.items.get(job.order.item)
        hp_lost = item.max_hp - item.hp if item else 0
        key = hp_lost, job.succeeded, job.started, job.paid_once, job.parts_in_hand, dice_key(job)
        if key not in self.known:
            self.known[key] = State(self, campaign, job, hp_lost)
            self.states.append(self.known[key])
        return self.known[key]

    def odds(self) -> Odds:
        # A repair that repeats until its item is whole has too many states to solve exactly.
        if self.heals:
            return self.simulated()
        return self.solved() or self.simulated()

    def solved(self) -> Odds | None:
        """The exact odds, or None if the chain is too big."""
        if (odds := self.endings_and_means()) and (times := self.times_to_end()):
            odds.time_50, odds.time_90 = times
            return odds
        return None

    def start(self) -> PositionQueue:
        return PositionQueue(
            (0, self.job.dice_used, self.job.spent, self.first.hp_lost, self.first.number)
        )

    def attempt_at(self, here: Position) -> tuple[list[tuple[float, Move]], int]:
        """The moves from a position with their chances, and what the attempt costs."""
        _, dice, spent, _, number = here
        state = self.states[number]
        if ending := state.cut_short(dice, spent):
            return [(1.0, Move(0, 0, ending))], 0
        return state.every_move, state.cost

    def position_after(self, here: Position, move: Move, cost: int, seconds: int) -> Position:
        """Where a move leads. Dice and credits are counted only where they can end the job."""
        if isinstance(move.to, Ending):
            return seconds, 0, 0, 0, ENDED
        _, dice, spent, _, _ = here
        if self.counts_dice:
            dice += move.dice
        if self.counts_credits:
            spent += cost + move.lost
        return seconds, dice, spent, move.to.hp_lost, move.to.number

    def endings_and_means(self) -> Odds | None:
        """Follow every path, whatever its time, and add up the endings, the time and the cost."""
        odds, queue = Odds(), self.start()
        for here, chance in queue:
            moves, cost = self.attempt_at(here)
            steps = [
                (share, move, self.position_after(here, move, cost, 0)) for share, move in moves
            ]
            # The attempts that change nothing are summed as a geometric series.
            chance /= 1 - sum(share for share, _, there in steps if there == here)
            odds.mean_cost += chance * cost
            for share, move, there in steps:
                odds.add(chance * share, move)
                if there != here and not isinstance(move.to, Ending):
                    queue.add(there, chance * share)
        return None if queue.is_too_long else odds

    def times_to_end(self) -> tuple[int, int] | None:
        """Follow the paths in order of time, to find when 50% and 90% of them have ended."""
        queue = self.start()
        time_50 = time_90 = 0
        ended = 0.0
        for here, chance in queue:
            seconds, number = here[0], here[-1]
            if number != ENDED:
                moves, cost = self.attempt_at(here)
                for share, move in moves:
                    there = self.position_after(here, move, cost, seconds + move.seconds)
                    queue.add(there, chance * share)
                continue
            if ended < SHARES[0] - ROUNDING:
                time_50 = seconds
            time_90 = seconds
            ended += chance
            if ended >= SHARES[1] - ROUNDING:
                break
        return None if queue.is_too_long else (time_50, time_90)

    def simulated(self) -> Odds:
        random, walks, steps = Random(0), list[tuple[int, int, Ending]](), 0
        destroyed = 0
        while len(walks) < WALKS and steps < MOST_STEPS_WALKED:
            seconds, dice, spent = 0, self.job.dice_used, self.job.spent
            at: State | Ending = self.first
            while isinstance(at, State):
                if ending := at.cut_short(dice, spent):
                    at = ending
                    break
                move = at.move(random.choices(range(len(at.weights)), cum_weights=at.weights)[0])
                seconds, dice = seconds + move.seconds, dice + move.dice
                spent += at.cost + move.lost
                destroyed += move.destroys
                at, steps = move.to, steps + 1
            walks.append((seconds, spent - self.job.spent, at))
        runs, times = len(walks), sorted(seconds for seconds, _, _ in walks)
        odds = Odds(mean_time=sum(times) / runs, p_destroyed=destroyed / runs, runs=runs)
        odds.time_50, odds.time_90 = (times[ceil(share * runs) - 1] for share in SHARES)
        odds.mean_cost = sum(cost for _, cost, _ in walks) / runs
        for _, _, ending in walks:
            odds.endings[ending] += 1
        odds.endings = {ending: count / runs for ending, count in odds.endings.items()}
        return odds
