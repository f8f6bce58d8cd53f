"""A sheet as rows of text, whatever it came from, and the limits on its size."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tracker.engine.errors import Refusal

LARGEST_FILE_BYTES = 5 * 10**6
MOST_ROWS = 5000
MOST_COLUMNS = 200
MOST_TITLE_ROWS = 50
TOO_LARGE = f"it is too large. The most is {MOST_ROWS:,} rows of {MOST_COLUMNS} columns."
NO_VALUE = "#FORMULA"
"""Stands for a workbook's formula whose result was never saved."""
SHARED_NUMBER = "#MERGED"
"""Stands for a workbook's number that is merged with the cell above."""
Rows = dict[int, list[str]]
"""The rows that aren't empty, by the numbers that a spreadsheet shows."""


@dataclass
class Sheet:
    rows: Rows = field(default_factory=dict)
    name: str = ""
    has_decimal_commas: bool = False
    """Whether a comma in a number may be a decimal point, as it is in files with semicolons."""
    lists_all_tools: bool = True
    """If not, an update adds the sheet's tools to those that a character has."""
    has_only_bonuses: bool = False
    """Whether its skills are all d20 skills, so that none can stand for a Rating."""
    problem: str = ""
    """Why the sheet can't be read. It holds up no other sheet in the same file."""


def check_row_count(count: int) -> None:
    if count > MOST_ROWS + MOST_TITLE_ROWS:
        raise Refusal(TOO_LARGE)


def rows_from(numbered: Iterable[tuple[int, list[str]]]) -> Rows:
    """Stops at the limits, so that no more of a large source is read."""
    rows: Rows = {}
    for number, row in numbered:
        cells = [cell.strip() for cell in row]
        check_row_count(len(rows))
        if any(cells[MOST_COLUMNS:]):
            raise Refusal(TOO_LARGE)
        if any(cells):
            rows[number] = cells[:MOST_COLUMNS]
    return rows


def letters(column: int) -> str:
    """A column's name in a spreadsheet: A, B, … Z, AA."""
    before = letters(column // 26 - 1) if column >= 26 else ""
    return before + chr(ord("A") + column % 26)
