"""Estimates the queue's chances of meeting a deadline, by playing it many times with random dice."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain
from math import ceil
from typing import NamedTuple

from tracker.engine.forecasting.chain import margin_of
from tracker.engine.forecasting.delays import Cause, Delay, DelayCauses, WaitChain
from tracker.engine.forecasting.simulation import Progress, Simulation, chosen, covered, running
from tracker.engine.game import Dice, keyed_dice
from tracker.engine.model import Campaign, Item, Job
from tracker.engine.resolution import schedule
from tracker.engine.resolution.tick import Tick
from tracker.engine.rules.schema import CATASTROPHES, Result
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import PARTY

JOBS_IN_A_BATCH = 1000
NEVER = 2**63

Curve = list[tuple[int, float]]
"""A chance that grows with time, as a point (moment, chance) for each rise."""


class RunResult(NamedTuple):
    """What came of one job, or of several jobs together, in one run of a forecast."""

    ended: int
    finished: bool
    done: bool
    spent: int
    hidden_fault: bool
    catastrophe: bool
    causes: tuple[Cause, ...]


class Chances(NamedTuple):
    p_finished: float
    """The chance that the work looks finished by the deadline. Faulty work counts."""
    finished_margin: float
    p_done: float
    """The chance that the work is finished by the deadline, and has no fault."""
    margin: float
    ended_50: int | None
    ended_90: int | None
    """The moments by which the work has ended in 50% and 90% of runs. None if too few runs end."""
    mean_spend: float
    spend_90: int
    p_hidden_fault: float
    p_catastrophe: float
    causes: list[tuple[Cause, float]]
    """Each cause of a missed deadline, with its share of all runs, the commonest first."""
    finished_curve: Curve
    done_curve: Curve

    def finished_by(self, moment: int) -> float:
        return chance_by(self.finished_curve, moment)

    def done_by(self, moment: int) -> float:
        return chance_by(self.done_curve, moment)


class Ship(NamedTuple):
    """The items whose readiness a forecast counts."""

    name: str
    """The name of their group. It is blank where no item has one."""
    items: list[Item]


def ship_for(campaign: Campaign, group: str, *, for_players: bool) -> Ship | None:
    """The group that was asked for, or else the first with damage. A broken one goes before that."""
    if group:
        groups = {group: campaign.group(group, "group")}
    else:
        groups = campaign.groups() or {
            "": [e for e in campaign.items.values() if e.kind != "design"]
        }
    ships = [
        Ship(name, [item for item in items if not (for_players and item.secret)])
        for name, items in groups.items()
    ]
    damaged = [ship for ship in ships if group or any(e.hp < e.max_hp for e in ship.items)]
    broken = (s for s in damaged if any(e.is_out_of_action(campaign.rules) for e in s.items))
    return next(chain(broken, damaged), None)


class Forecast(NamedTuple):
    deadline: int
    runs: int
    for_players: bool
    wanted: tuple[int, ...]
    together: Chances
    jobs: list[tuple[Job, Chances]]
    p_in_debt: float
    """The chance that the party's purse is below zero at some time before the deadline."""
    p_ready: float | None = None
    """The chance that no item of `ship` is broken or destroyed at the deadline."""
    ship: Ship | None = None


def curve_of(counts: Counter[int], runs: int) -> Curve:
    moments = sorted(counts)
    running = accumulate(counts[at] for at in moments)
    return [(at, count / runs) for at, count in zip(moments, running, strict=True)]


def chance_by(curve: Curve, moment: float) -> float:
    risen = bisect_right(curve, moment, key=lambda point: point[0])
    return curve[risen - 1][1] if risen else 0.0


def quantile(counts: Counter[int], share: float) -> int:
    needed, values = ceil(share * counts.total()), sorted(counts)
    running = accumulate(counts[value] for value in values)
    return next(value for value, count in zip(values, running, strict=True) if count >= needed)


class Tally:
    """Sums up a job's results over the runs of a forecast.

    It counts how often each value came up, so its memory doesn't grow with each run.
    """

    def __init__(self) -> None:
        self.ended, self.done, self.spent = Counter[int](), Counter[int](), Counter[int]()
        self.faulty, self.causes = Counter[int](), Counter[Cause]()
        self.hidden_faults = self.catastrophes = 0

    def add(self, results: Iterable[RunResult]) -> None:
        for result, count in Counter(results).items():
            self.ended[result.ended] += count
            self.spent[result.spent] += count
            if result.hidden_fault:
                self.hidden_faults += count
            if result.catastrophe:
                self.catastrophes += count
            if result.done:
                self.done[result.ended] += count
            elif result.finished:
                self.faulty[result.ended] += count
            for cause in result.causes:
                self.causes[cause] += count

    def chances(self, deadline: int) -> Chances:
        runs = self.ended.total()
        finished, done = curve_of(self.done + self.faulty, runs), curve_of(self.done, runs)
        p_finished, p_done = chance_by(finished, deadline), chance_by(done, deadline)
        half, most = (quantile(self.ended, share) for share in (0.5, 0.9))
        ranked = sorted(self.causes.items(), key=lambda entry: (-entry[1], entry[0]))
        return Chances(
            p_finished,
            margin_of(p_finished, runs),
            p_done,
            margin_of(p_done, runs),
            None if half == NEVER else half,
            None if most == NEVER else most,
            sum(spent * count for spent, count in self.spent.items()) / runs,
            quantile(self.spent, 0.9),
            self.hidden_faults / runs,
            self.catastrophes / runs,
            [(cause, count / runs) for cause, count in ranked],
            finished,
            done,
        )


class Counts:
    """Everything that a forecast has counted so far, which is what a worker process sends back.

    `merge` adds up any attribute of this or of `Tally` that is a number or a `Counter`.
    """

    def __init__(self, jobs: int) -> None:
        self.runs = self.runs_in_debt = self.runs_ready = 0
        self.jobs, self.together = [Tally() for _ in range(jobs)], Tally()


def merge(total: Counts | Tally, more: Counts | Tally) -> None:
    """Add every count of `more` to the same count of `total`."""
    for name, added in vars(more).items():
        own = getattr(total, name)
        if isinstance(own, Tally):
            merge(own, added)
        elif isinstance(own, list):
            for own_tally, added_tally in zip(own, added, strict=True):
                merge(own_tally, added_tally)
        else:
            setattr(total, name, own + added)


def renumbered(dice: Dice, numbers: dict[int, int]) -> Dice:
    """Dice that roll for each job as `dice` would if the job had its new number in `numbers`."""
    return lambda job, sides, check: dice(changed(job, number=numbers[job.number]), sides, check)


class Forecaster:
    """Plays a campaign's queue again and again, and counts how the jobs fare by a deadline.

    Each run's dice follow from its number, so the figures don't depend on how runs are batched.
    """

    def __init__(
        self,
        campaign: Campaign,
        deadline: int,
        references: Iterable[int | str] = (),
        *,
        for_players: bool = False,
        group: str = "",
    ) -> None:
        """`references` names the jobs that must all be done, by default every job.

        The forecast also counts how often all the items of a `group` work at the deadline. With no
        references, that is by default a group with damage.
        """
        self.deadline, self.for_players = deadline, for_players
        references = list(references)
        has_a_ship = group or not references
        self.ship = ship_for(campaign, group, for_players=for_players) if has_a_ship else None
        self.wanted = chosen(campaign, references, for_players=for_players)
        schedule.refuse_too_many(campaign, deadline)
        self.simulation = Simulation(campaign, for_players=for_players, deadline=deadline)
        start = self.simulation.start
        self.delays = DelayCauses(
            start, self.simulation.without_luck(), deadline, numbered=not for_players
        )
        self.jobs = covered(start)
        self.ranks = {job.number: rank for rank, job in enumerate(running(start), 1)}
        self.counts = Counts(len(self.jobs))
        wanted = set(self.wanted)
        self.columns = [index for index, job in enumerate(self.jobs) if job.number in wanted]

    @property
    def runs(self) -> int:
        return self.counts.runs

    def next_numbers(self, runs: int) -> range:
        return range(self.runs + 1, self.runs + 1 + runs)

    def run(self, runs: int, progress: Progress = lambda _: None) -> None:
        """Play so many more runs. `progress` is called after each run, and may call `so_far`."""
        self.play(self.next_numbers(runs), self.counts, progress)

    def play(self, numbers: range, counts: Counts, progress: Progress = lambda _: None) -> None:
        """Play the runs that have these numbers, and add them to `counts`."""
        runs, batch = len(numbers), max(1, JOBS_IN_A_BATCH // len(self.jobs))
        rows, in_debt, ready = [], 0, list[bool]()
        ship_items = self.ship.items if self.ship else []

        def note_readiness(campaign: Campaign) -> None:
            items = (campaign.items.get(each.id, each) for each in ship_items)
            ready.append(not any(each.is_out_of_action(campaign.rules) for each in items))

        for made, number in enumerate(numbers, 1):
            dice = keyed_dice(f"forecast {number}")
            # Job numbers count secret jobs, so the players' figures must not follow from them.
            if self.for_players:
                dice = renumbered(dice, self.ranks)
            tick = self.simulation.run(dice, at_deadline=note_readiness if self.ship else None)
            chains: dict[int, WaitChain] = {}
            if self.was_in_debt(tick):
                in_debt += 1
            rows.append([self.result(tick, job, chains) for job in self.jobs])
            if len(rows) == batch or made == runs:
                self.count(rows, counts)
                counts.runs_in_debt += in_debt
                counts.runs_ready += sum(ready)
                rows, in_debt = [], 0
                ready.clear()
            progress(made / runs)

    def was_in_debt(self, tick: Tick) -> bool:
        for balance in tick.game.balances:
            if balance.credits < 0 and balance.purse == PARTY and balance.at <= self.deadline:
                return True
        return self.simulation.start.credits < 0

    def count(self, rows: list[list[RunResult]], counts: Counts) -> None:
        for tally, results in zip(counts.jobs, zip(*rows, strict=True), strict=True):
            tally.add(results)
        counts.together.add(joined([row[index] for index in self.columns]) for row in rows)
        counts.runs += len(rows)

    def result(self, tick: Tick, before: Job, chains: dict[int, WaitChain]) -> RunResult:
        job, causes = tick.campaign.jobs[before.number], tuple[Cause, ...]()
        ended, done = NEVER if job.ended is None else job.ended, job.result is Result.DONE
        if not done or ended > self.deadline:
            cause = self.delays.cause(tick, job, chains)
            # A block's text has job numbers, which players don't see.
            if self.for_players and cause.kind is Delay.BLOCKED:
                cause = Cause(Delay.BLOCKED, "")
            causes = (cause,)
        faults = (tick.campaign.items.get(job.order.item) or job).faults
        has_hidden_fault = False
        if faults and ended != NEVER:
            has_hidden_fault = any(fault.hidden for fault in faults)
        had_catastrophe = False
        if mishaps := job.mishaps[len(before.mishaps) :]:
            had_catastrophe = any(mishap in CATASTROPHES for mishap in mishaps)
        return RunResult(
            ended,
            job.looks_finished,
            done,
            job.spent - before.spent,
            has_hidden_fault,
            had_catastrophe,
            causes,
        )

    def so_far(self) -> Forecast:
        chances = (tally.chances(self.deadline) for tally in self.counts.jobs)
        jobs = zip(self.jobs, chances, strict=True)
        together = self.counts.together.chances(self.deadline)
        in_debt = self.counts.runs_in_debt / self.runs
        ready = self.counts.runs_ready / self.runs if self.ship else None
        return Forecast(
            self.deadline,
            self.runs,
            self.for_players,
            self.wanted,
            together,
            [*jobs],
            in_debt,
            ready,
            self.ship,
        )


def joined(results: list[RunResult]) -> RunResult:
    ended, finished, done, spent, faults, catastrophes, causes = zip(*results, strict=True)
    distinct = tuple({cause for each in causes for cause in each})
    return RunResult(
        max(ended), all(finished), all(done), sum(spent), any(faults), any(catastrophes), distinct
    )
