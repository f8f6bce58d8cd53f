"""Wages, deliveries and reminders, once or repeating."""

import pytest

from tests.support import advance, at, do, game_with, job, log, order, refused
from tracker.engine.edits import clock
from tracker.engine.forecasting import projection
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.values.clock import CLOCK_TIME, DAY, MOMENT, YEAR

MONTHS = {"months": {"Ash": 31, "Elm": 28, "Oak": 31}, "start": "31 Ash 5"}


def entry(**keys):
    return {"text": "Fee", "every": "1d", "credits": -60} | keys


def chore(**keys):
    return order("Bo", "other", **{"time": "1h"} | keys)


def test_an_entry_repeats_up_to_and_including_its_last_day():
    game = game_with(schedule=[entry(credits=5, until="day 4")])
    advance(game, "30d")
    assert (game.campaign.credits, game.campaign.schedule) == (15, [])


def test_the_clock_stops_as_the_purse_goes_into_debt_and_not_again():
    game = game_with(schedule=[entry()], campaign={"credits": 60})
    assert (advance(game, "9d"), game.campaign.clock) == ("shortfall", at("day 3 08:00"))
    assert (advance(game, "2d"), game.campaign.credits) == ("arrived", -180)
    with refused("go below zero"):
        do(game, "adjust_purse", -1, "gum")
    do(game, "adjust_purse", 30, "tips")
    assert game.campaign.credits == -150


def test_the_clock_stops_each_time_that_stock_newly_runs_short():
    meals = entry(credits=0, stock={"food": -2})
    game = game_with(schedule=[meals], stock=[{"name": "food", "count": 1}])
    assert advance(game, "9d") == "shortfall"
    assert log(game)[-1] == "Fee: -1 food (1 short)"
    assert advance(game, "2d") == "arrived"
    do(game, "buy_stock", "food", 2, 0)
    assert (advance(game, "9d"), game.campaign.clock) == ("shortfall", at("day 6 08:00"))


def test_auto_stops_for_nothing():
    game = game_with(schedule=[entry(stock={"food": -1})], reminders=[{"text": "x", "every": "1d"}])
    game.auto = True
    assert (advance(game, "3d"), game.campaign.credits) == ("arrived", -180)


def test_at_one_instant_endings_come_first_then_entries_reminders_and_starts():
    game = game_with(
        chore(name="Gig", pays=150),
        chore(name="Buy", cost=10),
        schedule=[{"text": t, "at": "day 1 09:00", "credits": -70} for t in ("Zinc", "Ale")],
        reminders=[{"text": "Look", "at": "day 1 09:00"}],
    )
    game.auto = True
    advance(game, "90m")
    kinds = [event.text or event.kind for event in game.events if event.at == at("day 1 09:00")]
    assert kinds == ["ended", "gained", "Zinc", "Ale", "Look", "started", "paid"]


@pytest.mark.parametrize("first", [{"at": "28 Elm 5 08:00", "day": 31}, {}])
def test_a_monthly_entry_keeps_to_its_first_day(first):
    game = game_with(schedule=[entry(every="1 month", credits=1, **first)], calendar=MONTHS)
    advance(game, "120d")
    dates = [game.campaign.calendar.date(event.at // DAY) for event in game.events]
    assert dates == [(28, "Elm", 5), (31, "Oak", 5), (31, "Ash", 6), (28, "Elm", 6)]


def test_a_month_is_30_days_without_a_calendar_and_30_shifts_as_work():
    context = game_with(calendar=MONTHS).campaign.context
    assert context.now + CLOCK_TIME.read("1 month", context) == MOMENT.read("28 Elm 08:00", context)
    game = game_with(chore(time="1 month"))
    assert CLOCK_TIME.read("2 months", game.campaign.context) == 60 * DAY
    assert job(game, 1).order.time == 30 * 8 * 3600


def test_an_advance_with_too_many_occurrences_is_refused_at_once():
    game = game_with(schedule=[entry(every="1s", credits=1)])
    with refused("100,001 times", '"Fee"'):
        advance(game, "100001s")
    assert game.events == []


def test_due_times_and_next_follow_income_for_a_year_and_no_longer():
    game = game_with(chore(cost=365), schedule=[entry(credits=1)])
    assert projection.projected(game.campaign).jobs[1].ended == at("day 366 09:00")
    do(game, "edit_job", 1, {"cost": 366})
    assert projection.projected(game.campaign).jobs[1].ended is None
    with refused("blocked or paused"):
        clock.advance(game, None)


def test_the_projection_says_when_the_money_runs_out():
    game = game_with(chore(pays=50), schedule=[entry()], campaign={"credits": 100})
    ahead = projection.balances_ahead(game.campaign, YEAR)
    assert projection.runs_out(ahead) == at("day 4 08:00")
    for deadline, chance in (("day 4 07:59", 0), ("day 4 08:00", 1)):
        (forecaster := Forecaster(game.campaign, at(deadline))).run(2)
        assert forecaster.so_far().p_in_debt == chance


def test_the_shortfall_allows_for_what_the_schedule_takes_first():
    game = game_with(
        chore(time="2d"), chore(cost=100), schedule=[entry()], campaign={"credits": 150}
    )
    assert projection.shortfall(game.campaign, projection.projected(game.campaign)) == 70


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"at": "day 5", "until": "day 3"}, ("until", "before")),
        ({"every": "0d"}, ("every", "out of range")),
        ({"every": "1 month 2d"}, ("every", "whole number of months")),
        ({"every": ""}, ("at", "missing")),
        ({"at": "day 1 08:00"}, ("at", "not after the clock")),
        ({"credits": 0}, ("changes nothing",)),
    ],
)
def test_a_bad_entry_is_refused_in_a_form_and_in_a_file(keys, words):
    with refused(*words):
        do(game_with(), "add_entry", entry(**keys))
    with refused('schedule "Fee"', *words):
        game_with(schedule=[entry(**keys)])
