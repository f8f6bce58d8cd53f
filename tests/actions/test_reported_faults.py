"""Faults that users have met in other trackers."""

from itertools import pairwise

import pytest

from tests.support import at, order, refused
from tracker.actions import campaigns, edits, history
from tracker.actions.opened import OpenCampaign
from tracker.engine.forecasting import projection
from tracker.engine.game import GameState
from tracker.engine.resolution import results
from tracker.engine.values.clock import HOUR
from tracker.text import attention, digest
from tracker.text import events as event_text
from tracker.text import jobs as job_text

REPAIR = order("Cy", "repair", item="Pump", time="12h", rolls=[40])


@pytest.fixture
def opened(stored):
    return stored('campaign.credits = 100\nitems = [{ name = "Pump", hp = 20, value = 100 }]')


def advance(opened, by):
    return edits.advance(opened, lambda campaign: edits.destination(campaign, by=by))


def job(opened, number=1):
    return history.job(opened, number)[1]


def facts(opened):
    campaign, found = history.job(opened, 1)
    return "\n".join(job_text.facts(GameState(campaign), found))


def test_a_day_is_never_left_half_advanced_by_an_error(opened, monkeypatch):
    edits.add_job(opened, order("Bo", "other", time="1h", cost=10))
    edits.add_job(opened, REPAIR | {"time": "3h"})
    before = campaigns.export(opened)
    # The first job ends as usual, and the second raises.
    endings = iter([1, 0])
    monkeypatch.setattr(results, "looks_finished", lambda *_: bool(1 / next(endings)))
    with pytest.raises(ZeroDivisionError):
        advance(opened, "1d")
    assert campaigns.export(opened) == before


def test_a_modifier_is_not_lost_overnight(opened):
    edits.add_job(opened, REPAIR | {"time": "8h", "modifier": 10, "rolls": [63, 58]})
    advance(opened, "12h")
    advance(OpenCampaign(opened.folder), "1d")
    assert [event.roll.check.score for event in history.log(opened) if event.roll] == [60, 60]
    assert job(opened).result == "done"


def test_the_estimate_is_when_the_job_does_end(opened):
    edits.edit_calendar(opened, {"weekdays": "A, B, C", "rest_days": "B"})
    edits.add_job(opened, order("Cy", "other", time="3h"))
    edits.add_job(opened, REPAIR)
    while job(opened, 2).is_open:
        assert projection.projected(opened.view().campaign).jobs[2].ended == at("day 3 15:00")
        advance(opened, "9h")
    assert job(opened, 2).ended == at("day 3 15:00")


def test_a_repair_does_not_stall_unnoticed(opened):
    edits.add_job(opened, order("Eli", "repair", item="Pump", repeat=True, rolls=[2, 2, 2]))
    report = advance(opened, "1d")
    campaign = report.view.campaign
    notices = attention.notices(campaign, projection.projected(campaign))
    assert {"stuck", "purse"} <= {each.kind for each in notices}
    problems = digest.digest(campaign, report.events, notices)[0]
    assert problems.title == "Problems"
    assert any("needs 40 credits" in line.text for line in problems.lines)


def test_a_retired_worker_keeps_no_job(opened):
    edits.add_job(opened, REPAIR)
    advance(opened, "1h")
    with refused("#1 Repair"):
        edits.retire_character(opened, "Cy")
    edits.retire_character(opened, "Cy", "Ada")
    assert job(opened).order.who == opened.view().campaign.character("Ada").id
    with refused("retired"):
        edits.assign_job(opened, 1, "Cy")


def test_no_work_goes_on_on_an_item_that_is_gone(opened):
    edits.add_job(opened, REPAIR)
    advance(opened, "1h")
    edits.edit_item(opened, "Pump", {"hp": 0})
    advance(opened, "1w")
    assert (job(opened).worked, job(opened).result) == (HOUR, None)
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
    history.undo(opened)
    assert "Speciality drives" in history.undo(opened).summary
    assert campaigns.export(opened) == before


def test_no_skill_gain_is_missing_from_the_log(opened):
    edits.add_job(opened, order("Bo", "study", time="1h", points=1))
    edits.add_job(opened, order("Bo", "training", time="1h", points=2))
    advance(opened, "1d")
    edits.raise_skill(opened, "Bo", "mechanics", 3)
    edits.specialise_skill(opened, "Bo", "mechanics", "drives")
    edits.convert_skill(opened, "Bo", "mechanics", "pumps", 4)
    edits.set_skill(opened, "Bo", "mechanics", {"rating": 60})
    bo = opened.view().campaign.character("Bo").id
    log = history.log(opened, history.LogFilter(who=(bo,), kinds=("skill",)))
    ratings = [(c.before, c.after) for event in log for c in event.changes if c.what == "Mechanics"]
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
    assert (job(opened).result, job(opened).worked, campaign.item("Pump").faults) == (
        "done",
        6 * HOUR,
        (),
    )


def test_a_skill_whose_kit_is_none_needs_no_kit(opened):
    edits.set_rule(opened, "skills.tinkering", '{ like = "mechanics", kit = "none" }')
    zed = edits.add_character(opened, {"name": "Zed"}, {"tinkering": {"rating": 45}}).value
    edits.add_job(opened, REPAIR | {"who": "Zed"})
    advance(opened, "2d")
    assert (zed.tools, job(opened).result) == ((), "done")


def test_an_advance_to_the_next_end_says_that_the_job_is_too_long(opened):
    edits.add_job(opened, order("Bo", "other", time="40000d"))
    with refused("#1 Other would not end within 100 years"):
        edits.advance(opened, lambda _: None)


def test_the_preview_and_the_confirmation_of_an_override_list_what_was_left_alone(opened):
    edits.add_job(opened, REPAIR)
    advance(opened, "2d")
    edits.edit_item(opened, "Pump", {"hp": 50})
    game, _ = edits.override_result.preview(opened, 1, "failed", "a slip")
    summary = edits.override_result(opened, 1, "failed", "a slip").summary
    assert summary == event_text.line(game.events[-1])
    assert summary.endswith("Left alone: the HP of Pump, changed since")
