"""How a command writes: its report, progress on a terminal, and data that holds secrets."""

import errno
import io
import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from tracker.engine.errors import Refusal, advice_for
from tracker.engine.values.fields import UNSAFE

PROGRESS_EVERY_SECONDS = 0.7


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells as lines of text whose columns line up, even with wide characters."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return ["  ".join(cells).rstrip() for cells in padded]


def prepare() -> None:
    """Make every failure to write to standard output an error."""
    if sys.stdout is None:
        # Standard output was closed. A read-only file in its place makes each write fail.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        if type(sys.stdout.buffer) is io.FileIO:
            # Unbuffered, Python drops the rest of a write that the system cuts short.
            sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)
        # A locale that is not UTF-8 lacks some of the letters in names.
        sys.stdout.reconfigure(errors="backslashreplace")


def drop_unwritten() -> None:
    """Discard output that can't be written, or Python would retry it on exit and print an error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def writing(*, saved: bool = False) -> Iterator[None]:
    """Handle a failure to write standard output within the block: a refusal, or a silent exit.

    Once a change is `saved` the command must not fail, since a status above 0 means that nothing
    changed. Then there is at most a warning.
    """
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        drop_unwritten()
        cause = "it is closed." if error.errno == errno.EBADF else advice_for(error)
        if isinstance(error, BrokenPipeError):
            # The reader, such as `head`, has all that it wants.
            if not saved:
                sys.exit(1)
        elif saved:
            warn(f"that is done and saved, but its report couldn't be written: {error.strerror}.")
        else:
            raise Refusal(f"the output couldn't be written: {cause}") from None


def warn(text: str) -> None:
    print(f"tracker: {text}", file=sys.stderr)


def write(text: str, *, saved: bool = False) -> None:
    """Print text, with any character that a terminal would obey spelt out as a JSON escape."""
    with writing(saved=saved):
        print(UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


class Progress:
    """One line on a terminal that shows that a slow command is still running."""

    def __init__(self) -> None:
        self.shown, self.stopped = "", threading.Event()
        self.counter: threading.Thread | None = None

    def start(self) -> None:
        if sys.stderr.isatty():
            self.stopped.clear()
            counter = threading.Thread(target=self.count_seconds, daemon=True)
            # At the process limit no thread can start, and the command goes on without the seconds.
            with suppress(RuntimeError):
                counter.start()
                self.counter = counter

    def count_seconds(self) -> None:
        began = time.monotonic()
        while not self.stopped.wait(PROGRESS_EVERY_SECONDS):
            self.show(f"Working… {time.monotonic() - began:.0f} s")

    def percent(self, doing: str) -> Callable[[float], None]:
        """Stop counting seconds, and return a function to show a share done: `Planning… 40%`."""
        self.stop()
        return lambda share: self.show(f"{doing}… {share:.0%}")

    def show(self, text: str) -> None:
        if text != self.shown and sys.stderr.isatty():
            self.shown = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    def stop(self) -> None:
        """Stop and clear the progress line. Call this before anything else is written."""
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
    """Write text to standard output. If that is an empty file, first make the file private."""
    with suppress(OSError):
        target = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(target.st_mode) and not target.st_size:
            os.fchmod(sys.stdout.fileno(), 0o600)
    with writing():
        sys.stdout.buffer.write(text.encode())
