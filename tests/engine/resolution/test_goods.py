"""What a job takes and gives: waiting for it, budgets, parts, and an outcome's stock."""

import pytest

from tests.support import advance, do, game_with, job, order, refused, state
from tracker.engine.forecasting import projection
from tracker.engine.forecasting.odds import odds_of
from tracker.text import attention

SALVAGE = 'rules.d100.tasks.salvage = { skills = ["any"], on.success.stock = { scrap = 5 } }'
PROJECT = (
    'rules.d20.tasks.project = { skills = ["any"], keys = ["successes"], on.failure.credits = %s }'
)


def counts(game):
    return {each.name: each.count for each in game.campaign.stock.values()}


def test_wages_between_two_attempts_leave_too_little_for_the_second():
    # The first attempt's parts are 500 x 90% / 2 = 225, and the second's 178.
    game = game_with(
        order("Eli", "repair", item="Hull", repeat=True, time="8h", rolls=[10, 10]),
        campaign={"credits": 700},
        items=[{"name": "Hull", "hp": 10, "value": 500}],
        schedule=[{"text": "Wages", "at": "day 1 16:00", "credits": -400}],
    )
    advance(game, "25h")
    assert (game.campaign.credits, state(game, 1)) == (75, "blocked")


@pytest.mark.parametrize("lacks", [{"uses": "medkits=1"}, {"cost": 10}])
def test_a_treatment_that_waits_to_be_paid_for_ends_when_the_patient_is_back(lacks):
    game = game_with(stock=[{"name": "medkits"}])
    do(game, "add_character", {"name": "Doc"}, {"medicine": {"rating": 60}})
    do(game, "edit_character", "Bo", {"away": "2d"})
    do(game, "add_job", order("Doc", "treat", patient="Bo", time="2h", **lacks))
    assert projection.projected(game.campaign).jobs[1].ended == game.campaign.character("Bo").away
    advance(game, "1w")
    assert job(game, 1).ended == game.campaign.character("Bo").away


def test_a_repair_that_waits_for_stock_ends_when_another_has_mended_the_item():
    game = game_with(
        order("Ada", "repair", item="Hull", time="1h", rolls=[50]),
        order("Eli", "repair", item="Hull", uses={"parts": 1}),
        stock=[{"name": "parts"}],
        items=[{"name": "Hull", "hp": 40}],
    )
    advance(game, "1d")
    assert job(game, 2).ended == job(game, 1).ended


def test_an_own_task_gives_its_stock_in_a_check_with_no_skill_named():
    game = game_with(text=SALVAGE)
    do(game, "check_now", {"who": "Ada", "task": "salvage", "time": "1h", "rolls": "50"})
    assert counts(game) == {"scrap": 5}


@pytest.mark.parametrize(
    "correction", [("override_result", 1, "done", "misread"), ("change_roll", 1, "40")]
)
def test_an_outcome_follows_its_stock_through_a_rename(correction):
    jobs = (order("Bo", "salvage", time="4h", rolls=[die]) for die in (70, 40, 40))
    game = game_with(*jobs, text=SALVAGE, stock=[{"name": "scrap", "count": 10}])
    advance(game, "5h")
    do(game, "edit_stock", "scrap", {"name": "Spare bits"})
    do(game, "add_stock", {"name": "scrap"})
    advance(game, "2d")
    do(game, *correction)
    assert counts(game) == {"Spare bits": 25, "scrap": 0}
    outcome = game.campaign.house_rules["d100"]["tasks"]["salvage"]["on"]["success"]
    assert outcome["stock"] == {"spare_bits": 5}


def test_a_rename_that_would_merge_two_lines_of_an_outcome_is_refused():
    game = game_with(
        text=SALVAGE.replace("scrap = 5", "scrap = 5, ore = 1"), stock=[{"name": "scrap"}]
    )
    with refused('already names "ore"'):
        do(game, "edit_stock", "scrap", {"name": "ore"})


def project(loss, **keys):
    tome = order("Eli", "project", dc=20, time="1h", successes=3, **keys)
    return game_with(tome, text=PROJECT % loss, campaign={"credits": 1000})


def test_a_budget_counts_what_an_outcome_loses():
    game = project("-25", budget=50, rolls=[2, 2, 2, 2])
    advance(game, "1d")
    tome = job(game, 1)
    assert (tome.result, tome.spent, tome.earned, game.campaign.credits) == ("failed", 50, 0, 950)
    do(game, "override_result", 1, "done", "luck")
    assert (tome.spent, tome.earned, game.campaign.credits) == (25, 0, 975)


def test_the_odds_count_what_an_outcome_loses():
    # Each try succeeds half the time. Three successes must come before the second failure.
    game = project("-25", budget=50)
    odds = odds_of(game.campaign, job(game, 1))
    assert odds.p_done == pytest.approx(1 / 8 + 3 / 16)
    assert odds.mean_cost == pytest.approx(25 * 3 / 16 + 50 * 11 / 16)
    # With no budget there are three failures on average, of 25 each.
    game = project('"-1d4x10"')
    assert odds_of(game.campaign, job(game, 1)).mean_cost == pytest.approx(75)


def air_repair(parts, **keys):
    return game_with(
        order("Eli", "repair", item="Air", uses={"parts": parts}, **keys),
        campaign={"credits": 100},
        stock=[{"name": "parts", "count": 30, "price": 50}],
        items=[{"name": "Air", "hp": 25, "max_hp": 60, "value": 4500}],
    )


def test_stock_counts_towards_the_parts_of_a_repair():
    # The parts are 4,500 x 35/60 / 2 = 1,313, and the stock is worth 1,300.
    game = air_repair(26, rolls=[11])
    assert odds_of(game.campaign, job(game, 1)).mean_cost == pytest.approx(13)
    advance(game, "2h")
    assert (game.campaign.credits, counts(game)) == (87, {"parts": 4})


def test_parts_that_one_attempt_does_not_need_are_kept_at_the_price_of_their_day():
    # 1,350 - 1,313 leaves 37 towards the next attempt's 1% of 4,500.
    game = air_repair(27, repeat=True, rolls=[11, 20])
    advance(game, "30m")
    do(game, "edit_stock", "parts", {"price": 1})
    advance(game, "2h")
    assert (job(game, 1).result, game.campaign.credits) == ("done", 100 - (45 - 37))


def test_overriding_an_unstarted_job_takes_its_cost_into_debt_and_the_stock_that_there_is():
    cells = order("Ada", "construct", time="1d", makes={"cells": 4}, uses={"parts": 3}, cost=150)
    game = game_with(cells, campaign={"credits": 100}, stock=[{"name": "parts", "count": 2}])
    do(game, "override_result", 1, "done", "offscreen")
    assert (game.campaign.credits, counts(game)) == (-50, {"parts": 0, "cells": 4})
    do(game, "override_result", 1, "failed", "on second thoughts")
    assert (game.campaign.credits, job(game, 1).spent) == (-50, 150)


@pytest.mark.parametrize(
    ("credits", "told"),
    [
        (250, "is stuck: needs 300 credits, and the purse has 250"),
        (350, "will stall: needs 300 credits, and by then the purse will have 150"),
    ],
)
def test_a_notice_gives_the_purse_as_it_is_or_says_that_it_does_not(credits, told):
    jobs = (order("Ada", "other", time="1h", cost=cost) for cost in (200, 300))
    campaign = game_with(*jobs, campaign={"credits": credits}).campaign
    notices = attention.notices(campaign, projection.projected(campaign))
    assert f"#2 Other {told}" in [each.text for each in notices]


def test_overriding_an_unstarted_craft_pays_for_its_parts():
    game = game_with(order("Eli", "craft", item="Widget", value=300), campaign={"credits": 500})
    do(game, "override_result", 1, "done", "offscreen")
    assert game.campaign.credits == 200
