import json
import time
from itertools import count

import pytest

from tracker.actions import backups, campaigns, edits, history
from tracker.actions.opened import Conflict
from tracker.store.backups import listed

MINUTE, DAY = 60, 86400


@pytest.fixture
def wait(monkeypatch):
    """Moves the wall clock on, from a noon."""
    start, ticks = [time.time() // DAY * DAY + DAY / 2], count()
    monkeypatch.setattr(time, "time", lambda: start[0] + next(ticks) / 100)
    return lambda seconds: start.__setitem__(0, start[0] + seconds)


def held(opened):
    return [each.after for each in backups.listed(opened)]


def test_there_is_one_from_the_start_and_then_one_a_minute_at_most(wait, stored):
    opened = stored()
    for amount in range(1, 7):
        wait(25)
        edits.adjust_purse(opened, amount, "")
    assert held(opened) == ["Purse +6 cr", "Purse +3 cr", "Created Test"]


def test_the_newest_ten_are_kept_and_the_last_of_ten_days_and_all_manual_ones(wait, stored):
    backups.back_up(opened := stored())
    for day in range(1, 13):
        wait(DAY - 2 * 11 * MINUTE)
        for turn in (1, 2):
            wait(11 * MINUTE)
            edits.adjust_purse(opened, day * 10 + turn, "")
    newest = [day * 10 + turn for day in range(12, 7, -1) for turn in (2, 1)]
    daily = [72, 62, 52, 42, 32]
    assert held(opened)[:-1] == [f"Purse +{amount} cr" for amount in newest + daily]
    assert listed(opened.folder)[-1].kind == "manual"


def test_a_backup_that_fails_does_not_fail_the_action(wait, stored):
    opened = stored()
    (opened.folder / "backups").rename(opened.folder / "elsewhere")
    (opened.folder / "backups").touch()
    assert edits.adjust_purse(opened, 5, "").view.campaign.credits == 5


def test_a_restore_brings_back_the_undo_history_and_can_itself_be_taken_back(stored, tracker):
    first = campaigns.export(opened := stored())
    tracker("advance 1d")
    second, saved = campaigns.export(opened), json.loads(tracker("backup --json").out)["name"]
    tracker("advance 1d")
    third = campaigns.export(opened)
    replaced = json.loads(tracker(f"restore {saved} --json").out)["replaced"]
    assert campaigns.export(opened) == second
    history.undo(opened)
    assert campaigns.export(opened) == first
    tracker(f"restore {replaced}")
    assert campaigns.export(opened) == third


def test_a_form_opened_before_a_restore_is_told(stored):
    saved = backups.back_up(opened := stored())
    stale = opened.based_on(opened.revision())
    backups.restore(opened, str(saved))
    with pytest.raises(Conflict, match="Restored the backup"):
        edits.adjust_purse(stale, 5, "")


def test_with_no_name_it_asks_and_passes_over_a_damaged_backup(stored, tracker):
    first = campaigns.export(opened := stored())
    tracker("advance 1d")
    backups.back_up(opened).write_bytes(b"junk" * 999)
    assert "can't be read" in tracker("backups").out.splitlines()[0]
    assert "after: Created Test. Nothing was changed. Add --yes" in tracker("restore").err
    tracker("restore --yes")
    assert campaigns.export(opened) == first


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("restore {tmp}/notes.txt", "damaged, or not a backup"),
        ("restore nothing", 'no backup "nothing"'),
        ("restore {db}", "the campaign itself"),
        ("backup -o {tmp}/notes.txt", "already exists"),
        ("backup -o {tmp}/no/such.db", "no such folder"),
        ("export -o {db}", "would overwrite a campaign"),
    ],
)
def test_a_refusal_changes_no_file(stored, tracker, tmp_path, command, cause):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    opened = stored()
    (tmp_path / "notes.txt").write_text("Some notes. " * 99)
    before = files()
    assert cause in tracker(command.format(tmp=tmp_path, db=opened.database.path)).err
    assert files() == before
