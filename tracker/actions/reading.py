"""Looking at history: the log, closed jobs and the journal."""

from tracker.actions.opened import OpenCampaign, View, game_of
from tracker.engine.events import Event
from tracker.engine.lookup import find_job, name_now
from tracker.engine.model import Campaign, Character, Item, Job
from tracker.engine.names import match
from tracker.store import history, queries
from tracker.store.queries import LogFilter
from tracker.store.records import UnitOfWork, load_whole

__all__ = ["LogFilter", "closed_jobs", "job", "journal", "log", "names_of", "whole"]


def log(
    opened: OpenCampaign, wanted: LogFilter | None = None, limit: int | None = None
) -> list[Event]:
    with opened.database.transaction() as db:
        return queries.events(db, wanted or LogFilter(), limit)


def names_of(name: str, records: dict[str, Character] | dict[str, Item]) -> tuple[str, ...]:
    """Every name under which the log may know someone or something."""
    found = match(name_now(name, records.values()), records)
    return (found, *records[found].formerly) if found else (name,) if name else ()


def closed_jobs(opened: OpenCampaign, text: str = "", limit: int | None = None) -> list[Job]:
    with opened.database.transaction() as db:
        return queries.closed_jobs(db, text, limit)


def job(opened: OpenCampaign, reference: int | str) -> tuple[Campaign, Job]:
    with opened.database.transaction() as db:
        game = game_of(UnitOfWork(db))
        return game.campaign, find_job(game, reference)


def whole(opened: OpenCampaign) -> View:
    """The campaign with every job, closed ones too."""
    with opened.database.transaction() as db:
        return View(load_whole(db), history.revision(db))


def journal(opened: OpenCampaign, limit: int) -> list[history.JournalEntry]:
    with opened.database.transaction() as db:
        return history.journal(db, limit)
