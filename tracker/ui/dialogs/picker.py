"""A list that narrows as you type."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from tracker.engine.names import fold
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.sheet import Offer, Offers
from tracker.ui.keys import key
from tracker.ui.widgets.editor import Editor


def matching(offers: Iterable[Offer], text: str) -> list[Offer]:
    """Those that hold every word: first labels that start so, whole words before parts."""
    wanted, words = fold(text), fold(text).split()

    def has_all(text: str) -> bool:
        return all(word in fold(text) for word in words)

    def rank(offer: Offer) -> tuple[bool, bool, bool]:
        label = f"{fold(offer.label)} "
        return not label.startswith(f"{wanted} "), not label.startswith(wanted), not has_all(label)

    return sorted((each for each in offers if has_all(f"{each.label} {each.help}")), key=rank)


class Picker(Dialog):
    DEFAULT_CSS = "Picker Offers { height: 70vh; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "accept", "Choose", show=True),
        key("up", "step(-1)"),
        key("down", "step(1)"),
        key("pageup", "step(-10)"),
        key("pagedown", "step(10)"),
    ]

    def __init__(self, title: str, prompt: str, offers: Callable[[str], Iterable[Offer]]) -> None:
        super().__init__(title)
        self.offers, self.editor, self.menu = offers, Editor(prompt), Offers(self.choose)
        self.menu.empty = "Nothing matches."
        self.listed: str | None = None

    def body(self) -> Iterable[Widget]:
        return self.editor, self.menu

    def on_mount(self) -> None:
        self.set_focus(self.editor)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self.listed != (text := self.editor.value):
            self.listed = text
            self.menu.offer(matching(self.offers(text), text))

    def choose(self, offer: Offer) -> None:
        self.action_close()
        offer.run()

    def action_accept(self) -> None:
        self.on_input_changed()
        self.menu.action_open()

    def action_step(self, rows: int) -> None:
        self.on_input_changed()
        self.menu.action_step(rows)
