"""Cells between tabs, semicolons or commas: a CSV file, or cells that are pasted."""

import csv
import re
from collections.abc import Iterator

from tracker.engine.errors import Refusal
from tracker.engine.values.comma_lists import in_quotes
from tracker.files.sheets.headers import usual_headers_in
from tracker.files.sheets.rows import MOST_TITLE_ROWS, Sheet, rows_from
from tracker.files.spreadsheet import from_text

SEPARATORS = "\t;,"
LONGEST_HEADER = 5000
CODE_FENCE = "```"
STARTS_WITH_A_QUOTE = re.compile(
    r'(?<![^\t\n]) *+(?:(?P<quoted>"(?:[^"]++|"")*+") *+(?![^\t\n])|(?P<bare>"[^\t\n]*))'
)
"""A cell between tabs that starts with a quotation mark: a `quoted` cell, or else `bare` text."""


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


def with_quotes_escaped(text: str) -> str:
    """Cells between tabs, with quotes put around each cell such as `"Big" gun`.

    A spreadsheet's clipboard quotes only the cells that hold a line break or a tab.
    """
    return STARTS_WITH_A_QUOTE.sub(lambda cell: cell["quoted"] or in_quotes(cell["bare"]), text)


def numbered_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = (f"{line}\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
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
    separator = separator_in(text.split("\n"))
    if separator == "\t":
        text = with_quotes_escaped(text)
    return Sheet(rows_from(numbered_rows(text, separator)), has_decimal_commas=separator == ";")


def starts_with_a_header(text: str) -> bool:
    """Whether the first line is a header between separators, and not a part of a Markdown text."""
    line = text[:LONGEST_HEADER].partition("\n")[0]
    return "|" not in line and usual_headers_in(line.split(separator_in([line]))) > 2
