"""What a terminal may send, and the status with which the screens exit."""

import sys
from pathlib import Path

import pytest

from tests.processes.terminal import Terminal
from tracker.actions import history, players

TRACKER = (sys.executable, "-m", "tracker")
LATIN_1 = b"\xe9a"
CRASHING = """
from tracker.__main__ import main
from {module} import {owner} as owner

def crash(*_):
    raise RuntimeError("a planted fault")

owner.{method} = crash
main()
"""


@pytest.fixture
def board(stored, tmp_path):
    opened = stored('items = [{ name = "Winch" }]')
    return str(players.publish(opened, str(tmp_path / "board"))[0])


def test_a_byte_that_is_not_utf_8_leaves_the_form_as_it_was(stored):
    opened = stored()
    with Terminal(*TRACKER) as terminal:
        terminal.expect("day 1 08:00")
        terminal.type("4nCaf")
        terminal.expect("Caf")
        terminal.type(LATIN_1 + b"\rq")
        assert terminal.status() == 0 and "Traceback" not in terminal.text()
    (item,) = history.whole(opened).campaign.items.values()
    assert item.name == "Caf\N{REPLACEMENT CHARACTER}a"


def test_the_board_goes_on_after_a_byte_that_is_not_utf_8(board):
    with Terminal(*TRACKER, "board", board) as terminal:
        terminal.expect("day 1 08:00")
        terminal.type(LATIN_1 + b"3")
        terminal.expect("Winch")
        terminal.type("q")
        assert terminal.status() == 0 and "Traceback" not in terminal.text()


@pytest.mark.parametrize("burst", ["2q3", "q$5\r"])
def test_keys_after_quitting_are_dropped(stored, burst):
    revision = (opened := stored()).revision()
    with Terminal(*TRACKER) as terminal:
        terminal.expect("day 1 08:00")
        terminal.type(burst)
        assert terminal.status() == 0 and "Traceback" not in terminal.text()
    assert opened.revision() == revision


@pytest.mark.parametrize("on_board", [False, True], ids=["screens", "board"])
@pytest.mark.parametrize("place", ["action", "input thread"])
def test_a_crash_exits_above_0(board, on_board, place):
    screen = ("board", "BoardScreen") if on_board else ("main", "MainScreen")
    module, owner, method = {
        "action": (f"tracker.ui.{screen[0]}", screen[1], "action_tab"),
        "input thread": ("tracker.ui.terminal", "TerminalDriver", "process_message"),
    }[place]
    code = CRASHING.format(module=module, owner=owner, method=method)
    with Terminal(sys.executable, "-c", code, *(["board", board] if on_board else [])) as terminal:
        terminal.expect("day 1 08:00")
        terminal.type("2")
        assert terminal.status() > 0 and "a planted fault" in terminal.text()


def test_a_paste_that_the_terminal_does_not_mark_runs_no_key(stored, tmp_path, monkeypatch):
    opened = stored()
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.chdir(tmp_path)
    with Terminal(*TRACKER) as terminal:
        terminal.expect("day 1 08:00")
        terminal.type("Pat: I'll fix the pump\r")
        terminal.expect("Accept ready")
        terminal.expect("Pat: I'll fix the pump")
    assert not players.last_board(opened)
