"""The terminal at the far end: what is sent to it, what it may send, and its closing."""

import codecs
import os
import re
import select
import signal
import threading
from functools import lru_cache, partial

from textual.drivers import linux_driver

STDIN = 0
RECHECK_MS = 1000
# A style, its text, and the reset after it if another style comes before any more text.
STYLED = re.compile(r"\x1b\[([\d;]+)m([^\x1b]*)(\x1b\[0m(?=\n?(?:\x1b\[\d+;\d+H)?\x1b\[[\d;]+m))?")
BREAK_BEFORE_A_MOVE = re.compile(r"\n(?=\x1b\[\d+;\d+H)")
COLOUR = r"8;(?:5|2;\d+;\d+);\d+"
STYLE_PARTS = re.compile(rf"(.*?);?(3{COLOUR})?;?(4{COLOUR})?")
TURNS_OFF = {"1": "22", "2": "22", "3": "23", "4": "24", "7": "27"}
"""Bold, dim, italic, underline and reverse."""


class TerminalDriver(linux_driver.LinuxDriver):
    def start_application_mode(self) -> None:
        # Textual has no setting for this, and stops at the first byte that is not UTF-8.
        vars(linux_driver)["getincrementaldecoder"] = lambda name: partial(
            codecs.getincrementaldecoder(name), errors="replace"
        )
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def write(self, data: str) -> None:
        super().write(BREAK_BEFORE_A_MOVE.sub("", without_repeated_styles(data)))


def without_repeated_styles(data: str) -> str:
    """Textual sets both colours for each run of text and then resets them: a third of its bytes."""
    current = ""

    def shorten(found: re.Match[str]) -> str:
        nonlocal current
        style, text, continues = found.groups()
        codes, current = style_change(current, style), style if continues else ""
        return f"\x1b[{codes}m{text}" if codes else text

    return STYLED.sub(shorten, data)


@lru_cache(maxsize=1024)
def style_change(old: str, new: str) -> str:
    """The codes that lead from one style to the next."""
    before, after = STYLE_PARTS.fullmatch(old), STYLE_PARTS.fullmatch(new)
    if not (old and before and after):
        return new
    was, now = (set(filter(None, each[1].split(";"))) for each in (before, after))
    if not was | now <= TURNS_OFF.keys():
        return f"0;{new}"
    off = {TURNS_OFF[code] for code in was - now}
    # One code turns off both bold and dim.
    on = {code for code in now if code not in was or TURNS_OFF[code] in off}
    colours = (after[n] or usual for n, usual in ((2, "39"), (3, "49")) if before[n] != after[n])
    return ";".join((*sorted(off), *sorted(on), *colours))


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
