"""The sheets of an .xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any
from xml.etree import ElementTree

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from tracker.engine.errors import Refusal
from tracker.files.sheets.cells import duration_text
from tracker.files.sheets.other_rows import has_one_cell
from tracker.files.sheets.rows import (
    MOST_COLUMNS,
    NO_VALUE,
    SHARED_NUMBER,
    TOO_LARGE,
    Rows,
    Sheet,
    rows_from,
)

LARGEST_UNPACKED_BYTES = 20 * 10**6
MOST_CELLS = 2 * 10**6
"""The most cells read from a workbook, empty ones too, since a small file can claim billions."""
MOST_TAGS = 10**6
"""The most XML tags in a workbook, since openpyxl takes memory for each. A cell has about four."""
MOST_TAGS_IN_A_ROW = 10**5
ROW_TAG = re.compile(rb"[<:]row\b")
STRICT_NAMESPACE = b"purl.oclc.org/ooxml/spreadsheetml"
WORKBOOK_PART = "xl/workbook.xml"
ESCAPED_SPACE = re.compile(r"_x000[9AaDd]_")
"""A tab or a line break as Excel saves it, which openpyxl leaves escaped."""
NOT_CALCULATED = re.compile(rb"fullCalcOnLoad=.(?:1|true)")
LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\\.')
NUMBER = re.compile(r"-?[\d.]+")


def read(data: bytes) -> list[Sheet]:
    """The sheets of an .xlsx file's bytes. A damaged or oversized workbook is refused."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        refuse_large(archive)
        refuse_other_formats(archive)
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
                for data_only in (True, False)
            )
            return list(WorkbookReader(archive).sheets(values, formulas))
    except Refusal:
        raise
    except Exception:
        # A damaged file makes openpyxl raise whatever its XML or zip reader raises.
        raise Refusal(
            "it is not an .xlsx workbook, or is damaged. Paste the cells instead."
        ) from None


def refuse_large(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if sum(each.file_size for each in parts) > LARGEST_UNPACKED_BYTES:
        most = LARGEST_UNPACKED_BYTES // 10**6
        raise Refusal(f"it is too large. The most is {most} MB once it is unpacked.")
    tags = 0
    for part in parts:
        # A read with no size would unpack all of a part that understates its own.
        with archive.open(part) as file:
            xml = file.read(part.file_size)
        tags += xml.count(b"<")
        if b"sheetData" in xml and tags <= MOST_TAGS:
            longest_row = max(row.count(b"<") for row in ROW_TAG.split(xml))
            if longest_row > MOST_TAGS_IN_A_ROW:
                raise Refusal(TOO_LARGE)
    if tags > MOST_TAGS:
        raise Refusal("it is too large, with all of its sheets. Paste the cells instead.")


def refuse_other_formats(archive: zipfile.ZipFile) -> None:
    """Refuse .ods, .xlsb, .numbers and Strict Open XML, which are zip files too."""
    if WORKBOOK_PART not in archive.namelist() or STRICT_NAMESPACE in archive.read(WORKBOOK_PART):
        raise Refusal(
            "it is in a format that can't be read. "
            "Save it as an ordinary .xlsx workbook, or paste the cells."
        )


class SheetFormat:
    """A sheet's merged cells and what it hides, which openpyxl's read-only mode doesn't give.

    A filter and a collapsed group set the same `hidden` mark as hiding by hand does.
    """

    def __init__(self, xml: bytes) -> None:
        self.merged: list[CellRange] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        number = 0
        for _, element in ElementTree.iterparse(io.BytesIO(xml)):
            tag, given = element.tag.rpartition("}")[2], element.attrib
            if tag == "row":
                number = int(float(given.get("r", number + 1)))
                if is_hidden(given, "ht"):
                    self.hidden_rows.add(number)
            elif tag == "col" and is_hidden(given, "width"):
                last = min(int(given["max"]), MOST_COLUMNS)
                self.hidden_columns.update(range(max(int(given["min"]) - 1, 0), last))
            elif tag == "mergeCell":
                self.merged.append(CellRange(given["ref"]))
            element.clear()


def is_hidden(attributes: dict[str, str], size: str) -> bool:
    """Whether a row or a column is marked as hidden, or its `size` attribute is 0."""
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


class WorkbookReader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        # A program that can't calculate saves 0 for each formula, and asks Excel to do the work.
        self.has_results = not NOT_CALCULATED.search(archive.read(WORKBOOK_PART))
        self.cells_read = 0

    def sheets(self, values: Any, formulas: Any) -> Iterator[Sheet]:
        for with_values, with_formulas in zip(values.worksheets, formulas.worksheets, strict=True):
            if with_values.sheet_state != "visible":
                yield Sheet(name=with_values.title, is_hidden=True)
                continue
            try:
                yield self.sheet(with_values, with_formulas)
            except Refusal as refusal:
                yield Sheet(name=with_values.title, problem=str(refusal))

    def sheet(self, values: Any, formulas: Any) -> Sheet:
        sheet = Sheet(name=values.title)
        sheet.rows = rows_from(self.rows(values, formulas, sheet.bold_rows))
        found = SheetFormat(self.archive.read(values._worksheet_path))
        sheet.hidden_rows, sheet.hidden_columns = found.hidden_rows, found.hidden_columns
        self.spread_merged_cells(found.merged, sheet.rows)
        return sheet

    def rows(
        self, values: Any, formulas: Any, bold_rows: set[int]
    ) -> Iterator[tuple[int, list[str]]]:
        """Each row's number and text. The numbers of those that start in bold go in `bold_rows`."""
        # Some programs write a wrong size for the sheet, which would cut its rows short.
        values.reset_dimensions()
        formulas.reset_dimensions()
        for number, (row, formula_row) in enumerate(
            zip(values.rows, formulas.rows, strict=True), 1
        ):
            self.count_cells(max(1, len(row)))
            if starts_in_bold(row):
                bold_rows.add(number)
            if row:
                yield number, list(map(self.text_at, row, formula_row))

    def count_cells(self, count: int) -> None:
        self.cells_read += count
        if self.cells_read > MOST_CELLS:
            raise Refusal(TOO_LARGE)

    def text_at(self, cell: Any, formula: Any) -> str:
        lacks_result = cell.value is None or (cell.value == 0 and not self.has_results)
        if formula.data_type == "f" and cell.data_type == "n" and lacks_result:
            return NO_VALUE
        return text_of(cell)

    def spread_merged_cells(self, ranges: list[CellRange], rows: Rows) -> None:
        """Copy each merged cell's text into the rows that it spans, in `rows`.

        A cell merged across a whole row is marked as a heading, and a merged number is not copied
        but marked.
        """
        width = max(
            (at + 1 for row in rows.values() for at, cell in enumerate(row) if cell), default=0
        )
        for merged in ranges:
            first, at = rows.get(merged.min_row, []), merged.min_col - 1
            if at >= len(first) or not first[at]:
                continue
            if has_one_cell(first) and at + 1 < width <= merged.max_col:
                first[at] = first[at].removesuffix(":") + ":"
                continue
            below = range(merged.min_row + 1, merged.max_row + 1)
            self.count_cells(len(below))
            for row in filter(None, map(rows.get, below)):
                row.extend([""] * (at + 1 - len(row)))
                row[at] = SHARED_NUMBER if NUMBER.fullmatch(first[at]) else first[at]


def starts_in_bold(row: Any) -> bool:
    first = next((cell for cell in row if cell.value is not None), None)
    return bool(first and first.has_style and first.font.bold)


def text_of(cell: Any) -> str:
    """A cell as the spreadsheet shows it, but with no rounding or unit."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        is_percentage = "%" in LITERAL_IN_FORMAT.sub("", cell.number_format)
        return f"{value * 100:.15g}%" if is_percentage else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        sign = "-" if value < timedelta() else ""
        return sign + duration_text(*divmod(minutes, 60), seconds)
    text = ESCAPED_SPACE.sub(lambda found: unescape(found[0]), str(value))
    return text.replace("\r\n", "\n").replace("\r", "\n")
