"""A field's text as rows of cells, and the cell that is being typed in."""

from tracker.engine.errors import Refusal
from tracker.engine.values.comma_lists import join, split
from tracker.ui.dialogs.fields import FormField


def pair_of(text: str) -> tuple[str, str]:
    """The two cells of `name=value`."""
    name, value = text.rpartition("=")[::2] if "=" in text else (text, "")
    return name.strip(), value.strip()


def rows_of(field: FormField, text: str) -> list[list[str]]:
    """A field's text as rows of cells: a row for each entry, with its name and any second cell.

    A field that is not a list or a table has one row.
    """
    if not field.rows:
        return [[*pair_of(text)] if field.second else [text]]
    try:
        parts = split(text, field.options)
        if not parts and text.strip():
            parts = [text]
    except Refusal:
        # The text is too long to be a list, which the form reports on saving.
        parts = [text]
    if not field.second:
        return [[part] for part in parts] or [[""]]
    return [[*pair_of(part)] for part in parts] or [["", ""]]


class Entries:
    """The cells of the form field that is being edited, and which of them has the cursor."""

    def __init__(self, field: FormField, text: str, row: int = 0) -> None:
        """Put the cursor on `row`. One past the end adds a blank row, and -1 is the last row."""
        self.rows = rows_of(field, text)
        self.column = 0
        self.whole = {cells[0] for cells in self.rows}
        """The names that the field opened with. A comma inside one doesn't start another entry."""
        if row >= len(self.rows) and self.rows[-1][0]:
            self.rows.append([""] * len(self.rows[0]))
        self.row = min(row, len(self.rows) - 1) % len(self.rows)

    @property
    def name(self) -> str:
        return self.rows[self.row][0]

    @property
    def cell(self) -> str:
        return self.rows[self.row][self.column]

    def put(self, text: str) -> None:
        self.rows[self.row][self.column] = text

    def text(self, field: FormField, count: int | None = None) -> str:
        """The cells as the field's text, from the first `count` rows or all.

        Nameless rows are dropped.
        """
        if not field.rows:
            return "=".join(self.rows[0]) if any(self.rows[0][1:]) else self.name
        parts = []
        for cells in self.rows[:count]:
            name = cells[0]
            if name.strip():
                part = "=".join(filter(None, cells))
                is_whole = name in self.whole or name in field.options
                parts.append(join([part], field.options) if is_whole and part != "none" else part)
        return ", ".join(parts)

    def rows_in(self, field: FormField, count: int) -> int:
        """The number of entries that the first `count` rows hold.

        Blank rows don't count, and a typed comma starts another entry.
        """
        text = self.text(field, count)
        return len(rows_of(field, text)) if text else 0
