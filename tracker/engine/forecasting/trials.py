"""Scores a queue for the planner, on dice that every candidate shares.

A run in which a job that matters fails a roll tells nothing about the plan. So those jobs throw
only faces that succeed, and the run counts for the chance that they would have. The mean
is still the chance that all are done in time, and it settles in far fewer runs.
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
"""In each block of runs, every die comes up once in each sixteenth of its range."""


class Score(NamedTuple):
    chance: float
    lateness: int
    """Summed over the jobs that matter. It guides the search where no plan is yet in time."""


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
        """Dice thrown and jobs copied so far: a measure of time that is the same everywhere."""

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
            left -= job.number in self.wanted
            return not left

        jobs = self.simulation.run(dice, is_last_wanted, start).campaign.jobs
        self.effort += len(jobs)
        lateness = 0
        for number in self.wanted:
            job = jobs[number]
            lateness += LONGEST_ADVANCE if job.ended is None else max(0, job.ended - self.deadline)
            weight *= job.result is Result.DONE
        return Score(0.0 if lateness else weight, lateness)
