"""The purse over time: when the money runs out, and the chart."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from tracker.engine.english import counted, credits_text
from tracker.engine.forecasting import projection
from tracker.engine.game import Balance
from tracker.engine.model import Campaign
from tracker.engine.model.events import Event
from tracker.engine.resolution.schedule import occurrences
from tracker.engine.values.clock import DAY, MINUTE, YEAR, Context, duration
from tracker.engine.values.goods import PARTY

MOST_FOLLOWED = 20_000
"""The most times that the schedule may fall due in an outlook. A busy one gets a shorter span."""
LEAST_AHEAD, USUAL_AHEAD, USUAL_PAST = 7 * DAY, 90 * DAY, 30 * DAY
EIGHTHS, DEBT, TODAY = " ▁▂▃▄▅▆▇█", " ▀█", "┊"


class Outlook(NamedTuple):
    balances: list[Balance]
    """The purse's balance now, and after each coming change."""
    span: int
    """How many seconds ahead the balances are known."""


class Drawing(NamedTuple):
    rows: list[str]
    """The chart's lines of text. The last line has the dates."""
    zero: int
    """The index of the row that is the axis, at 0 credits."""
    margin: int
    """The column at which the bars start."""
    today: int
    """The column that parts the past from the future."""


def has_own_purses(campaign: Campaign) -> bool:
    """Whether personal purses are in use: a character has credits, a debt or a payment to come."""
    return bool(
        campaign.debts
        or any(each.credits for each in campaign.characters.values())
        or any(entry.people for entry in campaign.schedule)
        or any(job.order.purse for job in campaign.open_jobs())
    )


def purse_title(campaign: Campaign, purse: int) -> str:
    return f"{campaign.name_of(purse)}'s purse" if purse else "Purse"


def outlook(campaign: Campaign, purse: int = PARTY) -> Outlook:
    timed = campaign.timed.values()
    span = YEAR
    while span > MINUTE and (
        sum(occurrences(campaign, each, campaign.clock + span) for each in timed) > MOST_FOLLOWED
    ):
        span //= 2
        if span >= DAY:
            span -= span % DAY
    return Outlook(projection.balances_ahead(campaign, campaign.clock + span, purse), span)


def span_text(span: int) -> str:
    if span == YEAR:
        return "a year"
    return counted(span // DAY, "day") if span >= DAY else duration(span)


def verdict(context: Context, ahead: Outlook) -> str:
    now, *later = ahead.balances
    within = f"within {span_text(ahead.span)}"
    if now.credits < 0:
        back = next((each.at for each in later if each.credits >= 0), None)
        end = (
            f", and doesn't recover {within}" if back is None else f" until {context.moment(back)}"
        )
        return f"The purse is in debt{end}."
    if (at := projection.runs_out(later)) is not None:
        return f"The money runs out on {context.moment(at)}, in {span_text(at - now.at)}."
    lowest = min(each.credits for each in ahead.balances)
    low = f" It falls to {credits_text(lowest)}." if lowest < now.credits else ""
    return f"The money doesn't run out {within}.{low}"


def balances_of(ledger: Sequence[Event]) -> list[Balance]:
    return [Balance(each.at, each.balance) for each in ledger if each.balance is not None]


def sampled(balances: list[Balance], start: int, step: float, count: int) -> list[int]:
    """One balance for each of `count` steps of time from `start`, for the chart's bars.

    Each is the balance at the step's end, or the step's lowest if that is a debt.
    """
    values = []
    for column in range(count):
        first, end = (
            bisect_left(balances, start + n * step, key=lambda each: each.at)
            for n in (column, column + 1)
        )
        lowest = min((each.credits for each in balances[first:end]), default=0)
        values.append(lowest if lowest < 0 else balances[max(0, end - 1)].credits)
    return values


def chart(
    context: Context, past: list[Balance], ahead: Outlook, width: int, height: int
) -> Drawing:
    """A bar chart of a purse's past and coming balances: `height` rows, an axis and the dates.

    If the money runs out, the chart ends soon after.
    """
    now, balances = context.now, ahead.balances
    out = projection.runs_out(balances)
    reach = out - now if out and out > now else min(balances[-1].at - now, USUAL_AHEAD)
    forward = min(ahead.span, max(LEAST_AHEAD, reach * 5 // 4))
    back = min(now - past[0].at, max(forward // 2, USUAL_PAST)) if past else 0
    drawn = (each.credits for each in (*past, *balances) if each.at <= now + forward)
    margin = max(len(f"{credits:,}") for credits in drawn) + 1
    columns = max(10, width - margin) - 1
    step = (back + forward) / columns
    before = min(columns - 1, ceil(back / step))
    start = now - round(before * step)
    values = sampled(past, start, step, before) + sampled(balances, now, step, columns - before)
    high, low = max(0, *values, balances[0].credits), min(0, *values)
    down = 0
    if low:
        most_down = height - 1 if high else height
        down = min(most_down, ceil(height * -low / (high - low)))
    up = height - down

    def row(label: str, marks: list[str], edge: str = "┤", today: str = TODAY) -> str:
        left = (label + edge if label else "│").rjust(margin)
        return left + "".join((*marks[:before], today, *marks[before:]))

    def bars(signs: str, limit: int, count: int) -> list[list[str]]:
        """`count` rows of bar characters, from the axis outwards, which `limit` would fill."""
        parts = len(signs) - 1
        levels = [ceil(value * count * parts / limit) if limit else 0 for value in values]
        return [[signs[max(0, min(parts, n - y * parts))] for n in levels] for y in range(count)]

    above, below = bars(EIGHTHS, high, up)[::-1], bars(DEBT, low, down)
    axis, dates = date_marks(context, step, before, columns)
    rows = [
        *(row(f"{high:,}" if high and y == 0 else "", marks) for y, marks in enumerate(above)),
        row("0", axis, "┼", "┼"),
        *(row(f"{low:,}" if y == down else "", marks) for y, marks in enumerate(below, 1)),
        " " * margin + dates,
    ]
    return Drawing(rows, up, margin, margin + before)


def date_marks(context: Context, step: float, before: int, columns: int) -> tuple[list[str], str]:
    """The chart's axis with a tick at each date that fits, and the line of dates under it.

    `step` is the seconds in a column, and `before` the number of columns before today.
    """
    now = context.now
    axis = ["─"] * columns
    room = len(context.day_text(now + int(columns * step))) + 4
    days = ceil(room * step / DAY) * DAY
    labels = {before: "▲ today"}
    for turn in range(-columns // room, columns // room + 1):
        at = now // DAY * DAY + turn * days
        column = before + int((at - now) // step)
        label = context.day_text(max(0, at))
        # Today's mark takes a column of its own.
        x = column + 1 if column >= before else column
        clear = all(x + len(label) < y or y + len(text) < x for y, text in labels.items())
        if at >= 0 and clear and 0 <= column <= columns - len(label):
            axis[column] = "┬"
            labels[x] = label
    dates = ""
    for x, label in sorted(labels.items()):
        dates = dates.ljust(x) + label
    return axis, dates
