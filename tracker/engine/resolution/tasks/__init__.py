"""What is particular to each kind of task: its options, time, price, outcomes and effects.

A task's methods change nothing, so the clock, the odds and the previews can all call them.
"""

from tracker.engine.model import Campaign, Job, Order
from tracker.engine.resolution.d20 import D20
from tracker.engine.resolution.tasks.base import (
    DIE_SYSTEMS,
    KNOWN_FAULT,
    Task,
    base_time,
    shared_time,
)
from tracker.engine.resolution.tasks.items import (
    EngineeringRepair,
    Inspect,
    MechanicsRepair,
    Modify,
)
from tracker.engine.resolution.tasks.making import Craft, Design, Make, Research
from tracker.engine.resolution.tasks.people import Earn, Study, Training, Treat
from tracker.engine.rules.schema import Rules

__all__ = [
    "DIE_SYSTEMS",
    "KINDS",
    "KNOWN_FAULT",
    "Task",
    "base_time",
    "shared_time",
    "task_for",
    "task_of",
]

KINDS: dict[str, type[Task]] = {
    "": Task,
    "repair": MechanicsRepair,
    "mend": EngineeringRepair,
    "modify": Modify,
    "reveal": Inspect,
    "treat": Treat,
    "earn": Earn,
    "make": Make,
    "design": Design,
    "research": Research,
    "study": Study,
    "training": Training,
}


def task_for(rules: Rules, order: Order) -> Task | None:
    """The task for an order; None if the rules have no such task for the order's skill."""
    if (rule := rules.tasks_of.get(order.skill, {}).get(order.task)) is None:
        return None
    kind = Craft if (rule.does, rule.sides) == ("make", D20.sides) else KINDS[rule.does]
    return kind(rules, rule, order)


def task_of(campaign: Campaign, job: Job) -> Task:
    task: Task | None = job.cached
    if task is None or task.order is not job.order or task.rules is not campaign.rules:
        task = job.cached = task_for(campaign.rules, job.order)
        assert task is not None
    return task
