"""What must hold of a campaign at all times."""

from collections import Counter

from tracker.engine.forecasting import projection
from tracker.engine.game import GameState
from tracker.engine.model import Stock
from tracker.engine.values.names import fold
from tracker.text import attention, events, jobs
from tracker.text.as_json import campaign as campaign_json


def assert_sound(campaign, log):
    ledger = [event for event in log if event.credits]
    for purse in (0, *campaign.characters):
        own = [event for event in ledger if event.purse == purse]
        held = campaign.holder_of(purse).credits
        assert held == sum(event.credits for event in own)
        assert not own or own[-1].balance == held
    # A removed character's purse is empty, and what passes between purses is never lost.
    assert not sum(
        event.credits for event in ledger if event.purse and event.purse not in campaign.characters
    )
    assert not sum(event.credits for event in ledger if event.other_purse is not None)
    assert all({debt.who, debt.to} <= {0, *campaign.characters} for debt in campaign.debts)
    # Only the schedule, an outcome and a correction can spend what isn't there.
    spending = (
        e
        for e in ledger
        if e.credits < 0 and not e.correction and e.kind not in ("scheduled", "gained", "cycled")
    )
    assert all(event.balance >= 0 or event.reason.why == "left_behind" for event in spending)
    counts = Counter()
    for event in log:
        counts.update({each.id: each.count for each in event.stock})
    stock = (each for each in campaign.records() if isinstance(each, Stock))
    assert all(each.count == counts[each.id] >= 0 for each in stock)
    assert [event.at for event in log] == sorted(event.at for event in log)

    working = [job for job in campaign.open_jobs() if job.state == "working" and not job.at_once]
    at_work = [id for job in working for id in job.order.people]
    assert len(set(at_work)) == len(at_work)
    in_use = Counter(tool for job in campaign.jobs.values() for tool in job.holding)
    assert in_use <= Counter(campaign.tools)
    for job in working:
        at_hand = {*campaign.characters[job.order.who].tools, *job.holding}
        assert job.asking or not job.stretch or at_hand >= set(job.order.tools or ())

    for job in campaign.open_jobs():
        assert not any(campaign.characters[id].retired for id in job.order.people)
        assert set(job.order.after) <= set(campaign.jobs)
    for character in campaign.characters.values():
        for skill in character.skills.values():
            if getattr(skill, "trained", True) is not True:
                ratings = skill.rating, *skill.specialities.values()
                assert max(ratings) <= campaign.rules.d100.self_taught_cap
    assert all(0 <= item.hp <= item.max_hp for item in campaign.items.values())
    for records in (campaign.characters, campaign.items, campaign.stock):
        assert len({fold(each.name) for each in records.values()}) == len(records)


def assert_can_be_shown(campaign, log):
    game = GameState(campaign)
    shown = [job for job in campaign.jobs.values() if job.state != "removed"]
    assert len(campaign_json.status_json(campaign, 0)["jobs"]) == len(shown)
    assert all(jobs.facts(game, job) for job in shown)
    assert all(
        notice.text for notice in attention.notices(campaign, projection.projected(campaign))
    )
    assert all(map(events.line, log))
