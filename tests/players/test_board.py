import json
import os
import stat

import pytest

from tracker.players import board_file

JOBS = """
items = [{ name = "Pump [/b]", hp = 10, note = "Rusty", gm_note = "Classified" }]
jobs = [{ name = "Fix", who = "Cy", task = "repair", item = "Pump [/b]", time = "4h", rolls = [70] }]
"""


@pytest.fixture
def folder(stored, tmp_path):
    stored(JOBS)
    return tmp_path / "srv" / "board"


def test_piped_the_board_is_plain_text_and_needs_no_campaign(tracker, folder):
    tracker("advance 1h")
    tracker(f"publish {folder}")
    lines = [
        " ".join(line.split()) for line in tracker(f"board {folder} --saves /none").out.splitlines()
    ]
    assert lines[0] == "Test · day 1 09:00 · 0 cr"
    for line in ("Fix Cy under way 1h (4h planned)", "Pump [/b] 10/100 broken", "Note: Rusty"):
        assert line in lines
    assert lines[-1] == "day 1 08:00 Cy started Fix"


def test_it_changes_only_when_the_gm_publishes(tracker, folder):
    tracker(f"publish {folder}")
    first = (folder / "board.json").read_bytes()
    tracker("advance 1d")
    assert (folder / "board.json").read_bytes() == first
    tracker("undo")
    version = board_file.version(folder)
    assert tracker("publish").status == 0
    assert board_file.version(folder) != version
    assert (folder / "board.json").read_bytes() == first
    assert sorted(os.listdir(folder)) == ["board.json", "index.html"]


def test_players_can_read_it_whatever_the_umask(tracker, folder):
    old = os.umask(0o077)
    try:
        tracker(f"publish {folder}")
    finally:
        os.umask(old)
    paths = folder.parent, folder, folder / "board.json", folder / "index.html"
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o755, 0o755, 0o644, 0o644]


def test_a_folder_kept_for_one_group_stays_so(tracker, folder):
    folder.mkdir(parents=True)
    folder.chmod(0o750)
    assert "may keep players out" in tracker(f"publish {folder}").out
    assert stat.S_IMODE(folder.stat().st_mode) == 0o750


def test_a_reader_keeps_a_whole_board_while_the_next_is_published(tracker, folder):
    tracker(f"publish {folder}")
    with (folder / "board.json").open() as reading:
        tracker("advance 1d")
        tracker("publish")
        assert json.load(reading)["clock"] == "day 1 08:00"


def test_a_link_left_in_the_folder_is_not_followed(tracker, folder, tmp_path):
    folder.mkdir(parents=True)
    (own := tmp_path / "own.txt").write_text("mine")
    (folder / "board.json").symlink_to(own)
    assert (tracker(f"publish {folder}").status, own.read_text()) == (0, "mine")


@pytest.mark.parametrize("old", ["Rusty", '"format": 3', "}"])
def test_a_board_that_was_tampered_with_never_reaches_the_terminal(tracker, folder, old):
    tracker(f"publish {folder}")
    path = folder / "board.json"
    path.write_text(path.read_text().replace(old, "\\u001b]0;x"))
    status, out, message = tracker(f"board {folder}")
    assert (status, out) == (1, "")
    assert message.endswith("Ask the GM to publish again.\n")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("board /none", "nothing is published there yet"),
        ("publish", "Name a folder"),
        ("recap --since 'day 3'", "since: day 3 00:00 is after the clock"),
        ("recap --part 2", "The last is 1"),
    ],
)
def test_refusals(tracker, folder, command, cause):
    assert cause in tracker(command).err


def test_the_recap_is_printed_or_saved(tracker, folder, tmp_path):
    tracker("advance 1d")
    text = tracker("recap --since 'day 1'").out
    assert "- **Fix** (4 hours): repaired the Pump" in text
    tracker(f"recap --since 'day 1' -o {tmp_path}/recap.md")
    assert (tmp_path / "recap.md").read_text() == text
