"""Calendars that a campaign can take whole."""

from datetime import date
from pathlib import Path

from tracker.engine.errors import Refusal, advice_for
from tracker.engine.values.calendar import REAL, restarted
from tracker.engine.values.names import fold
from tracker.engine.values.years import GREGORIAN as GREGORIAN
from tracker.files import simple_calendar
from tracker.files.simple_calendar import Source as Source


def source(name: str) -> Source:
    """The real calendar, at the real date, or a Simple Calendar file."""
    if fold(name) == GREGORIAN:
        return Source(restarted(REAL, date.today().toordinal() - 1), [])
    try:
        return simple_calendar.read(Path(name.strip()))
    except OSError as error:
        raise Refusal(advice_for(error), name) from None
