"""Until it works: repeating on a d100, honest due times, and whether a group is ready."""

import pytest

from tests.support import advance, at, do, game_with, job, order, refused, run_out
from tracker.engine.forecasting import projection
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.forecasting.odds import odds_of
from tracker.engine.values.clock import HOUR
from tracker.text import attention, jobs
from tracker.text.digest import digest

PUMP = [{"name": "Pump", "hp": 80}]


def fix(**keys):
    return order("Bo", "repair", item="Pump", time="2h", repeat=True, **keys)


def test_a_failure_is_followed_by_a_full_attempt_and_the_cost_is_paid_once():
    # A near miss adds 30m, in which a bad failure ends the attempt. The next takes 2h.
    presets = {"bad_failure": "mishap"}
    game = run_out(
        fix(cost=30, rolls=[50, 97, 40], presets=presets), items=PUMP, campaign={"credits": 99}
    )
    assert (job(game, 1).result, job(game, 1).ended) == ("done", at("day 1 12:30"))
    assert (game.campaign.credits, game.campaign.character("Bo").skills["mechanics"].xp) == (69, 1)


@pytest.mark.parametrize(
    ("rolls", "result", "hp"), [([70, 40], "faulty", 100), ([99, 99, 40], "failed", 0)]
)
def test_faulty_work_or_a_destroyed_item_ends_it(rolls, result, hp):
    game = run_out(fix(rolls=rolls), items=PUMP)
    assert (job(game, 1).result, game.campaign.item("Pump").hp) == (result, hp)
    assert job(game, 1).order.rolls == (40,)


def test_a_designer_who_needs_research_stops():
    game = run_out(order("Bo", "design", time="1h", repeat=True, rolls=[97, 40]))
    assert (job(game, 1).result, job(game, 1).mishaps) == ("failed", ("research",))


def test_an_inspection_cannot_repeat():
    with refused("repeat"):
        do(game_with(), "add_job", order("Bo", "inspect", time="1h", repeat=True))


def test_the_odds_follow_a_d100_repeat_to_its_end():
    game = game_with(order("Cy", "check", time="1h", repeat=True, modifier=-25))
    odds = odds_of(game.campaign, job(game, 1))
    assert (odds.p_done, odds.mean_time) == pytest.approx((1, 4 * HOUR))


@pytest.mark.parametrize(
    ("keys", "hours"),
    [
        (order("Eli", "check", dc=29, repeat=True), 20),
        (order("Eli", "check", dc=12, repeat=True), 1),
        (order("Eli", "check", dc=20, successes=3), 6),
        (order("Cy", "check", modifier=-25, repeat=True), 4),
        (order("Eli", "check", dc=29), 1),
    ],
)
def test_a_due_time_allows_for_the_failures_of_a_repeat(keys, hours):
    game = game_with(keys | {"time": "1h"})
    assert projection.projected(game.campaign).jobs[1].worked == hours * HOUR


def test_the_projected_cost_allows_for_failures_and_the_preview_warns_of_it():
    # Each attempt's parts are 1,000 x 50% / 2, and half of the attempts fail, none by 10.
    items = [{"name": "Air", "hp": 10, "max_hp": 20, "value": 1000}]
    game = game_with(
        order("Eli", "repair", item="Air", dc=19, repeat=True),
        items=items,
        campaign={"credits": 300},
    )
    future = projection.projected(game.campaign)
    assert projection.shortfall(game.campaign, future) == 2 * 250 - 300
    assert "and the purse has 300" in jobs.warnings(game.campaign, job(game, 1))[0]


def ship(*own_jobs, hull=90):
    items = [
        {"name": "Reactor", "hp": 35, "max_hp": 120, "group": "Wren"},
        {"name": "Hull", "hp": hull, "group": "Wren"},
        {"name": "Bomb", "hp": 1, "group": "Wren", "secret": True},
    ]
    return game_with(*own_jobs, items=items)


@pytest.mark.parametrize(
    ("hull", "deadline", "for_players", "ready"),
    [
        (90, "day 2", True, 1),
        (90, "day 1 08:30", True, 0),
        (50, "day 2", True, 0),
        (90, "day 2", False, 0),
    ],
)
def test_a_group_is_ready_when_nothing_is_broken_at_the_deadline(
    hull, deadline, for_players, ready
):
    game = ship(order("Eli", "repair", item="Reactor", take=10, repeat=True), hull=hull)
    forecaster = Forecaster(game.campaign, at(deadline), group="Wren", for_players=for_players)
    forecaster.run(4)
    assert forecaster.so_far().p_ready == ready


def test_a_repair_that_leaves_its_item_broken_is_told_and_needs_attention():
    game = ship(order("Eli", "repair", item="Reactor", rolls=[16]))
    do(game, "add_fault", "Hull", {"hidden": False})
    advance(game, "1d")
    notices = attention.notices(game.campaign, projection.projected(game.campaign))
    assert {
        "Reactor is broken, and no job is on it",
        "Hull has a known fault, and no job is on it",
    } < {each.text for each in notices}
    (line,) = digest(game.campaign, game.events, [])[0].lines
    assert line.text.endswith("HP 35 → 60; Reactor is still broken")
