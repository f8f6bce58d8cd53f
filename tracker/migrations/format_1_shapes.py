"""The types of the values that the migration from format 1 works with, and a check of them.

The migration passes other keys on unread, so today's reader judges those.
"""

from typing import Any, NamedTuple

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, refusals_at

ADVICE = "Correct it, or import the export as it was."


class Table(NamedTuple):
    keys: dict[str, Any]
    needs: tuple[str, ...] = ()


class TableOf(NamedTuple):
    each: Any


class ListOf(NamedTuple):
    each: Any


# A file that was written by hand may have a number as a name, or a flag as a word.
NAME = str | int | float
WHAT = {str: "text", NAME: "text", int: "a whole number", str | list: "a list"}

FAULTS = ListOf(Table({}))
TASKS = Table({"tasks": TableOf(Table({}))})
RULES = Table({"skills": TableOf(Table({})), "time": TASKS, "d100": TASKS, "d20": TASKS})
CHARACTER = Table(
    {"name": NAME, "stalled": ListOf(str), "formerly": ListOf(str), "skills": TableOf(Table({}))},
    needs=("name",),
)
ITEM = Table(
    {
        "name": NAME,
        "crafted_by": NAME,
        "conditions": str | list,
        "modifications": ListOf(str),
        "formerly": ListOf(str),
        "faults": FAULTS,
    },
    needs=("name",),
)
TRACE = Table(
    {
        **dict.fromkeys(("hp", "quality", "points"), int),
        **dict.fromkeys(("gained", "lost"), ListOf(str)),
        "cleared": FAULTS,
    }
)
JOB = Table(
    {
        **dict.fromkeys(("name", "who", "item", "design"), NAME),
        **dict.fromkeys(("task", "skill", "state", "result"), str),
        **dict.fromkeys(("number", "worked"), int),
        "effects": ListOf(str),
        "faults": FAULTS,
        "trace": TRACE,
        "stretch": Table({"done": int, "options": TableOf(Table({"cut_short": str}))}),
    },
    needs=("name", "number"),
)
CHANGE = Table(dict.fromkeys(("what", "before", "after"), str), needs=("what",))
EVENT = Table(
    {
        **dict.fromkeys(("kind", "about", "name", "who", "item", "result", "text"), str),
        "job": int,
        "changes": ListOf(CHANGE),
        "roll": Table({}, needs=("purpose",)),
    },
    needs=("kind",),
)
STORED = {
    "campaign": Table({"campaign": Table({}), "rules": RULES, "reminders": ListOf(Table({}))}),
    "character": CHARACTER,
    "item": ITEM,
    "job": JOB,
    "event": EVENT,
}
"""The shape that each kind of format 1 record must have, by the kind's name."""


def check(value: Any, shape: Any) -> None:
    """Refuse a value that doesn't have the shape, and say where."""
    if isinstance(shape, ListOf):
        if not isinstance(value, list):
            raise Refusal(f"{quote(value)} is not a list. {ADVICE}")
        for each in value:
            check(each, shape.each)
    elif isinstance(shape, Table | TableOf):
        check_table(value, shape)
    elif not isinstance(value, shape):
        raise Refusal(f"{quote(value)} is not {WHAT[shape]}. {ADVICE}")


def check_table(value: Any, shape: Table | TableOf) -> None:
    if not isinstance(value, dict):
        raise Refusal(f"{quote(value)} is not a table of keys and values. {ADVICE}")
    if isinstance(shape, TableOf):
        shape = Table(dict.fromkeys(value, shape.each))
    for key in shape.needs:
        if not value.get(key):
            raise Refusal(f"it is missing. {ADVICE}", key)
    for key, each in value.items():
        if key in shape.keys:
            with refusals_at(quote(key)[1:-1]):
                check(each, shape.keys[key])
