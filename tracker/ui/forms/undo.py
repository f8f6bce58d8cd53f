"""Taking things back."""

from typing import TYPE_CHECKING

from rich.text import Text

from tracker.actions import undo as undoing
from tracker.engine.errors import Refusal
from tracker.engine.reports import explain
from tracker.ui import styles
from tracker.ui.dialogs.sheet import LEAVE_IT, Offer, Sheet
from tracker.ui.widgets.lines import Line

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

MOST_LINES = 300


def undo(app: "TrackerApp") -> None:
    # What is undone is what the GM has seen, not something that came in a moment ago.
    opened = app.as_seen()

    def regardless() -> None:
        app.attempt(lambda: undoing.undo(opened, anyones=True))

    def refused(refusal: Refusal) -> None:
        if isinstance(refusal, undoing.SomeoneElses):
            offers = [LEAVE_IT, Offer("u", "Undo it", "", regardless)]
            app.open(Sheet("Undo someone else's step?", [explain.sentence(str(refusal))], offers))
        else:
            app.refuse(refusal)

    app.attempt(lambda: undoing.undo(opened), refused=refused)


def redo(app: "TrackerApp") -> None:
    app.act(undoing.redo)


def rewind(app: "TrackerApp", line: int) -> None:
    def show(taken: undoing.Rewind) -> None:
        units, opened = app.campaign.units, app.opened.based_on(taken.revision)
        lines: list[Line] = [Text(f"Actions taken back: {len(taken.steps):,}", styles.STRONG)]
        lines += [f"{label} ({account})" for label, account in taken.steps[:MOST_LINES]]
        lines.append(Text(f"Lines that leave the log: {len(taken.lines):,}", styles.STRONG))
        lines += [explain.stamped(event, units) for event in taken.lines[:MOST_LINES]]
        go = Offer(
            "b",
            f"Rewind to {units.moment(taken.lines[0].at)}",
            "It can be undone.",
            lambda: app.attempt(lambda: undoing.rewind(opened, line)),
        )
        app.open(Sheet(f"Rewind to just before line {line}", lines, [go, LEAVE_IT]))

    app.attempt(lambda: undoing.preview_rewind(app.opened, line), show)
