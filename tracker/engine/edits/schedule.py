"""The schedule and the reminders."""

from typing import Any, TypeVar

from tracker.engine.edits import edit, log_first_named
from tracker.engine.english import credits_text, quote
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, number_in
from tracker.engine.model import Reminder, ScheduleEntry, Timed
from tracker.engine.model.campaign import Ref
from tracker.engine.model.events import About, EventKind, differences
from tracker.engine.secrecy import is_secret_entry
from tracker.engine.validation.schedule import valid_entry
from tracker.engine.values import fields
from tracker.engine.values.fields import Change, Values
from tracker.engine.values.names import fold, keyword, pick

R = TypeVar("R", bound=Timed)


def find(entries: list[R], reference: Ref, what: str) -> R:
    """The entry that a reference means: an id, or as text its number in the list or its name."""
    if isinstance(reference, int):
        for entry in entries:
            if entry.id == reference:
                return entry
        raise Refusal(f"that {what} is gone: it has fallen due, or been removed.")
    number = number_in(reference)
    text = reference
    if number is not None and 1 <= number <= len(entries):
        return entries[number - 1]
    if number is not None or not entries:
        advice = f"Use 1 to {len(entries)}." if entries else "None is set."
        raise Refusal(f"there is no {what} {text if number is not None else quote(text)}. {advice}")
    text = pick(what, text, (each.text for each in entries))
    found = [each for each in entries if fold(each.text) == fold(text)]
    if len(found) > 1:
        raise Refusal(f"{len(found)} are called {quote(text)}. Give its number in the list.")
    return found[0]


def log_entry(game: GameState, kind: EventKind, entry: Timed, old: Timed | None) -> None:
    campaign, about = game.campaign, About.REMINDER
    changes = differences(old or type(entry)(entry.text, entry.at), entry, campaign.context)
    if old is None:
        first = Change("for", after=campaign.context.moment(entry.at, full=True))
        changes = (first, *(Change(each.what, after=each.after) for each in changes))
    details: dict[str, Any] = {"changes": changes, "text": entry.text, "by_gm": True}
    if isinstance(entry, ScheduleEntry):
        log_first_named(game)
        about = About.SCHEDULE
        details |= {"entry": entry.id, "secret": is_secret_entry(campaign, entry)}
        if kind is EventKind.REMOVED and entry.is_delivery and entry.paid:
            forfeit = Change("forfeited", after=credits_text(entry.paid))
            details["changes"] = (*changes, forfeit)
    if changes:
        game.log(kind, about, **details)


def put_new(game: GameState, entry: R) -> R:
    entry = valid_entry(game.campaign, entry)
    entry.id = game.campaign.new_id()
    game.campaign.timed[entry.id] = entry
    return entry


def add(game: GameState, kind: type[R], values: Values) -> R:
    entry = put_new(game, fields.entered(kind, values, Lookup(game).context))
    log_entry(game, EventKind.ADDED, entry, None)
    return entry


def revise(game: GameState, old: Timed, values: Values) -> None:
    new = fields.revised(old, values, Lookup(game).context)
    keeps_its_time = new.at == old.at
    new.day = old.day if keeps_its_time else 0
    new = valid_entry(game.campaign, new, may_be_due=keeps_its_time)
    if isinstance(old, ScheduleEntry) and isinstance(new, ScheduleEntry):
        was_hidden = is_secret_entry(game.campaign, old) and not old.secret
        # An entry that no longer names its secret character or stock still has its secret name.
        if was_hidden and not is_secret_entry(game.campaign, new):
            new.secret = "secret" not in map(keyword, values)
    game.campaign.timed[old.id] = new
    log_entry(game, EventKind.EDITED, new, old)


def remove(game: GameState, entry: Timed) -> None:
    del game.campaign.timed[entry.id]
    log_entry(game, EventKind.REMOVED, entry, None)


@edit
def add_entry(game: GameState, values: Values) -> ScheduleEntry:
    return add(game, ScheduleEntry, values)


@edit
def edit_entry(game: GameState, reference: Ref, values: Values) -> None:
    revise(game, find(game.campaign.schedule, reference, "entry"), values)


@edit
def remove_entry(game: GameState, reference: Ref) -> None:
    remove(game, find(game.campaign.schedule, reference, "entry"))


@edit
def add_reminder(game: GameState, values: Values) -> Reminder:
    return add(game, Reminder, values)


@edit
def edit_reminder(game: GameState, reference: Ref, values: Values) -> None:
    revise(game, find(game.campaign.reminders, reference, "reminder"), values)


@edit
def remove_reminder(game: GameState, reference: Ref) -> None:
    remove(game, find(game.campaign.reminders, reference, "reminder"))
