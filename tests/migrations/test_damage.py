"""Damage to an old campaign is found by checking its data, and a bug is not called damage."""

import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import faults, refused
from tracker.actions import campaigns
from tracker.actions.opened import OpenCampaign
from tracker.migrations import format_1, format_2

FIXTURES = Path(__file__).parents[1] / "fixtures"


def copy_of(name, folder):
    return OpenCampaign(shutil.copytree(FIXTURES / name, folder / name))


def export_of(name):
    return tomllib.loads((FIXTURES / name / "export.toml").read_text("utf-8"))


def setting(kind, key, value):
    return f"UPDATE record SET body = json_set(body, '$.{key}', {value}) WHERE kind = '{kind}'"


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("format-1", "UPDATE record SET body = '{' WHERE kind = 'item'"),
        ("format-1", "UPDATE record SET kind = 'iten' WHERE kind = 'item'"),
        ("format-1", "DELETE FROM record WHERE kind = 'campaign'"),
        ("format-1", "UPDATE swap SET body = '[]'"),
        ("format-1", "DELETE FROM step"),
        ("format-1", "UPDATE step SET replays = 'x'"),
        ("format-1", setting("job", "trace", "7")),
        ("format-1", setting("event", "changes", "json('[{}]')")),
        ("format-1", setting("character", "name", "0")),
        ("format-2", "UPDATE job SET data = '7'"),
        ("format-2", "UPDATE item SET place = 'x'"),
        ("format-2", "ALTER TABLE item RENAME COLUMN status TO statis"),
        ("format-2", "UPDATE undo_row SET row = '{}'"),
        ("format-2", "UPDATE undo_row SET table_name = 'jab' WHERE table_name = 'job'"),
    ],
)
def test_a_damaged_database_says_so_and_is_left_as_it_was(tmp_path, name, statement):
    opened = copy_of(name, tmp_path)
    with closing(sqlite3.connect(opened.database.path, isolation_level=None)) as db:
        db.execute(statement)
    before = opened.database.path.read_bytes()
    with refused("it is damaged", "tracker restore"):
        opened.view()
    assert opened.database.path.read_bytes() == before


@pytest.mark.parametrize(
    ("section", "key", "value", "cause"),
    [
        ("jobs", "trace", {"hp": "lots"}, 'trace: hp: "lots" is not a whole number'),
        ("items", "modifications", 3, 'item "Hull": modifications: '),
        ("log", "changes", [{"after": "1"}], "log 1: changes: what: it is missing"),
        ("log", "roll", "6", 'log 1: roll: "6" is not a table'),
    ],
)
def test_an_edited_export_is_refused_with_the_place(saves, section, key, value, cause):
    tables = export_of("format-1")
    tables[section][0][key] = value
    with refused(cause):
        campaigns.create(saves, tables)


def test_a_hand_written_file_may_have_a_blank_value_or_a_fault_with_no_list(saves):
    item = {"name": "Pump", "modifications": "", "faults": {"what": "leak"}}
    campaign = campaigns.create(saves, {"format": 1, "items": [item]}, "Old").view().campaign
    assert faults(campaign.item("Pump")) == [("leak", "hidden")]


@pytest.mark.parametrize("bug", [AttributeError, TypeError, KeyError, ValueError])
@pytest.mark.parametrize(
    ("name", "owner", "method"),
    [("format-1", format_1.Converter, "job"), ("format-2", format_2.State, "new_job")],
)
def test_a_bug_in_a_migration_is_not_blamed_on_the_file(
    tmp_path, saves, monkeypatch, bug, name, owner, method
):
    def broken(*_):
        raise bug

    monkeypatch.setattr(owner, method, broken)
    with pytest.raises(bug):
        copy_of(name, tmp_path).view()
    with pytest.raises(bug):
        campaigns.create(saves, export_of(name))
