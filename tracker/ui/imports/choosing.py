"""The GM's choices of sheet, table and columns for an import, and the layout that they give."""

from collections import defaultdict
from collections.abc import Sequence

from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Named
from tracker.engine.model.items import is_only_named
from tracker.engine.values.names import title
from tracker.files.sheets.columns import (
    RANKS,
    SKILL,
    Choices,
    Column,
    Layout,
    layout_of,
    possible_keys,
)
from tracker.files.sheets.headers import TABLES
from tracker.files.sheets.sources import Source
from tracker.text.labels import LABELS


def label_of(key: str) -> str:
    return LABELS.get(key) or title(key)


class SheetChoices:
    """The GM's choices in the import preview: the sheet, its table, and each column's key.

    The choices are remembered for each sheet and table, so going back to one loses nothing.
    """

    def __init__(self, source: Source, likely_tables: Sequence[str]) -> None:
        """A sheet that fits several tables takes the one in `likely_tables`, if just one is."""
        self.source, self.likely_tables = source, likely_tables
        self.sheet_index = source.table_indexes[0]
        self.wants_update = False
        self.wage_every = ""
        self.tables: dict[int, str] = {}
        self.columns: defaultdict[tuple[int, str], dict[str, str]] = defaultdict(dict)

    @property
    def sheet_name(self) -> str:
        return self.source.sheet_names[self.sheet_index]

    @property
    def choices(self) -> Choices:
        table = self.tables.get(self.sheet_index, "")
        columns = dict(self.columns[self.sheet_index, table])
        update = self.wants_update and table != "jobs"
        return Choices(self.sheet_name, table, columns, update, self.wage_every)

    def layout(self, campaign: Campaign) -> Layout:
        """The current sheet's layout under the GM's choices.

        The table is remembered once it is known, so that changing a column can't change the table.
        """
        sheet = self.source.sheet(self.sheet_name)
        layout = layout_of(campaign, sheet, self.choices)
        tied = [layout.table, *layout.rivals]
        likely = [table for table in tied if table in self.likely_tables]
        if not layout.rivals:
            self.pick_table(layout.table)
        elif len(likely) == 1:
            self.pick_table(likely[0])
            return layout_of(campaign, sheet, self.choices)
        return layout

    def step_sheet(self, step: int) -> None:
        self.sheet_index = (self.sheet_index + step) % len(self.source.sheets)

    def pick_table(self, table: str) -> None:
        self.tables[self.sheet_index] = table

    def next_table(self, layout: Layout) -> None:
        tables = list(TABLES)
        step = 0 if layout.rivals else 1
        self.pick_table(tables[(tables.index(layout.table) + step) % len(tables)])

    def take_for(self, campaign: Campaign, layout: Layout, column: Column, key: str) -> None:
        """Read `column` as `key`, and leave out any other column that had that key.

        A column of ranks is left out too if its skill no longer has a column.
        """
        keys = {each.letter: "" if each.key == key else each.key for each in layout.columns}
        keys[column.letter] = key
        for letter, each in keys.items():
            if each.endswith(RANKS) and each.removesuffix(RANKS) + SKILL not in keys.values():
                keys[letter] = ""
        place = self.sheet_index, layout.table
        before = self.columns[place]
        # Every column is named, so that no other takes a new meaning from this change.
        self.columns[place] = {f"#{letter}": each for letter, each in keys.items()}
        try:
            self.layout(campaign)
        except Refusal:
            self.columns[place] = before
            raise


def keys_to_offer(campaign: Campaign, layout: Layout, column: Column) -> list[str]:
    """The keys that `column` may be read as.

    They include the ranks of each skill that another column has, unless that skill is rolled on a
    d100.
    """
    keys = [key for key in possible_keys(campaign, layout.table) if not key.endswith(RANKS)]
    for other in layout.columns:
        if other is not column and other.key.endswith(SKILL):
            skill = other.key.removesuffix(SKILL)
            rule = campaign.rules.skills.get(skill)
            if rule is None or rule.sides == 20:
                keys.append(skill + RANKS)
    return keys


def records_named(campaign: Campaign, layout: Layout) -> list[Named]:
    """The campaign's records whose names the sheet has, in the sheet's order."""
    by_id = {each.id: each for each in layout.records_in(campaign).values()}
    return list(by_id.values())


def names_taken(campaign: Campaign, layout: Layout) -> int:
    """How many of the sheet's names are refused unless updating is on."""
    records = records_named(campaign, layout)
    return sum(not is_only_named(each) for each in records)
