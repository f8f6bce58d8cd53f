"""The GM's app: it holds the campaign as last read, runs actions, and follows other GMs."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from textual.binding import Binding
from textual.dom import DOMNode

from tracker.actions import history, preferences
from tracker.actions.opened import OpenCampaign, Report, View
from tracker.engine import present
from tracker.engine.english import printable, quote
from tracker.engine.errors import Refusal, advice_for
from tracker.engine.forecasting import projection
from tracker.engine.model import Campaign, Character, Named, Stock
from tracker.engine.model.events import Event, Request
from tracker.text import attention
from tracker.text import events as wording
from tracker.ui.base import BaseApp
from tracker.ui.host import ShowsMessages
from tracker.ui.main import MainScreen
from tracker.ui.panes.pane import Pane
from tracker.ui.widgets.keys import USER_KEYS

if TYPE_CHECKING:
    from tracker.text.digest import DigestSection

P = ParamSpec("P")
T = TypeVar("T")
POLL_SECONDS = 0.4
SHOW_PROGRESS_AFTER_SECONDS = 0.7


class TrackerApp(BaseApp):
    CSS_PATH = "tracker.tcss"

    view: View
    main: MainScreen

    def __init__(self, saves: Path, opened: OpenCampaign | None = None) -> None:
        super().__init__()
        self.saves = saves
        self.opened = opened or OpenCampaign(saves)
        """The open campaign, or a placeholder until one is chosen."""
        self.first_view = opened.view() if opened else None
        self.has_campaign = False
        self.future: Campaign | None = None

        self.notices: list[attention.Notice] = []
        self.requests: list[Request] = []
        self.skipped = ""
        self.inbox_seen: object = None
        self.pollers: list[asyncio.Task[None]] = []
        self.action_thread = ThreadPoolExecutor(1)
        self.idle = 0
        self.ignored = self.use_preferences(preferences.load())
        """The problems in the preferences file, one for each entry that was ignored."""

    def use_preferences(self, chosen: preferences.Preferences) -> list[str]:
        problems = list(chosen.problems)
        if chosen.theme and chosen.theme not in self.available_themes:
            problems.append(f"no theme is called {quote(chosen.theme)}")
        self.use_theme(chosen.theme)
        USER_KEYS.clear()
        if chosen.keys:
            from tracker.ui import keymap

            keys, ignored = keymap.checked(chosen.keys)
            USER_KEYS.update(keys)
            problems += ignored
        return problems

    @property
    def campaign(self) -> Campaign:
        return self.view.campaign

    def on_mount(self) -> None:
        if USER_KEYS:
            self.set_keymap(USER_KEYS)
        if self.first_view:
            self.open_campaign(self.opened, self.first_view)
        else:
            self.choose_campaign()

    def on_unmount(self) -> None:
        for poller in self.pollers:
            poller.cancel()

    def choose_campaign(self) -> None:
        from tracker.ui.start import StartScreen

        self.open(StartScreen(self.saves, self.open_campaign, can_close=self.has_campaign))

    def open_campaign(self, opened: OpenCampaign, view: View) -> None:
        while len(self.screen_stack) > 1:
            self.wait_for(self.pop_screen())
        self.opened, self.view = opened, view
        self.future = None
        self.notices = []
        self.main = MainScreen()
        self.has_campaign = True
        self.idle = 0
        self.requests = []
        self.skipped = ""
        self.open(self.main)
        if self.ignored:
            self.say(f"Ignored in {preferences.FILE}: {'; '.join(self.ignored)}", problem=True)
        if not self.pollers:
            self.pollers = [*map(asyncio.create_task, (self.poll_for_changes(), self.poll_inbox()))]

    def set_view(self, view: View) -> None:
        self.view = view
        self.main.show()
        self.update_projection()

    def update_projection(self) -> None:
        opened, campaign = self.opened, self.campaign

        def compute() -> tuple[Campaign, list[attention.Notice], int]:
            future = projection.projected(campaign)
            failures = []
            with suppress(Refusal):
                failures = history.failures(opened, campaign)
            doing = present.activities(campaign).values()
            idle = sum(each.doing is present.Doing.IDLE for each in doing)
            return future, attention.notices(campaign, future, failures), idle

        def deliver(found: tuple[Campaign, list[attention.Notice], int]) -> None:
            if campaign is self.campaign:
                self.future, self.notices, self.idle = found
                self.show_notices()

        self.background("projection", compute, deliver)

    def show_notices(self) -> None:
        kinds = attention.NoticeKind.REQUEST, attention.NoticeKind.INBOX
        others = (each for each in self.notices if each.kind not in kinds)
        inbox = attention.request_notices(len(self.requests), self.skipped)
        self.notices = attention.in_order((*others, *inbox))
        self.main.show_projection()

    async def poll_inbox(self) -> None:
        """Watch the inbox for requests.

        This has its own loop and reads on another thread, so that it delays neither the screen nor
        the campaign's poll.
        """
        while True:
            await asyncio.sleep(POLL_SECONDS)
            opened = self.opened
            with suppress(Refusal, OSError):
                found = await asyncio.to_thread(self.read_inbox, opened, self.view.revision)
                if found and opened is self.opened and self.screen_stack:
                    # Skipped files may be gone by the next poll, so the message about them stays
                    # until the GM reads it.
                    now = found[0], printable(found[1]) or self.skipped
                    if now != (self.requests, self.skipped):
                        self.requests, self.skipped = now
                        self.show_notices()

    def read_inbox(self, opened: OpenCampaign, revision: int) -> tuple[list[Request], str] | None:
        """The open requests, and a message about skipped files.

        None if neither the inbox nor the campaign has changed since the last read.
        """
        from tracker.actions import requests

        version = opened, revision, requests.inbox_version(opened)
        if version == self.inbox_seen:
            return None
        found = requests.waiting(opened)
        self.inbox_seen = version
        return found

    def take_skipped(self) -> str:
        skipped = self.skipped
        self.skipped = ""
        self.inbox_seen = None
        self.show_notices()
        return skipped

    async def poll_for_changes(self) -> None:
        trouble = ""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            opened, view = self.opened, self.view
            try:
                if await asyncio.to_thread(opened.revision) != view.revision:
                    fresh = await asyncio.to_thread(opened.view)
                    (entry,) = await asyncio.to_thread(history.journal, opened, 1)
                    if view is self.view and self.screen_stack:
                        self.set_view(fresh)
                        self.say(f"{entry.account}: {entry.what}")
                elif trouble and view is self.view and self.screen_stack:
                    self.set_view(view)
                    self.say("The campaign can be read again.")
                trouble = ""
            except Refusal as refusal:
                # The problem is reported once, and without its path, which would push the cause off
                # the line.
                cause = refusal.problems[0].cause
                if cause != trouble and self.screen_stack:
                    trouble = cause
                    self.refuse(Refusal(cause))

    def say(self, text: str, *, problem: bool = False) -> None:

        if self.has_campaign:
            self.main.say(text, problem=problem)
            for screen in self.screen_stack:
                if isinstance(screen, ShowsMessages):
                    screen.say(text, problem=problem)

    def refuse(self, refusal: Refusal) -> None:
        self.say(wording.sentence(" ".join(str(refusal).splitlines())), problem=True)

    def attempt(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:

        refused = refused or self.refuse

        def finish(future: Future[T]) -> None:
            try:
                result = future.result()
            except Refusal as refusal:
                refused(refusal)
            except OSError as error:
                place = [str(error.filename)] if error.filename else []
                refused(Refusal(advice_for(error), *place))
            else:
                if isinstance(result, Report) and result.view.revision:
                    self.set_view(result.view)
                    self.say(result.summary)
                if then:
                    then(result)
                if warning := self.opened.database.take_warning():
                    self.say(wording.sentence(warning), problem=True)

        future = self.action_thread.submit(work)
        if wait([future], SHOW_PROGRESS_AFTER_SECONDS).done:
            finish(future)
        else:
            from tracker.ui.dialogs.dialog import ProgressDialog

            self.open(ProgressDialog(future, lambda: finish(future)))

    def act(
        self,
        action: Callable[Concatenate[OpenCampaign, P], Any],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:

        self.attempt(lambda: action(self.opened, *args, **kwargs))

    def as_seen(self) -> OpenCampaign:

        return self.opened.based_on(self.view.revision)

    def run_key(self, binding: Binding, owner: DOMNode) -> None:
        self.wait_for(self.run_action(binding.action, owner))

    def show_keys(self) -> None:
        self.main.show_keys()

    def select_job(self, number: int) -> None:
        self.main.pane.current.select_job(number)

    def show_job(self, number: int) -> None:
        self.main.show_job(number)

    def show_in_queue(self, number: int) -> None:
        self.main.go("Queue", lambda pane: pane.use(pane.listings[0]).select_job(number))

    def show_record(self, record: Named) -> None:
        def point(pane: Pane) -> None:
            listing = pane.listings[-1 if isinstance(record, Stock) else 0]
            listing.action_clear_filter()
            pane.use(listing).select(record)

        self.main.go("Crew" if isinstance(record, Character) else "Workshop", point)

    def show_skill(self, who: int, skill: str) -> None:
        from tracker.ui.panes.skills import SkillList

        def point(pane: Pane) -> None:
            pane.listing(SkillList).point_at(lambda row: (row.who, row.skill) == (who, skill))

        self.main.go("Skills", point)

    def show_purse(self, purse: int) -> None:
        self.main.go("Purse", lambda pane: pane.select_purse(purse))

    def show_digest(
        self,
        title: str,
        sections: "list[DigestSection]",
        onward: tuple[str, Callable[[], object]] | None,
        then: tuple[str, Callable[[], object]] | None,
    ) -> None:
        from tracker.ui.digest import DigestScreen

        self.open(DigestScreen(title, sections, onward, then))

    def forecast_group(self, name: str) -> None:
        from tracker.ui.panes.forecast import ForecastList

        self.main.go("Forecast", lambda pane: pane.listing(ForecastList).choose_group(name))

    def action_find(self) -> None:
        from tracker.ui.palette import show_palette

        show_palette(self, self.main)

    def action_help(self) -> None:
        from tracker.ui.palette import show_help

        show_help(self, self.main, self.ignored)

    def log_lines(self, wanted: history.LogFilter, most: int | None) -> list[Event]:
        return self.read(lambda: history.log(self.opened, wanted, most))

    def read(self, query: Callable[[], list[T]]) -> list[T]:

        try:
            return query()
        except Refusal as refusal:
            self.refuse(refusal)
            return []


def run(saves: Path, opened: OpenCampaign | None) -> None:
    # The first read upgrades an older format, which may be slow. The command reports a refusal.
    notice = Timer(SHOW_PROGRESS_AFTER_SECONDS, print, ["Opening the campaign…"])
    notice.start()
    try:
        app = TrackerApp(saves, opened)
    finally:
        notice.cancel()
    app.run_in_terminal()
