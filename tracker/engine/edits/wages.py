"""Characters' wages, as a sheet gives them. Each is an entry of the schedule."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from tracker.engine.edits import edit, schedule
from tracker.engine.edits.imports import Counts
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, ScheduleEntry
from tracker.engine.model.events import EventKind
from tracker.engine.values.clock import EVERY, Interval

ENTRY_TEXT = "Wages"
"""The text has no name in it, which a renamed secret character would leave for players to read."""
WAGE_WORD = re.compile(r"\b(?:wages?|salary|pay)\b", re.IGNORECASE)


class Wage(NamedTuple):
    credits: int
    every: Interval | None
    """How often it is paid, or None if the sheet doesn't say."""


class PeriodNeeded(Refusal):
    """A refusal of new wages that don't say how often they are paid."""

    QUESTION = "How often are the wages paid?"

    def __init__(self) -> None:
        advice = "Write them as 600/month, or give --wage-every month."
        super().__init__(f"the sheet doesn't say how often the wages are paid. {advice}")


def wage_entry(campaign: Campaign, who: int) -> ScheduleEntry | None:
    """The entry that pays a character's wage: one that a sheet added, or one that is named so."""
    theirs = [entry for entry in campaign.schedule if entry.to == who and entry.every]
    imported = [entry for entry in theirs if entry.is_wage]
    named = [entry for entry in theirs if WAGE_WORD.search(entry.text)]
    return next(iter(imported + named), None)


@edit
def set_wages(game: GameState, wages: Mapping[int, Wage], usual: Interval | None) -> Counts:
    """Add or change the wages of characters, by id. A wage of 0 ends the one that they have.

    A wage with no period takes the `usual` one, or else keeps that of its entry.
    """
    added = updated = 0
    for who, wage in wages.items():
        every = wage.every or usual
        if old := wage_entry(game.campaign, who):
            change_wage(game, old, wage.credits, every)
            updated += 1
        elif wage.credits:
            add_wage(game, who, wage.credits, every)
            added += 1
    return Counts({"wage": added} if added else {}, {"wage": updated} if updated else {})


def add_wage(game: GameState, who: int, credits: int, every: Interval | None) -> None:
    if every is None:
        raise PeriodNeeded
    entry = ScheduleEntry(ENTRY_TEXT, every=every, credits=-credits, to=who, is_wage=True)
    schedule.log_entry(game, EventKind.ADDED, schedule.put_new(game, entry), None)


def change_wage(game: GameState, old: ScheduleEntry, credits: int, every: Interval | None) -> None:
    if not credits:
        schedule.remove(game, old)
        return
    values: dict[str, Any] = {"credits": -credits}
    if every not in (None, old.every):
        # A blank moment makes the first payment fall one new period from now.
        values |= {"every": EVERY.write(every), "at": ""}
    schedule.revise(game, old, values)
