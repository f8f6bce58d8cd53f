"""Changing the calendar without moving a date."""

from collections.abc import Collection
from difflib import SequenceMatcher
from typing import Any

from tracker.engine.edits import edit, read_value
from tracker.engine.english import quote
from tracker.engine.errors import Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.model.events import About, EventKind, differences
from tracker.engine.values import fields
from tracker.engine.values.calendar import DATE_TEXT, REAL, Calendar, day_in_month, restarted
from tracker.engine.values.clock import DAY
from tracker.engine.values.fields import LARGEST_NUMBER, Values, changed
from tracker.engine.values.names import fold, match
from tracker.engine.values.years import GREGORIAN, Place


@edit
def edit_calendar(
    game: GameState, values: Values, *, source: Calendar | None = None, today: str = ""
) -> None:
    """Change the calendar's fields, and keep today's date unless `today` gives another.

    With `source`, that calendar replaces the campaign's, and its day 1 becomes today.
    """
    campaign, before = game.campaign, game.campaign.calendar
    now = campaign.clock // DAY
    given = typed_fields(campaign, values, today)
    old = starting_today(source, before, now) if source else before
    months = successors(old.months, given.get("months", old.months))
    weekdays = successors(old.weekdays, given.get("weekdays", old.weekdays))
    new = changed(with_names(old, months, weekdays), **given)
    new.normalise()

    is_redated = bool(today.strip()) or "start" in given
    weekday = ""
    if today.strip():
        ordinal, weekday = typed_today(game, old, new, today)
        new = new.starting(ordinal - now)
    elif not is_redated and old.months and new.months:
        new = with_same_date(old, new, months, now)
        if not source:
            keep_dates(campaign, new, months)

    if "start_weekday" not in given:
        kept = weekdays.get(weekday_from(old, now), "")
        if is_redated and is_real(old) and is_real(new):
            kept = weekday_of_date(REAL, new.origin() + now)
        elif is_redated and source and new.years is old.years:
            # A calendar that is taken whole says which weekday a date has, as the real one does.
            kept = weekdays.get(weekday_of_date(old, new.origin() + now), "")
        if weekday := weekday or kept:
            new = new.with_weekday(now, new.weekdays.index(weekday))

    revise_repeating_days(campaign, old, new, months, is_redated=is_redated or source is not None)
    campaign.calendar = new
    if changes := differences(before, new, campaign.context):
        game.log(EventKind.EDITED, About.CALENDAR, changes=changes, by_gm=True)


def typed_fields(campaign: Campaign, values: Values, today: str) -> dict[str, Any]:
    given = fields.read_values(fields.editable(Calendar), values, campaign.context)
    if today.strip() and given.get("start"):
        raise Refusal("the date of day 1 is given too. Give one of them.", "today")
    if given.get("leap_years") in ("", GREGORIAN):
        # The year that another rule counted from would shift the real leap years.
        given.setdefault("leap_from", 0)
    return given


def with_same_date(old: Calendar, new: Calendar, months: dict[str, str], now: int) -> Calendar:
    """The `new` calendar, started so that today has the date that it has in the `old`."""
    ordinal = same_date(old, new, months, now, "today")
    if (new.years, new.era, new.era_before) == (old.years, old.era, old.era_before):
        return changed(new, start=old.start)
    return new.starting(ordinal - now)


def weekday_of_date(calendar: Calendar, ordinal: int) -> str:
    """The weekday that a calendar gives a date, which is counted in days from the start of year 0."""
    return weekday_from(calendar, ordinal - calendar.origin())


def starting_today(source: Calendar, before: Calendar, now: int) -> Calendar:
    """The `source` with its day 1 on today, and with the rest days of `before` that it has too."""
    known = source.weekdays + source.festivals
    kept = filter(None, (match(day, known) for day in before.rest_days))
    rest_days = tuple(dict.fromkeys((*source.rest_days, *kept)))
    return changed(restarted(source, -now), rest_days=rest_days)


def typed_today(game: GameState, old: Calendar, new: Calendar, today: str) -> tuple[int, str]:
    """The date typed for today as days since the start of year 0, and any weekday that it names."""
    text = fold(read_value(game, "today", DATE_TEXT, today))
    with refusals_at("today"):
        if not new.months:
            raise Refusal("the calendar has no months. Give those too.")
        year = old.date(game.campaign.clock // DAY)[2] if old.months else 1
        return new.dated(text, year)


def revise_repeating_days(
    campaign: Campaign, old: Calendar, new: Calendar, months: dict[str, str], *, is_redated: bool
) -> None:
    """Make each repeating entry forget as much of its day and month as has lost its meaning."""
    numbering = {months.get(name): first for name, first in old.numbered_from.items()}
    has_same_days = not is_redated and numbering == new.numbered_from
    has_same_months = [months.get(name) for name in old.months] == list(new.months)
    for id, entry in campaign.timed.items():
        if entry.day and not has_same_days:
            campaign.timed[id] = changed(entry, day=0)
        elif entry.day and not has_same_months:
            campaign.timed[id] = changed(entry, day=day_in_month(entry.day))


def weekday_from(calendar: Calendar, day: int) -> str:
    """The weekday of a day, or in a festival that of the next ordinary day; empty with no weekdays."""
    week = calendar.weekdays
    return week[calendar.week_position(day) % len(week)] if week else ""


def is_real(calendar: Calendar) -> bool:
    years = calendar.years
    same_leap_years = years.rule == GREGORIAN and years.leap_from % years.cycle == 0
    same_years = same_leap_years and years.months == REAL.years.months
    return same_years and set(calendar.weekdays) == set(REAL.weekdays)


def successors(old: Collection[str], new: Collection[str]) -> dict[str, str]:
    """For each old name, the new one that is the same or that stands in its place in the list."""
    before, after = list(old), list(new)
    spelt = {fold(name): name for name in after}
    found = {name: spelt[fold(name)] for name in before if fold(name) in spelt}
    kept = set(found.values())
    matcher = SequenceMatcher(None, [*map(fold, before)], [*spelt], autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        gone = [name for name in before[start:end] if name not in found]
        added = [name for name in after[new_start:new_end] if name not in kept]
        if len(gone) == len(added):
            found.update(zip(gone, added, strict=True))
    return found


def with_names(old: Calendar, months: dict[str, str], weekdays: dict[str, str]) -> Calendar:
    """A calendar whose settings follow these renamed months and weekdays, and drop any others."""
    days = months | weekdays
    return changed(
        old,
        start="",
        start_weekday=weekdays.get(old.start_weekday, ""),
        rest_days=tuple(days[name] for name in old.rest_days if name in days),
        festivals=tuple(months[name] for name in old.festivals if name in months),
        leap_months={months[n]: days for n, days in old.leap_months.items() if n in months},
        numbered_from={months[n]: first for n, first in old.numbered_from.items() if n in months},
    )


def same_date(old: Calendar, new: Calendar, months: dict[str, str], day: int, what: str) -> int:
    """A day's date in the `old` calendar, as days since the start of year 0 in the `new`."""
    number, name, year = old.date(day)
    if name in months:
        index = list(new.months).index(months[name])
        days = number - new.years.months[index].first
        if 0 <= days < new.years.length(year, index):
            return new.years.days.before(Place(year, index, days))
    advice = "Give today's date too." if what == "today" else "Move it first."
    raise Refusal(f"{what} is on {old.date_text(day)}, which would no longer exist. {advice}")


def keep_dates(campaign: Campaign, new: Calendar, months: dict[str, str]) -> None:
    old = campaign.calendar
    problems = Problems()

    def moved(at: int, what: str, earliest: int = campaign.clock) -> int:
        if at < campaign.clock:
            return at
        day = same_date(old, new, months, at // DAY, what) - new.origin()
        if not earliest <= (later := day * DAY + at % DAY) <= LARGEST_NUMBER:
            where = "too early" if later < earliest else "too far ahead"
            date = old.date_text(at // DAY)
            raise Refusal(f"{what} is on {date}, which would come {where}. Move it first.")
        return later

    for id, entry in campaign.timed.items():
        with problems.at():
            at = moved(entry.at, quote(entry.text))
            until = entry.until
            if until:
                until = moved(until, f"the end of {quote(entry.text)}", at)
            campaign.timed[id] = changed(entry, at=at, until=until)
    for job in campaign.open_jobs():
        with problems.at():
            if job.order.until is not None:
                until = moved(job.order.until, f"the end of {quote(job.name)}")
                job.order = changed(job.order, until=until)
    if campaign.adventure:
        with problems.at():
            end = moved(campaign.adventure.end, "the end of the adventure")
            campaign.adventure = changed(campaign.adventure, end=end)
    for character in campaign.characters.values():
        with problems.at():
            if character.away:
                character.away = moved(character.away, f"the return of {quote(character.name)}")
    problems.refuse_any()
