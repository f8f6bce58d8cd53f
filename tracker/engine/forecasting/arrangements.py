"""The ways in which the planner may rearrange a queue."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from random import Random
from typing import NamedTuple

from tracker.engine.fields import clone
from tracker.engine.forecasting import staffing
from tracker.engine.forecasting.simulation import covered, is_secret, trimmed
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution import attempt

MOST_MOVES_TRIED = 1500
PURSE = ("purse", "")

Arrangement = tuple[tuple[int, str], ...]
"""The number and worker of each job that may move, in the order in which they fill their places."""
Resource = tuple[str, str]


class PlanStep(NamedTuple):
    """What a plan does to one job. Positions count the open jobs from 1.

    A job that only makes room for another has no step.
    """

    job: Job
    who: str
    old_position: int
    position: int


def may_move(campaign: Campaign, job: Job) -> bool:
    learning = campaign.task_of(job).does in ("study", "training")
    return job.state == "queued" and job.started is None and not (job.pinned or learning)


def workers_for(campaign: Campaign, job: Job) -> list[str]:
    if campaign.task_of(job).does == "research":
        # Research frees only the designer who does it.
        return [job.who]
    # A job that the players know of would vanish in the hands of a secret character.
    secret, crew = is_secret(campaign, job), campaign.characters
    return [who for who in staffing.able(campaign, job) if secret or not crew[who].secret]


class Arranger:
    def __init__(
        self, campaign: Campaign, wanted: tuple[int, ...], *, purse_is_tight: bool
    ) -> None:
        self.campaign, self.wanted, self.purse_is_tight = campaign, wanted, purse_is_tight
        self.queue = campaign.open_jobs()
        self.places = [i for i, job in enumerate(self.queue) if may_move(campaign, job)]
        self.present: Arrangement = tuple(
            (self.queue[place].number, self.queue[place].who) for place in self.places
        )
        self.workers: dict[int, list[str]] = {}
        self.needs: dict[tuple[int, str], list[Resource]] = {}

    def able(self, number: int) -> list[str]:
        if number not in self.workers:
            self.workers[number] = workers_for(self.campaign, self.campaign.jobs[number])
        return self.workers[number]

    def whole_queue(self, arrangement: Arrangement) -> list[tuple[int, str]]:
        queue = [(job.number, job.who) for job in self.queue]
        for place, entry in zip(self.places, arrangement, strict=True):
            queue[place] = entry
        return queue

    def resources(self, number: int, who: str) -> list[Resource]:
        """What the job competes for in these hands. Only among rivals does order matter."""
        if (number, who) not in self.needs:
            campaign, job = self.campaign, self.campaign.jobs[number]
            task, own = campaign.task_of(job), campaign.characters[who].tools
            tools = [tool for need in attempt.tools_needed(campaign, job, task) for tool in need]
            tools.append(attempt.optional_kit(campaign, job, task))
            self.needs[number, who] = [
                ("worker", who),
                *(("tool", tool) for tool in tools if tool in campaign.tools and tool not in own),
                *([("item", job.item)] if job.item else []),
                *([PURSE] if self.purse_is_tight and (job.cost or task.sides == 20) else []),
            ]
        return self.needs[number, who]

    def lines(self, arrangement: Arrangement) -> dict[Resource, list[int]]:
        lines: dict[Resource, list[int]] = {}
        for number, who in self.whole_queue(arrangement):
            for resource in self.resources(number, who):
                lines.setdefault(resource, []).append(number)
        return lines

    def essence(self, arrangement: Arrangement) -> frozenset[object]:
        """The same for two arrangements that would play out alike."""
        return frozenset((key, tuple(line)) for key, line in self.lines(arrangement).items())

    def bearing(self, arrangement: Arrangement) -> set[int]:
        """The jobs that matter, and all that could hold one of those up."""
        jobs, lines = self.campaign.jobs, self.lines(arrangement)
        workers = dict(self.whole_queue(arrangement))
        found, fresh = set(self.wanted), list(self.wanted)
        while fresh:
            job = jobs[fresh.pop()]
            keys = [*self.resources(job.number, workers[job.number]), ("item", job.design)]
            rivals = {*job.after, *(number for key in keys for number in lines.pop(key, ()))}
            fresh += (new := (rivals & workers.keys()) - found)
            found |= new
        return found

    def neighbours(self, arrangement: Arrangement, random: Random) -> Iterator[Arrangement]:
        """One move away, the likeliest first: a job takes a new worker or place, or two trade."""
        bearing, size = self.bearing(arrangement), len(arrangement)
        movers = [index for index, (number, _) in enumerate(arrangement) if number in bearing]
        random.shuffle(movers)
        for index in sorted(movers, key=lambda index: arrangement[index][0] not in self.wanted):
            number, rest = arrangement[index][0], arrangement[:index] + arrangement[index + 1 :]
            for place in (index, 0):
                for who in self.able(number):
                    yield (*rest[:place], (number, who), *rest[place:])
        count = len(movers) * size
        for move in random.sample(range(count), min(count, MOST_MOVES_TRIED // (size + 1) + 1)):
            index, place = movers[move // size], move % size
            (number, worker), (other, theirs) = arrangement[index], arrangement[place]
            rest = arrangement[:index] + arrangement[index + 1 :]
            for who in self.able(number):
                yield (*rest[:place], (number, who), *rest[place:])
            if theirs in self.able(number) and worker in self.able(other):
                traded = list(arrangement)
                traded[index], traded[place] = (other, worker), (number, theirs)
                yield tuple(traded)

    def closer_to_present(self, arrangement: Arrangement) -> Iterator[Arrangement]:
        """The arrangement with the old order, and with each single change taken back."""
        workers = dict(arrangement)
        yield tuple((number, workers[number]) for number, _ in self.present)
        for place, (number, who) in enumerate(self.present):
            yield tuple((n, who if n == number else theirs) for n, theirs in arrangement)
            rest = tuple(entry for entry in arrangement if entry[0] != number)
            yield (*rest[:place], (number, workers[number]), *rest[place:])

    def distance(self, arrangement: Arrangement) -> tuple[int, int]:
        """How many jobs change hands, and how many change places."""
        moved = (new[0] != old[0] for new, old in zip(arrangement, self.present, strict=True))
        return len(set(arrangement) - set(self.present)), sum(moved)

    def arranged(self, arrangement: Arrangement, *, whole: bool) -> Campaign:
        """Unless `whole`, without the jobs that have no bearing on those that matter."""
        campaign, bearing = clone(self.campaign), self.bearing(arrangement)
        campaign.jobs = {n: job for n, job in campaign.jobs.items() if not job.is_open}
        for number, who in self.whole_queue(arrangement):
            if whole or number in bearing:
                campaign.jobs[number] = job = clone(self.campaign.jobs[number])
                job.who = who
        return trimmed(campaign, covered(campaign))

    def steps(self, arrangement: Arrangement) -> list[PlanStep]:
        old = {job.number: position for position, job in enumerate(self.queue, 1)}
        same = SequenceMatcher(None, self.present, arrangement, autojunk=False)
        kept = {first + n for _, first, size in same.get_matching_blocks() for n in range(size)}
        return [
            PlanStep(self.campaign.jobs[number], who, old[number], self.places[index] + 1)
            for index, (number, who) in enumerate(arrangement)
            if index not in kept
        ]
