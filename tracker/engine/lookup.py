"""Turns typed names into ids. Everything past this point refers by id."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

from tracker.engine.english import listed, quote
from tracker.engine.errors import Refusal, refusals_at, unknown
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Item, Job, JobState, Status, Stock
from tracker.engine.model.campaign import Ref
from tracker.engine.model.common import CHARACTER, PARTY_NAME
from tracker.engine.values.clock import Context
from tracker.engine.values.fields import ID, NAME, ListOf, changed
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import fold

MOST_NUMBERS_LISTED = 10
MOST_PARTS_LOOKED_UP = 20


class UnknownName(Refusal):
    def __init__(self, what: str, name: str, choices: list[str]) -> None:
        super().__init__(unknown(what, name, choices).problems)
        self.name = name


def is_the_party(typed: object) -> bool:
    return fold(str(typed)).removeprefix("the ") == PARTY_NAME


def number_in(reference: int | str) -> int | None:
    digits = re.fullmatch(r"#?(\d{1,15})", str(reference).strip())
    return int(digits[1]) if digits else None


class JobIndex:
    def __init__(self, jobs: dict[int, Job]) -> None:
        self.jobs = {n: job for n, job in jobs.items() if job.state is not JobState.REMOVED}
        self.by_name: dict[str, list[Job]] = {}
        for job in self.jobs.values():
            self.by_name.setdefault(fold(job.name), []).append(job)

    def find(self, reference: int | str, *, prefer_open: bool = True) -> Job:
        found = self.candidates(reference, prefer_open=prefer_open)
        if not found:
            names = [jobs[0].name for jobs in self.by_name.values()]
            raise UnknownName("job", str(reference), names if number_in(reference) is None else [])
        if len(found) > 1:
            numbers = listed(f"#{job.number}" for job in found[:MOST_NUMBERS_LISTED])
            raise Refusal(
                f"{quote(reference)} could be job {numbers}. Give its number, with the #."
            )
        return found[0]

    def candidates(self, reference: int | str, *, prefer_open: bool) -> list[Job]:
        """The jobs that a reference may mean.

        `#4` is only job 4, but a plain `4` may also be a name.
        """
        by_number = self.jobs.get(number_in(reference) or 0)
        numbered = [by_number] if by_number else []
        if isinstance(reference, int) or (numbered and "#" in reference):
            return numbered
        named = self.by_name.get(fold(reference), [])
        preferred = [job for job in named if job.is_open == prefer_open] or named
        if not prefer_open:
            preferred = [job for job in preferred if job.retried_as not in self.jobs] or preferred
        return list({job.number: job for job in numbered + preferred}.values())


def load_job(game: GameState, reference: int | str) -> None:
    """Load the closed jobs that a reference may mean, and their retries."""
    number = number_in(reference)
    while number is not None:
        game.archive(number)
        job = game.campaign.jobs.get(number)
        number = job.retried_as if job and (job.retried_as or 0) > number else None
    if isinstance(reference, str):
        game.archive(reference)


def find_job(game: GameState, reference: int | str, *, prefer_open: bool = True) -> Job:
    load_job(game, reference)
    return JobIndex(game.campaign.jobs).find(reference, prefer_open=prefer_open)


def open_job(game: GameState, reference: int | str) -> Job:
    job = find_job(game, reference)
    if not job.is_open:
        how = "ended" if job.result else "been cancelled"
        raise Refusal(f"{job.label} has {how}. Duplicate or retry it.")
    return job


def awaited_items(campaign: Campaign) -> dict[str, Item]:
    """By folded name, the items that don't exist and that an open job or a designer waits for."""
    waiting = (job for job in campaign.open_jobs() if not job.rerolling)
    ids = {id for job in waiting for id in (job.order.item, job.order.design)}
    ids.update(id for character in campaign.characters.values() for id in character.stalled)
    found = (campaign.any_item(id) for id in sorted(ids & campaign.inactive.keys()))
    return {fold(item.name): item for item in found if item and item.status is not Status.REMOVED}


def redirect(campaign: Campaign, old: int, new: int) -> None:
    """Make the open jobs and the designers that wait for item `old` wait for item `new`."""
    for job in campaign.jobs_on(old):
        if job.rerolling:
            continue
        keys = (key for key in ("item", "design") if getattr(job.order, key) == old)
        job.order = changed(job.order, **dict.fromkeys(keys, new))
    for character in campaign.characters.values():
        stalled = (new if id == old else id for id in character.stalled)
        character.stalled = tuple(dict.fromkeys(stalled))


class Lookup:
    """Turns typed names into ids.

    An unknown item or stock gets an id too, since a job may name something that it will make.
    """

    def __init__(self, game: GameState) -> None:
        self.game, self.campaign = game, game.campaign
        self.context: Context = changed(self.campaign.context, find=self.find, names=self.names)
        self.spellings: dict[int, str] = {}
        """The name of each item as it was last typed, by the item's id."""

    @cached_property
    def characters(self) -> dict[str, Character]:
        return {fold(each.name): each for each in self.campaign.characters.values()}

    @cached_property
    def items(self) -> dict[str, Item]:
        existing = {fold(each.name): each for each in self.campaign.items.values()}
        return awaited_items(self.campaign) | existing

    @cached_property
    def stock(self) -> dict[str, Stock]:
        # An export gives the id of stock that has been removed.
        gone = {f"#{id}": s for id, s in self.campaign.inactive.items() if isinstance(s, Stock)}
        return gone | {fold(each.name): each for each in self.campaign.stock.values()}

    def names(self, what: str, typed: str) -> list[str]:
        if what == "job":
            # A closed job is loaded only when it is asked for by name.
            parts = typed.split(",")[:MOST_PARTS_LOOKED_UP]
            for first, last in combinations(range(len(parts)), 2):
                self.game.archive(",".join(parts[first : last + 1]).strip())
        return self.campaign.names(what)

    def find(self, what: str, raw: Any) -> int:
        if what == "stock":
            name = NAME.read(raw)
            if fold(name) not in self.stock:
                self.stock[fold(name)] = Stock(name, status=Status.PLANNED, auto_listed=True)
                self.campaign.put(self.stock[fold(name)])
            return self.stock[fold(name)].id
        if what == "job":
            return self.job(raw if type(raw) is int else NAME.read(raw)).number
        if what == "purse" and (raw == PARTY or is_the_party(raw)):
            return PARTY
        if isinstance(raw, dict):
            return self.by_id(what, ID.read(raw.get("id")))
        name = NAME.read(raw)
        return self.item(name).id if what == "item" else self.character(name).id

    def purse(self, reference: Ref, key: str) -> int:
        """The purse that an id or a typed name means. A blank is the party's."""
        with refusals_at(key):
            if isinstance(reference, int):
                return PARTY if reference == PARTY else self.campaign.character(reference).id
            return self.find("purse", reference) if reference.strip() else PARTY

    def by_id(self, what: str, id: int) -> int:
        """Check an id that an export gave in place of a name, and return it."""
        if not isinstance(self.campaign.record(id), Item if what == "item" else Character):
            raise Refusal(f"no {what} has the id {id}. Give a name instead.")
        return id

    def job(self, reference: int | str) -> Job:
        return find_job(self.game, reference)

    def character(self, name: str) -> Character:
        if found := self.characters.get(fold(name)):
            return found
        raise UnknownName("character", name, [each.name for each in self.characters.values()])

    def item(self, name: str) -> Item:
        found = self.items.get(fold(name))
        if found is None or found.status is Status.UNMADE:
            # An unmade item stays with the job that made it, in case its override is reversed.
            unmade = found
            found = Item(name, status=Status.PLANNED)
            self.campaign.put(found)
            self.items[fold(name)] = found
            if unmade:
                redirect(self.campaign, unmade.id, found.id)
        self.spellings[found.id] = name
        return found


def named_or_usual(
    game: GameState, who: str | Sequence[int], usual: list[Character], key: str
) -> list[int]:
    """The ids of the characters that `who` names, or if it is empty, of the `usual` ones.

    `key` is the field that a refusal points at.
    """
    campaign = game.campaign
    with refusals_at(key):
        if isinstance(who, str) and who.strip():
            who = ListOf(CHARACTER, unique=True).read(who, Lookup(game).context)
            if not who:
                raise Refusal("it names nobody. Name at least one character.")
        named = [] if isinstance(who, str) else [campaign.character(id) for id in who]
        chosen = named or usual
        for character in chosen:
            if character.retired:
                raise Refusal(f"{character.name} has retired. Leave them out, or recall them.")
        if not chosen:
            why = (
                "everyone is away" if campaign.usual_party() else "the crew has no public character"
            )
            raise Refusal(f"{why}. Name those who are meant.")
    return [each.id for each in chosen]
