"""The import preview's grid: a sheet's cells, under the key that each column is read as."""

from itertools import islice

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from tracker.engine.english import printable
from tracker.files.sheets.columns import Column, Layout
from tracker.ui.dialogs.fields import LINE_BREAK
from tracker.ui.imports.choosing import label_of
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Panel, fit

LEFT_OUT = "✗ left out"
HEADER_ROWS = 2
GAP = 2
WIDEST_COLUMN = 22
NARROWEST_CUT_COLUMN = 8
MEASURED_ROWS = 200


def cell_text(row: list[str], at: int) -> str:
    text = row[at] if at < len(row) else ""
    return printable(text[: 10 * WIDEST_COLUMN].replace("\n", LINE_BREAK))


def taken_for(column: Column) -> str:
    return printable(label_of(column.key)) if column.key else LEFT_OUT


class Grid(Panel):
    def __init__(self) -> None:
        super().__init__(more="")
        self.columns: list[Column] = []
        self.rows: list[tuple[int, list[str]]] = []
        self.widths: list[int] = []
        self.at = self.left = self.top = 0
        """The index of the current column, and those of the first column and row in view."""
        self.page = 1

    @property
    def column(self) -> Column:
        return self.columns[self.at]

    def fill(self, layout: Layout) -> None:
        self.columns = layout.columns
        self.rows = list(layout.rows.items())
        headers = [each.header for each in self.columns]
        measured = [headers, *islice(layout.rows.values(), MEASURED_ROWS)]
        self.widths = []
        for at, column in enumerate(self.columns):
            texts = [taken_for(column), *(row[at] for row in measured if at < len(row))]
            self.widths.append(min(WIDEST_COLUMN, max(map(cell_len, texts))))
        self.step_column(0)

    def step_column(self, step: int) -> None:
        self.at = max(0, min(self.at + step, len(self.columns) - 1))

    def widths_in_view(self, room: int) -> dict[int, int]:
        """The width of each column in view, by its index.

        Scrolls to keep the current column in view, and may cut the last column short.
        """
        self.left = min(self.left, self.at)
        while self.left < self.at and self.room_up_to_current() > room:
            self.left += 1
        found: dict[int, int] = {}
        for at in range(self.left, len(self.columns)):
            if found and room - GAP < min(self.widths[at], NARROWEST_CUT_COLUMN):
                break
            found[at] = min(self.widths[at], room - GAP)
            room -= found[at] + GAP
        return found

    def room_up_to_current(self) -> int:
        return sum(width + GAP for width in self.widths[self.left : self.at + 1])

    def draw(self, width: int, height: int, bad_rows: frozenset[int]) -> None:
        self.page = max(1, height - HEADER_ROWS)
        self.top = max(0, min(self.top, len(self.rows) - self.page))
        gutter = len(str(self.rows[-1][0])) + 1 if self.rows else 1
        widths = self.widths_in_view(width - gutter)
        labels, headers = Text(" " * gutter, no_wrap=True), Text(" " * gutter, no_wrap=True)
        for at, cells in widths.items():
            column = self.columns[at]
            style = styles.KEY if column.key else styles.WARNING
            labels.append(" ›" if at == self.at else "  ", styles.KEY)
            labels.append(fit(taken_for(column), cells), style + Style(reverse=at == self.at))
            header = fit(cell_text([column.header or column.letter], 0), cells)
            headers.append(" " * GAP).append(header, styles.QUIET + Style(underline=True))
        lines = [labels, headers]
        for number, row in self.rows[self.top : self.top + self.page]:
            mark, style = ("!", styles.BAD) if number in bad_rows else ("", styles.QUIET)
            line = Text(no_wrap=True).append(f"{mark}{number}".rjust(gutter), style)
            for at, cells in widths.items():
                style = styles.PLAIN if self.columns[at].key else styles.QUIET
                line.append(" " * GAP).append(fit(cell_text(row, at), cells), style)
            lines.append(line)
        self.set(lines, self.title_text(list(widths)))

    def title_text(self, in_view: list[int]) -> str:
        parts = [f"Column {self.column.letter}"]
        if before := in_view[0]:
            parts.append(f"← {before} more")
        if after := len(self.columns) - 1 - in_view[-1]:
            parts.append(f"{after} more →")
        if len(self.rows) > self.page:
            parts.append(f"{self.top + 1:,}-{self.top + self.page:,} of {len(self.rows):,} rows ↕")
        return " · ".join(parts)
