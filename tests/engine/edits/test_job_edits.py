"""Editing open jobs, and changing their pending rolls."""

import tomllib

import pytest

from tests.support import advance, at, exported, game_with, job, log, named, order, refused, state
from tracker.engine.document.reading import read_document
from tracker.engine.edits import clock as clock_edits
from tracker.engine.edits import queue as queue_edits
from tracker.engine.edits import skills
from tracker.engine.edits.corrections import change_roll
from tracker.engine.edits.jobs import edit_job
from tracker.engine.values.clock import HOUR


def started(who, task, *dice, worked="1h", time="4h", **keys):
    game = game_with(order(who, task, time=time, rolls=list(dice), **keys))
    advance(game, worked)
    return game


def outcome(game):
    advance(game, "1w")
    return job(game, 1).result, job(game, 1).worked / HOUR


def test_a_new_time_scales_the_stretch_and_its_roll_stands():
    game = started("Cy", "repair", 60)
    skills.raise_skill(game, "Cy", "mechanics", 20)
    edit_job(game, 1, {"time": "6h"})
    assert outcome(game) == ("faulty", 6)


def test_a_new_time_scales_the_stretch_after_a_near_miss():
    game = started("Cy", "repair", 53, 40, worked="4h30m")
    edit_job(game, 1, {"time": "8h"})
    assert outcome(game) == ("done", 4 + 2)


def test_a_new_modifier_or_dc_judges_the_same_die_again():
    game = started("Cy", "repair", 60, 99)
    edit_job(game, 1, {"modifier": 10}, "a good bench")
    assert outcome(game) == ("done", 4)
    game = started("Eli", "lock", 11, 20)
    edit_job(game, 1, {"dc": 21})
    assert outcome(game) == ("failed", 4)


def test_an_edit_may_not_leave_a_pending_roll_with_no_rating():
    with refused("Rating is 0"):
        edit_job(started("Cy", "repair", 40), 1, {"modifier": -50})


@pytest.mark.parametrize("values", [{"task": "modify"}, {"cost": 5}, {"item": "Pump"}])
def test_what_a_started_job_is_for_is_fixed(values):
    with refused(*values, "has started"):
        edit_job(started("Cy", "repair", 40), 1, values)


def test_a_new_task_sheds_the_old_one_s_keys():
    game = game_with(order("Eli", "lock", grade="good", alarm=True, modifier=2, rolls=[3]))
    new = edit_job(game, 1, {"task": "disable"})
    assert (new.order.grade, new.order.alarm, new.order.rolls, new.order.modifier) == (
        "simple",
        False,
        (),
        2,
    )


def test_a_form_that_leaves_the_skill_blank_loses_nothing():
    game = game_with(order("Eli", "lock", grade="good", rolls=[3]))
    new = edit_job(game, 1, {"skill": "", "note": "quietly"})
    assert (new.order.skill, new.order.grade, new.order.rolls) == ("engineering", "good", (3,))


def test_renaming_what_a_job_makes_takes_along_those_that_wait_for_it():
    game = game_with(
        order("Dee", "design", time="1h"), order("Cy", "construct", time="1h", design="design")
    )
    edit_job(game, 1, {"item": "Plans"})
    assert named(game, job(game, 2).order.design) == "Plans"


@pytest.mark.parametrize(
    ("who", "task", "first", "second", "expected"),
    [
        ("Cy", "repair", 70, "40", ("done", 4)),
        ("Cy", "repair", 40, "10", ("done", 2)),
        ("Ada", "repair", 50, "00", ("failed", 16)),
        ("Eli", "lock", 1, "20", ("done", 4)),
        ("Eli", "lock", 20, "1", ("failed", 4)),
    ],
)
def test_setting_the_pending_roll(who, task, first, second, expected):
    game = started(who, task, first)
    change_roll(game, 1, second, "misread")
    assert "(set by the GM)" in log(game)[-1]
    assert outcome(game) == expected


def test_a_reroll_takes_the_job_s_next_die():
    game = started("Cy", "repair", 70, 10)
    change_roll(game, 1)
    assert outcome(game) == ("done", 2)


def test_setting_the_check_leaves_the_other_dice_of_the_stretch():
    game = game_with(
        order("Eli", "repair", item="Pump", dc=25, rolls=[1], other_rolls=[3, 1]),
        items=[{"name": "Pump", "hp": 60}],
    )
    advance(game, "1m")
    change_roll(game, 1, "2")
    advance(game, "1d")
    assert game.campaign.item("Pump").hp == 57


def test_a_roll_that_leads_to_the_same_decision_keeps_the_answer():
    game = started("Ada", "repair", 1)
    clock_edits.decide(game, 1, "quality")
    change_roll(game, 1, "2")
    assert (outcome(game), job(game, 1).quality) == (("done", 4), 2)


def test_a_paused_job_s_new_roll_may_ask_and_the_job_stays_paused():
    game = started("Cy", "repair", 70)
    queue_edits.pause_job(game, 1)
    change_roll(game, 1, "1")
    game = read_document(tomllib.loads(exported(game)))
    clock_edits.decide(game, 1, "time")
    assert state(game, 1) == "paused"
    queue_edits.resume_job(game, 1)
    advance(game, "1d")
    assert job(game, 1).ended == at("day 1 10:00")


def test_only_a_pending_roll_can_be_changed():
    with refused("no roll pending"):
        change_roll(game_with(order("Cy", "repair", time="1h")), 1, "5")
    with refused("die", "21", "20"):
        change_roll(started("Eli", "lock", 5), 1, "21")
    with refused("takes 10"):
        change_roll(started("Eli", "lock", take=10), 1)


@pytest.mark.parametrize(
    "given", [order("Bo", "other", time="1h"), order("Eli", "craft"), order("Eli", "lock", take=10)]
)
def test_a_die_that_would_never_be_used_is_refused(given):
    with refused("needs no roll"):
        clock_edits.type_dice(game_with(given), 1, ["5"])
