"""The pages on the campaign file and the shared server show what really works."""

import grp
import os
import re
from pathlib import Path

import pytest

from tests.accounts import open_folder
from tracker.engine import fields
from tracker.engine.calendar import Calendar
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

DOCS = Path(__file__).parents[2] / "docs"
FILE_PAGE = (DOCS / "campaign-file.md").read_text(encoding="utf-8")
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


def test_the_server_commands_run(tracker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tracker("demo")
    lines = "".join(blocks(SERVER_PAGE, "console")).replace(
        "gms", grp.getgrgid(os.getegid()).gr_name
    )
    with open_folder() as srv:
        commands = re.findall("tracker (.*)", lines.replace("/srv/downtime", str(srv)))
        assert [tracker(command).err for command in commands] == [""] * 7
