"""Faults that users have met in other trackers."""

from itertools import pairwise

import pytest

from tests.support import at, order, refused
from tracker.actions import campaigns, clock, edits, reading, undo
from tracker.actions.opened import OpenCampaign
from tracker.engine.clock import HOUR
from tracker.engine.game import GameState
from tracker.engine.reports import attention, explain, outlook, summaries
from tracker.engine.resolution import results

REPAIR = order("Cy", "repair", item="Pump", time="12h", rolls=[40])


@pytest.fixture
def opened(stored):
    return stored('campaign.credits = 100\nitems = [{ name = "Pump", hp = 20, value = 100 }]')


def advance(opened, by):
    return clock.advance(opened, lambda campaign: clock.destination(campaign, by=by))


def job(opened, number=1):
    return reading.job(opened, number)[1]


def facts(opened):
    campaign, found = reading.job(opened, 1)
    return "\n".join(summaries.job_facts(GameState(campaign), found))


def test_a_day_is_never_left_half_advanced_by_an_error(opened, monkeypatch):
    edits.add_job(opened, order("Bo", "other", time="1h", cost=10))
    edits.add_job(opened, REPAIR | {"time": "3h"})
    before = campaigns.export(opened)
    monkeypatch.setattr(results, "succeed", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        advance(opened, "1d")
    assert campaigns.export(opened) == before


def test_a_modifier_is_not_lost_overnight(opened):
    edits.add_job(opened, REPAIR | {"time": "8h", "modifier": 10, "rolls": [63, 58]})
    advance(opened, "12h")
    advance(OpenCampaign(opened.folder), "1d")
    assert [event.roll.check.score for event in reading.log(opened) if event.roll] == [60, 60]
    assert job(opened).result == "done"


def test_the_estimate_is_when_the_job_does_end(opened):
    edits.edit_calendar(opened, {"weekdays": "A, B, C", "rest_days": "B"})
    edits.add_job(opened, order("Cy", "other", time="3h"))
    edits.add_job(opened, REPAIR)
    while job(opened, 2).is_open:
        assert outlook.projected(opened.view().campaign).jobs[2].ended == at("day 3 15:00")
        advance(opened, "9h")
    assert job(opened, 2).ended == at("day 3 15:00")


def test_a_repair_does_not_stall_unnoticed(opened):
    edits.add_job(opened, order("Eli", "repair", item="Pump", repeat=True, rolls=[2, 2, 2]))
    report = advance(opened, "1d")
    assert any(
        "stopped" in line and "needs 40 credits" in line
        for line in map(explain.line, explain.digest(report.events))
    )
    campaign = report.view.campaign
    kinds = {each.kind for each in attention.notices(campaign, outlook.projected(campaign))}
    assert {"stuck", "purse"} <= kinds


def test_a_retired_worker_keeps_no_job(opened):
    edits.add_job(opened, REPAIR)
    advance(opened, "1h")
    with refused("#1 Repair"):
        edits.retire_character(opened, "Cy")
    edits.retire_character(opened, "Cy", "Ada")
    assert job(opened).who == "Ada"
    with refused("retired"):
        edits.assign_job(opened, 1, "Cy")


def test_no_work_goes_on_on_an_item_that_is_gone(opened):
    edits.add_job(opened, REPAIR)
    advance(opened, "1h")
    edits.edit_item(opened, "Pump", {"hp": 0})
    advance(opened, "1w")
    assert (job(opened).worked, job(opened).result) == (HOUR, "")
    with refused("#1 Repair"):
        edits.remove_item(opened, "Pump")
    edits.remove_item(opened, "Pump", cancel_jobs=True)
    assert job(opened).state == "cancelled"


@pytest.mark.parametrize(
    ("action", "change"), [(edits.edit_job, {"time": "2h"}), (edits.change_roll, "10")]
)
def test_the_time_left_is_never_negative(opened, action, change):
    edits.add_job(opened, REPAIR)
    advance(opened, "7h")
    action(opened, 1, change)
    assert (job(opened).result, job(opened).ended, job(opened).worked) == (
        "done",
        at("day 1 15:00"),
        7 * HOUR,
    )


def test_a_mistaken_skill_purchase_can_be_taken_back(opened):
    before = campaigns.export(opened)
    edits.specialise_skill(opened, "Cy", "mechanics", "drives")
    edits.convert_skill(opened, "Cy", "mechanics", "pumps", 9)
    undo.undo(opened)
    assert "Speciality drives" in undo.undo(opened).summary
    assert campaigns.export(opened) == before


def test_no_skill_gain_is_missing_from_the_log(opened):
    edits.add_job(opened, order("Bo", "study", time="1h", points=1))
    edits.add_job(opened, order("Bo", "training", time="1h", points=2))
    advance(opened, "1d")
    edits.raise_skill(opened, "Bo", "mechanics", 3)
    edits.specialise_skill(opened, "Bo", "mechanics", "drives")
    edits.convert_skill(opened, "Bo", "mechanics", "pumps", 4)
    edits.set_skill(opened, "Bo", "mechanics", {"rating": 60})
    history = reading.log(opened, reading.LogFilter(who=("Bo",), tag="skill"))
    ratings = [
        (c.before, c.after) for event in history for c in event.changes if c.what == "Mechanics"
    ]
    steps = ["48", "49", "51", "54", "49", "45", "60"]
    assert ratings == list(pairwise(steps))


@pytest.mark.parametrize(
    "lack", [{"tools": "welder"}, {"after": "#1"}, {"design": "Design"}, {"modifier": -50}]
)
def test_no_materials_are_taken_while_a_prerequisite_is_missing(opened, lack):
    edits.add_job(opened, order("Dee", "design", time="1w", rolls=[50]))
    edits.add_job(opened, order("Cy", "construct", time="1h", cost=60, **lack))
    assert advance(opened, "2d").view.campaign.credits == 100


def test_a_reroll_does_not_show_the_old_outcome(opened):
    edits.add_job(opened, REPAIR | {"rolls": [70]})
    advance(opened, "1h")
    assert "faulty" in facts(opened)
    edits.change_roll(opened, 1, "10")
    assert "faulty" not in facts(opened) and "5h" in facts(opened)
    campaign = advance(opened, "1d").view.campaign
    assert (job(opened).result, job(opened).worked, campaign.items["Pump"].faults) == (
        "done",
        6 * HOUR,
        (),
    )
