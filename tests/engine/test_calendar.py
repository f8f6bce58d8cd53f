import pytest

from tests.support import at, game_with, job, order, refused, run_out
from tracker.engine.clock import DAY, HOUR
from tracker.engine.edits import campaign as settings
from tracker.engine.edits import clock as clock_edits

CALENDAR = {
    "months": {"Frost": 30, "High Sun": 28},
    "weekdays": ["Oak", "Ash", "Elm"],
    "start": "27 High Sun 1207",
    "start_weekday": "ash",
    "rest_days": ["elm"],
}


@pytest.fixture
def campaign():
    return game_with(calendar=CALENDAR).campaign


def test_dates_are_shown_with_the_year_only_where_it_differs(campaign):
    shown = [campaign.context.moment(at(f"day {day} 09:30")) for day in (1, 2, 3)]
    assert shown == ["27 High Sun 09:30", "28 High Sun 09:30", "1 Frost 1208 09:30"]
    assert campaign.context.moment(at("day 3 09:30"), full=True) == "Oak 1 Frost 1208 09:30"


@pytest.mark.parametrize(
    "text",
    ["day 4 06:00", "2 frost 1208 06:00", "Frost 2, 1208 6:00", "Ash 2nd of Frost 1208 06:00"],
)
def test_a_moment_is_accepted_in_either_form(campaign, text):
    assert clock_edits.typed_destination(campaign, text) == 3 * DAY + 6 * HOUR


def test_a_duration_on_the_clock_follows_the_calendar(campaign):
    far = [
        clock_edits.typed_destination(campaign, text) - campaign.clock
        for text in ("2 days", "1w", "1y")
    ]
    assert far == [2 * DAY, 3 * DAY, 58 * DAY]
    assert clock_edits.typed_destination(campaign, " Next ") is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("29 High Sun", "28 days"),
        ("2 Frots 1208", 'Did you mean "Frost"'),
        ("Elm 2 Frost 1208", "falls on Ash"),
        ("27 High Sun 07:00", "not after the clock"),
        ("2 Frost 9000", "100 years"),
        ("", "not a duration"),
    ],
)
def test_a_bad_destination_is_refused(campaign, text, cause):
    with refused(cause):
        clock_edits.typed_destination(campaign, text)


def test_nobody_works_on_a_rest_day_unless_a_house_rule_lets_overtime():
    long, rush = order("Bo", "other", time="2d"), order("Cy", "other", time="17h", overtime=True)
    game = run_out(long, rush, calendar=CALENDAR)
    assert (job(game, 1).ended, job(game, 2).ended) == (at("day 3 16:00"), at("day 3 01:00"))
    game = run_out(rush, calendar=CALENDAR, rules={"time": {"overtime_on_rest_days": True}})
    assert job(game, 1).ended == at("day 2 01:00")


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"rest_days": "Oak, Ash, Elm"}, ("rest_days", "Leave one")),
        ({"rest_days": "Yew"}, ("rest_days", "Yew")),
        ({"start": "31 Frost 1"}, ("start", "30 days")),
    ],
)
def test_a_bad_calendar_is_refused(values, words):
    with refused(*words):
        settings.edit_calendar(game_with(calendar=CALENDAR), values)


def test_a_weekday_may_lead_a_numbered_day_where_there_are_no_months():
    campaign = game_with(calendar={"weekdays": ["Oak", "Ash"]}).campaign
    assert clock_edits.typed_destination(campaign, "Ash day 2") == DAY
