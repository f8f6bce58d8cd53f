"""Looking at history: the log, closed jobs and the journal."""

from tracker.actions.desk import Desk, View, play_of
from tracker.engine.events import Event
from tracker.engine.lookup import find_job, name_now
from tracker.engine.model import Campaign, Character, Item, Job
from tracker.engine.names import match
from tracker.store import history, queries
from tracker.store.queries import LogFilter
from tracker.store.records import Loaded, load_whole

__all__ = ["LogFilter", "closed_jobs", "job", "journal", "log", "names_of", "whole"]


def log(desk: Desk, wanted: LogFilter | None = None, limit: int | None = None) -> list[Event]:
    with desk.database.transaction() as db:
        return queries.events(db, wanted or LogFilter(), limit)


def names_of(name: str, records: dict[str, Character] | dict[str, Item]) -> tuple[str, ...]:
    """Every name under which the log may know someone or something."""
    found = match(name_now(name, records.values()), records)
    return (found, *records[found].formerly) if found else (name,) if name else ()


def closed_jobs(desk: Desk, text: str = "", limit: int | None = None) -> list[Job]:
    with desk.database.transaction() as db:
        return queries.closed_jobs(db, text, limit)


def job(desk: Desk, reference: int | str) -> tuple[Campaign, Job]:
    with desk.database.transaction() as db:
        play = play_of(Loaded(db))
        return play.campaign, find_job(play, reference)


def whole(desk: Desk) -> View:
    """The campaign with every job, closed ones too."""
    with desk.database.transaction() as db:
        return View(load_whole(db), history.revision(db))


def journal(desk: Desk, limit: int) -> list[history.Entry]:
    with desk.database.transaction() as db:
        return history.journal(db, limit)
