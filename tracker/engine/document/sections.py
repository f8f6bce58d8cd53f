"""The format's version, and the tables that a campaign file may have."""

from typing import Any

from tracker.engine.errors import Problems, Refusal, unknown
from tracker.engine.model import (
    Character,
    Item,
    Named,
    Reminder,
    ScheduleEntry,
    Stock,
    Timed,
)
from tracker.engine.values import fields
from tracker.engine.values.names import keyword

FORMAT = 4
NAMED: dict[str, type[Named]] = {"characters": Character, "items": Item, "stock": Stock}
TIMED: dict[str, type[Timed]] = {"schedule": ScheduleEntry, "reminders": Reminder}
RECORDS = (*NAMED, "jobs")
SECTIONS = ("format", "campaign", "calendar", "rules", *TIMED, *RECORDS, "requests", "log")
Tables = dict[str, Any]


def format_of(document: Tables) -> int:
    """The format version of a file: the current one if it gives none.

    A newer version is refused.
    """
    given = next((value for key, value in document.items() if keyword(key) == "format"), FORMAT)
    try:
        version: int = fields.Integer(1).read(given)
    except Refusal as refusal:
        raise Refusal(refusal.problems, "format") from None
    if version > FORMAT:
        cause = f"the file is in format {version}, and this version reads up to {FORMAT}."
        raise Refusal(f"{cause} Upgrade the tracker.", "format")
    return version


def sections_of(document: Tables, problems: Problems) -> Tables:
    format_of(document)
    tables: Tables = {}
    for key, section in document.items():
        if keyword(key) in tables:
            problems.add("it is given twice. Keep one.", keyword(key))
        elif keyword(key) not in SECTIONS:
            problems.add(unknown("table", key, SECTIONS).problems)
        tables[keyword(key)] = section
    return tables
