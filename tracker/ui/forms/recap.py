"""The recap, a part at a time, to copy or save."""

from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from tracker.actions import players
from tracker.engine.players.public import PublicView
from tracker.ui import styles
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.forms.files import save_as

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


class Recap:
    def __init__(self, app: "TrackerApp", public: PublicView, since: str) -> None:
        self.app, self.public, self.since = app, public, since
        self.parts = players.recap(public, since)

    def show(self, index: int = 0) -> None:
        offers = [
            Offer("c", "Copy", "To your own clipboard, through SSH.", lambda: self.copy(index)),
            Offer("f", "From…", "Start at another moment.", self.ask_since),
            Offer("s", "Save", "All of it, as a file on this server.", self.save),
        ]
        if len(self.parts) > 1:
            following = (index + 1) % len(self.parts)
            offers.insert(1, Offer("n", "Next part", "", lambda: self.show(following)))
        lines = [
            Text(line, styles.STRONG if line.startswith("#") else styles.PLAIN)
            for line in self.parts[index].splitlines()
            if line
        ]
        self.app.open(Sheet(f"Recap{self.which(index)}", lines, offers))

    def which(self, index: int) -> str:
        return f", part {index + 1} of {len(self.parts)}" if len(self.parts) > 1 else ""

    def copy(self, index: int) -> None:
        self.app.copy_to_clipboard(self.parts[index])
        players.note_recap(self.app.opened, self.public, self.since)
        self.app.say(f"Copied the recap{self.which(index)}. If it won't paste, save it instead.")
        if index + 1 < len(self.parts):
            self.show(index + 1)

    def save(self) -> None:
        def write(path: Path) -> None:
            players.save_recap(self.parts, path)
            players.note_recap(self.app.opened, self.public, self.since)

        save_as(self.app, "Save the recap", "-recap.md", write)

    def ask_since(self) -> None:
        def remake(_: Doer, values: Values) -> Recap:
            return Recap(self.app, self.public, values["since"])

        entry = Entry("since", "A moment, such as day 8.", hint="the start")
        self.app.open(
            Form("Recap", [entry], remake, {"since": self.since}, then=Recap.show, verb="Show")
        )


def recap(app: "TrackerApp") -> None:
    def make() -> Recap:
        public = players.view(app.opened)
        return Recap(app, public, players.since_last_recap(app.opened, public))

    app.attempt(make, Recap.show)
