"""Corrections that meet each other, or other edits, on one item."""

import tomllib

import pytest

from tests.support import advance, exported, faults, order, refused, run_out
from tracker.engine.document.reading import read_document
from tracker.engine.edits.clock import decide
from tracker.engine.edits.corrections import change_roll, override_result
from tracker.engine.edits.items import add_item, edit_item, remove_item, reveal_fault
from tracker.engine.edits.jobs import add_job, edit_job


def work(task, item, die, **keys):
    return order("Cy", task, item=item, time="1h", rolls=[die], **keys)


def test_an_item_that_was_unmade_when_its_job_became_secret_returns_secret():
    game = run_out(work("construct", "Gun", 40))
    override_result(game, 1, "failed", "a slip")
    edit_job(game, 1, {"secret": "yes"})
    override_result(game, 1, "done", "no slip")
    assert game.campaign.item("Gun").secret


def test_a_reroll_keeps_what_was_made_secret():
    game = run_out(work("construct", "Gun", 40))
    edit_item(game, "Gun", {"secret": "yes"})
    change_roll(game, 1, "41")
    assert game.campaign.item("Gun").secret


def test_a_job_that_is_being_rerolled_never_takes_up_a_new_item():
    game = run_out(work("construct", "Gun", 40))
    change_roll(game, 1, "100")
    add_item(game, {"name": "Gun"})
    decide(game, 1, "explosion")
    assert game.campaign.item("Gun").hp == 100


def test_a_rerolled_build_keeps_the_faults_of_a_design_that_has_gone():
    game = run_out(work("design", "Plan", 60), work("construct", "Gun", 40, design="Plan"))
    remove_item(game, "Plan")
    change_roll(game, 2, "41")
    assert faults(game.campaign.item("Gun")) == [("fault", "hidden")]


def test_a_cleared_fault_stays_away_if_its_own_job_has_been_made_sound():
    game = run_out(work("design", "Plan", 60))
    reveal_fault(game, "Plan")
    add_job(game, work("design", "Plan", 40))
    advance(game, "1d")
    override_result(game, 1, "done", "a slip")
    override_result(game, 2, "failed", "another")
    assert faults(game.campaign.item("Plan")) == []


@pytest.mark.parametrize("change", [{"after": "40"}, {"item": 0}, {"item": 2}])
def test_an_export_whose_effects_were_edited_is_refused(change):
    game = run_out(work("repair", "Pump", 40), items=[{"name": "Pump", "hp": 40}])
    tables = tomllib.loads(exported(game))
    tables["jobs"][0]["undo"]["work"][0] |= change
    with refused("undo", "Put them back as exported"):
        read_document(tables)
