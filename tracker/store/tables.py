"""The tables of format 1. A record's body is the JSON of what an export would hold."""

from typing import NamedTuple

from sqlalchemy import Index
from sqlmodel import Field, SQLModel


class Record(SQLModel, table=True):
    """The campaign's head, a character, an item, a job or a line of the log."""

    __table_args__ = (Index("by_tag", "kind", "tag", "id"), Index("by_key", "kind", "key", "id"))

    kind: str = Field(primary_key=True)
    id: int = Field(primary_key=True)
    tag: str
    """Jobs: open or closed. Log lines: ledger, skill, or none."""
    key: str
    """Jobs: the folded name. Log lines: the job's number."""
    words: str
    """What a search of the log looks through."""
    body: str


class Step(SQLModel, table=True):
    """One action that can be undone."""

    id: int | None = Field(default=None, primary_key=True)
    label: str
    account: str
    undone: bool = Field(default=False, index=True)
    replays: int | None = None
    """For a rewind, the step whose advance it ran again."""
    advanced: bool = False
    auto: bool = False
    until: int | None = None


class Swap(SQLModel, table=True):
    """A record as it is on the other side of a step: undo and redo both exchange the two."""

    __table_args__ = (Index("by_record", "kind", "id"),)

    step: int = Field(primary_key=True, foreign_key="step.id", ondelete="CASCADE")
    kind: str = Field(primary_key=True)
    id: int = Field(primary_key=True)
    tag: str | None
    key: str | None
    words: str | None
    body: str | None
    """None where the record doesn't exist on that side."""


class Journal(SQLModel, table=True):
    """Who did, undid and redid what. It is neither exported nor undone."""

    revision: int | None = Field(default=None, primary_key=True)
    what: str
    account: str
    time: float


class Content(NamedTuple):
    tag: str
    key: str
    words: str
    body: str


Address = tuple[str, int]
Rows = dict[Address, Content | None]

RECORDS, STEPS, SWAPS, JOURNAL = (
    SQLModel.metadata.tables[name] for name in ("record", "step", "swap", "journal")
)
