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
from tracker.text import events as wording
from tracker.ui.dialogs.fields import FormField, Values, fields_of
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.forms.files import nearby_files, path_in
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import prose

ABOUT = prose(
    "Run a crew's downtime between games. Every action is saved at once, and can be undone."
)
EXAMPLES = {
    "kestrel": "A freighter's crew, mostly Mechanics (d100).",
    "outpost": "A crew of engineers (d20).",
}


class StartScreen(DetailDialog):
    """The menu of saved campaigns to open, which also offers a new one, an example or an import."""

    BINDINGS: ClassVar[list[BindingType]] = [key("q", "app.quit")]

    def __init__(
        self, saves: Path, then: Callable[[OpenCampaign, View], None], *, can_close: bool
    ) -> None:
        self.then, self.can_close = then, can_close
        self.saves = saves
        names = campaigns.campaigns(saves)
        actions = [
            MenuAction(
                "",
                name,
                "Open this campaign.",
                partial(self.load, partial(OpenCampaign, saves / name)),
            )
            for name in names
        ]
        actions.append(MenuAction("n", "New campaign", "Start empty.", self.new))
        for example, about in EXAMPLES.items():
            opener = partial(campaigns.open_example, saves, example)
            actions.append(
                MenuAction(
                    "", f"Example: {example.capitalize()}", about, partial(self.load, opener)
                )
            )
        actions.append(MenuAction("", "Import a file", "A campaign in TOML.", self.import_file))
        super().__init__("downtime-tracker", [ABOUT], actions)

    def close_hint(self) -> KeyHint:
        return super().close_hint() if self.can_close else KeyHint("q", "Quit", "q")

    def choose(self, action: MenuAction) -> None:
        action.run()

    def action_close(self) -> None:
        if self.can_close:
            super().action_close()

    def load(self, opener: Callable[[], OpenCampaign]) -> None:
        def refused(refusal: Refusal) -> None:
            self.text.set([ABOUT, Text(f"! {wording.sentence(str(refusal))}", styles.BAD)])

        self.host.attempt(lambda: with_view(opener()), self.enter, refused)

    def enter(self, found: tuple[OpenCampaign, View]) -> None:
        self.then(*found)

    def ask(
        self, heading: str, fields: list[FormField], make: Callable[[Values], OpenCampaign]
    ) -> None:
        def save(_: object, values: Values) -> tuple[OpenCampaign, View]:
            return with_view(make(values))

        self.host.open(Form(heading, fields, save, then=self.enter, verb="Create"))

    def new(self) -> None:
        def make(values: Values) -> OpenCampaign:
            return campaigns.create(self.saves, {"campaign": values})

        name, shift, dice = fields_of(Campaign, ("name", "shift", "dice")).values()
        blank = Campaign()
        name.hint = "Campaign"
        shift.hint = str(blank.rules.time.shift)
        credits = FormField("credits", "What the party's purse starts with.", hint="0")
        self.ask("New campaign", [name, credits, shift, dice], make)

    def import_file(self) -> None:
        def make(values: Values) -> OpenCampaign:
            path = path_in(values)
            try:
                return campaigns.import_file(self.saves, path, values["name"])
            except Refusal as refusal:
                raise Refusal(map(as_form_problem, refusal.problems)) from None

        file = FormField("file", "The path of a campaign file.").offer(
            nearby_files(".toml"), closed=False
        )
        name = FormField("name", "Keep it under this name.", hint="its own")
        self.ask("Import a campaign", [file, name], make)


def as_form_problem(problem: Problem) -> Problem:
    """A problem from an import, placed at the form's File field unless it is about the typed Name."""
    return problem if problem.place == ("name",) else Problem(("file",), str(problem))


def with_view(opened: OpenCampaign) -> tuple[OpenCampaign, View]:
    return opened, opened.view()
