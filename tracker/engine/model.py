"""A campaign's records. A field with help text is one that the GM can enter."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from tracker.engine.clock import HOUR, MOMENT, SHIFT, WORK_TIME, Calendar, Shift, Units, scale_down
from tracker.engine.errors import Refusal, quote
from tracker.engine.events import Roll
from tracker.engine.fields import (
    COUNT,
    FLAG,
    NAME,
    NAMES,
    NOTE,
    SIGNED,
    TOTAL,
    WORD,
    Integer,
    Kind,
    ListOf,
    Nested,
    TableOf,
    Word,
    clone,
    declare,
    read,
)
from tracker.engine.names import keyword, pick
from tracker.engine.ruleset.rules import RESULTS, SIZES, Outcome, Rules, Task, rules_with

UNSET = -1
"""A number of an item that the rules are to fill in."""
OPEN_STATES = ("queued", "working", "paused")


class Die(Integer):
    def read(self, raw: Any, units: Units) -> int:
        return super().read(100 if str(raw).strip() == "00" else raw, units)


class Take(Integer):
    choices = ("10", "20")

    def read(self, raw: Any, units: Units) -> int:
        if (number := SIGNED.read(raw, units)) not in (10, 20):
            raise Refusal(f"{quote(raw)} can't be taken. Use 10 or 20.")
        return number


class JobReference(Kind):
    """A number, or a name that becomes one when the job is admitted."""

    def read(self, raw: Any, units: Units) -> int | str:
        return raw if type(raw) is int else NAME.read(raw, units)

    def show(self, value: Any, units: Units) -> str:
        return f"#{value}" if isinstance(value, int) else str(value)


DIE = Die(1, 100)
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


@dataclass
class D20Skill:
    bonus: int = declare(SIGNED, help="The whole bonus to the d20.")
    ranks: int = declare(COUNT, 0, "Ranks limit the level that can be crafted.")


Skill = D100Skill | D20Skill


class AnySkill(Nested):
    def read(self, raw: Any, units: Units) -> Any:
        if not isinstance(raw, dict):
            raise Refusal(
                f"{quote(raw)} is not a skill. Write {{ rating = 40 }} or {{ bonus = 5 }}."
            )
        return read(
            D20Skill if {"bonus", "ranks"} & set(map(keyword, raw)) else D100Skill, raw, units
        )


@dataclass
class Character:
    name: str = declare(NAME, help="A name that no other character has.")
    player: str = declare(NAME, "", "Who plays them.")
    tech_level: int | None = declare(COUNT, None, "Mechanics is harder on a job above it.")
    education: int = declare(SIGNED, 0, "Added to Mechanics rolls.")
    tools: tuple[str, ...] = declare(NAMES, (), "Their own tools, separated by commas.")
    shift: Shift | None = declare(SHIFT, None, "Working hours, if not the campaign's: 22:00-06:00.")
    away: int | None = declare(MOMENT, None, "Does nothing before this moment: day 5 08:00.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    retired: bool = declare(FLAG, False)
    stalled: tuple[str, ...] = declare(NAMES, ())
    """Designs that wait for this character's research."""
    formerly: tuple[str, ...] = declare(NAMES, ())
    skills: dict[str, Skill] = declare(TableOf(WORD, AnySkill(D100Skill)), {})
    row: int = 0
    """The store's key; 0 until it is saved."""


@dataclass
class Fault:
    what: str = declare(NAME, "fault", "What is wrong.")
    hidden: bool = declare(FLAG, True, "Whether the players are yet to find it.")
    job: int | None = declare(COUNT, None)
    job_name: str = declare(NAME, "")
    thought_fixed: bool = declare(FLAG, False)
    """Known, but the players believe that work which was in truth faulty has cleared it."""

    def __str__(self) -> str:
        cause = f" from #{self.job} {self.job_name}" if self.job else ""
        belief = "known, thought fixed" if self.thought_fixed else "known"
        return f"{self.what}{cause} ({'hidden' if self.hidden else belief})"


FAULTS = ListOf(Nested(Fault))


@dataclass
class Item:
    name: str = declare(NAME, help="A name that no other item has.")
    kind: str = declare(WORD, "item", 'Any word. A "design" can be built from.')
    hp: int = declare(COUNT, UNSET, "Hit points now. By default the maximum.")
    max_hp: int = declare(Integer(1), UNSET, "Hit points when intact. By default 100.")
    value: int | None = declare(
        COUNT, None, "In credits. It sets the parts for Engineering repairs."
    )
    level: int = declare(COUNT, UNSET, "Raises some Engineering DCs.")
    size: str = declare(Word(*SIZES), "", "Changes the HP that Engineering restores.")
    tech_level: int | None = declare(COUNT, None, "Mechanics is harder for a worker below it.")
    conditions: tuple[str, ...] = declare(NAMES, (), "Such as stalling, armed or sensors.")
    quality: int = declare(Integer(1), UNSET, "Doubled by a critical.")
    crafted_by: str = declare(NAME, "", "Its maker repairs it faster with Engineering.")
    notice_dc: int | None = declare(SIGNED, None, "The DC to notice it, if it is a hidden trap.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    modifications: tuple[str, ...] = declare(ListOf(NAME), ())
    formerly: tuple[str, ...] = declare(NAMES, ())
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    row: int = 0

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
class Stretch:
    """A run of work under one roll."""

    base: int = declare(Integer(0, TOTAL.high))
    done: int = declare(Integer(0, TOTAL.high), 0)
    length: int = declare(Integer(0, TOTAL.high), 0)
    table: str = declare(WORD, "")
    options: dict[str, Outcome] = declare(TableOf(WORD, Nested(Outcome)), {})
    """Empty while a die is awaited; more than one until the GM decides."""
    rolls: tuple[Roll, ...] = declare(ListOf(Nested(Roll)), ())

    @property
    def left(self) -> int:
        return max(0, self.length - self.done)


@dataclass
class Trace:
    """What a job's result changed, kept so that an override can reverse it."""

    made: bool = declare(FLAG, False)
    hp: int = declare(TOTAL, 0)
    quality: int = declare(Integer(1), 1)
    points: int = declare(COUNT, 0)
    trained: bool = declare(FLAG, False)
    unstalled: bool = declare(FLAG, False)
    """Research that let a stalled designer go on."""
    gained: tuple[str, ...] = declare(NAMES, ())
    lost: tuple[str, ...] = declare(NAMES, ())
    cleared: tuple[Fault, ...] = declare(FAULTS, ())


@dataclass
class Job:
    name: str = declare(NAME, help="What the table calls this job.")
    who: str = declare(NAME, help="The character who does it.")
    task: str = declare(WORD, help="Such as repair, design or study.")
    skill: str = declare(WORD, "", "Needed only if the worker has two that fit.")
    grade: str = declare(WORD, "", "The row of the task's table. It sets the DC and time.")
    item: str = declare(NAME, "", "What is worked on, or made.")
    time: int | None = declare(WORK_TIME, None, "Working time: 90m, 6h, or 2d for two shifts.")
    dc: int | None = declare(SIGNED, None, "Overrides the table's DC.")
    points: int = declare(COUNT, 0, "Skill points gained.")
    focus: str = declare(NAME, "", "The Speciality or Specific that applies.")
    design: str = declare(NAME, "", "The design to build from.")
    go_ahead: bool = declare(FLAG, False, "Build even if the design has a known fault.")
    remove: str = declare(NAME, "", 'A condition to take off, or "fault" for a known fault.')
    value: int | None = declare(COUNT, None, "The item's value in credits, which sets its parts.")
    level: int | None = declare(COUNT, None, "The item's level.")
    size: str = declare(Word(*SIZES), "", "The size of what is made.")
    circumstances: tuple[str, ...] = declare(ListOf(WORD, unique=True), (), "Each changes the DC.")
    alarm: bool = declare(FLAG, False, "A failure sets off an alarm.")
    electronic: bool = declare(FLAG, False, "Forcing it sets off its alarm on success too.")
    waive_alarm: bool = declare(FLAG, False, "Spare a successful bypass that alarm.")
    hide: str = declare(WORD, "", "The skill that hides the trap: stealth or survival.")
    repeat: bool = declare(FLAG, False, "Try again until it succeeds, or the item is whole.")
    budget: int | None = declare(COUNT, None, "Give up before spending more than this.")
    take: int | None = declare(Take(), None, "Take 10 or 20 instead of rolling.")
    research: bool = declare(FLAG, False, "There is a means of research, such as a network.")
    modifier: int = declare(SIGNED, 0, "Added to the Rating, or to the d20.")
    tech_level: int | None = declare(COUNT, None, "The job's Tech-Level, if not its item's.")
    cost: int | None = declare(COUNT, None, "Credits paid when it first starts.")
    tools: tuple[str, ...] | None = declare(NAMES, None, 'Instead of the usual tool; or "none".')
    after: tuple[int, ...] = declare(
        ListOf(JobReference(), unique=True), (), "Jobs to finish first, by name or number."
    )
    overtime: bool = declare(FLAG, False, "Ignore the shift.")
    pinned: bool = declare(FLAG, False, "The planner leaves it where it is.")
    rolls: tuple[int, ...] = declare(
        ListOf(DIE), (), "Physical dice for its next checks; 00 is 100."
    )
    other_rolls: tuple[int, ...] = declare(
        ListOf(Integer(1)), (), "Totals of its time and damage dice."
    )
    presets: dict[str, str] = declare(PRESETS, {}, PRESETS_HELP)
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)

    number: int = declare(Integer(1), 0)
    state: str = declare(Word(*OPEN_STATES, "cancelled", "ended"), "queued")
    """`working` while it holds its worker. Blocked and waiting are worked out, not kept."""
    at_once: bool = declare(FLAG, False)
    """A check at the table, outside the queue."""
    started: int | None = declare(MOMENT, None)
    ended: int | None = declare(MOMENT, None)
    result: str = declare(Word(*RESULTS), "")
    looks_finished: bool = declare(FLAG, False)
    effects: tuple[str, ...] = declare(ListOf(WORD), ())
    worked: int = declare(Integer(0, TOTAL.high), 0)
    spent: int = declare(Integer(0, TOTAL.high), 0)
    paid_once: bool = declare(FLAG, False)
    """The once-a-job parts for a damaged item have been paid."""
    dice_used: int = declare(COUNT, 0)
    holding: tuple[str, ...] = declare(NAMES, ())
    asking: str = declare(WORD, "")
    carried: int | None = declare(Integer(1, TOTAL.high), None)
    """The base time of the next stretch, where it goes on from a near miss or another worker."""
    retried_as: int | None = declare(COUNT, None)
    quality: int = declare(Integer(1), 1)
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    trace: Trace | None = declare(Nested(Trace), None)
    stretch: Stretch | None = declare(Nested(Stretch), None)
    place: int = 0
    """Sorts the queue. An ended job keeps its place, for a retry to take over."""
    taken_up: int = 0
    """When it last took its worker, in this play. The timeline reads it from a projection."""

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def label(self) -> str:
        return f"#{self.number} {self.name}"


@dataclass
class Reminder:
    at: int = declare(MOMENT, help="When the clock stops for it: day 9 08:00.")
    text: str = declare(NOTE, help="What to remember. Only GMs see it.")


@dataclass
class Campaign:
    name: str = declare(NAME, "", "The campaign's title.")
    clock: int = declare(MOMENT, 8 * HOUR)
    shift: Shift | None = declare(SHIFT, None, "Everyone's working hours. By default 08:00-16:00.")
    credits: int = declare(COUNT, 0)
    seed: int = declare(SIGNED, None)
    dice: str = declare(Word("auto", "ask"), "auto", "auto rolls for you; ask stops for real dice.")
    next_job: int = declare(Integer(1), 1)
    tools: dict[str, int] = declare(
        TableOf(NAME, COUNT, bare="1"), {}, "Shared tools: welder=1, lathe=2."
    )
    presets: dict[str, str] = declare(PRESETS, {}, PRESETS_HELP)

    calendar: Calendar = field(default_factory=Calendar)
    house_rules: dict[str, Any] = field(default_factory=dict)
    rules: Rules = field(default_factory=lambda: rules_with({}))
    reminders: tuple[Reminder, ...] = ()
    characters: dict[str, Character] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
    jobs: dict[int, Job] = field(default_factory=dict)
    """In queue order: the open jobs, and only those closed ones that something has asked for."""

    @property
    def units(self) -> Units:
        time = self.rules.time
        return Units(self.shift_of().length, time.week, time.round, self.calendar, self.clock)

    def shift_of(self, character: Character | None = None) -> Shift:
        """A character's working hours; with none, the campaign's."""
        return (character and character.shift) or self.shift or self.rules.time.shift

    def jobs_of(self, who: str) -> list[Job]:
        return [job for job in self.open_jobs() if job.who == who]

    def jobs_on(self, item: str) -> list[Job]:
        """The open jobs that work on an item, make it or build from it."""
        return [job for job in self.open_jobs() if item in (job.item, job.design)]

    def task_of(self, job: Job) -> Task:
        return self.rules.tasks_of[job.skill][job.task]

    def task_if_known(self, job: Job) -> Task | None:
        """For a job that is not yet verified, or a closed one whose house rule may have gone."""
        return self.rules.tasks_of.get(job.skill, {}).get(job.task)

    def makes_its_item(self, job: Job) -> bool:
        task = self.task_if_known(job)
        return task is not None and task.creates

    def is_covert(self, job: Job) -> bool:
        """Whether an open job is done out of the players' sight, whatever it is done to."""
        return job.secret or self.characters[job.who].secret

    def open_jobs(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.state in OPEN_STATES]

    def crew(self) -> list[Character]:
        return [each for each in self.characters.values() if not each.retired]

    def character(self, name: str, *place: str) -> Character:
        return (
            self.characters.get(name)
            or self.characters[pick("character", name, self.characters, *place)]
        )

    def item(self, name: str, *place: str) -> Item:
        return self.items.get(name) or self.items[pick("item", name, self.items, *place)]

    def sort_jobs(self) -> None:
        ordered = sorted(self.jobs.values(), key=lambda job: (job.place, job.number))
        self.jobs = {job.number: job for job in ordered}

    def copy(self) -> Campaign:
        """A campaign that can be played on without touching this one."""
        twin = clone(self)
        twin.characters = {name: clone(each) for name, each in self.characters.items()}
        twin.items = {name: clone(each) for name, each in self.items.items()}
        twin.jobs = {number: clone(job) for number, job in self.jobs.items()}
        for job in twin.jobs.values():
            if job.stretch:
                job.stretch = clone(job.stretch)
        return twin
