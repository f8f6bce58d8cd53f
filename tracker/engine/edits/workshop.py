"""Items, their faults, and the purse."""

from tracker.engine import fields, results
from tracker.engine.edits import plans
from tracker.engine.edits.roster import refuse_namesake, remember_name
from tracker.engine.edits.skills import given
from tracker.engine.errors import Refusal, listed
from tracker.engine.events import differences
from tracker.engine.fields import COUNT, LARGEST_NUMBER, SIGNED, Values
from tracker.engine.lookup import find_job
from tracker.engine.model import Fault, Item, Job
from tracker.engine.names import match
from tracker.engine.play import Play
from tracker.engine.verify import verify


def add_item(play: Play, values: Values) -> Item:
    campaign = play.campaign
    item = fields.entered(Item, values, campaign.units)
    refuse_namesake(item.name, campaign.items)
    campaign.items[item.name] = item
    verify(play)
    blank = Item(item.name, hp=item.max_hp, max_hp=item.max_hp)
    play.record(
        "added",
        about="item",
        item=item.name,
        changes=differences(blank, item, campaign.units),
        by_gm=True,
    )
    return item


def edit_item(play: Play, name: str, values: Values, reason: str = "") -> Item:
    campaign, old = play.campaign, play.campaign.item(name)
    new = fields.revised(old, values, campaign.units)
    refuse_namesake(new.name, campaign.items, old.name)
    remember_name(new, old.name)
    campaign.items = {
        each.name: each
        for each in (new if each is old else each for each in campaign.items.values())
    }
    for job in campaign.open_jobs():
        job.item, job.design = (
            new.name if each == old.name else each for each in (job.item, job.design)
        )
    for character in campaign.characters.values():
        character.stalled = tuple(
            dict.fromkeys(new.name if each == old.name else each for each in character.stalled)
        )
    first = len(play.events)
    verify(play)
    if changes := differences(old, new, campaign.units):
        text = plans.reason_text(play, reason)
        play.record("edited", about="item", item=new.name, changes=changes, text=text, by_gm=True)
        # The edit stands in the log ahead of the work that it stopped.
        play.events.insert(first, play.events.pop())
    return new


def remove_item(play: Play, name: str, *, cancel_jobs: bool = False) -> None:
    campaign, item = play.campaign, play.campaign.item(name)
    jobs = [job for job in campaign.open_jobs() if item.name in (job.item, job.design)]
    if jobs and not cancel_jobs:
        raise Refusal(
            f"{item.name} is needed by {listed((job.label for job in jobs), 'and')}. "
            "Cancel those jobs with it, or edit them."
        )
    play.record("removed", about="item", item=item.name, by_gm=True)
    for job in jobs:
        plans.cancel(play, job, f"{item.name} is gone")
    del campaign.items[item.name]
    for character in campaign.characters.values():
        character.stalled = tuple(each for each in character.stalled if each != item.name)
    verify(play)


def bearer_of(play: Play, reference: int | str) -> Item | Job:
    """An item by name, or by `#number` a job that keeps its own faults."""
    if isinstance(reference, int) or (
        reference.startswith("#") and not match(reference, play.campaign.items)
    ):
        job = find_job(play, reference)
        return play.campaign.item(job.item) if job.item else job
    return play.campaign.item(reference)


def set_faults(play: Play, bearer: Item | Job, faults: tuple[Fault, ...], reason: str) -> None:
    before = fields.clone(bearer)
    bearer.faults = faults
    details = {
        "changes": differences(before, bearer, play.campaign.units, ["faults"]),
        "by_gm": True,
        "text": plans.reason_text(play, reason),
    }
    if isinstance(bearer, Job):
        play.record("fault", bearer, **details)
    else:
        play.record("fault", None, about="item", item=bearer.name, **details)
    verify(play)


def position_of(bearer: Item | Job, number: int | None) -> int:
    count = len(bearer.faults)
    if not count:
        raise Refusal(f"{bearer.name} has no fault.")
    if (number is None and count > 1) or not 1 <= (1 if number is None else number) <= count:
        every = "; ".join(f"{i} {fault}" for i, fault in enumerate(bearer.faults, 1))
        raise Refusal(f"say which fault of {bearer.name}, by its number: {every}.")
    return (number or 1) - 1


def add_fault(play: Play, reference: int | str, values: Values, reason: str = "") -> None:
    bearer = bearer_of(play, reference)
    hidden = {"hidden": play.campaign.rules.items.faults_start_hidden}
    set_faults(
        play,
        bearer,
        (*bearer.faults, fields.entered(Fault, {**hidden, **values}, play.campaign.units)),
        reason,
    )


def reveal_fault(
    play: Play, reference: int | str, number: int | None = None, reason: str = ""
) -> None:
    bearer = bearer_of(play, reference)
    position, faults = position_of(bearer, number), list(bearer.faults)
    if faults[position] == (shown := results.revealed(faults[position])):
        raise Refusal("the players already know of that fault.")
    faults[position] = shown
    set_faults(play, bearer, tuple(faults), reason)


def clear_fault(
    play: Play, reference: int | str, number: int | None = None, reason: str = ""
) -> None:
    bearer = bearer_of(play, reference)
    position = position_of(bearer, number)
    set_faults(play, bearer, bearer.faults[:position] + bearer.faults[position + 1 :], reason)


def adjust_purse(
    play: Play, amount: int | str, reason: str, *, secret: bool = False, spend: bool = False
) -> None:
    """Enter income or an expense in the ledger."""
    campaign = play.campaign
    change = (
        -given(play, "amount", COUNT, amount) if spend else given(play, "amount", SIGNED, amount)
    )
    if not 0 <= campaign.credits + change <= LARGEST_NUMBER:
        bound = "go below zero" if change < 0 else f"pass {LARGEST_NUMBER:,}"
        raise Refusal(
            f"{change:+,} would make the purse of {campaign.credits:,} {bound}.", "amount"
        )
    if change:
        campaign.credits += change
        text = plans.reason_text(play, reason)
        play.record("purse", about="campaign", credits=change, text=text, secret=secret, by_gm=True)
        verify(play)


def set_purse(play: Play, balance: int | str, reason: str, *, secret: bool = False) -> None:
    adjust_purse(
        play, given(play, "amount", COUNT, balance) - play.campaign.credits, reason, secret=secret
    )
