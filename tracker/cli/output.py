"""What a command writes beside its report: progress on a terminal, and data that holds secrets."""

import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

PATIENCE_SECONDS = 0.7


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Keeps a text on one line of a terminal, and clears it after."""
    shown, live = "", sys.stderr.isatty()

    def show(text: str) -> None:
        nonlocal shown
        if live and shown != text:
            print(f"\r{(shown := text)}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


@contextmanager
def counting_seconds() -> Iterator[None]:
    """Shows that slow work is still going on."""
    done, began = threading.Event(), time.monotonic()
    with status_line() as show:

        def count() -> None:
            while not done.wait(PATIENCE_SECONDS):
                show(f"Working… {time.monotonic() - began:.0f} s")

        counter = threading.Thread(target=count)
        counter.start()
        try:
            yield
        finally:
            done.set()
            counter.join()


def write_secrets(text: str) -> None:
    """To standard output. If the shell has just made a file for it, that file becomes private."""
    with suppress(OSError):
        target = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(target.st_mode) and not target.st_size:
            os.fchmod(sys.stdout.fileno(), 0o600)
    sys.stdout.buffer.write(text.encode())
