"""Where a player types a request. Any words will do, since the GM's side reads them."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from tracker.engine.english import printable
from tracker.engine.errors import Refusal, advice_for
from tracker.engine.values.fields import REQUEST_WORDS
from tracker.ui.base import BaseApp
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.keys import KeyBar, declared_keys, hints, key
from tracker.ui.widgets.lines import Lines, set_title


class RequestLine(ModalScreen[None], inherit_bindings=False):
    DEFAULT_CSS = """
    RequestLine { align: center middle; background: $background 50%; }
    RequestLine #box {
        width: 100%; max-width: 100; height: auto; padding: 0 1;
        border: round $primary; background: $background;
        border-title-color: $foreground; border-title-style: bold;
    }
    RequestLine Editor { margin-top: 1; }
    RequestLine Lines { min-height: 3; }
    """
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "send", "Send", show=True),
        key("escape", "close", "Close", show=True),
    ]

    def __init__(
        self,
        send: Callable[[str], None],
        sender: str,
        draft: str,
        then: Callable[[str, str], None],
    ) -> None:
        """On closing, `then` gets the unsent text and a message for the player."""
        super().__init__()
        self.send, self.sender, self.then = send, sender, then
        self.draft = draft
        self.editor = Editor("what your character does, in your own words")
        self.notes = Lines()

    def compose(self) -> ComposeResult:
        box = Vertical(self.editor, self.notes, KeyBar(hints(declared_keys(type(self)))), id="box")
        set_title(box, f"Ask the GM, as {printable(self.sender)}" if self.sender else "Ask the GM")
        yield box

    def on_mount(self) -> None:
        self.editor.value = self.draft
        self.editor.cursor_position = len(self.draft)
        self.set_focus(self.editor)
        self.on_input_changed()

    def is_paste(self, text: str) -> bool:
        return "\n" in text

    def on_input_changed(self) -> None:
        length = len(self.editor.value)
        style = styles.BAD if length > REQUEST_WORDS.limit else styles.QUIET
        self.show(Text(f"{length:,} of {REQUEST_WORDS.limit} characters", style))

    def show(self, note: Text) -> None:
        self.notes.set(["", note])

    def action_send(self) -> None:
        try:
            self.send(self.editor.value)
        except (Refusal, OSError) as error:
            cause = advice_for(error) if isinstance(error, OSError) else str(error)
            self.show(Text(f"! Not sent: {printable(cause)}", styles.BAD))
        else:
            self.close("", "Sent. The answer will be here once the GM publishes it.")

    def action_close(self) -> None:
        self.close(self.editor.value, "")

    def close(self, draft: str, message: str) -> None:
        app = self.app
        if isinstance(app, BaseApp) and app.screen is self:
            app.wait_for(app.pop_screen())
            self.then(draft, message)
