"""The crew acts on what it believes, secrets stay secret, and corrections show only as state."""

import json

import pytest

from tests.support import advance, at, do, faults, game_with, job, order, run_out
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.model import Fault
from tracker.engine.values import fields
from tracker.players import log_text, page
from tracker.players.disclosure import public_view
from tracker.players.recap import recap

PUMP = {"name": "Pump", "hp": 40}
KNOWN_CRACK = {"faults": [{"what": "crack", "hidden": False}]}
PLANS = {"name": "Plans", "kind": "design"} | KNOWN_CRACK
FIX = order("Cy", "repair", item="Pump", time="1h", rolls=[40])
BUILD = order("Cy", "construct", item="Drone", design="Plans", time="1h", rolls=[40])
PLANT = order("Spy", "modify", name="Plant the bug", item="Pump", time="1h", rolls=[40, 40])


def view(game):
    return public_view(game.campaign, game.events)


def told(game):
    public = view(game)
    return json.dumps(fields.write(public)) + page.render(public) + "".join(recap(public))


def sentences(game):
    return [log_text.sentence(view(game).context, line) for line in view(game).log]


def chances(game):
    forecaster = Forecaster(game.campaign, at("day 2"), for_players=True)
    forecaster.run(200)
    return forecaster.so_far().together


def with_spy():
    game = game_with(items=[PUMP])
    skills = {"mechanics": {"rating": 45}, "engineering": {"bonus": 10}}
    do(game, "add_character", {"name": "Spy", "secret": "yes"}, skills)
    return game


def inspected(die):
    look = order("Cy", "inspect", item="Pump", time="1h", rolls=[die], modifier=-10)
    game = game_with(look, FIX | {"who": "Bo", "after": [1], "rolls": []}, items=[PUMP])
    advance(game, "1h")
    return game


def test_a_build_from_a_badly_rectified_design_starts_and_inherits_its_faults():
    game = run_out(order("Cy", "design", item="Plans", time="1h", rolls=[70]), BUILD, items=[PLANS])
    assert job(game, 2).ended == at("day 1 10:00")
    assert faults(game.campaign.item("Drone")) == [("crack", "hidden"), ("fault", "hidden")]


def test_work_follows_an_inspection_that_failed():
    game = inspected(60)
    advance(game, "1m")
    assert (job(game, 1).result, job(game, 2).started) == ("failed", at("day 1 09:00"))
    assert view(game).jobs[1].state == "finished"


def test_the_players_forecast_does_not_tell_whether_an_inspection_succeeded():
    assert chances(inspected(30)) == chances(inspected(60))
    assert chances(inspected(60)).p_done > 0.3


def test_unmasking_a_spy_does_not_show_their_past_work():
    game = with_spy()
    do(game, "check_now", order("Spy", "arm_bomb", name="Sabotage", item="Pump", rolls=[15]))
    do(game, "raise_skill", "Spy", "mechanics", 2)
    do(game, "edit_character", "Spy", {"secret": "no"})
    assert game.campaign.item("Pump").conditions == ("armed",)
    public = view(game)
    assert public.characters[-1].name == "Spy"
    assert (public.jobs, public.log, public.items[0].conditions) == ((), (), ())


@pytest.mark.parametrize(
    "step",
    [
        ("remove_character", "Spy", "Bo"),
        ("retire_character", "Spy", "Bo"),
        ("assign_job", 1, "Bo"),
        ("edit_job", 1, {"who": "Bo"}),
        ("edit_character", "Spy", {"secret": "no"}),
    ],
)
def test_a_spy_s_open_job_stays_secret(step):
    game = with_spy()
    do(game, "add_job", PLANT | {"skill": "mechanics"})
    do(game, *step)
    assert "Plant" not in told(game)
    advance(game, "1d")
    assert job(game, 1).result == "done"
    assert "Plant" not in told(game)


def test_an_ended_job_can_be_made_secret():
    game = run_out(order("Bo", "other", name="Smuggle", time="1h"))
    assert "Smuggle" in told(game)
    do(game, "edit_job", "Smuggle", {"secret": "yes"})
    assert told(game) == told(run_out())


def test_a_secret_design_s_faults_are_hidden_on_what_is_built():
    game = run_out(BUILD | {"go_ahead": True}, items=[PLANS | {"secret": True}])
    assert faults(game.campaign.item("Drone")) == [("crack", "hidden")]
    assert [(item.name, item.faults) for item in view(game).items] == [("Drone", ())]


def test_a_correction_gives_no_reason_and_no_gain():
    game = game_with(items=[PUMP], campaign={"credits": 1000})
    do(game, "set_purse", 700, "Bo is skimming")
    do(game, "set_skill", "Cy", "mechanics", {"rating": 60}, "skimming")
    do(game, "set_skill", "Bo", "stealth", {"bonus": 3})
    do(game, "edit_item", "Pump", {"hp": 90}, "skimming")
    assert sentences(game) == ["Purse adjusted by -300 cr"]
    assert (view(game).credits, view(game).items[0].hp) == (700, 90)
    assert [word for word in ("skimming", "Gained", "Spent") if word in told(game)] == []


@pytest.mark.parametrize(
    "step", [("override_result", 1, "failed", "a slip"), ("change_roll", 1, "96", "a slip")]
)
def test_a_known_fault_that_a_correction_brings_back_is_no_finding(step):
    fix = FIX | {"who": "Bo", "presets": "bad_failure=both"}
    game = run_out(fix, items=[PUMP | KNOWN_CRACK])
    do(game, *step)
    assert view(game).items[0].faults == ("crack",)
    assert [word for word in ("found", "slip") if word in told(game)] == []


def test_an_inspection_overridden_to_done_shows_the_fault_and_no_finding():
    look = order("Cy", "inspect", item="Pump", time="1h", rolls=[70])
    game = run_out(look, items=[PUMP | {"faults": [{"what": "crack"}]}])
    do(game, "override_result", 1, "done", "a slip")
    assert (view(game).items[0].faults, "found" in told(game)) == (("crack",), False)


def test_a_finding_does_not_depend_on_how_a_fault_is_worded(monkeypatch):
    monkeypatch.setattr(Fault, "describe", lambda *_: "?")
    game = game_with(items=[PUMP])
    do(game, "add_fault", "Pump", {"what": "crack (hidden), deep"})
    do(game, "reveal_fault", "Pump")
    assert sentences(game) == ["Pump: crack (hidden), deep found"]


def test_the_players_forecast_does_not_tell_how_a_secret_design_turned_out():
    def played(die):
        draw = order("Bo", "design", item="Plans", time="1h", rolls=[die], secret=True)
        game = game_with(draw | {"presets": "bad_design=research"}, BUILD)
        game.auto = True
        advance(game, "1h")
        return game

    made, failed = played(40), played(96)
    assert (len(made.campaign.items), len(failed.campaign.items)) == (1, 0)
    assert (told(made), chances(made)) == (told(failed), chances(failed))


def test_the_players_forecast_leaves_out_a_job_s_own_hidden_fault():
    game = game_with(order("Bo", "other", time="1h"))
    do(game, "add_fault", "#1", {})
    assert chances(game).p_hidden_fault == 0


def test_the_players_forecast_leaves_out_a_job_that_is_being_rerolled():
    game = game_with(FIX, order("Bo", "other", time="4h", after=[1]), items=[PUMP])
    advance(game, "1h")
    do(game, "change_roll", 1, "99")
    assert (job(game, 1).asking, chances(game).p_done) == ("fumble", 1)


def test_the_players_forecast_does_not_tell_of_a_condition_that_a_secret_job_added():
    def played(die):
        game = with_spy()
        do(game, "check_now", order("Spy", "arm_bomb", item="Pump", rolls=[die], dc=15))
        do(game, "add_job", order("Eli", "repair", item="Pump", remove="armed"))
        return game

    armed, unarmed = played(15), played(4)
    assert [game.campaign.item("Pump").conditions for game in (armed, unarmed)] == [("armed",), ()]
    assert (told(armed), chances(armed)) == (told(unarmed), chances(unarmed))
