"""What happens by itself: the schedule's entries and the reminders, once or repeating."""

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.game import PURSE, GameState, Topic
from tracker.engine.model import Campaign, Reminder, ScheduleEntry
from tracker.engine.model.events import About, EventKind
from tracker.engine.values.clock import DAY
from tracker.engine.values.fields import LARGEST_NUMBER, changed

MOST_OCCURRENCES = 100_000


def following(campaign: Campaign, entry: Reminder) -> Reminder | None:
    """The entry as it is next due; None if this was the last time."""
    if entry.every is None:
        return None
    at, day = entry.at + entry.every.seconds, entry.day
    if entry.every.months:
        at, day = campaign.context.months_later(entry.at, entry.every.months, day)
    elif entry.every.years:
        at, day = campaign.context.years_later(entry.at, entry.every.years, day)
    last = LARGEST_NUMBER if entry.until is None else entry.until
    return changed(entry, at=at, day=day) if at <= last else None


def occurrences(campaign: Campaign, entry: Reminder, until: int) -> int:
    """How often it falls due up to a moment. For months this goes by their mean length."""
    span = (until if entry.until is None else min(until, entry.until)) - entry.at
    if span < 0 or entry.every is None:
        return int(span >= 0)
    calendar = campaign.calendar
    month = calendar.mean_month if calendar.has_months_to_count else campaign.rules.time.month
    days = entry.every.months * month + entry.every.years * (sum(calendar.months.values()) or 365)
    return 1 + span // (entry.every.seconds or days * DAY)


def refuse_too_many(campaign: Campaign, until: int) -> None:
    counts = [(occurrences(campaign, each, until), each.text) for each in campaign.timed.values()]
    if (total := sum(count for count, _ in counts)) > MOST_OCCURRENCES:
        raise Refusal(
            f"the schedule would fall due {total:,} times, most often {quote(max(counts)[1])}. "
            f"The most at once is {MOST_OCCURRENCES:,}: go a shorter way, or repeat it less often."
        )


def supplies(campaign: Campaign) -> set[Topic]:
    """What the schedule adds to, and so what a blocked job may yet get from it."""
    entries = campaign.schedule
    stock = {("record", id) for each in entries for id, count in each.stock.items() if count > 0}
    return stock | {PURSE for each in entries if each.credits > 0}


def occur(game: GameState, entry: Reminder) -> bool:
    """Carry an entry out, and put its next time in its place. Says whether the clock should stop."""
    campaign, stops = game.campaign, True
    if isinstance(entry, ScheduleEntry):
        entry, stops = move_goods(game, entry)
    else:
        game.log(EventKind.REMINDED, About.REMINDER, text=entry.text)
    if later := following(campaign, entry):
        campaign.timed[entry.id] = later
    else:
        del campaign.timed[entry.id]
    return stops


def move_goods(game: GameState, entry: ScheduleEntry) -> tuple[ScheduleEntry, bool]:
    """Gives the entry with the stock that it was short of, and whether that is a new shortfall."""
    campaign, wanted = game.campaign, entry.goods
    stops = campaign.credits >= 0 > campaign.credits + wanted.credits
    moved = game.move(wanted)
    short = tuple(id for id, count in moved.stock.items() if count != wanted.stock[id])
    if short != entry.short:
        stops = stops or not set(short) <= set(entry.short)
        entry = changed(entry, short=short)
    if game.logging:
        secret = campaign.is_secret_entry(entry)
        for id, count in moved.stock.items():
            if count > 0 and not secret:
                campaign.stock[id].note_delivery(entry.id)
        transfer = game.transfer(moved, wanted)
        game.log(
            EventKind.SCHEDULED,
            About.SCHEDULE,
            transfer,
            entry=entry.id,
            text=entry.text,
            secret=secret,
        )
    return entry, stops
