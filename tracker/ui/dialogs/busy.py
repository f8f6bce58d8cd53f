"""Shows that a long action is still at work."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any

from textual.widget import Widget

from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.widgets.lines import Lines

SPINNER = "|/-\\"
TICK_SECONDS = 0.1


class Busy(Dialog):
    def __init__(self, work: Future[Any], then: Callable[[], object]) -> None:
        super().__init__("Working")
        self.work, self.then, self.began = work, then, time.monotonic()
        self.text = Lines()
        self.key_bar.hints = []

    def body(self) -> Iterable[Widget]:
        return (self.text,)

    def on_mount(self) -> None:
        self.ticker = self.set_interval(TICK_SECONDS, self.tick)

    def tick(self) -> None:
        waited = time.monotonic() - self.began
        spinner = SPINNER[int(waited / TICK_SECONDS) % len(SPINNER)]
        self.text.set([f"{spinner} {waited + 1:.0f} s. It is saved whole or not at all."])
        if self.work.done():
            self.ticker.stop()
            self.app.call_later(self.finish)

    def finish(self) -> None:
        super().action_close()
        self.then()

    def action_close(self) -> None:
        """The action can't be called back; it can be undone once it is done."""
