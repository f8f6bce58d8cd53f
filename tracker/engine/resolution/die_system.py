"""What d100 and d20 have in common: a check, its bands, and the table that each band leads to."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Check, Job, Order, Roll
from tracker.engine.rules.schema import Outcome, Result, Rules, TaskRule
from tracker.engine.values.amounts import Span
from tracker.engine.values.reasons import Reason

Throw = tuple[str, Check | Span]
"""A die's purpose, and the check that it is for or the dice to total."""
Terms = tuple[tuple[str, int], ...]
Options = dict[str, Outcome]
PLAIN_WORK: Options = {"done": Outcome(Result.DONE)}


class Band(NamedTuple):
    name: str
    low: int
    high: int


def bands_of(sides: int, band_of: Callable[[int], str]) -> tuple[Band, ...]:
    """A die's faces, grouped into the runs that `band_of` gives the same name."""
    bands = []
    for name, run in groupby(range(1, sides + 1), band_of):
        faces = list(run)
        bands.append(Band(name, faces[0], faces[-1]))
    return tuple(bands)


@lru_cache(maxsize=64)
def totals(dice: int, sides: int) -> dict[int, float]:
    """The chance of each total of so many dice."""
    ways = Counter({0: 1})
    for _ in range(dice):
        fewer = ways
        ways = Counter()
        # The window sums the ways to the totals from which one more die can reach `total`.
        window = 0
        for total in range(min(fewer) + 1, max(fewer) + sides + 1):
            window += fewer[total - 1] - fewer[total - 1 - sides]
            ways[total] = window
    return {total: count / sides**dice for total, count in ways.items()}


def help_terms(campaign: Campaign, order: Order, each: int) -> Terms:
    """A labelled bonus of `each` for every helper who has the job's skill."""
    helpers = (campaign.characters[id] for id in order.helpers)
    return tuple((f"help from {c.name}", each) for c in helpers if each and order.skill in c.skills)


class DieSystem:
    """The rules of one kind of die. This base class serves the tasks that need no roll."""

    sides = 0
    options: tuple[str, ...] = ()
    """The keys of an order that mean something with this die."""

    def options_for(self, rule: TaskRule) -> set[str]:
        """The die's options, with those that a task's rule adds."""
        return set(self.options)

    def time_factors(self, rules: Rules, order: Order) -> dict[str, float]:
        """The factors on a job's time that come from how the die is used, such as taking 20."""
        return {}

    def experience(self, rules: Rules, roll: Roll) -> int:
        return 0

    def check(self, game: GameState, order: Order, rule: TaskRule, has_kit: bool) -> Check | None:
        return None

    def optional_kit(self, rules: Rules, order: Order) -> str:
        """The name of a tool that improves the check but is not required; empty if there is none."""
        return ""

    def bands(self, rules: Rules, rule: TaskRule, check: Check) -> tuple[Band, ...]:
        """Each band that can come up, in the order of the faces."""
        return ()

    def chances(self, rules: Rules, rule: TaskRule, check: Check) -> dict[int, float]:
        """One face for each outcome that the die can lead to, with the chance of that outcome."""
        return totals(1, self.sides)

    def plain_success(self, rules: Rules, check: Check) -> int:
        """The face that due times assume is rolled: a success with no luck either way."""
        raise NotImplementedError

    def judge(
        self, rules: Rules, rule: TaskRule, purpose: str, check: Check, die: int, source: str
    ) -> Roll:
        raise NotImplementedError

    def may_be_impossible(self, order: Order) -> bool:
        """Whether `impossible` could give a reason for this order.

        If not, no check is worked out.
        """
        return False

    def impossible(self, order: Order, check: Check) -> Reason | None:
        """The reason why a check can't be attempted; None if it can."""
        return None

    def throw_without_check(self, campaign: Campaign, order: Order) -> Throw | None:
        return None

    def second_throw(
        self, campaign: Campaign, job: Job, rule: TaskRule, roll: Roll
    ) -> Throw | None:
        return None

    def outcomes(
        self, rules: Rules, rule: TaskRule, order: Order, rolls: tuple[Roll, ...]
    ) -> tuple[str, Options]:
        """The table that the rolls lead to, and its rows. With several rows, the GM decides."""
        return "", PLAIN_WORK
