"""The forecast's workers, when the system refuses them or something kills them."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.processes.terminal import Terminal, eventually

KESTREL = Path(__file__).parents[1] / "fixtures" / "nine-jobs.toml"
FORECAST = ("forecast", "--json", "--by", "10d", "--runs")
ON_THREE_CORES = """
import os
from tracker.__main__ import main

os.sched_getaffinity = lambda _: range(3)
{setup}
main()
"""
# The real limit counts all of the account's processes, so a test can't set it exactly.
PROCESS_LIMIT = """
import threading

room = {room}

def limited(start, error):
    def start_if_there_is_room(*arguments):
        global room
        room -= 1
        if room < 0:
            raise error
        return start(*arguments)
    return start_if_there_is_room

os.fork = limited(os.fork, BlockingIOError(11, "Resource temporarily unavailable"))
threading.Thread.start = limited(threading.Thread.start, RuntimeError("can't start new thread"))
"""
KILLED_AT_WORK = """
from tracker.engine.forecasting import parallel

def play_share(numbers):
    os.kill(os.getpid(), 9)

parallel.play_share = play_share
"""


@pytest.fixture(autouse=True)
def campaign(tracker):
    assert tracker(f"import {KESTREL}").status == 0


def forecast(runs, setup=""):
    return Terminal(sys.executable, "-c", ON_THREE_CORES.format(setup=setup), *FORECAST, str(runs))


def running_in(group):
    """The ids of a process group's processes that have not ended."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = path.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(its_group) == group and state != "Z":
            found.append(int(path.parent.name))
    return found


@pytest.mark.parametrize(
    "setup",
    [
        # The command starts a thread for its progress, two workers, and two threads for the pool.
        *(pytest.param(PROCESS_LIMIT.format(room=n), id=f"room for {n}") for n in range(5)),
        pytest.param(KILLED_AT_WORK, id="killed"),
    ],
)
def test_a_forecast_whose_workers_fail_gives_the_same_result(tracker, setup):
    expected = tracker(f"{' '.join(FORECAST)} 700").out
    with forecast(700, setup) as terminal:
        assert terminal.status() == 0
        shown = terminal.text().replace("\r\n", "\n")
        assert shown.endswith(expected) and "Traceback" not in shown
        assert "Forecasting… 50%" in shown or "Forecasting… 51%" in shown
        assert not running_in(terminal.process.pid)


@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_a_forecast_that_is_stopped_leaves_no_worker(how):
    with forecast(1_000_000) as terminal:
        terminal.expect("Forecasting")
        group = terminal.process.pid
        assert len(running_in(group)) == 3
        if how == "Ctrl-C":
            os.killpg(group, signal.SIGINT)
            assert terminal.status() == 130
        else:
            terminal.process.kill()
        eventually(lambda: not running_in(group), lambda: "the workers to end")
        assert "Traceback" not in terminal.text()
