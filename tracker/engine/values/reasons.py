"""Why something happened, or can't: a code and the values that go with it."""

from dataclasses import dataclass
from enum import StrEnum, auto

from tracker.engine.values.fields import RAW, Choice, ListOf, declare


class Why(StrEnum):
    # A job is blocked.
    AFTER = auto()
    AFTER_FAILURE = auto()
    NO_ITEM = auto()
    DESTROYED = auto()
    EXISTS = auto()
    DESIGN_FAULT = auto()
    RESEARCH = auto()
    TOOL = auto()
    TOOL_IN_USE = auto()
    CREDITS = auto()
    OWN_CREDITS = auto()
    STOCK = auto()
    AWAY = auto()
    RATING = auto()
    RANKS = auto()
    HOPELESS = auto()
    AT_CAP = auto()
    # A job ends with no further attempt.
    NOTHING_TO_REPAIR = auto()
    PATIENT_BACK = auto()
    OVER_BUDGET = auto()
    TOO_MANY_DICE = auto()
    WENT_OFF = auto()
    TIME_IS_UP = auto()
    # Where a record came from, or why it went.
    AT_THE_TABLE = auto()
    DUPLICATE = auto()
    RETRY = auto()
    IMPORTED = auto()
    FIRST_NAMED = auto()
    WORKER_LEFT = auto()
    ITEM_GONE = auto()
    # Credits.
    COST = auto()
    PARTS = auto()
    GIFT = auto()
    LOAN = auto()
    REPAYMENT = auto()
    SHARE = auto()
    LEFT_BEHIND = auto()
    OWED = auto()
    OPENING_BALANCE = auto()
    FILE_ADJUSTMENT = auto()
    # Who chose an option, and what was typed or lost.
    CHOSEN = auto()
    PRESET = auto()
    DEFAULT = auto()
    AS_BEFORE = auto()
    TYPED_DICE = auto()
    LOST_TO_CAP = auto()
    LOST_TO_TEACHER = auto()
    BOUGHT = auto()
    INTERRUPTS = auto()
    SUCCESSES = auto()
    WENT = auto()
    TIME_WORKED = auto()
    # What a correction left alone.
    CHANGED_SINCE = auto()
    REMOVED = auto()
    BUILT_FROM = auto()
    STOCK_GONE = auto()
    TRAINING_STAYS = auto()


@dataclass(frozen=True)
class Reason:
    why: Why = declare(Choice(Why))
    facts: tuple[str | int, ...] = declare(ListOf(RAW), ())


def because(why: Why, *facts: str | int) -> Reason:
    return Reason(why, facts)


SHORT_OF_CREDITS = (Why.CREDITS, Why.OWN_CREDITS)

# Refusals quote a block, so these are worded here. tracker/text words the other reasons.
BLOCKS = {
    Why.AFTER: "after {0}",
    Why.AFTER_FAILURE: "after {0}, which {1}: retry that or edit the link",
    Why.NO_ITEM: "no {0} yet",
    Why.DESTROYED: "{0} is destroyed",
    Why.EXISTS: "{0} already exists",
    Why.DESIGN_FAULT: "the design {0} has a known fault: rectify it or go ahead",
    Why.RESEARCH: "needs research on {0} first",
    Why.TOOL: "no {0}",
    Why.TOOL_IN_USE: "no {0}: {1} has it",
    Why.CREDITS: "needs {0:,} credits, and the purse has {1:,}",
    Why.OWN_CREDITS: "needs {0:,} credits, and {2}'s purse has {1:,}",
    Why.STOCK: "short of {0}",
    Why.AWAY: "{0} is away",
    Why.RATING: "the effective Rating is {0}, and must be at least 1",
    Why.RANKS: "{0} has {1} ranks, and level {2} needs {2}",
    Why.HOPELESS: "it can't succeed: the best total is {0}, against DC {1}",
    Why.AT_CAP: "{0} is at the self-taught cap of {1}: formal training lifts it",
}
