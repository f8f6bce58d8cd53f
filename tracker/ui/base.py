"""What the GM's app and the players' board share: keys in order, work in the background, the theme."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from rich.terminal_theme import TerminalTheme
from textual import events
from textual.app import App
from textual.screen import Screen

T = TypeVar("T")
KEY_PATIENCE_SECONDS = 2
# Black, red, green, yellow, blue, magenta, cyan and white, dark enough to read on a light theme.
INKS = [
    (0, 0, 0),
    (175, 0, 0),
    (0, 100, 0),
    (135, 80, 0),
    (0, 60, 175),
    (135, 0, 135),
    (0, 95, 135),
    (120, 120, 120),
]
DARK_INKS = TerminalTheme((247, 247, 247), (0, 0, 0), INKS)


class BaseApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "downtime-tracker"

    def __init__(self) -> None:
        # Without this Textual turns the terminal's own colours into greys, and they are all black.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self.ansi_theme_light = DARK_INKS
        self.use_theme(self.theme)
        self.arriving: list[Awaitable[Any]] = []
        self.background_thread = ThreadPoolExecutor(1)

    def use_theme(self, name: str) -> None:
        """With 16 colours or none, the terminal's own read better than the nearest to a theme's."""
        theme = self.available_themes.get(name, self.current_theme)
        few_colours = self.no_color or self.console.color_system == "standard"
        self.theme = ("ansi-dark" if theme.dark else "ansi-light") if few_colours else theme.name

    def open(self, screen: Screen[Any]) -> None:
        self.expect(self.push_screen(screen))

    def expect(self, change: Awaitable[Any]) -> None:
        """Hold the next key until this is done."""
        self.arriving.append(asyncio.ensure_future(change))

    async def on_event(self, event: events.Event) -> None:
        # Over a slow line keys come in bursts. Each waits until the one before has had its effect,
        # or the name typed after `n` would reach the queue as commands.
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            with suppress(TimeoutError):
                async with asyncio.timeout(KEY_PATIENCE_SECONDS):
                    await self.caught_up()
        await super().on_event(event)

    async def caught_up(self) -> None:
        while self.arriving:
            await self.arriving.pop(0)
        focused, drained = self.focused, asyncio.Event()
        if focused and focused.message_queue_size and focused.call_later(drained.set):
            await drained.wait()

    def background(
        self, group: str, compute: Callable[[], T], deliver: Callable[[T], object], delay: float = 0
    ) -> None:
        """Compute off the screen's thread. A newer request in the same group replaces this one."""

        async def work() -> None:
            await asyncio.sleep(delay)
            result = await asyncio.get_running_loop().run_in_executor(
                self.background_thread, compute
            )
            if self.is_running and self.screen_stack:
                deliver(result)

        self.run_worker(work, group=group, exclusive=True)  # type: ignore[arg-type]
