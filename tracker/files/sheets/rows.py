"""A sheet as rows of text, whatever it came from, and the limits on its size."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from tracker.engine.errors import Refusal

LARGEST_FILE_BYTES = 5 * 10**6
MOST_ROWS = 5000
MOST_COLUMNS = 200
MOST_TITLE_ROWS = 50
TOO_LARGE = f"it is too large. The most is {MOST_ROWS:,} rows of {MOST_COLUMNS} columns."
NO_VALUE = "#FORMULA"
"""The text put in a workbook's cell whose formula has no saved result."""
SHARED_NUMBER = "#MERGED"
"""The text put in a workbook's cell that is merged with a number above it."""
DASHES = ("-", "–", "—")
NOTHING = ("none", "n/a", "na", "nil", "0")
"""What a sheet says for no time or no parts."""
DIVIDER = re.compile(r"[-=–—: ]*")
"""The joined cells of a row that is empty, or is only a line between other rows."""
Rows = dict[int, list[str]]
"""A sheet's rows that aren't empty, by the row numbers that a spreadsheet shows."""


@dataclass
class Sheet:
    rows: Rows = field(default_factory=dict)
    name: str = ""
    has_decimal_commas: bool = False
    """Whether a comma in a number may be a decimal point, as it is in files with semicolons."""
    lists_all_tools: bool = True
    """Whether an update replaces a character's tools with the sheet's. If not, it adds to them."""
    has_only_bonuses: bool = False
    """Whether the sheet's skill scores are all d20 bonuses, so that none may be read as a Rating.
    """
    bold_rows: set[int] = field(default_factory=set)
    """The numbers of the rows whose first filled cell is bold, as a heading's may be."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    """The indexes, from 0, of the columns that a workbook hides."""
    is_hidden: bool = False
    problem: str = ""
    """Why the sheet can't be read, or blank. The file's other sheets can still be imported."""


def check_row_count(count: int) -> None:
    if count > MOST_ROWS + MOST_TITLE_ROWS:
        raise Refusal(TOO_LARGE)


def rows_from(numbered: Iterable[tuple[int, list[str]]]) -> Rows:
    """Collect numbered rows, trimmed, and without the empty ones and the dividers.

    A sheet past the size limits is refused at once, before the rest of it is read.
    """
    rows: Rows = {}
    for number, row in numbered:
        cells = [cell.strip() for cell in row]
        check_row_count(len(rows))
        if any(cells[MOST_COLUMNS:]):
            raise Refusal(TOO_LARGE)
        if not DIVIDER.fullmatch("".join(cells)):
            rows[number] = cells[:MOST_COLUMNS]
    return rows


def letters(column: int) -> str:
    """The spreadsheet letters for a column's index from 0: A, B, … Z, AA."""
    before = letters(column // 26 - 1) if column >= 26 else ""
    return before + chr(ord("A") + column % 26)
