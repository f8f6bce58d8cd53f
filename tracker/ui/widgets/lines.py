"""Wrapped lines of text that repaint only where they change."""

from collections.abc import Iterable
from itertools import chain, repeat, zip_longest

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tracker.ui.widgets import styles

Line = str | Text
HANGING_INDENT = 2


class Hanging(Text):
    """A line whose first `indent` cells are a label. The rest wraps beside it."""

    indent = 0


def fit(text: str, width: int, *, right: bool = False) -> str:
    """Exactly so many cells wide, with an ellipsis where it is cut."""
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare


def shortened(text: str, most: int) -> str:
    return fit(text, min(cell_len(text), most))


def prose(text: str) -> Text:
    """A paragraph. Any other line that wraps is indented, like an entry in a list."""
    return Text(text, justify="left")


def stamped(when: str, text: str, style: Style = styles.PLAIN) -> Text:
    return Text.assemble((when, styles.QUIET), "  ", (text, style))


def rule(title: str, width: int) -> list[Segment]:
    """A dividing line with a title in it."""
    label = f" {shortened(title, width - 4)} " if title else ""
    tail = "─" * (width - 1 - cell_len(label))
    return [Segment("─", styles.QUIET), Segment(label, styles.STRONG), Segment(tail, styles.QUIET)]


class Lines(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Lines { height: auto; }"

    def __init__(
        self,
        lines: Iterable[Line] = (),
        *,
        title: str | None = None,
        more: str = "…",
        id: str | None = None,
    ) -> None:
        """`more` takes the last row when the lines don't fit."""
        super().__init__(id=id)
        self.lines, self.title, self.more = list(lines), title, more
        self.wrapped: tuple[int, list[Strip]] | None = None

    def set(self, lines: Iterable[Line], title: str | None = None) -> None:
        old = self.wrapped
        self.lines, self.title, self.wrapped = list(lines), title, None
        # A widget on a tab that was hidden has no size yet, so it can't tell which rows changed.
        if old is None or not self.size.height:
            self.refresh(layout=True)
            return
        width, before = old
        after = self.strips(width)
        if len(before) != len(after) and self.styles.is_auto_height:
            self.refresh(layout=True)
        for y, (was, now) in enumerate(zip_longest(self.clipped(before), self.clipped(after))):
            if was != now:
                self.refresh(Region(0, y, width, 1))

    def strips(self, width: int) -> list[Strip]:
        if self.wrapped is None or self.wrapped[0] != width:
            found = [] if self.title is None else [Strip(rule(self.title, width))]
            for line in self.lines:
                found += self.wrap(Text(line) if isinstance(line, str) else line, width)
            self.wrapped = width, found
        return self.wrapped[1]

    def wrap(self, text: Text, width: int) -> list[Strip]:
        console = self.app.console
        style = console.get_style(text.style)
        fits = text.cell_len <= width and "\n" not in text.plain
        if fits or text.no_wrap or width <= HANGING_INDENT:
            return [Strip(Segment.apply_style(text.render(console), style))]
        if isinstance(text, Hanging) and text.indent < width // 2:
            margins = chain([text[: text.indent]], repeat(Text(" " * text.indent)))
            parts = text[text.indent :].wrap(console, width - text.indent)
            rows = (margin + part for margin, part in zip(margins, parts, strict=False))
            return [Strip(Segment.apply_style(row.render(console), style)) for row in rows]
        strips, indent = [], 0 if text.justify else HANGING_INDENT
        for number, part in enumerate(text.wrap(console, width - indent)):
            margin = Segment(" " * indent if number else "")
            strips.append(Strip([margin, *Segment.apply_style(part.render(console), style)]))
        return strips

    def clipped(self, strips: list[Strip]) -> list[Strip]:
        height = self.size.height
        if len(strips) <= height or height < 2:
            return strips
        return [*strips[: height - 1], Strip([Segment(self.more, styles.QUIET)])]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.strips(width))

    def render_line(self, y: int) -> Strip:
        width, strips = self.size.width, self.clipped(self.strips(self.size.width))
        strip = strips[y] if y < len(strips) else Strip([])
        return strip.adjust_cell_length(width).apply_style(self.rich_style).simplify()


class Panel(Lines):
    """Lines in a rounded box, with the title in its border."""

    DEFAULT_CSS = """
    Panel {
        padding: 0 1; border: round $foreground 25%;
        border-title-color: $foreground; border-title-style: bold;
        border-subtitle-color: $foreground 60%;
    }
    Panel:ansi { border: round ansi_default; border-subtitle-color: ansi_default; }
    """

    def __init__(
        self, lines: Iterable[Line] = (), *, title: str = "", more: str = "…", id: str | None = None
    ) -> None:
        super().__init__(lines, more=more, id=id)
        set_title(self, title)

    def set(self, lines: Iterable[Line], title: str | None = None) -> None:
        super().set(lines)
        if title is not None:
            set_title(self, title)
        self.note_overflow()

    def on_resize(self) -> None:
        self.note_overflow()

    def note_overflow(self) -> None:
        """`more` goes in the lower border, where it takes no row."""
        width, height = self.size
        cut = height and len(self.strips(width)) > height and not self.styles.is_auto_height
        if bool(cut) != bool(self.border_subtitle):
            self.border_subtitle = Content(self.more) if cut else None

    def clipped(self, strips: list[Strip]) -> list[Strip]:
        return strips[: self.size.height]


def set_title(box: Widget, title: str) -> None:
    """As text and not markup, and with no repaint if it is the same."""
    if (box.border_title or "") != Content(title).markup:
        box.border_title = Content(title) if title else None
