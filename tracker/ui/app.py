"""The GM's app: it holds the campaign as last read, runs actions, and follows other GMs."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.binding import Binding
from textual.dom import DOMNode

from tracker.actions import preferences, reading
from tracker.actions.opened import OpenCampaign, Report, View
from tracker.engine.errors import Refusal, advice_for
from tracker.engine.events import Event
from tracker.engine.model import Campaign
from tracker.engine.reports import attention, explain, outlook
from tracker.ui.base import BaseApp
from tracker.ui.hangup import exit_when_terminal_goes
from tracker.ui.main import MainScreen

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
        """It stands at no campaign until one is opened."""
        self.first_view = opened.view() if opened else None
        self.has_campaign = False
        self.future: Campaign | None = None
        """The queue run forward, for due times. It follows each change a moment later."""
        self.notices: list[attention.Notice] = []
        self.follower: asyncio.Task[None] | None = None
        self.action_thread = ThreadPoolExecutor(1)
        self.use_theme(preferences.get("theme"))

    @property
    def campaign(self) -> Campaign:
        return self.view.campaign

    def on_mount(self) -> None:
        if self.first_view:
            self.open_campaign(self.opened, self.first_view)
        else:
            self.choose_campaign()

    def on_unmount(self) -> None:
        if self.follower:
            self.follower.cancel()

    def choose_campaign(self) -> None:
        from tracker.ui.start import StartScreen

        self.open(StartScreen(self.saves))

    def open_campaign(self, opened: OpenCampaign, view: View) -> None:
        while len(self.screen_stack) > 1:
            self.expect(self.pop_screen())
        self.opened, self.view, self.future, self.notices = opened, view, None, []
        self.main, self.has_campaign = MainScreen(), True
        self.open(self.main)
        self.follower = self.follower or asyncio.create_task(self.follow_others())

    def adopt(self, view: View) -> None:
        self.view = view
        self.main.show()
        self.look_ahead()

    def look_ahead(self) -> None:
        campaign = self.campaign

        def compute() -> tuple[Campaign, list[attention.Notice]]:
            future = outlook.projected(campaign)
            return future, attention.notices(campaign, future)

        def deliver(found: tuple[Campaign, list[attention.Notice]]) -> None:
            if campaign is self.campaign:
                self.future, self.notices = found
                self.main.show_outlook()

        self.background("outlook", compute, deliver)

    async def follow_others(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            opened, view = self.opened, self.view
            # A locked or missing file is reported by the next action, which it would stop.
            with suppress(Refusal):
                if await asyncio.to_thread(opened.revision) != view.revision:
                    fresh = await asyncio.to_thread(opened.view)
                    (entry,) = await asyncio.to_thread(reading.journal, opened, 1)
                    if view is self.view and self.screen_stack:
                        self.adopt(fresh)
                        self.say(f"{entry.account}: {entry.what}")

    def say(self, text: str, *, problem: bool = False) -> None:
        """Put a line above the key bar, where it stays until the next."""
        if self.has_campaign:
            self.main.say(text, problem=problem)

    def refuse(self, refusal: Refusal) -> None:
        self.say(explain.sentence(" ".join(str(refusal).splitlines())), problem=True)

    def attempt(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:
        """Run an action. Its report is shown only once it is committed; slow work shows progress."""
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
                    self.adopt(result.view)
                    self.say(result.summary)
                if then:
                    then(result)

        future = self.action_thread.submit(work)
        if wait([future], SHOW_PROGRESS_AFTER_SECONDS).done:
            finish(future)
        else:
            from tracker.ui.dialogs.busy import Busy

            self.open(Busy(future, lambda: finish(future)))

    def act(
        self,
        action: Callable[Concatenate[OpenCampaign, P], Any],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Run an action that needs no form."""
        self.attempt(lambda: action(self.opened, *args, **kwargs))

    def as_seen(self) -> OpenCampaign:
        """A desk that refuses to act if another GM does anything from now on."""
        return self.opened.based_on(self.view.revision)

    def run_key(self, binding: Binding, owner: DOMNode) -> None:
        self.expect(self.run_action(binding.action, owner))

    def log_lines(self, wanted: reading.LogFilter, most: int | None) -> list[Event]:
        return self.read(lambda: reading.log(self.opened, wanted, most))

    def read(self, query: Callable[[], list[T]]) -> list[T]:
        """History for a screen. If the file can't be read, it says so and gives nothing."""
        try:
            return query()
        except Refusal as refusal:
            self.refuse(refusal)
            return []


def run(saves: Path, opened: OpenCampaign | None) -> None:
    app = TrackerApp(saves, opened)
    exit_when_terminal_goes()
    app.run()
