import os
import stat
import subprocess
import sys
import threading

from tracker.cli import output


def test_an_export_that_the_shell_redirects_is_private(desk_of, tmp_path):
    desk_of()
    with (target := tmp_path / "out.toml").open("w") as file:
        os.chmod(target, 0o644)
        subprocess.run([sys.executable, "-m", "tracker", "export"], stdout=file, check=True)
    assert "seed" in target.read_text() and stat.S_IMODE(target.stat().st_mode) == 0o600


class Screen:
    def __init__(self):
        self.text, self.written = "", threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        self.text += text
        self.written.set()

    def flush(self):
        pass


def test_slow_work_shows_progress_on_a_terminal_and_clears_it(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    with output.counting_seconds():
        screen.written.wait(20)
    assert screen.text.startswith("\rWorking…") and screen.text.endswith("\r\x1b[K")
