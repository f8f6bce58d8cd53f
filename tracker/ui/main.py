"""The frame around every tab: the clock and purse, and the keys that work everywhere."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.screen import Screen

from tracker.engine.english import counted, credits_text
from tracker.text.attention import NoticeKind
from tracker.ui import forms, lazy, pastes
from tracker.ui.host import HasHost, PaneHost
from tracker.ui.panes import TABS, pane_class
from tracker.ui.panes.job_list import JobList
from tracker.ui.panes.pane import Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyBar, declared_keys, hints, key, name_keys, numbered
from tracker.ui.widgets.lines import Lines, fit, shortened

SHORTEST_NAME = 12
PROBLEMS = set(NoticeKind) - {NoticeKind.DECISION, NoticeKind.REQUEST, NoticeKind.IDLE}


def title_text(app: PaneHost, width: int) -> Text:
    """The title line: the campaign's name, clock, purse and alerts.

    Where it is too long, the name is shortened first and then the alerts.
    """
    campaign, folder = app.campaign, app.opened.folder.name
    counts = Counter(notice.kind for notice in app.notices)
    decisions = counts[NoticeKind.DECISION]
    problems = sum(counts[kind] for kind in PROBLEMS)
    found = [
        (bool(campaign.adventure_under_way()), "on an adventure"),
        (decisions, f"{decisions} to decide"),
        (len(app.requests), counted(len(app.requests), "request")),
        (problems, counted(problems, "problem")),
        (app.idle, f"{app.idle} idle"),
    ]
    alerts = " · ".join(text for count, text in found if count)
    facts = f" · {campaign.context.moment(campaign.clock, full=True)} · {credits_text(campaign.credits)}"
    name = campaign.name if folder == campaign.name else f"{campaign.name} ({folder})"
    room = width - 2 - cell_len(facts)
    name = shortened(name, max(SHORTEST_NAME, room - len(alerts) - 2))
    alerts = " " + fit(alerts, room - cell_len(name) - 1, right=True)
    urgent = styles.BAD if decisions else styles.WARNING
    return Text.assemble((name, styles.KEY), (facts, styles.STRONG), (alerts, urgent), no_wrap=True)


class RemappableScreen(Screen[None]):
    def __init_subclass__(cls, **options: Any) -> None:
        # Textual copies the bindings as the class is made, so they need their ids before that.
        name_keys(cls)
        super().__init_subclass__(**options)


class MainScreen(HasHost[PaneHost], RemappableScreen):
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        *(key(str(number), f"tab('{tab}')") for number, tab in enumerate(TABS, 1)),
        key("tab", "next_list(1)"),
        key("shift+tab", "next_list(-1)"),
        key("a", "advance", "Advance", "Move the clock.", show=True),
        key("V", "adventure", "Adventure", "Move the clock while some are gone.", show=True),
        key("d", "decide", "Decide", "Answer open decisions, and carry on."),
        key("c", "check", "Check", "Resolve any task now, at the table."),
        key("u", "undo", "Undo", "Take back the last action.", show=True),
        key("U", "redo", "Redo", "Do again what was last undone."),
        key("exclamation_mark", "attention", "Attention", "Go to what needs attention."),
        key("dollar_sign", "purse", "Purse", "Enter income or an expense."),
        key(
            "greater_than_sign",
            "give",
            "Give or lend",
            "A gift, a loan or a repayment, from one purse to another.",
        ),
        key("percent_sign", "split", "Split", "Share out credits from the party's purse."),
        key("m", "reminder", "Reminder", "Stop the clock at a moment, once or repeating."),
        key("s", "settings", "Settings", "The shift, dice and preset decisions."),
        key("R", "recap", "Recap", "Post or copy a summary for the group's chat."),
        key("P", "publish", "Publish", "Update the players' board."),
        key("H", "hide_secrets", "Hide secrets", "Show only what players may see."),
        key(
            "colon,ctrl+p",
            "app.find",
            "Find",
            "Find any action, character, item or job.",
            show=True,
        ),
        key("question_mark", "app.help", "Help", "Explain this screen.", show=True),
        key("q", "app.quit", "Quit", "Leave. Everything is already saved.", show=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tab = TABS[0]
        self.panes = {self.tab: pane_class(self.tab)()}
        self.title_line = Lines(id="title")
        self.message = Lines(id="message")
        self.tabs = KeyBar(id="tabs")
        self.key_bar = KeyBar(keep=5, id="keys")
        self.container = Container(self.pane, id="panes")
        self.set_class(self.pane.wide, "wide")

    @property
    def pane(self) -> Pane:
        return self.panes[self.tab]

    def compose(self) -> ComposeResult:
        yield from (self.title_line, self.tabs, self.container, self.message, self.key_bar)

    def on_mount(self) -> None:
        self.drawn_at = self.app.size
        self.show_frame()
        self.pane.enter()
        self.call_after_refresh(self.host.update_projection)

    def on_resize(self) -> None:
        if self.drawn_at != self.app.size:
            self.drawn_at = self.app.size
            self.set_class(self.pane.wide, "wide")
            self.show()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if event.text.strip():
            self.open_paste(pastes.with_plain_newlines(event.text))

    def open_paste(self, text: str) -> None:
        """Open pasted text in the import preview if it is a table, and otherwise in the review."""
        if not lazy.imports.preview_paste(self.host, text, self.tab):
            lazy.review.review_paste(self.host, text)

    def on_descendant_focus(self) -> None:
        self.show_keys()

    def show(self) -> None:
        self.show_frame()
        if self.pane.is_mounted:
            self.pane.show()

    def show_projection(self) -> None:
        self.show_frame()
        if self.pane.is_mounted:
            self.pane.show_projection()

    def show_frame(self) -> None:
        self.title_line.set([title_text(self.host, self.app.size.width)])
        self.tabs.set(numbered(TABS, TABS.index(self.tab)))
        self.show_keys()

    def show_keys(self) -> None:
        own = sorted(self.pane.current.key_hints(), key=lambda hint: hint.key != "enter")
        asking = any(notice.kind is NoticeKind.DECISION for notice in self.host.notices)
        swapped = {"advance": not asking, "decide": asking}
        keys = [replace(b, show=swapped.get(b.action, b.show)) for b in declared_keys(MainScreen)]
        adventure = next(each for each in keys if each.action == "adventure")
        keys.remove(adventure)
        # A narrow bar drops this hint first, unless it is the next thing to do.
        place = len(own)
        if self.campaign.adventure_under_way():
            adventure = replace(adventure, description="Go on")
            place = 0
        self.key_bar.set([*own[:place], *hints([adventure]), *own[place:], *hints(keys)])

    def say(self, text: str, *, problem: bool = False) -> None:
        line = Text(f"! {text}", styles.BAD) if problem else Text(text, styles.GOOD)
        self.message.set([line] if text else [])

    def action_tab(self, tab: str) -> None:
        self.go(tab)

    def go(self, tab: str, then: Callable[[Pane], object] = lambda _: None) -> None:
        """Switch to a tab, and call `then` with its pane once the pane is mounted."""
        self.set_focus(None)
        self.pane.display = False
        self.say("")
        if tab not in self.panes:
            self.panes[tab] = pane_class(tab)()
        self.tab = tab
        pane = self.panes[tab]
        pane.display = True

        def arrive() -> None:
            if pane is self.pane:
                pane.enter()
                then(pane)
                self.show_frame()

        if pane.is_mounted:
            arrive()
            return
        mounted = None if pane.parent else self.container.mount(pane)

        async def arrive_once_mounted() -> None:
            if mounted:
                await mounted
            arrive()

        self.host.wait_for(arrive_once_mounted())

    def show_job(self, number: int) -> None:
        def open_job(pane: Pane) -> None:
            jobs = pane.listing(JobList)
            if jobs.reveal(number):
                jobs.action_open()

        self.go(TABS[0], open_job)

    def action_attention(self) -> None:
        if self.host.notices:
            self.go(TABS[0], lambda pane: pane.use(pane.listings[-1]))
        else:
            self.say("Nothing needs attention.")

    def action_next_list(self, step: int) -> None:
        self.pane.step(step)

    def action_advance(self) -> None:
        forms.clock.advance(self.host)

    def action_adventure(self) -> None:
        forms.adventures.adventure(self.host)

    def action_decide(self) -> None:
        forms.clock.decide(self.host)

    def action_check(self) -> None:
        forms.checks.check_now(self.host)

    def action_undo(self) -> None:
        forms.corrections.undo(self.host)

    def action_redo(self) -> None:
        forms.corrections.redo(self.host)

    def action_purse(self) -> None:
        forms.purse.enter_sum(self.host, purse=self.pane.purse)

    def action_give(self) -> None:
        forms.giving.give(self.host, self.pane.purse, self.pane.debt)

    def action_split(self) -> None:
        forms.giving.split(self.host)

    def action_reminder(self) -> None:
        forms.schedule.edit_reminder(self.host)

    def action_settings(self) -> None:
        forms.campaign.settings(self.host)

    def action_recap(self) -> None:
        lazy.recap.open_recap(self.host)

    def action_publish(self) -> None:
        forms.sharing.publish(self.host)

    def action_hide_secrets(self) -> None:
        self.host.open(forms.sharing.PlayersScreen())
