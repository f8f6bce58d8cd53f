"""How a command writes: its report, progress on a terminal, and data that holds secrets."""

import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tracker.engine.fields import UNSAFE

PATIENCE_SECONDS = 0.7


def write(text: str) -> None:
    """A path may hold characters that a terminal would obey. They are spelt out, as JSON does."""
    print(UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text), flush=True)


def write_after_saving(text: str) -> None:
    """A status above 0 means that nothing changed, so a report that is lost is no failure."""
    try:
        write(text)
    except OSError as error:
        # Python would try the unwritten text again as it exits, and fail then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        lost = f"its report couldn't be written: {error.strerror}."
        print(f"tracker: that is done and saved, but {lost}", file=sys.stderr)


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
