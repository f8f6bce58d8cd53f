"""Real processes that write at once."""

from collections import Counter

from tests.accounts import forking
from tracker.actions import edits, history
from tracker.actions.opened import OpenCampaign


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
