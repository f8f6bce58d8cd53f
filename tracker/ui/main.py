"""The frame round every screen: the clock and purse, the tabs, and the keys that work everywhere."""

from collections import Counter
from collections.abc import Callable
from importlib import import_module
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.screen import Screen

from tracker.ui import styles
from tracker.ui.keys import declared_keys, hints, key
from tracker.ui.node import InTracker
from tracker.ui.panes.pane import Pane
from tracker.ui.widgets.bar import Bar, Hint
from tracker.ui.widgets.lines import Lines, fit

TABS = ("Queue", "Characters", "Skills", "Workshop", "Forecast", "Log", "Rules", "Timeline")
COUNTED = {"decision": "to decide", "stuck": "stuck", "idle": "idle"}


def pane_class(tab: str) -> type[Pane]:
    """Imported on first use, so that only the queue's code stands before the first screen."""
    found: type[Pane] = getattr(import_module(f"tracker.ui.panes.{tab.lower()}"), f"{tab}Pane")
    return found


def call(module: str, function: str) -> str:
    """An action that calls a function of the app, from a module that is imported only then."""
    return f"call('{module}', '{function}')"


class MainScreen(InTracker, Screen[None]):
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        *(key(str(number), f"tab('{tab}')") for number, tab in enumerate(TABS, 1)),
        key("tab", "next_list(1)"),
        key("shift+tab", "next_list(-1)"),
        key("a", call("forms.clock", "advance"), "Advance", "Move the clock.", show=True),
        key(
            "d", call("forms.clock", "decide"), "Decide", "Answer the open decisions, and carry on."
        ),
        key("c", call("forms.jobs", "check_now"), "Check", "Resolve any task now, at the table."),
        key("u", call("forms.undo", "undo"), "Undo", "Take back the last action.", show=True),
        key("U", call("forms.undo", "redo"), "Redo", "Do again what was last undone."),
        key("exclamation_mark", "attention", "Attention", "Go to what needs attention."),
        key("dollar_sign", call("forms.workshop", "purse"), "Purse", "Enter income or an expense."),
        key("m", call("forms.campaign", "add_reminder"), "Reminder", "Stop the clock at a moment."),
        key(
            "s",
            call("forms.campaign", "settings"),
            "Settings",
            "The shift, physical dice and preset decisions.",
        ),
        key("R", call("sharing", "recap"), "Recap", "Write a summary for the group's chat."),
        key("P", call("sharing", "publish"), "Publish", "Write the players' view for their board."),
        key(
            "H", call("sharing", "hide_secrets"), "Hide secrets", "Show only what players may see."
        ),
        key(
            "colon,ctrl+p",
            call("palette", "palette"),
            "Find",
            "Find any action, character, item or job.",
            show=True,
        ),
        key(
            "question_mark",
            call("help", "explain_screen"),
            "Help",
            "Explain this screen.",
            show=True,
        ),
        key("q", "app.quit", "Quit", "Leave. Everything is already saved.", show=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.pane = pane_class(TABS[0])()
        self.panes = {TABS[0]: self.pane}
        self.title_line, self.message = Lines(id="title"), Lines(id="message")
        self.tabs, self.key_bar = Bar(id="tabs"), Bar(keep=5, id="keys")
        self.stage = Container(self.pane, id="stage")

    def compose(self) -> ComposeResult:
        yield from (self.title_line, self.tabs, self.stage, self.message, self.key_bar)

    def on_mount(self) -> None:
        self.drawn_at = self.app.size
        self.show_frame()
        self.pane.enter()
        self.call_after_refresh(self.tracker.look_ahead)

    def on_resize(self) -> None:
        if self.drawn_at != self.app.size:
            self.drawn_at = self.app.size
            self.show()

    def on_descendant_focus(self) -> None:
        self.show_keys()

    def show(self) -> None:
        self.show_frame()
        if self.pane.is_mounted:
            self.pane.show()

    def show_outlook(self) -> None:
        self.show_frame()
        if self.pane.is_mounted:
            self.pane.show_outlook()

    def show_frame(self) -> None:
        campaign, folder = self.campaign, self.tracker.desk.folder.name
        counts = Counter(notice.kind for notice in self.tracker.notices)
        alerts = " · ".join(
            f"{counts[kind]} {word}" for kind, word in COUNTED.items() if counts[kind]
        )
        facts = f" · {campaign.units.moment(campaign.clock, full=True)} · {campaign.credits:,} cr"
        name = campaign.name if folder == campaign.name else f"{campaign.name} ({folder})"
        room = self.app.size.width - 2 - cell_len(facts)
        name = fit(name, min(cell_len(name), max(12, room - len(alerts) - 2)))
        alerts = fit(alerts, room - cell_len(name), right=True)
        urgent = styles.BAD if counts["decision"] else styles.WARNING
        self.title_line.set(
            [Text.assemble((name + facts, styles.STRONG), (alerts, urgent), no_wrap=True)]
        )
        self.tabs.set(
            [
                Hint(str(n), tab, str(n), self.panes.get(tab) is self.pane)
                for n, tab in enumerate(TABS, 1)
            ]
        )
        self.show_keys()

    def show_keys(self) -> None:
        owners = [type(self.focused)] * (self.focused not in (None, self.pane)) + [type(self.pane)]
        own = hints(binding for owner in owners for binding in declared_keys(owner))
        own.sort(key=lambda hint: hint.key != "enter")
        asking = any(notice.kind == "decision" for notice in self.tracker.notices)
        first, *shared = hints(declared_keys(MainScreen))
        self.key_bar.set([*own, Hint("d", "Decide", "d") if asking else first, *shared])

    def say(self, text: str, *, problem: bool = False) -> None:
        self.message.set(
            [Text(f"! {text}", styles.BAD) if problem else Text(text, styles.GOOD)] if text else []
        )

    def action_tab(self, tab: str) -> None:
        self.go(tab)

    def go(self, tab: str, then: Callable[[Pane], object] = lambda _: None) -> None:
        """Show a tab. `then` runs once it is there."""
        self.set_focus(None)
        self.pane.display = False
        self.say("")
        self.pane = pane = self.panes.get(tab) or self.panes.setdefault(tab, pane_class(tab)())
        pane.display = True

        def arrive() -> None:
            if pane is self.pane:
                pane.enter()
                then(pane)
                self.show_frame()

        if pane.is_mounted:
            arrive()
            return
        mounted = None if pane.parent else self.stage.mount(pane)

        async def arrive_once_mounted() -> None:
            if mounted:
                await mounted
            arrive()

        self.tracker.expect(arrive_once_mounted())

    def action_attention(self) -> None:
        self.go(TABS[0], lambda pane: pane.use(pane.listings[-1]))

    def action_next_list(self, step: int) -> None:
        if listings := self.pane.listings:
            self.pane.use(
                listings[(listings.index(self.pane.current or listings[0]) + step) % len(listings)]
            )

    def action_call(self, module: str, function: str) -> None:
        getattr(import_module(f"tracker.ui.{module}"), function)(self.tracker)
