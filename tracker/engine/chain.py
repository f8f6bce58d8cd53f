"""One job on its own, as a chain of stretches: how it ends, when, and for how much."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import accumulate
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

from tracker.engine import attempt, results, work
from tracker.engine.branches import Branch, branches
from tracker.engine.fields import clone
from tracker.engine.model import Campaign, Job
from tracker.engine.play import Play
from tracker.engine.rules import Outcome

SHARES = (0.5, 0.9)
NEGLIGIBLE = 1e-18
"""Too small a chance to change a float's last digit."""
DICE_NEVER_REACHED = 5000
"""At the worst odds that a repeat may have, 1 in 20, it needs this many dice once in 10^18."""
MOST_POSITIONS = 100_000
WALKS, MOST_STEPS_WALKED = 2000, 30_000
Z_95 = 1.96


class Ending(NamedTuple):
    result: str
    effect: str = ""
    hidden_fault: bool = False


@dataclass
class Odds:
    """Times are working time still to do, and costs are still to pay, however the job ends."""

    endings: dict[Ending, float] = field(default_factory=lambda: defaultdict(float))
    mean_time: float = 0
    time_50: int = 0
    time_90: int = 0
    mean_cost: float = 0
    runs: int = 0
    """0 where the figures are exact."""
    blocked: str = ""
    """Why this worker can't attempt it. Then it has no endings."""

    def chance(self, result: str) -> float:
        return min(1.0, sum(p for ending, p in self.endings.items() if ending.result == result))

    @property
    def p_done(self) -> float:
        return self.chance("done")

    @property
    def margin(self) -> float:
        return margin_of(self.p_done, self.runs) if self.runs else 0.0


def margin_of(share: float, runs: int) -> float:
    """To the far end of Wilson's 95% interval, which is not zero at 0% or 100%."""
    pull = Z_95**2 / runs
    half = Z_95 * sqrt(share * (1 - share) / runs + pull / runs / 4)
    return (half + pull * abs(0.5 - share)) / (1 + pull)


class Move(NamedTuple):
    seconds: int
    dice: int
    to: State | Ending


class Position(NamedTuple):
    """Sorted so that a position mostly comes before those that it leads to."""

    seconds: int
    dice: int
    spent: int
    hp_lost: int
    state: int


class State:
    """The job and its item between two stretches."""

    def __init__(self, chain: Chain, campaign: Campaign, job: Job, hp_lost: int) -> None:
        self.chain, self.campaign, self.job, self.hp_lost = chain, campaign, job, hp_lost
        self.number = len(chain.states)
        self.due = {} if job.stretch else attempt.price(campaign, job, chain.task)
        self.cost = sum(self.due.values())
        dice = job.stretch is None, job.carried, job.rolls, job.other_rolls
        if dice not in chain.branches:
            found = branches(Play(campaign, quiet=True), job)
            chain.branches[dice] = found, list(accumulate(each.chance for each in found))
        self.branches, self.weights = chain.branches[dice]
        self.moves: dict[int, Move] = {}

    def cut_short(self, dice: int, spent: int) -> Ending | None:
        chain = self.chain
        if self.job.stretch or chain.task.sides != 20:
            return None
        job = clone(self.job)
        job.dice_used, job.spent, job.budget = dice, spent, chain.job.budget
        ending = attempt.cut_short(self.campaign, job, chain.task)
        return Ending(ending.result, ending.effect) if ending else None

    def move(self, index: int) -> Move:
        if index not in self.moves:
            self.moves[index] = self.follow(self.branches[index])
        return self.moves[index]

    def follow(self, branch: Branch) -> Move:
        campaign, job, task = clone(self.campaign), clone(self.job), self.chain.task
        campaign.items = {name: clone(item) for name, item in campaign.items.items()}
        campaign.characters = {job.who: clone(campaign.characters[job.who])}
        play, outcome = Play(campaign, quiet=True), branch.outcome
        seconds = max(0, branch.length - (job.stretch.done if job.stretch else 0))
        work.pay(play, job, task, self.due)
        job.started, job.stretch, job.carried, job.spent = 0, None, None, 0
        job.rolls, job.other_rolls = branch.job.rolls, branch.job.other_rolls
        results.apply(play, job, task, outcome)
        to = self.chain.state_of(campaign, job) if job.is_open else ending_of(job, outcome)
        return Move(seconds, branch.job.dice_used, to)


def ending_of(job: Job, outcome: Outcome) -> Ending:
    return Ending(job.result, outcome.effect, bool(outcome.fault) and not outcome.known)


class Chain:
    """`campaign` holds only the job's worker and item, and nothing in it blocks the job."""

    def __init__(self, campaign: Campaign, job: Job) -> None:
        self.job, self.task = job, campaign.task_of(job)
        self.states: list[State] = []
        self.known: dict[object, State] = {}
        self.branches: dict[object, tuple[list[Branch], list[float]]] = {}
        self.counts_dice = campaign.rules.d20.most_dice - job.dice_used < DICE_NEVER_REACHED
        # The dice used and the money spent belong to a position, so that states can be shared.
        first = clone(job)
        first.dice_used, first.spent, first.budget = 0, 0, None
        self.first = self.state_of(campaign, first)
        self.heals = job.repeat and self.task.does == "mend" and bool(job.item) and not job.remove

    def state_of(self, campaign: Campaign, job: Job) -> State:
        item = campaign.items.get(job.item)
        hp_lost = item.max_hp - item.hp if item else 0
        dice = job.stretch is None, job.carried, job.rolls, job.other_rolls
        key = hp_lost, job.started, job.paid_once, dice
        if key not in self.known:
            self.known[key] = State(self, campaign, job, hp_lost)
            self.states.append(self.known[key])
        return self.known[key]

    def odds(self) -> Odds:
        return (None if self.heals else self.solved()) or self.simulated()

    def solved(self) -> Odds | None:
        whole, timed = self.spread(timed=False), self.spread(timed=True)
        if whole and timed:
            whole.time_50, whole.time_90 = timed.time_50, timed.time_90
        return timed and whole

    def spread(self, *, timed: bool) -> Odds | None:
        """Pour a chance of 1 through the chain. None if it has too many positions.

        Untimed, a stretch that leads back to its own position is summed as a geometric series.
        Timed, positions are taken in order of time, until nine tenths have ended.
        """
        odds, first = Odds(), self.first
        start = Position(0, self.job.dice_used, self.job.spent, first.hp_lost, first.number)
        chances, queue, ended = {start: 1.0}, [start], 0.0
        for _ in range(MOST_POSITIONS):
            if not queue:
                return odds
            here = heappop(queue)
            chance = chances.pop(here)
            if here.state < 0:
                odds.time_50 = here.seconds if ended < SHARES[0] - 1e-12 else odds.time_50
                odds.time_90, ended = here.seconds, ended + chance
                if ended >= SHARES[1] - 1e-12:
                    return odds
                continue
            cost, steps = self.steps_from(here, timed=timed)
            chance /= 1 - sum(share for share, _, there, _ in steps if there == here)
            odds.mean_cost += chance * cost
            for share, seconds, there, ending in steps:
                odds.mean_time += chance * share * seconds
                if ending:
                    odds.endings[ending] += chance * share
                if there == here or (ending and not timed):
                    continue
                if there in chances:
                    chances[there] += chance * share
                elif chance * share > NEGLIGIBLE:
                    chances[there] = chance * share
                    heappush(queue, there)
        return None

    def steps_from(
        self, here: Position, *, timed: bool
    ) -> tuple[int, list[tuple[float, int, Position, Ending | None]]]:
        """What the next stretch costs, and each branch's chance, time and end."""
        state = self.states[here.state]
        if ending := state.cut_short(here.dice, here.spent):
            return 0, [(1.0, 0, Position(here.seconds, 0, 0, 0, -1), ending)]
        spent = here.spent + (0 if self.job.budget is None else state.cost)
        steps: list[tuple[float, int, Position, Ending | None]] = []
        for index, branch in enumerate(state.branches):
            seconds, dice, to = state.move(index)
            at, used = here.seconds + seconds * timed, here.dice + dice * self.counts_dice
            if isinstance(to, Ending):
                steps.append((branch.chance, seconds, Position(at, 0, 0, 0, -1), to))
            else:
                there = Position(at, used, spent, to.hp_lost, to.number)
                steps.append((branch.chance, seconds, there, None))
        return state.cost, steps

    def simulated(self) -> Odds:
        random, walks, steps = Random(0), list[tuple[int, int, Ending]](), 0
        while len(walks) < WALKS and steps < MOST_STEPS_WALKED:
            seconds, dice, spent = 0, self.job.dice_used, self.job.spent
            at: State | Ending = self.first
            while isinstance(at, State) and isinstance(
                at := at.cut_short(dice, spent) or at, State
            ):
                move = at.move(random.choices(range(len(at.weights)), cum_weights=at.weights)[0])
                seconds, dice, spent = seconds + move.seconds, dice + move.dice, spent + at.cost
                at, steps = move.to, steps + 1
            walks.append((seconds, spent - self.job.spent, at))
        runs, times = len(walks), sorted(seconds for seconds, _, _ in walks)
        odds = Odds(mean_time=sum(times) / runs, runs=runs)
        odds.time_50, odds.time_90 = (times[ceil(share * runs) - 1] for share in SHARES)
        odds.mean_cost = sum(cost for _, cost, _ in walks) / runs
        for _, _, ending in walks:
            odds.endings[ending] += 1
        odds.endings = {ending: count / runs for ending, count in odds.endings.items()}
        return odds
