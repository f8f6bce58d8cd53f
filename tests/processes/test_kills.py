"""A process that is killed as it writes leaves the campaign wholly before or after its action.

TRACKER_TEST_KILLS sets the least number of kills in all. With `-s`, each test prints its counts.
"""

import math
import os
import random
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from tests.accounts import forking
from tracker.actions import campaigns, edits, players, requests, wishes
from tracker.actions.opened import OpenCampaign
from tracker.engine.values.clock import DAY
from tracker.players import inbox

KILLS = int(os.environ.get("TRACKER_TEST_KILLS", "40"))
FIXTURES = Path(__file__).parents[1] / "fixtures"
WORK = """
campaign = { shift = "00:00-24:00", credits = 1000000 }
items = [{ name = "Hull", hp = 1, max_hp = 1000000, value = 10 }]
jobs = [{ name = "Patch", who = "Eli", task = "repair", grade = "simple", item = "Hull", repeat = true }]
"""
SCHEDULE = """
stock = [{ name = "parts", count = 5, price = 10 }]
schedule = [
  { text = "Wages", every = "6h", credits = -10 },
  { text = "Delivery", every = "8h", stock = { parts = 2 } },
]
"""


def a_day(opened):
    edits.advance(opened, lambda campaign: campaign.clock + DAY)


def advance(stored, _):
    return stored(WORK).folder, a_day


def advance_with_a_schedule(stored, _):
    return stored(WORK + SCHEDULE).folder, a_day


def accepted_request(stored, scratch):
    board = players.publish(opened := stored(WORK), str(scratch / "board"), requests=True).folder
    inbox.send(board, "Cy design Cannon 1w")
    requests.waiting(opened)
    return opened.folder, lambda opened: wishes.accept_request(opened, 1)


def adventure(stored, _):
    def go_for_a_day(opened):
        edits.adventure(opened, lambda campaign: campaign.clock + DAY, "Ada, Bo", "The wreck")

    return stored(WORK + SCHEDULE).folder, go_for_a_day


def split(stored, _):
    return stored(WORK).folder, lambda opened: edits.split_credits(opened, 1001, "Ada, Bo, Cy")


def upgrade_from_format_1(*_):
    return FIXTURES / "format-1", OpenCampaign.upgrade


def upgrade_from_format_2(*_):
    return FIXTURES / "format-2", OpenCampaign.upgrade


def upgrade_from_format_3(*_):
    return FIXTURES / "format-3", OpenCampaign.upgrade


CASES = (
    advance,
    advance_with_a_schedule,
    accepted_request,
    adventure,
    split,
    upgrade_from_format_1,
    upgrade_from_format_2,
    upgrade_from_format_3,
)
KILLS_PER_CASE = math.ceil(KILLS / len(CASES))


def contents(folder):
    """The format and every row, undo history included, but for the wall clock's times."""
    with closing(sqlite3.connect(folder / "campaign.db")) as db:
        db.row_factory = sqlite3.Row
        found = [
            db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("integrity_check", "user_version")
        ]
        for (table,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1"
        ):
            rows = db.execute(f'SELECT * FROM "{table}"')
            found.append((table, sorted(repr(dict(row) | {"time": 0}) for row in rows)))
    return found


def start_writing(folder, action):
    """A child at its first write. SQLite's journal is there from then until the commit is whole."""

    def act():
        action(OpenCampaign(folder))

    (child := forking.Process(target=act)).start()
    while not (folder / "campaign.db-journal").exists() and child.is_alive():
        time.sleep(0.0002)
    return child


@pytest.mark.parametrize("case", CASES)
def test_a_kill_leaves_no_half_state(case, stored, tmp_path):
    template, action = case(stored, tmp_path)
    folder, rng, seen = tmp_path / "killed", random.Random(1), Counter()

    def renew():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(template, folder)

    renew()
    before = contents(folder)
    action(OpenCampaign(folder))
    after, exported = contents(folder), campaigns.export(OpenCampaign(folder))
    assert before != after
    renew()
    child, began = start_writing(folder, action), time.monotonic()
    child.join()
    longest_wait = time.monotonic() - began + 0.001
    while seen["kills"] < KILLS_PER_CASE:
        renew()
        child = start_writing(folder, action)
        time.sleep(longest_wait * rng.random())
        child.kill()
        child.join()
        assert child.exitcode in (0, -9)
        seen["kills"] += child.exitcode == -9
        seen["during the write"] += (folder / "campaign.db-journal").exists()
        found = contents(folder)
        state = "before" if found == before else "after" if found == after else "half"
        seen[state] += child.exitcode == -9 or state == "half"
        # However fast the machine is, this brings the kills to either side of the commit.
        longest_wait *= 1.3 if state == "before" else 0.5
        if state == "before":
            action(OpenCampaign(folder))
        assert state == "half" or campaigns.export(OpenCampaign(folder)) == exported
    print(case.__name__, dict(seen, half=seen["half"]))
    assert not seen["half"]
    assert seen["during the write"]
