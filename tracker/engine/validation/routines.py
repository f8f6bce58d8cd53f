"""What must hold of a routine."""

from collections.abc import Iterator

from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.resolution.tasks import Task
from tracker.engine.values.amounts import lowest
from tracker.engine.values.clock import MINUTE, duration
from tracker.engine.values.names import spoken

KEYS = ("routine", "until")
NOT_FOR_A_ROUTINE = ("item", "patient", "helpers", "teacher", "successes", "repeat")
SUITABLE = "earn, check, study, other, making stock or a task of your own"


def problems_of(campaign: Campaign, task: Task) -> Iterator[tuple[str, str]]:
    """What is wrong with a job as a routine, or with its waiting for one: each a key and a cause."""
    order = task.order
    for earlier in map(campaign.jobs.get, order.after):
        if earlier and earlier.order.routine:
            yield "after", f"{earlier.label} is a routine, so no job can come after it."
    if not order.routine:
        if order.until is not None:
            yield "until", "only a routine ends at a moment. Make it one, or leave this out."
        return
    if not task.may_be_routine:
        yield "routine", f"{spoken(order.task)} can't be a routine. A routine is {SUITABLE}."
        return
    for key in NOT_FOR_A_ROUTINE:
        if getattr(order, key):
            yield key, "it doesn't go with a routine. Leave it out."
    if task.creates and not (order.makes and task.makes_batches):
        yield "makes", "it is missing. A routine makes stock, such as medkits=2, and never an item."
    shortest = campaign.rules.time.shortest_cycle * MINUTE
    span = task.usual_time
    if 0 < lowest(span) < shortest:
        yield "time", f"a routine's cycle takes at least {duration(shortest)}. Give a longer time."


def ends_in_the_future(campaign: Campaign, task: Task) -> None:
    if (until := task.order.until) is not None and until <= campaign.clock:
        moment = campaign.context.moment(until, full=True)
        raise Refusal(f"{moment} is not after the clock. Give a later moment.", "until")
