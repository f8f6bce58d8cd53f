"""Tasks on an item that exists: repairing, modifying and inspecting it."""

from tracker.engine.game import GameState
from tracker.engine.model import (
    Campaign,
    Item,
    Job,
    Modification,
    Roll,
)
from tracker.engine.resolution.die_system import Throw
from tracker.engine.resolution.effects import (
    ChangeModification,
)
from tracker.engine.resolution.tasks.base import KNOWN_FAULT, Effects, Faults, Task, set_values
from tracker.engine.rules.schema import Outcome, Result
from tracker.engine.values.amounts import Span
from tracker.engine.values.clock import ratio, scale_down, scale_up
from tracker.engine.values.fields import changed
from tracker.engine.values.reasons import Why, because


class Repair(Task):
    """A Mechanics repair, which restores everything at once."""

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        if item := campaign.items.get(self.order.item):
            yield from set_values(item, hp=item.max_hp, conditions=())
            yield from super().work_effects(campaign, job, faults)

    def faults_cleared(self, faults: Faults) -> Faults:
        return tuple(fault for fault in faults if not fault.hidden)


class Mend(Task):
    """An Engineering repair: each attempt costs parts, and restores HP or removes a condition."""

    own_options = ("remove", "value")
    has_parts = True

    @property
    def heals(self) -> bool:
        return bool(self.order.item) and not self.order.remove

    def nothing_to_repair(self, item: Item) -> bool:
        if not (remove := self.order.remove):
            return item.hp == item.max_hp
        return not (remove in item.conditions or (remove == KNOWN_FAULT and item.has_known_fault))

    def worker_factors(self, campaign: Campaign) -> dict[str, float]:
        item = campaign.items.get(self.order.item)
        own_work = item and item.crafted_by == self.order.who
        return {"own work": self.rules.d20.repair.own_work_time} if own_work else {}

    def dice_totalled(self) -> list[Span]:
        return [*super().dice_totalled(), self.rules.d20.repair.damage]

    def price(self, campaign: Campaign, job: Job) -> dict[Why, int]:
        due, item = super().price(campaign, job), campaign.items.get(self.order.item)
        if item is None:
            return due
        if job.carried or self.nothing_to_repair(item):
            return {}
        rules, value = self.rules.d20.repair, item.value or 0
        if item.state(self.rules) == "broken":
            top, bottom = ratio(rules.broken_cost)
            parts = -(-value * (item.max_hp - item.hp) * top // (item.max_hp * bottom))
        elif job.paid_once and not rules.damaged_cost_each_attempt:
            parts = 0
        else:
            parts = scale_up(value, rules.damaged_cost)
        return due | {Why.PARTS: parts} if parts else due

    def pays_parts_once(self, campaign: Campaign) -> bool:
        return campaign.items[self.order.item].state(self.rules) != "broken"

    def cut_short(self, campaign: Campaign, job: Job) -> Outcome | None:
        item = campaign.items.get(self.order.item)
        if item and self.nothing_to_repair(item):
            return Outcome(Result.DONE, cut_short=because(Why.NOTHING_TO_REPAIR))
        return super().cut_short(campaign, job)

    def next_throw(self, game: GameState, job: Job, rolls: tuple[Roll, ...]) -> Throw | None:
        rules = self.rules.d20.repair
        check = rolls[0].check if len(rolls) == 1 and self.order.item else None
        if check and check.dc is not None and check.dc - rolls[0].total >= rules.damage_margin:
            return "damage", rules.damage
        return super().next_throw(game, job, rolls)

    def adjusted(self, campaign: Campaign, row: Outcome, rolls: tuple[Roll, ...]) -> Outcome:
        row, item = super().adjusted(campaign, row, rolls), campaign.items.get(self.order.item)
        for roll in rolls if item else ():
            assert item is not None
            points = max(1, scale_down(roll.total, self.rules.d20.repair.hp_by_size[item.size]))
            if roll.purpose == "damage":
                row = changed(row, hp=-points)
            elif roll.band == "success" and self.heals:
                row = changed(row, hp=points)
        return row

    def overridden(self, campaign: Campaign, outcome: Outcome) -> Outcome:
        item = campaign.items.get(self.order.item)
        if item and self.heals and outcome.result is not Result.FAILED:
            return changed(outcome, hp=item.max_hp)
        return outcome


class Modify(Task):
    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        if item := campaign.items.get(self.order.item):
            note = Modification(job.name, job.number)
            yield ChangeModification(item.id, len(item.modifications), None, note)
            yield from super().work_effects(campaign, job, faults)


class Inspect(Task):
    """One that fails looks like one that finds nothing."""

    hides_failure = True

    @property
    def reveals(self) -> bool:
        return True
