"""A campaign's records. A field with help text is one that the GM can enter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from tracker.engine.amounts import JOB_TIME, Amount, NumberOrDice
from tracker.engine.calendar import Calendar
from tracker.engine.clock import (
    EVERY,
    HOUR,
    LAST_MOMENT,
    MOMENT,
    MOMENT_AHEAD,
    SHIFT,
    Context,
    Interval,
    Shift,
    scale_down,
)
from tracker.engine.errors import Refusal, quote
from tracker.engine.fields import (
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
    SIGNED_CREDITS,
    TOOL,
    TOOLS,
    TOTAL,
    WORD,
    Choice,
    Integer,
    ListOf,
    Nested,
    Reference,
    TableOf,
    Word,
    changed,
    clone,
    declare,
    read,
)
from tracker.engine.names import keyword, match, pick
from tracker.engine.rules.schema import RESULTS, SIZES, Outcome, Result, Rules, rules_with

UNSET = -1
"""A number of an item that the rules are to fill in."""


class Status(StrEnum):
    """Only an active record is in play. The others stay for the log and for overrides."""

    ACTIVE = auto()
    PLANNED = auto()
    """An item that a job is to make, or stock that has only just been named."""
    UNMADE = auto()
    """An item whose making was taken back."""
    REMOVED = auto()


class JobState(StrEnum):
    """Whether a job is blocked, or waits for a decision, is worked out and not stored."""

    QUEUED = auto()
    WORKING = auto()
    PAUSED = auto()
    CANCELLED = auto()
    ENDED = auto()
    REMOVED = auto()


OPEN_STATES = frozenset({JobState.QUEUED, JobState.WORKING, JobState.PAUSED})


class Die(Integer):
    def read(self, raw: Any, context: Context) -> int:
        return super().read(100 if str(raw).strip() == "00" else raw, context)


class Take(Integer):
    choices = ("10", "20")

    def read(self, raw: Any, context: Context) -> int:
        if (number := SIGNED.read(raw, context)) not in (10, 20):
            raise Refusal(f"{quote(raw)} can't be taken. Use 10 or 20.")
        return number


class EitherDie(Integer):
    def read(self, raw: Any, context: Context) -> int:
        if (sides := COUNT.read(raw, context)) not in (20, 100):
            raise Refusal(f"{quote(raw)} is not a skill's die. Use 20 or 100.")
        return sides


DIE = Die(1, 100)
CHARACTER, ITEM, STOCK = Reference("character"), Reference("item"), Reference("stock")
SECONDS = Integer(0, TOTAL.high)
TERMS = TableOf(PROSE, TOTAL)
PRESETS = TableOf(WORD, WORD)
PRESETS_HELP = "Answers given ahead: critical=quality, fumble=breakage."
NOTE_HELP = "Players may read this."
GM_NOTE_HELP = "Only GMs see this."
SECRET_HELP = "Players never learn of it."


@dataclass
class D100Skill:
    rating: int = declare(COUNT, help="The base Rating.")
    trained: bool | None = declare(FLAG, None, "Formal training lifts the self-taught cap.")
    specialities: dict[str, int] = declare(
        TableOf(NAME, COUNT), {}, "Each with its Rating: engines=55."
    )
    specifics: dict[str, int] = declare(TableOf(NAME, COUNT), {}, "Each with its points: pumps=4.")
    xp: int = declare(COUNT, 0, "Experience, to spend on points. Only GMs see it.")


@dataclass
class D20Skill:
    bonus: int = declare(SIGNED, help="The whole bonus to the d20.")
    ranks: int = declare(COUNT, 0, "Ranks limit the level that can be crafted.")


Skill = D100Skill | D20Skill


class AnySkill(Nested):
    def read(self, raw: Any, context: Context) -> Any:
        if not isinstance(raw, dict):
            raise Refusal(
                f"{quote(raw)} is not a skill. Write {{ rating = 40 }} or {{ bonus = 5 }}."
            )
        return read(
            D20Skill if {"bonus", "ranks"} & set(map(keyword, raw)) else D100Skill, raw, context
        )


@dataclass
class Character:
    name: str = declare(NAME, help="A name that no other character has.")
    player: str = declare(NAME, "", "Who plays them.")
    tech_level: int | None = declare(COUNT, None, "Mechanics is harder on a job above it.")
    education: int = declare(SIGNED, 0, "Added to Mechanics rolls.")
    tools: tuple[str, ...] = declare(TOOLS, (), "Their own tools, separated by commas.")
    shift: Shift | None = declare(SHIFT, None, "Working hours, if not the campaign's: 22:00-06:00.")
    away: int | None = declare(MOMENT_AHEAD, None, "Does nothing until then: day 5 08:00, or 2w.")
    away_for: str = declare(NAME, "", "Why they are away, such as burns. Players may read this.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    retired: bool = declare(FLAG, False)
    id: int = declare(ID, 0)
    status: Status = declare(Choice(Status, Status.ACTIVE, Status.REMOVED), Status.ACTIVE)
    treated: bool = declare(FLAG, False)
    """Whether this absence has been shortened."""
    stalled: tuple[int, ...] = declare(ListOf(ID), ())
    """Designs that wait for this character's research."""
    skills: dict[str, Skill] = declare(TableOf(WORD, AnySkill(D100Skill)), {})
    place: int = 0
    """Sorts the list that it is in."""

    def is_away(self, now: int) -> bool:
        return (self.away or 0) > now


@dataclass
class Fault:
    what: str = declare(NAME, "fault", "What is wrong.")
    hidden: bool = declare(FLAG, True, "Whether the players are yet to find it.")
    job: int | None = declare(COUNT, None)
    job_name: str = declare(NAME, "")

    def describe(self, own_job: int = 0) -> str:
        """Refusals quote a fault, so it is worded here."""
        cause = f" from #{self.job} {self.job_name}" if self.job and self.job != own_job else ""
        return f"{self.what}{cause} ({'hidden' if self.hidden else 'known'})"


FAULTS = ListOf(Nested(Fault))


@dataclass
class Modification:
    name: str = declare(NAME)
    job: int = declare(ID, 0)


@dataclass
class Item:
    name: str = declare(NAME, help="A name that no other item has.")
    kind: str = declare(WORD, "item", 'Any word. A "design" can be built from.')
    group: str = declare(NAME, "", "What it is part of, such as a ship.")
    hp: int = declare(COUNT, UNSET, "Hit points now. By default the maximum.")
    max_hp: int = declare(Integer(1), UNSET, "Hit points when intact. By default 100.")
    value: int | None = declare(
        CREDITS, None, "In credits. It sets the parts for Engineering repairs."
    )
    level: int = declare(COUNT, UNSET, "Raises some Engineering DCs.")
    size: str = declare(Word(*SIZES), "", "Changes the HP that Engineering restores.")
    tech_level: int | None = declare(COUNT, None, "Mechanics is harder for a worker below it.")
    conditions: tuple[str, ...] = declare(NAMES, (), "Such as stalling, armed or sensors.")
    quality: int = declare(Integer(1), UNSET, "Doubled by a critical.")
    crafted_by: int = declare(CHARACTER, 0, "Its maker repairs it faster with Engineering.")
    notice_dc: int | None = declare(SIGNED, None, "The DC to notice it, if it is a hidden trap.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    id: int = declare(ID, 0)
    status: Status = declare(Choice(Status), Status.ACTIVE)
    built_from: int = declare(ID, 0)
    condition_jobs: dict[str, int] = declare(TableOf(NAME, ID), {})
    """The job that added each condition, in case that job is secret."""
    modifications: tuple[Modification, ...] = declare(ListOf(Nested(Modification)), ())
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    place: int = 0

    def fill_in(self, rules: Rules) -> Item:
        """Give it the usual values for what it doesn't state. It keeps them if the rules change."""
        usual = rules.items
        self.max_hp = usual.hp if self.max_hp == UNSET else self.max_hp
        self.hp = self.max_hp if self.hp == UNSET else self.hp
        self.level = usual.level if self.level == UNSET else self.level
        self.quality = usual.quality if self.quality == UNSET else self.quality
        self.size = self.size or usual.size
        return self

    @property
    def has_known_fault(self) -> bool:
        return any(not fault.hidden for fault in self.faults)

    def state(self, rules: Rules) -> str:
        if self.hp in (0, self.max_hp):
            return "intact" if self.hp else "destroyed"
        return "broken" if self.hp <= scale_down(self.max_hp, rules.items.broken_at) else "damaged"


@dataclass
class Stock:
    """Anything that is counted: spare parts, fuel, batteries."""

    name: str = declare(NAME, help="A name that no other stock has.")
    count: int = declare(COUNT, 0, "How many there are.")
    price: int | None = declare(CREDITS, None, "In credits, for each.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    id: int = declare(ID, 0)
    status: Status = declare(Choice(Status), Status.ACTIVE)
    place: int = 0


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
    purpose: str = declare(Word("check", "notice", "hide", "time", "damage", "amount"))
    die: int = declare(COUNT)
    source: str = declare(Word("rolled", "typed", "taken", "set"))
    band: str = declare(WORD, "")
    low: int = declare(COUNT, 0)
    high: int = declare(COUNT, 0)
    """A d100 band's first and last face, under the rules of the time."""
    dice: str = declare(NAME, "")
    """Where it is no check: what was thrown."""
    check: Check | None = declare(Nested(Check), None)

    @property
    def total(self) -> int:
        """On a d20, with the bonus."""
        return self.die + (self.check.score if self.check else 0)


@dataclass
class Stretch:
    """A run of work under one roll."""

    base: int = declare(SECONDS)
    done: int = declare(SECONDS, 0)
    length: int = declare(SECONDS, 0)
    table: str = declare(WORD, "")
    options: dict[str, Outcome] = declare(TableOf(WORD, Nested(Outcome)), {})
    """Empty while a die is awaited; more than one until the GM decides."""
    rolls: tuple[Roll, ...] = declare(ListOf(Nested(Roll)), ())

    @property
    def left(self) -> int:
        return max(0, self.length - self.done)


@dataclass
class ItemMemory:
    """What a job remembers of its item, so that a correction leaves later play alone."""

    hp: int = declare(SIGNED)
    quality: int = declare(SIGNED)
    conditions: tuple[str, ...] = declare(NAMES, ())
    """These three are as the job left them."""
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    """As the job found them."""


StoredEffects = dict[str, tuple[dict[str, Any], ...]]
"""Effects in their written form, under the part of the result that they belong to."""
STORED_EFFECTS = TableOf(WORD, ListOf(RAW))


@dataclass(frozen=True)
class Order:
    """What the GM asked for. Each task lists the options that it takes."""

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
        """Everyone whom it holds."""
        return self.who, *self.companions

    @property
    def repeats(self) -> bool:
        return self.repeat or bool(self.successes)

    def without(self, *people: int) -> Order:
        """With these no longer helping or teaching."""
        helpers = tuple(each for each in self.helpers if each not in people)
        return changed(self, helpers=helpers, teacher=0 if self.teacher in people else self.teacher)

    @property
    def amounts(self) -> list[Amount]:
        """What it gives, in the order in which dice are thrown for them."""
        return [self.points, self.pays, *self.makes.values()]


@dataclass
class Job:
    """An order, and how far it has got."""

    order: Order
    number: int = declare(Integer(1), 0)
    """Its id, which users see and which its dice follow from."""
    state: JobState = declare(Choice(JobState), JobState.QUEUED)
    at_table: bool = declare(FLAG, False)
    rerolling: bool = declare(FLAG, False)
    """It had ended, and is open again until a new die is resolved."""
    started: int | None = declare(MOMENT, None)
    worked: int = declare(SECONDS, 0)
    spent: int = declare(Integer(0, TOTAL.high), 0)
    succeeded: int = declare(COUNT, 0)
    """The successes that a long project has so far."""
    earned: int = declare(TOTAL, 0)
    rolled_time: int | None = declare(Integer(1, TOTAL.high), None)
    """What the dice made of the order's time. They are thrown once for the job."""
    paid_once: bool = declare(FLAG, False)
    """The once-a-job parts for a damaged item have been paid."""
    dice_used: int = declare(COUNT, 0)
    holding: tuple[str, ...] = declare(NAMES, ())
    asking: str = declare(WORD, "")
    carried: int | None = declare(Integer(1, TOTAL.high), None)
    """The base time of the next stretch, where it goes on from a near miss or another worker."""
    attempt_from: int = declare(SECONDS, 0)
    worker_from: int = declare(SECONDS, 0)
    """How much had been worked when this attempt began, and when this worker took over."""
    stretch: Stretch | None = declare(Nested(Stretch), None)

    ended: int | None = declare(MOMENT, None)
    result: Result | None = declare(Choice(Result, *RESULTS), None)
    looks_finished: bool = declare(FLAG, False)
    closed_in_secret: bool = declare(FLAG, False)
    unseen: tuple[int, ...] = declare(ListOf(ID), ())
    """Those who helped or taught in secret. They stay unseen once they are unmasked."""
    retried_as: int | None = declare(COUNT, None)
    made: bool = declare(FLAG, False)
    mishaps: tuple[str, ...] = declare(ListOf(WORD), ())
    quality: int = declare(Integer(1), 1)
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    """A job with no item keeps its quality and faults itself."""

    last_rolls: tuple[Roll, ...] = declare(ListOf(Nested(Roll)), ())
    memory: ItemMemory | None = declare(Nested(ItemMemory), None)
    absence_left: int | None = declare(COUNT, None)
    """When its patient, or a worker whom it may lay up, was to be back, as the job left it."""
    undo: StoredEffects = declare(STORED_EFFECTS, {})
    """What takes its result back."""
    redo: StoredEffects = declare(STORED_EFFECTS, {})
    """What restores the results that overrides took back."""
    looked: dict[str, bool] = declare(TableOf(WORD, FLAG), {})
    """Whether it looked finished under each of those results."""
    interrupted: tuple[int, ...] = declare(ListOf(ID), ())
    """The jobs that its last override stopped."""

    place: int = 0
    """Sorts the queue. An ended job keeps its place, for a retry to take over."""
    taken_up: int = 0
    """When it last took its worker, in this run. The timeline reads it from a projection."""
    cached: Any = field(default=None, compare=False, repr=False)
    """Its task and needs, for `tasks.task_of`."""

    @property
    def name(self) -> str:
        return self.order.name

    @property
    def label(self) -> str:
        return f"#{self.number} {self.order.name}"

    @property
    def whole_time(self) -> int:
        """The order's time, of which a near miss adds a share."""
        time = self.order.time or 1
        return time if isinstance(time, int) else self.rolled_time or time.unit

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def at_once(self) -> bool:
        """Whether it resolves outside the queue, with no clock."""
        return self.at_table or self.rerolling

    def began_after(self, other: Job) -> bool:
        """If so it goes on, whatever the other's result is corrected to."""
        return self.started is not None and other.ended is not None and other.ended <= self.started


@dataclass
class Reminder:
    """Something at a set time, once or repeating. It is replaced, and never changed."""

    text: str = declare(NOTE, help="What to remember. Only GMs see it.")
    at: int = declare(MOMENT_AHEAD, UNSET, "When it is next due: day 9 08:00, or 2d from now.")
    every: Interval | None = declare(EVERY, None, "How often it repeats: 1d, 1w or 1 month.")
    until: int | None = declare(LAST_MOMENT, None, "It repeats up to and including this.")
    id: int = declare(ID, 0)
    day: int = declare(COUNT, 0)
    """The day of the month that it keeps to, though a short month may have moved `at`."""


@dataclass
class ScheduleEntry(Reminder):
    """What happens by itself: wages, fees, income, rations, deliveries."""

    text: str = declare(NAME, help="What it is, such as Wages. Players may read this.")
    credits: int = declare(
        SIGNED_CREDITS, 0, "Added to the purse each time. A payment is negative."
    )
    stock: dict[int, int] = declare(
        TableOf(STOCK, SIGNED), {}, "Added to stock each time: parts=5, or food=-2."
    )
    secret: bool = declare(FLAG, False, SECRET_HELP)
    short: tuple[int, ...] = declare(ListOf(ID), ())
    """The stock that it was short of last time."""


Named = Character | Item | Stock


@dataclass(kw_only=True)
class CampaignContext(Context):
    names: Callable[[str, str], Iterable[str]]
    """Given what they name and a typed list: the existing names, which may hold commas."""


@dataclass
class Campaign:
    name: str = declare(NAME, "", "The campaign's title.")
    clock: int = declare(MOMENT, 8 * HOUR)
    shift: Shift | None = declare(SHIFT, None, "Everyone's working hours. By default 08:00-16:00.")
    credits: int = declare(SIGNED_CREDITS, 0)
    seed: int = declare(SIGNED, None)
    dice: str = declare(Word("auto", "ask"), "auto", "auto rolls for you; ask stops for real dice.")
    next_job: int = declare(Integer(1), 1)
    next_id: int = declare(Integer(1), 1)
    """All records but jobs share one series of ids."""
    tools: dict[str, int] = declare(
        TableOf(TOOL, COUNT, bare="1"), {}, "Shared tools: welder=1, lathe=2."
    )
    presets: dict[str, str] = declare(PRESETS, {}, PRESETS_HELP)
    plain_skills: dict[str, int] = declare(TableOf(WORD, EitherDie()), {})
    """The skills that sheets brought in, each with the sides of its die."""

    calendar: Calendar = field(default_factory=Calendar)
    house_rules: dict[str, Any] = field(default_factory=dict)
    rules: Rules = field(default_factory=lambda: rules_with({}))
    timed: dict[int, Reminder] = field(default_factory=dict)
    """The schedule's entries and the reminders, in the order of their ids."""
    characters: dict[int, Character] = field(default_factory=dict)
    items: dict[int, Item] = field(default_factory=dict)
    stock: dict[int, Stock] = field(default_factory=dict)
    inactive: dict[int, Named] = field(default_factory=dict)
    """The characters, items and stock that are removed, or not made."""
    jobs: dict[int, Job] = field(default_factory=dict)
    """In queue order: the open jobs, and only those closed ones that something has asked for."""

    @property
    def context(self) -> Context:
        time, day = self.rules.time, self.shift_of().length
        return CampaignContext(
            day,
            time.week,
            time.round,
            self.calendar,
            self.clock,
            self.name_of,
            month=time.month,
            names=self.names,
        )

    @property
    def schedule(self) -> list[ScheduleEntry]:
        return [each for each in self.timed.values() if isinstance(each, ScheduleEntry)]

    @property
    def reminders(self) -> list[Reminder]:
        """The soonest first."""
        found = (each for each in self.timed.values() if not isinstance(each, ScheduleEntry))
        return sorted(found, key=lambda each: each.at)

    def build_rules(self) -> None:
        """After a change to what they follow from."""
        self.rules = rules_with(self.house_rules, self.shift, self.plain_skills)

    def shift_of(self, character: Character | None = None) -> Shift:
        """A character's working hours; with none, the campaign's."""
        return (character and character.shift) or self.shift or self.rules.time.shift

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def record(self, id: int) -> Named | None:
        """A character, an item or stock, whatever its status."""
        return (
            self.items.get(id)
            or self.characters.get(id)
            or self.stock.get(id)
            or self.inactive.get(id)
        )

    def any_item(self, id: int) -> Item | None:
        found = self.items.get(id) or self.inactive.get(id)
        return found if isinstance(found, Item) else None

    def records(self) -> Iterator[Named]:
        for table in (self.characters, self.items, self.stock, self.inactive):
            yield from table.values()

    def name_of(self, id: int) -> str:
        return found.name if (found := self.record(id)) else ""

    def names(self, what: str, typed: str = "") -> list[str]:
        """Those of the tools, jobs, characters, items or stock."""
        if what == "tool":
            return [*self.tools, *(t for each in self.characters.values() for t in each.tools)]
        if what == "job":
            return [job.name for job in self.jobs.values()]
        table = self.table_of({"item": Item, "stock": Stock}.get(what, Character))
        return [each.name for each in table.values()]

    def table_of(self, kind: type[Named]) -> dict[int, Any]:
        return self.items if kind is Item else self.stock if kind is Stock else self.characters

    def put(self, record: Named) -> None:
        """Add or replace a record, in the table for its kind and status."""
        table = self.table_of(type(record))
        record.id = record.id or self.new_id()
        if record.status is not Status.ACTIVE:
            table.pop(record.id, None)
            self.inactive[record.id] = record
            return
        self.inactive.pop(record.id, None)
        last = next(reversed(table.values())).place if table else 0
        record.place, returns = record.place or last + 1, record.id not in table
        table[record.id] = record
        if returns and record.place <= last:
            ordered = sorted(table.values(), key=lambda each: (each.place, each.id))
            table.clear()
            table.update((each.id, each) for each in ordered)

    def character(self, name: str, *place: str) -> Character:
        by_name = {each.name: each for each in self.characters.values()}
        return by_name.get(name) or by_name[pick("character", name, by_name, *place)]

    def item(self, name: str, *place: str) -> Item:
        by_name = {each.name: each for each in self.items.values()}
        return by_name.get(name) or by_name[pick("item", name, by_name, *place)]

    def stock_named(self, name: str, *place: str) -> Stock:
        by_name = {each.name: each for each in self.stock.values()}
        return by_name.get(name) or by_name[pick("stock", name, by_name, *place)]

    def groups(self) -> dict[str, list[Item]]:
        found: dict[str, list[Item]] = {}
        for item in self.items.values():
            if item.group:
                found.setdefault(item.group, []).append(item)
        return found

    def group(self, name: str, *place: str) -> list[Item]:
        groups = self.groups()
        return groups[pick("group", name, groups, *place)]

    def has_item(self, name: str) -> bool:
        return match(name, (each.name for each in self.items.values())) is not None

    def crew(self) -> list[Character]:
        return [each for each in self.characters.values() if not each.retired]

    def open_jobs(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.state in OPEN_STATES]

    def jobs_of(self, who: int) -> list[Job]:
        return [job for job in self.open_jobs() if job.order.who == who]

    def jobs_with(self, who: int) -> list[Job]:
        """The open jobs that someone works on, helps on or teaches."""
        return [job for job in self.open_jobs() if who in job.order.people]

    def public_order(self, job: Job) -> Order:
        """Its order without the helpers and the teacher whom players don't know of."""
        if not job.order.companions:
            return job.order
        secret = (id for id in job.order.companions if self.is_secret(None, id))
        return job.order.without(*secret, *job.unseen)

    def jobs_on(self, item: int) -> list[Job]:
        """The open jobs that work on an item, make it or build from it."""
        return [job for job in self.open_jobs() if item in (job.order.item, job.order.design)]

    def is_secret(self, job: Job | None = None, *ids: int) -> bool:
        """The one rule of secrecy: whatever involves a secret job, character or item is secret."""
        if job:
            if job.order.secret or job.closed_in_secret:
                return True
            order, item = job.order, self.inactive.get(job.order.item)
            rule = self.rules.tasks_of.get(order.skill, {}).get(order.task)
            # A planned item is secret because of its makers, and not the other way round.
            plans_it = item and item.status is Status.PLANNED and rule and rule.creates
            ids += (order.who, order.patient, 0 if plans_it else order.item)
        return any(found.secret for id in ids if (found := self.record(id)))

    def is_secret_entry(self, entry: ScheduleEntry) -> bool:
        """A delivery of secret stock is secret too."""
        return entry.secret or self.is_secret(
            None, *(id for id in entry.stock if entry.stock[id] > 0)
        )

    def sort_jobs(self) -> None:
        ordered = sorted(self.jobs.values(), key=lambda job: (job.place, job.number))
        self.jobs = {job.number: job for job in ordered}

    def copy(self, jobs: Iterable[Job] | None = None) -> Campaign:
        """A campaign to simulate on: whole, or with only these jobs and what they refer to."""
        copy = clone(self)
        if jobs is not None:
            given = {job.number: job for job in jobs}
            orders = [job.order for job in given.values()]
            links = {link for order in orders for link in order.after} - given.keys()
            ids = {
                id
                for order in orders
                for id in (*order.people, order.patient, order.item, order.design)
            }
            copy.jobs = given | {n: self.jobs[n] for n in sorted(links) if n in self.jobs}
            copy.characters = {id: each for id, each in self.characters.items() if id in ids}
            copy.items = {id: each for id, each in self.items.items() if id in ids}
            copy.inactive = {id: each for id, each in self.inactive.items() if id in ids}
        copy.timed = dict(copy.timed)
        copy.stock = {id: clone(each) for id, each in copy.stock.items()}
        copy.characters = {id: clone(each) for id, each in copy.characters.items()}
        copy.items = {id: clone(each) for id, each in copy.items.items()}
        copy.inactive = {id: clone(each) for id, each in copy.inactive.items()}
        copy.jobs = {number: clone(job) for number, job in copy.jobs.items()}
        for job in copy.jobs.values():
            if job.stretch:
                job.stretch = clone(job.stretch)
        return copy
