"""The rows under a header that hold no record: the headings of sections, and totals."""

import re

from tracker.engine.values.names import LONGEST_NAME, fold
from tracker.files.sheets.rows import Rows

TOTAL = re.compile(
    r"sum|(?:.+ )?(?:sub-?)?totals?"
    r"(?: \(.*\)| (?:value|weight|bulk|cost|price|items|credits|gold|wealth|cargo|hp))?"
)
MARKED_HEADING = re.compile(r".*:|[-=–—*#]{2,}.*|[-=–—] .* [-=–—]")
LONGEST_ABBREVIATION = 4


def has_one_cell(row: list[str]) -> bool:
    return sum(map(bool, row)) == 1


def headings_and_totals(rows: Rows, names_at: int) -> Rows:
    """The rows of a sheet that are totals or section headings, and so hold no record.

    A heading is alone in its row, and is marked as in "Weapons:" or is in capitals. `names_at` is
    the index of the Name column.
    """
    names = {number: "".join(row[names_at : names_at + 1]) for number, row in rows.items()}
    record_names = [names[number] for number, row in rows.items() if not has_one_cell(row)]
    capitals_stand_out = not all(name.isupper() for name in record_names)
    found = {}
    for number, row in rows.items():
        label = (names[number] or next(filter(None, row)))[:LONGEST_NAME]
        is_in_capitals = label.isupper() and len(label) > LONGEST_ABBREVIATION
        is_marked = MARKED_HEADING.fullmatch(label) or (is_in_capitals and capitals_stand_out)
        if TOTAL.fullmatch(fold(label).rstrip(":")) or (is_marked and has_one_cell(row)):
            found[number] = row
    return found
