"""The rules in force: defaults.toml with a campaign's house rules laid over it.

The rule classes have no `==` or `repr`: nothing uses them, and making them would slow each start.
"""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from tracker.engine.english import listed, quote
from tracker.engine.errors import Problems, Refusal, refusals_at, unknown
from tracker.engine.rules.chat_words import lists_to_extend
from tracker.engine.values.amounts import ABSENCE, Amount, DiceOrTime, NumberOrDice, Span
from tracker.engine.values.clock import DEFAULT_CONTEXT, SHIFT, Context, Shift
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
    read,
    write,
)
from tracker.engine.values.goods import Goods
from tracker.engine.values.names import Spellings, fold, keyword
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
NO_KIT = "none"
DEFAULTS_FILE = Path(__file__).with_name("defaults.toml")

SHARE = Factor(0, 1)
MULTIPLE = Factor(0.001, 1000)
GAIN = NumberOrDice(SIGNED.low)
BY_SIZE = TableOf(Word(*SIZES), MULTIPLE)
BY_BAND = TableOf(Word(*BANDS), WORD)


Pairs = tuple[tuple[str, int], ...]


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


@cache
def defaults() -> dict[str, Any]:
    return tomllib.loads(DEFAULTS_FILE.read_text(encoding="utf-8"))


def overlaid(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        under = merged.get(key)
        both_tables = isinstance(value, dict) and isinstance(under, dict)
        merged[key] = overlaid(merged[key], value) if both_tables else value
    return merged


def with_keywords(table: Any, depth: int = 0) -> Any:
    if not isinstance(table, dict) or depth > 8:
        return table
    keyed = {keyword(key): with_keywords(value, depth + 1) for key, value in table.items()}
    if len(keyed) < len(table):
        raise Refusal(f"one of the keys {quote(', '.join(table))} is given twice. Keep one.")
    return keyed


def rules_with(
    house_rules: dict[str, Any],
    shift: Shift | None = None,
    plain: Mapping[str, int] | None = None,
    stock: Mapping[str, int] | None = None,
) -> Rules:
    """The rules under these house rules.

    `plain` has the die of each plain skill, and `stock` the id of each stock by name.
    """
    written = json.dumps(house_rules, default=str)
    return _build(written, shift, tuple((plain or {}).items()), tuple((stock or {}).items()))


def tidy_house_rules(raw: Any) -> dict[str, Any]:
    """House rules as they are stored: checked, and spelt as the defaults are."""
    if not isinstance(raw, dict):
        raise Refusal(f"{quote(raw)} is not a table of rules.")
    given = with_keywords(raw)
    return _as_read(given, write(rules_with(given)))


def _as_read(given: dict[str, Any], parsed: dict[str, Any]) -> dict[str, Any]:
    # A key that `write` left out holds its field's default, which still overrides defaults.toml.
    kept = {}
    for key, value in given.items():
        if not isinstance(value, dict):
            kept[key] = parsed.get(key, value)
        elif inner := _as_read(value, parsed.get(key, {})):
            kept[key] = inner
    return kept


@lru_cache(maxsize=16)
def _build(house_rules: str, shift: Shift | None, plain: Pairs, stock: Pairs) -> Rules:
    merged = overlaid(defaults(), json.loads(house_rules))
    with refusals_at("time"):
        time = read(TimeRules, merged["time"], DEFAULT_CONTEXT)
    day = (shift or time.shift).length
    context = RulesContext(day, time.week, time.round, month=time.month, listed=dict(stock))
    rules = read(Rules, merged, context)
    rules.unlisted_stock = {id: name for name, id in context.unlisted.items()}
    dice: dict[int, D100Rules | D20Rules] = {100: rules.d100, 20: rules.d20}
    for sides, die in dice.items():
        for task in (*die.tasks.values(), *die.general.values()):
            task.sides = sides
    for section in TASK_KINDS:
        for name, task in getattr(rules, section).tasks.items():
            task.is_own = name not in defaults()[section]["tasks"]
    for name, sides in plain:
        if (skill := rules.skills.setdefault(name, SkillRule(PLAIN_CHECK))).is_plain:
            skill.sides = sides
    rules.tasks_of[""] = rules.time.tasks
    for name, skill in rules.skills.items():
        if skill.like == "mechanics":
            skill.sides = 100
        own, general = (
            {key: task for key, task in tasks.items() if task.is_for(name, skill)}
            for tasks in (dice[skill.sides].tasks, dice[skill.sides].general)
        )
        # A skill's own tasks come first, and a task of the GM's hides a general one of its name.
        rules.tasks_of[name] = own | general | own | rules.time.tasks
        if fold(skill.kit) == NO_KIT:
            skill.kit = ""
        elif not skill.kit and skill.like != PLAIN_CHECK:
            skill.kit = rules.skills[skill.like].kit
    validate_rules(rules, merged)
    unify_spellings(rules)
    return rules


def unify_spellings(rules: Rules) -> tuple[Spellings, Spellings]:
    """Spell the rules' tools and conditions one way each, and give those spellings."""
    tools = Spellings()
    conditions = Spellings(["fault"])
    for skill in rules.skills.values():
        skill.kit = tools.one(skill.kit)
    for task in (*rules.d20.tasks.values(), *rules.d100.tasks.values()):
        task.adds = conditions.one(task.adds)
        task.removes = conditions.one(task.removes)
        task.set_off_by = conditions.one(task.set_off_by)
        for grade in task.grades.values():
            grade.needs = tools.all(grade.needs)
    return tools, conditions


NEAR_MISS = "near_miss"
GENERAL_TASKS = (("d100", "general"), ("d20", "general"))
TASK_KEYS = {
    "time": ("about", "words", "does"),
    "d100": (
        *("about", "words", "does", "skills", "needs_kit", "near_miss", "outcomes", "expert", "on"),
        *("adds", "removes", "keys"),
    ),
    "d20": (
        *("about", "words", "does", "skills", "on", "grades", "circumstances", "take_20"),
        *("adds", "removes", "set_off_by", "converts", "keys"),
    ),
}
OUTCOME_KEYS = (
    *("result", "time", "quality", "effect", "fault", "known", "noticeable", "hp"),
    *("damage", "credits", "stock", "away", "away_for"),
)


def validate_rules(rules: Rules, tables: dict[str, Any]) -> None:
    """Refuse rules that are well formed, but that the engine could not apply.

    `tables` is the TOML that the rules were read from, which shows the keys that were given.
    """
    problems = Problems()
    d100 = rules.d100
    for section, table in (*((each, "tasks") for each in TASK_KINDS), *GENERAL_TASKS):
        validate_keys(tables[section][table], TASK_KEYS[section], problems, section, table)
        for name, task in getattr(getattr(rules, section), table).items():
            place = (section, table, name)
            validate_keys(
                tables[section][table][name].get("on"), OUTCOME_KEYS, problems, *place, "on"
            )
            if table == "tasks" and section != "time" and name in rules.time.tasks:
                problems.add("a task that needs no roll has that name. Choose another.", *place)
            with problems.at(*place):
                validate_task(rules, section, task)
    for section in ("d100", "d20"):
        for name, rows in getattr(rules, section).outcomes.items():
            place = (section, "outcomes", name)
            validate_keys(tables[section]["outcomes"][name], OUTCOME_KEYS, problems, *place)
            is_unfinished = any(row.result is Result.UNFINISHED for row in rows.values())
            if not rows:
                problems.add('it needs a row, such as done = { result = "done" }.', *place)
            elif is_unfinished != (name == NEAR_MISS):
                problems.add('a near miss, and nothing else, must be "unfinished".', *place)
    if d100.speciality_costs > d100.speciality_needs:
        cause = f"{d100.speciality_costs} is more than speciality_needs ({d100.speciality_needs})."
        problems.add(cause, "d100", "speciality_costs")
    for name in rules.chat.words:
        if name not in lists_to_extend():
            problems.add(
                unknown("list of words", name, lists_to_extend()).problems, "chat", "words"
            )
    for name, forms in rules.recap.verbs.items():
        if len(forms) != 3:
            cause = 'give three forms, such as ["strip", "stripped", "stripping"].'
            problems.add(cause, "recap", "verbs", name)
    for ranks in rules.d20.craft.time_by_spare_ranks:
        if not ranks.isdecimal():
            problems.add(f"{quote(ranks)} is not a number of ranks.", "d20", "craft")
    problems.refuse_any()


def validate_keys(rows: Any, allowed: tuple[str, ...], problems: Problems, *place: str) -> None:
    if not isinstance(rows, dict):
        return
    for name, row in rows.items():
        for key in row:
            if key not in allowed:
                problems.add(f"it doesn't apply here. Use {listed(allowed)}.", *place, name, key)


def validate_task(rules: Rules, section: str, task: TaskRule) -> None:
    problems = Problems()
    if task.does and task.does not in TASK_KINDS[section]:
        problems.add(unknown("choice", task.does, TASK_KINDS[section], "does").problems)
    if task.on and (task.outcomes or task.expert or task.does in ("mend", "earn")):
        problems.add("it doesn't go with outcomes, expert, mend or earn. Keep one.", "on")
    if section == "d100" and set(task.keys) - {"successes"}:
        problems.add("a d100 task takes only successes.", "keys")
    bands = BANDS if section == "d100" else D20_BANDS
    for band, outcome in task.on.items():
        if band not in bands:
            problems.add(unknown("band", band, bands, "on").problems)
        elif outcome.result is Result.UNFINISHED and band != NEAR_MISS:
            problems.add("only a near miss may roll again, or a job might never end.", "on", band)
    for band, table in (*task.outcomes.items(), *task.expert.items()):
        if table not in rules.d100.outcomes:
            problems.add(unknown("table", table, rules.d100.outcomes, band).problems)
        elif table == NEAR_MISS and band != NEAR_MISS:
            problems.add("only a near miss may roll again, or a job might never end.", band)
    problems.refuse_any()
