"""Adding a file's records to a campaign, and updating those that it has already."""

from collections import Counter
from typing import Any, NamedTuple

from tracker.engine.document.reading import FileReader, place_of_row, value_in
from tracker.engine.document.sections import NAMED, RECORDS, SECTIONS, Tables, sections_of
from tracker.engine.edits import edit, read_value
from tracker.engine.edits.characters import (
    log_new_character,
    recall_character,
    retire_character,
    revise_character,
    usual_kits,
)
from tracker.engine.edits.items import log_new_item, revise_item
from tracker.engine.edits.jobs import log_new_job
from tracker.engine.edits.skills import revise_skill
from tracker.engine.edits.stock import log_new_stock, revise_stock
from tracker.engine.errors import Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D100Skill, Item, Named, Stock
from tracker.engine.model.events import EventKind
from tracker.engine.model.items import is_only_named
from tracker.engine.secrecy import is_secret_stock
from tracker.engine.values import fields
from tracker.engine.values.names import LONGEST_NAME, fold, keyword, singular
from tracker.engine.values.reasons import Why, because


class Counts(NamedTuple):
    """How many records of each kind an import added, and how many it found in the campaign."""

    added: dict[str, int]
    updated: dict[str, int]


def kind_of(record: object) -> str:
    kind = type(record).__name__.lower()
    return "stock line" if kind == "stock" else kind


@edit
def add_file(
    game: GameState,
    document: Tables,
    source: str,
    *,
    update: bool = False,
    gives_kits: bool = False,
) -> Counts:
    """Add a file's characters, items, stock and jobs.

    With `update`, a record whose name exists is changed. With `gives_kits`, new characters get
    their skills' kits as their tools.
    """
    problems = Problems()
    tables = sections_of(document, problems)
    for name in tables:
        if name in SECTIONS and name not in ("format", *RECORDS):
            problems.add(
                "only characters, items, stock and jobs can be added. Take this table out.", name
            )
    updated = []
    for section in NAMED:
        if isinstance(tables.get(section), list):
            existing = records_to_update(game.campaign, section, tables[section], update=update)
            updated += update_records(game, tables, section, existing, f"from {source}", problems)
    listed = set(game.campaign.stock)
    records, jobs = FileReader(game, tables, problems, adding=True).read_records()
    reason = because(Why.IMPORTED, source[:LONGEST_NAME])
    for record in records:
        if isinstance(record, Character):
            if gives_kits:
                record.tools = usual_kits(game.campaign, record)
            log_new_character(game, record, reason)
        elif isinstance(record, Item):
            log_new_item(game, record, reason)
        else:
            log_new_stock(game, record, reason)
    for id in sorted(game.campaign.stock.keys() - listed - {each.id for each in records}):
        game.log(EventKind.ADDED, game.campaign.stock[id], reason=because(Why.FIRST_NAMED))
    for job in jobs:
        log_new_job(game, job, reason)
    return Counts(Counter(map(kind_of, (*records, *jobs))), Counter(map(kind_of, updated)))


def records_to_update(
    campaign: Campaign, section: str, rows: list[Any], *, update: bool
) -> dict[str, Named]:
    """The records that rows may change, by the folded name that such a row has.

    Stock that is only named holds nothing to lose. So a row fills it in even without `update`, and
    the row for `Drive coils` also fills in `drive coil`.
    """
    every = {fold(each.name): each for each in campaign.table_of(NAMED[section]).values()}
    only_named = {name: each for name, each in every.items() if is_only_named(each)}
    names = [fold(str(value_in(row, "name"))) for row in rows]
    unmatched = {singular(name): each for name, each in only_named.items() if name not in names}
    found = dict(every if update else only_named)
    for name in names:
        if name not in every and singular(name) in unmatched:
            found[name] = unmatched.pop(singular(name))
    return found


def update_records(
    game: GameState,
    tables: Tables,
    section: str,
    existing: dict[str, Named],
    reason: str,
    problems: Problems,
) -> list[Named]:
    """Change each `existing` record whose name has a row, and take those rows out of `tables`."""
    new_rows, updated = [], []
    for position, row in enumerate(tables[section], 1):
        # A second row of one name is left for the reader, which refuses it as taken.
        if record := existing.pop(fold(str(value_in(row, "name"))), None):
            updated.append(record)
            with problems.at(place_of_row(section, row, position)):
                revise(game, record, {keyword(key): value for key, value in row.items()}, reason)
        else:
            new_rows.append(row)
    tables[section] = new_rows
    return updated


def with_training(character: Character, skill: str, numbers: dict[str, Any]) -> dict[str, Any]:
    """A skill's imported numbers, with `trained` blank if it is to follow from the new Rating."""
    old = character.skills.get(keyword(skill))
    if isinstance(old, D100Skill) and not old.trained and "trained" not in map(keyword, numbers):
        return numbers | {"trained": ""}
    return numbers


def revise(game: GameState, record: Named, values: dict[str, Any], reason: str) -> None:
    if not is_only_named(record):
        del values["name"]
    if isinstance(record, Character):
        update_character(game, record, values, reason)
    elif isinstance(record, Item):
        revise_item(game, record.id, values, reason)
    else:
        update_stock(game, record, values, reason)


def update_character(game: GameState, old: Character, values: dict[str, Any], reason: str) -> None:
    skills = values.pop("skills", {})
    if not isinstance(skills, dict) or not all(isinstance(each, dict) for each in skills.values()):
        raise Refusal("each skill is a table, such as { rating = 40 }.", "skills")
    retired = read_value(game, "retired", fields.FLAG, values.pop("retired", old.retired))
    revise_character(game, old.id, values, reason)
    for name, numbers in skills.items():
        with refusals_at("skills", name):
            revise_skill(game, old.id, name, with_training(old, name, numbers), reason)
    with refusals_at("retired"):
        if retired and not old.retired:
            retire_character(game, old.id)
        elif old.retired and not retired:
            recall_character(game, old.id)


def update_stock(game: GameState, old: Stock, values: dict[str, Any], reason: str) -> None:
    campaign = game.campaign
    if fields.revised(old, values, campaign.context).secret == is_secret_stock(campaign, old):
        # A mark that changes nothing must not stop the stock's secrecy from following what names it.
        values.pop("secret", None)
    revise_stock(game, old.id, values, reason)
