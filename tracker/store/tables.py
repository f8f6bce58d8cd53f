"""The SQLite tables. A record's fields that have no column are JSON in its `data` column."""

from typing import Any

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel


class Table(SQLModel):
    # Rows are never validated as models, and building the validators would slow each start.
    model_config = SQLModel.model_config.copy()
    model_config["defer_build"] = True


class CampaignRow(Table, table=True):
    __tablename__ = "campaign"

    id: int = Field(primary_key=True)
    data: str


class CharacterRow(Table, table=True):
    __tablename__ = "character"

    id: int = Field(primary_key=True)
    name: str
    status: str = "active"
    place: int
    data: str


class ItemRow(Table, table=True):
    __tablename__ = "item"

    id: int = Field(primary_key=True)
    name: str
    status: str = "active"
    crafted_by: int | None = Field(default=None, foreign_key="character.id")
    place: int
    data: str


class StockRow(Table, table=True):
    __tablename__ = "stock"

    id: int = Field(primary_key=True)
    name: str
    status: str = "active"
    count: int = 0
    place: int
    data: str


class JobRow(Table, table=True):
    __tablename__ = "job"

    id: int = Field(primary_key=True)
    name: str
    folded_name: str = Field(index=True)
    state: str = Field(default="queued", index=True)
    who: int = Field(foreign_key="character.id", index=True)
    item: int | None = Field(default=None, foreign_key="item.id", index=True)
    design: int | None = Field(default=None, foreign_key="item.id", index=True)
    closed_s: int | None = Field(default=None, index=True)
    """When the job was closed, or None if it is open. The players' view sorts by this."""
    place: int
    data: str


class ScheduleRow(Table, table=True):
    __tablename__ = "schedule"

    id: int = Field(primary_key=True)
    text: str
    data: str


class ReminderRow(Table, table=True):
    __tablename__ = "reminder"

    id: int = Field(primary_key=True)
    text: str
    data: str


class EventRow(Table, table=True):
    """A line of the log."""

    __tablename__ = "event"
    __table_args__ = (
        Index("ledger", "id", sqlite_where=text("credits != 0")),
        Index("by_purse", "purse", sqlite_where=text("purse IS NOT NULL")),
        Index("by_who_name", "folded_who", "who", sqlite_where=text("folded_who IS NOT NULL")),
        Index("by_item_name", "folded_item", "item", sqlite_where=text("folded_item IS NOT NULL")),
    )

    id: int = Field(primary_key=True)
    at_s: int = Field(index=True)
    kind: str = Field(index=True)
    job: int | None = Field(default=None, foreign_key="job.id", index=True)
    who: int | None = Field(default=None, foreign_key="character.id", index=True)
    item: int | None = Field(default=None, foreign_key="item.id", index=True)
    credits: int = 0
    purse: int | None = Field(default=None, foreign_key="character.id")
    """The character whose purse the credits went to or came from, or None for the party."""
    revision: int
    folded_who: str | None = None
    folded_item: str | None = None
    """The character's and the item's names when the line was logged, case-folded for search."""
    words: str
    """The line's text, case-folded, which a search of the log looks through."""
    data: str


class EventStockRow(Table, table=True):
    """Links a kind of stock to a line of the log that mentions it, to find such lines quickly.

    The triggers in `STOCK_INDEX` keep this table up to date, so undo and restore can ignore it.
    """

    __tablename__ = "event_stock"
    __table_args__ = ({"sqlite_with_rowid": False},)

    stock: int = Field(primary_key=True)
    event: int = Field(primary_key=True)


INDEX_LINE = """INSERT INTO event_stock SELECT DISTINCT json_extract(value, '$.id'), new.id
    FROM json_each(new.data, '$.stock');"""
UNINDEX_LINE = """DELETE FROM event_stock WHERE event = old.id AND stock IN
    (SELECT json_extract(value, '$.id') FROM json_each(old.data, '$.stock'));"""
STOCK_INDEX = (
    f"CREATE TRIGGER line_added AFTER INSERT ON event BEGIN {INDEX_LINE} END",
    f"CREATE TRIGGER line_changed AFTER UPDATE ON event BEGIN {UNINDEX_LINE} {INDEX_LINE} END",
    f"CREATE TRIGGER line_removed AFTER DELETE ON event BEGIN {UNINDEX_LINE} END",
)


class RequestRow(Table, table=True):
    """A player's request, as it was taken from the inbox. Undo leaves it alone."""

    __tablename__ = "request"

    number: int | None = Field(default=None, primary_key=True)
    key: str = Field(unique=True)
    account: str
    name: str
    line: str


class Step(Table, table=True):
    """One action that can be undone."""

    id: int | None = Field(default=None, primary_key=True)
    label: str
    account: str
    undone: bool = Field(default=False, index=True)
    replays: int | None = None
    """If this step is a rewind, the id of the step whose advance it ran again."""
    advanced: bool = False
    auto: bool = False
    until: int | None = None


class UndoRow(Table, table=True):
    """A saved copy of a row: as it was before a step, or after the step once that is undone."""

    __tablename__ = "undo_row"
    __table_args__ = (Index("undo_by_row", "table_name", "id"),)

    step: int = Field(primary_key=True, foreign_key="step.id", ondelete="CASCADE")
    table_name: str = Field(primary_key=True)
    id: int = Field(primary_key=True)
    row: str | None
    """The saved row as JSON, or None if the row did not exist."""


class Journal(Table, table=True):
    """A note of who did, undid or redid an action. The journal is never exported or undone."""

    revision: int | None = Field(default=None, primary_key=True)
    what: str
    account: str
    time: float


Address = tuple[str, int]
Row = dict[str, Any]
Rows = dict[Address, Row | None]

METADATA = SQLModel.metadata
TABLES = METADATA.tables
RECORD_TABLES = ("campaign", "character", "item", "stock", "job", "schedule", "reminder", "event")
"""The tables of a campaign's records, each listed after the tables that it refers to."""
JOBS, EVENTS, STEPS, UNDO_ROWS, JOURNAL = (
    TABLES[name] for name in ("job", "event", "step", "undo_row", "journal")
)
