"""The dice that the queue's due times assume, which are neither lucky nor unlucky.

Each check is a plain success. A job that repeats first fails as often as it would on average.
"""

from tracker.engine.model import Campaign, Check, Job
from tracker.engine.resolution import work
from tracker.engine.resolution.results import END_A_REPEAT
from tracker.engine.resolution.tasks import DIE_SYSTEMS, task_of
from tracker.engine.rules.schema import Result

GOLDEN_RATIO = 0.618034
"""Stepping through the failing faces by this share of their number picks them evenly."""


class PlainDice:
    """Dice with average luck, for working out due times. Use a new one for each run of a queue."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.attempts_left: dict[int, float] = {}
        """For each job, how many attempts it takes on average to reach its next success."""

    def __call__(self, job: Job, sides: int, check: Check | None) -> int:
        if check is None:
            return (sides + 1) // 2
        is_attempt = job.order.repeats and job.stretch and not job.stretch.rolls
        if is_attempt:
            failures = self.failing_faces(job, check)
            if failures and self.fails(job, 1 - len(failures) / sides):
                return failures[int((0.5 + job.dice_used * GOLDEN_RATIO) % 1 * len(failures))]
        return DIE_SYSTEMS[sides].plain_success(self.campaign.rules, check)

    def failing_faces(self, job: Job, check: Check) -> list[int]:
        """The faces of the die on which a repeating job fails this check and tries again."""
        task, faces = task_of(self.campaign, job), list[int]()
        for _, low, high in task.die.bands(task.rules, task.rule, check):
            roll = task.judge(("check", check), low, "rolled")
            options = task.outcomes(self.campaign, (roll,))
            outcome = work.default_option(self.campaign, job, *options)
            if outcome.result is Result.FAILED and outcome.effect not in END_A_REPEAT:
                faces += range(low, high + 1)
        return faces

    def fails(self, job: Job, chance: float) -> bool:
        """Whether a job's next attempt should fail, so that `chance` of its attempts succeed.

        Each call counts as one attempt.
        """
        if not chance:
            return True
        left = self.attempts_left.get(job.number, 1 / chance) - 1
        fails = left >= 0.5
        self.attempts_left[job.number] = left if fails else left + 1 / chance
        return fails
