"""Fills in what follows from what was entered, and has `validation` judge the result."""

from collections.abc import Iterable

from tracker.engine.errors import Problems, Refusal
from tracker.engine.lookup import Lookup
from tracker.engine.model import Campaign, D100Skill, Job, Order, Skill, Status, Stock
from tracker.engine.resolution import progression
from tracker.engine.resolution.tasks import task_for, task_of
from tracker.engine.rules.building import unify_spellings
from tracker.engine.secrecy import is_secret_entry, is_secret_job
from tracker.engine.validation import orders
from tracker.engine.validation.campaign import makers, place_of, refuse_cycles, validate_records
from tracker.engine.validation.orders import skills_for, with_defaults, worker_of
from tracker.engine.validation.skills import validate_skill
from tracker.engine.values import fields
from tracker.engine.values.fields import Values, changed, editable
from tracker.engine.values.names import Spellings, keyword

TASK_SPECIFIC_KEYS = ("grade", "rolls", "other_rolls")
"""Keys that several tasks take, but whose values don't carry from one to another."""


def revised_order(lookup: Lookup, old: Order, values: Values) -> Order:
    """The order with the typed `values` applied.

    A new task drops the keys that only the old task took.
    """
    campaign = lookup.campaign
    new = fields.revised(old, values, lookup.context)
    if (new.task, new.skill) == (old.task, old.skill):
        return new
    given = set(map(keyword, values))
    fitting = skills_for(campaign.rules, worker_of(campaign, new), new.task)
    if "skill" not in given and old.skill not in fitting:
        new = changed(new, skill="")
    task = with_defaults(campaign, new)
    if (new.task, task.order.skill) == (old.task, old.skill):
        return task.order
    kept = given | task.options().difference(TASK_SPECIFIC_KEYS)
    dropped = {name: field.default for name, field in editable(Order).items() if name not in kept}
    return changed(task.order, **dropped)


def normal_skill(campaign: Campaign, name: str, skill: Skill) -> Skill:
    """Validate a skill, and return it with `trained` filled in.

    A skill that the rules lack is added to the campaign's plain skills.
    """
    validate_skill(campaign, name, skill)
    rule = campaign.rules.skills.get(name)
    if rule is None or rule.sides != skill.sides:
        campaign.plain_skills = campaign.plain_skills | {name: skill.sides}
        campaign.build_rules()
    if not isinstance(skill, D100Skill) or skill.trained:
        return skill
    if not campaign.rules.skills[name].has_cap:
        return changed(skill, trained=True)
    over_cap = progression.highest(skill) > campaign.rules.d100.self_taught_cap
    return changed(skill, trained=over_cap)


def normal_order(lookup: Lookup, order: Order) -> Order:
    """Validate an order, and return it with its defaults. An item that it is to make is planned."""
    campaign = lookup.campaign
    order = orders.valid_order(campaign, order)
    task = task_for(campaign.rules, order)
    if task is None or not task.creates:
        return order
    if not order.item and not (order.makes and task.makes_batches):
        order = changed(order, item=lookup.item(order.name).id)
    if planned := campaign.inactive.get(order.item):
        # The job that makes an item spells it for those that wait.
        planned.name = lookup.spellings.get(order.item, planned.name)
    return order


def list_new_stock(campaign: Campaign) -> list[Stock]:
    """Put in play, with a count of 0, the new stock that jobs, entries, items or outcomes name.

    Returns that stock.
    """
    named = {id for entry in campaign.schedule for id in entry.stock}
    for job in campaign.open_jobs():
        named.update(job.order.makes)
    for item in campaign.items.values():
        named.update(item.repair_uses)
    new = []
    for id in sorted(named & campaign.inactive.keys()):
        stock = campaign.inactive[id]
        if isinstance(stock, Stock) and stock.status is Status.PLANNED:
            stock.status = Status.ACTIVE
            campaign.put(stock)
            new.append(stock)
    # The outcomes' stock may have been listed, renamed or removed by this edit.
    campaign.build_rules()
    for name in unlisted_outcome_stock(campaign):
        new.append(Stock(name, auto_listed=True))
        campaign.put(new[-1])
        campaign.build_rules()
    return new


def unlisted_outcome_stock(campaign: Campaign) -> list[str]:
    """The names of the stock that the open jobs' outcomes may give, and that isn't listed."""
    unlisted = campaign.rules.unlisted_stock
    if not unlisted:
        return []
    tasks = (task_for(campaign.rules, job.order) for job in campaign.open_jobs())
    given = dict.fromkeys(id for task in tasks if task for id in task.stock_given())
    return [campaign.name_of(id) for id in given if id in unlisted]


def unify_names(campaign: Campaign) -> None:
    """Spell each tool, condition and group one way."""
    tools, conditions = unify_spellings(campaign.rules)
    campaign.tools = {tools.one(name): count for name, count in campaign.tools.items()}
    for character in campaign.characters.values():
        character.tools = tools.all(character.tools)
    groups = Spellings()
    for item in campaign.items.values():
        item.group = groups.one(item.group)
        item.conditions = conditions.all(item.conditions)
    for job in campaign.open_jobs():
        order = job.order
        job.holding = tools.all(job.holding)
        remove = conditions.one(order.remove)
        wanted = None if order.tools is None else tools.all(order.tools)
        if (remove, wanted) != (order.remove, order.tools):
            job.order = changed(order, remove=remove, tools=wanted)


def follow_secrecy(campaign: Campaign) -> None:
    """Update the secrecy of planned items and of stock from that of the jobs and entries."""
    for id, jobs in makers(campaign).items():
        if (item_to_make := campaign.inactive[id]).status is Status.PLANNED:
            # An item that only secret jobs set out to make is secret before it exists.
            item_to_make.secret = all(is_secret_job(campaign, job) for job in jobs)
    # Once an entry is secret, its past deliveries no longer make stock public.
    secret = {entry.id for entry in campaign.schedule if is_secret_entry(campaign, entry)}
    for stock in campaign.records():
        if isinstance(stock, Stock) and secret.intersection(stock.delivered_by):
            stock.delivered_by = tuple(id for id in stock.delivered_by if id not in secret)


def normalise(lookup: Lookup, problems: Problems) -> list[Job]:
    """Fill in the whole campaign, and add all that is wrong with it to `problems`.

    Returns the open jobs that are valid.
    """
    campaign = lookup.campaign
    list_new_stock(campaign)
    for item in campaign.items.values():
        item.fill_in(campaign.rules)
        if item.crafted_by not in campaign.characters:
            item.crafted_by = 0
        if not item.repair_uses.keys() <= campaign.stock.keys():
            # The stock may have been removed while the item was out of play.
            item.repair_uses = {id: n for id, n in item.repair_uses.items() if id in campaign.stock}
    invalid_workers = {0}
    for character in campaign.characters.values():
        for name, skill in character.skills.items():
            try:
                character.skills = character.skills | {name: normal_skill(campaign, name, skill)}
            except Refusal as refusal:
                problems.add(refusal.problems, place_of(character), name)
                invalid_workers.add(character.id)
    validate_records(campaign, problems)
    valid = []
    for job in campaign.open_jobs():
        if job.order.who not in invalid_workers:
            with problems.at(place_of(job)):
                # A job that is being rerolled may be on an item that has gone.
                if job.rerolling:
                    with_defaults(campaign, job.order)
                else:
                    job.order = normal_order(lookup, job.order)
                valid.append(job)
    # A job's skill, and so what its outcomes name, may have only just been filled in.
    list_new_stock(campaign)
    with problems.at("after"):
        refuse_cycles(campaign)
    unify_names(campaign)
    follow_secrecy(campaign)
    return valid


def admit(
    campaign: Campaign, jobs: Iterable[Job], problems: Problems, excused: Iterable[int] = ()
) -> None:
    """Add to `problems` what is wrong with newly entered jobs.

    The `excused` items needn't exist.
    """
    unify_names(campaign)
    follow_secrecy(campaign)
    coming = {*makers(campaign), *excused}
    for job in jobs:
        with problems.at(place_of(job)):
            orders.validate_new(campaign, job, coming)
            item = campaign.items.get(job.order.item)
            value = job.order.value
            if item and value is not None and task_of(campaign, job).prices_item:
                # A repair's `value` is for an item that has none, and moves onto it.
                item.value = value
                job.order = changed(job.order, value=None)
