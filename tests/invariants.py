"""What must hold of a campaign at all times."""

from collections import Counter

from tracker.engine.game import GameState
from tracker.engine.reports import attention, explain, outlook, status, summaries


def assert_sound(campaign, log):
    ledger = [event for event in log if event.credits]
    assert campaign.credits == sum(event.credits for event in ledger) >= 0
    assert all(event.balance >= 0 for event in ledger)
    assert [event.at for event in log] == sorted(event.at for event in log)

    working = [job for job in campaign.open_jobs() if job.state == "working" and not job.at_once]
    assert len({job.who for job in working}) == len(working)
    in_use = Counter(tool for job in campaign.jobs.values() for tool in job.holding)
    assert in_use <= Counter(campaign.tools)
    for job in working:
        at_hand = {*campaign.characters[job.who].tools, *job.holding}
        assert job.asking or not job.stretch or at_hand >= set(job.tools or ())

    for job in campaign.open_jobs():
        assert not campaign.characters[job.who].retired
        assert set(job.after) <= set(campaign.jobs)
    for character in campaign.characters.values():
        for skill in character.skills.values():
            if getattr(skill, "trained", True) is not True:
                ratings = skill.rating, *skill.specialities.values()
                assert max(ratings) <= campaign.rules.d100.self_taught_cap
    assert all(0 <= item.hp <= item.max_hp for item in campaign.items.values())


def assert_can_be_shown(campaign, log):
    game = GameState(campaign)
    assert len(status.status_json(campaign, 0)["jobs"]) == len(campaign.jobs)
    assert all(summaries.job_facts(game, job) for job in campaign.jobs.values())
    assert all(notice.text for notice in attention.notices(campaign, outlook.projected(campaign)))
    assert all(map(explain.line, log))
