"""How the stock stands against what the queue will need. Nothing here changes the campaign."""

from collections import Counter
from typing import NamedTuple

from tracker.engine.model import Campaign, Job, Stock
from tracker.engine.values.amounts import lowest


class Supply(NamedTuple):
    stock: Stock
    needed: int
    """By the jobs that have yet to start."""
    on_order: int
    """In deliveries that don't repeat."""
    to_be_made: int
    """By open jobs, at the least."""

    @property
    def missing(self) -> int:
        return max(0, self.needed - self.stock.count - self.on_order - self.to_be_made)


def supplies(campaign: Campaign, up_to: Job | None = None) -> dict[int, Supply]:
    """By stock. With `up_to`, the jobs behind that one in the queue need nothing."""
    needed, ordered, made = Counter[int](), Counter[int](), Counter[int]()
    for job in campaign.open_jobs():
        if job.started is None and (up_to is None or job.place <= up_to.place):
            needed.update(job.order.uses)
        made.update({id: lowest(count) for id, count in job.order.makes.items()})
    for entry in campaign.schedule:
        if entry.every is None:
            ordered.update({id: count for id, count in entry.stock.items() if count > 0})
    return {
        id: Supply(each, needed[id], ordered[id], made[id]) for id, each in campaign.stock.items()
    }


def missing_for(campaign: Campaign, job: Job) -> dict[int, int]:
    """What must be bought for a job to start in its turn. If nothing must, what it lacks now."""
    uses, known = job.order.uses if job.started is None else {}, supplies(campaign, job)
    to_buy = {id: min(count, known[id].missing) for id, count in uses.items() if known[id].missing}
    lacking = {id: count - known[id].stock.count for id, count in uses.items()}
    return to_buy or {id: count for id, count in lacking.items() if count > 0}
