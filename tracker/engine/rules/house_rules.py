"""The rules in force as rows to read and search, explained by the comments in defaults.toml."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.rules.building import DEFAULTS_FILE, defaults, overlaid
from tracker.engine.values.names import keyword, spoken

Path = tuple[str, ...]
RULING = "[R]"


class Rule(NamedTuple):
    key: str
    value: str
    default: str
    """The rule's value in defaults.toml; empty for a rule that the campaign added."""
    note: str
    ruling: bool
    house: bool


class Comments(NamedTuple):
    """The notes, labels and topics that the comments in defaults.toml give its keys."""

    notes: dict[Path, str]
    labels: dict[Path, str]
    topics: dict[Path, str]


@cache
def comments() -> Comments:
    """The comments in defaults.toml, by key. A number with no note has that of the key above it."""
    found = Comments({}, {}, {})
    table: Path = ()
    comment: list[str] = []
    last = topic = ""
    for whole in DEFAULTS_FILE.read_text(encoding="utf-8").splitlines():
        line, _, label = whole.partition("  # ")
        path = table
        if line.startswith("##"):
            topic = line.lstrip("# ")
        elif line.startswith("#"):
            comment.append(line.lstrip("# "))
            continue
        elif line.startswith("["):
            path = table = tuple(line.strip("[]").split("."))
            last = ""
        elif key := re.match(r"(\w+) = (.)", line):
            path = (*table, key[1])
            is_number = key[2].isdigit()
            if comment or not is_number:
                last = " ".join(comment)
            found.notes[path] = last
            found.topics[path] = topic
        if label:
            found.labels[for_any_task(path)] = label
        comment = []
    return found


def for_any_task(path: Path) -> Path:
    return (*path[:2], "*", *path[3:]) if path[:2] == ("d20", "tasks") else path


def label_of(path: Path) -> str:
    """The template that words a rule's name and value: its own, else its table's, else empty."""
    labels = comments().labels
    general = for_any_task(path)
    return labels.get(general) or labels.get(general[:-1], "")


def at(tables: dict[str, Any], path: Path) -> Any:
    value: Any = tables
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def in_force(house_rules: dict[str, Any], path: Path) -> Any:
    return at(overlaid(defaults(), house_rules), path)


def as_key(key: str) -> str:
    return key if re.fullmatch(r"\w+", key, re.ASCII) else json.dumps(key, ensure_ascii=False)


def as_text(value: Any, *, nested: bool = False) -> str:
    """A rule's value as it is typed: TOML, but with no quotes round plain text."""
    if isinstance(value, dict):
        pairs = (f"{as_key(key)} = {as_text(each, nested=True)}" for key, each in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if value is None or (isinstance(value, str) and not nested):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def from_text(text: str) -> Any:
    if not text.lstrip().startswith(("{", "[")):
        return text
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError, ValueError):
        raise Refusal(
            f'{quote(text)} is not a row. Write {{ dc = 18, time = "2h" }}.', "value"
        ) from None


def path_of(key: str) -> Path:
    path = tuple(keyword(part) for part in key.split("."))
    if not all(path):
        raise Refusal(f"{quote(key)} lacks a name. Write it as d100.near_miss is written.", "key")
    return path[1:] if path[0] == "rules" and len(path) > 1 else path


def paths(tables: dict[str, Any], above: Path = ()) -> Iterator[Path]:
    for key, value in tables.items():
        path = (*above, key)
        if (
            isinstance(value, dict)
            and path not in comments().notes
            and at(defaults(), path) is not None
        ):
            yield from paths(value, path)
        else:
            yield path


def rows(house_rules: dict[str, Any]) -> list[Rule]:
    tables = overlaid(defaults(), house_rules)
    found = []
    for path in paths(tables):
        value = as_text(at(tables, path))
        default = as_text(at(defaults(), path))
        note = comments().notes.get(path, "")
        found.append(Rule(".".join(path), value, default, note, RULING in note, value != default))
    return found


def with_rule(house_rules: dict[str, Any], path: Path, value: Any) -> dict[str, Any]:
    """House rules with one key set, or taken out if the value is None."""
    key, *deeper = path
    if deeper:
        inner = house_rules.get(key)
        value = with_rule(inner if isinstance(inner, dict) else {}, tuple(deeper), value) or None
    changed = house_rules | {key: value}
    return {name: each for name, each in changed.items() if each is not None}


def refuse_dotted_name(house_rules: dict[str, Any], path: Path, value: Any) -> None:
    """Refuse a new grade or skill whose name has a dot, which would be read as two keys."""
    *above, _ = path
    is_row = isinstance(value, dict) and path[0] in defaults() and len(above) > 1
    if is_row and above[-2] in ("grades", "skills") and not in_force(house_rules, tuple(above)):
        raise Refusal(f"{quote('.'.join(path[-2:]))} has a dot. Give a name with none.", "key")


def differing(house_rules: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    """The house rules without those that equal their value in `base`."""
    found = {}
    for key, value in house_rules.items():
        usual = base.get(key)
        both_tables = isinstance(value, dict) and isinstance(usual, dict)
        own = differing(value, base[key]) if both_tables else value
        if own not in ({}, usual):
            found[key] = own
    return found


def matches(rule: Rule, text: str, also: str = "") -> bool:
    """Whether a rule has every word of a search. `ruling` and `house` find the rules so marked."""
    searched = [rule.key, rule.value, rule.note]
    if rule.ruling:
        searched.append("ruling")
    if rule.house:
        searched.append("house")
    words = keyword(" ".join([*searched, also]))
    return all(keyword(word) in words for word in text.split())


def search(rules: list[Rule], text: str) -> list[Rule]:
    return [rule for rule in rules if matches(rule, text)]


def with_stock_renamed(tables: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """House rules whose outcomes call some stock by its new name. Both names are keywords."""
    renamed = {}
    for key, value in tables.items():
        if not isinstance(value, dict):
            renamed[key] = value
        elif key == "stock" and not isinstance(value.get(old, {}), dict):
            if new in value:
                cause = f"an outcome in the house rules already names {quote(spoken(new))}."
                raise Refusal(f"{cause} Choose another name.", "name")
            renamed[key] = {new if name == old else name: count for name, count in value.items()}
        else:
            renamed[key] = with_stock_renamed(value, old, new)
    return renamed
