"""Ends the process when its terminal goes. With SIGHUP ignored, Textual would spin for ever."""

import os
import select
import signal
import threading

STDIN = 0
RECHECK_MS = 1000


def exit_when_terminal_goes() -> None:
    if os.isatty(STDIN):
        threading.Thread(target=watch, args=(os.dup(STDIN),), daemon=True).start()


def watch(terminal: int) -> None:
    poller = select.poll()
    poller.register(terminal, select.POLLHUP)
    while not (ready := poller.poll(RECHECK_MS)):
        pass
    # Each action has committed or will roll back, so there is nothing to tidy.
    if ready[0][1] & (select.POLLHUP | select.POLLERR):
        os._exit(128 + signal.SIGHUP)
