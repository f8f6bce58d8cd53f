"""Adding a sheet, pasted cells or a campaign file's records to a campaign, as one undo step."""

import re
from pathlib import Path
from typing import NamedTuple

from tracker.actions.opened import OpenCampaign, Report, View, game_of
from tracker.engine.document.sections import Tables
from tracker.engine.edits.imports import add_file
from tracker.engine.edits.wages import PeriodNeeded as PeriodNeeded
from tracker.engine.english import counted, listed, printable, quote
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.files import campaign_file
from tracker.files.sheets import importer, sources
from tracker.files.sheets.columns import Choices, layout_of
from tracker.files.sheets.notes import columns_text, named, notes_on, on_result
from tracker.files.sheets.rows import LARGEST_FILE_BYTES
from tracker.files.sheets.sources import Source
from tracker.files.text_file import read_bytes
from tracker.store.records import UnitOfWork

SHEET_ENDINGS = (".csv", ".tsv", ".md", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
TOML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*+)*+(?:\[\[? *[a-z]|[\w.]+ *=)", re.IGNORECASE
)


class CampaignFile(NamedTuple):
    name: str
    tables: Tables


class Imported(NamedTuple):
    added: dict[str, int]
    updated: dict[str, int]
    left_out: tuple[str, ...] = ()
    """The headers of the columns that were not read."""
    notes: tuple[str, ...] = ()
    """Sentences for the GM on how the sheet was read, such as the rows that were left out."""
    results: tuple[str, ...] = ()
    """Sentences for the GM on what follows from the sheet, such as the wages that will be paid."""
    possible_skills: tuple[str, ...] = ()
    """Those of `left_out` that hold numbers as a skill's column would."""


def load(path: Path, encoding: str = "") -> Source | CampaignFile:
    """Read a file to import: as a campaign file if it is TOML, and otherwise as sheets."""
    name = "standard input" if str(path) == "-" else printable(path.name)
    ending = path.suffix.lower()
    is_sheet = ending in SHEET_ENDINGS
    data = read_bytes(path, LARGEST_FILE_BYTES if is_sheet else campaign_file.LARGEST_FILE_BYTES)
    is_json = data.lstrip()[:1] == b"{"
    if not is_sheet and (TOML_START.match(data) or (ending == ".toml" and not is_json)):
        return CampaignFile(name, campaign_file.parse(data, path))
    with refusals_at(name):
        if len(data) > LARGEST_FILE_BYTES:
            raise Refusal(f"it is too large. The most is {LARGEST_FILE_BYTES // 10**6} MB.")
        return sources.from_bytes(data, name, encoding)


def from_paste(text: str) -> Source:
    return sources.from_text(text, "the paste")


def counts_text(counts: dict[str, int]) -> str:
    return listed((counted(number, thing) for thing, number in counts.items()), "and")


def add(
    opened: OpenCampaign, given: Source | CampaignFile, choices: Choices, *, dry_run: bool = False
) -> Report[Imported]:
    with opened.transaction() if dry_run else opened.writing() as db:
        unit = UnitOfWork(db)
        game = game_of(unit)
        if isinstance(given, Source):
            imported = add_sheet(game, given, choices)
        elif choices.sheet or choices.table or choices.columns:
            raise Refusal(
                "it is a campaign file, which has no sheets or columns to pick.", given.name
            )
        else:
            imported = Imported(*add_file(game, given.tables, given.name, update=choices.update))
        done = [
            f"{verb} {counts_text(counts)}"
            for verb, counts in (("imported", imported.added), ("updated", imported.updated))
            if counts
        ]
        if not done:
            raise Refusal("it holds no characters, items, stock or jobs.", given.name)
        summary = f"{listed(done, 'and').capitalize()} from {given.name}"
        if dry_run:
            return Report(summary, View(game.campaign, 0), imported, game.events)
        return opened.save(unit, game, summary, imported)


def add_sheet(game: GameState, source: Source, choices: Choices) -> Imported:
    with refusals_at(source.name):
        sheet = source.sheet(choices.sheet)
        layout = layout_of(game.campaign, sheet, choices)
    notes = [*notes_on(game.campaign, source, sheet, layout), source.encoding_note()]
    if visible := [each for each in layout.left_out if not each.is_hidden]:
        notes.insert(0, f"Left out the {columns_text(visible)}.")
    if not choices.sheet and len(source.sheets) > 1:
        names = zip(source.sheet_names, source.sheets, strict=True)
        others = named("sheet", (quote(name) for name, each in names if each is not sheet))
        notes.append(f"Found no table in the {others}.")
    old_stock = set(game.campaign.stock)
    counts = importer.add_sheet(game, sheet, layout, source.name, choices)
    left_out = tuple(each.label for each in layout.left_out)
    results = tuple(on_result(game.campaign, layout, old_stock))
    numbers = tuple(each.label for each in layout.possible_skills if not each.is_hidden)
    return Imported(*counts, left_out, tuple(filter(None, notes)), results, numbers)
