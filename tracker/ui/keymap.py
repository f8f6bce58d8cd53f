"""Checks the keys in the user's preferences. It imports every pane, so it is used only if any are set."""

import re
from typing import Any

from textual.binding import Binding

from tracker.engine.english import nearest, quote
from tracker.ui.main import MainScreen
from tracker.ui.panes import TABS, pane_class
from tracker.ui.widgets.keys import DEFAULT_KEYS, own_bindings, shown

# Terminals send ctrl+h, i, j and m as other keys; ctrl+c, q and z stop the app.
NAMED_KEY = re.compile(
    r"f([1-9]|1[0-2])|ctrl\+[abd-gklnopr-y]|(shift\+|ctrl\+)?(up|down|left|right)"
    r"|space|backspace|delete|insert|enter|escape|tab|home|end|pageup|pagedown"
)


def checked(wanted: dict[str, Any]) -> tuple[dict[str, str], list[str]]:
    """The usable remappings in `wanted`, by action id, and a message for each entry that is not."""
    listings = [listing for tab in TABS for listing in pane_class(tab).LISTINGS]
    # A list's keys and those of every screen are live together.
    groups = [[*own_bindings(MainScreen), *own_bindings(listing)] for listing in listings]
    keymap = {}
    problems = []
    for id, value in wanted.items():
        written = value if isinstance(value, list) else [value]
        names = [key_named(each) for each in written]
        if id not in DEFAULT_KEYS:
            problem = f"no action is called {quote(id)}"
            if close := nearest(id, list(DEFAULT_KEYS)):
                problem += f" ({close}?)"
            problems.append(problem)
        elif not names or not all(names):
            problems.append(f"{id}: {quote(str(value))} is not a key")
        else:
            keymap[id] = ",".join(names)
    # An entry that is dropped has its own key again, which may clash with another entry.
    while clash := last_clash(keymap, groups):
        id, problem = clash
        del keymap[id]
        problems.append(problem)
    return keymap, problems


def key_named(value: object) -> str:
    """Textual's name for a key as written in the preferences, or "" if it is not a usable key."""
    if not isinstance(value, str):
        return ""
    if len(value) == 1 and value.isprintable() and not value.isspace():
        (binding,) = Binding.make_bindings([("comma" if value == "," else value, "")])
        return binding.key
    name = {"esc": "escape", " ": "space"}.get(value.lower(), value.lower())
    return name if NAMED_KEY.fullmatch(name) else ""


def last_clash(keymap: dict[str, str], groups: list[list[Binding]]) -> tuple[str, str] | None:
    for id, keys in reversed(keymap.items()):
        beside = (b for group in groups if any(b.id == id for b in group) for b in group)
        for other in beside:
            taken = keymap.get(other.id or "", other.key).split(",")
            both = [each for each in keys.split(",") if each in taken]
            if other.id != id and both:
                use = f"the key of {other.id}" if other.id else "a key that can't be changed"
                return id, f"{id}: {shown(both[0])} is {use}"
    return None
