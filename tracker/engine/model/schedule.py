"""What happens at a set time: reminders, the schedule's entries and adventures."""

from __future__ import annotations

from dataclasses import dataclass

from tracker.engine.model.common import (
    PURSE,
    SECRET_HELP,
    STOCK,
    UNSET,
)
from tracker.engine.values.clock import (
    EVERY,
    LAST_MOMENT,
    MOMENT,
    MOMENT_AHEAD,
    Interval,
)
from tracker.engine.values.fields import (
    COUNT,
    FLAG,
    ID,
    NAME,
    NOTE,
    SIGNED,
    SIGNED_CREDITS,
    TOTAL,
    ListOf,
    TableOf,
    declare,
)
from tracker.engine.values.goods import PARTY, Goods


@dataclass
class Timed:
    """Something that is due at a set time, once or repeatedly: a reminder or a schedule entry."""

    text: str = declare(NOTE, help="What happens.")
    at: int = declare(MOMENT_AHEAD, UNSET, "When it is next due: day 9 08:00, or 2d from now.")
    every: Interval | None = declare(EVERY, None, "How often it repeats: 1d, 1w or 1 month.")
    until: int | None = declare(LAST_MOMENT, None, "It repeats up to and including this.")
    id: int = declare(ID, 0)
    day: int = declare(COUNT, 0)
    """The day of the month on which a repeat is meant to fall, though a short month may move `at`.
    """


@dataclass
class Reminder(Timed):
    """A note that stops the clock when it is due. Players see a public reminder as a deadline."""

    text: str = declare(NOTE, help="What to remember. Only GMs see it, unless it is public.")
    public: bool = declare(FLAG, False, "A deadline: players see it, with the days that are left.")


@dataclass
class ScheduleEntry(Timed):
    """A change to credits or stock at a set time: wages, fees, income, rations or a delivery."""

    text: str = declare(NAME, help="What it is, such as Wages. Players may read this.")
    credits: int = declare(
        SIGNED_CREDITS, 0, "Added to the purse each time. A payment is negative."
    )
    stock: dict[int, int] = declare(
        TableOf(STOCK, SIGNED), {}, "Added to stock each time: parts=5, or food=-2."
    )
    purse: int = declare(PURSE, PARTY, "Whose purse it changes. By default the party's.")
    to: int | None = declare(PURSE, None, "Who receives what it pays, as with wages.")
    downtime_only: bool = declare(FLAG, False, "Skipped during an adventure, as docking fees are.")
    secret: bool = declare(FLAG, False, SECRET_HELP)
    short: tuple[int, ...] = declare(ListOf(ID), ())
    """The ids of the stock that was short when the entry last fell due."""
    paid: int = declare(TOTAL, 0)
    """The credits that were paid ahead, if the entry delivers a purchase."""
    is_wage: bool = declare(FLAG, False)
    """Whether a sheet's Wage column added the entry, so that an update finds it under any name."""

    @property
    def is_delivery(self) -> bool:
        """Whether the entry brings stock once, with nothing left to pay."""
        brings_stock = any(count > 0 for count in self.stock.values())
        return brings_stock and self.every is None and self.credits >= 0

    @property
    def goods(self) -> Goods[int]:
        return Goods(self.credits, self.stock, self.purse)

    @property
    def people(self) -> tuple[int, ...]:
        """The ids of the characters whose purses the entry changes."""
        return tuple(id for id in (self.purse, self.to) if id)


@dataclass
class Adventure:
    """A time in which some characters do no work, because they are being played."""

    start: int = declare(MOMENT)
    end: int = declare(MOMENT)
    who: tuple[int, ...] = declare(ListOf(ID), ())
    name: str = declare(NAME, "")
    secret: bool = declare(FLAG, False)
    """Whether all who went were secret when they set out."""
