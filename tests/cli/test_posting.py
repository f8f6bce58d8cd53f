"""`recap --post`, its webhook, and the clipboard's code."""

import io
import re
import subprocess
import sys
from base64 import b64encode

import pytest

from tests.mock_discord import HANG, OK, TOKEN, long_campaign
from tracker.actions import recaps
from tracker.text.clipboard import copy_code


def test_the_url_is_in_one_file_until_it_is_forgotten(
    stored, tracker, discord, tmp_path, monkeypatch
):
    def holders():
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        return [path.name for path in files if TOKEN.encode() in path.read_bytes()]

    parts = recaps.recap(long_campaign(stored)).parts
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{discord.url}\n"))
    assert "--set-webhook" in tracker("recap --post").err
    for line in (
        "recap --set-webhook",
        "recap --post --json",
        "backup",
        "export",
        "log",
        "history",
        f"publish {tmp_path}/board",
    ):
        ran = tracker(line)
        assert ran.status == 0 and TOKEN not in ran.out + ran.err
    assert (discord.texts, holders()) == (parts, ["webhook"])
    tracker("recap --forget-webhook")
    assert holders() == []


@pytest.mark.parametrize(
    "options", ["--post {}", "--set-webhook {}", "--since={}", "--post --part 1"]
)
def test_wrong_options_send_nothing(stored, tracker, discord, monkeypatch, options):
    stored()
    monkeypatch.setenv("TRACKER_WEBHOOK", discord.url)
    ran = tracker(f"recap {options.format(discord.url)}")
    assert ran.status == 1 and TOKEN not in ran.err
    assert discord.requests == []


def test_a_killed_post_is_finished_by_a_new_process(stored, tracker, discord, monkeypatch):
    parts = recaps.recap(opened := long_campaign(stored)).parts
    monkeypatch.setenv("TRACKER_WEBHOOK", discord.url)
    discord.script = [OK, HANG]
    with subprocess.Popen([sys.executable, "-m", "tracker", "recap", "--post"]) as first:
        try:
            assert discord.is_hanging.wait(60)
            assert "being posted already" in tracker("recap --post").err
        finally:
            first.kill()
    assert f"Part 2 of {len(parts)} had no answer" in tracker("recap --post").out
    assert discord.texts == parts[:2] + parts[1:]
    assert not (opened.folder / "webhook").exists()


@pytest.mark.parametrize(
    ("terminal", "session", "is_wrapped"),
    [
        ("screen", "1.pts-0", True),
        ("xterm-256color", "1.pts-0", True),
        ("screen.xterm-256color", "", True),
        ("screen-256color", "", False),
        ("tmux-256color", "1.pts-0", False),
        ("xterm", "", False),
    ],
)
def test_the_clipboard_code_is_wrapped_for_gnu_screen(monkeypatch, terminal, session, is_wrapped):
    monkeypatch.setenv("TERM", terminal)
    monkeypatch.setenv("STY", session)
    text = "é" * 2000
    code = copy_code(text)
    if is_wrapped:
        pieces = re.findall(r"\x1bP(.{1,250}?)\x1b\\", code)
        assert sum(len(piece) + 4 for piece in pieces) == len(code)
        code = "".join(pieces)
    assert code == f"\x1b]52;c;{b64encode(text.encode()).decode()}\a"
