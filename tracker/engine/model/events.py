"""What the log is made of. Events hold values, and tracker/text words them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from tracker.engine.model.items import FAULTS, Fault
from tracker.engine.model.jobs import Roll
from tracker.engine.rules.schema import Result
from tracker.engine.values.clock import MOMENT, Context
from tracker.engine.values.fields import (
    COUNT,
    FLAG,
    ID,
    NAME,
    PROSE,
    TOTAL,
    WORD,
    Change,
    Choice,
    Factor,
    ListOf,
    Nested,
    TableOf,
    declare,
    editable,
    show,
)
from tracker.engine.values.goods import PARTY
from tracker.engine.values.reasons import Reason


class EventKind(StrEnum):
    STARTED = auto()
    PAID = auto()
    ROLLED = auto()
    DECIDED = auto()
    ATTEMPTED = auto()
    ENDED = auto()
    CYCLED = auto()
    CUT_SHORT = auto()
    BLOCKED = auto()
    ADVENTURE = auto()
    LOOT = auto()
    REMINDED = auto()
    SCHEDULED = auto()
    USED = auto()
    GAINED = auto()
    BOUGHT = auto()
    SOLD = auto()
    ADDED = auto()
    EDITED = auto()
    REMOVED = auto()
    RETIRED = auto()
    RETURNED = auto()
    SKILL = auto()
    PURSE = auto()
    GAVE = auto()
    DEBT_DROPPED = auto()
    RULE = auto()
    FAULT = auto()
    PAUSED = auto()
    RESUMED = auto()
    CANCELLED = auto()
    ASSIGNED = auto()
    MOVED = auto()
    RUSHED = auto()
    ACCEPTED = auto()
    DECLINED = auto()
    WISHED = auto()
    AWARDED = auto()
    TYPED = auto()
    REROLLED = auto()
    OVERRIDDEN = auto()


class About(StrEnum):
    JOB = auto()
    CHARACTER = auto()
    ITEM = auto()
    STOCK = auto()
    SCHEDULE = auto()
    REMINDER = auto()
    REQUEST = auto()
    CALENDAR = auto()
    CAMPAIGN = auto()


@dataclass
class FaultChange:
    before: tuple[Fault, ...] = declare(FAULTS, ())
    after: tuple[Fault, ...] = declare(FAULTS, ())

    @classmethod
    def between(cls, before: tuple[Fault, ...], after: tuple[Fault, ...]) -> "FaultChange | None":
        return None if before == after else cls(before, after)


@dataclass
class StockChange:
    id: int = declare(ID)
    name: str = declare(NAME)
    count: int = declare(TOTAL, 0)
    """How many were added to the stock; negative if they were taken."""
    missing: int = declare(TOTAL, 0)
    """How many more were wanted: the shortfall, or what is on order."""
    secret: bool = declare(FLAG, False)


@dataclass(kw_only=True)
class Transfer:
    """The credits and stock that an event moved. The events that moved credits form the ledger."""

    credits: int = declare(TOTAL, 0)
    stock: tuple[StockChange, ...] = declare(ListOf(Nested(StockChange)), ())
    purse: int = declare(ID, PARTY)


@dataclass(frozen=True)
class Request:
    """What a player asked of the GM, in their own words.

    A request is open until the log has its answer.
    """

    key: str = declare(NAME)
    """The name of the request's file in the inbox."""
    number: int = declare(ID)
    account: str = declare(PROSE)
    line: str = declare(PROSE)
    name: str = declare(NAME, "")
    """The name that the sender gave for themselves."""

    @property
    def sender(self) -> str:
        return f"{self.name} (account {self.account})" if self.name else self.account


@dataclass(frozen=True)
class Stamp:
    """What a message's header says of when it was sent."""

    minute: int | None = declare(COUNT, None)
    """The time of day, in minutes."""
    date: tuple[int, ...] = declare(ListOf(COUNT), ())
    """The numbers of the date. They are sorted, since chat programs write them in any order."""
    is_age: bool = declare(FLAG, False)
    """Whether the header says how long ago it was, as in "5 minutes ago"."""


@dataclass(frozen=True)
class Said:
    """Where in a chat some words stood, so that they are known when they are pasted again."""

    line: str = declare(NAME)
    """A digest of the speaker and of the whole line."""
    start: int = declare(COUNT)
    end: int = declare(COUNT)
    stamp: Stamp = declare(Nested(Stamp), Stamp())
    nth: int = declare(COUNT, 0)
    """Which wish this is, where the same words gave several."""


@dataclass
class Event(Transfer):
    at: int = declare(MOMENT)
    kind: EventKind = declare(Choice(EventKind))
    about: About = declare(Choice(About), About.JOB)
    job: int = declare(ID, 0)
    who: int = declare(ID, 0)
    item: int = declare(ID, 0)
    entry: int = declare(ID, 0)
    """The id of the schedule entry or the deadline that the event is about."""
    went: tuple[int, ...] = declare(ListOf(ID), ())
    """The ids of the characters who went on the adventure that the event starts or names."""
    unseen: tuple[int, ...] = declare(ListOf(ID), ())
    """The ids in `went` of the characters who were secret at the time."""
    is_deadline: bool = declare(FLAG, False)
    """Whether the event is that of a public reminder."""
    broken: tuple[int, ...] = declare(ListOf(ID), ())
    """For a deadline, the ids of the public items that were broken or destroyed then."""
    job_name: str = declare(NAME, "")
    who_name: str = declare(NAME, "")
    item_name: str = declare(NAME, "")
    purse_name: str = declare(NAME, "")
    other_name: str = declare(NAME, "")
    """The name of `other_purse`.

    Like the other names, it is kept as it was when the event happened.
    """
    result: Result | None = declare(Choice(Result), None)
    mishaps: tuple[str, ...] = declare(ListOf(WORD), ())
    seconds: int | None = declare(TOTAL, None)
    """The length of the job's stretch, or at a job's end all the time that was worked."""
    base: int | None = declare(TOTAL, None)
    shift: tuple[int, ...] = declare(ListOf(TOTAL), ())
    """The seconds in a shift and the shifts in a week, as they were at the event."""
    xp: int = declare(TOTAL, 0)
    """The experience that the worker earned, or if negative spent."""
    balance: int | None = declare(TOTAL, None)
    other_purse: int | None = declare(ID, None)
    """The purse that the credits went to or came from. That purse has an event of its own."""
    text: str = declare(PROSE, "")
    """What the GM typed: a reason, a reminder, or an entry of the schedule."""
    reason: Reason | None = declare(Nested(Reason), None)
    by_gm: bool = declare(FLAG, False)
    secret: bool = declare(FLAG, False)
    """Whether the event concerned something that was secret then, so that players never see it."""
    correction: bool = declare(FLAG, False)
    """Whether the event is a GM's correction. Players see its result, but not the event."""
    account: str = declare(PROSE, "")
    factors: dict[str, float] = declare(TableOf(PROSE, Factor(0, 10**9)), {})
    changes: tuple[Change, ...] = declare(ListOf(Nested(Change)), ())
    faults: FaultChange | None = declare(Nested(FaultChange), None)
    left_alone: tuple[Reason, ...] = declare(ListOf(Nested(Reason)), ())
    request: Request | None = declare(Nested(Request), None)
    said: tuple[Said, ...] = declare(ListOf(Nested(Said)), ())
    """For a wish that was accepted from chat, its place in each line that it came from."""
    roll: Roll | None = declare(Nested(Roll), None)

    number: int = 0
    """The event's line in the log, which the store assigns."""
    revision: int = 0
    """The revision that first stored the event. Undo frees a line's number, but never a revision."""


def differences(
    before: object, after: object, context: Context, names: Iterable[str] | None = None
) -> tuple[Change, ...]:
    return tuple(
        Change(name, show(before, name, context), show(after, name, context))
        for name in names or editable(type(after))
        if getattr(before, name) != getattr(after, name)
    )
