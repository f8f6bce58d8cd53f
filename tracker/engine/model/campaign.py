"""A campaign: its settings and all its records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model.characters import Character, Debt
from tracker.engine.model.common import (
    PARTY_NAME,
    Status,
)
from tracker.engine.model.items import Item, Stock
from tracker.engine.model.jobs import (
    OPEN_STATES,
    PRESETS,
    PRESETS_HELP,
    Job,
)
from tracker.engine.model.schedule import Adventure, Reminder, ScheduleEntry, Timed
from tracker.engine.rules.building import rules_with
from tracker.engine.rules.schema import Rules
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import (
    HOUR,
    MOMENT,
    SHIFT,
    Context,
    Shift,
)
from tracker.engine.values.fields import (
    COUNT,
    NAME,
    NAMES,
    SIGNED,
    SIGNED_CREDITS,
    TOOL,
    WORD,
    Integer,
    ListOf,
    Nested,
    TableOf,
    Word,
    clone,
    declare,
)
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import keyword, match, pick, spoken


class EitherDie(Integer):
    def read(self, raw: Any, context: Context | None = None) -> int:
        if (sides := COUNT.read(raw, context)) not in (20, 100):
            raise Refusal(f"{quote(raw)} is not a skill's die. Use 20 or 100.")
        return sides


Named = Character | Item | Stock
Ref = int | str
"""A record's id, as the screens give it, or its name as it was typed."""
N = TypeVar("N", bound=Named)


def active(what: str, table: dict[int, N], reference: Ref, *place: str) -> N:
    """The record in play that a reference means."""
    if isinstance(reference, str):
        by_name = {each.name: each for each in table.values()}
        return by_name.get(reference) or by_name[pick(what, reference, by_name, *place)]
    if reference not in table:
        raise Refusal(f"that {what} has been removed.", *place)
    return table[reference]


@dataclass
class Campaign:
    name: str = declare(NAME, "", "The campaign's title.")
    clock: int = declare(MOMENT, 8 * HOUR)
    shift: Shift | None = declare(SHIFT, None, "Everyone's working hours. By default 08:00-16:00.")
    credits: int = declare(SIGNED_CREDITS, 0)
    seed: int = declare(SIGNED, None)
    dice: str = declare(Word("auto", "ask"), "auto", "auto rolls for you; ask stops for real dice.")
    next_job: int = declare(Integer(1), 1)
    next_id: int = declare(Integer(1), 1)
    """The id of the next record. All records but jobs share one series of ids."""
    tools: dict[str, int] = declare(
        TableOf(TOOL, COUNT, bare="1"), {}, "Shared tools: welder=1, lathe=2."
    )
    presets: dict[str, str] = declare(PRESETS, {}, PRESETS_HELP)
    not_players: tuple[str, ...] = declare(
        NAMES, (), "Chat handles whose messages are never wishes, such as your own."
    )
    plain_skills: dict[str, int] = declare(TableOf(WORD, EitherDie()), {})
    """The skills that sheets brought in, each with the sides of its die."""
    debts: tuple[Debt, ...] = declare(ListOf(Nested(Debt)), ())
    adventure: Adventure | None = declare(Nested(Adventure), None)
    """The latest adventure, which may be over."""

    calendar: Calendar = field(default_factory=Calendar)
    house_rules: dict[str, Any] = field(default_factory=dict)
    rules: Rules = field(default_factory=lambda: rules_with({}))
    timed: dict[int, Timed] = field(default_factory=dict)
    """The schedule's entries and the reminders, in the order of their ids."""
    characters: dict[int, Character] = field(default_factory=dict)
    items: dict[int, Item] = field(default_factory=dict)
    stock: dict[int, Stock] = field(default_factory=dict)
    inactive: dict[int, Named] = field(default_factory=dict)
    """The characters, items and stock that are removed, or not made."""
    jobs: dict[int, Job] = field(default_factory=dict)
    """In queue order: the open jobs, and only those closed ones that something has asked for."""

    @property
    def context(self) -> Context:
        time, day = self.rules.time, self.shift_of().length
        return Context(
            day,
            time.week,
            time.round,
            self.calendar,
            self.clock,
            self.name_of,
            month=time.month,
            names=self.names,
        )

    @property
    def schedule(self) -> list[ScheduleEntry]:
        return [each for each in self.timed.values() if isinstance(each, ScheduleEntry)]

    @property
    def reminders(self) -> list[Reminder]:
        """The campaign's reminders, the soonest first."""
        found = (each for each in self.timed.values() if isinstance(each, Reminder))
        return sorted(found, key=lambda each: each.at)

    def build_rules(self) -> None:
        """Rebuild `rules`, after a change to the house rules, the shift, the skills or stock names."""
        settings = self.house_rules, self.shift, self.plain_skills
        self.rules = rules_with(*settings)
        if self.rules.unlisted_stock:
            listed = {keyword(each.name): id for id, each in self.stock.items()}
            wanted = self.rules.unlisted_stock.values()
            self.rules = rules_with(
                *settings, {name: listed[name] for name in wanted if name in listed}
            )

    def shift_of(self, character: Character | None = None) -> Shift:
        """A character's working hours; with none, the campaign's."""
        if character and character.shift:
            return character.shift
        return self.shift or self.rules.time.shift

    def holder_of(self, purse: int) -> Campaign | Character:
        """The record whose `credits` are a purse. A removed character's purse is the party's."""
        return self.characters.get(purse) or self

    def purse_in_play(self, purse: int) -> int:
        return purse if purse in self.characters else PARTY

    def purse_name(self, purse: int) -> str:
        return self.name_of(purse) if purse else PARTY_NAME

    def owner_text(self, purse: int) -> str:
        """A purse's owner, for a message: `Ada` or `the party`."""
        return self.name_of(purse) if purse else "the party"

    def purse_text(self, purse: int) -> str:
        return f"{self.name_of(purse)}'s purse" if purse else "the purse"

    def debts_of(self, who: int, to: int) -> list[Debt]:
        """What purse `who` owes purse `to`: in public, in secret, or both."""
        return [each for each in self.debts if (each.who, each.to) == (who, to)]

    def owed(self, who: int, to: int) -> int:
        return sum(each.credits for each in self.debts_of(who, to))

    def dice_of(self, who: int) -> str:
        return self.characters[who].dice or self.dice

    def adventure_under_way(self) -> Adventure | None:
        return self.adventure if self.adventure and self.adventure.end > self.clock else None

    def gone_until(self, who: int) -> int:
        """The end of the adventure that a character is on, or 0 if they are on none."""
        adventure = self.adventure
        if adventure and adventure.end > self.clock and who in adventure.who:
            return adventure.end
        return 0

    def back_at(self, character: Character) -> int:
        """The moment at which a character's absence and adventure are both over; 0 for neither."""
        return max(character.away or 0, self.gone_until(character.id))

    def usual_party(self) -> list[Character]:
        """The public characters who have a player, or else all the public crew."""
        public = [each for each in self.crew() if not each.secret]
        return [each for each in public if each.has_a_player] or public

    def adventurers(self) -> list[Character]:
        """Those who go on an adventure by default: the usual party, but for whoever is away."""
        return [each for each in self.usual_party() if not each.is_away(self.clock)]

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def record(self, id: int) -> Named | None:
        """The character, item or stock that has an id, whatever its status."""
        return (
            self.items.get(id)
            or self.characters.get(id)
            or self.stock.get(id)
            or self.inactive.get(id)
        )

    def any_item(self, id: int) -> Item | None:
        found = self.items.get(id) or self.inactive.get(id)
        return found if isinstance(found, Item) else None

    def records(self) -> Iterator[Named]:
        for table in (self.characters, self.items, self.stock, self.inactive):
            yield from table.values()

    def name_of(self, id: int) -> str:
        if found := self.record(id):
            return found.name
        return spoken(self.rules.unlisted_stock.get(id, ""))

    def names(self, what: str, typed: str = "") -> list[str]:
        """The names of all the tools, jobs, characters, items or stock, as `what` says."""
        if what == "tool":
            return [*self.tools, *(t for each in self.characters.values() for t in each.tools)]
        if what == "job":
            return [job.name for job in self.jobs.values()]
        table = self.table_of({"item": Item, "stock": Stock}.get(what, Character))
        return [each.name for each in table.values()]

    def table_of(self, kind: type[Named]) -> dict[int, Any]:
        if kind is Item:
            return self.items
        return self.stock if kind is Stock else self.characters

    def put(self, record: Named) -> None:
        """Add or replace a record, in the table for its kind and status."""
        table = self.table_of(type(record))
        record.id = record.id or self.new_id()
        if record.status is not Status.ACTIVE:
            table.pop(record.id, None)
            self.inactive[record.id] = record
            return
        self.inactive.pop(record.id, None)
        last = next(reversed(table.values())).place if table else 0
        record.place = record.place or last + 1
        was_absent = record.id not in table
        table[record.id] = record
        if was_absent and record.place <= last:
            ordered = sorted(table.values(), key=lambda each: (each.place, each.id))
            table.clear()
            table.update((each.id, each) for each in ordered)

    def character(self, reference: Ref, *place: str) -> Character:
        return active("character", self.characters, reference, *place)

    def item(self, reference: Ref, *place: str) -> Item:
        return active("item", self.items, reference, *place)

    def stock_line(self, reference: Ref, *place: str) -> Stock:
        return active("stock", self.stock, reference, *place)

    def groups(self) -> dict[str, list[Item]]:
        found: dict[str, list[Item]] = {}
        for item in self.items.values():
            if item.group:
                found.setdefault(item.group, []).append(item)
        return found

    def group(self, name: str, *place: str) -> list[Item]:
        groups = self.groups()
        return groups[pick("group", name, groups, *place)]

    def has_item(self, name: str) -> bool:
        return match(name, (each.name for each in self.items.values())) is not None

    def crew(self) -> list[Character]:
        return [each for each in self.characters.values() if not each.retired]

    def open_jobs(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.state in OPEN_STATES]

    def jobs_of(self, who: int) -> list[Job]:
        return [job for job in self.open_jobs() if job.order.who == who]

    def routines_of(self, who: int) -> list[Job]:
        return [job for job in self.jobs_of(who) if job.order.routine]

    def jobs_with(self, who: int) -> list[Job]:
        """The open jobs that someone works on, helps on or teaches."""
        return [job for job in self.open_jobs() if who in job.order.people]

    def jobs_on(self, item: int) -> list[Job]:
        """The open jobs that work on an item, make it or build from it."""
        return [job for job in self.open_jobs() if item in (job.order.item, job.order.design)]

    def sort_jobs(self) -> None:
        ordered = sorted(self.jobs.values(), key=lambda job: (job.place, job.number))
        self.jobs = {job.number: job for job in ordered}

    def copy(self, jobs: Iterable[Job] | None = None) -> Campaign:
        """A campaign to simulate on: whole, or with only these jobs and what they refer to."""
        copy = clone(self) if jobs is None else self.narrowed_to(jobs)
        copy.timed = dict(copy.timed)
        copy.stock = {id: clone(each) for id, each in copy.stock.items()}
        copy.characters = {id: clone(each) for id, each in copy.characters.items()}
        copy.items = {id: clone(each) for id, each in copy.items.items()}
        copy.inactive = {id: clone(each) for id, each in copy.inactive.items()}
        copy.jobs = {number: clone(job) for number, job in copy.jobs.items()}
        for job in copy.jobs.values():
            if job.stretch:
                job.stretch = clone(job.stretch)
        return copy

    def narrowed_to(self, jobs: Iterable[Job]) -> Campaign:
        """A campaign with only these jobs and what they refer to, which shares this one's records."""
        given = {job.number: job for job in jobs}
        ids = {id for entry in self.schedule for id in entry.people}
        links: set[int] = set()
        for job in given.values():
            order = job.order
            ids.update(order.people, (order.patient, order.item, order.design, order.purse))
            links.update(order.after)
        narrow = clone(self)
        narrow.jobs = given | {
            n: self.jobs[n] for n in sorted(links - given.keys()) if n in self.jobs
        }
        narrow.characters = {id: each for id, each in self.characters.items() if id in ids}
        narrow.items = {id: each for id, each in self.items.items() if id in ids}
        narrow.inactive = {id: each for id, each in self.inactive.items() if id in ids}
        return narrow
