"""A short pass over the whole program. `make test-lowest` runs it on the oldest dependencies allowed."""

import json
import sys
from pathlib import Path

import pytest

from tests.processes.terminal import Terminal

TRACKER = (sys.executable, "-m", "tracker")
KESTREL = Path(__file__).parents[1] / "fixtures" / "nine-jobs.toml"


@pytest.fixture
def output_of(tracker):
    """Runs a command that must succeed, with a campaign imported."""

    def run(line):
        ran = tracker(line)
        assert ran.status == 0, ran.err
        return ran.out

    run(f"import {KESTREL}")
    return run


@pytest.mark.parametrize(
    "variables",
    [{"TERM": "xterm-256color"}, {"TERM": "xterm"}, {"NO_COLOR": "1"}],
    ids=["256 colours", "16 colours", "no colour"],
)
def test_the_screens_and_the_board_open(output_of, tmp_path, monkeypatch, variables):
    monkeypatch.delenv("COLORTERM", raising=False)
    with Terminal(*TRACKER, **variables) as terminal:
        terminal.expect("day 1 08:00")
        terminal.type("4")
        terminal.expect("Water pump")
        terminal.type("Bo repair Water pump 1d")
        terminal.expect("Accept ready")
        terminal.type("\r")
        terminal.expect("#10")
        terminal.type("q")
        assert terminal.status() == 0 and "Traceback" not in terminal.text()
    output_of(f"publish {tmp_path / 'board'}")
    with Terminal(*TRACKER, "board", str(tmp_path / "board"), **variables) as terminal:
        terminal.expect("day 1 08:00")
        terminal.type("q")
        assert terminal.status() == 0 and "Traceback" not in terminal.text()


def test_a_campaign_is_played_exported_and_imported(output_of, tmp_path):
    start = json.loads(output_of("status --json"))["now_s"]
    assert json.loads(output_of("forecast --by 10d --runs 20 --json"))["runs"] == 20
    output_of("job add Sweep --who Bo --task other --time 1h")
    output_of("advance 1m --auto")
    (tmp_path / "copy.toml").write_text(output_of("export"), encoding="utf-8")
    output_of("undo")
    assert json.loads(output_of("status --json"))["now_s"] == start
    output_of(f"import {tmp_path / 'copy.toml'} --name Copy")
    assert json.loads(output_of("status --json -c Copy"))["now_s"] == start + 60
    assert "Sweep" in output_of("export -c Copy")


def test_a_sheet_that_is_not_utf_8_is_imported(output_of, tmp_path):
    sheet = tmp_path / "items.csv"
    sheet.write_text("name,hp,max_hp\nMachine à café,5,10\n", encoding="utf-16")
    output_of(f"import {sheet} --add")
    assert "Machine à café" in output_of("export")


def test_help_and_a_wrong_option_are_explained(tracker):
    assert "--who" in tracker("job add --help").out
    wrong = tracker("status --nonsense")
    assert wrong.status == 2 and "--nonsense" in wrong.err
