"""Which jobs and lines of the log the players may know of, through renames and removals."""

import csv
from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine.events import Event
from tracker.engine.model import Campaign, Character, Item, Job
from tracker.engine.names import fold

CLOSING = ("ended", "cancelled")


class Identity(NamedTuple):
    """A character or an item as it is today, or as it was when it was removed."""

    name: str
    secret: bool = False


class Cast(dict[str, Identity]):
    """What each name stood for at one point of the log."""

    def __init__(self, records: Iterable[Character | Item]) -> None:
        # A name that both a secret record and an open one once had is taken as the secret one's.
        every = sorted(records, key=lambda record: record.secret)
        for record in every:
            self.update(
                dict.fromkeys(map(fold, record.formerly), Identity(record.name, record.secret))
            )
        self.update((fold(each.name), Identity(each.name, each.secret)) for each in every)

    def of(self, name: str) -> Identity:
        return self.get(fold(name), Identity(name))

    def step_back(self, event: Event, name: str) -> None:
        if event.kind == "removed":
            self[fold(name)] = Identity(name, event.secret)
        for change in event.changes if event.kind == "edited" else ():
            if change.what == "name":
                self[fold(change.before)] = self.of(change.after)


class Seen(NamedTuple):
    """Today's names for the worker and the item of a job or a line."""

    who: str
    item: str


def listed_in(text: str) -> list[str]:
    """The parts of a list, as a change in the log shows it."""
    return next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])


class Secrecy:
    """Reads the log backwards. What is secret now, or was secret at the time, stays unseen."""

    def __init__(self, campaign: Campaign, log: list[Event]) -> None:
        self.campaign = campaign
        self.people, self.things = Cast(campaign.characters.values()), Cast(campaign.items.values())
        self.jobs: dict[int, Seen | None] = {}
        self.covert_conditions: dict[tuple[str, str], bool] = {}
        """For an item and a condition: whether a secret job was the last to bring it about."""
        self.foresee_products()
        for job in campaign.open_jobs():
            self.jobs[job.number] = self.seen(job)
        lines = [(event, self.step_back(event)) for event in reversed(log)]
        for job in campaign.jobs.values():
            if job.number not in self.jobs:
                self.jobs[job.number] = self.seen(job)
        self.lines = [
            (event, seen)
            for event, seen in reversed(lines)
            if seen and (event.job is None or self.jobs.get(event.job))
        ]

    def covert(self, job: Job) -> bool:
        return job.secret or self.people.of(job.who).secret

    def foresee_products(self) -> None:
        """An item that only secret jobs set out to make is secret before it exists."""
        makers = filter(self.campaign.makes_its_item, self.campaign.jobs.values())
        for job in sorted(makers, key=self.covert):
            self.things.setdefault(fold(job.item), Identity(job.item, self.covert(job)))

    def seen(self, record: Job | Event) -> Seen | None:
        who, item = self.people.of(record.who), self.things.of(record.item)
        return None if record.secret or who.secret or item.secret else Seen(who.name, item.name)

    def step_back(self, event: Event) -> Seen | None:
        seen, job = self.seen(event), self.campaign.jobs.get(event.job or 0)
        if job and event.kind in CLOSING:
            self.jobs.setdefault(job.number, None if job.secret else seen)
        for change in event.changes:
            if change.what == "conditions":
                for gained in set(listed_in(change.after)) - set(listed_in(change.before)):
                    key = self.things.of(event.item).name, fold(gained)
                    self.covert_conditions.setdefault(key, job is not None and self.covert(job))
        if event.about == "character":
            self.people.step_back(event, event.who)
        elif event.about == "item":
            self.things.step_back(event, event.item)
        return seen
