"""Faults that users have met in other trackers."""

from itertools import pairwise

import pytest

from tests.support import at, order, refused
from tracker.actions import campaigns, clock, edits, reading, undo
from tracker.actions.desk import Desk
from tracker.engine.clock import HOUR
from tracker.engine.play import Play
from tracker.engine.reports import attention, explain, outlook, summaries
from tracker.engine.resolution import results

REPAIR = order("Cy", "repair", item="Pump", time="12h", rolls=[40])


@pytest.fixture
def desk(desk_of):
    return desk_of('campaign.credits = 100\nitems = [{ name = "Pump", hp = 20, value = 100 }]')


def advance(desk, by):
    return clock.advance(desk, lambda campaign: clock.destination(campaign, by=by))


def job(desk, number=1):
    return reading.job(desk, number)[1]


def facts(desk):
    campaign, found = reading.job(desk, 1)
    return "\n".join(summaries.job_facts(Play(campaign), found))


def test_a_day_is_never_left_half_advanced_by_an_error(desk, monkeypatch):
    edits.add_job(desk, order("Bo", "other", time="1h", cost=10))
    edits.add_job(desk, REPAIR | {"time": "3h"})
    before = campaigns.export(desk)
    monkeypatch.setattr(results, "succeed", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        advance(desk, "1d")
    assert campaigns.export(desk) == before


def test_a_modifier_is_not_lost_overnight(desk):
    edits.add_job(desk, REPAIR | {"time": "8h", "modifier": 10, "rolls": [63, 58]})
    advance(desk, "12h")
    advance(Desk(desk.folder), "1d")
    assert [event.roll.check.score for event in reading.log(desk) if event.roll] == [60, 60]
    assert job(desk).result == "done"


def test_the_estimate_is_when_the_job_does_end(desk):
    edits.edit_calendar(desk, {"weekdays": "A, B, C", "rest_days": "B"})
    edits.add_job(desk, order("Cy", "other", time="3h"))
    edits.add_job(desk, REPAIR)
    while job(desk, 2).is_open:
        assert outlook.projected(desk.view().campaign).jobs[2].ended == at("day 3 15:00")
        advance(desk, "9h")
    assert job(desk, 2).ended == at("day 3 15:00")


def test_a_repair_does_not_stall_unnoticed(desk):
    edits.add_job(desk, order("Eli", "repair", item="Pump", repeat=True, rolls=[2, 2, 2]))
    report = advance(desk, "1d")
    assert any(
        "stopped" in line and "needs 40 credits" in line
        for line in map(explain.line, explain.digest(report.events))
    )
    campaign = report.view.campaign
    kinds = {each.kind for each in attention.notices(campaign, outlook.projected(campaign))}
    assert {"stuck", "purse"} <= kinds


def test_a_retired_worker_keeps_no_job(desk):
    edits.add_job(desk, REPAIR)
    advance(desk, "1h")
    with refused("#1 Repair"):
        edits.retire_character(desk, "Cy")
    edits.retire_character(desk, "Cy", "Ada")
    assert job(desk).who == "Ada"
    with refused("retired"):
        edits.assign_job(desk, 1, "Cy")


def test_no_work_goes_on_on_an_item_that_is_gone(desk):
    edits.add_job(desk, REPAIR)
    advance(desk, "1h")
    edits.edit_item(desk, "Pump", {"hp": 0})
    advance(desk, "1w")
    assert (job(desk).worked, job(desk).result) == (HOUR, "")
    with refused("#1 Repair"):
        edits.remove_item(desk, "Pump")
    edits.remove_item(desk, "Pump", cancel_jobs=True)
    assert job(desk).state == "cancelled"


@pytest.mark.parametrize(
    ("action", "change"), [(edits.edit_job, {"time": "2h"}), (edits.change_roll, "10")]
)
def test_the_time_left_is_never_negative(desk, action, change):
    edits.add_job(desk, REPAIR)
    advance(desk, "7h")
    action(desk, 1, change)
    assert (job(desk).result, job(desk).ended, job(desk).worked) == (
        "done",
        at("day 1 15:00"),
        7 * HOUR,
    )


def test_a_mistaken_skill_purchase_can_be_taken_back(desk):
    before = campaigns.export(desk)
    edits.specialise_skill(desk, "Cy", "mechanics", "drives")
    edits.convert_skill(desk, "Cy", "mechanics", "pumps", 9)
    undo.undo(desk)
    assert "Speciality drives" in undo.undo(desk).summary
    assert campaigns.export(desk) == before


def test_no_skill_gain_is_missing_from_the_log(desk):
    edits.add_job(desk, order("Bo", "study", time="1h", points=1))
    edits.add_job(desk, order("Bo", "training", time="1h", points=2))
    advance(desk, "1d")
    edits.raise_skill(desk, "Bo", "mechanics", 3)
    edits.specialise_skill(desk, "Bo", "mechanics", "drives")
    edits.convert_skill(desk, "Bo", "mechanics", "pumps", 4)
    edits.set_skill(desk, "Bo", "mechanics", {"rating": 60})
    history = reading.log(desk, reading.LogFilter(who=("Bo",), tag="skill"))
    ratings = [
        (c.before, c.after) for event in history for c in event.changes if c.what == "Mechanics"
    ]
    steps = ["48", "49", "51", "54", "49", "45", "60"]
    assert ratings == list(pairwise(steps))


@pytest.mark.parametrize(
    "lack", [{"tools": "welder"}, {"after": "#1"}, {"design": "Design"}, {"modifier": -50}]
)
def test_no_materials_are_taken_while_a_prerequisite_is_missing(desk, lack):
    edits.add_job(desk, order("Dee", "design", time="1w", rolls=[50]))
    edits.add_job(desk, order("Cy", "construct", time="1h", cost=60, **lack))
    assert advance(desk, "2d").view.campaign.credits == 100


def test_a_reroll_does_not_show_the_old_outcome(desk):
    edits.add_job(desk, REPAIR | {"rolls": [70]})
    advance(desk, "1h")
    assert "faulty" in facts(desk)
    edits.change_roll(desk, 1, "10")
    assert "faulty" not in facts(desk) and "5h" in facts(desk)
    campaign = advance(desk, "1d").view.campaign
    assert (job(desk).result, job(desk).worked, campaign.items["Pump"].faults) == (
        "done",
        6 * HOUR,
        (),
    )
