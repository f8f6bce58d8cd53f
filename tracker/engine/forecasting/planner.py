"""Searches for the workers and the order that give the best chance by a deadline."""

from collections.abc import Iterable
from itertools import islice
from math import ceil, fsum, sqrt
from random import Random
from typing import NamedTuple

from tracker.engine.forecasting.arrangements import Arrangement, Arranger, PlanStep
from tracker.engine.forecasting.chain import Z_95
from tracker.engine.forecasting.simulation import Progress, Simulation, chosen
from tracker.engine.forecasting.trials import BLOCK, Trials
from tracker.engine.game import keyed_dice
from tracker.engine.model import Campaign
from tracker.engine.values.reasons import SHORT_OF_CREDITS

ROUNDS = (BLOCK, 4 * BLOCK, 16 * BLOCK, 64 * BLOCK)
"""How many runs a candidate plan has had after each round. A round keeps the best quarter."""
FRESH_RUNS = 64 * BLOCK
WIDEST = 48
FINALISTS = 12
SEARCH_EFFORT, WHOLE_EFFORT = 130_000, 300_000
LEAST_GAIN = 0.001
NOT_WORTH_A_CHANGE = 0.01
"""A plan may give up this share of its chance of success in order to change fewer jobs."""


class Plan(NamedTuple):
    deadline: int
    wanted: tuple[int, ...]
    p_before: float
    p_after: float
    margin: float
    """The 95% margin of error of the gain from `p_before` to `p_after`."""
    steps: list[PlanStep]
    """The changes to the queue. There are none if the gain is within its margin of error."""
    tried: int


class Candidate:
    """An arrangement of the queue that the planner is trying, with its scores so far."""

    def __init__(self, arrangement: Arrangement, distance: tuple[int, int]) -> None:
        self.arrangement, self.distance = arrangement, distance
        self.sums: list[tuple[float, int]] = [(0.0, 0)]
        """The running totals of this candidate's chance and lateness, after each block of runs."""
        self.explored = False

    @property
    def runs(self) -> int:
        return (len(self.sums) - 1) * BLOCK

    def chance(self, runs: int) -> float:
        return self.sums[runs // BLOCK][0] / runs

    def clearly_beats(self, other: "Candidate") -> bool:
        (chance, lateness), (their_chance, their_lateness) = self.sums[1], other.sums[1]
        return chance > 1.1 * their_chance if their_chance else lateness < 0.9 * their_lateness

    def rank(self, runs: int = 0) -> tuple[float, float, tuple[int, int]]:
        """A sort key that puts the best plan first: by chance, then lateness, then fewest changes."""
        runs = runs or self.runs
        chance = float(f"{self.chance(runs):.9g}")
        return -chance, self.sums[runs // BLOCK][1] / runs, self.distance


def purse_may_run_out(simulation: Simulation) -> bool:
    """Whether a purse gets low in a few trial runs, so that the order of paying could matter."""
    start = simulation.start
    for run in range(BLOCK):
        tick = simulation.run(keyed_dice(f"purse {run}"))
        waits = (*tick.sleeping.values(), *(w for each in tick.waits.values() for w in each))
        short = any(block.why in SHORT_OF_CREDITS for block, _ in waits)
        if short or any(
            each.credits < start.holder_of(each.purse).credits / 10 for each in tick.game.balances
        ):
            return True
    return False


class Search:
    def __init__(
        self, campaign: Campaign, deadline: int, wanted: tuple[int, ...], progress: Progress
    ) -> None:
        simulation, self.progress = Simulation(campaign), progress
        self.arranger = Arranger(campaign, wanted, purse_may_run_out=purse_may_run_out(simulation))
        self.trials = Trials(simulation, wanted, deadline, "search")
        self.fresh = Trials(simulation, wanted, deadline, "fresh")
        self.random = Random(0)
        self.pool: dict[object, Candidate] = {}
        self.present = self.candidate(self.arranger.present)
        self.simulate(self.present, BLOCK)
        # A long queue gets fewer runs in the late rounds, so that its time stays bounded.
        affordable = max(BLOCK, (WHOLE_EFFORT - SEARCH_EFFORT) // self.trials.effort // 4 * BLOCK)
        self.rounds = [min(runs, affordable) for runs in ROUNDS]
        fresh_runs = min(FRESH_RUNS, affordable, WHOLE_EFFORT // 8 // len(self.arranger.queue))
        self.fresh_runs = max(4, fresh_runs // BLOCK) * BLOCK

    def candidate(self, arrangement: Arrangement) -> Candidate:
        """The record that holds the scores of one arrangement: a choice of workers and job order.

        Arrangements that would play out alike share one record. It keeps the arrangement that
        differs least from the present queue.
        """
        new = Candidate(arrangement, self.arranger.distance(arrangement))
        known = self.pool.setdefault(self.arranger.signature(arrangement), new)
        if new.distance < known.distance:
            known.arrangement, known.distance = arrangement, new.distance
        return known

    def scores(self, trials: Trials, start: Campaign, runs: range) -> Iterable[tuple[float, int]]:
        for run in runs:
            yield trials.score(start, run)
            self.progress(min(0.99, (self.trials.effort + self.fresh.effort) / WHOLE_EFFORT))

    def simulate(self, candidate: Candidate, runs: int) -> None:
        if candidate.runs >= runs:
            return
        start = self.arranger.arranged(candidate.arrangement, whole=False)
        self.trials.effort += len(self.arranger.queue)
        for first in range(candidate.runs, runs, BLOCK):
            block = self.scores(self.trials, start, range(first, first + BLOCK))
            chances, lateness = zip(candidate.sums[-1], *block, strict=True)
            candidate.sums.append((fsum(chances), sum(lateness)))

    def race(self, candidates: list[Candidate], rounds: list[int]) -> Candidate:
        for runs in rounds:
            for candidate in candidates:
                self.simulate(candidate, runs)
            candidates = sorted(candidates, key=lambda each: each.rank(runs))[
                : ceil(len(candidates) / 4)
            ]
        return candidates[0]

    def explore(self) -> None:
        """Try the neighbours of the best unexplored candidate, until the search's effort is spent."""
        while self.trials.effort < SEARCH_EFFORT:
            if not (frontier := [each for each in self.tried() if not each.explored]):
                return
            parent, candidates = min(frontier, key=Candidate.rank), []
            if parent.runs < self.rounds[1]:
                # The parent may only have been lucky so far, so it gets more runs first.
                self.simulate(parent, self.rounds[1])
                continue
            moves = map(self.candidate, self.arranger.neighbours(parent.arrangement, self.random))
            for candidate in islice((each for each in moves if not each.runs), WIDEST):
                self.simulate(candidate, BLOCK)
                candidates.append(candidate)
                if candidate.clearly_beats(parent) or self.trials.effort >= SEARCH_EFFORT:
                    break
            else:
                parent.explored = len(candidates) < WIDEST

    def tried(self) -> list[Candidate]:
        return [each for each in self.pool.values() if each.runs]

    def simplest(self, best: Candidate) -> Candidate:
        """The best plan without those of its changes that add almost nothing to its chance."""
        runs = self.rounds[1]
        enough = best.chance(runs) * (1 - NOT_WORTH_A_CHANGE)
        while True:
            for other in [*map(self.candidate, self.arranger.closer_to_current(best.arrangement))]:
                if other.distance < best.distance and self.trials.effort < WHOLE_EFFORT:
                    self.simulate(other, runs)
                    if other.chance(runs) >= enough and self.is_as_good(other, best):
                        best = other
                        break
            else:
                return best

    def is_as_good(self, simpler: Candidate, best: Candidate) -> bool:
        runs = self.rounds[2]
        for each in (simpler, best):
            self.simulate(each, runs)
        return simpler.chance(runs) >= best.chance(runs) * (1 - NOT_WORTH_A_CHANGE)

    def best(self) -> Candidate:
        self.explore()
        finalists = sorted(self.tried(), key=Candidate.rank)[:FINALISTS]
        return self.simplest(self.race(finalists, self.rounds[1:]))

    def retest(self, candidate: Candidate) -> list[float]:
        start = self.arranger.arranged(candidate.arrangement, whole=True)
        return [chance for chance, _ in self.scores(self.fresh, start, range(self.fresh_runs))]


def plan(
    campaign: Campaign,
    deadline: int,
    references: Iterable[int | str] = (),
    progress: Progress = lambda _: None,
) -> Plan:
    wanted = chosen(campaign, references)
    search = Search(campaign, deadline, wanted, progress)
    best, before = search.best(), search.retest(search.present)
    after = before if best is search.present else search.retest(best)
    runs, gains = len(before), [new - old for new, old in zip(after, before, strict=True)]
    p_before, gain = fsum(before) / runs, fsum(gains) / runs
    margin = Z_95 * sqrt(fsum((each - gain) ** 2 for each in gains) / (runs - 1) / runs)
    if gain <= max(margin, LEAST_GAIN):
        return Plan(deadline, wanted, p_before, p_before, margin, [], len(search.tried()))
    steps = search.arranger.steps(best.arrangement)
    return Plan(deadline, wanted, p_before, fsum(after) / runs, margin, steps, len(search.tried()))
