"""Routines: starting over, giving way, ending, and pay for work that is cut short."""

import pytest

from tests.support import advance, at, do, game_with, job, log, order, reason, refused, state
from tracker.engine.edits import clock
from tracker.engine.forecasting import projection
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.values.clock import HOUR
from tracker.text import records
from tracker.text.digest import digest
from tracker.text.jobs import forfeit_text


def routine(who="Bo", task="other", **keys):
    return order(who, task, **{"name": "Sweep", "time": "1d", "routine": True} | keys)


def test_each_cycle_has_new_dice_and_takes_its_cost_and_stock_again():
    game = game_with(
        routine(time="1h", pays="1d100", cost=1, uses={"ore": 1}),
        campaign={"credits": 1},
        stock=[{"name": "ore", "count": 6}],
    )
    advance(game, "1w")
    pay = [event.credits for event in game.events if event.kind == "cycled"]
    assert len(pay) == 6 and len(set(pay)) > 3
    assert (game.campaign.credits, state(game, 1)) == (1 + sum(pay) - 6, "blocked")


def test_what_a_cycle_of_wages_loses_to_rounding_goes_to_the_next():
    # A total of 19 pays 38 a week, which is 5 3/7 a day.
    game = game_with(routine("Eli", "earn", take=10))
    advance(game, "1w")
    assert [event.credits for event in game.events if event.kind == "cycled"] == [
        5,
        5,
        6,
        5,
        6,
        5,
        6,
    ]


def test_it_gives_way_at_once_and_keeps_its_work_and_roll():
    game = game_with(routine("Eli", "earn", rolls=[12]))
    advance(game, "2h")
    do(game, "add_job", order("Eli", "other", time="3h"))
    advance(game, "1d")
    assert (job(game, 2).ended, game.campaign.credits) == (at("day 1 13:00"), 0)
    advance(game, "1h")
    assert game.campaign.credits == 6


def test_its_tools_count_as_free_and_it_takes_them_back():
    game = game_with(routine(tools=["welder"], pays=80), campaign={"tools": {"welder": 1}})
    advance(game, "1h")
    do(game, "add_job", order("Ada", "other", time="2h", tools="welder"))
    assert state(game, 2) == "queued"
    advance(game, "1h")
    assert reason(game, 1) == "no welder: Ada has it"
    advance(game, "1d")
    assert (job(game, 2).ended, game.campaign.credits) == (at("day 1 11:00"), 80)


def test_it_goes_on_while_its_worker_waits_for_a_shared_job():
    game = game_with(
        routine(time="1h", pays=10),
        order("Ada", "other", time="3h"),
        order("Ada", "other", time="3h", helpers=["Bo"]),
    )
    advance(game, "1h")
    assert records.activity_texts(game.campaign)[job(game, 1).order.who] == "routine: #1 Sweep"
    advance(game, "7h")
    assert (job(game, 3).ended, game.campaign.credits) == (at("day 1 13:00"), 60)


def test_of_one_workers_routines_the_first_that_can_run_does():
    game = game_with(
        routine(name="Smelt", time="2h", uses={"ore": 1}),
        routine(),
        stock=[{"name": "ore"}],
        schedule=[{"text": "Ore", "at": "day 1 11:00", "stock": {"ore": 1}}],
    )
    advance(game, "6h")
    assert (job(game, 1).cycles, job(game, 2).worked) == (1, 4 * HOUR)


def test_no_roll_makes_a_cycle_shorter_than_an_hour():
    game = game_with(routine("Ada", "construct", time="1h", makes={"cells": 1}, rolls=[5, 5]))
    advance(game, "2h")
    assert job(game, 1).cycles == 2


def test_it_never_stops_the_clock():
    game = game_with(
        routine("Ada", "construct", makes={"cells": 1}, rolls=[1, 99]), campaign={"dice": "ask"}
    )
    assert advance(game, "1w") == "arrived"


@pytest.mark.parametrize("paused", [False, True])
def test_it_ends_at_its_moment_with_a_share_of_its_pay_and_nothing_else(paused):
    game = game_with(routine(pays=80, makes={"dust": 1}, until="day 2 14:00"))
    advance(game, "28h")
    if paused:
        do(game, "pause_job", 1)
    advance(game, "1w")
    assert (job(game, 1).result, job(game, 1).ended) == ("done", at("day 2 14:00"))
    assert game.campaign.credits == (120 if paused else 140)
    assert game.campaign.stock_line("dust").count == 1
    with refused("routine that has ended"):
        do(game, "override_result", 1, "failed", "no")


@pytest.mark.parametrize(
    ("cut_short", "paid", "forfeit"),
    [
        (order("Eli", "earn", rolls=[11]), 40 * 3 // 7, ""),
        (routine("Bo", "check", time="1w", pays=700, rolls=[40]), 300, ""),
        (routine("Bo", "check", time="1w", pays=700, rolls=[90]), 0, ""),
        (order("Bo", "other", time="1w", pays=700), 0, "It forfeits 700 cr."),
    ],
)
def test_cancelled_work_is_paid_by_time_only_if_its_roll_would_have_paid(cut_short, paid, forfeit):
    game = game_with(cut_short)
    advance(game, "3d")
    do(game, "cancel_job", 1)
    assert (game.campaign.credits, forfeit_text(game.campaign, job(game, 1))) == (paid, forfeit)


def test_it_is_cancelled_and_not_handed_over_when_its_worker_retires():
    game = game_with(routine(), order("Bo", "other", time="1h"), routine("Cy"))
    do(game, "retire_character", "Bo", "Ada")
    do(game, "remove_character", "Cy")
    assert [state(game, number) for number in (1, 2, 3)] == ["cancelled", "queued", "cancelled"]


def test_an_override_or_a_reroll_acts_on_the_present_cycle():
    game = game_with(routine("Bo", "check", pays=50, rolls=[90, 90]))
    advance(game, "1h")
    do(game, "override_result", 1, "done", "hero point")
    assert (game.campaign.credits, job(game, 1).cycles, state(game, 1)) == (50, 1, "queued")
    advance(game, "1h")
    do(game, "change_roll", 1, "10")
    advance(game, "1d")
    assert (game.campaign.credits, job(game, 1).cycles, job(game, 1).result) == (100, 2, None)
    with refused("can't be rushed"):
        do(game, "rush_job", 1)


def test_study_waits_at_the_cap_until_training_lifts_it():
    game = game_with(routine(task="study", points=1))
    advance(game, "3d")
    assert "self-taught cap of 49" in reason(game, 1)
    do(game, "add_job", order("Bo", "training", time="1d"))
    advance(game, "3d")
    assert game.campaign.character("Bo").skills["mechanics"].rating == 51


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"task": "repair"}, "repair can't be a routine"),
        ({"task": "training"}, "training can't be a routine"),
        ({"task": "construct"}, "makes stock"),
        ({"item": "Pump"}, "item: it doesn't go with a routine"),
        ({"helpers": "Ada"}, "helpers: it doesn't go"),
        ({"task": "check", "repeat": True}, "repeat: it doesn't go"),
        ({"time": "59m"}, "at least 1h"),
        ({"time": "1d4 x 30m"}, "at least 1h"),
        ({"until": "day 1 07:00"}, "not after the clock"),
        ({"routine": False, "until": "2d"}, "only a routine"),
        ({"routine": False, "after": "#1"}, "no job can come after it"),
    ],
)
def test_a_bad_routine_is_refused_with_its_cause(keys, cause):
    with refused(cause):
        do(game_with(routine("Cy"), items=[{"name": "Pump"}]), "add_job", routine(**keys))


def test_too_many_cycles_are_refused_at_once():
    with refused("the schedule and the routines", "Sweep"):
        advance(game_with(routine(time="1h")), "40y")


def test_the_next_end_and_a_forecast_leave_routines_out_and_count_their_pay():
    game = game_with(routine(pays=100), order("Ada", "other", time="1h", cost=250))
    assert projection.projected(game.campaign).jobs[2].ended == at("day 4 09:00")
    forecaster = Forecaster(game.campaign, at("day 5 00:00"))
    forecaster.run(3)
    assert [(each.number, chances.p_done) for each, chances in forecaster.so_far().jobs] == [(2, 1)]
    clock.advance(game, None)
    assert game.campaign.clock == at("day 4 09:00")
    with refused("only routines"):
        clock.advance(game, None)


def test_cycles_do_not_lengthen_the_year_that_is_looked_ahead():
    in_time, too_late = (
        game_with(routine(pays=1), order("Ada", "other", time="1h", cost=cost))
        for cost in (365, 366)
    )
    assert projection.projected(in_time.campaign).jobs[2].ended == at("day 366 09:00")
    assert projection.projected(too_late.campaign).jobs[2].ended is None


def test_the_digest_gives_a_routine_one_line_with_its_totals():
    game = game_with(routine("Bo", "check", pays=30, makes={"tips": 2}, rolls=[10, 90, 10]))
    advance(game, "3d")
    sections = {each.title: each.lines for each in digest(game.campaign, game.events, [])}
    assert [line.text for line in sections["Bo"]] == [
        "Sweep (routine): 3 cycles, 1 failed, +60 cr, +4 tips"
    ]
    assert "#1 Sweep: cycle done after 8h, +30 cr, +2 tips" in log(game)
