"""The log, the ledger, the characters, the stock and the schedule as CSV. These hold the secrets."""

import csv
import io
from collections.abc import Iterable, Iterator

from tracker.engine.model import Campaign, Character, D20Skill
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.model.events import Event
from tracker.engine.secrecy import is_secret_stock
from tracker.engine.values.clock import Context
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import shown
from tracker.text import events as wording

FORMULA_STARTS = tuple("=+-@＝＋－＠")
BYTE_ORDER_MARK = "\ufeff"
"""The mark that starts a saved CSV file. Without it, Excel misreads accents."""

LOG = "line at at_s kind job name who item what die band credits balance secret account stock purse"
LEDGER = "line at at_s credits balance job name who what secret account purse"
CHARACTERS = (
    "name player skill kind focus value trained ranks tech_level education tools retired secret"
    " note gm_note xp credits aliases"
)
STOCK = "name count price note gm_note secret"
SCHEDULE = "text at every until credits stock secret downtime_only purse to"
ONLY_WRITTEN = {LOG: "log", LEDGER: "ledger", SCHEDULE: "schedule"}
"""The tables that can't be imported, by their headers."""

Cells = dict[str, object]


def as_text(value: object) -> object:
    """A value as a CSV cell.

    Text that looks like a formula gets a leading apostrophe, so that a spreadsheet won't run it. A
    flag becomes yes or no.
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"'{value}" if isinstance(value, str) and needs_guard(value) else value


def needs_guard(text: str) -> bool:
    return text.lstrip("'").lstrip().startswith(FORMULA_STARTS)


def from_text(cell: str) -> str:
    """A CSV cell without the apostrophe that `as_text` puts before formula-like text."""
    return cell.removeprefix("'") if needs_guard(cell) else cell


def sheet(columns: str, rows: Iterable[Cells]) -> str:
    text = io.StringIO()
    names = columns.split()
    text.write(",".join(names) + "\n")
    # A spreadsheet may split unquoted text at a semicolon or a tab as well.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([as_text(row.get(name)) for name in names] for row in rows)
    return text.getvalue()


def event_cells(event: Event, context: Context) -> Cells:
    return vars(event) | {
        "line": event.number,
        "job": event.job or None,
        "name": event.job_name,
        "who": event.who_name,
        "item": event.item_name,
        "at": context.moment(event.at, full=True),
        "at_s": event.at,
        "what": wording.line(event),
        "die": event.roll and event.roll.die,
        "band": event.roll and event.roll.band,
        "credits": event.credits or None,
        "purse": (event.purse_name or PARTY_NAME) if event.credits else "",
        "stock": join([f"{each.name}={each.count}" for each in event.stock if each.count]),
    }


def log(events: list[Event], context: Context, *, ledger: bool = False) -> str:
    return sheet(LEDGER if ledger else LOG, (event_cells(event, context) for event in events))


def skill_cells(character: Character) -> Iterator[Cells]:
    for name, skill in character.skills.items():
        if isinstance(skill, D20Skill):
            yield {"skill": name, "kind": "bonus", "value": skill.bonus, "ranks": skill.ranks}
            continue
        yield {
            "skill": name,
            "kind": "rating",
            "value": skill.rating,
            "trained": skill.trained,
            "xp": skill.xp,
        }
        for kind, table in (("speciality", skill.specialities), ("specific", skill.specifics)):
            for focus, value in table.items():
                yield {"skill": name, "kind": kind, "focus": focus, "value": value}


def characters(campaign: Campaign) -> str:
    """The characters as CSV, with a row for each skill, Speciality and Specific."""
    rows = (
        vars(character)
        | {"tools": join(character.tools), "aliases": join(character.aliases)}
        | cells
        for character in campaign.characters.values()
        for cells in list(skill_cells(character)) or [{}]
    )
    return sheet(CHARACTERS, rows)


def stock(campaign: Campaign) -> str:
    """The stock as CSV. Stock that only secret jobs or items name is written as secret."""
    rows = (
        vars(each) | {"secret": is_secret_stock(campaign, each)} for each in campaign.stock.values()
    )
    return sheet(STOCK, rows)


def schedule(campaign: Campaign) -> str:
    context = campaign.context
    return sheet(SCHEDULE, (shown(e, context) | {"credits": e.credits} for e in campaign.schedule))


OF_RECORDS = {"characters": characters, "stock": stock, "schedule": schedule}
