"""Normalises and validates a whole campaign, after anything is entered."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from tracker.engine.english import quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup
from tracker.engine.model import (
    Campaign,
    Job,
    Named,
    Reminder,
    ScheduleEntry,
    Status,
    Stock,
)
from tracker.engine.resolution.tasks import task_for
from tracker.engine.rules.schema import unify_spellings
from tracker.engine.validation import orders
from tracker.engine.validation.skills import valid_skill
from tracker.engine.values.fields import changed
from tracker.engine.values.names import Spellings, keyword, spoken


def place_of(record: Named | Job | Reminder) -> str:
    if isinstance(record, Reminder):
        return f"{'schedule' if isinstance(record, ScheduleEntry) else 'reminder'} {quote(record.text)}"
    return f"{type(record).__name__.lower()} {quote(record.name)}"


def makers(campaign: Campaign) -> dict[int, list[Job]]:
    """For each item that doesn't exist, the open jobs that are to make it."""
    found: dict[int, list[Job]] = {}
    for job in campaign.open_jobs():
        if job.order.item in campaign.inactive:
            task = task_for(campaign.rules, job.order)
            if task and task.creates:
                found.setdefault(job.order.item, []).append(job)
    return found


def outcome_stock(campaign: Campaign) -> list[tuple[Mapping[int, object], bool]]:
    """The stock that the open jobs' outcomes name and that isn't listed, with each job's secrecy."""
    found: list[tuple[Mapping[int, object], bool]] = []
    known = {
        keyword(each.name): each
        for each in campaign.records()
        if isinstance(each, Stock) and each.status is not Status.REMOVED
    }
    for job in campaign.open_jobs() if campaign.rules.has_amounts else ():
        task = task_for(campaign.rules, job.order)
        for name in (n for each in (task.possible_outcomes() if task else ()) for n in each.stock):
            if name not in known:
                known[name] = Stock(spoken(name), status=Status.PLANNED)
                campaign.put(known[name])
            found.append(({known[name].id: 0}, campaign.is_secret(job)))
    return found


def list_new_stock(campaign: Campaign) -> list[Stock]:
    """What a job makes or the schedule names is listed at 0. If only secrets name it, it is one."""
    namers: list[tuple[Mapping[int, object], bool]] = [
        (j.order.makes, campaign.is_secret(j)) for j in campaign.open_jobs() if j.order.makes
    ]
    namers += outcome_stock(campaign)
    new: dict[int, bool] = {}
    for ids, secret in (*namers, *((entry.stock, entry.secret) for entry in campaign.schedule)):
        for id in ids.keys() & campaign.inactive.keys():
            new[id] = secret and new.get(id, True)
    for id in sorted(new):
        if isinstance(stock := campaign.inactive[id], Stock) and stock.status is Status.PLANNED:
            stock.status, stock.secret = Status.ACTIVE, new[id]
            campaign.put(stock)
    return [campaign.stock[id] for id in sorted(new) if id in campaign.stock]


def normalise(campaign: Campaign) -> None:
    """Fill in what follows from the rest, and spell each tool, condition and group one way."""
    tools, conditions = unify_spellings(campaign.rules)
    campaign.tools = {tools.one(name): count for name, count in campaign.tools.items()}
    for character in campaign.characters.values():
        character.tools = tools.all(character.tools)
    groups = Spellings()
    for item in campaign.items.values():
        item.fill_in(campaign.rules).group = groups.one(item.group)
        item.conditions = conditions.all(item.conditions)
        item.crafted_by = item.crafted_by if item.crafted_by in campaign.characters else 0
    for job in campaign.open_jobs():
        order, job.holding = job.order, tools.all(job.holding)
        remove, wanted = conditions.one(order.remove), order.tools and tools.all(order.tools)
        if (remove, wanted) != (order.remove, order.tools):
            job.order = changed(order, remove=remove, tools=wanted)
    for id, jobs in makers(campaign).items():
        if (item_to_make := campaign.inactive[id]).status is Status.PLANNED:
            # What only secret jobs set out to make is secret before it exists.
            item_to_make.secret = all(campaign.is_secret(job) for job in jobs)


def validate(game: GameState, problems: Problems, lookup: Lookup | None = None) -> list[Job]:
    """Add all that is wrong with the campaign to `problems`. Gives the open jobs that are valid."""
    campaign, lookup = game.campaign, lookup or Lookup(game)
    with problems.at("campaign"):
        orders.validate_presets(campaign.rules, campaign.presets)
    list_new_stock(campaign)
    for entry in campaign.schedule:
        for cause in orders.unlisted_stock(campaign, entry.stock):
            problems.add(cause, place_of(entry), "stock")
    invalid = set()
    for character in campaign.characters.values():
        for name, skill in character.skills.items():
            try:
                character.skills = character.skills | {name: valid_skill(campaign, name, skill)}
            except Refusal as refusal:
                problems.add(refusal.problems, place_of(character), name)
                invalid.add(character.id)
    for item in campaign.items.values():
        if item.fill_in(campaign.rules).hp > item.max_hp:
            cause = f"{item.hp:,} is more than max_hp. The most is {item.max_hp:,}."
            problems.add(cause, place_of(item), "hp")
    valid = []
    for job in campaign.open_jobs():
        if job.order.who and job.order.who not in invalid:
            with problems.at(place_of(job)):
                # A job that is being rerolled may be on an item that has gone.
                if job.rerolling:
                    orders.with_defaults(campaign, job.order)
                else:
                    job.order = orders.valid_order(lookup, job.order)
                valid.append(job)
    # A job's skill, and so what its outcomes name, may have only just been filled in.
    list_new_stock(campaign)
    with problems.at("after"):
        refuse_cycles(campaign)
    return valid


def admit(
    game: GameState, jobs: Iterable[Job], problems: Problems, excused: Iterable[int] = ()
) -> None:
    """Hold jobs that were just entered to the stricter test. `excused` items needn't exist."""
    normalise(game.campaign)
    coming = {*makers(game.campaign), *excused}
    for job in jobs:
        with problems.at(place_of(job)):
            orders.admit(game, job, coming)


def refuse_cycles(campaign: Campaign) -> None:
    waits_for = {job.number: job.order.after for job in campaign.open_jobs() if job.order.after}
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError as error:
        circle = " after ".join(campaign.jobs[number].label for number in reversed(error.args[1]))
        raise Refusal(
            f"these jobs would wait for each other: {circle}. Take out one link."
        ) from None
