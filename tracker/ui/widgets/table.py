"""A table that draws only its visible rows, so that its size costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key
from tracker.ui.widgets.lines import fit, set_subtitle, set_title

Row = TypeVar("Row")
Cell = str | tuple[str, Style] | Text
UNLIMITED = 10**9
WIDE_FROM = 120
"""The terminal width from which a tab's detail is beside its lists and not under them."""


class Column(NamedTuple):
    title: str
    width: int = 0
    share: int = 0
    """The column's weight when the table's spare width is shared out."""
    right: bool = False
    most: int = UNLIMITED
    """The column's greatest width, which keeps the next column near on a wide screen."""


def widest(title: str, texts: Sequence[str], most: int, *, right: bool = False) -> Column:
    """A column as wide as its contents, up to a limit."""
    return Column(title, min(most, max(map(cell_len, (title, *texts)))), right=right)


class Table(ScrollView, Generic[Row], can_focus=True, inherit_bindings=False):
    """A table with a cursor, which draws only its visible rows.

    A subclass gives each row's cells. A row's last cell takes any columns that are left.
    """

    ALLOW_SELECT = False
    DEFAULT_CSS = "Table { overflow: hidden auto; scrollbar-size-vertical: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up,k", "step(-1)"),
        key("down,j", "step(1)"),
        key("pageup", "page(-1)"),
        key("pagedown", "page(1)"),
        key("home", f"step(-{UNLIMITED})"),
        key("end", f"step({UNLIMITED})"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self.columns: Sequence[Column] = ()
        self.empty = ""

    def cells(self, row: Row) -> Sequence[Cell]:
        raise NotImplementedError

    def identity(self, row: Row) -> Hashable:
        """A value that identifies a row, so that the cursor stays on it when the rows are reloaded."""
        return row

    def moved(self) -> None:
        """Called when the cursor is placed on a row, or the table gains the focus."""

    def action_open(self) -> None:
        """Open the current row, on enter or a click. A subclass says what that does."""

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def header_rows(self) -> int:
        return 1

    @property
    def page(self) -> int:
        return max(1, self.size.height - self.header_rows)

    @property
    def visible_rows(self) -> Sequence[Row]:
        return self.rows[self.scroll_offset.y : self.scroll_offset.y + self.page]

    @property
    def shows_cursor(self) -> bool:
        return self.screen.focused is self or not self.can_focus

    def fill(self, rows: Sequence[Row], columns: Sequence[Column]) -> None:
        before = None if self.row is None else self.identity(self.row)
        self.rows, self.columns = rows, columns
        self.virtual_size = Size(1, len(rows) + self.header_rows)
        if not self.point_at(lambda row: self.identity(row) == before):
            self.go_to(self.cursor)
        self.repaint()

    def repaint(self) -> None:
        self.refresh()
        # Textual leaves a repaint pending if a layout comes with it, and the next key would send it.
        self.call_after_refresh(self.refresh, Region())

    def reset(self, cursor: int = 0) -> None:
        """Empty the table for another list, so that the cursor won't look for its old row."""
        self.rows = ()
        self.cursor = cursor

    def point_at(self, wanted: Callable[[Row], Any]) -> bool:
        found = next((index for index, row in enumerate(self.rows) if wanted(row)), None)
        if found is not None:
            self.go_to(found)
        return found is not None

    def go_to(self, index: int) -> None:
        before = self.cursor
        self.cursor = max(0, min(index, len(self.rows) - 1))
        self.refresh_line(before + self.header_rows)
        self.refresh_line(self.cursor + self.header_rows)
        self.keep_cursor_in_view()
        self.moved()

    def keep_cursor_in_view(self) -> None:
        # The table scrolls half a page at a time, so that most keys repaint only two rows.
        if self.size.height and not 0 <= self.cursor - self.scroll_offset.y < self.page:
            self.scroll_to(
                y=self.cursor - self.page // 2, animate=False, immediate=True, force=True
            )

    def action_step(self, rows: int) -> None:
        self.go_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.go_to(self.cursor + pages * self.page)

    def on_resize(self) -> None:
        self.keep_cursor_in_view()
        self.repaint()

    def on_focus(self) -> None:
        self.moved()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y < self.header_rows:
            return
        index = self.scroll_offset.y + at.y - self.header_rows
        if index < len(self.rows):
            self.go_to(index)
            if event.chain > 1 or not self.can_focus:
                self.action_open()

    def widths(self) -> list[int]:
        taken = sum(column.width + 1 for column in self.columns)
        spare = max(0, self.scrollable_content_region.width - taken)
        shares = sum(column.share for column in self.columns) or 1
        return [min(each.most, each.width + spare * each.share // shares) for each in self.columns]

    def segments(self, cells: Sequence[Cell], style: Style | None) -> list[Segment]:
        widths = self.widths()
        found: list[Segment] = []
        left = self.scrollable_content_region.width
        for number, (cell, column, width) in enumerate(
            zip(cells, self.columns, widths, strict=False), 1
        ):
            if number == len(cells) and not column.right:
                width = left - 1
            if isinstance(cell, Text) and not style:
                text = Text(" ") + cell
                text.truncate(width + 1, overflow="ellipsis", pad=True)
                found += Segment.apply_style(text.render(self.app.console), styles.PLAIN)
            else:
                words, own = cell if isinstance(cell, tuple) else (str(cell), styles.PLAIN)
                found.append(Segment(" " + fit(words, width, right=column.right), style or own))
            left -= width + 1
        return [*found, Segment(" " * max(0, left), style)]

    def render_line(self, y: int) -> Strip:
        y -= self.header_rows
        width = self.scrollable_content_region.width
        index = self.scroll_offset.y + y
        if y < 0:
            segments = self.segments([column.title for column in self.columns], styles.QUIET)
        elif index < len(self.rows):
            here = index == self.cursor and self.shows_cursor
            segments = self.segments(self.cells(self.rows[index]), styles.CURSOR if here else None)
        else:
            segments = [Segment(" " + fit(self.empty, width - 1), styles.QUIET)] if y == 0 else []
        return Strip(segments).adjust_cell_length(width).apply_style(self.rich_style).simplify()


class PanelTable(Table[Row]):
    """A table in a rounded box. Its title is `heading`, or else `TITLE`, and is lit in focus."""

    TITLE: ClassVar[str] = ""
    heading: str | None = None
    footnote = ""
    DEFAULT_CSS = """
    PanelTable {
        height: 1fr; background: $background; border: round $foreground 25%;
        border-title-color: $foreground; border-title-style: bold;
        scrollbar-size-vertical: 0; border-subtitle-color: $foreground 60%;
    }
    PanelTable:ansi { border: round ansi_default; border-subtitle-color: ansi_default; }
    PanelTable:focus {
        border: round $primary; border-title-color: $primary; border-title-style: bold reverse;
    }
    """

    @property
    def header_rows(self) -> int:
        return 1 if any(column.title for column in self.columns) else 0

    def fill(self, rows: Sequence[Row], columns: Sequence[Column]) -> None:
        set_title(self, self.heading or self.TITLE)
        super().fill(rows, columns)
        self.tell_rows()

    def tell_rows(self) -> None:
        """Show the footnote in the lower border, with the number of rows if they don't all fit.

        A scrollbar would add a tenth to the bytes that scrolling sends.
        """
        cut = self.size.height and self.page < len(self.rows)
        rows = f"{len(self.rows):,} rows ↕" if cut else ""
        set_subtitle(self, " · ".join(filter(None, (self.footnote, rows))))

    def on_resize(self) -> None:
        self.tell_rows()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        # Only the rows are repainted. Textual's own method would send the borders and the header
        # too.
        self.refresh(Region(0, self.header_rows, self.size.width, self.page))
