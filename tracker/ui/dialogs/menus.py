"""Dialogs with a menu of actions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from tracker.actions.subjects import GuardedCampaign, Record
from tracker.engine.values.names import fold
from tracker.ui.dialogs.dialog import PANEL_ROWS, Dialog
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.keys import KeyHint, key, key_name
from tracker.ui.widgets.lines import Line, Lines
from tracker.ui.widgets.table import Cell, Column, PanelTable, widest

LEAST_TEXT_ROWS = 10
LEAST_MENU_ROWS = 5


class MenuAction(NamedTuple):
    """One entry in a menu. Pressing its `key`, if it has one, runs it at once."""

    key: str
    label: str
    help: str
    run: Callable[[], object]
    other_words: str = ""
    """Hidden words by which the palette also finds this action."""

    @classmethod
    def of(cls, binding: Binding, run: Callable[[Binding], object]) -> "MenuAction":
        return cls(key_name(binding), binding.description, binding.tooltip, partial(run, binding))


DO_NOTHING = MenuAction("", "Leave it", "", lambda: None)


class Menu(PanelTable[MenuAction], can_focus=False):
    def __init__(self, choose: Callable[[MenuAction], None], title: str = "Actions") -> None:
        super().__init__()
        self.choose, self.heading = choose, title

    def set_actions(self, actions: Sequence[MenuAction]) -> None:
        self.reset()
        keys = widest("", [each.key for each in actions], 6)
        labels = widest("", [f"{each.label} " for each in actions], self.app.size.width // 3)
        self.fill(actions, (keys, labels, Column("", share=1)))

    def cells(self, row: MenuAction) -> Sequence[Cell]:
        if cell_len(row.label) > self.columns[1].width:
            # One long name overflows its column, and doesn't narrow the help of every other row.
            return (row.key, styles.KEY), f"{row.label}  {row.help}".rstrip()
        return (row.key, styles.KEY), row.label, (row.help, styles.QUIET)

    def action_open(self) -> None:
        if self.row:
            self.choose(self.row)


class DetailDialog(Dialog):
    """A dialog with text to read, and under the text a menu of any actions."""

    DEFAULT_CSS = """
    DetailDialog VerticalScroll {
        height: auto; padding: 0 1; scrollbar-size-vertical: 1;
        scrollbar-background: $background; scrollbar-color: $primary;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "accept"),
        key("up,k", "step(-1)"),
        key("down,j", "step(1)"),
        key("pageup", "page(-1)"),
        key("pagedown,space", "page(1)"),
    ]

    def __init__(
        self,
        title: str,
        lines: Iterable[Line],
        actions: Sequence[MenuAction] = (),
        about: Iterable[Record] = (),
    ) -> None:
        super().__init__(title, about)
        self.text = Lines(lines)
        self.actions = actions
        self.menu = Menu(self.choose)
        self.scroller = VerticalScroll(self.text, can_focus=False)
        for number, action in enumerate(actions):
            if action.key:
                self._bindings.bind(action.key, f"pick({number})", priority=True)

    def body(self) -> Iterable[Widget]:
        return (self.scroller, self.menu) if self.actions else (self.scroller,)

    def on_mount(self) -> None:
        self.on_resize()
        if self.actions:
            self.menu.set_actions(self.actions)

    def on_resize(self) -> None:
        width, room = self.room
        needed = len(self.text.strips(width - 2))
        menu = 0
        keys = []
        if self.actions:
            most = max(LEAST_MENU_ROWS, room - min(needed, LEAST_TEXT_ROWS))
            menu = min(len(self.actions) + PANEL_ROWS, most)
            keys.append(KeyHint("enter", "Choose", "enter"))
        if needed > room - menu:
            keys.append(KeyHint("pgup/pgdn", "Scroll", "pagedown"))
        self.menu.styles.height = menu
        self.scroller.styles.max_height = room - menu
        # The text has a blank row above and below it, where there is room.
        blank_rows = 1 if needed + menu + 2 <= room else 0
        self.scroller.styles.margin = blank_rows, 0
        self.key_bar.set([*keys, self.close_hint()])

    def close_hint(self) -> KeyHint:
        return KeyHint("esc", "Close", "escape")

    def choose(self, action: MenuAction) -> None:
        self.action_close()
        if self.subjects and action is not DO_NOTHING:
            app = self.host
            app.attempt(GuardedCampaign(app.opened, self.subjects).revision, lambda _: action.run())
        else:
            action.run()

    def action_pick(self, number: int) -> None:
        self.choose(self.actions[number])

    def action_accept(self) -> None:
        if self.actions:
            self.menu.action_open()
        else:
            self.action_close()

    def action_step(self, rows: int) -> None:
        if self.actions:
            self.menu.action_step(rows)
        else:
            self.scroller.scroll_relative(y=rows, animate=False, immediate=True)

    def action_page(self, pages: int) -> None:
        self.scroller.scroll_relative(
            y=pages * (self.scroller.size.height - 1), animate=False, immediate=True
        )


def matching(actions: Iterable[MenuAction], text: str) -> list[MenuAction]:
    """The actions that contain every word of `text`, with those whose label starts so first."""
    wanted = fold(text)
    words = fold(text).split()

    def has_all(text: str) -> bool:
        return all(word in fold(text) for word in words)

    def rank(action: MenuAction) -> tuple[bool, ...]:
        label = f"{fold(action.label)} "
        return (
            not label.startswith(f"{wanted} "),
            not label.startswith(wanted),
            not has_all(label),
            wanted not in action.other_words.split(),
        )

    found = (each for each in actions if has_all(f"{each.label} {each.help} {each.other_words}"))
    return sorted(found, key=rank)


class Picker(Dialog):
    """A menu that narrows as you type."""

    DEFAULT_CSS = "Picker Menu { height: 65vh; } Picker Editor { margin: 1 1 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "accept", "Choose", show=True),
        key("up", "step(-1)"),
        key("down", "step(1)"),
        key("pageup", "step(-10)"),
        key("pagedown", "step(10)"),
    ]

    def __init__(
        self, title: str, prompt: str, actions: Callable[[str], Iterable[MenuAction]]
    ) -> None:
        super().__init__(title)
        self.actions = actions
        self.editor = Editor(prompt)
        self.menu = Menu(self.choose, "Matches")
        self.menu.empty = "Nothing matches."
        self.listed: str | None = None

    def body(self) -> Iterable[Widget]:
        return self.editor, self.menu

    def on_mount(self) -> None:
        self.set_focus(self.editor)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        text = self.editor.value
        if text != self.listed:
            self.listed = text
            self.menu.set_actions(matching(self.actions(text), text))

    def choose(self, action: MenuAction) -> None:
        self.action_close()
        action.run()

    def action_accept(self) -> None:
        self.on_input_changed()
        self.menu.action_open()

    def action_step(self, rows: int) -> None:
        self.on_input_changed()
        self.menu.action_step(rows)
