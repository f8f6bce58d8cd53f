"""The ways in which the planner may rearrange a queue."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from random import Random
from typing import NamedTuple

from tracker.engine import present
from tracker.engine.game import Topic
from tracker.engine.model import Campaign, Job, JobState
from tracker.engine.resolution import needs
from tracker.engine.resolution.tasks import task_of
from tracker.engine.secrecy import is_secret_job
from tracker.engine.values.fields import changed

MOST_MOVES_TRIED = 1500

Arrangement = tuple[tuple[int, int], ...]
"""The jobs that the planner may move, in a proposed order. Each is its number and its worker's id."""


class PlanStep(NamedTuple):
    """A plan's change to one job: its worker, and its position among the open jobs, from 1.

    A job that only shifts to make room for another job gets no step.
    """

    job: Job
    who: int
    old_position: int
    position: int


def may_move(campaign: Campaign, job: Job) -> bool:
    fixed = job.order.pinned or job.order.routine or task_of(campaign, job).teaches
    return job.state is JobState.QUEUED and job.started is None and not fixed


def workers_for(campaign: Campaign, job: Job) -> list[int]:
    if task_of(campaign, job).personal:
        return [job.order.who]
    # A job that the players know of would be hidden if a secret character took it.
    secret, crew = is_secret_job(campaign, job), campaign.characters
    able = (who for who in present.able_workers(campaign, job) if secret or not crew[who].secret)
    return [who for who in able if who == job.order.who or not crew[who].is_npc]


class Arranger:
    """Proposes and compares arrangements of one queue. `wanted` numbers the jobs to be in time."""

    def __init__(
        self, campaign: Campaign, wanted: tuple[int, ...], *, purse_may_run_out: bool
    ) -> None:
        self.campaign, self.wanted, self.purse_may_run_out = campaign, wanted, purse_may_run_out
        self.queue = campaign.open_jobs()
        self.places = [i for i, job in enumerate(self.queue) if may_move(campaign, job)]
        self.present: Arrangement = tuple(
            (self.queue[place].number, self.queue[place].order.who) for place in self.places
        )
        self.workers: dict[int, list[int]] = {}
        self.needs: dict[tuple[int, int], list[Topic]] = {}

    def able(self, number: int) -> list[int]:
        if number not in self.workers:
            self.workers[number] = workers_for(self.campaign, self.campaign.jobs[number])
        return self.workers[number]

    def whole_queue(self, arrangement: Arrangement) -> list[tuple[int, int]]:
        queue = [(job.number, job.order.who) for job in self.queue]
        for place, entry in zip(self.places, arrangement, strict=True):
            queue[place] = entry
        return queue

    def resources(self, number: int, who: int) -> list[Topic]:
        """The people, items, tools and goods that a job would compete for if `who` did it.

        The order of two jobs matters only if they share one of these.
        """
        if (number, who) not in self.needs:
            campaign, job = self.campaign, self.campaign.jobs[number]
            job = changed(job, order=changed(job.order, who=who))
            # Jobs that wait for the same job don't compete for it.
            every = (each for each in needs.topics_of(campaign, job) if each[0] != "job")
            if job.order.routine and not task_of(campaign, job).teaches:
                # A routine gives way, so it competes only for goods.
                every = (each for each in every if each[0] != "tool" and each != ("record", who))
            if not self.purse_may_run_out:
                every = (each for each in every if each[0] != "purse")
            self.needs[number, who] = list(every)
        return self.needs[number, who]

    def competitors_for(self, arrangement: Arrangement) -> dict[Topic, list[int]]:
        lines: dict[Topic, list[int]] = {}
        for number, who in self.whole_queue(arrangement):
            for resource in self.resources(number, who):
                lines.setdefault(resource, []).append(number)
        return lines

    def signature(self, arrangement: Arrangement) -> frozenset[object]:
        """A key that two arrangements share if their jobs get each resource in the same order."""
        return frozenset(
            (key, tuple(line)) for key, line in self.competitors_for(arrangement).items()
        )

    def relevant(self, arrangement: Arrangement) -> set[int]:
        """The numbers of the wanted jobs, and of every job that could delay a wanted job."""
        jobs, lines = self.campaign.jobs, self.competitors_for(arrangement)
        workers = dict(self.whole_queue(arrangement))
        found, fresh = set(self.wanted), list(self.wanted)
        while fresh:
            job = jobs[fresh.pop()]
            keys = self.resources(job.number, workers[job.number])
            competitors = {
                *job.order.after,
                *(number for key in keys for number in lines.pop(key, ())),
            }
            new = (competitors & workers.keys()) - found
            fresh += new
            found |= new
        return found

    def neighbours(self, arrangement: Arrangement, random: Random) -> Iterator[Arrangement]:
        """The arrangements that are one change away, with the most promising first.

        In one change, a job gets a new worker or position, or two jobs swap both.
        """
        relevant, size = self.relevant(arrangement), len(arrangement)
        movers = [index for index, (number, _) in enumerate(arrangement) if number in relevant]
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

    def closer_to_current(self, arrangement: Arrangement) -> Iterator[Arrangement]:
        """Variants of an arrangement that each take back some of its changes to today's queue."""
        workers = dict(arrangement)
        yield tuple((number, workers[number]) for number, _ in self.present)
        for place, (number, who) in enumerate(self.present):
            yield tuple((n, who if n == number else theirs) for n, theirs in arrangement)
            rest = tuple(entry for entry in arrangement if entry[0] != number)
            yield (*rest[:place], (number, workers[number]), *rest[place:])

    def distance(self, arrangement: Arrangement) -> tuple[int, int]:
        """How many jobs have another worker than in today's queue, and how many another position."""
        moved = (new[0] != old[0] for new, old in zip(arrangement, self.present, strict=True))
        return len(set(arrangement) - set(self.present)), sum(moved)

    def arranged(self, arrangement: Arrangement, *, whole: bool) -> Campaign:
        """A copy of the campaign with its queue in this arrangement.

        Unless `whole` is set, the copy leaves out the jobs that can't affect a wanted job.
        """
        relevant, jobs = self.relevant(arrangement), []
        for number, who in self.whole_queue(arrangement):
            job = self.campaign.jobs[number]
            if job.state is JobState.PAUSED or not (whole or number in relevant):
                continue
            if who != job.order.who:
                job = changed(job, order=changed(job.order, who=who))
            # The needs are cached on the job, so that no run has to work them out again.
            needs.needs_of(task_of(self.campaign, job))
            jobs.append(job)
        return self.campaign.copy(jobs)

    def steps(self, arrangement: Arrangement) -> list[PlanStep]:
        old = {job.number: position for position, job in enumerate(self.queue, 1)}
        same = SequenceMatcher(None, self.present, arrangement, autojunk=False)
        kept = {first + n for _, first, size in same.get_matching_blocks() for n in range(size)}
        return [
            PlanStep(self.campaign.jobs[number], who, old[number], self.places[index] + 1)
            for index, (number, who) in enumerate(arrangement)
            if index not in kept
        ]
