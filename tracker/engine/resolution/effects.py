"""The changes that a job's result can make.

Applying an effect gives the effect that reverses what it really changed, or None if it changed
nothing. Applying that in turn gives the effect that restores it, and so on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tracker.engine.errors import Refusal, unknown
from tracker.engine.game import GameState
from tracker.engine.lookup import awaited_items
from tracker.engine.model import (
    D100Skill,
    Fault,
    Item,
    Job,
    Modification,
    Status,
)
from tracker.engine.resolution import progression
from tracker.engine.rules.schema import Result
from tracker.engine.values import fields
from tracker.engine.values.clock import DEFAULT_CONTEXT
from tracker.engine.values.fields import (
    COUNT,
    FLAG,
    ID,
    NAME,
    RAW,
    SIGNED,
    WORD,
    Nested,
    Word,
    changed,
    declare,
)
from tracker.engine.values.goods import Goods, negated
from tracker.engine.values.names import next_free_name

ITEM_KEYS = (
    *("hp", "quality", "conditions", "condition_jobs", "notice_dc", "crafted_by", "built_from"),
    *("secret", "kind", "value", "level", "size", "tech_level"),
)
JOB_KEYS = ("quality", "mishaps", "made", "succeeded")


@dataclass(eq=False, repr=False)
class Effect:
    def apply(self, game: GameState, job: Job) -> Effect | None:
        raise NotImplementedError


def target_of(game: GameState, job: Job, item: int) -> Item | Job | None:
    """The record that an effect changes: the item with this id if it exists, or for 0 the job."""
    return game.campaign.items.get(item) if item else job


@dataclass(eq=False, repr=False)
class SetValue(Effect):
    """Sets a value of an item or of the job to `after`, but only if it is still `before`."""

    item: int = declare(ID)
    key: str = declare(Word(*ITEM_KEYS, *JOB_KEYS))
    before: Any = declare(RAW, None)
    after: Any = declare(RAW, None)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        target = target_of(game, job, self.item)
        after = self.after
        if target is None or getattr(target, self.key) != self.before:
            return None
        if self.key == "hp" and isinstance(target, Item):
            after = max(0, min(after, target.max_hp))
        if after == self.before:
            return None
        setattr(target, self.key, after)
        return SetValue(self.item, self.key, after, self.before)


def edited(values: tuple[Any, ...], index: int, old: Any, new: Any) -> tuple[Any, ...]:
    """The values with `old` at `index` replaced by `new`.

    With no `old` it inserts, and with no `new` it removes.
    """
    inserted = (new,) if new else ()
    rest = index + 1 if old else index
    return (*values[:index], *inserted, *values[rest:])


def position(values: tuple[Any, ...], value: Any, expected: int) -> int | None:
    if values[expected : expected + 1] == (value,):
        return expected
    return values.index(value) if value in values else None


def was_taken_back(game: GameState, job: Job, fault: Fault) -> bool:
    """Whether a fault that this job cleared came from another job, which has been corrected since."""
    if not job.result or fault.job in (None, job.number):
        return False
    game.archive(fault.job or 0)
    cause = game.campaign.jobs.get(fault.job or 0)
    if cause is None or cause.order.item != job.order.item:
        return False
    return cause.result is Result.DONE or "faulty" in cause.redo


@dataclass(eq=False, repr=False)
class ChangeFault(Effect):
    """Adds a fault, removes one, or replaces one to hide or reveal it."""

    item: int = declare(ID)
    index: int = declare(COUNT)
    old: Fault | None = declare(Nested(Fault), None)
    new: Fault | None = declare(Nested(Fault), None)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        if (target := target_of(game, job, self.item)) is None:
            return None
        faults, old = target.faults, self.old
        if self.new and not old and was_taken_back(game, job, self.new):
            return None
        if old and not self.new and old not in faults:
            # A fault goes even if it has been found or hidden since.
            old = changed(old, hidden=not old.hidden)
        index = position(faults, old, self.index) if old else min(self.index, len(faults))
        if index is None:
            return None
        target.faults = edited(faults, index, old, self.new)
        return ChangeFault(self.item, index, self.new, old)


@dataclass(eq=False, repr=False)
class ChangeModification(Effect):
    item: int = declare(ID)
    index: int = declare(COUNT)
    old: Modification | None = declare(Nested(Modification), None)
    new: Modification | None = declare(Nested(Modification), None)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        if (item := game.campaign.items.get(self.item)) is None:
            return None
        present, old = item.modifications, self.old
        index = position(present, old, self.index) if old else min(self.index, len(present))
        if index is None:
            return None
        item.modifications = edited(present, index, old, self.new)
        return ChangeModification(self.item, index, self.new, old)


@dataclass(eq=False, repr=False)
class MakeItem(Effect):
    item: int = declare(ID)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        campaign = game.campaign
        item = campaign.any_item(self.item)
        if item is None or item.status not in (Status.PLANNED, Status.UNMADE):
            return None
        if job.result:
            # Since the job ended, its item's name may have been given to another.
            others = (*campaign.items.values(), *awaited_items(campaign).values())
            item.name = next_free_name(
                item.name, (each.name for each in others if each is not item)
            )
        item.status = Status.ACTIVE
        campaign.put(item.fill_in(campaign.rules))
        return UnmakeItem(self.item)


@dataclass(eq=False, repr=False)
class UnmakeItem(Effect):
    item: int = declare(ID)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        if (item := game.campaign.items.get(self.item)) is None:
            return None
        item.status = Status.UNMADE
        game.campaign.put(item)
        return MakeItem(self.item)


@dataclass(eq=False, repr=False)
class GivePoints(Effect):
    """Adds points to a skill.

    `part` and `focus` name the number, as `progression.part_for` does.
    """

    who: int = declare(ID)
    skill: str = declare(WORD)
    part: str = declare(Word(*progression.PARTS))
    points: int = declare(SIGNED)
    focus: str = declare(NAME, "")

    def apply(self, game: GameState, job: Job) -> Effect | None:
        character = game.campaign.characters.get(self.who)
        skill = character.skills.get(self.skill) if character else None
        if character is None or skill is None:
            return None
        rules = game.campaign.rules.d100
        new, given = progression.with_points(rules, skill, self.part, self.focus, self.points)
        character.skills = character.skills | {self.skill: new}
        return changed(self, points=-given) if given else None


@dataclass(eq=False, repr=False)
class SetTrained(Effect):
    """Sets whether a skill is formally trained, unless a Rating is past the self-taught cap."""

    who: int = declare(ID)
    skill: str = declare(WORD)
    trained: bool = declare(FLAG)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        character = game.campaign.characters.get(self.who)
        skill = character.skills.get(self.skill) if character else None
        if character is None or not isinstance(skill, D100Skill) or skill.trained == self.trained:
            return None
        if progression.highest(skill) > game.campaign.rules.d100.self_taught_cap:
            return None
        character.skills = character.skills | {self.skill: changed(skill, trained=self.trained)}
        return changed(self, trained=not self.trained)

    def is_kept(self, game: GameState) -> bool:
        character = game.campaign.characters.get(self.who)
        skill = character.skills.get(self.skill) if character else None
        return isinstance(skill, D100Skill) and bool(skill.trained) and not self.trained


@dataclass(eq=False, repr=False)
class SetStalled(Effect):
    """Sets whether a designer needs research before they can design an item."""

    who: int = declare(ID)
    item: int = declare(ID)
    stalled: bool = declare(FLAG)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        character = game.campaign.characters.get(self.who)
        item = game.campaign.any_item(self.item)
        if character is None or item is None or item.status is Status.REMOVED:
            return None
        if (self.item in character.stalled) == self.stalled:
            return None
        character.stalled = tuple(sorted(set(character.stalled) ^ {self.item}))
        return changed(self, stalled=not self.stalled)


@dataclass(eq=False, repr=False)
class SetAbsence(Effect):
    """Sets until when a character is away: to lay them up, or to shorten their absence."""

    character: int = declare(ID)
    away: int | None = declare(COUNT, None)
    away_for: str = declare(NAME, "")
    treated: bool = declare(FLAG, False)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        if (them := game.campaign.characters.get(self.character)) is None:
            return None
        reverse = SetAbsence(them.id, them.away, them.away_for, them.treated)
        them.away, them.away_for, them.treated = self.away, self.away_for, self.treated
        game.absences.append(them.id)
        return reverse


@dataclass(eq=False, repr=False)
class GiveGoods(Effect):
    """Adds or takes goods.

    Credits are taken in full, even into debt, and stock as far as it goes.
    """

    goods: Goods[int] = declare(Nested(Goods))
    takes_back: bool = declare(FLAG, False)

    def apply(self, game: GameState, job: Job) -> Effect | None:
        moved = game.move(self.goods)
        if self.is_gain(moved.credits):
            job.earned += moved.credits
        else:
            job.spent = max(0, job.spent - moved.credits)
        for id, count in moved.stock.items():
            stock = game.campaign.stock[id]
            if stock.auto_listed and game.logging and self.is_gain(count):
                counts = Counter(stock.brought_by) + Counter({job.number: count})
                stock.brought_by = dict(sorted(counts.items()))
        return GiveGoods(negated(moved), not self.takes_back) if moved else None

    def is_gain(self, amount: int) -> bool:
        """Whether an amount is a gain, or the taking back of one. If not, it concerns a loss."""
        return amount < 0 if self.takes_back else amount > 0


KINDS: dict[str, type[Effect]] = {
    "set_value": SetValue,
    "change_fault": ChangeFault,
    "change_modification": ChangeModification,
    "make_item": MakeItem,
    "unmake_item": UnmakeItem,
    "give_points": GivePoints,
    "set_trained": SetTrained,
    "set_stalled": SetStalled,
    "set_absence": SetAbsence,
    "give_goods": GiveGoods,
}
NAMES = {kind: name for name, kind in KINDS.items()}


def write_effect(effect: Effect) -> dict[str, Any]:
    return {"effect": NAMES[type(effect)], **fields.write(effect)}


def read_effect(stored: Any) -> Effect:
    values = dict(stored) if isinstance(stored, dict) else {}
    name = values.pop("effect", stored)
    kind = KINDS.get(str(name))
    if kind is None:
        raise unknown("effect", name, KINDS)
    return fields.read(kind, values, DEFAULT_CONTEXT)


def validate_effect(stored: Any, job: Job) -> None:
    """Refuse a job's record of a change that it made, if that names another worker or item.

    A record with a bad value is refused too. Either can come from a hand edit of an export.
    """
    effect = read_effect(stored)
    fits = all(getattr(effect, key, 0) in (0, getattr(job.order, key)) for key in ("who", "item"))
    if fits and isinstance(effect, SetValue):
        fits = has_valid_values(effect)
    if not fits:
        raise Refusal("it doesn't fit the job, or the ids have changed. Put them back as exported.")


def has_valid_values(effect: SetValue) -> bool:
    """Whether an effect sets a key that its item or job has, to values that the key can hold."""
    if effect.before is None and effect.after is None:
        return True
    if effect.key not in (ITEM_KEYS if effect.item else JOB_KEYS):
        return False
    field = fields.declared(Item if effect.item else Job)[effect.key]
    read = [
        field.default if value is None else field.kind.read(value, DEFAULT_CONTEXT)
        for value in (effect.before, effect.after)
    ]
    return read == [effect.before, effect.after]


Effects = Iterator[Effect]
"""A series of effects, each of which is applied before the next is worked out."""


def set_values(item: Item, **values: Any) -> Effects:
    for key, value in values.items():
        if (before := getattr(item, key)) != value:
            yield SetValue(item.id, key, before, value)
