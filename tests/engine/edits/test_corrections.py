"""Overrides and rerolls of ended jobs, after later play has changed things."""

import pytest

from tests.support import advance, at, do, faults, game_with, job, log, order, refused, run_out
from tracker.engine.values.clock import HOUR

PUMP = {"name": "Pump", "hp": 40}
FIX = order("Cy", "repair", item="Pump", time="1h", rolls=[40])
BUILD = order("Cy", "construct", item="Drone", time="1h", rolls=[40])
DRAW = order("Cy", "design", item="Plans", time="1h", rolls=[40])
STUDY = order("Cy", "study", points=5, time="1h")


def override(game, result, number=1):
    do(game, "override_result", number, result, "a slip")


def rating(game, who):
    return game.campaign.character(who).skills["mechanics"].rating


def item_names(game):
    return [each.name for each in game.campaign.items.values()]


def test_an_override_follows_a_renamed_character():
    game = run_out(STUDY)
    do(game, "edit_character", "Cy", {"name": "Cyrus"})
    do(game, "add_character", {"name": "Cy"}, {"mechanics": {"rating": 30}})
    override(game, "failed")
    assert (rating(game, "Cyrus"), rating(game, "Cy")) == (50, 30)


def test_an_override_skips_a_removed_character():
    game = run_out(STUDY)
    do(game, "remove_character", "Cy")
    do(game, "add_character", {"name": "Cy"}, {"mechanics": {"rating": 30}})
    override(game, "failed")
    assert (rating(game, "Cy"), job(game, 1).result) == (30, "failed")
    assert log(game)[-1].endswith("Left alone: Cy, removed since")


def test_an_override_spares_a_new_item_with_a_removed_one_s_name():
    game = run_out(BUILD)
    do(game, "remove_item", "Drone")
    drone = do(game, "add_item", {"name": "Drone", "value": 9000})
    for result in ("failed", "faulty"):
        override(game, result)
        assert (item_names(game), drone.value, drone.hp, drone.faults) == (["Drone"], 9000, 100, ())


def test_points_are_taken_back_in_full_and_the_cost_stays_spent():
    game = run_out(STUDY | {"cost": 30}, campaign={"credits": 100})
    do(game, "raise_skill", "Cy", "mechanics", 2)
    override(game, "failed")
    assert (rating(game, "Cy"), game.campaign.credits) == (52, 70)


def test_points_that_could_not_be_taken_back_are_not_given_again():
    game = run_out(STUDY)
    do(game, "set_skill", "Cy", "mechanics", {"rating": 2})
    override(game, "failed")
    assert rating(game, "Cy") == 0
    override(game, "done")
    assert rating(game, "Cy") == 2


@pytest.mark.parametrize(("die", "results"), [(40, ("failed", "done")), (96, ("done", "failed"))])
def test_hp_that_later_play_has_changed_is_left_alone(die, results):
    game = run_out(FIX | {"who": "Bo", "rolls": [die]}, items=[PUMP])
    do(game, "edit_item", "Pump", {"hp": 50})
    for result in results:
        override(game, result)
        assert game.campaign.item("Pump").hp == 50
        assert log(game)[-1].endswith("Left alone: the HP of Pump, changed since")


def test_hp_conditions_and_quality_are_each_corrected_only_if_still_as_the_job_left_them():
    critical = FIX | {"rolls": [1], "presets": "critical=quality"}
    game = run_out(critical, items=[PUMP | {"conditions": ["leaking"]}])
    do(game, "edit_item", "Pump", {"conditions": "rusty"})
    override(game, "failed")
    pump = game.campaign.item("Pump")
    assert (pump.hp, pump.conditions, pump.quality) == (40, ("rusty",), 1)
    pump = do(game, "edit_item", "Pump", {"quality": 3})
    override(game, "done")
    assert (pump.hp, pump.conditions, pump.quality) == (100, ("rusty",), 3)


def test_a_fault_added_since_stays():
    game = run_out(DRAW)
    do(game, "add_fault", "Plans", {"what": "sabotage"})
    override(game, "faulty")
    assert faults(game.campaign.item("Plans")) == [("sabotage", "hidden"), ("fault", "hidden")]
    override(game, "done")
    assert faults(game.campaign.item("Plans")) == [("sabotage", "hidden")]


@pytest.mark.parametrize(("taken", "name"), [(False, "Drone"), (True, "Drone 2")])
def test_an_unmade_item_returns_as_it_was_under_a_free_name(taken, name):
    game = run_out(BUILD)
    do(game, "edit_item", "Drone", {"hp": 60, "value": 70, "note": "Dented"})
    do(game, "add_fault", "Drone", {"what": "bug"})
    override(game, "failed")
    assert item_names(game) == []
    if taken:
        do(game, "add_item", {"name": "drone"})
    override(game, "done")
    drone = game.campaign.item(name)
    assert (drone.hp, drone.value, drone.note) == (60, 70, "Dented")
    assert (faults(drone), len(item_names(game))) == ([("bug", "hidden")], 1 + taken)


def test_what_was_built_from_an_overridden_design_is_listed_and_left_alone():
    game = run_out(DRAW, BUILD | {"design": "Plans"})
    override(game, "faulty")
    assert log(game)[-1].endswith("Left alone: Drone, built from Plans")
    assert game.campaign.item("Drone").faults == ()


def test_a_check_at_the_table_gets_another_die_and_costs_nothing_again():
    game = game_with(items=[PUMP], campaign={"credits": 100})
    do(game, "check_now", FIX | {"cost": 30, "rolls": [70]})
    assert len(game.campaign.item("Pump").faults) == 1
    do(game, "change_roll", 1, "40", "a luck point")
    pump = game.campaign.item("Pump")
    assert (job(game, 1).result, pump.faults, pump.hp) == ("done", (), 100)
    assert game.campaign.credits == 70


@pytest.mark.parametrize(("die", "result", "hp"), [("10", "done", 100), ("96", "failed", 40)])
def test_an_ended_job_resolves_at_once_from_a_new_die_and_keeps_its_time(die, result, hp):
    fix = FIX | {"who": "Bo", "rolls": [70], "presets": "bad_failure=both"}
    game = run_out(fix, items=[PUMP])
    now = game.campaign.clock
    do(game, "change_roll", 1, die)
    ended, pump = job(game, 1), game.campaign.item("Pump")
    assert (ended.result, pump.hp, pump.faults) == (result, hp, ())
    assert (ended.worked, ended.ended, game.campaign.clock) == (HOUR, at("day 1 09:00"), now)


def test_a_reroll_with_no_die_throws_the_job_s_next_one():
    game = run_out(FIX | {"rolls": [70]}, items=[PUMP])
    game.dice = lambda *_: 40
    do(game, "change_roll", 1)
    assert (job(game, 1).result, job(game, 1).dice_used) == ("done", 2)


def test_a_reroll_that_needs_a_decision_holds_neither_worker_nor_queue():
    game = game_with(FIX, order("Cy", "other", time="4h"), items=[PUMP])
    advance(game, "2h")
    do(game, "change_roll", 1, "99")
    assert (job(game, 1).asking, job(game, 2).state) == ("fumble", "working")
    do(game, "decide", 1, "explosion")
    assert (job(game, 1).result, game.campaign.item("Pump").hp) == ("failed", 0)


def test_a_reroll_leaves_hp_that_later_play_has_changed():
    game = run_out(FIX | {"presets": "fumble=explosion"}, items=[PUMP])
    do(game, "edit_item", "Pump", {"hp": 50})
    do(game, "change_roll", 1, "99")
    assert (job(game, 1).result, game.campaign.item("Pump").hp) == ("failed", 50)


def test_a_job_that_had_no_check_cannot_be_rerolled():
    with refused("no check", "Override"):
        do(run_out(STUDY), "change_roll", 1, "40")


def test_work_that_an_override_stopped_goes_on_beside_a_check_at_the_table():
    game = game_with(BUILD, order("Bo", "modify", item="Drone", time="4h", rolls=[40]))
    advance(game, "2h")
    do(game, "check_now", order("Bo", "repair", time="1h", rolls=[99]))
    override(game, "failed")
    assert (job(game, 2).state, job(game, 3).asking) == ("queued", "fumble")
    override(game, "done")
    assert job(game, 2).state == "working"
