"""Stock, pay, and dice for times and amounts."""

import pytest

from tests.support import (
    advance,
    at,
    do,
    game_with,
    job,
    log,
    order,
    reason,
    refused,
    run_out,
    state,
)
from tracker.engine.forecasting import supply
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.forecasting.simulation import jobs_of_group
from tracker.engine.secrecy import is_secret_stock
from tracker.engine.values.clock import DAY, HOUR

PARTS = [{"name": "parts", "count": 3, "price": 40}, {"name": "fuel"}]
RICH = {"credits": 500}


def counts(game):
    return {each.name: each.count for each in game.campaign.stock.values()}


def chore(who="Bo", **keys):
    return order(who, "other", **{"time": "1h"} | keys)


def test_a_job_takes_all_its_stock_and_cost_or_nothing():
    game = game_with(chore(uses={"parts": 2, "fuel": 4}, cost=100), stock=PARTS, campaign=RICH)
    advance(game, "1d")
    assert reason(game, 1) == "short of 4 fuel"
    assert (counts(game), game.campaign.credits) == ({"parts": 3, "fuel": 0}, 500)
    do(game, "buy_stock", "fuel", 4, 10, "2h")
    advance(game, "1d")
    assert job(game, 1).ended == at("day 2 11:00")
    assert (counts(game), game.campaign.credits) == ({"parts": 1, "fuel": 0}, 360)


def test_cancelling_returns_nothing_and_a_retry_uses_stock_again():
    game = game_with(chore(uses={"parts": 2}), stock=PARTS)
    advance(game, "1m")
    do(game, "cancel_job", 1)
    do(game, "retry_job", 1, {})
    assert reason(game, 2) == "short of 1 parts"


def test_a_near_miss_uses_no_more_stock():
    game = run_out(order("Cy", "repair", time="1h", uses={"parts": 2}, rolls=[52, 40]), stock=PARTS)
    assert (job(game, 1).result, counts(game)["parts"]) == ("done", 1)


def test_what_one_job_makes_starts_another_at_that_instant():
    game = run_out(chore("Cy", uses={"cell": 2}), chore(makes={"cell": 2}))
    assert (job(game, 1).ended, counts(game)) == (at("day 1 10:00"), {"cell": 0})


@pytest.mark.parametrize(
    ("task", "die", "paid"),
    [("repair", 40, 400), ("repair", 70, 400), ("repair", 99, 0), ("inspect", 99, 400)],
)
def test_work_is_paid_if_it_looks_finished(task, die, paid):
    game = run_out(order("Cy", task, time="1h", pays=400, rolls=[die]))
    assert game.campaign.credits == job(game, 1).earned == paid


def test_an_override_takes_back_pay_in_full_and_stock_as_far_as_it_goes():
    game = run_out(chore(pays=100, makes={"cell": 4}))
    do(game, "sell_stock", "cell", 3, 0)
    do(game, "adjust_purse", -80, "drinks")
    do(game, "override_result", 1, "failed", "slip")
    assert (game.campaign.credits, counts(game)) == (-80, {"cell": 0})
    assert any("Left alone: 3 cell, no longer in stock" in line for line in log(game))
    do(game, "override_result", 1, "done", "no slip")
    assert (game.campaign.credits, counts(game)) == (20, {"cell": 1})
    do(game, "buy_stock", "cell", 9, 0)
    do(game, "override_result", 1, "failed", "a slip after all")
    assert counts(game) == {"cell": 9}


def test_a_reroll_pays_once_and_keeps_the_dice_of_the_pay():
    game = run_out(order("Cy", "repair", time="1h", pays="9d100", rolls=[40]))
    paid = game.campaign.credits
    for die, credits in (("70", paid), ("100", paid), ("30", paid)):
        do(game, "change_roll", 1, die)
        if job(game, 1).asking:
            do(game, "decide", 1, "other")
            credits = 0
        assert game.campaign.credits == credits


def test_a_rolled_time_is_rolled_once_for_the_job():
    dig = order("Cy", "repair", time="1d4+1 days", other_rolls=[3], rolls=[52, 40])
    game = run_out(dig)
    assert job(game, 1).worked == (4 + 1) * 8 * HOUR
    assert sum("for the time" in line for line in log(game)) == 1


def test_a_typed_total_goes_to_the_dice_that_could_throw_it():
    game = run_out(chore(time="1d4 hours", pays="2d6x100", other_rolls=[7]))
    assert game.campaign.credits == 700
    with refused("13 can't come from"):
        game_with(chore(pays="2d6x100", other_rolls=[13]))


def test_the_odds_average_a_rolled_time():
    game = game_with(order("Cy", "inspect", time="1d6 hours"))
    assert odds_of(game.campaign, job(game, 1)).mean_time == pytest.approx(3.5 * HOUR)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"time": "1d6d"}, ("1d6 days", '"1 week"')),
        ({"time": "2d4w"}, ("2d4 weeks", '"30 days"')),
        ({"pays": "1d4+1x10"}, ("two ways",)),
        ({"uses": {"prats": 1}}, ("prats", 'Did you mean "parts"')),
        ({"uses": {"parts": -1}}, ("parts", "The least is 1")),
    ],
)
def test_bad_values_are_named(keys, words):
    with refused(*words):
        do(game_with(stock=PARTS), "add_job", chore(**keys))


def test_stock_that_is_needed_stays_listed():
    game = game_with(chore(uses={"parts": 1}), stock=PARTS)
    with refused("parts is needed by #1"):
        do(game, "remove_stock", "parts")


def test_stock_that_only_secrets_name_is_secret_and_so_is_its_delivery():
    game = game_with(chore(makes={"poison": 1, "rope": 1}, secret=True), chore(makes={"rope": 1}))
    secret = (each for each in game.campaign.stock.values() if is_secret_stock(game.campaign, each))
    assert [each.name for each in secret] == ["poison"]
    do(game, "buy_stock", "poison", 1, 0, "1d")
    assert game.events[-1].secret and game.campaign.schedule[0].secret


def test_what_is_missing_allows_for_the_jobs_ahead_and_what_is_on_order():
    game = game_with(*(chore(uses={"parts": n}) for n in (2, 4, 9)), stock=PARTS, campaign=RICH)
    do(game, "buy_stock", "parts", 1, "", "1w")
    parts = game.campaign.stock_line("parts").id
    assert supply.missing_for(game.campaign, job(game, 2)) == {parts: 2 + 4 - 3 - 1}
    assert supply.supplies(game.campaign)[parts].missing == 15 - 3 - 1


def test_the_forecast_names_the_stock_that_holds_a_job_up():
    game = game_with(chore(uses={"fuel": 1}), stock=PARTS)
    assert state(game, 1) == "blocked"
    (forecaster := Forecaster(game.campaign, DAY)).run(3)
    assert forecaster.so_far().together.causes == [(("stock", "fuel"), 1)]


def test_a_group_takes_damage_in_one_step_and_chooses_its_jobs():
    items = [{"name": "Hull", "group": "Ship"}, {"name": "Mast", "group": "ship"}, {"name": "Cart"}]
    game = game_with(chore(item="Cart"), chore(item="Mast"), items=items)
    do(game, "set_hit_points", {"Hull": "-130", "Mast": "35"})
    assert [item.hp for item in game.campaign.group("SHIP")] == [0, 35]
    assert jobs_of_group(game.campaign, "ship") == [2]
    with refused("Mast", "The most is 100"):
        do(game, "set_hit_points", {"Mast": "101"})
