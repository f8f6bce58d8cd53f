import shlex
import sys

import pytest

from tests.processes.terminal import PATIENCE_SECONDS, Terminal
from tracker.actions import players


@pytest.mark.parametrize("command", ["", "board {folder}"])
def test_the_screens_exit_when_their_terminal_goes_though_sighup_is_ignored(
    stored, tmp_path, command
):
    folder = players.publish(stored(), str(tmp_path / "board")).folder
    line = f"trap '' HUP; exec {shlex.quote(sys.executable)} -m tracker {command.format(folder=folder)}"
    with Terminal("sh", "-c", line) as terminal:
        terminal.expect("day 1 08:00")
        terminal.hang_up()
        assert terminal.process.wait(PATIENCE_SECONDS) is not None
