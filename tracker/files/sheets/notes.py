"""Sentences that tell the GM how a sheet was read: what was guessed, left out or kept secret."""

from collections.abc import Iterable, Mapping

from tracker.engine.english import listed, quote
from tracker.engine.model import Campaign
from tracker.files.sheets.columns import SKILL, Column, Layout
from tracker.files.sheets.importer import gives_usual_kits
from tracker.files.sheets.other_rows import has_one_cell
from tracker.files.sheets.rows import Rows, Sheet
from tracker.files.sheets.sources import Source

MOST_ROWS_NAMED = 5
NEVER_SHOWN = ("gm_note", "secret", "aliases")
"""The keys of the columns that players don't see, hidden or not."""


def notes_on(campaign: Campaign, source: Source, sheet: Sheet, layout: Layout) -> list[str]:
    """The notes that the command and the preview share. `campaign` is as it is before the import."""
    notes = [
        *on_hidden_rows(campaign, layout),
        *on_hidden_columns(layout),
        *on_rows(layout),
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
    if len(texts) > MOST_ROWS_NAMED:
        texts[MOST_ROWS_NAMED:] = [f"{len(texts) - MOST_ROWS_NAMED:,} more"]
    return listed(texts, "and")


def on_hidden_rows(campaign: Campaign, layout: Layout) -> list[str]:
    existing = layout.records_in(campaign)
    secret: Rows = {}
    public: Rows = {}
    for number, row in layout.hidden.items():
        if number in existing and not campaign.is_secret(None, existing[number].id):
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


def on_kits(campaign: Campaign, sheet: Sheet, layout: Layout) -> list[str]:
    has_skills = any(key.endswith(SKILL) or key == "skill" for key in layout.keys)
    has_new_names = len(layout.records_in(campaign)) < len(layout.rows)
    if has_skills and has_new_names and gives_usual_kits(sheet, layout):
        return ["No column lists tools, so new characters get their skills' usual kits."]
    return []
