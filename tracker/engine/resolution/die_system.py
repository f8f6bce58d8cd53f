"""What d100 and d20 have in common: a check, its bands, and the table that each band leads to."""

from collections import Counter
from functools import lru_cache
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


@lru_cache(maxsize=64)
def totals(dice: int, sides: int) -> dict[int, float]:
    """The chance of each total of so many dice."""
    ways = Counter({0: 1})
    for _ in range(dice):
        fewer, ways, window = ways, Counter(), 0
        for total in range(min(fewer) + 1, max(fewer) + sides + 1):
            ways[total] = window = window + fewer[total - 1] - fewer[total - 1 - sides]
    return {total: count / sides**dice for total, count in ways.items()}


def help_terms(campaign: Campaign, order: Order, each: int) -> Terms:
    """What the helpers who have the job's skill add to its check."""
    helpers = (campaign.characters[id] for id in order.helpers)
    return tuple((f"help from {c.name}", each) for c in helpers if each and order.skill in c.skills)


class DieSystem:
    """This base class serves the tasks that need no roll."""

    sides = 0
    options: tuple[str, ...] = ()
    """The keys of an order that mean something with this die."""

    def options_for(self, rule: TaskRule) -> set[str]:
        """The die's options, with those that a task's rule adds."""
        return set(self.options)

    def time_factors(self, rules: Rules, order: Order) -> dict[str, float]:
        """What multiplies the time because of the way in which the die is used."""
        return {}

    def experience(self, rules: Rules, roll: Roll) -> int:
        return 0

    def check(self, game: GameState, order: Order, rule: TaskRule, has_kit: bool) -> Check | None:
        return None

    def optional_kit(self, rules: Rules, order: Order) -> str:
        """A tool that the check is better for, but can do without."""
        return ""

    def bands(self, rules: Rules, rule: TaskRule, check: Check) -> tuple[Band, ...]:
        """Each band that can come up, in the order of the faces."""
        return ()

    def chances(self, rules: Rules, rule: TaskRule, check: Check) -> dict[int, float]:
        """The faces that lead to different outcomes, each with the chance that it stands for."""
        return totals(1, self.sides)

    def plain_success(self, rules: Rules, check: Check) -> int:
        """The face that due times assume: no luck either way."""
        raise NotImplementedError

    def judge(
        self, rules: Rules, rule: TaskRule, purpose: str, check: Check, die: int, source: str
    ) -> Roll:
        raise NotImplementedError

    def may_be_impossible(self, order: Order) -> bool:
        """False where `impossible` needn't be asked, which saves working out the check."""
        return False

    def impossible(self, order: Order, check: Check) -> Reason | None:
        """Why the check can't be attempted."""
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
