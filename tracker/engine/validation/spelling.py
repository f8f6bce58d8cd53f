"""Gives each tool, condition and item one spelling, so that the engine can compare names exactly."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tracker.engine.names import fold

if TYPE_CHECKING:
    from tracker.engine.model import Campaign
    from tracker.engine.ruleset.rules import Rules


class Spellings(dict[str, str]):
    """The first spelling met stands for all."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.all(names)

    def one(self, name: str) -> str:
        return self.setdefault(fold(name), name)

    def all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.one, names))


def unify_spellings(rules: Rules) -> tuple[Spellings, Spellings]:
    """Spell the rules' tools and conditions one way each, and give those spellings."""
    tools, conditions = Spellings(), Spellings(["fault"])
    for skill in rules.skills.values():
        skill.kit = tools.one(skill.kit)
    for task in (*rules.d20.tasks.values(), *rules.d100.tasks.values()):
        task.adds, task.removes = conditions.one(task.adds), conditions.one(task.removes)
        task.set_off_by = conditions.one(task.set_off_by)
        for grade in task.grades.values():
            grade.needs = tools.all(grade.needs)
    return tools, conditions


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
