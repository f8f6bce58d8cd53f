"""Sentences that tell the GM how a sheet was read: what was guessed, left out or kept secret."""

from collections.abc import Container, Iterable, Mapping

from tracker.engine.edits.wages import wage_entry
from tracker.engine.english import credits_text, listed, quote
from tracker.engine.model import Campaign, Item, Named
from tracker.engine.secrecy import is_secret
from tracker.engine.values.names import title
from tracker.files.sheets.columns import SKILL, Column, Layout
from tracker.files.sheets.importer import gives_usual_kits
from tracker.files.sheets.other_rows import has_one_cell
from tracker.files.sheets.rows import Rows, Sheet
from tracker.files.sheets.sources import Source
from tracker.files.sheets.wages import WAGE
from tracker.text.schedule import repeat_text

MOST_ROWS_NAMED = 5
NEVER_SHOWN = ("gm_note", "secret", "aliases")
"""The keys of the columns that players don't see, hidden or not."""


def notes_on(campaign: Campaign, source: Source, sheet: Sheet, layout: Layout) -> list[str]:
    """The notes that the command and the preview share. `campaign` is as it is before the import."""
    notes = [
        *on_hidden_rows(campaign, layout),
        *on_hidden_columns(layout),
        *on_rows(layout),
        *on_skills(campaign, layout),
        *on_kits(campaign, sheet, layout),
    ]
    if source.hidden_sheets:
        notes.append(f"Left out the hidden {named('sheet', map(quote, source.hidden_sheets))}.")
    return notes


def named(thing: str, names: Iterable[str]) -> str:
    """Things by name, such as `column HP` or `columns HP and Price`."""
    names = list(names)
    plural = "s" if len(names) > 1 else ""
    return f"{thing}{plural} {listed(names, 'and')}"


def columns_text(columns: Iterable[Column]) -> str:
    return named("column", (each.label for each in columns))


def rows_text(layout: Layout, rows: Mapping[int, list[str]]) -> str:
    """Rows by their names and numbers. A row with no name goes by its first filled cell."""
    at = layout.keys.index("name") if "name" in layout.keys else 0
    texts = [
        f"{quote(next(filter(None, [*row[at : at + 1], *row])))} (row {number})"
        for number, row in rows.items()
    ]
    return some_of(texts)


def some_of(texts: list[str]) -> str:
    """The first few texts as a list, with the count of the rest."""
    if len(texts) > MOST_ROWS_NAMED:
        texts = [*texts[:MOST_ROWS_NAMED], f"{len(texts) - MOST_ROWS_NAMED:,} more"]
    return listed(texts, "and")


def on_hidden_rows(campaign: Campaign, layout: Layout) -> list[str]:
    existing = layout.records_in(campaign)
    secret: Rows = {}
    public: Rows = {}
    for number, row in layout.hidden.items():
        if number in existing and not is_secret(campaign, existing[number].id):
            public[number] = row
        else:
            secret[number] = row
    notes = []
    if secret:
        notes.append(f"Hidden in the workbook, and so secret: {rows_text(layout, secret)}.")
    if public:
        notes.append(
            f"Hidden in the workbook, but public already: {rows_text(layout, public)}. "
            "An update takes no public text, skill or purse from a hidden row."
        )
    return notes


def on_hidden_columns(layout: Layout) -> list[str]:
    hidden = [each for each in layout.columns if each.is_hidden]
    notes = []
    if for_gm := [each for each in hidden if each.key == "gm_note"]:
        notes.append(f"The GM's note takes the hidden {columns_text(for_gm)}.")
    if left_out := [each for each in layout.left_out if each.is_hidden]:
        notes.append(f"Left out the hidden {columns_text(left_out)}.")
    if read := [each for each in hidden if each.key and each.key not in NEVER_SHOWN]:
        notes.append(f"Read the hidden {columns_text(read)}, which players may see.")
    return notes


def on_rows(layout: Layout) -> list[str]:
    notes = []
    if layout.skipped:
        notes.append(f"Left out as a heading or a total: {rows_text(layout, layout.skipped)}.")
    if counted := {number: layout.rows[number] for number in layout.counted}:
        notes.append(f"Took the count from the name: {rows_text(layout, counted)}.")
    lone = {
        number: row
        for number, row in layout.rows.items()
        if has_one_cell(row) and number not in counted
    }
    if lone and not all(map(has_one_cell, layout.rows.values())):
        notes.append(
            f"Only one cell is filled in {rows_text(layout, lone)}. End a heading with a colon."
        )
    return notes


def on_skills(campaign: Campaign, layout: Layout) -> list[str]:
    dice = {"rating": "d100", "bonus": "d20"}
    new = [
        f"{title(skill)} ({dice[each.score]})" if each.score else title(skill)
        for each in layout.columns
        if each.key.endswith(SKILL)
        and (skill := each.key.removesuffix(SKILL)) not in campaign.rules.skills
    ]
    return [f"Players will see the new {named('skill', new)}."] if new else []


def on_result(campaign: Campaign, layout: Layout, old_stock: Container[int]) -> list[str]:
    """The notes on what an import has done, from the `campaign` as it is afterwards."""
    records = list({each.id: each for each in layout.records_in(campaign).values()}.values())
    notes = []
    if WAGE in layout.keys:
        notes += on_wages(campaign, records)
    wrecks = [each.name for each in records if isinstance(each, Item) and not each.hp]
    if wrecks:
        are = "is" if len(wrecks) == 1 else "are"
        notes.append(f"At 0 HP, {some_of(wrecks)} {are} destroyed and can't be repaired.")
    new = (each for each in campaign.stock.values() if each.id not in old_stock)
    if first_named := [quote(each.name) for each in new if each.auto_listed]:
        notes.append(f"New stock, with a count of 0: {some_of(first_named)}.")
    return notes


def on_wages(campaign: Campaign, characters: Iterable[Named]) -> list[str]:
    paid = [
        f"{each.name} {credits_text(-entry.credits)} {repeat_text(campaign, entry)}"
        for each in characters
        if (entry := wage_entry(campaign, each.id))
    ]
    return [f"The schedule pays {some_of(paid)}."] if paid else []


def on_kits(campaign: Campaign, sheet: Sheet, layout: Layout) -> list[str]:
    has_skills = any(key.endswith(SKILL) or key == "skill" for key in layout.keys)
    has_new_names = len(layout.records_in(campaign)) < len(layout.rows)
    if has_skills and has_new_names and gives_usual_kits(sheet, layout):
        return ["No column lists tools, so new characters get their skills' usual kits."]
    return []
