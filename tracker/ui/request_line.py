"""Where a player types a request. It is checked against the players' view alone."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from tracker.engine.chat.lines import Vocabulary, read_line
from tracker.engine.english import printable
from tracker.engine.errors import Refusal, advice_for
from tracker.engine.values.names import spoken
from tracker.players.view import PublicView
from tracker.ui.base import BaseApp
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyBar, declared_keys, hints, key
from tracker.ui.widgets.line_editor import LineEditor
from tracker.ui.widgets.lines import Lines, set_title

SHAPE = "who, the task, what, how long, with whom"
WIDEST, FRAME_COLUMNS = 100, 4


class RequestLine(ModalScreen[None], inherit_bindings=False):
    DEFAULT_CSS = """
    RequestLine { align: center middle; background: $background 50%; }
    RequestLine #box {
        width: 100%; max-width: 100; height: auto; padding: 0 1;
        border: round $primary; background: $background;
        border-title-color: $foreground; border-title-style: bold;
    }
    RequestLine LineEditor { margin-top: 1; }
    RequestLine Lines { min-height: 5; }
    """
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "send", "Send", show=True),
        key("tab", "complete", "Complete", show=True),
        key("escape", "close", "Close", show=True),
    ]

    def __init__(
        self,
        send: Callable[[str], None],
        sender: str,
        view: PublicView,
        draft: str,
        then: Callable[[str, str], None],
    ) -> None:
        """`then` gets what is left unsent, and what to tell the player."""
        super().__init__()
        self.send, self.sender, self.context, self.then = send, sender, view.context, then
        self.editor, self.draft = LineEditor(view.vocabulary or Vocabulary(), SHAPE), draft
        self.notes = Lines()

    def compose(self) -> ComposeResult:
        box = Vertical(self.editor, self.notes, KeyBar(hints(declared_keys(type(self)))), id="box")
        set_title(
            box, "Ask the GM for a job" + f", as {printable(self.sender)}" * bool(self.sender)
        )
        yield box

    def on_mount(self) -> None:
        self.editor.put(self.draft)
        self.set_focus(self.editor)
        self.on_input_changed()

    def is_paste(self, text: str) -> bool:
        return "\n" in text

    def on_input_changed(self) -> None:
        try:
            values = read_line(self.editor.value, self.editor.known, self.context)
        except Refusal as refusal:
            so_far = f"So far: {refusal}" if self.editor.value.strip() else ""
            self.show(Text(printable(so_far), styles.WARNING))
        else:
            parts = (
                f"{name}: {spoken(text) if name == 'task' else text}"
                for name, text in values.items()
                if name != "name" or "item" not in values
            )
            self.show(Text(" · ".join(parts), styles.GOOD))

    def show(self, reading: Text) -> None:
        width = min(self.app.size.width, WIDEST) - FRAME_COLUMNS
        self.notes.set([self.editor.choices(width), "", reading])

    def action_complete(self) -> None:
        self.editor.complete()

    def action_send(self) -> None:
        try:
            self.send(self.editor.value)
        except (Refusal, OSError) as error:
            cause = advice_for(error) if isinstance(error, OSError) else str(error)
            self.show(Text(f"! Not sent: {printable(cause)}", styles.BAD))
        else:
            self.close("", "Sent. The answer will be under Requests once the GM publishes it.")

    def action_close(self) -> None:
        self.close(self.editor.value, "")

    def close(self, draft: str, message: str) -> None:
        if isinstance(app := self.app, BaseApp) and app.screen is self:
            app.wait_for(app.pop_screen())
            self.then(draft, message)
