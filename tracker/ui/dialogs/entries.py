"""A field's text as rows of cells, and the cell that is being typed in."""

from tracker.engine.errors import Refusal
from tracker.engine.values.comma_lists import join, split
from tracker.ui.dialogs.fields import FormField


def pair_of(text: str) -> tuple[str, str]:
    """The two cells of `name=value`."""
    name, value = text.rpartition("=")[::2] if "=" in text else (text, "")
    return name.strip(), value.strip()


def rows_of(field: FormField, text: str) -> list[list[str]]:
    """A row for each entry: its name, and in a table its value. Other fields have one row."""
    if not field.rows:
        return [[*pair_of(text)] if field.second else [text]]
    try:
        parts = split(text, field.options) or ([text] if text.strip() else [])
    except Refusal:
        # Too long to be a list. Saving says so.
        parts = [text]
    if not field.second:
        return [[part] for part in parts] or [[""]]
    return [[*pair_of(part)] for part in parts] or [["", ""]]


class Entries:
    """The cells of the current field."""

    def __init__(self, field: FormField, text: str, row: int = 0) -> None:
        """A row past the last is a new, blank one; -1 is the last."""
        self.rows, self.column = rows_of(field, text), 0
        self.whole = {cells[0] for cells in self.rows}
        """Names in which a comma doesn't start another entry."""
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
        """The field's value, or that of its first rows. A row with no name is left out."""
        if not field.rows:
            return "=".join(self.rows[0]) if any(self.rows[0][1:]) else self.name
        parts = []
        for cells in self.rows[:count]:
            if (name := cells[0]).strip():
                part = "=".join(filter(None, cells))
                is_whole = name in self.whole or name in field.options
                parts.append(join([part], field.options) if is_whole and part != "none" else part)
        return ", ".join(parts)

    def rows_in(self, field: FormField, count: int) -> int:
        """How many entries the first rows hold, once blank rows go and typed commas split."""
        text = self.text(field, count)
        return len(rows_of(field, text)) if text else 0
