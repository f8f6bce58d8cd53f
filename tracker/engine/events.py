"""What the log is made of. Text is made from these records, never kept in their place."""

from collections.abc import Iterable
from dataclasses import dataclass

from tracker.engine.clock import MOMENT, Units
from tracker.engine.fields import (
    COUNT,
    FLAG,
    NAME,
    PROSE,
    TOTAL,
    WORD,
    Factor,
    ListOf,
    Nested,
    TableOf,
    Word,
    declare,
    editable,
    show,
)

TERMS = TableOf(PROSE, TOTAL)
KINDS = (
    *("started", "paid", "rolled", "decided", "attempted", "ended", "blocked", "reminded"),
    *("added", "edited", "removed", "retired", "returned", "skill", "purse", "rule", "fault"),
    *("paused", "resumed", "cancelled", "assigned", "moved", "typed", "rerolled", "overridden"),
)


@dataclass
class Check:
    """The numbers that a die is judged by, each with its source."""

    skill: str = declare(WORD)
    sides: int = declare(COUNT)
    own: int = declare(TOTAL, 0)
    """The own Rating, which the 61+ and 81+ rules use."""
    score: int = declare(TOTAL, 0)
    """The effective Rating, or all that is added to the d20: the sum of `terms`."""
    dc: int | None = declare(TOTAL, None)
    terms: dict[str, int] = declare(TERMS, {})
    dc_terms: dict[str, int] = declare(TERMS, {})


@dataclass
class Roll:
    purpose: str = declare(Word("check", "notice", "hide", "time", "damage"))
    die: int = declare(COUNT)
    source: str = declare(Word("rolled", "typed", "taken", "set"))
    band: str = declare(WORD, "")
    low: int = declare(COUNT, 0)
    high: int = declare(COUNT, 0)
    """A d100 band's first and last face, under the rules of the time."""
    dice: str = declare(NAME, "")
    """For time and damage: what was thrown."""
    check: Check | None = declare(Nested(Check), None)


@dataclass
class Change:
    what: str = declare(PROSE)
    before: str = declare(PROSE, "")
    after: str = declare(PROSE, "")


@dataclass
class Event:
    at: int = declare(MOMENT)
    kind: str = declare(Word(*KINDS))
    about: str = declare(
        Word("job", "character", "item", "reminder", "calendar", "campaign"), "job"
    )
    job: int | None = declare(COUNT, None)
    name: str = declare(NAME, "")
    """The job's name at the time, as `who` and `item` are the names of the time."""
    who: str = declare(NAME, "")
    item: str = declare(NAME, "")
    result: str = declare(WORD, "")
    effects: tuple[str, ...] = declare(ListOf(WORD), ())
    seconds: int | None = declare(TOTAL, None)
    """The length of the stretch; at a job's end, all the time worked."""
    base: int | None = declare(TOTAL, None)
    credits: int = declare(TOTAL, 0)
    """The change in the purse. The ledger is the events that have one."""
    balance: int | None = declare(TOTAL, None)
    text: str = declare(PROSE, "")
    """The reason, the option chosen or the reminder. Only for GMs."""
    by_gm: bool = declare(FLAG, False)
    secret: bool = declare(FLAG, False)
    """It concerned a secret job, character or item, so players may not know of it."""
    account: str = declare(PROSE, "")
    factors: dict[str, float] = declare(TableOf(PROSE, Factor(0, 10**9)), {})
    changes: tuple[Change, ...] = declare(ListOf(Nested(Change)), ())
    roll: Roll | None = declare(Nested(Roll), None)
    number: int = 0
    """Its line in the log, given by the store."""


def differences(
    before: object, after: object, units: Units, names: Iterable[str] | None = None
) -> tuple[Change, ...]:
    return tuple(
        Change(name, show(before, name, units), show(after, name, units))
        for name in names or editable(type(after))
        if getattr(before, name) != getattr(after, name)
    )
