"""The sheets of an .xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl

from tracker.engine.errors import Refusal
from tracker.files.sheets.rows import NO_VALUE, TOO_LARGE, Sheet, rows_from

LARGEST_UNPACKED_BYTES = 20 * 10**6
MOST_CELLS = 2 * 10**6
"""Empty cells count too, since a small file can claim billions of them."""


def read(data: bytes) -> list[Sheet]:
    """The sheets that aren't hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(each.file_size for each in archive.infolist())
        if unpacked > LARGEST_UNPACKED_BYTES:
            most = LARGEST_UNPACKED_BYTES // 10**6
            raise Refusal(f"it is too large. The most is {most} MB once it is unpacked.")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
                for data_only in (True, False)
            )
            return list(WorkbookReader().sheets(values, formulas))
    except Refusal:
        raise
    except Exception:
        # A damaged file makes openpyxl raise whatever its XML or zip reader raises.
        raise Refusal(
            "it is not an .xlsx workbook, or is damaged. Paste the cells instead."
        ) from None


class WorkbookReader:
    def __init__(self) -> None:
        self.cells_read = 0

    def sheets(self, values: Any, formulas: Any) -> Iterator[Sheet]:
        for with_values, with_formulas in zip(values.worksheets, formulas.worksheets, strict=True):
            if with_values.sheet_state != "visible":
                continue
            try:
                yield Sheet(rows_from(self.rows(with_values, with_formulas)), with_values.title)
            except Refusal as refusal:
                yield Sheet(name=with_values.title, problem=str(refusal))

    def rows(self, values: Any, formulas: Any) -> Iterator[tuple[int, list[str]]]:
        # Some programs write a wrong size for the sheet, which would cut its rows short.
        values.reset_dimensions()
        formulas.reset_dimensions()
        for number, (row, formula_row) in enumerate(
            zip(values.rows, formulas.rows, strict=True), 1
        ):
            self.cells_read += max(1, len(row))
            if self.cells_read > MOST_CELLS:
                raise Refusal(TOO_LARGE)
            yield number, list(map(text_of, row, formula_row))


def text_of(cell: Any, formula: Any) -> str:
    """A cell as the spreadsheet shows it, but with no rounding or unit."""
    value = cell.value
    if value is None:
        return NO_VALUE if formula.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
