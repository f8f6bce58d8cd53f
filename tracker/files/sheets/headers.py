"""What a column's header means in each table."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from tracker.engine.document.sections import NAMED
from tracker.engine.model import Order
from tracker.engine.values import fields
from tracker.engine.values.names import keyword
from tracker.text.labels import LABELS

TABLES: dict[str, type] = {**NAMED, "jobs": Order}
ANY_TABLE = {
    "gm_note": "notes, gm notes, note gm, notes gm, description, comment, comments, remarks",
    "secret": "hidden, gm only",
}
OTHER_HEADERS = {
    "characters": {
        "retired": "retired",
        "player": "player name, played by",
        "credits": "money, cash, purse, gp, gold",
        "aliases": "alias, handle, nickname",
    },
    "items": {
        "hp": (
            "current hp, hp current, cur hp, hp cur, hp now, hp current/max, hp cur/max, "
            "hit points, current hit points, hit points current"
        ),
        "max_hp": (
            "hp max, maximum hp, hp maximum, total hp, hp total, full hp, "
            "max hit points, hit points max, hit points maximum"
        ),
        "value": "price, cost",
        "group": "ship",
        "level": "lvl, item level",
        "repair_time": (
            "time to repair, time to fix, fix time, repair days, days to repair, days to fix, "
            "repair hours, hours to repair, hours to fix, repair time hrs, repair time weeks"
        ),
        "repair_uses": (
            "parts required, required parts, needed parts, repair parts, parts to repair, "
            "parts to fix, spares needed, materials needed"
        ),
    },
    "stock": {
        "count": "qty, quantity, amount, on hand, in stock",
        "price": (
            "unit price, price each, price per unit, unit cost, cost each, cost per unit, "
            "unit value, value each, value per unit"
        ),
    },
    "jobs": {"who": "worker, character"},
}
OTHER_NAMES = {
    "characters": ("character", "character_name", "pc"),
    "items": ("item", "item_name", "system", "component"),
    "stock": ("item", "item_name", "stock"),
    "jobs": ("job", "job_name"),
}
"""For each table, the headers that are read as Name in a sheet that has no Name column."""
NAME_HEADERS = frozenset({"name"}.union(*OTHER_NAMES.values()))
UNIT_IN_BRACKETS = re.compile(r"(.+?)\s*[(\[]([^()\[\]]*)[)\]]")
PLAIN_UNIT = re.compile(
    r"(?:in )?(?:cr\.?|creds?|credits?|gp|[$€£¥₡])?[ ,/]*(?:each|ea\.?|(?:per )?unit)?"
    r"|units|pcs|kg|lbs?|tons?|tonnes|hp|pts|points|d20|d100|int|dex|wis|y/n|yes/no"
    r"|h|hours|days",
    re.IGNORECASE,
)
"""A unit in brackets that can be dropped from a header, as in "Price (cr)".

Other words in brackets may change the meaning, as in "Value (MCr)", "HP (%)" or "Note (GM)".
"""


def header_word(header: str) -> str:
    """A header spelt as a key, without a plain unit or a closing mark: `Max HP:` gives `max_hp`.

    A usual header may lack its spaces, as in `ItemName`.
    """
    text = unicodedata.normalize("NFKC", header[:200]).strip(' "\n').rstrip("?:*.")
    if with_unit := UNIT_IN_BRACKETS.fullmatch(text):
        name, unit = with_unit.groups()
        text = name if PLAIN_UNIT.fullmatch(unit.strip()) else f"{name} {unit}"
    word = keyword(text)
    return headers_without_spaces().get(word, word)


@cache
def usual_keys(table: str) -> dict[str, str]:
    """The field of `table` for each known header: its key, its label or another usual word."""
    keys = fields.editable(TABLES[table])
    found = {keyword(LABELS[key]): key for key in keys if key in LABELS}
    for key, headers in (ANY_TABLE | OTHER_HEADERS[table]).items():
        found |= dict.fromkeys(map(keyword, headers.split(", ")), key)
    return found | {key: key for key in keys}


@cache
def usual_headers() -> frozenset[str]:
    return frozenset(word for table in TABLES for word in (*usual_keys(table), *OTHER_NAMES[table]))


@cache
def headers_without_spaces() -> dict[str, str]:
    return {word.replace("_", ""): word for word in usual_headers()}


def may_head_names(word: str) -> bool:
    """Whether a header, spelt as a key, may stand above the names in some table."""
    return word in NAME_HEADERS or word.endswith("_name")


def usual_headers_in(row: Iterable[str]) -> int:
    return len(usual_headers().intersection(map(header_word, row)))
