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

from tracker.engine.english import printable
from tracker.ui.widgets import styles

Line = str | Text
HANGING_INDENT = 2


class Hanging(Text):
    """A line whose first `indent` cells are a label. The rest wraps beside it."""

    indent = 0


def fit(text: str, width: int, *, right: bool = False) -> str:
    """The text padded or cut to exactly `width` cells, with an ellipsis where it is cut."""
    spare = width - cell_len(text)
    if spare < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * spare + text if right else text + " " * spare


def shortened(text: str, most: int) -> str:
    return fit(text, min(cell_len(text), most))


def prose(text: str) -> Text:
    """Text that wraps as a paragraph, without the hanging indent that `Lines` gives other lines."""
    return Text(text, justify="left")


def stamped(when: str, text: str, style: Style = styles.PLAIN) -> Text:
    return Text.assemble((when, styles.QUIET), "  ", (text, style))


def one_line(text: str) -> str:
    """The text with its white space as single spaces, made safe to print."""
    return printable(" ".join(text.split()))


class Lines(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Lines { height: auto; }"

    def __init__(
        self,
        lines: Iterable[Line] = (),
        *,
        more: str = "…",
        id: str | None = None,
    ) -> None:
        """`more` is the text that replaces the last row when the lines don't fit."""
        super().__init__(id=id)
        self.lines = list(lines)
        self.more = more
        self.wrapped: tuple[int, list[Strip]] | None = None

    def set(self, lines: Iterable[Line]) -> None:
        old = self.wrapped
        self.lines = list(lines)
        self.wrapped = None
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
            found: list[Strip] = []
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
        strips = []
        indent = 0 if text.justify else HANGING_INDENT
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
        width = self.size.width
        strips = self.clipped(self.strips(self.size.width))
        strip = strips[y] if y < len(strips) else Strip([])
        return strip.adjust_cell_length(width).apply_style(self.rich_style).simplify()


class MessageLine(Lines):
    """A dialog's own line for a message, which takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.display = False

    def say(self, text: str, *, problem: bool = False) -> None:
        line = Text(f"! {text}", styles.BAD) if problem else Text(text, styles.GOOD)
        self.set([line] if text else [])
        self.display = bool(text)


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
        """Show the text `more` in the panel's lower border if its lines don't all fit."""
        width, height = self.size
        cut = height and len(self.strips(width)) > height and not self.styles.is_auto_height
        if bool(cut) != bool(self.border_subtitle):
            self.border_subtitle = Content(self.more) if cut else None

    def clipped(self, strips: list[Strip]) -> list[Strip]:
        return strips[: self.size.height]


def set_title(box: Widget, title: str) -> None:
    """Set a widget's border title as plain text, not markup.

    An unchanged title is not repainted.
    """
    if (box.border_title or "") != Content(title).markup:
        box.border_title = Content(title) if title else None


def set_subtitle(box: Widget, text: str) -> None:
    """Set the plain text in a widget's lower border. An unchanged text is not repainted."""
    if (box.border_subtitle or "") != Content(text).markup:
        box.border_subtitle = Content(text) if text else None
