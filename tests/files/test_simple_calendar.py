import copy
import json
import random

import pytest

from tests.random_actions import SEEDS
from tests.support import game_with, refused
from tracker.engine.edits.calendar import edit_calendar
from tracker.engine.errors import Refusal
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar
from tracker.files import simple_calendar

GIVEN = {
    "months": [
        {"name": "Dawn", "numberOfDays": 1, "intercalary": True},
        {"name": "Sowing", "numberOfDays": 9, "numericRepresentationOffset": 1},
        {"name": "Fair", "numberOfDays": 2, "intercalary": True, "intercalaryInclude": True},
        {"name": "Leap", "numberOfDays": 0, "numberOfLeapYearDays": 1, "intercalary": True},
    ],
    "weekdays": [{"name": name} for name in ("Sun", "Moon", "Star", "Void")],
    "leapYear": {"rule": "custom", "customMod": 3},
    "year": {"prefix": "Y", "postfix": " AF", "yearZero": 10, "firstWeekday": 1},
    "currentDate": {"year": 12, "month": 1, "day": 2},
    "time": {"hoursInDay": 24},
}


def taken(document, **options):
    source, game = simple_calendar.from_json(document), game_with(campaign={"clock": "day 40"})
    edit_calendar(game, {}, source=source.calendar, **options)
    return game.campaign.context, source.notes


@pytest.mark.parametrize("document", [{"calendar": GIVEN}, {"calendars": [GIVEN]}])
def test_the_current_date_becomes_today(document):
    context, notes = taken(document)
    # Two years of 11 weekdays and two days more are six whole weeks.
    assert (context.day_text(context.now, full=True), notes) == ("Moon 4 Sowing Y 12 AF", [])
    assert context.calendar.festivals == ("Dawn", "Leap")
    assert context.day_of("leap") - context.day_of("4 sowing y12 af") == 9


def test_another_date_for_today_has_the_files_weekday():
    context, _ = taken({"calendar": GIVEN}, today="3 Sowing 10")
    assert context.day_text(context.now, full=True) == "Star 3 Sowing Y 10 AF"


@pytest.mark.parametrize(
    ("rule", "start", "leap", "common"),
    [
        ("custom", 1, [-2, 1, 10, 13], [0, 9, 12]),
        ("custom", -4, [-4, 2, 11], [0, 10, 12]),
        ("gregorian", 2, [2, 6, 402], [4, 102, 400]),
    ],
)
def test_leap_years_count_from_the_starting_year(rule, start, leap, common):
    given = GIVEN | {"leapYear": {"rule": rule, "customMod": 3, "startingYear": start}}
    years = taken({"calendar": given})[0].calendar.years
    assert [year for year in leap + common if years.is_leap(year)] == leap


def test_the_leap_days_since_year_zero_decide_the_weekday():
    leap_year = {"rule": "custom", "customMod": 3, "startingYear": 1}
    months = [*GIVEN["months"][:3], GIVEN["months"][3] | {"intercalary": False}]
    context, _ = taken({"calendar": GIVEN | {"leapYear": leap_year, "months": months}})
    # Year 10 now has a leap day, so today is one weekday later than with none.
    assert context.day_text(context.now, full=True) == "Star 4 Sowing Y 12 AF"


def resting(*names):
    weekdays = [each | {"restday": each["name"] in names} for each in GIVEN["weekdays"]]
    return {"calendar": GIVEN | {"weekdays": weekdays}}


def test_the_files_rest_days_join_the_campaigns():
    source = simple_calendar.from_json(resting("Void"))
    game = game_with(calendar={"weekdays": ["Sun", "Oak", "Ash"], "rest_days": ["Sun", "Oak"]})
    edit_calendar(game, {}, source=source.calendar)
    assert set(game.campaign.calendar.rest_days) == {"Sun", "Void"}
    assert source.notes == ["The file's rest days are kept: nobody works on Void."]


def test_a_week_of_only_rest_days_is_taken_without_them():
    context, notes = taken(resting("Sun", "Moon", "Star", "Void"))
    assert context.calendar.rest_days == ()
    assert "every weekday" in notes[0]


def test_the_gm_is_told_of_another_length_of_day(tracker, tmp_path):
    path = tmp_path / "long.json"
    path.write_text(json.dumps({"calendar": GIVEN | {"time": {"hoursInDay": 25}}}), "utf-8-sig")
    tracker("new Long")
    assert "25 hours" in tracker(f"calendar --from {path}").out
    date = json.loads(tracker("status --json").out)["date"]
    assert date == {"year": 12, "month": "Sowing", "day": 4, "weekday": "Moon"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n,", "not JSON at line 2"),
        ("[" * 10_000, "Simple Calendar"),
        ("[]", "not a Simple Calendar file"),
        (json.dumps({"calendar": GIVEN | {"currentDate": {"month": 1, "day": 9}}}), "has 9 days"),
    ],
    ids=range(4),
)
def test_a_bad_file_is_refused(tmp_path, text, cause):
    (path := tmp_path / "bad.json").write_text(text)
    with refused("bad.json", cause):
        simple_calendar.read(path)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("seed", SEEDS)
def test_any_file_gives_a_calendar_that_can_be_stored_or_a_refusal(seed):
    rng = random.Random(seed)
    odd = (None, True, 0, 1, -1, 2.5, 1000, 10**8, 10**30, float("nan"), "", "7", "a,", "Sun")
    odd += ("Sowing 12", "Dawn", "day 3", "\x1b", "(", "gregorian", [], {}, [1], {"name": "x"})
    for _ in range(40):
        document = {"calendar": copy.deepcopy(GIVEN)}
        for holder, key in rng.sample(list(places(document)), rng.randint(1, 3)):
            holder[key] = copy.deepcopy(rng.choice(odd))
        try:
            context, _ = taken(document)
        except Refusal:
            continue
        stored = fields.read(Calendar, fields.write(context.calendar), context)
        stored.normalise()
        assert stored == context.calendar and stored.date(0) != stored.date(1)
