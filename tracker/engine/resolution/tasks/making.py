"""Tasks that make an item or a design, and the research that a design may need."""

from tracker.engine.game import GameState
from tracker.engine.model import (
    Campaign,
    Item,
    Job,
    Status,
)
from tracker.engine.resolution import d20
from tracker.engine.resolution.effects import (
    ChangeFault,
    ChangeModification,
    Effects,
    MakeItem,
    SetStalled,
    SetValue,
    set_values,
)
from tracker.engine.resolution.tasks.base import Faults, Task
from tracker.engine.rules.schema import Outcome, Result
from tracker.engine.secrecy import is_secret_job
from tracker.engine.values.amounts import Span
from tracker.engine.values.fields import changed
from tracker.engine.values.reasons import Reason, Why, because


class Make(Task):
    own_options: tuple[str, ...] = ("design", "go_ahead", "value", "level", "size", "tech_level")
    creates = makes_batches = suits_a_routine = True

    def keeps(self, item: Item) -> bool:
        return self.rule.converts and item.hp > 0

    def item_problem(self, campaign: Campaign) -> Why | None:
        item = campaign.items.get(self.order.item)
        return Why.EXISTS if item and item.hp and not self.keeps(item) else None

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        yield from self.creation(campaign, job, faults)
        yield from super().work_effects(campaign, job, faults)

    def result_effects(
        self, campaign: Campaign, job: Job, outcome: Outcome, faults: Faults
    ) -> Effects:
        if outcome.result is Result.FAILED and outcome.fault:
            yield from self.creation(campaign, job, faults)
        yield from super().result_effects(campaign, job, outcome, faults)

    def creation(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        """The effects that make the item.

        An item that replaces a wreck keeps the wreck's description.
        """
        order = self.order
        item = campaign.any_item(self.order.item)
        if item is None or item.status is Status.REMOVED:
            return
        if item.status is not Status.ACTIVE:
            secret = item.secret or is_secret_job(campaign, job)
            yield MakeItem(item.id)
            yield from set_values(item, secret=secret)
        elif item.hp:
            return
        else:
            yield from (ChangeFault(item.id, 0, fault, None) for fault in faults)
            yield from (ChangeModification(item.id, 0, each, None) for each in item.modifications)
        yield SetValue(0, "made", False, True)
        design = campaign.items.get(order.design)
        given = {key: getattr(order, key) for key in ("value", "level", "size", "tech_level")}
        yield from set_values(
            item,
            hp=item.max_hp,
            conditions=(),
            notice_dc=None,
            crafted_by=order.who,
            built_from=order.design,
            quality=design.quality if design else self.rules.items.quality,
            **{key: value for key, value in given.items() if value not in (None, "")},
        )
        if design:
            for index, fault in enumerate(design.faults):
                inherited = changed(fault, hidden=fault.hidden or design.secret)
                yield ChangeFault(item.id, index, None, inherited)


class Craft(Make):
    """A task that makes something with a d20 skill, and so needs ranks and parts."""

    has_parts = True

    def spare_ranks(self, campaign: Campaign) -> int:
        ranks = d20.skill_of(campaign, self.order, self.order.skill).ranks
        return ranks - d20.level_of(campaign, self.order, self.rule)

    def impossible(self, game: GameState, job: Job) -> Reason | None:
        campaign = game.campaign
        if (spare := self.spare_ranks(campaign)) < 0:
            level = d20.level_of(campaign, self.order, self.rule)
            return because(Why.RANKS, campaign.name_of(self.order.who), level + spare, level)
        return super().impossible(game, job)

    def time(self, campaign: Campaign, job: Job) -> tuple[Span, dict[str, float]]:
        span, factors = super().time(campaign, job)
        if self.order.time is None and not job.carried:
            item = d20.model_item(campaign, self.order, self.rule)
            size = self.order.size or (item.size if item else self.rules.items.size)
            if (factor := self.rules.d20.craft.time_by_size[size]) != 1:
                factors = {size: factor} | factors
        return span, factors

    def worker_factors(self, campaign: Campaign) -> dict[str, float]:
        spare = self.spare_ranks(campaign)
        by_ranks = self.rules.d20.craft.time_by_spare_ranks
        reached = [ranks for ranks in by_ranks if int(ranks) <= spare]
        return {f"{spare} spare ranks": by_ranks[max(reached, key=int)]} if reached else {}

    def fixed_price(self, campaign: Campaign, job: Job) -> dict[Why, int]:
        order = self.order
        item = campaign.items.get(self.order.item)
        if order.cost is not None or (item and self.keeps(item)):
            return super().fixed_price(campaign, job)
        parts = item.value if item and order.value is None else order.value
        return {Why.PARTS: parts} if parts else {}


class Design(Make):
    """A task that makes a design, or clears the faults of a design that exists."""

    own_options = ()
    makes_batches = suits_a_routine = False

    def keeps(self, item: Item) -> bool:
        return item.kind == "design" and item.hp > 0

    def item_problem(self, campaign: Campaign) -> Why | None:
        worker = campaign.characters.get(self.order.who)
        stalled = worker and self.order.item in worker.stalled
        return Why.RESEARCH if stalled else super().item_problem(campaign)

    def creation(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        yield from super().creation(campaign, job, faults)
        if item := campaign.items.get(self.order.item):
            yield from set_values(item, kind="design")

    def faults_cleared(self, faults: Faults) -> Faults:
        return faults


class Research(Task):
    personal = True

    def item_problem(self, campaign: Campaign) -> Why | None:
        stalled = self.order.item in campaign.characters[self.order.who].stalled
        return None if stalled else super().item_problem(campaign)

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        yield SetStalled(self.order.who, self.order.item, False)
