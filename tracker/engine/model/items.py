"""What the crew owns: items, with their faults, and stock."""

from __future__ import annotations

from dataclasses import dataclass

from tracker.engine.model.common import (
    CHARACTER,
    GM_NOTE_HELP,
    NOTE_HELP,
    SECRET_HELP,
    STOCK,
    UNSET,
    Status,
)
from tracker.engine.rules.schema import SIZES, Rules
from tracker.engine.values.amounts import JOB_TIME, Amount
from tracker.engine.values.clock import (
    scale_down,
)
from tracker.engine.values.fields import (
    COUNT,
    CREDITS,
    FLAG,
    ID,
    NAME,
    NAMES,
    NOTE,
    SIGNED,
    TOTAL,
    WORD,
    Choice,
    Integer,
    ListOf,
    Nested,
    TableOf,
    Word,
    declare,
)


@dataclass
class Fault:
    what: str = declare(NAME, "fault", "What is wrong.")
    hidden: bool = declare(FLAG, True, "Whether the players are yet to find it.")
    job: int | None = declare(COUNT, None)
    job_name: str = declare(NAME, "")

    def describe(self, own_job: int = 0) -> str:
        """The fault as text: what it is, its job unless that is `own_job`, and if it is hidden."""
        cause = f" from #{self.job} {self.job_name}" if self.job and self.job != own_job else ""
        return f"{self.what}{cause} ({'hidden' if self.hidden else 'known'})"


FAULTS = ListOf(Nested(Fault))


@dataclass
class Modification:
    name: str = declare(NAME)
    job: int = declare(ID, 0)


@dataclass
class Item:
    name: str = declare(NAME, help="A name that no other item has.")
    kind: str = declare(WORD, "item", 'Any word. A "design" can be built from.')
    group: str = declare(NAME, "", "What it is part of, such as a ship.")
    hp: int = declare(COUNT, UNSET, "Hit points now. By default the maximum.")
    max_hp: int = declare(Integer(1), UNSET, "Hit points when intact. By default 100.")
    value: int | None = declare(
        CREDITS, None, "In credits. It sets the parts for Engineering repairs."
    )
    repair_time: Amount | None = declare(
        JOB_TIME, None, "The working time that a repair assumes: 6h, or 2d for two shifts."
    )
    repair_uses: dict[int, int] = declare(
        TableOf(STOCK, Integer(1), bare="1"), {}, "The stock that a repair assumes: parts=2."
    )
    level: int = declare(COUNT, UNSET, "Raises some Engineering DCs.")
    size: str = declare(Word(*SIZES), "", "Changes the HP that Engineering restores.")
    tech_level: int | None = declare(COUNT, None, "Mechanics is harder for a worker below it.")
    conditions: tuple[str, ...] = declare(NAMES, (), "Such as stalling, armed or sensors.")
    quality: int = declare(Integer(1), UNSET, "Doubled by a critical.")
    crafted_by: int = declare(CHARACTER, 0, "Its maker repairs it faster with Engineering.")
    notice_dc: int | None = declare(SIGNED, None, "The DC to notice it, if it is a hidden trap.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    id: int = declare(ID, 0)
    status: Status = declare(Choice(Status), Status.ACTIVE)
    built_from: int = declare(ID, 0)
    condition_jobs: dict[str, int] = declare(TableOf(NAME, ID), {})
    """The job that added each condition, in case that job is secret."""
    modifications: tuple[Modification, ...] = declare(ListOf(Nested(Modification)), ())
    faults: tuple[Fault, ...] = declare(FAULTS, ())
    place: int = 0

    def fill_in(self, rules: Rules) -> Item:
        """Set the item's unstated values to the rules' usual ones, and return the item."""
        usual = rules.items
        if self.max_hp == UNSET:
            self.max_hp = usual.hp
        if self.hp == UNSET:
            self.hp = self.max_hp
        if self.level == UNSET:
            self.level = usual.level
        if self.quality == UNSET:
            self.quality = usual.quality
        self.size = self.size or usual.size
        return self

    @property
    def has_known_fault(self) -> bool:
        return any(not fault.hidden for fault in self.faults)

    def is_out_of_action(self, rules: Rules) -> bool:
        return self.state(rules) in ("broken", "destroyed")

    def state(self, rules: Rules) -> str:
        if self.hp in (0, self.max_hp):
            return "intact" if self.hp else "destroyed"
        return "broken" if self.hp <= scale_down(self.max_hp, rules.items.broken_at) else "damaged"


@dataclass
class Stock:
    """Anything that is counted: spare parts, fuel, batteries."""

    name: str = declare(NAME, help="A name that no other stock has.")
    count: int = declare(COUNT, 0, "How many there are.")
    price: int | None = declare(CREDITS, None, "In credits, for each.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    id: int = declare(ID, 0)
    status: Status = declare(Choice(Status), Status.ACTIVE)
    auto_listed: bool = declare(FLAG, False)
    """Whether this stock was listed by being named, and the GM has not set its secrecy."""
    brought_by: dict[int, int] = declare(TableOf(ID, TOTAL), {})
    """For auto-listed stock: how many each job has brought, by the job's number."""
    delivered_by: tuple[int, ...] = declare(ListOf(ID), ())
    """For auto-listed stock: the public entries that have brought some. 0 stands for the GM."""
    place: int = 0

    def note_delivery(self, entry: int) -> None:
        if self.auto_listed and entry not in self.delivered_by:
            self.delivered_by += (entry,)


def is_only_named(record: object) -> bool:
    """Whether a record is stock that was listed automatically, and has always been at 0."""
    if not (isinstance(record, Stock) and record.auto_listed):
        return False
    return not (record.count or record.brought_by or record.delivered_by)
