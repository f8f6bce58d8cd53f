"""What each mishap does. The GM narrates those that change nothing here."""

from tracker.engine.model import Campaign, Job
from tracker.engine.resolution.effects import Effects, SetStalled, SetValue, set_values
from tracker.engine.values.clock import scale_down


def mishap_effects(campaign: Campaign, job: Job, mishap: str) -> Effects:
    item = campaign.items.get(job.order.item)
    rules = campaign.rules
    yield SetValue(0, "mishaps", job.mishaps, (*job.mishaps, mishap))
    if mishap == "research":
        yield SetStalled(job.order.who, job.order.item, True)
    elif item and mishap in ("explosion", "detonation"):
        yield from set_values(item, hp=0)
    elif item and mishap == "breakage":
        left = max(1, scale_down(item.max_hp, rules.items.breakage_leaves))
        yield from set_values(item, hp=0 if item.is_out_of_action(rules) else min(item.hp, left))
