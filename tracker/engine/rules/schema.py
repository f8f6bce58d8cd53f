"""The shape of the rules: a class for each table of defaults.toml.

The rule classes have no `==` or `repr`: nothing uses them, and making them would slow each start.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import Any

from tracker.engine.values.amounts import ABSENCE, Amount, DiceOrTime, NumberOrDice, Span
from tracker.engine.values.clock import SHIFT, Context, Shift
from tracker.engine.values.fields import (
    COUNT,
    FACTOR,
    FLAG,
    ID,
    NAME,
    NAMES,
    SIGNED,
    TOTAL,
    WORD,
    Choice,
    Factor,
    Integer,
    Kind,
    ListOf,
    Nested,
    TableOf,
    Word,
    declare,
)
from tracker.engine.values.goods import Goods
from tracker.engine.values.reasons import Reason

SIZES = ("fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal")
BANDS = ("critical", "quick", "success", "near_miss", "failure", "bad_failure", "fumble")
D20_BANDS = ("great_success", "success", "failure", "bad_failure")
SUCCESSES = ("critical", "quick", "great_success", "success")
CATASTROPHES = ("breakage", "explosion", "other", "detonation")
MISHAPS = (*CATASTROPHES, "mishap", "research", "alarm")
TASK_KINDS = {
    "time": ("study", "training", "research"),
    "d100": ("repair", "modify", "make", "design", "reveal", "treat"),
    "d20": ("mend", "modify", "make", "reveal", "treat", "earn"),
}
"""What `does` may be in each section. resolution/tasks/ has a class for each."""
PLAIN_CHECK = "check"

SHARE = Factor(0, 1)
MULTIPLE = Factor(0.001, 1000)
GAIN = NumberOrDice(SIGNED.low)
BY_SIZE = TableOf(Word(*SIZES), MULTIPLE)
BY_BAND = TableOf(Word(*BANDS), WORD)


class Result(StrEnum):
    DONE = auto()
    FAULTY = auto()
    FAILED = auto()
    UNFINISHED = auto()


RESULTS = (Result.DONE, Result.FAULTY, Result.FAILED)
"""The results that a job can end with."""


@dataclass
class RulesContext(Context):
    """The context for reading house rules, which turns the names of their stock into ids."""

    listed: Mapping[str, int] = field(default_factory=dict)
    unlisted: dict[str, int] = field(default_factory=dict)

    def stock_id(self, name: str) -> int:
        return self.listed.get(name) or self.unlisted.setdefault(name, -1 - len(self.unlisted))


class OutcomeStock(Kind):
    """The kind of field for an outcome's stock: a name in a house rule, and an id on a stored job."""

    def read(self, raw: Any, context: Context) -> int:
        if isinstance(context, RulesContext):
            return context.stock_id(WORD.read(raw, context))
        return ID.read(raw, context)


@dataclass
class Outcome:
    """What a stretch of work leads to.

    The job keeps it from the roll on, so that later house rules leave it alone.
    """

    result: Result = declare(Choice(Result))
    time: float = declare(Factor(0, 10**9), 1)
    quality: int = declare(Integer(1, 1000), 1)
    effect: str = declare(Word(*MISHAPS), "")
    """The mishap that happens, such as an explosion; empty for none."""
    fault: str = declare(NAME, "")
    known: bool = declare(FLAG, False)
    noticeable: bool = declare(FLAG, False)
    hp: int = declare(TOTAL, 0)
    damage: Amount = declare(NumberOrDice(), 0)
    """HP that the job's item loses."""
    credits: Amount = declare(GAIN, 0)
    stock: dict[int, Amount] = declare(TableOf(OutcomeStock(), GAIN), {})
    away: Amount = declare(ABSENCE, 0)
    """The seconds for which the worker is laid up."""
    away_for: str = declare(NAME, "")
    """Why the worker is laid up, such as burns."""
    notice_dc: int | None = declare(TOTAL, None)
    cut_short: Reason | None = declare(Nested(Reason), None)
    """Why the job ends with no attempt made."""

    @property
    def goods(self) -> Goods[Amount]:
        return Goods(self.credits, self.stock)

    @property
    def has_amounts(self) -> bool:
        return bool(self.damage or self.credits or self.away or self.stock)

    @property
    def amounts(self) -> list[Amount]:
        """The outcome's damage, credits, absence and stock, in the order of their dice."""
        return [self.damage, self.credits, self.away, *self.stock.values()]


class BandOutcomes(TableOf):
    """The kind of field for a task's outcome by band.

    An outcome that gives no result is done if its band is a success, and else failed.
    """

    def read(self, raw: Any, context: Context) -> dict[Any, Any]:
        if isinstance(raw, dict):
            usual = {band: Result.DONE if band in SUCCESSES else Result.FAILED for band in raw}
            raw = {
                b: {"result": usual[b]} | o if isinstance(o, dict) else o for b, o in raw.items()
            }
        return super().read(raw, context)


NEAREST_BAND = {
    "critical": "quick",
    "quick": "success",
    "great_success": "success",
    "near_miss": "failure",
    "fumble": "bad_failure",
    "bad_failure": "failure",
}


@dataclass(eq=False, repr=False)
class Grade:
    time: Span = declare(DiceOrTime(time=True))
    dc: int | None = declare(SIGNED, None)
    per_level: float = declare(FACTOR, 0)
    needs: tuple[str, ...] = declare(NAMES, ())
    reveals: bool = declare(FLAG, False)
    example: str = declare(NAME, "")


@dataclass(eq=False, repr=False)
class TaskRule:
    about: str = declare(NAME, "")
    words: tuple[str, ...] = declare(NAMES, ())
    """The phrases that mean this task in chat, besides its name."""
    does: str = declare(WORD, "")
    needs_kit: bool = declare(FLAG, False)
    near_miss: bool = declare(FLAG, False)
    outcomes: dict[str, str] = declare(BY_BAND, {})
    expert: dict[str, str] = declare(BY_BAND, {})
    on: dict[str, Outcome] = declare(BandOutcomes(WORD, Nested(Outcome)), {})
    """The task's own outcome for each band, in place of the die's tables."""
    skills: tuple[str, ...] = declare(ListOf(WORD), ())
    """The skills that can do the task. By default, all that are like Mechanics or Engineering."""
    grades: dict[str, Grade] = declare(TableOf(WORD, Nested(Grade)), {})
    circumstances: dict[str, int] = declare(TableOf(WORD, SIGNED), {})
    take_20: str = declare(Word("no", "yes", "research"), "no")
    adds: str = declare(NAME, "")
    removes: str = declare(NAME, "")
    set_off_by: str = declare(NAME, "")
    converts: bool = declare(FLAG, False)
    keys: tuple[str, ...] = declare(
        ListOf(Word("alarm", "electronic", "waive_alarm", "hide", "remove", "successes")), ()
    )
    sides: int = 0
    """The sides of the task's die: 100, 20, or 0 for no roll."""
    is_own: bool = False
    """Whether the campaign added the task."""

    @property
    def creates(self) -> bool:
        return self.does in ("make", "design")

    def outcome_on(self, band: str) -> Outcome:
        """The task's outcome for a band. A band with none takes that of the next milder band."""
        while band not in self.on and band in NEAREST_BAND:
            band = NEAREST_BAND[band]
        return self.on.get(band) or Outcome(Result.DONE if band in SUCCESSES else Result.FAILED)

    def only_option(self, band: str) -> dict[str, Outcome]:
        outcome = self.outcome_on(band)
        return {outcome.result.value: outcome}

    def is_for(self, name: str, skill: "SkillRule") -> bool:
        if not self.skills:
            return not skill.is_plain
        return (
            name in self.skills
            or "any" in self.skills
            or ("plain" in self.skills and skill.is_plain)
        )


TASKS = TableOf(WORD, Nested(TaskRule))
OUTCOMES = TableOf(WORD, TableOf(WORD, Nested(Outcome)))


@dataclass(eq=False, repr=False)
class TimeRules:
    round: int = declare(Integer(1, 3600))
    shift: Shift = declare(SHIFT)
    week: int = declare(Integer(1, 1000))
    month: int = declare(Integer(1, 1000))
    reassigned_minimum: float = declare(Factor(0.001, 1))
    shortest_cycle: int = declare(Integer(1, 10**6))
    overtime_on_rest_days: bool = declare(FLAG)
    tasks: dict[str, TaskRule] = declare(TASKS)


@dataclass(eq=False, repr=False)
class CrewRules:
    most_helpers: int = declare(Integer(0, 100))
    helper_share: float = declare(Factor(0, 10))
    helper_rating: int = declare(SIGNED)
    helper_bonus: int = declare(SIGNED)
    teacher_time: float = declare(MULTIPLE)
    suggestion_limit: float = declare(Factor(1, 1000))
    weekly_pay: float = declare(FACTOR)
    treatment_cuts: float = declare(SHARE)


@dataclass(eq=False, repr=False)
class ExperienceRules:
    success: int = declare(COUNT)
    critical: int = declare(COUNT)
    fumble: int = declare(COUNT)
    cost: float = declare(FACTOR)


@dataclass(eq=False, repr=False)
class ChatRules:
    dc: int = declare(SIGNED)
    points: int = declare(COUNT)
    words: dict[str, tuple[str, ...]] = declare(TableOf(WORD, NAMES), {})


@dataclass(eq=False, repr=False)
class RecapRules:
    verbs: dict[str, tuple[str, ...]] = declare(TableOf(WORD, ListOf(NAME)))


@dataclass(eq=False, repr=False)
class ItemRules:
    hp: int = declare(Integer(1))
    level: int = declare(COUNT)
    size: str = declare(Word(*SIZES))
    quality: int = declare(Integer(1))
    broken_at: float = declare(SHARE)
    breakage_leaves: float = declare(SHARE)
    faults_start_hidden: bool = declare(FLAG)


@dataclass(eq=False, repr=False)
class SkillRule:
    like: str = declare(Word("mechanics", "engineering", PLAIN_CHECK))
    kit: str = declare(NAME, "")
    sides: int = 20

    @property
    def is_plain(self) -> bool:
        """Whether the skill is only for plain checks.

        Its die is then the one that the sheets give it.
        """
        return self.like == PLAIN_CHECK

    @property
    def has_cap(self) -> bool:
        return self.like == "mechanics"


@dataclass(eq=False, repr=False)
class D100Rules:
    self_taught_cap: int = declare(COUNT)
    speciality_needs: int = declare(COUNT)
    speciality_costs: int = declare(COUNT)
    speciality_starts: int = declare(COUNT)
    specific_rate: float = declare(MULTIPLE)
    tech_level_penalty: int = declare(COUNT)
    fumble_from: int = declare(Integer(2, 101))
    critical_share: float = declare(SHARE)
    critical_stacks_with_quick: bool = declare(FLAG)
    quick_share: float = declare(SHARE)
    near_miss: int = declare(Integer(0, 100))
    near_miss_time: float = declare(MULTIPLE)
    bad_failure_times: float = declare(Factor(1, 100))
    notice_from: int = declare(COUNT)
    expert_from: int = declare(COUNT)
    tasks: dict[str, TaskRule] = declare(TASKS)
    general: dict[str, TaskRule] = declare(TASKS)
    outcomes: dict[str, dict[str, Outcome]] = declare(OUTCOMES)


@dataclass(eq=False, repr=False)
class RepairRules:
    own_work_time: float = declare(MULTIPLE)
    damage_margin: int = declare(Integer(1))
    damage: Span = declare(DiceOrTime(time=False))
    broken_cost: float = declare(FACTOR)
    damaged_cost: float = declare(FACTOR)
    damaged_cost_each_attempt: bool = declare(FLAG)
    hp_by_size: dict[str, float] = declare(BY_SIZE)


@dataclass(eq=False, repr=False)
class CraftRules:
    time_by_size: dict[str, float] = declare(BY_SIZE)
    time_by_spare_ranks: dict[str, float] = declare(TableOf(WORD, MULTIPLE))


@dataclass(eq=False, repr=False)
class D20Rules:
    no_kit_penalty: int = declare(COUNT)
    take_20_time: float = declare(MULTIPLE)
    wide_margin: int = declare(Integer(1))
    most_dice: int = declare(Integer(1, 100_000))
    repair: RepairRules = declare(Nested(RepairRules))
    craft: CraftRules = declare(Nested(CraftRules))
    tasks: dict[str, TaskRule] = declare(TASKS)
    general: dict[str, TaskRule] = declare(TASKS)
    outcomes: dict[str, dict[str, Outcome]] = declare(OUTCOMES)


@dataclass(eq=False, repr=False)
class Rules:
    time: TimeRules = declare(Nested(TimeRules))
    crew: CrewRules = declare(Nested(CrewRules))
    experience: ExperienceRules = declare(Nested(ExperienceRules))
    chat: ChatRules = declare(Nested(ChatRules))
    recap: RecapRules = declare(Nested(RecapRules))
    items: ItemRules = declare(Nested(ItemRules))
    skills: dict[str, SkillRule] = declare(TableOf(WORD, Nested(SkillRule)))
    d100: D100Rules = declare(Nested(D100Rules))
    d20: D20Rules = declare(Nested(D20Rules))
    tasks_of: dict[str, dict[str, TaskRule]] = field(default_factory=dict)
    """Each skill's tasks. The skill "" has those that need no roll."""
    unlisted_stock: dict[int, str] = field(default_factory=dict)
    """The stock that outcomes name and the campaign lacks, under ids below zero."""

    @cached_property
    def tables_with_amounts(self) -> dict[int, list[Outcome]]:
        """For each die, the outcomes in its tables to which a house rule has added amounts."""
        return {
            sides: [row for rows in tables.values() for row in rows.values() if row.has_amounts]
            for sides, tables in ((100, self.d100.outcomes), (20, self.d20.outcomes))
        }

    @cached_property
    def has_amounts(self) -> bool:
        own = (o for tasks in self.tasks_of.values() for t in tasks.values() for o in t.on.values())
        return any(self.tables_with_amounts.values()) or any(each.has_amounts for each in own)

    def decisions(self) -> dict[str, tuple[str, ...]]:
        """Each decision that can be preset, with its options."""
        tables = (*self.d100.outcomes.items(), *self.d20.outcomes.items())
        return {name: tuple(rows) for name, rows in tables if len(rows) > 1} | {"die": ("roll",)}
