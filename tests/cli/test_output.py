import json
import os
import re
import shutil
import stat
import subprocess
import sys
import threading

import pytest

from tracker.actions import opened
from tracker.cli import output


def test_an_export_that_the_shell_redirects_is_private(stored, tmp_path):
    stored()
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


@pytest.mark.parametrize("line", ["status", "undo", "export", "forecast --runs 1", "job show 9"])
def test_a_slow_upgrade_shows_progress_on_a_terminal_and_clears_it(
    line, stored, tracker, monkeypatch
):
    stored()
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setattr(output, "PROGRESS_EVERY_SECONDS", 0.01)
    monkeypatch.setattr(opened, "upgrade_campaign", lambda _: screen.written.wait(20))
    tracker(line)
    assert screen.text.startswith("\rWorking…")
    assert re.fullmatch(r"(tracker: .*\n)?", screen.text.rpartition("\r\x1b[K")[2])


def in_a_process(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "tracker", *arguments]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment, check=False
    )


def test_a_locale_that_lacks_a_letter_spells_it_out(stored):
    stored()
    added = in_a_process("character", "add", "李🙂", PYTHONIOENCODING="latin-1")
    assert (added.returncode, added.stderr) == (0, b"")
    assert rb"\u674e" in added.stdout
    status = in_a_process("status", "--json", PYTHONIOENCODING="latin-1")
    assert json.loads(status.stdout)["characters"][-1]["name"] == "李🙂"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_saved_change_succeeds_though_its_report_is_lost(stored):
    campaign = stored()
    with open("/dev/full", "wb") as full:
        advanced = in_a_process("advance", "1h", stdout=full)
        assert in_a_process("status", stdout=full).returncode > 0
    assert (advanced.returncode, campaign.view().campaign.clock) == (0, 9 * 3600)
    assert b"done and saved" in advanced.stderr


@pytest.mark.parametrize("line", ["log --search", "log --who", "job show"])
def test_an_argument_that_is_not_utf_8_is_not_taken_for_damage(line, stored, tracker):
    stored()
    ran = tracker(f"{line} caf\udce9")
    assert (ran.status, "not UTF-8" in ran.err, "damaged" in ran.err) == (1, True, False)


@pytest.mark.parametrize("line", ["export --output", "publish", "backup --output"])
def test_a_path_is_shown_without_its_control_characters(line, stored, tracker, tmp_path):
    stored()
    shown = tracker(f"{line} '{tmp_path}/\x1b[2J'").out
    assert "\x1b" not in shown
    assert "\\u001b[2J" in shown


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ulimit -f 1; tracker export > out", "File too large"),
        ("tracker csv ledger > /dev/full", "No space left"),
        ("tracker --help > /dev/full", "No space left"),
        ("tracker export >&-", "it is closed"),
    ],
)
def test_output_that_is_cut_short_is_one_refusal(stored, tmp_path, unbuffered, line, cause):
    if "/dev/full" in line and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    stored(f'items = [{{ name = "Hull", note = "{"x" * 3000}" }}]')
    line = line.replace("tracker", f"{sys.executable} -B -m tracker")
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    ran = subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True)
    assert ran.returncode == 1
    assert re.fullmatch(f"tracker: .*{cause}.*\n", ran.stderr.decode())


@pytest.mark.parametrize(("line", "status"), [("csv characters", 1), ("advance 1h", 0)])
def test_a_closed_pipe_is_silent(stored, line, status):
    stored()
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        ran = in_a_process(*line.split(), stdout=pipe, PYTHONUNBUFFERED="")
    assert (ran.returncode, ran.stderr) == (status, b"")


def test_a_failed_sync_of_the_folder_after_a_commit_is_reported_as_saved(stored):
    campaign, strace = stored(), ["strace", "-o", os.devnull]
    if not shutil.which("strace") or subprocess.run([*strace, "true"]).returncode:
        pytest.skip("needs strace")
    strace += ["-P", campaign.folder, "-e", "inject=fsync,fdatasync:error=EIO"]
    command = [*strace, sys.executable, "-m", "tracker", "advance", "1h"]
    ran = subprocess.run(command, capture_output=True)
    assert (ran.returncode, campaign.view().campaign.clock) == (0, 9 * 3600)
    assert b"done and saved, but the disk is failing" in ran.stderr
