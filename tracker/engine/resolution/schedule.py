"""What happens by itself: the schedule's entries and the reminders, once or repeating."""

from typing import Any

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState, Topic, by_topic
from tracker.engine.model import Campaign, JobState, Reminder, ScheduleEntry, Timed
from tracker.engine.model.events import About, EventKind
from tracker.engine.resolution import routines
from tracker.engine.secrecy import is_secret_entry
from tracker.engine.values.clock import DAY
from tracker.engine.values.fields import LARGEST_NUMBER, changed
from tracker.engine.values.goods import Goods

MOST_OCCURRENCES = 100_000


def following(campaign: Campaign, entry: Timed) -> Timed | None:
    """A copy of an entry at its next time; None if the entry doesn't fall due again."""
    if entry.every is None:
        return None
    at = entry.at + entry.every.seconds
    day = entry.day
    if entry.every.months:
        at, day = campaign.context.months_later(entry.at, entry.every.months, day)
    elif entry.every.years:
        at, day = campaign.context.years_later(entry.at, entry.every.years, day)
    last = LARGEST_NUMBER if entry.until is None else entry.until
    return changed(entry, at=at, day=day) if at <= last else None


def occurrences(campaign: Campaign, entry: Timed, until: int) -> int:
    """How many times an entry falls due up to a moment. Months are counted at their mean length."""
    span = (until if entry.until is None else min(until, entry.until)) - entry.at
    if span < 0:
        return 0
    if entry.every is None:
        return 1
    calendar = campaign.calendar
    month = calendar.mean_month if calendar.has_months_to_count else campaign.rules.time.month
    days = entry.every.months * month + entry.every.years * (sum(calendar.months.values()) or 365)
    return 1 + span // (entry.every.seconds or days * DAY)


def refuse_too_many(campaign: Campaign, until: int) -> None:
    """Refuse an advance in which the schedule and the routines would fall due too many times."""
    counts = [(occurrences(campaign, each, until), each.text) for each in campaign.timed.values()]
    # A worker does one routine at a time, so only their quickest counts.
    cycles: dict[int, tuple[int, str]] = {}
    for job in campaign.open_jobs():
        if job.order.routine and job.state is not JobState.PAUSED:
            own = routines.most_cycles(campaign, job, until), job.name
            cycles[job.order.who] = max(own, cycles.get(job.order.who, own))
    counts += cycles.values()
    if (total := sum(count for count, _ in counts)) > MOST_OCCURRENCES:
        what = "the schedule and the routines" if cycles else "the schedule"
        raise Refusal(
            f"{what} would fall due {total:,} times, most often {quote(max(counts)[1])}. "
            f"The most at once is {MOST_OCCURRENCES:,}: go a shorter way, or repeat it less often."
        )


def retired_in(campaign: Campaign, entry: ScheduleEntry) -> list[str]:
    """The names of the retired characters whose purses a schedule entry pays from or into."""
    return [campaign.name_of(id) for id in entry.people if campaign.characters[id].retired]


def is_skipped(campaign: Campaign, entry: ScheduleEntry) -> bool:
    """Whether an entry does nothing the next time that it falls due."""
    if retired_in(campaign, entry):
        return True
    adventure = campaign.adventure
    return bool(entry.downtime_only and adventure and adventure.start < entry.at <= adventure.end)


def occur(game: GameState, entry: Timed) -> bool:
    """Carry out an entry that is due, and move it on. Returns whether the clock should stop."""
    campaign = game.campaign
    if not isinstance(entry, ScheduleEntry):
        remind(game, entry)
        stops = True
    elif is_skipped(campaign, entry):
        stops = False
    else:
        entry, stops = move_goods(game, entry)
    move_on(campaign, entry)
    return stops


def remind(game: GameState, reminder: Timed) -> None:
    """Log a reminder. A deadline's line keeps what was broken, for the recap."""
    campaign = game.campaign
    if not (game.logging and isinstance(reminder, Reminder) and reminder.public):
        game.log(EventKind.REMINDED, About.REMINDER, text=reminder.text)
        return
    public = (item for item in campaign.items.values() if not item.secret)
    game.log(
        EventKind.REMINDED,
        About.REMINDER,
        text=reminder.text,
        entry=reminder.id,
        is_deadline=True,
        broken=tuple(item.id for item in public if item.is_out_of_action(campaign.rules)),
    )


def move_on(campaign: Campaign, entry: Timed) -> None:
    """Move an entry to its next time, or remove it if it has none."""
    if later := following(campaign, entry):
        campaign.timed[entry.id] = later
    else:
        del campaign.timed[entry.id]


def move_goods(game: GameState, entry: ScheduleEntry) -> tuple[ScheduleEntry, bool]:
    """Move an entry's goods.

    Returns the entry with its `short` updated, and whether a purse or some stock has newly run
    short.
    """
    campaign, wanted = game.campaign, entry.goods
    held = campaign.holder_of(entry.purse).credits
    stops = held >= 0 > held + wanted.credits
    moved = game.move(wanted)
    received = receipt(entry)
    if received:
        game.move(received)
    short = tuple(id for id, count in moved.stock.items() if count != wanted.stock[id])
    if short != entry.short:
        stops = stops or not set(short) <= set(entry.short)
        entry = changed(entry, short=short)
    if game.logging:
        secret = is_secret_entry(campaign, entry)
        for id, count in moved.stock.items():
            if count > 0 and not secret:
                campaign.stock[id].note_delivery(entry.id)
        details: dict[str, Any] = {"entry": entry.id, "text": entry.text, "secret": secret}
        transfer = game.transfer(moved, wanted)
        game.log(EventKind.SCHEDULED, About.SCHEDULE, transfer, other_purse=entry.to, **details)
        if received:
            transfer = game.transfer(received)
            game.log(
                EventKind.SCHEDULED, About.SCHEDULE, transfer, other_purse=entry.purse, **details
            )
    return entry, stops


def receipt(entry: ScheduleEntry) -> Goods[int] | None:
    """The credits that an entry's `to` receives each time; None if the entry has no `to`."""
    return None if entry.to is None else Goods(-entry.credits, purse=entry.to)


def flows(entry: ScheduleEntry) -> dict[Topic, int]:
    """The amount that an entry adds to each purse and stock each time; negative where it takes."""
    received = receipt(entry)
    return by_topic(entry.goods) | (by_topic(received) if received else {})
