"""What must hold of a campaign as a whole."""

from graphlib import CycleError, TopologicalSorter

from tracker.engine.english import quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.model import (
    Campaign,
    Job,
    Named,
    ScheduleEntry,
    Timed,
)
from tracker.engine.resolution.tasks import task_for
from tracker.engine.validation import orders
from tracker.engine.values.goods import PARTY


def place_of(record: Named | Job | Timed) -> str:
    if isinstance(record, Timed):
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


def validate_records(campaign: Campaign, problems: Problems) -> None:
    """Add what is wrong with the settings, the schedule and the items to `problems`."""
    with problems.at("campaign"):
        orders.validate_presets(campaign.rules, campaign.presets)
    for entry in campaign.schedule:
        for cause in orders.unlisted_stock(campaign, entry.stock):
            problems.add(cause, place_of(entry), "stock")
        if not campaign.characters.keys() >= set(entry.people):
            problems.add("that character has been removed. Name another.", place_of(entry), "purse")
    purses = {PARTY, *campaign.characters}
    pairs = {(frozenset((debt.who, debt.to)), debt.secret) for debt in campaign.debts}
    if len(pairs) < len(campaign.debts) or not all(len(pair & purses) == 2 for pair, _ in pairs):
        cause = (
            "each must be between two purses of the campaign, and given once. Take the others out."
        )
        problems.add(cause, "campaign", "debts")
    for item in campaign.items.values():
        if item.hp > item.max_hp:
            cause = f"{item.hp:,} is more than max_hp. The most is {item.max_hp:,}."
            problems.add(cause, place_of(item), "hp")


def refuse_cycles(campaign: Campaign) -> None:
    waits_for = {job.number: job.order.after for job in campaign.open_jobs() if job.order.after}
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError as error:
        circle = " after ".join(campaign.jobs[number].label for number in reversed(error.args[1]))
        raise Refusal(
            f"these jobs would wait for each other: {circle}. Take out one link."
        ) from None
