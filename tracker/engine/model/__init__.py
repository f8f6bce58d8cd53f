"""A campaign's records. A field with help text is one that the GM can enter."""

from tracker.engine.model.campaign import Campaign, Named, Ref
from tracker.engine.model.characters import SKILL_TYPES, Character, D20Skill, D100Skill, Debt, Skill
from tracker.engine.model.common import UNSET, Status
from tracker.engine.model.items import FAULTS, Fault, Item, Modification, Stock
from tracker.engine.model.jobs import (
    OPEN_STATES,
    Check,
    Die,
    ItemMemory,
    Job,
    JobState,
    Order,
    Roll,
    Stretch,
)
from tracker.engine.model.schedule import Adventure, Reminder, ScheduleEntry, Timed

__all__ = [
    "FAULTS",
    "OPEN_STATES",
    "SKILL_TYPES",
    "UNSET",
    "Adventure",
    "Campaign",
    "Character",
    "Check",
    "D20Skill",
    "D100Skill",
    "Debt",
    "Die",
    "Fault",
    "Item",
    "ItemMemory",
    "Job",
    "JobState",
    "Modification",
    "Named",
    "Order",
    "Ref",
    "Reminder",
    "Roll",
    "ScheduleEntry",
    "Skill",
    "Status",
    "Stock",
    "Stretch",
    "Timed",
]
