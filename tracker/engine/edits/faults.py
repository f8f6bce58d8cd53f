"""Adding, revealing and clearing faults."""

from tracker.engine import fields
from tracker.engine.edits.inputs import reason_text
from tracker.engine.errors import Refusal
from tracker.engine.events import differences
from tracker.engine.fields import Values
from tracker.engine.game import GameState
from tracker.engine.lookup import find_job, under_todays_names
from tracker.engine.model import Fault, Item, Job
from tracker.engine.names import match
from tracker.engine.resolution import results
from tracker.engine.validation.verify import verify


def bearer_of(game: GameState, reference: int | str) -> Item | Job:
    """An item by name. `#number` is that job's item, or the job if it keeps its own faults."""
    campaign = game.campaign
    if isinstance(reference, str) and (reference[:1] != "#" or match(reference, campaign.items)):
        return campaign.item(reference)
    job = find_job(game, reference)
    if job.faults or not job.item:
        return job
    return campaign.item(under_todays_names(campaign, job).item)


def position_of(bearer: Item | Job, number: int | None) -> int:
    """Faults are numbered from 1. An only fault needs no number."""
    count = len(bearer.faults)
    if not count:
        raise Refusal(f"{bearer.name} has no fault.")
    if number is None and count == 1:
        return 0
    if number is None or not 1 <= number <= count:
        every = "; ".join(f"{i} {fault}" for i, fault in enumerate(bearer.faults, 1))
        raise Refusal(f"say which fault of {bearer.name}, by its number: {every}.")
    return number - 1


def set_faults(game: GameState, bearer: Item | Job, faults: list[Fault], reason: str) -> None:
    before, text = fields.clone(bearer), reason_text(game, reason)
    bearer.faults = tuple(faults)
    changes = differences(before, bearer, game.campaign.units, ["faults"])
    if isinstance(bearer, Job):
        game.record("fault", bearer, changes=changes, text=text, by_gm=True)
    else:
        game.record("fault", about="item", item=bearer.name, changes=changes, text=text, by_gm=True)
    verify(game)


def add_fault(game: GameState, reference: int | str, values: Values, reason: str = "") -> None:
    campaign, bearer = game.campaign, bearer_of(game, reference)
    usual = Fault(hidden=campaign.rules.items.faults_start_hidden)
    fault = fields.revised(usual, values, campaign.units)
    set_faults(game, bearer, [*bearer.faults, fault], reason)


def reveal_fault(
    game: GameState, reference: int | str, number: int | None = None, reason: str = ""
) -> None:
    bearer = bearer_of(game, reference)
    position, faults = position_of(bearer, number), list(bearer.faults)
    faults[position] = results.revealed(faults[position])
    if faults[position] == bearer.faults[position]:
        raise Refusal("the players already know of that fault.")
    set_faults(game, bearer, faults, reason)


def clear_fault(
    game: GameState, reference: int | str, number: int | None = None, reason: str = ""
) -> None:
    bearer = bearer_of(game, reference)
    faults = list(bearer.faults)
    del faults[position_of(bearer, number)]
    set_faults(game, bearer, faults, reason)
