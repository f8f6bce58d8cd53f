"""Items and designs, and their faults."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.engine.edits import edit, log_first_named, queue, read_reason
from tracker.engine.english import listed, quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, awaited_items, find_job, redirect
from tracker.engine.model import Fault, Item, Job, Status
from tracker.engine.model.campaign import Ref
from tracker.engine.model.events import EventKind, FaultChange, differences
from tracker.engine.values import fields
from tracker.engine.values.fields import SIGNED, Values, changed
from tracker.engine.values.names import fold, refuse_taken
from tracker.engine.values.reasons import Reason, Why, because


def put_new_item(game: GameState, item: Item) -> None:
    """Put an item in play with the stock that it names, and point the jobs that wait for it at it."""
    campaign = game.campaign
    awaited = awaited_items(campaign)
    campaign.put(item.fill_in(campaign.rules))
    if planned := awaited.get(fold(item.name)):
        redirect(campaign, planned.id, item.id)
    if not item.repair_uses.keys() <= campaign.stock.keys():
        log_first_named(game)


def log_new_item(game: GameState, item: Item, reason: Reason | None = None) -> None:
    blank = Item(item.name, hp=item.max_hp).fill_in(game.campaign.rules)
    changes = differences(blank, item, game.campaign.context)
    game.log(EventKind.ADDED, item, changes=changes, reason=reason, by_gm=True)


@edit
def add_item(game: GameState, values: Values) -> Item:
    campaign = game.campaign
    item = fields.entered(Item, values, Lookup(game).context)
    refuse_taken(item.name, (each.name for each in campaign.items.values()))
    put_new_item(game, item)
    log_new_item(game, item)
    return item


@edit
def edit_item(game: GameState, which: Ref, values: Values, reason: str = "") -> Item:
    return revise_item(game, which, values, reason)


@edit
def set_hit_points(game: GameState, points: Mapping[int, int | str], reason: str = "") -> None:
    """Set the HP of several items, by id. A negative number is damage, down to 0."""
    problems = Problems()
    for which, typed in points.items():
        with problems.at(str(which)):
            take_hit_points(game, which, typed, reason)
    problems.refuse_any()


def take_hit_points(game: GameState, id: int, typed: int | str, reason: str) -> None:
    item = game.campaign.item(id)
    hp = SIGNED.read(typed)
    if hp > item.max_hp:
        raise Refusal(f"{hp:,} is more than it can have. The most is {item.max_hp:,}.")
    revise_item(game, id, {"hp": max(0, item.hp + hp) if hp < 0 else hp}, reason)


def revise_item(game: GameState, which: Ref, values: Values, reason: str) -> Item:
    campaign = game.campaign
    old = game.campaign.item(which)
    new = fields.revised(old, values, Lookup(game).context)
    if new.name != old.name:
        refuse_taken(new.name, (each.name for each in campaign.items.values() if each is not old))
    added = set(map(fold, new.conditions)) - set(map(fold, old.conditions))
    new.condition_jobs = {c: job for c, job in old.condition_jobs.items() if fold(c) not in added}
    put_new_item(game, new)
    if changes := differences(old, new, campaign.context):
        game.log(EventKind.EDITED, new, changes=changes, text=read_reason(game, reason), by_gm=True)
    return new


@edit
def remove_item(game: GameState, which: Ref, *, cancel_jobs: bool = False) -> None:
    campaign = game.campaign
    item = game.campaign.item(which)
    jobs = campaign.jobs_on(item.id)
    if jobs and not cancel_jobs:
        raise Refusal(
            f"{item.name} is needed by {listed((job.label for job in jobs), 'and')}. "
            "Cancel those jobs with it, or edit them."
        )
    game.log(EventKind.REMOVED, item, by_gm=True)
    for job in jobs:
        queue.cancel(game, job, because(Why.ITEM_GONE, item.name))
    item.status = Status.REMOVED
    campaign.put(item)
    for character in campaign.characters.values():
        character.stalled = tuple(each for each in character.stalled if each != item.id)


class FaultOwner(NamedTuple):
    """The id of an item, or else the number of a job that keeps its own faults."""

    item: int = 0
    job: int = 0


def fault_owner(game: GameState, reference: FaultOwner | str) -> Item | Job:
    """The item or job whose faults are meant.

    A typed name is an item's, and `#number` means that job's item, or the job if it holds the
    faults itself.
    """
    campaign = game.campaign
    if isinstance(reference, FaultOwner):
        return campaign.item(reference.item) if reference.item else find_job(game, reference.job)
    if reference[:1] != "#" or campaign.has_item(reference):
        return campaign.item(reference)
    job = find_job(game, reference)
    if job.faults or not job.order.item:
        return job
    if (item := campaign.items.get(job.order.item)) is None:
        raise Refusal(
            f"{job.label} was on {quote(campaign.name_of(job.order.item))}, which doesn't exist."
        )
    return item


def position_of(owner: Item | Job, number: Fault | int | None) -> int:
    """The index of a fault, given as itself or by its number from 1. None means the only fault."""
    if isinstance(number, Fault):
        if number not in owner.faults:
            raise Refusal(f"that fault of {owner.name} has been changed or cleared.")
        return owner.faults.index(number)
    count = len(owner.faults)
    if not count:
        raise Refusal(f"{owner.name} has no fault.")
    if number is None and count == 1:
        return 0
    if number is None or not 1 <= number <= count:
        every = "; ".join(f"{i} {fault.describe()}" for i, fault in enumerate(owner.faults, 1))
        raise Refusal(f"say which fault of {owner.name}, by its number: {every}.")
    return number - 1


def set_faults(game: GameState, owner: Item | Job, faults: list[Fault], reason: str) -> None:
    change = FaultChange(owner.faults, tuple(faults))
    owner.faults = tuple(faults)
    game.log(EventKind.FAULT, owner, faults=change, text=read_reason(game, reason), by_gm=True)


@edit
def add_fault(
    game: GameState, reference: FaultOwner | str, values: Values, reason: str = ""
) -> None:
    campaign = game.campaign
    owner = fault_owner(game, reference)
    usual = Fault(hidden=campaign.rules.items.faults_start_hidden)
    set_faults(
        game, owner, [*owner.faults, fields.revised(usual, values, campaign.context)], reason
    )


@edit
def reveal_fault(
    game: GameState,
    reference: FaultOwner | str,
    number: Fault | int | None = None,
    reason: str = "",
) -> None:
    owner = fault_owner(game, reference)
    position = position_of(owner, number)
    faults = list(owner.faults)
    if not faults[position].hidden:
        raise Refusal("the players already know of that fault.")
    faults[position] = changed(faults[position], hidden=False)
    set_faults(game, owner, faults, reason)


@edit
def clear_fault(
    game: GameState,
    reference: FaultOwner | str,
    number: Fault | int | None = None,
    reason: str = "",
) -> None:
    owner = fault_owner(game, reference)
    faults = list(owner.faults)
    del faults[position_of(owner, number)]
    set_faults(game, owner, faults, reason)
