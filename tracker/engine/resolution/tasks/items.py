"""Tasks on an item that exists: repairing, modifying and inspecting it."""

from collections.abc import Iterator

from tracker.engine.game import GameState
from tracker.engine.model import (
    Campaign,
    Item,
    Job,
    Modification,
    Roll,
)
from tracker.engine.resolution.die_system import Options, Throw
from tracker.engine.resolution.effects import (
    ChangeModification,
    Effects,
    set_values,
)
from tracker.engine.resolution.tasks.base import KNOWN_FAULT, Faults, Task
from tracker.engine.rules.schema import Outcome, Result
from tracker.engine.values.amounts import Span
from tracker.engine.values.clock import divide_up, ratio, scale_down, scale_up
from tracker.engine.values.fields import changed
from tracker.engine.values.reasons import Why, because


class MechanicsRepair(Task):
    """A Mechanics repair, which restores everything at once."""

    repairs = clears_conditions = True

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        if item := campaign.items.get(self.order.item):
            yield from set_values(item, hp=item.max_hp, conditions=())
            yield from super().work_effects(campaign, job, faults)

    def faults_cleared(self, faults: Faults) -> Faults:
        return tuple(fault for fault in faults if not fault.hidden)


class EngineeringRepair(Task):
    """An Engineering repair: each attempt costs parts, and restores HP or removes a condition."""

    own_options = ("remove", "value")
    repairs = has_parts = prices_item = True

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

    def warnings(self, campaign: Campaign, job: Job) -> Iterator[str]:
        yield from super().warnings(campaign, job)
        item = campaign.items.get(self.order.item)
        if item is None or job.started is not None:
            return
        if self.nothing_to_repair(item):
            has = f"no {self.order.remove}" if self.order.remove else "all its HP"
            yield f"{item.name} has {has}: nothing to repair yet."
        elif item.value is None:
            yield f"{item.name} has no value, so its parts are free."

    def parts(self, item: Item, job: Job) -> int:
        """The worth in credits of the parts that the next attempt needs, bought or in stock."""
        rules = self.rules.d20.repair
        value = item.value or 0
        if item.state(self.rules) == "broken":
            top, bottom = ratio(rules.broken_cost)
            return divide_up(value * (item.max_hp - item.hp) * top, item.max_hp * bottom)
        if job.paid_once and not rules.damaged_cost_each_attempt:
            return 0
        return scale_up(value, rules.damaged_cost)

    def worth_of_uses(self, campaign: Campaign, job: Job) -> int:
        if job.started is not None:
            return 0
        return sum(count * (campaign.stock[id].price or 0) for id, count in self.order.uses.items())

    def price(self, campaign: Campaign, job: Job) -> dict[Why, int]:
        price = super().price(campaign, job)
        item = campaign.items.get(self.order.item)
        if item is None:
            return price
        if job.carried or self.nothing_to_repair(item):
            return {}
        to_buy = self.parts(item, job) - job.parts_in_hand - self.worth_of_uses(campaign, job)
        return price | {Why.PARTS: to_buy} if to_buy > 0 else price

    def after_paying(self, campaign: Campaign, job: Job) -> tuple[int, bool]:
        item = campaign.items.get(self.order.item)
        if item is None or job.carried:
            return super().after_paying(campaign, job)
        parts = self.parts(item, job)
        in_hand = job.parts_in_hand + self.worth_of_uses(campaign, job)
        is_once_a_job = parts > 0 and item.state(self.rules) != "broken"
        return max(0, in_hand - parts), job.paid_once or is_once_a_job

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

    def outcomes(self, campaign: Campaign, rolls: tuple[Roll, ...]) -> tuple[str, Options]:
        table, options = super().outcomes(campaign, rolls)
        item = campaign.items.get(self.order.item)
        if item and (hp := self.change_in_hp(item, rolls)):
            options = {key: changed(row, hp=hp) for key, row in options.items()}
        return table, options

    def change_in_hp(self, item: Item, rolls: tuple[Roll, ...]) -> int:
        """The change in HP from a repair's rolls: a success heals, and a bad failure damages."""
        factor = self.rules.d20.repair.hp_by_size[item.size]
        if rolls and rolls[-1].purpose == "damage":
            return -max(1, scale_down(rolls[-1].total, factor))
        if rolls and rolls[0].band == "success" and self.heals:
            return max(1, scale_down(rolls[0].total, factor))
        return 0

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
    """A task that reveals an item's hidden faults.

    A failure looks as if there were none to find.
    """

    hides_failure = True

    def options(self) -> set[str]:
        """The order's keys for an inspection.

        A d100 one can't repeat, as nobody sees that it failed.
        """
        options = super().options()
        return options if "dc" in options else options - {"repeat", "budget"}

    @property
    def reveals(self) -> bool:
        return True
