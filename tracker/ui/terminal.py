"""Reads the user's terminal in spite of bad bytes and bursts, and exits when it closes."""

import codecs
import os
import select
import signal
import threading
from collections.abc import Iterable
from functools import partial
from itertools import groupby

from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers import linux_driver
from textual.message import Message

STDIN = 0
RECHECK_MS = 1000


class KeysRead(Message):
    """The keys that one read from the terminal gave."""

    def __init__(self, keys: list[events.Key]) -> None:
        super().__init__()
        self.keys = keys
        for key in keys:
            key.time = self.time


class GroupingParser(XTermParser):
    """An input parser that sends the keys of one read as one message.

    Otherwise a busy app could take a paste's first letter for a command.
    """

    def feed(self, data: str) -> Iterable[Message]:
        for _, group in groupby(super().feed(data), type):
            messages = list(group)
            if keys := [each for each in messages if isinstance(each, events.Key)]:
                yield KeysRead(keys)
            else:
                yield from messages


class TerminalDriver(linux_driver.LinuxDriver):
    def start_application_mode(self) -> None:
        # Textual has no setting for its parser or its decoder, which stops at a byte that is not UTF-8.
        vars(linux_driver)["XTermParser"] = GroupingParser
        vars(linux_driver)["getincrementaldecoder"] = lambda name: partial(
            codecs.getincrementaldecoder(name), errors="replace"
        )
        super().start_application_mode()  # type: ignore[no-untyped-call]


def exit_on_hangup() -> None:
    """End the process when its terminal closes. With SIGHUP ignored, Textual would loop for ever."""
    if os.isatty(STDIN):
        threading.Thread(target=wait_for_hangup, args=(os.dup(STDIN),), daemon=True).start()


def wait_for_hangup(terminal: int) -> None:
    poller = select.poll()
    poller.register(terminal, select.POLLHUP)
    while not (ready := poller.poll(RECHECK_MS)):
        pass
    # Each action has committed or will roll back, so there is nothing to tidy.
    if ready[0][1] & (select.POLLHUP | select.POLLERR):
        os._exit(128 + signal.SIGHUP)
