"""Stores players' requests. A request is open until the log has a line that answers it."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import Connection, delete, func, insert, select

from tracker.engine.model.events import EventKind, Request
from tracker.store.database import intact
from tracker.store.tables import EVENTS, TABLES

REQUESTS = TABLES["request"]
ANSWERS = (EventKind.ACCEPTED, EventKind.DECLINED)


@intact()
def unanswered(db: Connection) -> list[Request]:
    key = func.json_extract(EVENTS.c.data, "$.request.key")
    answered = select(key).where(EVENTS.c.kind.in_(ANSWERS), key.is_not(None))
    query = select(REQUESTS).where(REQUESTS.c.key.not_in(answered)).order_by(REQUESTS.c.number)
    return [Request(**row) for row in db.execute(query).mappings()]


def known_keys(db: Connection) -> set[str]:
    return set(db.execute(select(REQUESTS.c.key)).scalars())


def every(db: Connection) -> list[Request]:
    query = select(REQUESTS).order_by(REQUESTS.c.number)
    return [Request(**row) for row in db.execute(query).mappings()]


def add(db: Connection, requests: Iterable[Request]) -> None:
    """Store the requests that aren't stored yet. Each keeps its number if that number is free."""
    rows = [asdict(each) for each in requests]
    numbered = [row for row in rows if row["number"]]
    # The second pass adds only those that the first didn't, since keys are unique.
    for batch in (numbered, [row | {"number": None} for row in rows]):
        if batch:
            db.execute(insert(REQUESTS).prefix_with("OR IGNORE"), batch)


def restore(db: Connection, backup: Connection) -> None:
    """Restore a backup's requests with their numbers, and keep the requests that came in later."""
    requests = every(backup) + every(db)
    db.execute(delete(REQUESTS))
    add(db, requests)
