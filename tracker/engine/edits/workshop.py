"""Items and designs: adding, editing and removing them."""

from tracker.engine import fields
from tracker.engine.edits import queueing
from tracker.engine.edits.inputs import reason_text
from tracker.engine.edits.jobs import rename_item_in
from tracker.engine.edits.naming import refuse_namesake, with_replaced
from tracker.engine.edits.new_records import log_new_item
from tracker.engine.errors import Refusal, listed
from tracker.engine.events import differences
from tracker.engine.fields import Values
from tracker.engine.game import GameState
from tracker.engine.model import Item
from tracker.engine.validation.verify import verify


def add_item(game: GameState, values: Values) -> Item:
    campaign = game.campaign
    item = fields.entered(Item, values, campaign.units)
    refuse_namesake(item.name, campaign.items)
    campaign.items[item.name] = item
    verify(game)
    log_new_item(game, item)
    return item


def edit_item(game: GameState, name: str, values: Values, reason: str = "") -> Item:
    campaign, old = game.campaign, game.campaign.item(name)
    new = fields.revised(old, values, campaign.units)
    campaign.items = with_replaced(campaign.items, old, new)
    rename_item_in(campaign.open_jobs(), old.name, new.name)
    for character in campaign.characters.values():
        stalled = (new.name if each == old.name else each for each in character.stalled)
        character.stalled = tuple(dict.fromkeys(stalled))
    first = len(game.events)
    verify(game)
    if changes := differences(old, new, campaign.units):
        text = reason_text(game, reason)
        game.record("edited", about="item", item=new.name, changes=changes, text=text, by_gm=True)
        # The edit stands in the log ahead of the work that it stopped.
        game.events.insert(first, game.events.pop())
    return new


def remove_item(game: GameState, name: str, *, cancel_jobs: bool = False) -> None:
    campaign, item = game.campaign, game.campaign.item(name)
    jobs = campaign.jobs_on(item.name)
    if jobs and not cancel_jobs:
        raise Refusal(
            f"{item.name} is needed by {listed((job.label for job in jobs), 'and')}. "
            "Cancel those jobs with it, or edit them."
        )
    game.record("removed", about="item", item=item.name, by_gm=True)
    for job in jobs:
        queueing.cancel(game, job, f"{item.name} is gone")
    del campaign.items[item.name]
    for character in campaign.characters.values():
        character.stalled = tuple(each for each in character.stalled if each != item.name)
    verify(game)
