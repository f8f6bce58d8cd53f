"""The time and the stock that a new repair takes from its item."""

from typing import Any

from tracker.engine.lookup import Lookup
from tracker.engine.model import Campaign, Order
from tracker.engine.resolution.tasks import Task, task_for
from tracker.engine.values import fields
from tracker.engine.values.fields import Values, changed
from tracker.engine.values.names import keyword


def repair_task(campaign: Campaign, order: Order) -> Task | None:
    """The task of an order if it is a repair. The order needn't be valid or name its skill."""
    worker = campaign.characters.get(order.who)
    if worker is None:
        return None
    skills = [order.skill] if order.skill else worker.skills
    tasks = (task_for(campaign.rules, changed(order, skill=skill)) for skill in skills)
    return next((task for task in tasks if task and task.repairs), None)


def assumed_values(campaign: Campaign, order: Order) -> dict[str, Any]:
    """The `time` and `uses` that a repair's item gives it, for when the GM gives none.

    A repair with a table of times keeps the table's. One that only removes a condition or a fault
    assumes nothing, since the item's values are for restoring its HP.
    """
    item = campaign.items.get(order.item)
    if item is None or order.remove or (task := repair_task(campaign, order)) is None:
        return {}
    values = {"time": None if task.rule.grades else item.repair_time, "uses": item.repair_uses}
    return {key: value for key, value in values.items() if value}


def with_assumed_values(campaign: Campaign, order: Order, typed: Values) -> Order:
    """A new order, with its item's values for the keys that are blank or missing in `typed`."""
    given = {keyword(key) for key, value in typed.items() if str(value).strip()}
    assumed = assumed_values(campaign, order)
    return changed(order, **{key: assumed[key] for key in assumed.keys() - given})


def new_order(lookup: Lookup, typed: Values) -> Order:
    """The order for a job that is being entered."""
    order = fields.entered(Order, typed, lookup.context)
    return with_assumed_values(lookup.campaign, order, typed)
