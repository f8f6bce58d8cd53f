"""How a command writes: its report, progress on a terminal, and data that holds secrets."""

import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from tracker.engine.fields import UNSAFE

PROGRESS_EVERY_SECONDS = 0.7


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Columns that line up, wide characters included."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return ["  ".join(cells).rstrip() for cells in padded]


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


class Progress:
    """One line on a terminal that shows that a slow command is still running."""

    def __init__(self) -> None:
        self.shown, self.stopped = "", threading.Event()
        self.counter: threading.Thread | None = None

    def start(self) -> None:
        if sys.stderr.isatty():
            self.stopped.clear()
            self.counter = threading.Thread(target=self.count_seconds, daemon=True)
            self.counter.start()

    def count_seconds(self) -> None:
        began = time.monotonic()
        while not self.stopped.wait(PROGRESS_EVERY_SECONDS):
            self.show(f"Working… {time.monotonic() - began:.0f} s")

    def percent(self, doing: str) -> Callable[[float], None]:
        """For work that reports its share done, which replaces the seconds."""
        self.stop()
        return lambda share: self.show(f"{doing}… {share:.0%}")

    def show(self, text: str) -> None:
        if text != self.shown and sys.stderr.isatty():
            self.shown = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    def stop(self) -> None:
        """Clears the line. Call it before anything else is written."""
        self.stopped.set()
        if self.counter:
            self.counter.join()
        if self.shown:
            self.shown = ""
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.stop()
        yield
        self.start()


def write_secrets(text: str) -> None:
    """To standard output. If the shell has just made a file for it, that file becomes private."""
    with suppress(OSError):
        target = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(target.st_mode) and not target.st_size:
            os.fchmod(sys.stdout.fileno(), 0o600)
    sys.stdout.buffer.write(text.encode())
