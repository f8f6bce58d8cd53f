"""The pages on the campaign file, the crew and the shared server show what really works."""

import grp
import json
import os
import re
from pathlib import Path

import pytest

from tests.accounts import open_folder
from tracker.engine.model import (
    Campaign,
    Character,
    D20Skill,
    D100Skill,
    Fault,
    Item,
    Order,
    Reminder,
    ScheduleEntry,
    Stock,
)
from tracker.engine.rules.schema import BANDS, D20_BANDS
from tracker.engine.rules.validation import OUTCOME_KEYS
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar

DOCS = Path(__file__).parents[2] / "docs"
FILE_PAGE = (DOCS / "campaign-file.md").read_text(encoding="utf-8")
CREW_PAGE = (DOCS / "crew.md").read_text(encoding="utf-8")
SERVER_PAGE = (DOCS / "server.md").read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_example_file_imports_and_runs(tracker, tmp_path):
    (tmp_path / "example.toml").write_text(*blocks(FILE_PAGE, "toml"))
    assert "2 characters, 1 item, 2 open jobs" in tracker(f"import {tmp_path}/example.toml").out
    assert "Strip the pump" in tracker("advance 1w --auto").out


@pytest.mark.parametrize(
    "record",
    [
        Campaign,
        Calendar,
        Character,
        D100Skill,
        D20Skill,
        Item,
        Fault,
        Order,
        Stock,
        Reminder,
        ScheduleEntry,
    ],
)
def test_every_key_is_described(record):
    assert [key for key in fields.editable(record) if f"`{key}`" not in FILE_PAGE] == []


@pytest.mark.parametrize(("die", "parts", "days"), [(40, 4, 0), (1, 4, 0), (80, 0, 0), (100, 0, 4)])
def test_salvaging_finds_parts_or_lays_the_worker_up(tracker, tmp_path, die, parts, days):
    (tmp_path / "salvage.toml").write_text(*blocks(CREW_PAGE, "toml"))
    for line in (
        f"import {tmp_path}/salvage.toml",
        f"job edit 1 --rolls {die} --other-rolls 4",
        "advance 4h",
    ):
        assert tracker(line).status == 0
    status = json.loads(tracker("status --json").out)
    assert {each["name"]: each["count"] for each in status["stock"]} == {"spare parts": parts}
    assert status["characters"][0]["away_s"] == (status["now_s"] + days * 86400 if days else None)


def test_every_band_and_key_of_an_outcome_is_described():
    assert [key for key in (*BANDS, *D20_BANDS, *OUTCOME_KEYS) if f"`{key}`" not in CREW_PAGE] == []


def test_the_server_commands_run(tracker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tracker("demo")
    lines = "".join(blocks(SERVER_PAGE, "console")).replace(
        "gms", grp.getgrgid(os.getegid()).gr_name
    )
    with open_folder() as srv:
        commands = re.findall("tracker (.*)", lines.replace("/srv/downtime", str(srv)))
        assert [tracker(command).err for command in commands] == [""] * 7
