"""A job: what was ordered, its rolls, and how far it has got."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum, auto
from fractions import Fraction
from typing import Any

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model.common import (
    CHARACTER,
    GM_NOTE_HELP,
    ITEM,
    NOTE_HELP,
    PURSE,
    SECRET_HELP,
    STOCK,
)
from tracker.engine.model.items import FAULTS, Fault
from tracker.engine.rules.schema import RESULTS, SIZES, Outcome, Result
from tracker.engine.values.amounts import JOB_TIME, Amount, NumberOrDice
from tracker.engine.values.clock import (
    LAST_MOMENT,
    MOMENT,
    Context,
)
from tracker.engine.values.fields import (
    COUNT,
    CREDITS,
    FLAG,
    ID,
    NAME,
    NAMES,
    NOTE,
    PROSE,
    RAW,
    SIGNED,
    TOOLS,
    TOTAL,
    WORD,
    Choice,
    Integer,
    Kind,
    ListOf,
    Nested,
    Reference,
    TableOf,
    Word,
    changed,
    declare,
)
from tracker.engine.values.goods import PARTY, Goods


class JobState(StrEnum):
    """The stored state of a job. Being blocked or waiting for a decision is worked out instead."""

    QUEUED = auto()
    WORKING = auto()
    PAUSED = auto()
    CANCELLED = auto()
    ENDED = auto()
    REMOVED = auto()


OPEN_STATES = frozenset({JobState.QUEUED, JobState.WORKING, JobState.PAUSED})


class Die(Integer):
    def read(self, raw: Any, context: Context | None = None) -> int:
        return super().read(100 if str(raw).strip() == "00" else raw, context)


class Take(Integer):
    choices = ("10", "20")

    def read(self, raw: Any, context: Context | None = None) -> int:
        if (number := SIGNED.read(raw, context)) not in (10, 20):
            raise Refusal(f"{quote(raw)} can't be taken. Use 10 or 20.")
        return number


class Share(Kind):
    """An exact fraction below 1, written as `3/7`."""

    def read(self, raw: Any, context: Context) -> Fraction:
        top, _, bottom = str(raw).partition("/")
        divisor = Integer(1, TOTAL.high).read(bottom, context)
        return Fraction(Integer(0, divisor - 1).read(top, context), divisor)

    def write(self, value: Any) -> str:
        return str(value)


DIE = Die(1, 100)
SECONDS = Integer(0, TOTAL.high)
TERMS = TableOf(PROSE, TOTAL)
PRESETS = TableOf(WORD, WORD)
PRESETS_HELP = "Answers given ahead: critical=quality, fumble=breakage."


@dataclass
class Check:
    """The numbers that a die is judged by, each with its source."""

    skill: str = declare(WORD)
    sides: int = declare(COUNT)
    own: int = declare(TOTAL, 0)
    """The worker's Rating before any modifier, which the 61+ and 81+ rules use."""
    score: int = declare(TOTAL, 0)
    """The effective Rating, or all that is added to the d20: the sum of `terms`."""
    dc: int | None = declare(TOTAL, None)
    terms: dict[str, int] = declare(TERMS, {})
    dc_terms: dict[str, int] = declare(TERMS, {})


@dataclass
class Roll:
    purpose: str = declare(Word("check", "notice", "hide", "time", "damage", "amount"))
    die: int = declare(COUNT)
    source: str = declare(Word("rolled", "typed", "taken", "set"))
    band: str = declare(WORD, "")
    low: int = declare(COUNT, 0)
    high: int = declare(COUNT, 0)
    """`low` and `high` are the first and last face of a d100 roll's band, as it then was."""
    dice: str = declare(NAME, "")
    """The dice that were thrown, such as `1d4`, if the roll is not a check."""
    check: Check | None = declare(Nested(Check), None)

    @property
    def total(self) -> int:
        """The die plus the check's bonus. It means nothing for a d100 check."""
        return self.die + (self.check.score if self.check else 0)


@dataclass
class Stretch:
    """A period of work on a job whose outcome one check decides."""

    base: int = declare(SECONDS)
    done: int = declare(SECONDS, 0)
    length: int = declare(SECONDS, 0)
    table: str = declare(WORD, "")
    options: dict[str, Outcome] = declare(TableOf(WORD, Nested(Outcome)), {})
    """The stretch's outcomes: none while a die is awaited, and several until the GM decides."""
    rolls: tuple[Roll, ...] = declare(ListOf(Nested(Roll)), ())

    @property
    def left(self) -> int:
        return max(0, self.length - self.done)


@dataclass
class ItemMemory:
    """A job's record of its item, by which a correction tells what later play has changed."""

    hp: int = declare(SIGNED)
    quality: int = declare(SIGNED)
    conditions: tuple[str, ...] = declare(NAMES, ())
    """The item's conditions as the job left them. So too are `hp` and `quality`."""
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    """The item's faults as the job found them."""


StoredEffects = dict[str, tuple[dict[str, Any], ...]]
"""Effects in their written form, under the part of the result that they belong to."""
STORED_EFFECTS = TableOf(WORD, ListOf(RAW))


@dataclass(frozen=True)
class Order:
    """A job as the GM entered it: who does what, and with which options."""

    name: str = declare(NAME, help="What the table calls this job.")
    who: int = declare(CHARACTER, help="The character who does it.")
    task: str = declare(WORD, help="Such as repair, design or study.")
    skill: str = declare(WORD, "", "Needed only if the worker has two that fit.")
    grade: str = declare(WORD, "", "The row of the task's table. It sets the DC and time.")
    item: int = declare(ITEM, 0, "What is worked on, or made.")
    time: Amount | None = declare(
        JOB_TIME, None, "Working time: 6h, 2d for two shifts, or 1d6 days."
    )
    helpers: tuple[int, ...] = declare(
        ListOf(CHARACTER), (), "They save time, and add to the roll if they have the skill."
    )
    teacher: int = declare(CHARACTER, 0, "Someone who is better at the skill.")
    patient: int = declare(CHARACTER, 0, "Someone who is away, such as with a wound.")
    successes: int = declare(Integer(0, 100), 0, "For a long project: try until so many succeed.")
    dc: int | None = declare(SIGNED, None, "Overrides the table's DC.")
    points: Amount = declare(NumberOrDice(), 0, "Skill points gained: 3, or 1d10.")
    focus: str = declare(NAME, "", "The Speciality or Specific that applies.")
    design: int = declare(ITEM, 0, "The design to build from.")
    go_ahead: bool = declare(FLAG, False, "Build even if the design has a known fault.")
    remove: str = declare(NAME, "", 'A condition to take off, or "fault" for a known fault.')
    value: int | None = declare(CREDITS, None, "The item's value in credits, which sets its parts.")
    level: int | None = declare(COUNT, None, "The item's level.")
    size: str = declare(Word(*SIZES), "", "The size of what is made.")
    circumstances: tuple[str, ...] = declare(ListOf(WORD, unique=True), (), "Each changes the DC.")
    alarm: bool = declare(FLAG, False, "A failure sets off an alarm.")
    electronic: bool = declare(FLAG, False, "Forcing it sets off its alarm on success too.")
    waive_alarm: bool = declare(FLAG, False, "Spare a successful bypass that alarm.")
    hide: str = declare(WORD, "", "The skill that hides the trap: stealth or survival.")
    repeat: bool = declare(FLAG, False, "Try again until it succeeds, or the item is whole.")
    routine: bool = declare(
        FLAG, False, "Done over and over, whenever they have nothing else to do."
    )
    until: int | None = declare(LAST_MOMENT, None, "When the routine ends. By default never.")
    budget: int | None = declare(CREDITS, None, "Give up before spending more than this.")
    take: int | None = declare(Take(), None, "Take 10 or 20 instead of rolling.")
    research: bool = declare(FLAG, False, "There is a means of research, such as a network.")
    modifier: int = declare(SIGNED, 0, "Added to the Rating, or to the d20.")
    tech_level: int | None = declare(COUNT, None, "The job's Tech-Level, if not its item's.")
    cost: int | None = declare(CREDITS, None, "Credits paid when it first starts.")
    uses: dict[int, int] = declare(
        TableOf(STOCK, Integer(1), bare="1"), {}, "Stock taken when it first starts: parts=2."
    )
    makes: dict[int, Amount] = declare(
        TableOf(STOCK, NumberOrDice(1), bare="1"), {}, "Stock gained when finished: fuel=1d6."
    )
    pays: Amount = declare(
        NumberOrDice(credits=True), 0, "Credits gained when finished: 400, or 2d6x100."
    )
    purse: int = declare(PURSE, PARTY, "Whose money it spends and earns. By default the party's.")
    tools: tuple[str, ...] | None = declare(TOOLS, None, 'Instead of the usual tool; or "none".')
    after: tuple[int, ...] = declare(
        ListOf(Reference("job"), unique=True), (), "Jobs to finish first, by name or number."
    )
    overtime: bool = declare(FLAG, False, "Ignore the shift.")
    pinned: bool = declare(FLAG, False, "The planner leaves it where it is.")
    rolls: tuple[int, ...] = declare(
        ListOf(DIE), (), "Physical dice for its next checks; 00 is 100."
    )
    other_rolls: tuple[int, ...] = declare(
        ListOf(Integer(1)), (), "Totals of its other dice: time, damage, points, pay, stock."
    )
    presets: dict[str, str] = declare(PRESETS, {}, PRESETS_HELP)
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)

    @property
    def companions(self) -> tuple[int, ...]:
        return (*self.helpers, self.teacher) if self.teacher else self.helpers

    @property
    def people(self) -> tuple[int, ...]:
        """The ids of the worker, the helpers and the teacher."""
        return self.who, *self.companions

    @property
    def repeats(self) -> bool:
        return self.repeat or bool(self.successes)

    def without(self, *people: int) -> Order:
        """A copy of the order in which these people no longer help or teach."""
        helpers = tuple(each for each in self.helpers if each not in people)
        return changed(self, helpers=helpers, teacher=0 if self.teacher in people else self.teacher)

    @property
    def takes(self) -> Goods[int]:
        """The goods that the job takes when it first starts."""
        return Goods(self.cost or 0, self.uses, self.purse)

    @property
    def gives(self) -> Goods[Amount]:
        """The goods that the job gives once it looks finished."""
        return Goods(self.pays, self.makes, self.purse)

    @property
    def amounts(self) -> list[Amount]:
        """The job's points, pay and stock counts, in the order in which their dice are thrown."""
        return [self.points, self.pays, *self.makes.values()]


@dataclass
class Job:
    """An order, and how far it has got."""

    order: Order
    number: int = declare(Integer(1), 0)
    """The job's id. Users see it, and the job's dice are derived from it."""
    state: JobState = declare(Choice(JobState), JobState.QUEUED)
    at_table: bool = declare(FLAG, False)
    rerolling: bool = declare(FLAG, False)
    """Whether the job had ended, and is open again until a new die is resolved."""
    started: int | None = declare(MOMENT, None)
    worked: int = declare(SECONDS, 0)
    spent: int = declare(Integer(0, TOTAL.high), 0)
    """All the credits that the job has lost: its cost, its parts and its outcomes' losses."""
    succeeded: int = declare(COUNT, 0)
    """The successes that a long project has so far."""
    cycles: int = declare(COUNT, 0)
    """How many of a routine's cycles have ended."""
    pay_carried: Fraction = declare(Share(), Fraction(0))
    """The part of a credit that a routine's wages have lost to rounding."""
    earned: int = declare(TOTAL, 0)
    rolled_time: int | None = declare(Integer(1, TOTAL.high), None)
    """The seconds that were rolled for an order whose time is dice. They are rolled once a job."""
    paid_once: bool = declare(FLAG, False)
    """Whether the parts for a damaged item, which a repair buys only once, have been paid for."""
    parts_in_hand: int = declare(Integer(0, TOTAL.high), 0)
    """The worth in credits of the stock that a repair took and has not yet needed."""
    dice_used: int = declare(COUNT, 0)
    holding: tuple[str, ...] = declare(NAMES, ())
    asking: str = declare(WORD, "")
    carried: int | None = declare(Integer(1, TOTAL.high), None)
    """The base time of the next stretch, where it goes on from a near miss or another worker."""
    attempt_from: int = declare(SECONDS, 0)
    """The value of `worked` when the current attempt began."""
    worker_from: int = declare(SECONDS, 0)
    """The value of `worked` when the current worker took the job over."""
    stretch: Stretch | None = declare(Nested(Stretch), None)

    ended: int | None = declare(MOMENT, None)
    result: Result | None = declare(Choice(Result, *RESULTS), None)
    looks_finished: bool = declare(FLAG, False)
    closed_in_secret: bool = declare(FLAG, False)
    unseen: tuple[int, ...] = declare(ListOf(ID), ())
    """The ids of the helpers and teacher who took part in secret.

    Players never learn that they did.
    """
    noted_after_end: bool = declare(FLAG, False)
    """Whether the job's note tells how it went, so that a copy of the job has none."""
    retried_as: int | None = declare(COUNT, None)
    made: bool = declare(FLAG, False)
    mishaps: tuple[str, ...] = declare(ListOf(WORD), ())
    quality: int = declare(Integer(1), 1)
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    """The faults of a job that has no item to hold them.

    `quality` is kept here for the same reason.
    """

    last_rolls: tuple[Roll, ...] = declare(ListOf(Nested(Roll)), ())
    memory: ItemMemory | None = declare(Nested(ItemMemory), None)
    absence_left: int | None = declare(COUNT, None)
    """The end of the patient's or the worker's absence as the job left it, to detect later changes.
    """
    undo: StoredEffects = declare(STORED_EFFECTS, {})
    """The effects that take the job's result back."""
    redo: StoredEffects = declare(STORED_EFFECTS, {})
    """The effects that restore the results which overrides took back."""
    looked: dict[str, bool] = declare(TableOf(WORD, FLAG), {})
    """For each result that was overridden, whether the job looked finished under it."""
    interrupted: tuple[int, ...] = declare(ListOf(ID), ())
    """The numbers of the jobs that this job's last override stopped."""

    place: int = 0
    """The queue is sorted by this, which may be negative. A retry takes over its original's place."""
    taken_up: int = 0
    """The moment at which the job last started or resumed work. It is not stored."""
    cached: Any = field(default=None, compare=False, repr=False)
    """The job's `Task`, as `tasks.task_of` last built it."""

    def __post_init__(self) -> None:
        # Python gives so many attributes twice the room they need, and each clone would copy it.
        self.__dict__ = dict(vars(self).items())

    @property
    def name(self) -> str:
        return self.order.name

    @property
    def label(self) -> str:
        return f"#{self.number} {self.order.name}"

    @property
    def whole_time(self) -> int:
        """The seconds of work that the order asks for, as rolled if its time is dice."""
        time = self.order.time or 1
        if isinstance(time, int):
            return time
        return self.rolled_time or time.unit

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def at_once(self) -> bool:
        """Whether the job resolves with no time passing: a check at the table, or a reroll."""
        return self.at_table or self.rerolling

    @property
    def has_begun(self) -> bool:
        """Whether any work on the job has started, even in a routine's earlier cycle."""
        return self.started is not None or self.cycles > 0

    def gives_way_to(self, other: Job) -> bool:
        """Whether this job is a routine that would give up its shared tools to `other`."""
        return self.order.routine and (not other.order.routine or other.order.who == self.order.who)

    @property
    def closed_at(self) -> int:
        """The moment at which the job ended.

        For a cancelled job, that at which it started, or 0.
        """
        return self.ended or self.started or 0

    def began_after(self, other: Job) -> bool:
        """Whether this job has started, and did so once `other` had ended."""
        return self.started is not None and other.ended is not None and other.ended <= self.started
