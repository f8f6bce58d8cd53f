"""Refuses house rules that are each well formed, but that the engine could not honour."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tracker.engine.errors import Problems, listed, quote, unknown

if TYPE_CHECKING:
    from tracker.engine.ruleset.rules import Rules, Task

NEAR_MISS = "near_miss"
DEEDS = {
    "time": ("study", "training", "research"),
    "d100": ("repair", "modify", "make", "design", "reveal"),
    "d20": ("mend", "modify", "make", "reveal"),
}
TASK_KEYS = {
    "time": ("about", "does"),
    "d100": ("about", "does", "needs_kit", "near_miss", "outcomes", "expert", "adds", "removes"),
    "d20": (
        *("about", "does", "grades", "circumstances", "take_20"),
        *("adds", "removes", "set_off_by", "converts", "keys"),
    ),
}
OUTCOME_KEYS = ("result", "time", "quality", "effect", "fault", "known", "noticeable", "hp")


def verify_rules(rules: Rules, tables: dict[str, Any]) -> None:
    """`tables` is what the rules were read from, which shows the keys that were given."""
    problems, d100 = Problems(), rules.d100
    for section in DEEDS:
        for name, task in getattr(rules, section).tasks.items():
            with problems.at(section, "tasks", name):
                verify_task(rules, section, name, task)
    for section, keys in TASK_KEYS.items():
        verify_keys(tables[section]["tasks"], keys, problems, section, "tasks")
    for name, rows in d100.outcomes.items():
        place = ("d100", "outcomes", name)
        verify_keys(tables["d100"]["outcomes"][name], OUTCOME_KEYS, problems, *place)
        if not rows:
            problems.add('it needs a row, such as done = { result = "done" }.', *place)
        elif any(row.result == "unfinished" for row in rows.values()) != (name == NEAR_MISS):
            problems.add('a near miss, and nothing else, must be "unfinished".', *place)
    if d100.speciality_costs > d100.speciality_needs:
        cause = f"{d100.speciality_costs} is more than speciality_needs ({d100.speciality_needs})."
        problems.add(cause, "d100", "speciality_costs")
    for ranks in rules.d20.craft.time_by_spare_ranks:
        if not ranks.isdecimal():
            problems.add(f"{quote(ranks)} is not a number of ranks.", "d20", "craft")
    for name, skill in rules.skills.items():
        if skill.sides == 100 and not skill.kit:
            problems.add("it is missing. Name the usual tool.", "skills", name, "kit")
    problems.refuse_any()


def verify_keys(rows: Any, allowed: tuple[str, ...], problems: Problems, *place: str) -> None:
    for name, row in rows.items() if isinstance(rows, dict) else ():
        for key in row:
            if key not in allowed:
                problems.add(f"it doesn't apply here. Use {listed(allowed)}.", *place, name, key)


def verify_task(rules: Rules, section: str, name: str, task: Task) -> None:
    problems = Problems()
    if task.does and task.does not in DEEDS[section]:
        problems.add(unknown("choice", task.does, DEEDS[section], "does").problems)
    if section != "time" and name in rules.time.tasks:
        problems.add("a task that needs no roll has that name.")
    for band, table in (*task.outcomes.items(), *task.expert.items()):
        if table not in rules.d100.outcomes:
            problems.add(unknown("table", table, rules.d100.outcomes, band).problems)
        elif table == NEAR_MISS and band != NEAR_MISS:
            problems.add("only a near miss may roll again, or a job might never end.", band)
    problems.refuse_any()
