"""Reads a campaign from plain tables, and reports all their problems at once."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from tracker.engine import normalise
from tracker.engine.document.sections import (
    NAMED,
    TIMED,
    Tables,
    sections_of,
)
from tracker.engine.english import quote
from tracker.engine.errors import Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.lookup import JobIndex, Lookup, UnknownName, awaited_items, load_job, redirect
from tracker.engine.model import (
    Campaign,
    Character,
    Item,
    Job,
    JobState,
    Named,
    Order,
    Reminder,
    Status,
    Stock,
)
from tracker.engine.model.events import About, Event, EventKind, Request
from tracker.engine.repairs import new_order, with_assumed_values
from tracker.engine.resolution import work
from tracker.engine.resolution.effects import validate_effect
from tracker.engine.rules.building import tidy_house_rules
from tracker.engine.validation.campaign import place_of
from tracker.engine.validation.schedule import valid_entry
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import DEFAULT_CONTEXT, Context
from tracker.engine.values.fields import REQUEST_WORDS, changed
from tracker.engine.values.goods import PARTY, Goods
from tracker.engine.values.names import fold, keyword
from tracker.engine.values.reasons import Why, because

OWN_KEYS = "Take out the keys from number on."
JOB_KEYS = fields.declared(Order) | fields.declared(Job)

R = TypeVar("R")


def read_head(tables: Tables, problems: Problems) -> Campaign:
    calendar = Calendar()
    house_rules = {}
    campaign = Campaign()
    with problems.at("calendar"):
        given = fields.read(Calendar, tables.get("calendar", {}), DEFAULT_CONTEXT)
        given.normalise()
        calendar = given
    with problems.at("rules"):
        house_rules = tidy_house_rules(tables["rules"]) if "rules" in tables else {}
    with problems.at("campaign"):
        campaign = fields.read(
            Campaign, tables.get("campaign", {}), Context(calendar=calendar, in_file=True)
        )
    campaign.calendar, campaign.house_rules = calendar, house_rules
    campaign.build_rules()
    return campaign


def without_debts(tables: Tables) -> Tables:
    """The tables without the campaign's debts, which can be read only once the characters are."""
    return {**tables, "campaign": without_key(tables.get("campaign", {}), "debts")}


def without_key(row: Any, unwanted: str) -> Any:
    if not isinstance(row, Mapping):
        return row
    return {key: value for key, value in row.items() if keyword(key) != unwanted}


def read_job(raw: Any, context: Context) -> Job:
    values = fields.read_values(JOB_KEYS, raw, context, fields.required(Order))
    progress = {key: values.pop(key) for key in values.keys() & fields.declared(Job).keys()}
    return Job(Order(**values), **progress)


def read_document(document: Tables) -> GameState:
    """The campaign in a file's tables, with its log as the game's events.

    A refusal lists every problem.
    """
    return read_with_requests(document)[0]


def read_with_requests(document: Tables) -> tuple[GameState, list[Request]]:
    """The campaign in a file's tables, and the players' requests that wait for an answer."""
    problems = Problems()
    tables = sections_of(document, problems)
    campaign = read_head(without_debts(tables), problems)
    game = GameState(campaign)
    if campaign.seed is None:
        campaign.seed = secrets.randbelow(fields.LARGEST_NUMBER)
    reader = FileReader(game, tables, problems)
    reader.read_records()
    # The seed and the held tools were not yet there when the game was made.
    log = game.events
    game = GameState(campaign)
    game.events = log
    work.reconcile(game)
    log_opening_balances(game)
    return game, list(reader.requests.values())


def log_opening_balances(game: GameState) -> None:
    """Log whatever the file's events leave unexplained of each purse and of each stock's count."""
    campaign = game.campaign
    logged = Counter[int]()
    reason = because(Why.FILE_ADJUSTMENT if game.events else Why.OPENING_BALANCE)
    details: dict[str, Any] = {"reason": reason, "correction": True, "by_gm": True}
    for event in game.events:
        for change in event.stock:
            logged[change.id] += change.count
    ledger = Counter[int]()
    for event in game.events:
        ledger[campaign.purse_in_play(event.purse)] += event.credits
    for purse in (PARTY, *campaign.characters):
        if unexplained := campaign.holder_of(purse).credits - ledger[purse]:
            moved = game.transfer(Goods(unexplained, purse=purse))
            game.log(EventKind.PURSE, About.CAMPAIGN, moved, **details)
    for stock in campaign.stock.values():
        if unexplained := stock.count - logged[stock.id]:
            moved = game.transfer(Goods(0, {stock.id: unexplained}))
            game.log(EventKind.EDITED, stock, moved, **details)


def value_in(row: Any, wanted: str) -> Any:
    pairs = row.items() if isinstance(row, Mapping) else ()
    return next((value for key, value in pairs if keyword(key) == wanted), "")


class SheetRow(dict[str, Any]):
    """A record from a spreadsheet. Its problems are told by its row's number."""

    def __init__(self, cells: Tables, number: int) -> None:
        super().__init__(cells)
        self.number = number


def place_of_row(section: str, row: Any, position: int) -> str:
    if isinstance(row, SheetRow):
        return f"row {row.number}"
    name = str(value_in(row, "name") or value_in(row, "text")).strip()
    return f"{section.removesuffix('s')} {quote(name) if name else position}"


class FileReader(Lookup):
    """Adds a file's records to a campaign.

    With `adding`, the campaign is already in play, so the file's ids and its jobs' progress are not
    taken.
    """

    def __init__(
        self, game: GameState, tables: Tables, problems: Problems, *, adding: bool = False
    ) -> None:
        super().__init__(game)
        self.context.in_file = True
        self.tables, self.problems, self.adding = tables, problems, adding
        self.unread: set[str] = set()
        """The names in the records that were refused.

        A reference to one is not reported as well.
        """
        self.positions: dict[str, int] = {}
        """The position of each record in the file, so that problems are reported in that order."""
        self.links: list[int | str] = []
        """Each job that an `after` names, as given.

        It is looked up later, as it may be further down.
        """
        self.requests: dict[str, Request] = {}
        self.repair_uses: list[tuple[Item, Any]] = []
        """Each item's `repair_uses` as given. They can be read only once the stock is."""

    @cached_property
    def job_names(self) -> list[str]:
        rows = self.tables.get("jobs")
        if not isinstance(rows, list):
            return []
        names = (str(value_in(row, "name")) for row in rows)
        return [" ".join(name.split()) for name in names if "," in name]

    def names(self, what: str, typed: str) -> list[str]:
        return super().names(what, typed) + (self.job_names if what == "job" else [])

    def find(self, what: str, raw: Any) -> int:
        if what == "job":
            self.links.append(raw if type(raw) is int else fields.NAME.read(raw))
            return len(self.links) - 1
        try:
            return super().find(what, raw)
        except UnknownName as error:
            if fold(error.name) not in self.unread:
                raise
            return 0

    def rows(self, section: str, read: Callable[[Any], R]) -> Iterator[R]:
        rows = self.tables.get(section, [])
        if not isinstance(rows, list):
            cause = f"it must be a list of tables. Write [[{section}]] above each one."
            self.problems.add(cause, section)
            return
        for position, row in enumerate(rows, 1):
            name = str(value_in(row, "name") or value_in(row, "text")).strip()
            place = place_of_row(section, row, position)
            self.positions.setdefault(place, len(self.positions) + 1)
            try:
                yield read(row)
            except Refusal as refusal:
                self.unread |= {fold(name), fold(str(value_in(row, "item")))}
                self.problems.add(refusal.problems, place)

    def records(self, section: str, cls: type[R]) -> list[R]:
        return list(self.rows(section, lambda row: fields.read(cls, row, self.context)))

    def read_records(self) -> tuple[list[Named], list[Job]]:
        campaign, problems = self.campaign, self.problems
        self.reserve_ids()
        awaited = awaited_items(campaign)
        characters = self.put_all(self.records("characters", Character), campaign.characters)
        items = self.put_all(list(self.rows("items", self.read_item)), campaign.items)
        stock = self.put_all(self.records("stock", Stock), campaign.stock)
        self.read_repair_uses()
        for item in items:
            if planned := awaited.get(fold(item.name)):
                redirect(campaign, planned.id, item.id)
        if not self.adding:
            self.read_state_of_play(items)
        jobs = list(self.rows("jobs", self.read_job))
        self.add_jobs(jobs)
        problems.sort(key=lambda each: self.positions.get(each.place[0] if each.place else "", 0))
        problems.refuse_any()
        return [*characters, *items, *stock], jobs

    def read_state_of_play(self, items: list[Item]) -> None:
        """Read what only a whole campaign's file has: planned items, debts, the log and the like."""
        planned = {fold(each.name): each for each in items if each.status is Status.PLANNED}
        self.items = planned | self.items
        self.read_debts()
        self.read_timed()
        self.game.events = self.records("log", Event)
        for request in self.rows("requests", self.read_request):
            self.requests[request.key] = request

    def add_jobs(self, jobs: list[Job]) -> None:
        """Queue the file's jobs, and check them together with all its records."""
        campaign, problems = self.campaign, self.problems
        # A job with a number comes from an export, so it was admitted once and may since be blocked.
        entered = {id(job) for job in jobs if not job.number}
        self.enqueue(jobs)
        self.link(jobs)
        self.check_own_records()
        valid = normalise.normalise(self, problems)
        numbers = {job.number for job in valid}
        # A job that was refused may have been meant to make its item.
        refused = (job for job in jobs if job.is_open and job.number not in numbers)
        self.unread |= {fold(campaign.name_of(job.order.item) or job.name) for job in refused}
        excused = (id for id, each in campaign.inactive.items() if fold(each.name) in self.unread)
        normalise.admit(campaign, (job for job in valid if id(job) in entered), problems, excused)

    def read_item(self, row: Any) -> Item:
        item = fields.read(Item, without_key(row, "repair_uses"), self.context)
        if given := value_in(row, "repair_uses"):
            self.repair_uses.append((item, given))
        return item

    def read_repair_uses(self) -> None:
        for item, given in self.repair_uses:
            with self.problems.at(place_of(item)):
                read = fields.revised(item, {"repair_uses": given}, self.context)
                item.repair_uses = read.repair_uses

    def read_request(self, row: Any) -> Request:
        """A player's request from a file, held to the same limits as one from the inbox."""
        request = fields.read(Request, row, self.context)
        with refusals_at("line"):
            line = REQUEST_WORDS.read(request.line)
        with refusals_at("account"):
            account = fields.NAME.read(request.account)
        if request.key in self.requests:
            raise Refusal("another request has that key. Give each its own.", "key")
        return replace(request, line=line, account=account)

    def read_debts(self) -> None:
        if given := value_in(self.tables.get("campaign"), "debts"):
            with self.problems.at("campaign"):
                head = fields.read(Campaign, {"debts": given}, self.context)
                self.campaign.debts = head.debts

    def read_timed(self) -> None:
        campaign = self.campaign
        for section, cls in TIMED.items():
            for entry in self.records(section, cls):
                with self.problems.at(place_of(entry)):
                    if entry.id in campaign.timed or campaign.record(entry.id):
                        raise Refusal(f"another record has the id {entry.id}. Take it out.", "id")
                    # An export may hold what is due at its very clock, and a late reminder is of use.
                    due = bool(entry.id) and entry.at >= campaign.clock
                    late = cls is Reminder and entry.every is None
                    valid = valid_entry(campaign, entry, may_be_due=due or late)
                    valid.id = valid.id or campaign.new_id()
                    campaign.timed[valid.id] = valid
        campaign.timed = dict(sorted(campaign.timed.items()))

    def reserve_ids(self) -> None:
        """Move the campaign's next id past every id that the file gives."""
        if self.adding:
            return
        for section in (*NAMED, *TIMED):
            rows = self.tables.get(section)
            if not isinstance(rows, list):
                continue
            for row in rows:
                with suppress(Refusal):
                    given = fields.ID.read(value_in(row, "id"))
                    self.campaign.next_id = max(self.campaign.next_id, given + 1)

    def put_all(self, new: list[Any], existing: Mapping[int, Named]) -> list[Any]:
        campaign = self.campaign
        taken = {fold(each.name) for each in existing.values()}
        for place, record in enumerate(new, 1):
            if self.adding:
                record.id, record.status = 0, Status.ACTIVE
            elif record.status is not Status.PLANNED:
                record.place = place
            if campaign.record(record.id):
                cause = f"another record has the id {record.id}. Take out this key."
                self.problems.add(cause, place_of(record), "id")
            elif record.status is Status.ACTIVE and fold(record.name) in taken:
                self.problems.add(
                    "another has that name. Give each its own.", place_of(record), "name"
                )
            else:
                if record.status is Status.ACTIVE:
                    taken.add(fold(record.name))
                campaign.put(record)
        return new

    def read_job(self, row: Any) -> Job:
        if self.adding:
            return Job(new_order(self, row))
        job = read_job(row, self.context)
        # A job with a number comes from an export, and has all that it assumed.
        if not job.number:
            job.order = with_assumed_values(self.campaign, job.order, row)
        return job

    def enqueue(self, jobs: list[Job]) -> None:
        """Give the jobs their places, and a number to each that has none."""
        campaign = self.campaign
        campaign.next_job = max([campaign.next_job, *(job.number + 1 for job in jobs)])
        for place, job in enumerate(jobs, campaign.next_job if self.adding else 1):
            if not job.number:
                job.number = campaign.next_job
                campaign.next_job += 1
            if campaign.jobs.setdefault(job.number, job) is not job:
                cause = f"another job has the number {job.number}. Take out this key."
                self.problems.add(cause, place_of(job), "number")
            job.place = place
        if max(campaign.next_job, campaign.next_id) > fields.LARGEST_NUMBER:
            self.problems.add(f"their numbers must stay below {fields.LARGEST_NUMBER:,}.", "jobs")

    def link(self, jobs: list[Job]) -> None:
        for reference in set(self.links):
            load_job(self.game, reference)
        index = JobIndex(self.campaign.jobs)
        for job in jobs:
            if not job.order.after:
                continue
            numbers = []
            for reference in (self.links[position] for position in job.order.after):
                try:
                    # A closed job may have come after one that was removed since.
                    kept = not job.is_open and isinstance(reference, int)
                    numbers.append(reference if kept else index.find(reference).number)
                except Refusal as refusal:
                    if fold(str(reference)) not in self.unread:
                        self.problems.add(refusal.problems, place_of(job), "after")
            job.order = changed(job.order, after=tuple(dict.fromkeys(numbers)))

    def check_own_records(self) -> None:
        """Report the jobs whose progress a hand edit has made impossible.

        References from the log to records that the file lacks are cleared.
        """
        campaign = self.campaign
        busy = set[int]()
        for job in campaign.jobs.values():
            holds_worker = job.state is JobState.WORKING and not job.at_once
            double_booked = holds_worker and not busy.isdisjoint(job.order.people)
            if double_booked or (job.holding and not holds_worker) or contradicts_itself(job):
                cause = f"{quote(job.state)} doesn't fit the job's progress. {OWN_KEYS}"
                self.problems.add(cause, place_of(job), "state")
            if holds_worker:
                busy.update(job.order.people)
            if not job.result:
                continue
            for effects in (*job.undo.values(), *job.redo.values()):
                with self.problems.at(place_of(job), "undo"):
                    for effect in effects:
                        validate_effect(effect, job)
        for character in campaign.characters.values():
            character.stalled = tuple(id for id in character.stalled if campaign.any_item(id))
        for event in self.game.events:
            self.clear_missing_references(event)

    def clear_missing_references(self, event: Event) -> None:
        """Clear an event's ids of records that the file lacks, and hide the event from players."""
        campaign = self.campaign
        ids = (event.who, event.item, event.purse, event.other_purse)
        if not all(campaign.record(id) for id in ids if id):
            event.secret = True
        if event.job and event.job not in campaign.jobs:
            event.secret = True
            event.job = 0
        if not isinstance(campaign.record(event.who), Character):
            event.who = 0
        if not isinstance(campaign.record(event.purse), Character):
            event.purse = PARTY
        if not campaign.any_item(event.item):
            event.item = 0


def contradicts_itself(job: Job) -> bool:
    stretch = job.stretch
    has_result = bool(job.result) and job.ended is not None
    awaits_die = stretch is not None and not stretch.options
    if (job.state is JobState.ENDED or job.rerolling) != has_result:
        return True
    if (job.asking == work.DIE) != awaits_die or (job.rerolling and not job.last_rolls):
        return True
    if not job.asking:
        # Only a question keeps a check at the table open.
        return job.at_once and job.is_open
    return stretch is None or not job.is_open or not (awaits_die or stretch.rolls)
