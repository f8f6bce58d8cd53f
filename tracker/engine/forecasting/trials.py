"""Scores a queue for the planner, on dice that every candidate plan shares.

A run in which a wanted job fails its roll says nothing about the plan. So wanted jobs throw only
faces that succeed, and the run is weighted by the chance of that. The mean score is still the
chance that all are done in time, and it settles in far fewer runs.
"""

from random import Random
from typing import NamedTuple

from tracker.engine.forecasting.simulation import Simulation
from tracker.engine.model import Campaign, Check, Job, Roll
from tracker.engine.resolution import work
from tracker.engine.resolution.tasks import Task, task_of
from tracker.engine.rules.schema import Result
from tracker.engine.values.clock import LONGEST_ADVANCE

BLOCK = 16
"""Runs come in blocks of this many, over which each die is spread evenly across its faces."""


class Score(NamedTuple):
    chance: float
    lateness: int
    """The seconds by which the wanted jobs are late in all. It ranks plans that all miss."""


def succeeds(campaign: Campaign, job: Job, task: Task, roll: Roll) -> bool:
    outcome = work.default_option(campaign, job, *task.outcomes(campaign, (roll,)))
    return outcome.result in (Result.DONE, Result.UNFINISHED)


class Trials:
    def __init__(
        self, simulation: Simulation, wanted: tuple[int, ...], deadline: int, seed: str
    ) -> None:
        self.simulation, self.wanted, self.deadline = simulation, set(wanted), deadline
        self.seed = seed
        self.draws: dict[tuple[int, int, int], list[float]] = {}
        self.successes: dict[object, list[int]] = {}
        self.effort = 0
        """The dice thrown and jobs copied so far. It limits the search alike on any machine."""

    def draw(self, run: int, job: Job) -> float:
        key = job.number, job.dice_used, run // BLOCK
        if (draws := self.draws.get(key)) is None:
            random = Random(f"{self.seed} {key}")
            draws = self.draws[key] = [(part + random.random()) / BLOCK for part in range(BLOCK)]
            random.shuffle(draws)
        return draws[run % BLOCK]

    def success_faces(self, job: Job, check: Check) -> list[int]:
        key = job.number, check.own, check.score, check.dc
        if key not in self.successes:
            campaign, faces = self.simulation.start, []
            task = task_of(campaign, job)
            for face in range(1, check.sides + 1):
                roll = task.judge(("check", check), face, "rolled")
                if succeeds(campaign, job, task, roll):
                    faces.append(face)
            self.successes[key] = faces
        return self.successes[key]

    def score(self, start: Campaign, run: int) -> Score:
        weight, left = 1.0, len(self.wanted)

        def dice(job: Job, sides: int, check: Check | None) -> int:
            nonlocal weight
            self.effort += 1
            draw = self.draw(run, job)
            decisive = job.number in self.wanted and job.stretch and not job.stretch.rolls
            if check and decisive and not job.order.repeats:
                faces = self.success_faces(job, check)
                weight *= len(faces) / sides
                if faces:
                    return faces[int(draw * len(faces))]
            return int(draw * sides) + 1

        def is_last_wanted(job: Job) -> bool:
            nonlocal left
            if job.number in self.wanted:
                left -= 1
            return not left

        jobs = self.simulation.run(dice, is_last_wanted, start).campaign.jobs
        self.effort += len(jobs)
        lateness = 0
        for number in self.wanted:
            job = jobs[number]
            lateness += LONGEST_ADVANCE if job.ended is None else max(0, job.ended - self.deadline)
            if job.result is not Result.DONE:
                weight = 0.0
        return Score(0.0 if lateness else weight, lateness)
