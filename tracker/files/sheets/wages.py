"""A crew sheet's Wage column, such as `600/month`."""

import re

from tracker.engine.edits.wages import Wage
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.values.clock import DAY, EVERY, Context, Interval
from tracker.engine.values.fields import CREDITS, UNIT
from tracker.engine.values.names import fold
from tracker.files.sheets.rows import NOTHING

WAGE = "wage"
"""The key of the column. It is no field of a character."""
PERIOD = r"(?:hour|dai|week|month|year)ly|day|week|wk|month|mo|year|yr"
HEADER = re.compile(
    rf"(?:(?:{PERIOD})_)?(?:wages?|salary|pay)(?:[_/,]+(?:{UNIT}|in|per|an?|{PERIOD}))*"
)
"""The column's header, spelt as a key: `wage`, `weekly_pay` or `salary_cr/month`."""
PERIOD_IN_HEADER = re.compile(rf"(?<![a-z])(?:{PERIOD})(?![a-z])")
CELL = re.compile(
    rf"(?P<credits>(?:{UNIT} ?)?\d(?:[\d,. ]*\d)?(?: ?{UNIT})?)"
    r"(?:(?: ?/ ?| per | an? | each | every | )(?P<period>.+?)\.?)?"
)
NO_WAGE = (*NOTHING, "unpaid")


def read_period(text: str, context: Context) -> Interval:
    """How often a wage is paid. It is a day at least, so that `600/m` is never 600 a minute."""
    every: Interval = EVERY.read(text, context)
    if 0 < every.seconds < DAY:
        raise Refusal(f"{quote(text)} is less than a day. Give day, week or month.")
    return every


def read_wage(cell: str, header: str, context: Context) -> Wage:
    """The wage in a cell. The column's header may give the period."""
    text = fold(cell)
    if text in NO_WAGE:
        return Wage(0, None)
    refusal = Refusal(f"{quote(cell)} is not a wage. Write it as 600/month or 150/week.")
    if (parts := CELL.fullmatch(text[:200])) is None:
        raise refusal
    credits = CREDITS.read(parts["credits"])
    in_header = PERIOD_IN_HEADER.search(fold(header))
    period = parts["period"] or (in_header and in_header[0])
    try:
        return Wage(credits, read_period(period, context) if period else None)
    except Refusal:
        raise refusal from None
