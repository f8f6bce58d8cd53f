"""The start screen: pick a campaign, or make one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import campaigns
from tracker.actions.opened import OpenCampaign, View
from tracker.engine.errors import Problem, Refusal
from tracker.engine.model import Campaign
from tracker.engine.reports import explain
from tracker.ui import styles
from tracker.ui.dialogs.entries import Entry, Values, entries_of
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import Offer, Sheet
from tracker.ui.forms.files import nearby_files, path_in
from tracker.ui.keys import key
from tracker.ui.widgets.bar import Hint
from tracker.ui.widgets.lines import prose

ABOUT = prose(
    "Run a crew's downtime between games. Every action is saved at once, and can be undone."
)
EXAMPLES = {
    "kestrel": "A freighter's crew, mostly Mechanics (d100).",
    "outpost": "A crew of engineers (d20).",
}


class StartScreen(Sheet):
    """With no campaign, it offers a new one, an example or an import. With several, it lists them too."""

    BINDINGS: ClassVar[list[BindingType]] = [key("q", "app.quit")]

    def __init__(self, saves: Path) -> None:
        self.saves, names = saves, campaigns.campaigns(saves)
        offers = [
            Offer(
                "",
                name,
                "Open this campaign.",
                partial(self.load, partial(OpenCampaign, saves / name)),
            )
            for name in names
        ]
        offers.append(Offer("n", "New campaign", "Start empty.", self.new))
        for example, about in EXAMPLES.items():
            opener = partial(campaigns.open_example, saves, example)
            offers.append(
                Offer("", f"Example: {example.capitalize()}", about, partial(self.load, opener))
            )
        offers.append(Offer("", "Import a file", "A campaign in TOML.", self.import_file))
        super().__init__("downtime-tracker", [ABOUT], offers)

    def way_out(self) -> Hint:
        return super().way_out() if self.tracker.has_campaign else Hint("q", "Quit", "q")

    def choose(self, offer: Offer) -> None:
        offer.run()

    def action_close(self) -> None:
        if self.tracker.has_campaign:
            super().action_close()

    def load(self, opener: Callable[[], OpenCampaign]) -> None:
        def refused(refusal: Refusal) -> None:
            self.text.set([ABOUT, Text(f"! {explain.sentence(str(refusal))}", styles.BAD)])

        self.tracker.attempt(lambda: opened(opener()), self.enter, refused)

    def enter(self, found: tuple[OpenCampaign, View]) -> None:
        self.tracker.open_campaign(*found)

    def ask(
        self, heading: str, entries: list[Entry], make: Callable[[Values], OpenCampaign]
    ) -> None:
        def save(_: object, values: Values) -> tuple[OpenCampaign, View]:
            return opened(make(values))

        self.tracker.open(Form(heading, entries, save, then=self.enter, verb="Create"))

    def new(self) -> None:
        def make(values: Values) -> OpenCampaign:
            return campaigns.create(self.saves, {"campaign": values})

        name, shift, dice = entries_of(Campaign, ("name", "shift", "dice")).values()
        blank = Campaign()
        name.hint, shift.hint = "Campaign", str(blank.rules.time.shift)
        credits = Entry("credits", "What the party's purse starts with.", hint="0")
        self.ask("New campaign", [name, credits, shift, dice], make)

    def import_file(self) -> None:
        def make(values: Values) -> OpenCampaign:
            path = path_in(values)
            try:
                return campaigns.import_file(self.saves, path, values["name"])
            except Refusal as refusal:
                raise Refusal(map(placed_in_form, refusal.problems)) from None

        file = Entry("file", "The path of a campaign file.").offer(nearby_files(), closed=False)
        name = Entry("name", "Keep it under this name.", hint="its own")
        self.ask("Import a campaign", [file, name], make)


def placed_in_form(problem: Problem) -> Problem:
    """A problem of the file's is not about the form's Name, whatever key it names."""
    return problem if problem.place == ("name",) else Problem(("file",), str(problem))


def opened(opened: OpenCampaign) -> tuple[OpenCampaign, View]:
    return opened, opened.view()
