"""The box that every dialog stands in."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget

from tracker.ui.keys import declared_keys, hints, key
from tracker.ui.node import InTracker
from tracker.ui.widgets.bar import Bar

WIDEST_BOX = 110
"""As in the style below."""
FRAME_COLUMNS, FRAME_ROWS = 4, 3


class Dialog(InTracker, ModalScreen[None], inherit_bindings=False):
    AUTO_FOCUS = None
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 50%; }
    Dialog #box {
        width: 100%; max-width: 110; height: auto; max-height: 100%;
        padding: 0 1; border: round $primary; background: $background;
        border-title-color: $foreground; border-title-style: bold;
    }
    """
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "close", "Close", show=True)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title
        self.key_bar = Bar(hints(declared_keys(type(self))), keep=1)

    @property
    def room(self) -> Size:
        """The most that the body can have."""
        width, height = self.app.size
        return Size(min(width, WIDEST_BOX) - FRAME_COLUMNS, height - FRAME_ROWS)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), self.key_bar, id="box")
        box.border_title = Text(self.heading)
        yield box

    def action_close(self) -> None:
        if self.app.screen is self:
            self.tracker.expect(self.app.pop_screen())
