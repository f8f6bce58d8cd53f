"""`?`: what the screen is for, and its keys."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.binding import Binding

from tracker.ui import styles
from tracker.ui.dialogs.sheet import Sheet
from tracker.ui.keys import declared_keys, key_name
from tracker.ui.main import MainScreen
from tracker.ui.panes.pane import Pane
from tracker.ui.widgets.lines import Line, prose

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

EVERYWHERE = "On every screen"
MOVING = (
    "1 to 8 change screens. The arrows move in a list, and tab between lists. The mouse works too."
)


def purpose(pane: type[Pane]) -> str:
    return " ".join((pane.__doc__ or "").split())


def key_groups(pane: type[Pane]) -> dict[str, list[Binding]]:
    return {listing.TITLE: declared_keys(listing) for listing in pane.LISTINGS}


def explain_screen(app: "TrackerApp") -> None:
    pane = type(app.main.pane)
    lines: list[Line] = [prose(purpose(pane))]
    for heading, keys in (key_groups(pane) | {EVERYWHERE: declared_keys(MainScreen)}).items():
        lines += ["", Text(heading, styles.STRONG)]
        lines += [
            Text.assemble((f"{key_name(b):<6}", styles.KEY), f"{b.description:<13}", b.tooltip)
            for b in keys
        ]
    app.open(Sheet(app.main.tab, [*lines, "", prose(MOVING)]))
