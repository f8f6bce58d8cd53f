"""Builds the rules in force: defaults.toml with a campaign's house rules laid over it."""

import json
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.rules.schema import (
    PLAIN_CHECK,
    TASK_KINDS,
    D20Rules,
    D100Rules,
    Rules,
    RulesContext,
    SkillRule,
    TimeRules,
)
from tracker.engine.rules.validation import validate_rules
from tracker.engine.values.clock import DEFAULT_CONTEXT, Shift
from tracker.engine.values.fields import read, write
from tracker.engine.values.names import Spellings, fold, keyword

DEFAULTS_FILE = Path(__file__).with_name("defaults.toml")
NO_KIT = "none"

Pairs = tuple[tuple[str, int], ...]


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
    mark_tasks(rules)
    for name, sides in plain:
        if (skill := rules.skills.setdefault(name, SkillRule(PLAIN_CHECK))).is_plain:
            skill.sides = sides
    rules.tasks_of[""] = rules.time.tasks
    for name, skill in rules.skills.items():
        fill_in_skill(rules, name, skill)
    validate_rules(rules, merged)
    unify_spellings(rules)
    return rules


def die_rules(rules: Rules, sides: int) -> D100Rules | D20Rules:
    return rules.d100 if sides == 100 else rules.d20


def mark_tasks(rules: Rules) -> None:
    """Note on each task its die, and whether it is the GM's own."""
    for sides in (100, 20):
        die = die_rules(rules, sides)
        for task in (*die.tasks.values(), *die.general.values()):
            task.sides = sides
    for section in TASK_KINDS:
        for name, task in getattr(rules, section).tasks.items():
            task.is_own = name not in defaults()[section]["tasks"]


def fill_in_skill(rules: Rules, name: str, skill: SkillRule) -> None:
    """Give a skill its die, its tasks and its kit, which follow from the skill that it is like."""
    if skill.like == "mechanics":
        skill.sides = 100
    die = die_rules(rules, skill.sides)
    own = {key: task for key, task in die.tasks.items() if task.is_for(name, skill)}
    general = {key: task for key, task in die.general.items() if task.is_for(name, skill)}
    # A skill's own tasks come first, and a task of the GM's hides a general one of its name.
    rules.tasks_of[name] = own | general | own | rules.time.tasks
    if fold(skill.kit) == NO_KIT:
        skill.kit = ""
    elif not skill.kit and skill.like != PLAIN_CHECK:
        skill.kit = rules.skills[skill.like].kit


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
