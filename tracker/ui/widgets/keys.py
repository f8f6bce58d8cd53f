"""A key is declared once. The key bar, help, menus and the palette all read the declaration."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.keys import key_to_character
from textual.strip import Strip
from textual.widget import Widget

from tracker.ui.widgets import styles

NAMES = {"escape": "esc", "slash": "/", "plus": "+", "minus": "-", "left": "←", "right": "→"}
GAP = 2
DEFAULT_KEYS: dict[str, str] = {}
"""Each action's default keys, by action id, for the classes that have been imported so far."""
USER_KEYS: dict[str, str] = {}
"""The keys that the user's preferences set in place of the defaults, by action id."""


class KeyHint(NamedTuple):
    name: str
    label: str
    key: str = ""
    """Textual's name for the key that a click on this hint presses."""
    current: bool = False

    @property
    def width(self) -> int:
        return cell_len(f"{self.name} {self.label}")


def key(
    keys: str,
    action: str,
    label: str = "",
    tooltip: str = "",
    *,
    show: bool = False,
) -> Binding:
    """Declare a key's binding.

    `show` puts the key in the key bar, and a key with no label is left out of help. Every binding
    has priority, which makes Textual act on it before it reads the next key.
    """
    return Binding(keys, action, label, show=show, tooltip=tooltip, priority=True)


def name_keys(owner: type, prefix: str = "") -> None:
    """Give ids such as `job.new` to a class's own labelled keys, so that they can be remapped."""
    bindings = vars(owner).get("BINDINGS", [])
    for index, binding in enumerate(bindings):
        if binding.description and binding.key != "enter":
            action = "_".join(re.findall(r"\w+", binding.action.removeprefix("app.")))
            id = f"{prefix}.{action}" if prefix else action
            bindings[index] = replace(binding, id=id)
            DEFAULT_KEYS[id] = binding.key


def shown(keys: str) -> str:
    """The first of a binding's comma-separated keys as a user would write it: "/" for "slash"."""
    first = keys.split(",")[0]
    character = key_to_character(first) or ""
    if first in NAMES:
        return NAMES[first]
    if character.isprintable() and character.strip():
        return character
    return first


def key_name(binding: Binding) -> str:
    return shown(binding.key)


def key_for(id: str) -> str:
    """The user's key for an action id such as `advance` or `job.new`, as it is shown in messages."""
    return shown(USER_KEYS.get(id) or DEFAULT_KEYS[id])


def own_bindings(owner: type) -> list[Binding]:
    """The bindings that `key` declared for a class and its bases. A subclass's wins for a key."""
    found: dict[str, Binding] = {}
    for each in owner.__mro__:
        for binding in vars(each).get("BINDINGS", ()):
            if isinstance(binding, Binding) and binding.priority:
                found.setdefault(binding.key, binding)
    return list(found.values())


def declared_keys(owner: type) -> list[Binding]:
    """The labelled bindings of a class and its bases, with the user's remapped keys applied."""
    labelled = (each for each in own_bindings(owner) if each.description)
    return [replace(each, key=USER_KEYS.get(each.id or "", each.key)) for each in labelled]


def hints(bindings: Iterable[Binding]) -> list[KeyHint]:
    return [KeyHint(key_name(b), b.description, b.key.split(",")[0]) for b in bindings if b.show]


def numbered(tabs: Sequence[str], current: int) -> list[KeyHint]:
    return [KeyHint(str(n), tab, str(n), n == current + 1) for n, tab in enumerate(tabs, 1)]


class KeyBar(Widget):
    """One line of labelled keys that can be clicked. The row of tabs is also a KeyBar."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyBar { height: 1; }"

    def __init__(
        self, hints: Sequence[KeyHint] = (), *, keep: int = 0, id: str | None = None
    ) -> None:
        """If the hints don't all fit, the last `keep` stay, and those just before them are dropped."""
        super().__init__(id=id)
        self.hints = list(hints)
        self.keep = keep

    def set(self, hints: Sequence[KeyHint]) -> None:
        if self.hints != list(hints):
            self.hints = list(hints)
            self.refresh()

    def placed(self) -> list[tuple[int, KeyHint]]:
        hints = list(self.hints)
        width = self.size.width

        # The gap after the last hint needs no room.
        def fits() -> bool:
            return sum(hint.width + GAP for hint in hints) <= width + GAP

        while 0 < self.keep < len(hints) and not fits():
            del hints[-self.keep - 1]
        gap = GAP if fits() else 1
        found = []
        x = 0
        for hint in hints:
            found.append((x, hint))
            x += hint.width + gap
        return found

    def render_line(self, y: int) -> Strip:
        segments = []
        end = 0
        for x, hint in self.placed():
            chosen = styles.CURSOR + styles.KEY if hint.current else None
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
