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
    """Columns that line up, wide characters included."""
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
        # It was closed. Writing to this fails in the same way.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        if type(sys.stdout.buffer) is io.FileIO:
            # Unbuffered, Python drops the rest of a write that the system cuts short.
            sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)
        # A locale that is not UTF-8 lacks some of the letters in names.
        sys.stdout.reconfigure(errors="backslashreplace")


def drop_unwritten() -> None:
    """Python would try the unwritten text again as it exits, and print its own error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def writing(*, saved: bool = False) -> Iterator[None]:
    """A status above 0 means that nothing changed, so once `saved`, lost output is no failure."""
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
    """A path may hold characters that a terminal would obey. They are spelt out, as JSON does."""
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
    with writing():
        sys.stdout.buffer.write(text.encode())
