"""Reads a preset or an export of Simple Calendar, the Foundry VTT module."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from tracker.engine.english import listed, quote
from tracker.engine.errors import Refusal, refusals_at, unknown
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar, checked
from tracker.engine.values.clock import DEFAULT_CONTEXT
from tracker.engine.values.fields import FLAG, NAME, Integer
from tracker.engine.values.names import fold, next_free_name
from tracker.engine.values.years import GREGORIAN
from tracker.files.text_file import read_text

MOST_BYTES = 20 * 10**6
MOST_NAMES = 500
NUMBER = Integer(-(10**8), 10**8)


class ImportedCalendar(NamedTuple):
    calendar: Calendar
    """The calendar, set so that the campaign's day 1 is the source's current date."""
    notes: list[str]
    """Sentences for the GM on what was left out or changed in reading the calendar."""


def read(path: Path) -> ImportedCalendar:
    text = read_text(path, MOST_BYTES)
    with refusals_at(str(path)):
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise Refusal(f"it is not JSON{where}. Export it from Simple Calendar.") from None
        return from_json(document)


def table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(found := holder.get(key) or {}, dict):
        raise Refusal(f"{quote(found)} is not a table of keys and values.", key)
    return found


def rows(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    found = holder.get(key) or []
    if not (isinstance(found, list) and all(isinstance(row, dict) for row in found)):
        raise Refusal(f"{quote(found)} is not a list of tables.", key)
    if len(found) > MOST_NAMES:
        raise Refusal(f"there are {len(found):,}. The most is {MOST_NAMES}.", key)
    return found


def number(holder: dict[str, Any], key: str, usual: int | None = None) -> int:
    if holder.get(key) is None:
        if usual is None:
            raise Refusal("it is missing. Export the calendar again.", key)
        return usual
    with refusals_at(key):
        return NUMBER.read(holder[key])


def by_name(calendar: dict[str, Any], key: str, notes: list[str]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for index, row in enumerate(rows(calendar, key), 1):
        with refusals_at(key, f"#{index}", "name"):
            given = NAME.read(row.get("name") or "")
        if (name := next_free_name(given, found)) != given:
            notes.append(f"{quote(given)} is there twice, so the later one is {quote(name)}.")
        found[name] = row
    return found


def rest_days(weekdays: dict[str, dict[str, Any]], notes: list[str]) -> list[str]:
    names = []
    for name, weekday in weekdays.items():
        with refusals_at("weekdays", name, "restday"):
            if FLAG.read(weekday.get("restday") or False):
                names.append(name)
    if not names:
        return []
    if len(names) == len(weekdays):
        notes.append("The file marks every weekday as a rest day. Those marks are left out.")
        return []
    notes.append(f"The file's rest days are kept: nobody works on {listed(names)}.")
    return names


def from_json(document: Any) -> ImportedCalendar:
    top = document if isinstance(document, dict) else {}
    if not top.keys() & {"calendar", "calendars"}:
        raise Refusal(
            "it is not a Simple Calendar file, which is the only JSON that a calendar is read from. "
            "A character from Hephaistos is added with `tracker import FILE --add`."
        )
    calendars = rows(top, "calendars") or [table(top, "calendar")]
    given = calendars[0]
    notes = []
    if len(calendars) > 1:
        notes.append(f"The file has {len(calendars)} calendars. The first is taken.")
    if not (months := by_name(given, "months", notes)):
        raise Refusal("it has no calendar with months. Export one from Simple Calendar.")
    leap, year, time = (table(given, key) for key in ("leapYear", "year", "time"))
    every = leap_rule(leap)
    values = month_values(months, notes, has_leap_years=every != "none")
    weekdays = by_name(given, "weekdays", notes)
    values |= {"weekdays": list(weekdays), "rest_days": rest_days(weekdays, notes)}
    values["leap_years"] = every
    if every != "none":
        with refusals_at("leapYear"):
            values["leap_from"] = number(leap, "startingYear", 0)
    values |= {"era": year.get("postfix") or "", "era_before": year.get("prefix") or ""}
    calendar = fields.read(Calendar, values, DEFAULT_CONTEXT)
    calendar.normalise()

    with refusals_at("currentDate"):
        today = current_day(calendar, list(months), table(given, "currentDate"), year)
    calendar = calendar.starting(today)
    zero = calendar.years.days.before_year(number(year, "yearZero", 0)) - today
    notes += on_length_of_day(time)
    return ImportedCalendar(calendar.with_weekday(zero, number(year, "firstWeekday", 0)), notes)


def leap_rule(leap: dict[str, Any]) -> int | str:
    """How often a leap year comes, as a calendar's `leap_years`."""
    rule = fold(str(leap.get("rule") or "none"))
    if rule not in ("none", GREGORIAN, "custom"):
        raise unknown("leap rule", rule, ("none", GREGORIAN, "custom"), "leapYear")
    if rule == "custom":
        return number(leap, "customMod", 0) or "none"
    return rule


def month_values(
    months: dict[str, dict[str, Any]], notes: list[str], *, has_leap_years: bool
) -> dict[str, Any]:
    """The calendar's keys that describe its months. A month that never has a day is left out."""
    values: dict[str, Any] = {"months": {}, "leap_months": {}, "numbered_from": {}, "festivals": []}
    for name, month in months.items():
        with refusals_at("months", name):
            days = number(month, "numberOfDays")
            leap_days = number(month, "numberOfLeapYearDays", days) if has_leap_years else days
            offset = number(month, "numericRepresentationOffset", 0)
        if not (days or leap_days):
            continue
        values["months"][name] = days
        if leap_days != days:
            values["leap_months"][name] = leap_days
        if offset:
            values["numbered_from"][name] = offset + 1
        if month.get("intercalary") and not month.get("intercalaryInclude"):
            values["festivals"].append(name)
        if month.get("startingWeekday"):
            notes.append(f"{name} restarts the week in the file. Here the week runs on.")
    return values


def current_day(
    calendar: Calendar, month_names: list[str], now: dict[str, Any], year: dict[str, Any]
) -> int:
    """The file's current date, as days since the start of year 0."""
    index, day = number(now, "month", 0), number(now, "day", 0)
    name = month_names[index] if 0 <= index < len(month_names) else ""
    if name not in calendar.months:
        raise Refusal(f"there is no month number {index} with days, counting from 0.")
    this_year = number(now, "year", number(year, "numericRepresentation", 1))
    day += calendar.numbered_from.get(name, 1)
    return checked(
        calendar.years, f"{day} {name}", this_year, list(calendar.months).index(name), day
    )


def on_length_of_day(time: dict[str, Any]) -> list[str]:
    """A note for the GM, if the file's day is not the tracker's."""
    usual = {"hoursInDay": 24, "minutesInHour": 60, "secondsInMinute": 60}
    if all(time.get(key, count) == count for key, count in usual.items()):
        return []
    hours, minutes, seconds = (number(time, key, count) for key, count in usual.items())
    return [
        f"The file's day has {hours} hours of {minutes} minutes of {seconds} seconds. "
        "Here a day has 24 hours."
    ]
