"""Times and amounts that may be given as dice: `1d6 days`, `1d10`, `2d6x100`."""

import re
from typing import Any, NamedTuple

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.values.clock import (
    CLOCK_TIME,
    DAY,
    DEFAULT_CONTEXT,
    HOUR,
    LONGEST_ADVANCE,
    MINUTE,
    WORK_TIME,
    Context,
    Duration,
    duration,
)
from tracker.engine.values.fields import COUNT, LARGEST_NUMBER, Integer, Kind
from tracker.engine.values.names import fold

DICE = re.compile(
    r"(?P<open>\()?(?P<dice>\d{0,2})d(?P<sides>\d{1,3})(?: ?\+ ?(?P<plus>\d{1,9}))?(?(open)\))"
    r"(?: ?[x×*] ?(?P<times>\d.*)| (?P<unit>[a-z]+))?"
)
FIXED_UNITS = {1: "seconds", MINUTE: "minutes", HOUR: "hours"}
"""The names of the units of time that no house rule changes, by their seconds."""


class Span(NamedTuple):
    """An amount that may be rolled: (the total of the dice + `plus`) x `unit`.

    With no dice, it is `unit`.
    """

    unit: int
    dice: int = 0
    sides: int = 0
    text: str = ""
    plus: int = 0

    def __str__(self) -> str:
        return self.text or duration(self.unit)

    def value(self, total: int) -> int:
        return (total + self.plus) * self.unit

    def can_total(self, total: int) -> bool:
        return self.dice <= total <= self.dice * self.sides

    def throw_text(self, *, bracketed: bool = False) -> str:
        text = f"{self.dice}d{self.sides}" + (f"+{self.plus}" if self.plus else "")
        return f"({text})" if bracketed and self.plus else text


Amount = int | Span


def highest(amount: Amount) -> int:
    """The amount when every die shows its highest face. For a loss, that is the greatest loss."""
    return amount.value(amount.dice * amount.sides) if isinstance(amount, Span) else amount


def lowest(amount: Amount) -> int:
    """The amount when every die shows 1."""
    return amount.value(amount.dice or 1) if isinstance(amount, Span) else amount


def read_dice(
    raw: Any, context: Context, *, time: Duration | None, bounded: bool = True
) -> Span | None:
    """The dice that a text gives, or None if it doesn't look like dice.

    `time` reads their unit, if they are a time.
    """
    text = fold(str(raw)[:300])
    if (parts := DICE.fullmatch(text)) is None:
        return None
    dice, sides = int(parts["dice"] or 1), int(parts["sides"])
    times = parts["times"]
    unit = parts["unit"]
    has_bad_unit = not (unit or times) if time else unit not in (None, *CREDITS)
    if dice == 0 or sides == 0 or has_bad_unit:
        raise Refusal(f"{quote(raw)} is not dice, such as {'1d4 hours' if time else '2d6x100'}.")
    if times and parts["plus"] and not parts["open"]:
        raise Refusal(f"{quote(raw)} can be read in two ways. Write it as (1d4+1)x10.")
    size = time.read(times or f"1 {unit}", context) if time else COUNT.read(times or 1)
    span = Span(size, dice, sides, text, int(parts["plus"] or 0))
    refuse_out_of_range(raw, span, is_a_time=time is not None, bounded=bounded)
    return span


def refuse_out_of_range(raw: Any, span: Span, *, is_a_time: bool, bounded: bool) -> None:
    limit, most = (
        (LONGEST_ADVANCE, "100 years") if is_a_time else (LARGEST_NUMBER, f"{LARGEST_NUMBER:,}")
    )
    if highest(span) <= 0 or (bounded and highest(span) > limit):
        raise Refusal(f"{quote(raw)} is out of range. It must come to between 1 and {most}.")


CREDITS = ("cr", "credits")


class DiceOrTime(Kind):
    """The kind of field for a rule's dice, such as `1d4`, or with `time` its `10m` or `1d4 rounds`."""

    def __init__(self, *, time: bool) -> None:
        self.time = time

    def read(self, raw: Any, context: Context) -> Span:
        # Only the unit of a rule's time is bounded: `4d100 years` is a valid house rule.
        time = WORK_TIME if self.time else None
        if span := read_dice(raw, context, time=time, bounded=not self.time):
            return span
        if not self.time:
            raise Refusal(f"{quote(raw)} is not dice, such as 1d4.")
        return Span(WORK_TIME.read(raw, context), text=fold(str(raw)))

    def write(self, value: Any) -> str:
        return str(value)


class NumberOrDice(Integer):
    hint = "N|DICE"

    def read(self, raw: Any, context: Context | None = None) -> Any:
        sign = "-" if self.low < 0 and self.bare(raw).startswith("-") else ""
        dice = self.bare(raw).removeprefix(sign)
        span = read_dice(dice, DEFAULT_CONTEXT, time=None) if isinstance(raw, str) else None
        if span is None and re.search(r"\dd\d", str(raw)[:300]):
            raise Refusal(f"{quote(raw)} is not dice, such as 1d6, 1d4+1 or 2d6x100.")
        if span is None:
            return super().read(raw, context)
        times = f"x{span.unit}" if span.unit > 1 else ""
        text = sign + span.throw_text(bracketed=bool(times or sign)) + times
        return span._replace(text=text, unit=-span.unit if sign else span.unit)

    def write(self, value: Any) -> Any:
        return str(value) if isinstance(value, Span) else value


class TimeOrDice(Kind):
    """The kind of field for a time that may be dice.

    It is stored in fixed units, so that a change of shift leaves it alone.
    """

    hint = "TIME"

    def __init__(self, time: Duration) -> None:
        self.time = time
        self.units = FIXED_UNITS if time.working else FIXED_UNITS | {DAY: "days"}

    def read(self, raw: Any, context: Context) -> Amount:
        if (span := read_dice(raw, context, time=self.time)) is None:
            return self.time.read(raw, context)
        return span._replace(text=self.in_units(span, self.units))

    def in_units(self, span: Span, units: dict[int, str]) -> str:
        if span.unit in units:
            return f"{span.throw_text()} {units[span.unit]}"
        return f"{span.throw_text(bracketed=True)} x {duration(span.unit)}"

    def write(self, value: Any) -> str:
        return str(value) if isinstance(value, Span) else duration(value)

    def show(self, value: Any, context: Context) -> str:
        if not isinstance(value, Span):
            return self.time.show(value, context)
        own = {context.round: "rounds", context.day * context.week: "weeks", context.day: "days"}
        units = own | self.units if self.time.working else self.units
        return self.in_units(value, units)


JOB_TIME = TimeOrDice(WORK_TIME)
ABSENCE = TimeOrDice(CLOCK_TIME)
