"""Reads history, which stays on disk until someone looks."""

import json
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from tracker.engine import fields
from tracker.engine.clock import Units
from tracker.engine.events import Event
from tracker.engine.model import Job
from tracker.engine.names import fold
from tracker.store.database import intact
from tracker.store.records import column, read_job


@dataclass(frozen=True)
class LogFilter:
    who: tuple[str, ...] = ()
    """A character's names, past and present. So is `item`."""
    item: tuple[str, ...] = ()
    job: int | None = None
    text: str = ""
    tag: str = ""
    first_line: int = 0
    last_line: int | None = None


@intact()
def events(db: Connection, wanted: LogFilter, limit: int | None = None) -> list[Event]:
    """The last `limit` lines that match, oldest first."""
    query = select(column.id, column.body).where(
        column.kind == "event", column.id >= wanted.first_line
    )
    for name, names in (("who", wanted.who), ("item", wanted.item)):
        if names:
            query = query.where(
                func.json_extract(column.body, f"$.{name}").collate("NOCASE").in_(names)
            )
    if wanted.job is not None:
        query = query.where(column.key == str(wanted.job))
    if wanted.tag:
        query = query.where(column.tag == wanted.tag)
    if wanted.last_line is not None:
        query = query.where(column.id <= wanted.last_line)
    for word in fold(wanted.text).split()[:50]:
        query = query.where(func.instr(column.words, word) > 0)
    found, units = [], Units()
    for number, body in db.execute(query.order_by(column.id.desc()).limit(limit)):
        found.append(event := fields.read(Event, json.loads(body), units))
        event.number = number
    return found[::-1]


@intact()
def closed_jobs(db: Connection, text: str, limit: int | None) -> list[Job]:
    """Ended and cancelled jobs whose name holds the text, the highest number first."""
    query = select(column.body).where(column.kind == "job", column.tag == "closed")
    if text:
        query = query.where(func.instr(column.key, fold(text)) > 0)
    bodies = db.execute(query.order_by(column.id.desc()).limit(limit)).scalars()
    return [read_job(json.loads(body), Units()) for body in bodies]
