"""One line of labelled keys that can also be clicked: the tabs, and the key bar."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tracker.ui import styles

GAP = 2


class Hint(NamedTuple):
    name: str
    label: str
    key: str = ""
    """What a click presses."""
    current: bool = False

    @property
    def width(self) -> int:
        return cell_len(f"{self.name} {self.label}")


def numbered(tabs: Sequence[str], current: int) -> list[Hint]:
    return [Hint(str(n), tab, str(n), n == current + 1) for n, tab in enumerate(tabs, 1)]


class Bar(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, hints: Sequence[Hint] = (), *, keep: int = 0, id: str | None = None) -> None:
        """Where there is no room for all, the last `keep` stay and those before them give way."""
        super().__init__(id=id)
        self.hints, self.keep = list(hints), keep

    def set(self, hints: Sequence[Hint]) -> None:
        if self.hints != list(hints):
            self.hints = list(hints)
            self.refresh()

    def placed(self) -> list[tuple[int, Hint]]:
        hints, width = list(self.hints), self.size.width

        # The gap after the last hint needs no room.
        def fits() -> bool:
            return sum(hint.width + GAP for hint in hints) <= width + GAP

        while 0 < self.keep < len(hints) and not fits():
            del hints[-self.keep - 1]
        gap = GAP if fits() else 1
        found, x = [], 0
        for hint in hints:
            found.append((x, hint))
            x += hint.width + gap
        return found

    def render_line(self, y: int) -> Strip:
        segments, end = [], 0
        for x, hint in self.placed():
            chosen = styles.CURSOR + styles.STRONG if hint.current else None
            segments += [
                Segment(" " * (x - end)),
                Segment(hint.name, chosen or styles.KEY),
                Segment(f" {hint.label}", chosen),
            ]
            end = x + hint.width
        strip = Strip(segments).adjust_cell_length(self.size.width)
        return strip.apply_style(self.rich_style).simplify()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        for x, hint in self.placed():
            if at and hint.key and x <= at.x < x + hint.width:
                self.app.simulate_key(hint.key)
