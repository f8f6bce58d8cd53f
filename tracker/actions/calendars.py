"""Ready-made calendars for a campaign: the real one, or one from a Simple Calendar file."""

from datetime import date
from pathlib import Path

from tracker.engine.errors import Refusal, advice_for
from tracker.engine.values.calendar import REAL, restarted
from tracker.engine.values.names import fold
from tracker.engine.values.years import GREGORIAN as GREGORIAN
from tracker.files import simple_calendar
from tracker.files.simple_calendar import ImportedCalendar as ImportedCalendar


def source(name: str) -> ImportedCalendar:
    """The real calendar as of today if `name` is `gregorian`, else the one in the file `name`."""
    if fold(name) == GREGORIAN:
        return ImportedCalendar(restarted(REAL, date.today().toordinal() - 1), [])
    try:
        return simple_calendar.read(Path(name.strip()))
    except OSError as error:
        raise Refusal(advice_for(error), name) from None
