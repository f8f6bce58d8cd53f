"""Turns a file or a paste into sheets."""

import codecs
import re
from dataclasses import dataclass, field
from itertools import islice

from tracker.engine.english import listed, quote
from tracker.engine.errors import Refusal
from tracker.engine.values.names import fold, match
from tracker.files.sheets import delimited, hephaistos, markdown
from tracker.files.sheets.headers import header_word, may_head_names, usual_headers_in
from tracker.files.sheets.rows import LARGEST_FILE_BYTES, MOST_TITLE_ROWS, Sheet
from tracker.files.text_file import decode

ZIP_START, OLD_WORKBOOK_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
JSON_START = re.compile(r'\s*(?:```(?:json)?\s*)?(?:\{\s*["}]|\[\s*[{"\[\]])(?!\w+\]\])')
MOST_SHEETS = 100


@dataclass
class Source:
    name: str
    sheets: list[Sheet]
    encoding: str = ""
    """The encoding that the text was read with, if it isn't Unicode and so may be a wrong guess."""
    hidden_sheets: list[str] = field(default_factory=list)
    """The names of a workbook's hidden sheets, which are not among `sheets`."""

    @property
    def table_indexes(self) -> list[int]:
        """The indexes of the sheets that hold a table, or of all if none seems to."""
        found = [at for at, sheet in enumerate(self.sheets) if holds_a_table(sheet)]
        return found or list(range(len(self.sheets)))

    @property
    def sheet_names(self) -> list[str]:
        """The name to pick each sheet by: its own, or its number if that is blank or not unique."""
        names = [fold(each.name) for each in self.sheets]
        return [
            sheet.name if sheet.name and names.count(fold(sheet.name)) == 1 else str(number)
            for number, sheet in enumerate(self.sheets, 1)
        ]

    def sheet(self, wanted: str = "") -> Sheet:
        """The sheet with the `wanted` name or number.

        A blank gives the one sheet that holds a table, and is refused if several do.
        """
        names = self.sheet_names
        by_number = {str(number): sheet for number, sheet in enumerate(self.sheets, 1)}
        found = (by_number | dict(zip(map(fold, names), self.sheets, strict=True))).get(
            fold(wanted)
        )
        if not wanted and len(tables := self.table_indexes) == 1:
            found = self.sheets[tables[0]]
        if found is None and (hidden := match(wanted, self.hidden_sheets)):
            raise hidden_sheet(hidden)
        if found is None:
            cause = f"there is no sheet {quote(wanted)}" if wanted else "it has several sheets"
            choices = listed(map(quote, names))
            raise Refusal(f"{cause}. Pick {choices} (in a command, with --sheet).")
        if found.problem:
            raise Refusal(found.problem)
        return found

    def encoding_note(self) -> str:
        """A sentence that names a guessed encoding and quotes a cell to check it by, or blank."""
        cells = (cell for sheet in self.sheets for row in sheet.rows.values() for cell in row)
        sample = next((cell for cell in cells if not cell.isascii()), "")
        if not (self.encoding and sample):
            return ""
        return f"It was read as {self.encoding}, which gives {quote(sample)}."


def holds_a_table(sheet: Sheet) -> bool:
    """Whether a sheet seems to hold records, as opposed to prose such as a "Read me"."""
    above_the_last = list(sheet.rows.values())[:-1]
    for row in above_the_last[: MOST_TITLE_ROWS + 1]:
        if usual_headers_in(row) > 1 or any(may_head_names(header_word(cell)) for cell in row):
            return True
    return bool(sheet.problem)


def hidden_sheet(name: str) -> Refusal:
    return Refusal(f"its sheet {quote(name)} is hidden. Show it in the spreadsheet to import it.")


def from_bytes(data: bytes, name: str, encoding: str = "") -> Source:
    if data.startswith(OLD_WORKBOOK_START):
        raise Refusal("it is an old or a locked workbook. Save it as .xlsx, or paste the cells.")
    if data.startswith(ZIP_START):
        from tracker.files.sheets import workbook

        return source_of(name, workbook.read(data))
    text, encoding = decode(data, encoding)
    source = from_text(text, name)
    if not codecs.lookup(encoding).name.startswith("utf"):
        source.encoding = encoding
    return source


def from_text(text: str, name: str) -> Source:
    if len(text) > LARGEST_FILE_BYTES:
        raise Refusal(f"it is too large. The most is {LARGEST_FILE_BYTES // 10**6} MB.")
    # A terminal pastes a line break as a carriage return.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if JSON_START.match(text):
        return source_of(name, [hephaistos.read(text)])
    if delimited.starts_with_a_header(text):
        # A note in one of its cells may hold a Markdown table.
        return source_of(name, [delimited.read(text)])
    tables = list(islice(markdown.tables_in(text), MOST_SHEETS + 1))
    return source_of(name, tables or [delimited.read(text)])


def source_of(name: str, sheets: list[Sheet]) -> Source:
    used = [sheet for sheet in sheets if sheet.rows or sheet.problem]
    hidden = [sheet.name for sheet in sheets if sheet.is_hidden]
    if hidden and not used:
        raise hidden_sheet(hidden[0])
    if not used:
        raise Refusal("it is empty. It needs a header row, and a row for each record.")
    if len(used) > MOST_SHEETS:
        raise Refusal(f"it has too many tables. The most is {MOST_SHEETS}.")
    return Source(name, used, hidden_sheets=hidden)


def is_a_table(text: str, *, is_expected: bool) -> bool:
    """Whether pasted text is a sheet to import, as opposed to chat.

    If a sheet `is_expected`, tabs in most lines are enough, even with no known header.
    """
    if JSON_START.match(text):
        return True
    lines = [line for line in text[: delimited.LONGEST_HEADER].splitlines() if line.strip()]
    if any(markdown.UNDER_THE_HEADER.fullmatch(line) for line in lines[1:]):
        return True
    separator = delimited.separator_in(lines)
    rows = [line.split(separator) for line in lines if separator in line]
    if len(rows) < 2:
        return False
    has_tabs = separator == "\t" and 2 * len(rows) > len(lines)
    return max(map(usual_headers_in, rows)) > 1 or (is_expected and has_tabs)
