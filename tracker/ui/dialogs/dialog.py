"""The box of every dialog, and the progress dialog."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget

from tracker.actions.subjects import Record, Subject
from tracker.ui.host import HasHost, Host
from tracker.ui.widgets.keys import KeyBar, declared_keys, hints, key
from tracker.ui.widgets.lines import Lines, set_title

WIDEST_BOX = 110
"""The most columns that a dialog's box takes. It must equal `max-width` in Dialog's CSS."""
FRAME_COLUMNS, FRAME_ROWS = 4, 3
PANEL_COLUMNS, PANEL_ROWS = 4, 2
"""The border and padding of a panel inside the box."""
SPINNER = "|/-\\"
TICK_SECONDS = 0.1


class Dialog(HasHost[Host], ModalScreen[None], inherit_bindings=False):
    AUTO_FOCUS = None
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 50%; }
    Dialog #box {
        width: 100%; max-width: 110; height: auto; max-height: 100%;
        padding: 0 1; border: round $primary; background: $background;
        border-title-color: $foreground; border-title-style: bold;
        border-subtitle-color: $warning;
    }
    """
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "close", "Close", show=True)]

    def __init__(self, title: str, about: Iterable[Record] = ()) -> None:
        """The dialog acts only while the records that it is `about` are still there."""
        super().__init__()
        self.heading = title
        self.subjects = [Subject.seen(self.host.view, record) for record in about]
        self.key_bar = KeyBar(hints(declared_keys(type(self))), keep=1)

    @property
    def room(self) -> Size:
        """The largest width and height that the dialog's body can have on this terminal."""
        width, height = self.app.size
        return Size(min(width, WIDEST_BOX) - FRAME_COLUMNS, height - FRAME_ROWS)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.box = Vertical(*self.body(), self.key_bar, id="box")
        set_title(self.box, self.heading)
        yield self.box

    def action_close(self) -> None:
        if self.app.screen is self:
            self.host.wait_for(self.app.pop_screen())


class ProgressDialog(Dialog):
    """A spinner that is shown while a slow action runs, and closes when the action ends."""

    def __init__(self, work: Future[Any], then: Callable[[], object]) -> None:
        super().__init__("Working")
        self.work, self.then = work, then
        self.began = time.monotonic()
        self.text = Lines()
        self.key_bar.hints = []

    def body(self) -> Iterable[Widget]:
        return (self.text,)

    def on_mount(self) -> None:
        self.ticker = self.set_interval(TICK_SECONDS, self.tick)

    def tick(self) -> None:
        waited = time.monotonic() - self.began
        spinner = SPINNER[int(waited / TICK_SECONDS) % len(SPINNER)]
        self.text.set([f"{spinner} {waited + 1:.0f} s. It is saved whole or not at all."])
        if self.work.done():
            self.ticker.stop()
            self.app.call_later(self.finish)

    def finish(self) -> None:
        super().action_close()
        self.then()

    def action_close(self) -> None:
        """Ignore esc, since a running action can't be cancelled. The GM can undo it afterwards."""
