"""Turns records into rows and back, loads a campaign, and finds the rows that an action changed."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from tracker.engine.document.reading import read_head, read_job
from tracker.engine.document.writing import write_head, write_job
from tracker.engine.errors import Problems, Refusal
from tracker.engine.model import (
    OPEN_STATES,
    Campaign,
    Character,
    Item,
    Job,
    Reminder,
    ScheduleEntry,
    Stock,
    Timed,
)
from tracker.engine.model.events import Event
from tracker.engine.secrecy import is_secret_job
from tracker.engine.validation.campaign import place_of
from tracker.engine.values import fields
from tracker.engine.values.clock import DEFAULT_CONTEXT
from tracker.engine.values.names import fold
from tracker.store.database import intact
from tracker.store.tables import EVENTS, JOBS, TABLES, Address, Row, Rows
from tracker.text import events as wording

CLASSES: dict[str, type] = {
    "character": Character,
    "item": Item,
    "stock": Stock,
    "schedule": ScheduleEntry,
    "reminder": Reminder,
    "event": Event,
}
TABLE_OF = {cls: table for table, cls in CLASSES.items()} | {Job: "job", Campaign: "campaign"}
NOT_IN_EXPORTS = (
    *("id", "place", "revision", "data"),
    *("at_s", "closed_s", "words", "folded_name", "folded_who", "folded_item"),
)
encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@cache
def field_columns(table: str) -> dict[str, Any]:
    """The names of a table's columns that each hold a field of its record, with their defaults."""
    columns = (column for column in TABLES[table].c if column.name not in NOT_IN_EXPORTS)
    return {column.name: getattr(column.default, "arg", None) for column in columns}


def decode(text: Any) -> dict[str, Any]:
    """Parse a column's value as a JSON object. A damaged file may have any type of value there."""
    if not isinstance(text, str):
        raise Refusal("it is not text.")
    try:
        values = json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal("it is not JSON.") from None
    if not isinstance(values, dict):
        raise Refusal("it is not a JSON object.")
    return values


def row_of(record: Any) -> tuple[Address, Row]:
    table, row = TABLE_OF[type(record)], dict[str, Any]()
    if isinstance(record, Campaign):
        values, id = write_head(record), 1
    elif isinstance(record, Job):
        values, id = write_job(record), record.number
        row["folded_name"] = fold(record.name)
        row["closed_s"] = None if record.is_open else record.closed_at
    elif isinstance(record, Event):
        values, id = fields.write(record), record.number
        words = wording.line(record), record.who_name, record.item_name, record.account
        row |= {"at_s": record.at, "revision": record.revision, "words": fold(" ".join(words))}
        row["folded_who"] = fold(record.who_name) or None
        row["folded_item"] = fold(record.item_name) or None
    else:
        values, id = fields.write(record), record.id
    if hasattr(record, "place"):
        row["place"] = record.place
    row |= {name: values.pop(name, default) for name, default in field_columns(table).items()}
    return (table, id), row | {"id": id, "data": encode(values)}


def record_from(table: str, id: int, values: dict[str, Any], row: Mapping[Any, Any]) -> Any:
    if table == "campaign":
        campaign = read_head(values, problems := Problems())
        problems.refuse_any()
        return campaign
    record: Any
    if table == "job":
        record = read_job(values, DEFAULT_CONTEXT)
    else:
        record = fields.read(CLASSES[table], values, DEFAULT_CONTEXT)
    if table == "event":
        record.number = id
        record.revision = fields.TOTAL.read(row.get("revision", 0))
    elif not isinstance(record, Timed):
        record.place = fields.TOTAL.read(row.get("place", 0))
    return record


def record_of(table: str, row: Mapping[Any, Any]) -> Any:
    values = decode(row["data"])
    for name in field_columns(table):
        if row[name] is not None:
            values[name] = row[name]
    return record_from(table, row["id"], values, row)


def rows_from_values(given: Mapping[Address, dict[str, Any] | None]) -> Rows:
    """Turn a migration's records into database rows.

    Each record has the keys that an export gives it, and may have a `place` or a `revision` too.
    """
    rows: Rows = dict.fromkeys(given)
    for (table, id), values in given.items():
        if values:
            own = {key: value for key, value in values.items() if key not in ("place", "revision")}
            rows[table, id] = row_of(record_from(table, id, own, values))[1]
    return rows


def among(ids: Iterable[int | str]) -> Select[Any]:
    """A subquery of these ids for `in_`, which avoids SQLite's limit on the number of parameters."""
    return select(func.json_each(encode(list(ids))).table_valued("value").c.value)


def last_line(db: Connection) -> int:
    return db.execute(select(func.max(EVENTS.c.id))).scalar() or 0


class UnitOfWork:
    """Loads a campaign within a transaction, and later works out which of its rows have changed.

    The log is not loaded, and closed jobs are loaded only when they are needed.
    """

    def __init__(self, db: Connection, campaign: Campaign | None = None) -> None:
        """Load the stored campaign, or start from `campaign` if it is new and not yet stored."""
        self.db = db
        self.rows: dict[Address, Row] = {}
        with intact():
            self.campaign: Campaign = campaign or self.load_head()
            if campaign is None:
                self.load_records()

    def load(self, table: str, *where: ColumnElement[bool]) -> list[Any]:
        """Read the records of a table that match `where`, except those that were loaded before."""
        result = self.db.execute(select(TABLES[table]).where(*where).order_by(TABLES[table].c.id))
        names = list(result.keys())
        rows = (dict(zip(names, row, strict=True)) for row in result)
        new = {(table, row["id"]): row for row in rows if (table, row["id"]) not in self.rows}
        self.rows |= new
        return [record_of(table, row) for row in new.values()]

    def load_head(self) -> Campaign:
        heads: list[Campaign] = self.load("campaign")
        if not heads:
            raise Refusal("the campaign's own row is missing.")
        return heads[0]

    def load_records(self) -> None:
        campaign = self.campaign
        named = self.load("character") + self.load("item") + self.load("stock")
        for record in sorted(named, key=lambda each: each.place):
            campaign.put(record)
        for item in campaign.items.values():
            item.fill_in(campaign.rules)
        # The outcomes of house rules refer to stock by id.
        campaign.build_rules()
        timed = self.load("schedule") + self.load("reminder")
        campaign.timed = {each.id: each for each in sorted(timed, key=lambda each: each.id)}
        self.load_jobs(JOBS.c.state.in_(sorted(map(str, OPEN_STATES))))
        for job in campaign.jobs.values():
            if job.order.task not in campaign.rules.tasks_of.get(job.order.skill, ()):
                raise Refusal("an open job's task is not in the rules.")
        links = {link for job in campaign.jobs.values() for link in job.order.after}
        # Whether a condition is secret depends on the job that added it.
        for item in campaign.items.values():
            links.update(
                job for name, job in item.condition_jobs.items() if name in item.conditions
            )
        if earlier := links - campaign.jobs.keys():
            self.load_jobs(JOBS.c.id.in_(among(earlier)))
        for stock in named:
            if isinstance(stock, Stock):
                self.load_public_source(stock)

    def load_public_source(self, stock: Stock) -> None:
        """Load the jobs that brought in some stock, until one is found that isn't secret.

        Stock that jobs added to the list is secret unless one of those jobs is public.
        """
        for number in stock.brought_by:
            self.load_closed(number)
            job = self.campaign.jobs.get(number)
            if job and not is_secret_job(self.campaign, job):
                return

    @intact()
    def load_jobs(self, *where: ColumnElement[bool]) -> None:
        if jobs := self.load("job", *where):
            self.campaign.jobs.update((job.number, job) for job in jobs)
            self.campaign.sort_jobs()

    def load_closed(self, reference: int | str) -> None:
        """Load the jobs with this number or name into the campaign, even if they are closed."""
        if isinstance(reference, str):
            self.load_jobs(JOBS.c.folded_name == fold(reference))
        elif reference not in self.campaign.jobs:
            self.load_jobs(JOBS.c.id == reference)

    def records(self) -> Iterator[Any]:
        campaign = self.campaign
        yield from (
            campaign,
            *campaign.records(),
            *campaign.jobs.values(),
            *campaign.timed.values(),
        )

    def changes(self, events: list[Event]) -> Rows:
        """The rows to write for the campaign as it now is, and for these new events."""
        # Each loaded row is deleted, unless the loop below finds that its record still exists.
        rows: Rows = dict.fromkeys(self.rows)
        problems = Problems()
        for record in self.records():
            address, row = row_of(record)
            if self.rows.get(address) == row:
                del rows[address]
                continue
            rows[address] = row
            if self.rows:
                # Nothing is stored that could not be loaded again, such as a sum past its limit.
                place = [] if record is self.campaign else [place_of(record)]
                with problems.at(*place):
                    record_of(address[0], row)
        problems.refuse_any()
        for number, event in enumerate(events, last_line(self.db) + 1):
            event.number = number
            rows["event", number] = row_of(event)[1]
        return rows


def load_whole(db: Connection) -> Campaign:
    """Load a campaign with all of its jobs, including the closed ones."""
    unit = UnitOfWork(db)
    unit.load_jobs()
    return unit.campaign
