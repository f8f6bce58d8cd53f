"""Players' requests. Each keeps its number, and is open until the log has an answer to it."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, insert, select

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


def add(db: Connection, requests: Iterable[Request]) -> None:
    for each in requests:
        values = {"key": each.key, "account": each.account, "name": each.name, "line": each.line}
        db.execute(insert(REQUESTS).prefix_with("OR IGNORE"), values)
