"""What the GM's app and the players' board share: keys in order, background work, the theme."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from rich.console import RenderableType
from rich.terminal_theme import TerminalTheme
from textual import events
from textual.app import App
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.worker import Worker, get_current_worker

from tracker.text.clipboard import copy_code
from tracker.ui import pastes
from tracker.ui.terminal import KeysRead, TerminalDriver, exit_on_hangup

T = TypeVar("T")
KEY_WAIT_SECONDS = 2
PAINT_SECONDS = 0.02
"""How long background work waits to start, so that it doesn't slow the screen's repaint."""
# Black, red, green, yellow, blue, magenta, cyan and white, dark enough to read on a light theme.
DARK_COLOURS = [
    (0, 0, 0),
    (175, 0, 0),
    (0, 100, 0),
    (135, 80, 0),
    (0, 60, 175),
    (135, 0, 135),
    (0, 95, 135),
    (120, 120, 120),
]
LIGHT_TERMINAL_THEME = TerminalTheme((247, 247, 247), (0, 0, 0), DARK_COLOURS)
TASK_GROUP = "task"
SECONDS_BETWEEN_REPORTS = 0.25


class BaseApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "downtime-tracker"

    def __init__(self) -> None:
        self.unread_keys: deque[events.Key] = deque()
        # With NO_COLOR, Textual would turn the terminal's own colours into greys that are all
        # black.
        super().__init__(TerminalDriver, ansi_color=True if "NO_COLOR" in os.environ else None)
        self.quitting = self.crashed = False
        self.animation_level = "none"
        self.ansi_theme_light = LIGHT_TERMINAL_THEME
        self.use_theme(self.theme)
        self.pending_changes: list[Awaitable[Any]] = []
        self.background_thread = ThreadPoolExecutor(1)

    def run_in_terminal(self) -> None:
        """Run the app until it quits. After a crash, exit the process with a status above 0."""
        exit_on_hangup()
        self.run()
        if self.return_code or self.crashed:
            raise SystemExit(self.return_code or 1)

    def panic(self, *renderables: RenderableType) -> None:
        self.crashed = True
        super().panic(*renderables)

    def _fatal_error(self) -> None:
        """Exit with a traceback that omits local variables, which may hold the webhook's URL."""
        from rich.traceback import Traceback

        self.panic(Traceback(width=None))

    def copy_to_clipboard(self, text: str) -> None:
        """Copy text to the user's clipboard, in a way that also works through GNU screen."""
        self._clipboard = text
        if self._driver:
            self._driver.write(copy_code(text))

    async def action_quit(self) -> None:
        self.quitting = True
        self.exit()

    def use_theme(self, name: str) -> None:
        """Switch to the theme `name`.

        A terminal with 16 colours or none keeps its own colours, which read better than the nearest
        to a theme's.
        """
        theme = self.available_themes.get(name, self.current_theme)
        if self.no_color or self.console.color_system == "standard":
            self.theme = "ansi-dark" if theme.dark else "ansi-light"
        else:
            self.theme = theme.name

    def open(self, screen: Screen[Any]) -> None:
        self.wait_for(self.push_screen(screen))

    def wait_for(self, change: Awaitable[Any]) -> None:
        """Hold back the next key until `change`, such as the opening of a screen, is done."""
        self.pending_changes.append(asyncio.ensure_future(change))

    def post_message(self, message: Message) -> bool:
        if isinstance(message, KeysRead):
            for key in message.keys:
                self.post_message(key.set_sender(self))
            return True
        if isinstance(message, events.Key) and not message.is_forwarded:
            self.unread_keys.append(message)
        return super().post_message(message)

    async def next_key_or_paste(self) -> events.Event:
        """Take the next unread key, or the paste that it starts.

        A dialog gets every burst as keys, unless it has its own rule for pastes.
        """
        screen = self.screen if self.screen_stack else None
        if isinstance(screen, pastes.TakesPastes):
            return await pastes.take_key_or_paste(self.unread_keys, screen.is_paste)
        if screen and not screen.is_modal:
            return await pastes.take_key_or_paste(self.unread_keys, pastes.is_paste)
        return self.unread_keys.popleft()

    async def on_event(self, event: events.Event) -> None:
        # Over a slow connection keys come in bursts. Each waits until the one before has had its effect,
        # or the name typed after `n` would reach the queue as commands.
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            with suppress(TimeoutError):
                async with asyncio.timeout(KEY_WAIT_SECONDS):
                    await self.wait_until_idle()
            if self.quitting:
                return
            if isinstance(event, events.Key):
                if not self.unread_keys or self.unread_keys[0] is not event:
                    # This key was taken as part of a paste.
                    return
                event = await self.next_key_or_paste()
        await super().on_event(event)

    async def wait_until_idle(self) -> None:
        while self.pending_changes:
            await self.pending_changes.pop(0)
        focused = self.focused
        drained = asyncio.Event()
        if focused and focused.message_queue_size and focused.call_later(drained.set):
            await drained.wait()

    def run_in_thread(self, work: Callable[[], None]) -> None:
        """Run `work` on a thread of its own, so that its wait for a network delays nothing else."""
        self.run_worker(work, thread=True)

    def background(
        self, group: str, compute: Callable[[], T], deliver: Callable[[T], object], delay: float = 0
    ) -> None:
        """Run `compute` on a background thread, then pass its result to `deliver`.

        `deliver` runs on the screen's thread. A newer call with the same `group` replaces this one.
        """

        async def work() -> None:
            await asyncio.sleep(max(delay, PAINT_SECONDS))
            result = await asyncio.get_running_loop().run_in_executor(
                self.background_thread, compute
            )
            if self.is_running and self.screen_stack:
                deliver(result)

        self.run_worker(work, group=group, exclusive=True)  # type: ignore[arg-type]


class TaskCancelled(Exception):
    pass


class BackgroundTask:
    """A long computation on its own thread, which must call `check_cancelled` often."""

    def __init__(self, owner: Widget, worker: Worker[Any]) -> None:
        self.owner, self.worker = owner, worker
        self.next_report = 0.0

    @classmethod
    def start(cls, owner: Widget, work: Callable[["BackgroundTask"], None]) -> None:
        """Run `work` on a new thread.

        It replaces the owner's earlier task, and is cancelled when the owner is removed.
        """

        def run() -> None:
            with suppress(TaskCancelled):
                work(cls(owner, get_current_worker()))

        owner.run_worker(run, group=TASK_GROUP, exclusive=True, thread=True)

    @staticmethod
    def cancel(owner: Widget) -> None:
        owner.workers.cancel_group(owner, TASK_GROUP)

    def check_cancelled(self) -> None:
        if self.worker.is_cancelled:
            raise TaskCancelled
        # Python would otherwise keep the screen's thread waiting for 5 ms at a time.
        time.sleep(0)

    @property
    def report_is_due(self) -> bool:
        return time.monotonic() >= self.next_report

    def report(self, show: Callable[..., object], *values: object) -> None:
        """Call `show` on the screen's thread, unless the task has been cancelled by then."""
        self.next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS

        def show_unless_cancelled() -> None:
            if not self.worker.is_cancelled:
                show(*values)

        self.owner.call_later(show_unless_cancelled)
