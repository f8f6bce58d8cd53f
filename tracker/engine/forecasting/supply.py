"""Compares the stock in hand with what the queue will need. Nothing here changes the campaign."""

from collections import Counter
from typing import NamedTuple

from tracker.engine.model import Campaign, Job, Stock
from tracker.engine.values.amounts import lowest


class Supply(NamedTuple):
    stock: Stock
    needed: int
    """How much of this stock the jobs that have yet to start will use."""
    on_order: int
    """How much of this stock is due in one-off deliveries."""
    to_be_made: int
    """The least of this stock that the open jobs will make if they succeed."""

    @property
    def missing(self) -> int:
        return max(0, self.needed - self.stock.count - self.on_order - self.to_be_made)


def supplies(campaign: Campaign, up_to: Job | None = None) -> dict[int, Supply]:
    """The need and supply of each kind of stock, by id.

    With `up_to`, only that job and those ahead of it in the queue count towards the need.
    """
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
    """The stock to offer to buy for an unstarted job, as a count by stock id.

    That is what will still be lacking after all deliveries and earlier jobs. If nothing will be,
    it is what is lacking today, so that the GM can start the job sooner.
    """
    if job.started is not None:
        return {}
    uses, known = job.order.uses, supplies(campaign, job)
    to_buy = {id: min(count, known[id].missing) for id, count in uses.items() if known[id].missing}
    lacking = {id: count - known[id].stock.count for id, count in uses.items()}
    return to_buy or {id: count for id, count in lacking.items() if count > 0}
