import random
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta

import pytest

from tests.random_actions import SEEDS
from tests.support import advance, at, do, game_with, job, order, refused, run_out
from tracker.engine.document.reading import read_document
from tracker.engine.document.writing import write_document
from tracker.engine.edits import calendar as settings
from tracker.engine.edits import clock as clock_edits
from tracker.engine.errors import Refusal
from tracker.engine.resolution.schedule import following
from tracker.engine.resolution.shifts import hours_of
from tracker.engine.values import fields
from tracker.engine.values.calendar import REAL
from tracker.engine.values.clock import DAY, EVERY, HOUR, MOMENT, MOMENT_AHEAD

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


FEASTS = {
    "months": {"Ash": 5, "Yule": 1, "Elm": 4, "Leap": 0, "Fair": 3, "Oak": 6},
    "festivals": ["Yule", "Leap", "Fair"],
    "leap_years": 4,
    "leap_months": {"Leap": 1, "Elm": 5},
    "weekdays": ["1st", "2nd", "3rd", "4th"],
    "rest_days": ["3rd", "Fair"],
    "era": "DR",
    "start": "4 Ash 7",
}
MONTHS = {"months": {"Ash": 31, "Elm": 28, "Oak": 31}, "weekdays": ["A", "B", "C", "D"]}


def real(today):
    game = game_with()
    settings.edit_calendar(game, {}, source=REAL, today=today)
    return game


def full(game, moment=None):
    return game.campaign.context.day_text(moment or game.campaign.clock, full=True)


def test_the_real_calendar_agrees_with_datetime_over_400_years():
    rng, first = random.Random(1), date(1899, 12, 25)
    context = real("25 December 1899").campaign.context
    for day in (*range(800), *rng.sample(range(146_200), 2000)):
        true = first + timedelta(day)
        assert context.day_text(day * DAY, full=True) == f"{true:%A} {true.day} {true:%B %Y}"
        typed = rng.choice((f"{true}", f"{true:%A, %d %b %Y}", f"{true:%B %d, %Y}"))
        assert MOMENT.read(typed, context) == day * DAY
        months = rng.randrange(1, 60)
        year, month = divmod(true.year * 12 + true.month - 1 + months, 12)
        later = date(year, month + 1, min(true.day, monthrange(year, month + 1)[1]))
        assert context.months_later(day * DAY, months)[0] == (later - first).days * DAY


@pytest.mark.parametrize(
    ("text", "days"),
    [
        *((text, 2) for text in ("1st March", "the 1st of March", "Mar 1st", "2024-03-01T00:00")),
        ("1 month", 29),
        ("1 year", 366),
        ("28,800 minutes", 20),
    ],
)
def test_dates_and_durations_are_read_as_people_type_them(text, days):
    campaign = real("28 February 2024").campaign
    assert clock_edits.typed_destination(campaign, text) // DAY == days


def test_a_yearly_entry_returns_to_its_leap_day():
    for game, first, expected in (
        (real("1 January 2024"), "29 February", ["28 February"] * 3 + ["29 February"]),
        (game_with(calendar=FEASTS), "Leap 8", ["4 Elm"] * 3 + ["Leap"]),
    ):
        do(game, "add_reminder", {"text": "Feast", "at": first, "every": "yearly"})
        entry, dates = game.campaign.reminders[0], []
        for _ in expected:
            entry = following(game.campaign, entry)
            dates.append(game.campaign.calendar.date_text(entry.at // DAY, with_year=False))
        assert dates == expected


def test_a_festival_is_outside_the_week_and_a_month_skips_it():
    game = game_with(calendar=FEASTS)
    context = game.campaign.context
    days = [full(game, day * DAY) for day in (1, 2, 3)]
    assert days == ["2nd 5 Ash 7 DR", "Yule 7 DR", "3rd 1 Elm 7 DR"]
    later = [full(game, context.months_later(day * DAY, 1)[0]) for day in (1, 2)]
    assert later == ["2nd 4 Elm 7 DR", "3rd 1 Oak 7 DR"]
    for day in range(100):
        for shown in (context.moment(day * DAY), context.moment(day * DAY, full=True)):
            assert MOMENT.read(shown, context) == day * DAY
    with refused("no days in 9"):
        MOMENT.read("Leap 9", context)


@pytest.mark.parametrize("shift", ["08:00-16:00", "22:00-06:00"])
def test_working_hours_agree_with_counting_each_hour(shift):
    campaign = game_with(calendar=FEASTS, campaign={"shift": shift}).campaign
    hours, _ = hours_of(campaign, next(iter(campaign.characters.values())))
    calendar, worked = campaign.calendar, 0
    on_duty = range(8, 16) if shift < "22" else (22, 23, *range(6))
    for hour in range(24 * 200):
        assert hours.work_until(hour * HOUR) == worked
        names = {calendar.weekday(hour // 24), calendar.date(hour // 24)[1]}
        if hour % 24 in on_duty and not names & {"3rd", "Fair"}:
            worked += HOUR
            assert hours.end_of(0, worked) == (hour + 1) * HOUR


@pytest.fixture
def dated():
    game = game_with(calendar=MONTHS | {"start": "27 Elm 3", "rest_days": ["B"]})
    advance(game, "90d")
    entry = {"text": "Rent", "at": "31 Oak 4", "every": "1d", "until": "2 Ash 6"}
    do(game, "add_reminder", entry)
    next(iter(game.campaign.characters.values())).away = at("day 100 08:00")
    return game


def dates_of(game):
    entry, away = game.campaign.reminders[0], next(iter(game.campaign.characters.values())).away
    later = (full(game, each).split(" ", 1)[1] for each in (entry.at, entry.until, away))
    return [full(game), *later]


def test_an_edit_moves_no_date(dated):
    settings.edit_calendar(dated, {"months": "Ash=33, Elm=29, Yule=2, Oak=31", "festivals": "Yule"})
    assert dates_of(dated) == ["C 27 Elm 4", "31 Oak 4", "2 Ash 6", "8 Oak 4"]
    assert dated.campaign.clock == at("day 91 08:00")


def test_what_is_renamed_keeps_its_dates_and_its_rest(dated):
    settings.edit_calendar(dated, {"months": "Ash=31, Yew=28, Oak=31", "weekdays": "A, X, Y, D"})
    assert (full(dated), dated.campaign.calendar.rest_days) == ("Y 27 Yew 4", ("X",))


@pytest.mark.parametrize(
    ("months", "words"),
    [
        ("Ash=31, Oak=31", ("today", "27 Elm 4")),
        ("Ash=31, Elm=28, Oak=30", ("Rent", "31 Oak 4")),
        ("Ash=31, Oak=31, Elm=28", ("Rent", "too early")),
    ],
)
def test_an_edit_that_loses_a_date_is_refused(dated, months, words):
    with refused(*words):
        settings.edit_calendar(dated, {"months": months})


def test_a_new_date_for_today_keeps_distances_and_the_weekday(dated):
    settings.edit_calendar(dated, {}, today="1 Ash 0")
    assert dates_of(dated)[:2] == ["C 1 Ash 0", "2 Elm 0"]


def test_the_real_calendar_keeps_true_weekdays():
    game = real("28 February 2024")
    settings.edit_calendar(game, {}, today="4 July 1776")
    assert full(game) == "Thursday 4 July 1776"


def test_a_month_named_day_is_typed_as_a_date_and_stored_as_campaign_days():
    game = game_with(calendar={"months": {"Day": 365}, "start": "Day 100 1105"})
    for text in ("Day 125", "day 125 00:00", "125-1105", "125 Day 1105"):
        assert clock_edits.typed_destination(game.campaign, text) == 25 * DAY
    with refused("two ways"):
        clock_edits.typed_destination(game.campaign, "125 Day")
    do(game, "add_reminder", {"text": "Rent", "at": "Day 300"})
    again = read_document(write_document(game.campaign, game.events)).campaign
    assert (again.clock, again.reminders[0].at) == (8 * HOUR, 200 * DAY)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_typed_date_gives_a_moment_or_a_refusal(seed):
    rng = random.Random(seed)
    calendars = (FEASTS, CALENDAR, {}, {"months": {"Day": 9}}, fields.write(REAL))
    context = game_with(calendar=calendars[seed % len(calendars)]).campaign.context
    words = "1 0 3rd 29 999999999 1,200 ٣ ² - , : . day Ash Leap Feb DR of in year month 08:00 ( T"
    for _ in range(200):
        parts = rng.choices(words.split(), k=rng.randrange(6))
        text = "".join(part + rng.choice(("", " ", " ", "-", "\n")) for part in parts)
        with suppress(Refusal):
            EVERY.read(text, context)
        try:
            moment = MOMENT_AHEAD.read(text, context)
        except Refusal:
            continue
        if moment <= fields.LARGEST_NUMBER:
            assert MOMENT.read(context.moment(moment, full=True), context) == moment


@pytest.mark.parametrize("month", ["The", "The 2", "The 3rd Moon", "Age 2", "Age 2nd", "2nd Age"])
def test_a_month_whose_name_looks_like_part_of_a_date_can_lead_one(month):
    calendar = game_with(
        calendar={"months": {month: 30}, "start": f"{month} 5 4"}
    ).campaign.calendar
    assert calendar.date(0) == (5, month, 4)
    assert game_with(
        calendar={"months": {month: 30}, "start": f"{month} 5"}
    ).campaign.calendar.date(0)[:2] == (5, month)


def test_an_unknown_first_weekday_is_refused_where_there_are_rest_days():
    with pytest.raises(Refusal, match='start_weekday: there is no weekday "0"'):
        game_with(calendar=CALENDAR | {"start_weekday": "0"})


LEAPING = MONTHS | {"leap_years": 4, "leap_months": {"Elm": 29}, "start": "1 Ash 1207"}


@pytest.mark.parametrize("leap_from", [-5, 1, 3, 1207])
def test_leap_years_count_from_the_given_year(leap_from):
    calendar = game_with(calendar=LEAPING | {"leap_from": leap_from}).campaign.calendar
    day = 0
    for year in range(1207, 1220):
        assert calendar.date(day) == (1, "Ash", year)
        day += 91 if (year - leap_from) % 4 == 0 else 90


def test_another_first_leap_year_moves_no_date():
    game = game_with(calendar=LEAPING, reminders=[{"at": "1 Oak 1207 09:00", "text": "Rent"}])
    today = full(game)
    settings.edit_calendar(game, {"leap_from": "1207"})
    (reminder,) = game.campaign.timed.values()
    assert (full(game), reminder.at) == (today, (31 + 29) * DAY + 9 * HOUR)


def test_another_first_leap_year_is_refused_if_today_would_not_exist():
    game = game_with(calendar=LEAPING | {"start": "29 Elm 1208"})
    with refused("29 Elm 1208, which would no longer exist"):
        settings.edit_calendar(game, {"leap_from": "1"})


def test_the_gregorian_rule_does_not_inherit_a_first_leap_year():
    game = game_with(calendar=LEAPING | {"leap_from": 1})
    settings.edit_calendar(game, {"leap_years": "gregorian"})
    assert game.campaign.calendar.years.is_leap(2024)


def test_a_first_leap_year_needs_a_rule():
    with refused("leap_years", "leap_from needs it"):
        game_with(calendar=MONTHS | {"leap_from": 1})
