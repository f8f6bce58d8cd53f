"""Real processes that write at once, or are killed as they write."""

import os
import random
import time
from collections import Counter

from tests.accounts import forking
from tracker.actions import campaigns, edits, history
from tracker.actions.opened import OpenCampaign

HOUR = 3600
ENDLESS_WORK = """
campaign = { shift = "00:00-24:00", credits = 1000000 }
items = [{ name = "Hull", hp = 1, max_hp = 1000000, value = 10 }]
jobs = [{ name = "Patch", who = "Eli", task = "repair", grade = "simple", item = "Hull", repeat = true }]
"""


def test_four_writers_at_once_lose_none_of_200_actions(stored):
    opened, start = stored(), forking.Barrier(4)

    def write(account):
        own = OpenCampaign(opened.folder, account)
        start.wait()
        for turn in range(25):
            edits.adjust_purse(own, 1, "")
            edits.add_job(
                own, {"name": f"{account}{turn}", "who": "Ada", "task": "other", "time": "1h"}
            )

    writers = [forking.Process(target=write, args=(account,)) for account in "abcd"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [writer.exitcode for writer in writers] == [0] * 4
    campaign, revision = opened.view()
    assert (campaign.credits, list(campaign.jobs), revision) == (100, list(range(1, 101)), 201)
    assert Counter(event.account for event in history.log(opened)) == dict.fromkeys("abcd", 50)


def an_hour(opened):
    edits.advance(opened, lambda campaign: campaign.clock + HOUR)


def test_50_kills_during_advances_leave_no_half_state(stored):
    opened, unharmed = stored(ENDLESS_WORK, "killed"), stored(ENDLESS_WORK, "unharmed")
    journal, rng = opened.folder / "campaign.db-journal", random.Random(1)
    confirmed, caught_writing = forking.RawValue("i", 1), 0

    def advance_for_ever():
        while True:
            an_hour(opened)
            confirmed.value += 1

    def journal_written():
        try:
            return os.stat(journal).st_mtime_ns
        except FileNotFoundError:
            return None

    for _ in range(50):
        stale, confirmed.value = journal_written(), opened.revision()
        (child := forking.Process(target=advance_for_ever)).start()
        # SQLite's journal is there from a transaction's first write until its commit is whole.
        while journal_written() in (None, stale) and child.is_alive():
            time.sleep(0.0002)
        time.sleep(rng.choice([0, 0.002, 0.01]) * rng.random())
        child.kill()
        child.join()
        assert child.exitcode == -9
        caught_writing += journal.exists()
        assert opened.revision() - confirmed.value in (0, 1)
        while unharmed.revision() < opened.revision():
            an_hour(unharmed)
        assert opened.view() == unharmed.view()
    an_hour(opened)
    an_hour(unharmed)
    assert campaigns.export(opened) == campaigns.export(unharmed)
    assert caught_writing
