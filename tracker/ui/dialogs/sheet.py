"""Text to read, and perhaps a few things to do about it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from tracker.ui import styles
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.keys import key, key_name
from tracker.ui.widgets.bar import Hint
from tracker.ui.widgets.lines import Line, Lines
from tracker.ui.widgets.table import Cell, Column, Table, widest

LEAST_TEXT_ROWS = 10


class Offer(NamedTuple):
    """Something to do. Its key, if it has one, does it at once."""

    key: str
    label: str
    help: str
    run: Callable[[], object]

    @classmethod
    def of(cls, binding: Binding, run: Callable[[Binding], object]) -> "Offer":
        return cls(key_name(binding), binding.description, binding.tooltip, partial(run, binding))


LEAVE_IT = Offer("", "Leave it", "", lambda: None)


class Offers(Table[Offer], can_focus=False):
    def __init__(self, choose: Callable[[Offer], None]) -> None:
        super().__init__()
        self.choose, self.heading = choose, ""

    def offer(self, offers: Sequence[Offer]) -> None:
        self.start_afresh()
        keys = widest("", [each.key for each in offers], 6)
        labels = widest("", [f"{each.label} " for each in offers], self.app.size.width // 3)
        self.fill(offers, (keys, labels, Column("", share=1)))

    def cells(self, row: Offer) -> Sequence[Cell]:
        if cell_len(row.label) > self.columns[1].width:
            # One long name runs on, and doesn't squeeze the help of every other row.
            return (row.key, styles.KEY), f"{row.label}  {row.help}".rstrip()
        return (row.key, styles.KEY), row.label, (row.help, styles.QUIET)

    def action_open(self) -> None:
        if self.row:
            self.choose(self.row)


class Sheet(Dialog):
    DEFAULT_CSS = "Sheet VerticalScroll { height: auto; scrollbar-size-vertical: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "accept"),
        key("up,k", "step(-1)"),
        key("down,j", "step(1)"),
        key("pageup", "page(-1)"),
        key("pagedown,space", "page(1)"),
    ]

    def __init__(self, title: str, lines: Iterable[Line], offers: Sequence[Offer] = ()) -> None:
        super().__init__(title)
        self.text, self.offers, self.menu = Lines(lines), offers, Offers(self.choose)
        self.scroller = VerticalScroll(self.text, can_focus=False)
        for number, offer in enumerate(offers):
            if offer.key:
                self._bindings.bind(offer.key, f"pick({number})", priority=True)

    def body(self) -> Iterable[Widget]:
        return (self.scroller, self.menu) if self.offers else (self.scroller,)

    def on_mount(self) -> None:
        self.on_resize()
        if self.offers:
            self.menu.offer(self.offers)

    def on_resize(self) -> None:
        width, room = self.room
        needed, menu, keys = len(self.text.strips(width)), 0, []
        if self.offers:
            menu = min(len(self.offers) + 1, max(4, room - min(needed, LEAST_TEXT_ROWS)))
            keys.append(Hint("enter", "Choose", "enter"))
        if needed > room - menu:
            keys.append(Hint("pgup/pgdn", "Scroll", "pagedown"))
        self.menu.styles.height, self.scroller.styles.max_height = menu, room - menu
        self.key_bar.set([*keys, self.way_out()])

    def way_out(self) -> Hint:
        return Hint("esc", "Close", "escape")

    def choose(self, offer: Offer) -> None:
        self.action_close()
        offer.run()

    def action_pick(self, number: int) -> None:
        self.choose(self.offers[number])

    def action_accept(self) -> None:
        if self.offers:
            self.menu.action_open()
        else:
            self.action_close()

    def action_step(self, rows: int) -> None:
        if self.offers:
            self.menu.action_step(rows)
        else:
            self.scroller.scroll_relative(y=rows, animate=False, immediate=True)

    def action_page(self, pages: int) -> None:
        self.scroller.scroll_relative(
            y=pages * (self.scroller.size.height - 1), animate=False, immediate=True
        )
