"""Refuses rules that are well formed, but that the engine could not apply."""

from typing import Any

from tracker.engine.english import listed, quote
from tracker.engine.errors import Problems, unknown
from tracker.engine.rules.chat_words import lists_to_extend
from tracker.engine.rules.schema import BANDS, D20_BANDS, TASK_KINDS, Result, Rules, TaskRule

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
    """`tables` is the TOML that the rules were read from, which shows the keys that were given."""
    problems = Problems()
    for section, table in (*((each, "tasks") for each in TASK_KINDS), *GENERAL_TASKS):
        validate_tasks(rules, section, table, tables[section][table], problems)
    for section in ("d100", "d20"):
        validate_outcomes(rules, section, tables[section]["outcomes"], problems)
    validate_single_rules(rules, problems)
    problems.refuse_any()


def validate_tasks(
    rules: Rules, section: str, table: str, given: dict[str, Any], problems: Problems
) -> None:
    validate_keys(given, TASK_KEYS[section], problems, section, table)
    for name, task in getattr(getattr(rules, section), table).items():
        place = (section, table, name)
        validate_keys(given[name].get("on"), OUTCOME_KEYS, problems, *place, "on")
        if table == "tasks" and section != "time" and name in rules.time.tasks:
            problems.add("a task that needs no roll has that name. Choose another.", *place)
        with problems.at(*place):
            validate_task(rules, section, task)


def validate_outcomes(
    rules: Rules, section: str, given: dict[str, Any], problems: Problems
) -> None:
    for name, rows in getattr(rules, section).outcomes.items():
        place = (section, "outcomes", name)
        validate_keys(given[name], OUTCOME_KEYS, problems, *place)
        is_unfinished = any(row.result is Result.UNFINISHED for row in rows.values())
        if not rows:
            problems.add('it needs a row, such as done = { result = "done" }.', *place)
        elif is_unfinished != (name == NEAR_MISS):
            problems.add('a near miss, and nothing else, must be "unfinished".', *place)


def validate_single_rules(rules: Rules, problems: Problems) -> None:
    d100 = rules.d100
    if d100.speciality_costs > d100.speciality_needs:
        cause = f"{d100.speciality_costs} is more than speciality_needs ({d100.speciality_needs})."
        problems.add(cause, "d100", "speciality_costs")
    for name in rules.chat.words:
        if name not in lists_to_extend():
            refusal = unknown("list of words", name, lists_to_extend())
            problems.add(refusal.problems, "chat", "words")
    for name, forms in rules.recap.verbs.items():
        if len(forms) != 3:
            cause = 'give three forms, such as ["strip", "stripped", "stripping"].'
            problems.add(cause, "recap", "verbs", name)
    for ranks in rules.d20.craft.time_by_spare_ranks:
        if not ranks.isdecimal():
            problems.add(f"{quote(ranks)} is not a number of ranks.", "d20", "craft")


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
