"""Loads a campaign from its records, and works out which records an action changed."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from tracker.engine import fields
from tracker.engine.clock import Units
from tracker.engine.document import read_head, write_head
from tracker.engine.errors import Problems
from tracker.engine.events import Event
from tracker.engine.model import Campaign, Character, Item, Job
from tracker.engine.names import fold
from tracker.engine.reports import explain
from tracker.engine.validation.verify import place_of
from tracker.store.database import intact
from tracker.store.tables import RECORDS, Address, Content, Rows

HEAD: Address = ("campaign", 0)
column = RECORDS.c
encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def last_id(db: Connection, kind: str) -> int:
    return db.execute(select(func.max(column.id)).where(column.kind == kind)).scalar() or 0


class UnitOfWork:
    """A campaign as one transaction found it: all but the log and the closed jobs."""

    def __init__(self, db: Connection, campaign: Campaign | None = None) -> None:
        """Given a campaign, it stands for a new one, of which nothing is stored yet."""
        self.db = db
        self.bodies: dict[Address, str] = {}
        with intact():
            self.campaign = campaign or self.load_head()
            if campaign is None:
                self.load_rest()

    def select(self, kind: str, *where: ColumnElement[bool]) -> list[tuple[int, Any]]:
        """The records not yet loaded that match, decoded."""
        query = (
            select(column.id, column.body).where(column.kind == kind, *where).order_by(column.id)
        )
        new = [
            (row, body) for row, body in self.db.execute(query) if (kind, row) not in self.bodies
        ]
        self.bodies.update(((kind, row), body) for row, body in new)
        return [(row, json.loads(body)) for row, body in new]

    def load_head(self) -> Campaign:
        ((_, tables),) = self.select(HEAD[0])
        campaign = read_head(tables, problems := Problems())
        problems.refuse_any()
        return campaign

    def load_rest(self) -> None:
        campaign, units = self.campaign, self.campaign.units
        for row, body in self.select("character"):
            character = fields.read(Character, body, units)
            character.row, campaign.characters[character.name] = row, character
        for row, body in self.select("item"):
            item = fields.read(Item, body, units).fill_in(campaign.rules)
            item.row, campaign.items[item.name] = row, item
        self.load_jobs(column.tag == "open")
        links = {link for job in campaign.jobs.values() for link in job.after}
        if earlier := links - campaign.jobs.keys():
            numbers = func.json_each(encode(list(earlier))).table_valued("value")
            self.load_jobs(column.id.in_(select(numbers.c.value)))

    @intact()
    def load_jobs(self, *where: ColumnElement[bool]) -> None:
        units = self.campaign.units
        for number, body in self.select("job", *where):
            self.campaign.jobs[number] = read_job(body, units)
        self.campaign.sort_jobs()

    def fetch(self, reference: int | str) -> None:
        """The engine's archive of closed jobs."""
        self.load_jobs(
            column.id == reference if isinstance(reference, int) else column.key == fold(reference)
        )

    def changes(self, events: list[Event]) -> Rows:
        """The records to write for the campaign as it now is, and for these new events."""
        # What was loaded and is not met again below has been removed.
        rows: Rows = dict.fromkeys(self.bodies)
        problems, units = Problems(), self.campaign.units
        for address, record, content in self.contents():
            if self.bodies.get(address) == content.body:
                del rows[address]
                continue
            rows[address] = content
            if record and self.bodies:
                # Nothing is stored that could not be loaded again, such as a sum past its limit.
                with problems.at(place_of(record)):
                    fields.read(type(record), fields.write(record), units)
        problems.refuse_any()
        for number, event in enumerate(events, last_id(self.db, "event") + 1):
            event.number, rows["event", number] = number, event_content(event)
        return rows

    def contents(self) -> Iterator[tuple[Address, Character | Item | Job | None, Content]]:
        """The head and each record, as they would be stored. A new record is given its row."""
        campaign = self.campaign
        yield HEAD, None, Content("", "", "", encode(write_head(campaign)))
        named: dict[str, Iterable[Character | Item]] = {
            "character": campaign.characters.values(),
            "item": campaign.items.values(),
        }
        for kind, records in named.items():
            last = max((row for each, row in self.bodies if each == kind), default=0)
            for record in records:
                if not record.row:
                    record.row = last = last + 1
                yield (kind, record.row), record, Content("", "", "", encode(fields.write(record)))
        for job in campaign.jobs.values():
            yield ("job", job.number), job, job_content(job)


def job_content(job: Job) -> Content:
    body = encode(fields.write(job) | {"place": job.place})
    return Content("open" if job.is_open else "closed", fold(job.name), "", body)


def read_job(body: dict[str, Any], units: Units) -> Job:
    place = body.pop("place")
    job = fields.read(Job, body, units)
    job.place = place
    return job


def event_content(event: Event) -> Content:
    tag = "ledger" if event.credits else "skill" if event.kind == "skill" else ""
    words = fold(" ".join((explain.line(event), event.who, event.item, event.account)))
    return Content(tag, str(event.job or ""), words, encode(fields.write(event)))


def load_whole(db: Connection) -> Campaign:
    """With the closed jobs too."""
    unit = UnitOfWork(db)
    unit.load_jobs()
    return unit.campaign
