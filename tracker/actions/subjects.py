"""The records that an open form or menu is about, while other GMs go on changing the campaign."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection

from tracker.actions.opened import Conflict, OpenCampaign, View
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Job, JobState, Named, Timed
from tracker.engine.model.events import Event
from tracker.store import history, queries
from tracker.store.records import TABLE_OF, UnitOfWork, last_line, record_of
from tracker.store.tables import Rows

Record = Named | Job | Timed | Event


def address_of(record: Record) -> tuple[str, int]:
    id = record.number if isinstance(record, Job | Event) else record.id
    return TABLE_OF[type(record)], id


def name_of(record: Record) -> str:
    if isinstance(record, Event):
        return f"Line {record.number} of the log"
    if isinstance(record, Timed):
        return quote(record.text)
    return record.label if isinstance(record, Job) else record.name


def in_play(campaign: Campaign, record: Record) -> Record | None:
    """The campaign's current version of a record, or None if it is gone or is a line of the log."""
    if isinstance(record, Event):
        return None
    if isinstance(record, Job):
        job = campaign.jobs.get(record.number)
        return job if job and job.state is not JobState.REMOVED else None
    if isinstance(record, Timed):
        entry = campaign.timed.get(record.id)
        return entry if type(entry) is type(record) else None
    return campaign.table_of(type(record)).get(record.id)


class Subject(NamedTuple):
    """A record that an open form or menu is about, as the GM saw it at `revision`."""

    record: Record
    revision: int
    field: str = ""
    """The form's field at which to show a refusal if the record is gone.

    Blank for the whole form.
    """
    name: str = ""
    """The record's name as that form's field holds it. Blank if the field holds no name."""

    @classmethod
    def seen(cls, view: View, record: Record, field: str = "", name: str = "") -> "Subject":
        return cls(in_play(view.campaign, record) or record, view.revision, field, name)


def rows_before_later_steps(db: Connection, revision: int) -> Rows:
    """The rows that the steps after a revision have changed, as those steps found them."""
    last = last_line(db)
    shared = queries.last_line_still_there(db, last, revision)
    step = history.step_that_logged(db, shared + 1) if shared < last else None
    return history.before_step(db, step.id) if step else {}


def stored_version(unit: UnitOfWork, subject: Subject, earlier: Rows) -> Record | None:
    """The stored version of the record that a form is about, or None if the record is gone.

    Undo frees ids, so the same id is not enough. The record must also have been there, under the
    name that the GM saw, before any step that the GM has not seen.
    """
    record = subject.record
    address = address_of(record)
    if isinstance(record, Event):
        wanted = queries.LogFilter(first_line=record.number, last_line=record.number)
        lines = queries.events(unit.db, wanted)
        return record if lines and lines[0].revision == record.revision else None
    if isinstance(record, Job):
        unit.load_closed(record.number)
    now = before = in_play(unit.campaign, record)
    if address in earlier:
        row = earlier[address]
        before = record_of(address[0], row) if row else None
    return now if before and name_of(before) == name_of(record) else None


def gone(subject: Subject) -> Refusal:
    how = "fallen due, or been removed" if isinstance(subject.record, Timed) else "been removed"
    cause = f"{name_of(subject.record)} has {how} or undone."
    if not subject.field:
        return Refusal(f"{cause} Nothing of yours was applied.")
    advice = "Choose again." if subject.name else "Clear this row."
    return Refusal(f"{cause} {advice}", subject.field)


def refuse_if_gone(db: Connection, subjects: Iterable[Subject]) -> None:
    revision = history.revision(db)
    if not (stale := [each for each in subjects if each.revision != revision]):
        return
    unit = UnitOfWork(db)
    earlier = {seen: rows_before_later_steps(db, seen) for seen in {s.revision for s in stale}}
    for subject in stale:
        if (now := stored_version(unit, subject, earlier[subject.revision])) is None:
            raise gone(subject)
        if subject.name and subject.name != name_of(now):
            raise Conflict(f"{subject.name} is now called {name_of(now)}.")


class GuardedCampaign(OpenCampaign):
    """An open campaign that refuses every action and preview once one of `subjects` is gone."""

    def __init__(self, opened: OpenCampaign, subjects: Iterable[Subject]) -> None:
        vars(self).update(vars(opened))
        self.subjects = list(subjects)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        with super().transaction(write=write) as db:
            refuse_if_gone(db, self.subjects)
            yield db
