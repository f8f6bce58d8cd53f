"""Runs programs for the benchmarks: in an 80x24 pseudo-terminal, or to their end."""

import os
import re
import select
import subprocess
import sys
import termios
import time
from pathlib import Path
from typing import NamedTuple

TRACKER = (sys.executable, "-m", "tracker")
BARE_APP = (sys.executable, str(Path(__file__).with_name("bare_app.py")))
BARE_APP_READY = ("Line 5", "Leave")
CONTROL_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
PATIENCE_SECONDS = 60


def environment(home):
    """Nothing of the real account's: campaigns go in `saves` under `home`."""
    return {
        "HOME": str(home),
        "TRACKER_SAVES": str(Path(home, "saves")),
        "TERM": "xterm-256color",
        "LANG": "C.UTF-8",
    }


class Terminal:
    def __init__(self, command, home, **variables):
        self.keyboard, screen = os.openpty()
        termios.tcsetwinsize(screen, (24, 80))
        self.written, self.since = b"", time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=screen,
            stdout=screen,
            stderr=screen,
            env=environment(home) | variables,
            start_new_session=True,
        )
        os.close(screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)

    def read(self, seconds):
        """Take in what the program writes next. False if it writes nothing for so long."""
        if ready := select.select([self.keyboard], [], [], seconds)[0]:
            self.written += os.read(self.keyboard, 65536)
        return bool(ready)

    def press(self, keys):
        """Send keys. `written` and the time count afresh from here."""
        while self.read(0):
            pass
        self.written, self.since = b"", time.perf_counter()
        os.write(self.keyboard, keys.encode())

    def seconds_until(self, *texts):
        """From the start, or the last key, until all these texts have been written."""
        while True:
            shown = CONTROL_SEQUENCE.sub("", self.written.decode(errors="replace"))
            if all(text in shown for text in texts):
                return time.perf_counter() - self.since
            if not self.read(PATIENCE_SECONDS):
                raise TimeoutError(f"{texts} never came. The last output was: {shown[-800:]}")


def bare_app_seconds(home):
    with Terminal(BARE_APP, home) as terminal:
        return terminal.seconds_until(*BARE_APP_READY)


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command, home):
    """The wall time and the peak memory of a command that must succeed."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment(home)) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024)
