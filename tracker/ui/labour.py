"""Long work on a thread of its own, which gives way to the keyboard and can be stopped."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from textual.widget import Widget
from textual.worker import Worker, get_current_worker

GROUP = "labour"
SECONDS_BETWEEN_REPORTS = 0.25


class Stopped(Exception):
    pass


class Labour:
    """Given to the work, which calls it often."""

    def __init__(self, owner: Widget, worker: Worker[Any]) -> None:
        self.owner, self.worker = owner, worker
        self.next_report = 0.0

    def breathe(self) -> None:
        if self.worker.is_cancelled:
            raise Stopped
        # Python would otherwise keep the screen's thread waiting for 5 ms at a time.
        time.sleep(0)

    @property
    def report_is_due(self) -> bool:
        return time.monotonic() >= self.next_report

    def report(self, show: Callable[..., object], *values: object) -> None:
        """Call `show` on the screen's thread, unless the work has been stopped by then."""
        self.next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS
        self.owner.call_later(lambda: self.worker.is_cancelled or show(*values))


def start(owner: Widget, work: Callable[[Labour], None]) -> None:
    """It replaces the owner's earlier work, and stops when the owner goes."""
    owner.run_worker(partial(carry_out, owner, work), group=GROUP, exclusive=True, thread=True)


def carry_out(owner: Widget, work: Callable[[Labour], None]) -> None:
    with suppress(Stopped):
        work(Labour(owner, get_current_worker()))


def stop(owner: Widget) -> None:
    owner.workers.cancel_group(owner, GROUP)
