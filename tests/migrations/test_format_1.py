"""Commit ad71f86 wrote tests/fixtures/format-1*, and every later version must open them whole.

Never remake them. A `released.json` has what that commit showed of its campaign: as it stands,
five days later, and after each redo and undo.
"""

import json
import os
import resource
import shutil
import sqlite3
import tomllib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from tests.accounts import IS_ROOT, OWNER, forking, in_child, open_folder
from tests.support import faults, refused
from tracker.actions import backups, campaigns, edits, history, players, recaps
from tracker.actions.board import read as read_board
from tracker.actions.opened import OpenCampaign
from tracker.engine.values.clock import DAY, HOUR
from tracker.migrations import upgrade
from tracker.players import board_text
from tracker.store import history as stored_history
from tracker.text import events
from tracker.text.as_json import campaign as campaign_json

FIXTURES = Path(__file__).parents[1] / "fixtures"
EVERY = sorted(path.name for path in FIXTURES.glob("format-1*"))
RANDOM = [name for name in EVERY if "random" in name]
NAMES = "format-1-reused-names"
TIMES = "format-1-house-times"


@pytest.fixture
def old(tmp_path):
    return lambda name: OpenCampaign(shutil.copytree(FIXTURES / name, tmp_path / name))


@pytest.fixture(params=["campaign.db", "export.toml"])
def reused(request, old, saves):
    """Cy became Cyrus, Drive became Old drive, and a Drone and a secret Spy were removed.

    Each name was then given to a new record.
    """
    if request.param == "campaign.db":
        return old(NAMES)
    return campaigns.import_file(saves, FIXTURES / NAMES / request.param)


def status(opened):
    return campaign_json.status_json(history.whole(opened).campaign, 0)


def brief(opened):
    found = status(opened)
    return [
        found["now_s"],
        found["credits"],
        [each["name"] for each in found["characters"]],
        [[each["name"], each["hp"], len(each["faults"])] for each in found["items"]],
        [[j["number"], j["state"], j["result"], j["worked_s"]] for j in found["jobs"]],
    ]


def log(opened):
    return [events.line(event) for event in history.log(opened)]


def version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("name", EVERY)
def test_the_database_and_its_export_open_as_the_same_campaign(old, saves, name):
    opened, imported = old(name), campaigns.import_file(saves, FIXTURES / name / "export.toml")
    assert (status(opened), log(opened)) == (status(imported), log(imported))
    assert players.view(opened) == players.view(imported)
    released = tomllib.loads((FIXTURES / name / "export.toml").read_text(encoding="utf-8"))
    now = tomllib.loads(campaigns.export(opened))
    assert released["campaign"].items() <= now["campaign"].items()
    assert len(released["log"]) == len(now["log"])
    kept = ("calendar",) if name == TIMES else ("calendar", "rules")
    assert [now.get(key) for key in kept] == [released.get(key) for key in kept]


@pytest.mark.parametrize("name", RANDOM)
def test_it_shows_rolls_and_undoes_as_the_release_did(old, name):
    opened = old(name)
    released = json.loads((opened.folder / "released.json").read_text(encoding="utf-8"))
    assert (brief(opened), log(opened)) == (released["now"], released["log"])
    later = OpenCampaign(shutil.copytree(opened.folder, opened.folder.with_name("later")))
    edits.advance(later, lambda campaign: campaign.clock + 5 * DAY, auto=True)
    assert (brief(later), log(later)) == (
        released["later"],
        released["log"] + released["later_log"],
    )
    for expected in released["redo"]:
        history.redo(opened)
        assert brief(opened) == expected
    for expected in released["undo"]:
        history.undo(opened, anyones=True)
        assert brief(opened) == expected
    with refused("nothing to undo"):
        history.undo(opened, anyones=True)


def test_an_undone_advance_is_redone_with_the_dice_that_are_still_to_come(old):
    def dice():
        return [(e.at, e.job, e.roll.die) for e in history.log(opened) if e.roll]

    opened = old("format-1")
    so_far, until = dice(), history.redo(opened).view.campaign.clock
    recorded = dice()
    history.undo(opened, anyones=True)
    edits.advance(opened, lambda _: until, auto=True)
    assert dice() == recorded != so_far


def test_a_line_from_before_the_upgrade_can_be_rewound_to(old):
    opened = old(NAMES)
    (ending,) = (e for e in history.log(opened) if (e.kind, e.job_name) == ("ended", "Look"))
    campaign = history.rewind(opened, ending.number).view.campaign
    assert [job.name for job in campaign.open_jobs()] == ["Look"]
    assert [each.name for each in campaign.items.values()] == ["Pump", "Drive", "Door", "Drone"]


def test_old_jobs_stay_with_their_own_records(reused):
    for job in ("Read", "Build", "Fix"):
        campaign = edits.override_result(reused, job, "failed", "a slip").view.campaign
    ratings = (campaign.character(who).skills["mechanics"].rating for who in ("Cyrus", "Cy"))
    assert list(ratings) == [50, 30]
    assert (campaign.item("Drone").value, campaign.item("Drive").hp) == (9000, 70)
    assert (campaign.item("Old drive").hp, campaign.item("Old drive").conditions) == (
        35,
        ("stalling",),
    )


def test_an_old_check_can_be_given_another_die(reused):
    campaign = edits.change_roll(reused, "Fix", "90").view.campaign
    assert faults(campaign.item("Old drive")) == [("fault", "hidden")]


def test_a_fault_that_was_thought_fixed_is_hidden_until_the_repair_is_taken_back(reused):
    assert faults(reused.view().campaign.item("Pump")) == [("leak", "hidden"), ("fault", "hidden")]
    pump = edits.override_result(reused, "Botch", "failed", "a slip").view.campaign.item("Pump")
    assert (pump.hp, faults(pump)) == (40, [("leak", "known")])


def test_secrets_stay_secret_and_the_old_board_still_reads(reused):
    published, now = read_board(FIXTURES / NAMES), players.view(reused)
    # A board of that time had no summaries and no likely ends.
    now.characters = tuple(replace(each, past=(), doing=None, plans=()) for each in now.characters)
    now.jobs = tuple(replace(job, about_s=None) for job in now.jobs)
    assert board_text.sections(now) == board_text.sections(published)
    (door,) = (item for item in players.view(reused).items if item.name == "Door")
    assert (door.conditions, door.modifications) == ((), ())


def test_with_its_log_cut_out_a_reused_name_attaches_a_job_to_nobody(saves):
    tables = tomllib.loads((FIXTURES / NAMES / "export.toml").read_text(encoding="utf-8"))
    del tables["log"]
    opened = campaigns.create(saves, tables)
    campaign = edits.override_result(opened, "Read", "failed", "a slip").view.campaign
    ratings = (campaign.character(who).skills["mechanics"].rating for who in ("Cyrus", "Cy"))
    assert list(ratings) == [55, 30]


def test_a_hand_written_file_that_says_format_1_is_read_and_judged_as_any_other(saves):
    tables = {
        "Format": "1",
        "Characters": [{"Name": "Ann"}],
        "items": [{"name": "Pump", "hp": "40", "faults": [{"What": "leak", "Hidden": "no"}]}],
        "jobs": [{"name": "Rest", "who": "ann", "task": "other", "time": "1h", "item": "pump"}],
    }
    assert faults(campaigns.create(saves, tables).view().campaign.item("Pump")) == [
        ("leak", "known")
    ]
    tables["Characters"].append({"name": "ANN"})
    tables["jobs"][0]["item"] = "Pmup"
    with refused("another has that name", 'Did you mean "Pump"'):
        campaigns.create(saves, tables, "Other")


def test_a_house_time_that_looks_like_dice_is_still_a_sum(old, saves):
    def hours(opened):
        grades = opened.view().campaign.rules.d20.tasks["repair"].grades
        return [grades[name].time.unit / HOUR for name in ("simple", "hull")]

    opened = old(TIMES)
    imported = campaigns.import_file(saves, FIXTURES / TIMES / "export.toml")
    # `1d6d` and `2d4w`, in shifts of 8 hours. Before that, the first was `3d2d`.
    assert hours(opened) == hours(imported) == [7 * 8, 30 * 8]
    history.undo(opened, anyones=True)
    assert hours(opened) == [5 * 8, 30 * 8]


def test_it_is_backed_up_first_and_that_backup_restores(old):
    before = campaigns.export(opened := old(NAMES))
    (backup,) = backups.listed(opened)
    path = opened.folder / "backups" / backup.name
    assert (backup.kind, version(path), version(opened.database.path)) == ("upgrade", 1, 4)
    edits.advance(opened, lambda campaign: campaign.clock + DAY)
    backups.restore(opened, backup.name)
    assert (campaigns.export(opened), version(path)) == (before, 1)
    assert "fees" in history.undo(opened, anyones=True).summary


def test_the_boards_folder_and_the_last_recap_carry_over(old):
    opened = old(NAMES)
    habits = {"board": "/srv/board", "recap_from": "", "recap_to": "day 1 09:30"}
    (opened.folder / "habits.json").write_text(json.dumps(habits))
    (recap,) = recaps.recap(opened, None).parts
    assert ("**Look**" in recap, "**Read**" in recap) == (True, False)
    assert players.last_board(opened) == "/srv/board"


def test_two_gms_who_open_it_at_once_upgrade_it_once(old):
    folder, start = old(RANDOM[0]).folder, forking.Barrier(2)

    def open_it():
        start.wait()
        OpenCampaign(folder).view()

    gms = [forking.Process(target=open_it) for _ in range(2)]
    for gm in gms:
        gm.start()
    for gm in gms:
        gm.join()
    assert [gm.exitcode for gm in gms] == [0, 0]
    assert [backup.kind for backup in backups.listed(OpenCampaign(folder))] == ["upgrade"]


def test_a_kill_leaves_format_1_intact(old, monkeypatch):
    opened = old(NAMES)

    def killed_while_writing():
        def die(db, *_):
            # With no cache, what is written so far has reached the file.
            db.exec_driver_sql("PRAGMA cache_size=0")
            db.exec_driver_sql("PRAGMA cache_spill=1")
            db.exec_driver_sql("UPDATE event SET words = words || zeroblob(20000)")
            os.kill(os.getpid(), 9)

        monkeypatch.setattr(stored_history, "keep_for_undo", die)
        opened.view()

    before = opened.database.path.read_bytes()
    (child := forking.Process(target=killed_while_writing)).start()
    child.join()
    assert (child.exitcode, opened.database.path.read_bytes() != before) == (-9, True)
    assert (version(opened.database.path), opened.database.path.read_bytes()) == (1, before)
    assert opened.view().campaign.credits == 400


@pytest.fixture
def theirs(old):
    """A campaign of format 1 that belongs to the account of `in_child`."""
    old(NAMES).view()  # Imports all that the child will need.
    with open_folder() as saves:
        folder = shutil.copytree(FIXTURES / NAMES, saves / "Old")
        for path in (folder, *folder.iterdir()) if IS_ROOT else ():
            os.chown(path, OWNER, OWNER)
        yield OpenCampaign(folder)
        folder.chmod(0o700)


@pytest.mark.parametrize("room", [1000, 8192], ids=["for the backup", "for the upgrade"])
def test_a_full_disk_leaves_format_1_intact(theirs, room):
    before = theirs.database.path.read_bytes()

    def open_it():
        limit = room if room == 1000 else len(before) + room
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        theirs.view()

    assert "is full" in in_child(open_it)
    assert (version(theirs.database.path), theirs.database.path.read_bytes()) == (1, before)
    assert backups.listed(theirs) == []


@pytest.mark.parametrize(("part", "mode"), [("campaign.db", 0o400), ("", 0o500)])
def test_a_read_only_campaign_says_what_to_do(theirs, part, mode):
    (theirs.folder / part).chmod(mode)
    assert upgrade.READ_ONLY in in_child(theirs.view)
    assert version(theirs.database.path) == 1


def test_a_house_time_whose_dice_can_pass_100_years_still_opens(saves):
    grades = {"simple": {"time": "4d100 years"}}
    tables = {"format": 1, "rules": {"d20": {"tasks": {"repair": {"grades": grades}}}}}
    rules = campaigns.create(saves, tables, "Long").view().campaign.rules
    assert rules.d20.tasks["repair"].grades["simple"].time[:3] == (365 * 8 * HOUR, 4, 100)
