"""A real process on a terminal of 80x24."""

import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from contextlib import suppress

PATIENCE_SECONDS = 90
ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=]*[ -/]*[@-~]")


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what()}"
        time.sleep(0.02)
    return found


def allow_ctrl_c():
    """Tests that a script starts in the background ignore SIGINT, and a child would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    def __init__(self, *command, **variables):
        self.master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        self.output = b""
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            start_new_session=True,
            preexec_fn=allow_ctrl_c,
            env=os.environ | {"TERM": "xterm-256color"} | variables,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None

    def text(self):
        with suppress(OSError):
            while select.select([self.master], [], [], 0)[0] and (
                more := os.read(self.master, 65536)
            ):
                self.output += more
        return ESCAPES.sub(b"", self.output).decode(errors="replace")

    def expect(self, text):
        eventually(lambda: text in self.text(), lambda: f"{text!r} in:\n{self.text()[-3000:]}")

    def type(self, keys):
        self.text()
        self.output = b""
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def status(self):
        """Wait for the exit. The output is read meanwhile, or a full buffer would stop the process."""

        def has_ended():
            self.text()
            return self.process.poll() is not None

        eventually(has_ended, lambda: f"the exit, after:\n{self.text()[-3000:]}")
        return self.process.returncode
