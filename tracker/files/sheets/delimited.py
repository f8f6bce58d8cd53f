"""Cells between tabs, semicolons or commas: a CSV file, or cells that are pasted."""

import csv
from collections.abc import Iterator

from tracker.engine.errors import Refusal
from tracker.files.sheets.headers import usual_headers_in
from tracker.files.sheets.rows import MOST_TITLE_ROWS, Sheet, rows_from
from tracker.files.spreadsheet import from_text

SEPARATORS = "\t;,"
LONGEST_HEADER = 5000
CODE_FENCE = "```"


def separator_in(lines: list[str]) -> str:
    """The separator between cells in these lines: a tab, a semicolon or a comma.

    The one that gives the most known headers wins, or failing that, the one that most lines have.
    """
    top = [line[:LONGEST_HEADER] for line in lines[: MOST_TITLE_ROWS + 2]]

    def evidence(separator: str) -> tuple[int, int]:
        rows = [line.split(separator) for line in top if separator in line]
        return max(map(usual_headers_in, rows), default=0), len(rows)

    best = max(SEPARATORS, key=evidence)
    has_one_column = not evidence(best)[0] and any(usual_headers_in([line]) for line in top[:1])
    return "\t" if has_one_column else best


def numbered_rows(
    lines: list[str], separator: str, *, quotes: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            # A table that was copied from a chat may be in a code fence.
            if any(row) and not (len(row) == 1 and row[0].startswith(CODE_FENCE)):
                yield number, [from_text(cell.strip()) if cell else "" for cell in row]
    except csv.Error:
        cause = 'a cell is too long, or a quote (") is out of place. Save the sheet as CSV again.'
        raise Refusal(cause, f"row {number + 1}") from None


def read(text: str) -> Sheet:
    lines = [f"{line}\n" for line in text.split("\n")]
    separator = separator_in(lines)
    try:
        rows = rows_from(numbered_rows(lines, separator, quotes=True))
    except Refusal:
        if separator != "\t":
            raise
        # A spreadsheet's clipboard leaves a cell such as `"Big" gun` unquoted.
        rows = rows_from(numbered_rows(lines, separator, quotes=False))
    return Sheet(rows, has_decimal_commas=separator == ";")
