"""Sources of dice. The engine asks one for the die at `job.dice_used`."""

from collections.abc import Callable
from hashlib import blake2b

from tracker.engine.events import Check
from tracker.engine.fields import clone
from tracker.engine.model import Job

Dice = Callable[[Job, int, Check | None], int]
"""Gives a face from the job, the die's sides and the check, if it is one."""


def keyed(seed: int | str) -> Dice:
    """Each die is a function of the seed, the job's number and the die's position.

    A campaign's seed is a number, so dice seeded with words are never a campaign's.
    """

    def throw(job: Job, sides: int, _check: Check | None) -> int:
        digest = blake2b(f"{seed}/{job.number}/{job.dice_used}".encode(), digest_size=16).digest()
        return int.from_bytes(digest) % sides + 1

    return throw


def plain_successes(fumble_from: int) -> Dice:
    """For due times: no luck either way. A d20 gives the middle of the faces that succeed."""

    def throw(_job: Job, sides: int, check: Check | None) -> int:
        if check is None:
            return (sides + 1) // 2
        if sides == 100:
            return max(1, min(check.score, fumble_from - 1))
        needed = 1 if check.dc is None else check.dc - check.score
        return (min(max(needed, 1), sides) + sides) // 2

    return throw


def renumbered(dice: Dice, numbers: dict[int, int]) -> Dice:
    """The dice that the jobs would get under other numbers."""

    def throw(job: Job, sides: int, check: Check | None) -> int:
        stand_in = clone(job)
        stand_in.number = numbers[job.number]
        return dice(stand_in, sides, check)

    return throw
