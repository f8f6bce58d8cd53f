"""Each action is committed and can be undone, and a file in trouble gets advice."""

import resource
import sqlite3
from contextlib import closing

import pytest

from tests.accounts import in_child, open_folder
from tests.support import document
from tracker.actions import campaigns, clock, edits, reading, undo
from tracker.actions.desk import Conflict, Desk
from tracker.engine.errors import Refusal
from tracker.store import database, history


def sql(desk, statement):
    with closing(sqlite3.connect(desk.database.path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def a_day(campaign):
    return campaign.clock + 86400


def test_undo_and_redo_survive_a_restart_and_say_what_they_did(desk_of):
    desk = desk_of()
    first = campaigns.export(desk)
    edits.adjust_purse(desk, 5, "tip")
    second = campaigns.export(Desk(desk.folder))
    assert undo.undo(Desk(desk.folder)).summary == "Undid: Purse +5 cr: tip"
    assert campaigns.export(desk) == first != second
    assert undo.redo(Desk(desk.folder)).summary == "Redid: Purse +5 cr: tip"
    assert campaigns.export(desk) == second


def test_a_new_action_ends_what_could_be_redone(desk_of):
    edits.adjust_purse(desk := desk_of(), 5, "")
    undo.undo(desk)
    edits.adjust_purse(desk, 7, "")
    with pytest.raises(Refusal, match="nothing to redo"):
        undo.redo(desk)


def test_an_error_part_way_through_saving_leaves_nothing(desk_of, monkeypatch):
    before = campaigns.export(desk := desk_of())
    monkeypatch.setattr(history, "close_step", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        clock.advance(desk, a_day)
    assert campaigns.export(desk) == before


def test_the_log_and_the_journal_name_the_account(desk_of):
    folder = desk_of().folder
    edits.adjust_purse(Desk(folder, "ann"), 5, "")
    with pytest.raises(undo.SomeoneElses, match="ann's"):
        undo.undo(ben := Desk(folder, "ben"))
    assert reading.log(ben)[-1].account == "ann"
    undo.undo(ben, anyones=True)
    assert [entry.account for entry in reading.journal(ben, 2)] == ["ben", "ann"]


def test_two_advances_from_one_clock_move_it_once(desk_of):
    seen = (desk := desk_of()).view()
    clock.advance(Desk(desk.folder, "ann").based_on(seen.revision), a_day)
    with pytest.raises(Conflict, match="ann got there first"):
        clock.advance(Desk(desk.folder, "ben").based_on(seen.revision), a_day)
    assert desk.view().campaign.clock == a_day(seen.campaign)


@pytest.mark.parametrize("command", ["status", "advance 1d", "backup", "restore -y", "export"])
def test_a_newer_format_is_refused_untouched(desk_of, tracker, command):
    desk = desk_of()
    assert sql(desk, "PRAGMA user_version") == [(1,)]
    sql(desk, "PRAGMA user_version=2")
    before = desk.database.path.read_bytes()
    assert "format 2, and this version reads up to 1. Upgrade it." in tracker(command).err
    assert desk.database.path.read_bytes() == before


def test_a_locked_file(desk_of, tracker, monkeypatch):
    monkeypatch.setattr(database, "LOCK_PATIENCE_SECONDS", 0.01)
    with closing(sqlite3.connect(desk_of().database.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for command in ("advance 1d", "status", "backup", "restore -y"):
            assert "keeps it locked. Close that, or try again" in tracker(command).err


@pytest.mark.parametrize(("part", "mode"), [("campaign.db", 0o400), ("", 0o500)])
def test_a_read_only_campaign_can_still_be_read(desk_of, part, mode):
    edits.adjust_purse(desk_of(), 5, "")  # Imports all that the child will need.
    with open_folder() as saves:
        in_child(lambda: campaigns.create(saves, document()).folder)
        desk = Desk(saves / "Test")
        (desk.folder / part).chmod(mode)
        assert "read-only. Ask its owner" in in_child(lambda: edits.adjust_purse(desk, 5, ""))
        assert in_child(lambda: desk.view().campaign.credits) == 0


def test_a_full_disk(desk_of):
    campaigns.export(desk_of())  # Imports all that the child will need.
    with open_folder() as saves:

        def fill():
            before = campaigns.export(desk := campaigns.create(saves, document()))
            (kept := saves / "kept.toml").write_text("old")
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
            with pytest.raises(Refusal, match=r"is full\. Nothing was changed"):
                clock.advance(desk, a_day)
            with pytest.raises(Refusal, match="Free some space"):
                campaigns.export_to(desk, kept)
            return campaigns.export(desk) == before, kept.read_text()

        assert in_child(fill) == (True, "old")
        assert sorted(path.name for path in saves.iterdir()) == ["Test", "kept.toml"]


DAMAGE = {
    "missing": lambda desk: desk.database.path.unlink(),
    "empty": lambda desk: desk.database.path.write_bytes(b""),
    "overwritten": lambda desk: desk.database.path.write_bytes(b"not a database" * 999),
    "cut short": lambda desk: desk.database.path.write_bytes(
        desk.database.path.read_bytes()[:9000]
    ),
    "a table gone": lambda desk: sql(desk, "DROP TABLE record"),
    "a garbled record": lambda desk: sql(
        desk, "UPDATE record SET body = '{\"na' WHERE kind = 'character'"
    ),
    "a garbled line": lambda desk: sql(desk, "UPDATE record SET body = '[]' WHERE kind = 'event'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_says_to_restore_and_that_works(desk_of, tracker, damage):
    desk = desk_of("campaign.credits = 5")
    before, revision = tracker("export"), desk.revision()
    DAMAGE[damage](desk)
    status, _, message = tracker("export")
    assert status == 1
    assert message.endswith("Bring back a backup with `tracker restore`.\n")
    assert tracker("restore --yes").status == 0
    assert (tracker("export"), desk.revision() > revision) == (before, True)
    kept = [path for path in desk.folder.glob("backups/*") if "automatic" not in path.name]
    assert bool(kept) == (damage != "missing")
