"""The one rule of what is kept from the players. It reads the records as they are now."""

from tracker.engine.model import Campaign, Job, Order, ScheduleEntry, Status, Stock


def is_secret(campaign: Campaign, *ids: int) -> bool:
    """Whether any of the characters, items or stock with these ids is secret."""
    for id in ids:
        found = campaign.record(id)
        if isinstance(found, Stock):
            if is_secret_stock(campaign, found):
                return True
        elif found and found.secret:
            return True
    return False


def is_secret_job(campaign: Campaign, job: Job) -> bool:
    """Whether a job is secret: by its own mark, or that of its worker, patient, purse or item."""
    order = job.order
    if order.secret or job.closed_in_secret:
        return True
    # A planned item is secret because of its makers, and not the other way round.
    item = 0 if makes_a_planned_item(campaign, order) else order.item
    return is_secret(campaign, order.who, order.patient, order.purse, item)


def makes_a_planned_item(campaign: Campaign, order: Order) -> bool:
    item = campaign.inactive.get(order.item)
    if item is None or item.status is not Status.PLANNED:
        return False
    rule = campaign.rules.tasks_of.get(order.skill, {}).get(order.task)
    return bool(rule and rule.creates)


def is_secret_stock(campaign: Campaign, stock: Stock) -> bool:
    """Whether stock is secret.

    Stock that was listed automatically is secret until something public names it or brings some.
    """
    if stock.secret or not stock.auto_listed:
        return stock.secret
    return not (was_brought_in_public(campaign, stock) or is_named_in_public(campaign, stock))


def was_brought_in_public(campaign: Campaign, stock: Stock) -> bool:
    """Whether a public entry or job has brought some of this stock."""
    if stock.delivered_by:
        return True
    jobs = (campaign.jobs[number] for number in stock.brought_by if number in campaign.jobs)
    return any(not is_secret_job(campaign, job) for job in jobs)


def is_named_in_public(campaign: Campaign, stock: Stock) -> bool:
    """Whether a public item, open job or entry names this stock."""
    if any(stock.id in item.repair_uses and not item.secret for item in campaign.items.values()):
        return True
    for job in campaign.jobs.values():
        names_it = stock.id in job.order.makes or stock.id in job.order.uses
        if names_it and job.is_open and not is_secret_job(campaign, job):
            return True
    entries = (each for each in campaign.schedule if stock.id in each.stock)
    return any(not is_secret_entry(campaign, each) for each in entries)


def is_secret_entry(campaign: Campaign, entry: ScheduleEntry) -> bool:
    """Whether an entry is secret: by its own mark, a character's, or that of stock it brings."""
    if entry.secret or is_secret(campaign, *entry.people):
        return True
    brought = (campaign.record(id) for id, count in entry.stock.items() if count > 0)
    return any(stock.secret for stock in brought if stock)


def public_order(campaign: Campaign, job: Job) -> Order:
    """A job's order without the helpers and the teacher whom players don't know of."""
    if not job.order.companions:
        return job.order
    secret = (id for id in job.order.companions if is_secret(campaign, id))
    return job.order.without(*secret, *job.unseen)
