"""Writes a campaign as plain tables."""

from collections.abc import Iterable
from typing import Any

from tracker.engine.document.sections import FORMAT, NAMED, TIMED, Tables
from tracker.engine.lookup import is_the_party
from tracker.engine.model import (
    Campaign,
    Debt,
    Job,
    Order,
    Status,
    Stock,
)
from tracker.engine.model.common import PARTY_NAME, PURSE
from tracker.engine.model.events import Event, Request
from tracker.engine.values import fields
from tracker.engine.values.fields import Kind, ListOf, Reference, TableOf
from tracker.engine.values.goods import PARTY


def write_head(campaign: Campaign) -> Tables:
    """The campaign's own values, its calendar and its house rules."""
    head = {
        "campaign": fields.write(campaign),
        "calendar": fields.write(campaign.calendar),
        "rules": campaign.house_rules,
    }
    return {name: section for name, section in head.items() if section}


def write_job(job: Job) -> Tables:
    return fields.write(job.order) | fields.write(job)


def write_document(
    campaign: Campaign, log: Iterable[Event], requests: Iterable[Request] = ()
) -> Tables:
    """A campaign, its log and its open requests as a file's tables.

    `campaign.jobs` must hold the closed jobs too.
    """

    def named(kind: Kind, written: Any) -> Any:
        if isinstance(kind, ListOf):
            return [named(kind.each, each) for each in written]
        if isinstance(kind, TableOf):
            return {named(kind.key, key): each for key, each in written.items()}
        if kind is PURSE and written == PARTY:
            return PARTY_NAME
        if not isinstance(kind, Reference) or kind.what == "job":
            return written
        found = campaign.record(int(written))
        if found is None:
            return written
        if found.status is Status.ACTIVE and not (kind is PURSE and is_the_party(found.name)):
            return found.name
        return f"#{found.id}" if isinstance(found, Stock) else {"id": found.id, "name": found.name}

    def with_names(cls: type, table: Tables) -> Tables:
        known = fields.editable(cls)
        return {k: named(known[k].kind, v) if k in known else v for k, v in table.items()}

    records = sorted(campaign.records(), key=lambda each: (not each.place, each.place, each.id))
    every = (*campaign.timed.values(), *records)
    lists = {
        **{
            section: [with_names(cls, fields.write(each)) for each in every if type(each) is cls]
            for section, cls in (*TIMED.items(), *NAMED.items())
        },
        "jobs": [with_names(Order, write_job(job)) for job in campaign.jobs.values()],
        "requests": [fields.write(request) for request in requests],
        "log": [fields.write(event) for event in log],
    }
    head = write_head(campaign)
    if campaign.debts:
        head["campaign"]["debts"] = [with_names(Debt, fields.write(d)) for d in campaign.debts]
    return {
        "format": FORMAT,
        **head,
        **{k: rows for k, rows in lists.items() if rows},
    }
