"""The rules in force under plain names, by topic. The names are comments in defaults.toml."""

from typing import Any, NamedTuple

from tracker.engine.rules import house_rules
from tracker.engine.rules.building import defaults, overlaid
from tracker.engine.rules.house_rules import Path, Rule
from tracker.engine.rules.schema import PLAIN_CHECK, SUCCESSES
from tracker.engine.values.names import spoken
from tracker.text.events import MISHAPS, sentence, value_text

SECTIONS = ("grades", "outcomes", "tasks")
"""The parts of a rule's key that are left out of its name, since they tell a reader nothing."""
PARTS = {
    "about": "{}",
    "dc": "DC {}",
    "per_level": "+ {} x level",
    "like": "rolls as {}",
    "kit": "kit: {}",
    "result": "{}",
    "time": "{}",
    "quality": "quality x{}",
    "fault": "with a {}",
    "hp": "{} HP",
}
"""How each key of a row of the rules is worded in the row's one-line summary, in order."""


class PlainRule(NamedTuple):
    rule: Rule
    topic: str
    name: str
    value: str
    default: str


def times_as_long(factor: float) -> str:
    return f"takes {factor * 100:g}% of the time" if factor <= 1 else f"{factor:g} times as long"


EFFECTS = {
    "credits": "{} cr",
    "damage": "the item loses {} HP",
    "away": "laid up for {}",
    "away_for": "with {}",
    "effect": "{}",
}
AMOUNTS = ("stock", "credits", "damage", "away", "away_for")
WHO_HAS = {"any": "any skill", "plain": "plain skills"}


def outcome_text(row: dict[str, Any]) -> str:
    """An outcome from the rules' tables in words: `done, 1d6 spare parts`."""
    usual = {key: row[key] for key in PARTS if key in row}
    parts = [row_text(usual)] if usual else []
    parts += [f"{count} {spoken(name)}" for name, count in row.get("stock", {}).items()]
    parts += [text.format(row[key]) for key, text in EFFECTS.items() if key in row]
    return ", ".join(parts)


def row_text(row: dict[str, Any]) -> str:
    """A row of the rules' tables in one line: `DC 30, 1 round`, or `failed, 4 times as long`."""
    shown = {key: value_text(row[key]) for key in PARTS if key in row}
    if "result" in row and "time" in row:
        shown["time"] = times_as_long(row["time"])
    if row.get("like") == PLAIN_CHECK:
        shown["like"] = "a plain check"
    parts = [PARTS[key].format(text) for key, text in shown.items()]
    if row.get("effect"):
        parts.append(MISHAPS.get(row["effect"], row["effect"]))
    parts += [outcome_text({key: row[key]}) for key in AMOUNTS if key in row]
    return ", ".join(parts).replace(", +", " +") or value_text(row)


def worded(tables: dict[str, Any], path: Path) -> tuple[str, str]:
    """The plain name and the value, in words, of the rule at `path`.

    A rule that has no label is named from its key.
    """
    value = house_rules.at(tables, path)
    words = [spoken(part) for part in path[1:-1] if part not in SECTIONS]
    # The only outcome of a band needs no name of its own.
    only = path[1] == "outcomes" and len(house_rules.at(tables, path[:-1])) == 1 and words
    label = house_rules.label_of(path) or "{whole}: {value}"
    fields = {
        "whole": ", ".join(words if only else [*words, spoken(path[-1])]),
        "table": words[0] if words else "",
        "name": spoken(path[-1]),
        "value": row_text(value) if isinstance(value, dict) else value_text(value),
        "share": f"{value * 100:g}%" if isinstance(value, int | float) else "",
        "signed": f"{value:+}" if isinstance(value, int) else "",
    }
    name, text = (part.format_map(fields) for part in label.split(": ", 1))
    return sentence(name), text or "none"


def plain_rules(house: dict[str, Any], search: str = "") -> list[PlainRule]:
    tables = overlaid(defaults(), house)
    found = []
    topic = ""
    for path, rule in zip(house_rules.paths(tables), house_rules.rows(house), strict=True):
        # A row that the campaign added follows the others of its table.
        topic = house_rules.comments().topics.get(path, topic)
        name, value = worded(tables, path)
        default = worded(defaults(), path)[1] if rule.default else ""
        if house_rules.matches(rule, search, f"{topic} {name} {value}"):
            found.append(PlainRule(rule, topic, name, value, default))
    return found


def explanation(rule: Rule) -> str:
    """A rule's explanatory note as plain text, without backticks or the mark of a ruling."""
    return rule.note.replace(f"{house_rules.RULING} ", "").replace("`", "")


def parts(rule: Rule) -> list[tuple[str, str]]:
    """The values in a rule that is a table's row, as (label, text) pairs. Other rules have none."""
    row = house_rules.from_text(rule.value) if rule.value.startswith("{") else {}
    on = row.pop("on", {})
    if "skills" in row:
        row["skills"] = ", ".join(WHO_HAS.get(name, spoken(name)) for name in row["skills"])
    facts = [
        (key.upper() if key in ("dc", "hp") else sentence(spoken(key)), value_text(value))
        for key, value in row.items()
    ]
    return facts + bands(on)


def bands(on: dict[str, Any]) -> list[tuple[str, str]]:
    """A (band, outcome) pair in words for each band of the roll in a task's `on` table."""
    return [
        (sentence(spoken(band)), outcome_text({"result": usual_result(band)} | outcome))
        for band, outcome in on.items()
    ]


def usual_result(band: str) -> str:
    return "done" if band in SUCCESSES else "failed"
