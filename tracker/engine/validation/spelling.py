"""Gives each tool, condition and item one spelling, so that the engine can compare names exactly."""

from tracker.engine.model import Campaign
from tracker.engine.names import Spellings
from tracker.engine.ruleset.rules import unify_spellings


def respell(campaign: Campaign) -> None:
    rules, jobs = campaign.rules, campaign.open_jobs()
    tools, conditions = unify_spellings(rules)
    items = Spellings(campaign.items)
    for job in jobs:
        # The job that makes an item spells it for those that wait.
        if campaign.makes_its_item(job):
            items.one(job.item)
    campaign.tools = {tools.one(name): count for name, count in campaign.tools.items()}
    for character in campaign.characters.values():
        character.tools = tools.all(character.tools)
        character.stalled = items.all(character.stalled)
    for item in campaign.items.values():
        item.conditions = conditions.all(item.conditions)
    for job in jobs:
        job.item, job.design = items.one(job.item), items.one(job.design)
        job.remove = conditions.one(job.remove)
        job.tools, job.holding = job.tools and tools.all(job.tools), tools.all(job.holding)
