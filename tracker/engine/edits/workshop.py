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
from tracker.engine.model import Item
from tracker.engine.play import Play
from tracker.engine.validation.verify import verify


def add_item(play: Play, values: Values) -> Item:
    campaign = play.campaign
    item = fields.entered(Item, values, campaign.units)
    refuse_namesake(item.name, campaign.items)
    campaign.items[item.name] = item
    verify(play)
    log_new_item(play, item)
    return item


def edit_item(play: Play, name: str, values: Values, reason: str = "") -> Item:
    campaign, old = play.campaign, play.campaign.item(name)
    new = fields.revised(old, values, campaign.units)
    campaign.items = with_replaced(campaign.items, old, new)
    rename_item_in(campaign.open_jobs(), old.name, new.name)
    for character in campaign.characters.values():
        stalled = (new.name if each == old.name else each for each in character.stalled)
        character.stalled = tuple(dict.fromkeys(stalled))
    first = len(play.events)
    verify(play)
    if changes := differences(old, new, campaign.units):
        text = reason_text(play, reason)
        play.record("edited", about="item", item=new.name, changes=changes, text=text, by_gm=True)
        # The edit stands in the log ahead of the work that it stopped.
        play.events.insert(first, play.events.pop())
    return new


def remove_item(play: Play, name: str, *, cancel_jobs: bool = False) -> None:
    campaign, item = play.campaign, play.campaign.item(name)
    jobs = campaign.jobs_on(item.name)
    if jobs and not cancel_jobs:
        raise Refusal(
            f"{item.name} is needed by {listed((job.label for job in jobs), 'and')}. "
            "Cancel those jobs with it, or edit them."
        )
    play.record("removed", about="item", item=item.name, by_gm=True)
    for job in jobs:
        queueing.cancel(play, job, f"{item.name} is gone")
    del campaign.items[item.name]
    for character in campaign.characters.values():
        character.stalled = tuple(each for each in character.stalled if each != item.name)
    verify(play)
