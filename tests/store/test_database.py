"""Each action is committed and can be undone, and a file in trouble gets advice."""

import re
import resource
import sqlite3
from contextlib import closing

import pytest

from tests.accounts import in_child, open_folder
from tests.support import document
from tracker.actions import campaigns, edits, history
from tracker.actions.opened import Conflict, OpenCampaign
from tracker.engine.errors import Refusal
from tracker.store import database, records
from tracker.store import history as stored_history
from tracker.store.tables import UNDO_ROWS


def sql(opened, statement):
    with closing(sqlite3.connect(opened.database.path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def a_day(campaign):
    return campaign.clock + 86400


def test_undo_and_redo_survive_a_restart_and_say_what_they_did(stored):
    opened = stored()
    first = campaigns.export(opened)
    edits.adjust_purse(opened, 5, "tip")
    second = campaigns.export(OpenCampaign(opened.folder))
    assert history.undo(OpenCampaign(opened.folder)).summary == "Undid: Purse +5 cr: tip"
    assert campaigns.export(opened) == first != second
    assert history.redo(OpenCampaign(opened.folder)).summary == "Redid: Purse +5 cr: tip"
    assert campaigns.export(opened) == second


def test_a_new_action_ends_what_could_be_redone(stored):
    edits.adjust_purse(opened := stored(), 5, "")
    history.undo(opened)
    edits.adjust_purse(opened, 7, "")
    with pytest.raises(Refusal, match="nothing to redo"):
        history.redo(opened)


def test_an_error_part_way_through_saving_leaves_nothing(stored, monkeypatch):
    before = campaigns.export(opened := stored())
    monkeypatch.setattr(stored_history, "close_step", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        edits.advance(opened, a_day)
    assert campaigns.export(opened) == before


def test_the_log_and_the_journal_name_the_account(stored):
    folder = stored().folder
    edits.adjust_purse(OpenCampaign(folder, "ann"), 5, "")
    with pytest.raises(history.SomeoneElses, match="ann's"):
        history.undo(ben := OpenCampaign(folder, "ben"))
    assert history.log(ben)[-1].account == "ann"
    history.undo(ben, anyones=True)
    assert [entry.account for entry in history.journal(ben, 2)] == ["ben", "ann"]


def test_two_advances_from_one_clock_move_it_once(stored):
    seen = (opened := stored()).view()
    edits.advance(OpenCampaign(opened.folder, "ann").based_on(seen.revision), a_day)
    with pytest.raises(Conflict, match="ann got there first"):
        edits.advance(OpenCampaign(opened.folder, "ben").based_on(seen.revision), a_day)
    assert opened.view().campaign.clock == a_day(seen.campaign)


@pytest.mark.parametrize("command", ["status", "advance 1d", "backup", "restore -y", "export"])
def test_a_newer_format_is_refused_untouched(stored, tracker, command):
    opened = stored()
    assert sql(opened, "PRAGMA user_version") == [(4,)]
    sql(opened, "PRAGMA user_version=5")
    before = opened.database.path.read_bytes()
    assert "format 5, and this version reads up to 4. Upgrade the tracker." in tracker(command).err
    assert opened.database.path.read_bytes() == before


def test_a_locked_file(stored, tracker, monkeypatch):
    monkeypatch.setattr(database, "LOCK_PATIENCE_SECONDS", 0.01)
    with closing(sqlite3.connect(stored().database.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for command in ("advance 1d", "status", "backup", "restore -y"):
            message = tracker(command).err
            assert "keeps it locked. Close that, or try again" in message
            assert "NFS" in message


def test_a_commit_asks_macos_for_a_full_sync(stored):
    with stored().transaction() as db:
        assert db.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


@pytest.mark.parametrize(("part", "mode"), [("campaign.db", 0o400), ("", 0o500)])
def test_a_read_only_campaign_can_still_be_read(stored, part, mode):
    edits.adjust_purse(stored(), 5, "")  # Imports all that the child will need.
    with open_folder() as saves:
        in_child(lambda: campaigns.create(saves, document()).folder)
        opened = OpenCampaign(saves / "Test")
        (opened.folder / part).chmod(mode)
        assert "read-only. Ask its owner" in in_child(lambda: edits.adjust_purse(opened, 5, ""))
        assert in_child(lambda: opened.view().campaign.credits) == 0


def test_a_full_disk(stored):
    campaigns.export(stored())  # Imports all that the child will need.
    with open_folder() as saves:

        def fill():
            before = campaigns.export(opened := campaigns.create(saves, document()))
            (kept := saves / "kept.toml").write_text("old")
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
            with pytest.raises(Refusal, match=r"is full\. Nothing was changed"):
                edits.advance(opened, a_day)
            with pytest.raises(Refusal, match="Free some space"):
                campaigns.export_to(opened, kept)
            return campaigns.export(opened) == before, kept.read_text()

        assert in_child(fill) == (True, "old")
        assert sorted(path.name for path in saves.iterdir()) == ["Test", "kept.toml"]


def flip(place, bit=0x80):
    """At an offset, or in the last letter of each copy of some text."""

    def damage(opened):
        data = bytearray(opened.database.path.read_bytes())
        found = (
            [place] if isinstance(place, int) else [m.end() - 1 for m in re.finditer(place, data)]
        )
        assert found
        for offset in found:
            data[offset] ^= bit
        opened.database.path.write_bytes(data)

    return damage


DAMAGE = {
    "a keyword": flip(b"CREATE TAB"),
    "a column's type": flip(b"id INTEG"),
    "a column's name": flip(b"\tlabel"),
    "the format's top bit": flip(60),
    "a high bit of the format": flip(62, 1),
    "a task's letter": flip(b"othe", 1),
    "a task's top bit": flip(b"othe"),
    "missing": lambda opened: opened.database.path.unlink(),
    "empty": lambda opened: opened.database.path.write_bytes(b""),
    "overwritten": lambda opened: opened.database.path.write_bytes(b"not a database" * 999),
    "cut short": lambda opened: opened.database.path.write_bytes(
        opened.database.path.read_bytes()[:9000]
    ),
    "a table gone": lambda opened: sql(opened, "DROP TABLE item"),
    "a garbled record": lambda opened: sql(opened, "UPDATE character SET data = '{\"na'"),
    "a record of bytes": lambda opened: sql(opened, "UPDATE character SET data = x'ff'"),
    "a place that is text": lambda opened: sql(opened, "UPDATE job SET place = 'x'"),
    "the campaign's row gone": lambda opened: sql(opened, "DELETE FROM campaign"),
    "a garbled line": lambda opened: sql(opened, "UPDATE event SET data = '[]'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_says_to_restore_and_that_works(stored, tracker, damage):
    opened = stored("""
    campaign.credits = 5
    jobs = [{ name = "Nap", who = "Ada", task = "other", time = "1h" }]
    """)
    before, revision = tracker("export"), opened.revision()
    DAMAGE[damage](opened)
    status, _, message = tracker("export")
    assert status == 1
    assert message.endswith("Bring back a backup with `tracker restore`.\n")
    assert tracker("restore --yes").status == 0
    assert (tracker("export"), opened.revision() > revision) == (before, True)
    kept = [path for path in opened.folder.glob("backups/*") if "automatic" not in path.name]
    assert bool(kept) == (damage != "missing")


@pytest.mark.parametrize("damage", [flip(18), flip(b"\tlabel", 1)])
def test_damage_that_only_a_write_meets_is_restored_too(stored, tracker, damage):
    damage(stored())
    assert "it is damaged" in tracker("advance 1h").err
    assert tracker("restore --yes").status == tracker("advance 1h").status == 0


@pytest.mark.parametrize(
    "garbled",
    [
        "'{'",
        "'[]'",
        "replace(row, 'data', 'dada')",
        "json_set(row, '$.data', json('[]'))",
        "json_set(row, '$.id', 1e30)",
    ],
)
def test_damage_to_the_undo_history_is_called_damage(stored, tracker, garbled):
    edits.adjust_purse(opened := stored(), 5, "")
    sql(opened, f"UPDATE {UNDO_ROWS.name} SET row = {garbled} WHERE row IS NOT NULL")
    assert "it is damaged" in tracker("undo").err


@pytest.mark.parametrize("bug", [AttributeError, TypeError, KeyError, ValueError])
@pytest.mark.parametrize(
    ("module", "function", "action"),
    [
        (records, "read_head", OpenCampaign.view),
        (records, "record_from", history.log),
        (stored_history, "kept_row", history.undo),
    ],
)
def test_a_bug_in_loading_is_not_called_damage(stored, monkeypatch, bug, module, function, action):
    def broken(*_):
        raise bug

    edits.adjust_purse(opened := stored(), 5, "")
    monkeypatch.setattr(module, function, broken)
    with pytest.raises(bug):
        action(opened)
