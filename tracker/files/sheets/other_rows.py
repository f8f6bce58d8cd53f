"""The rows under a header that hold no record: the headings of sections, and totals."""

import re
from collections.abc import Sequence

from tracker.engine.values.names import LONGEST_NAME, fold
from tracker.files.sheets.rows import Rows

TOTAL = re.compile(
    r"sum|(?:.+ )?(?:sub-?)?totals?"
    r"(?: \(.*\)| (?:value|weight|bulk|cost|price|items|credits|gold|wealth|cargo|hp))?"
)
MARKED_HEADING = re.compile(r".*:|[-=–—*#]{2,}.*|[-=–—] .* [-=–—]")
LONGEST_ABBREVIATION = 4
NOT_VALUES = ("", "name", "note", "gm_note")


def has_one_cell(row: list[str]) -> bool:
    return sum(map(bool, row)) == 1


def has_values(row: list[str], keys: Sequence[str]) -> bool:
    """Whether a row gives more than a name and notes. `keys` says what each column is read as."""
    return any(cell and key not in NOT_VALUES for key, cell in zip(keys, row, strict=False))


def headings_and_totals(rows: Rows, keys: Sequence[str], bold_rows: set[int]) -> Rows:
    """The rows of a sheet that are totals or section headings, and so hold no record.

    A heading is marked as in "Weapons:", or is bold where the records aren't, and has at most a
    note beside it. A name in capitals is a heading only if it is alone in its row.
    """
    names_at = keys.index("name")
    names = {number: "".join(row[names_at : names_at + 1]) for number, row in rows.items()}
    record_names = [names[number] for number, row in rows.items() if not has_one_cell(row)]
    capitals_stand_out = not all(name.isupper() for name in record_names)
    with_values = {number for number, row in rows.items() if has_values(row, keys)}
    bold_stands_out = bool(with_values - bold_rows)
    found = {}
    for number, row in rows.items():
        label = (names[number] or next(filter(None, row)))[:LONGEST_NAME]
        is_marked = MARKED_HEADING.fullmatch(label) or (bold_stands_out and number in bold_rows)
        if has_one_cell(row):
            is_heading = is_marked or (capitals_stand_out and is_in_capitals(label))
        else:
            is_heading = is_marked and number not in with_values
        if is_heading or TOTAL.fullmatch(fold(label).rstrip(":")):
            found[number] = row
    return found


def is_in_capitals(label: str) -> bool:
    return label.isupper() and len(label) > LONGEST_ABBREVIATION
