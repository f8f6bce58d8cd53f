"""Makes .xlsx workbooks for tests."""

import io
import zipfile

import openpyxl
from openpyxl.styles import Font


def workbook(rows, merged=(), formats=None, *, hidden_rows=(), hidden_columns="", bold=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    for number in hidden_rows:
        book.active.row_dimensions[number].hidden = True
    for letter in hidden_columns:
        book.active.column_dimensions[letter].hidden = True
    for cell in bold:
        book.active[cell].font = Font(bold=True)
    return bytes_of(book)


def bytes_of(book):
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def with_sheets(sheets, hidden=()):
    """A workbook that has the rows of `sheets` under their names."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    return bytes_of(book)


def with_xml(data, old, new):
    """The workbook with some of its XML replaced, as another program would have written it."""
    source, changed = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    parts = {name: source.read(name) for name in source.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return changed.getvalue()
