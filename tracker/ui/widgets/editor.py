"""The one-line editor."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input

from tracker.engine.values.fields import UNSAFE


class Editor(Input):
    DEFAULT_CSS = """
    Editor, Editor:focus { background: $primary 25%; text-style: underline; }
    Editor:ansi > .input--cursor, Editor:ansi > .input--selection {
        background: ansi_default; color: ansi_default; text-style: reverse;
    }
    """
    # With priority, like every other key, so that fast typing is applied in the order typed.
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True) for binding in Binding.make_bindings(Input.BINDINGS)
    ]

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False)
        # A blinking cursor would keep sending bytes over an idle connection.
        self.cursor_blink = False
        self.take_paste: Callable[[str], bool] = lambda _: False
        """A hook that gets each paste first, and returns True to keep it out of the editor."""

    def validate_value(self, value: str) -> str:
        return UNSAFE.sub("", value)

    def on_paste(self, event: events.Paste) -> None:
        """Insert pasted text as one line. Textual's own handler would keep only its first line."""
        event.prevent_default()
        event.stop()
        if not self.take_paste(event.text):
            self.replace(" ".join(event.text.split()), *self.selection)
