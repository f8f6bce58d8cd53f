"""What all tasks have in common. A task whose rule has no `does` is no more than this."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

from tracker.engine.english import counted
from tracker.engine.game import GameState
from tracker.engine.model import (
    Campaign,
    Character,
    Check,
    Fault,
    Item,
    Job,
    Order,
    Roll,
)
from tracker.engine.resolution import d20, d100
from tracker.engine.resolution.die_system import DieSystem, Options, Throw
from tracker.engine.resolution.effects import (
    ChangeFault,
    Effects,
    GiveGoods,
    SetAbsence,
    SetValue,
    set_values,
)
from tracker.engine.resolution.mishaps import mishap_effects
from tracker.engine.rules.schema import PLAIN_CHECK, Outcome, Result, Rules, TaskRule
from tracker.engine.secrecy import is_secret_job
from tracker.engine.values.amounts import Span, highest, lowest
from tracker.engine.values.clock import scale_up
from tracker.engine.values.fields import LARGEST_NUMBER, changed
from tracker.engine.values.goods import Goods
from tracker.engine.values.reasons import Reason, Why, because

KNOWN_FAULT = "fault"
"""What `remove` is given to clear a known fault."""
NO_TASK = "other"
DIE_SYSTEMS = {system.sides: system for system in (DieSystem(), d100.D100(), d20.D20())}
ANY_JOB = (
    *("name", "who", "task", "skill", "item", "time", "cost", "uses", "makes", "pays", "purse"),
    *("helpers", "tools", "after", "overtime", "pinned", "note", "gm_note", "secret"),
)
Faults = tuple[Fault, ...]


def shared_time(rules: Rules, order: Order) -> dict[str, float]:
    """The factor by which helpers or a teacher multiply a job's time, under its label."""
    if count := len(order.helpers):
        # Rounded down, so that a time which divides exactly isn't rounded up a second.
        share = int(10**12 / (1 + count * rules.crew.helper_share)) / 10**12
        return {f"with {counted(count, 'helper')}": share}
    rule = rules.time.tasks.get(order.task) if order.teacher else None
    if rule and rule.does == "study":
        return {"with a teacher": rules.crew.teacher_time}
    return {}


class Task:
    """The behaviour of one order under the rules: its options, time, price, check and effects.

    This base class does only what the keys of its rule say.
    """

    own_options: tuple[str, ...] = ()
    creates = False
    makes_batches = False
    """Whether the task makes only stock when its order has `makes` and no item."""
    teaches = False
    """Whether the task raises the worker's skill."""
    personal = False
    """Whether the task benefits only its worker, so that the planner can't reassign it."""
    hides_failure = False
    has_parts = False
    prices_item = False
    """Whether the order's `value` is for its item, which the task's parts are priced by."""
    suits_a_routine = False
    repairs = False
    clears_conditions = False
    lifts_cap = False
    pays_wages = False
    """Whether the roll itself sets what the job pays."""
    not_taken: tuple[str, ...] = ()
    """The keys that most orders may have, but that mean nothing to this task."""

    def __init__(self, rules: Rules, rule: TaskRule, order: Order) -> None:
        self.rules, self.rule, self.order = rules, rule, order
        self.die = DIE_SYSTEMS[rule.sides]
        self.grade = rule.grades.get(order.grade)
        self.kit = self.die.optional_kit(rules, order)
        self.takes_goods = self.has_parts or bool(order.takes)
        """Whether an attempt at the job may cost credits or stock."""
        self.gives_goods = bool(order.gives)
        """Whether the order asks for credits or stock when the job is finished."""
        self.needs: Any = None
        """Filled in by `needs.needs_of`."""

    def options(self) -> set[str]:
        """The keys of an order that mean something to this task."""
        options = {*ANY_JOB, *self.die.options_for(self.rule), *self.own_options, *self.rule.keys}
        if self.dice_totalled():
            options.add("other_rolls")
        if self.may_be_routine:
            options |= {"routine", "until"}
        if self.order.skill and self.rules.skills[self.order.skill].is_plain and not self.creates:
            options.discard("tech_level")
        return options.difference(self.not_taken)

    @property
    def may_be_routine(self) -> bool:
        return self.suits_a_routine or self.rule.is_own or self.order.task in (PLAIN_CHECK, NO_TASK)

    @classmethod
    def skills_it_raises(cls, rules: Rules, worker: Character) -> list[str]:
        """For a task with no roll: the worker's skills that it could be for, or [""] for none."""
        return [""]

    def problems(self, campaign: Campaign) -> Iterator[tuple[str, str]]:
        """The keys of the order that don't suit this kind of task, each with the cause."""
        return iter(())

    def warnings(self, campaign: Campaign, job: Job) -> Iterator[str]:
        """The warnings that the GM sees before a job of this task is queued."""
        item = campaign.items.get(self.order.item)
        if item and self.rule.set_off_by in item.conditions:
            danger = f"{item.name} has {self.rule.set_off_by}"
            yield f"{danger}: it will go off unless they are cleared first."

    def possible_outcomes(self) -> list[Outcome]:
        """The task's outcomes that have amounts: damage, credits, an absence or stock."""
        rule = self.rule
        if rule.on or not rule.sides:
            return [each for each in rule.on.values() if each.has_amounts]
        return self.rules.tables_with_amounts[rule.sides]

    def stock_given(self) -> list[int]:
        """The stock that the job makes, or that an outcome of its task may change."""
        return [*self.order.makes, *(id for each in self.possible_outcomes() for id in each.stock)]

    def changes_purse(self) -> bool:
        """Whether the job's result may add or take credits."""
        outcomes = self.possible_outcomes()
        return bool(self.order.pays) or self.pays_wages or any(each.credits for each in outcomes)

    def may_lose_credits(self) -> bool:
        return any(lowest(each.credits) < 0 for each in self.possible_outcomes())

    def wages(self, campaign: Campaign, job: Job, total: int) -> Fraction:
        """What a check's total pays before rounding, where the task `pays_wages`."""
        return Fraction(0)

    def wages_due(self, campaign: Campaign, job: Job) -> Fraction:
        """The wages for the job's last roll, with what earlier cycles lost to rounding."""
        return Fraction(0)

    def absentee(self) -> int:
        """The id of the character whose absence the job's result may change; 0 for nobody."""
        lays_up = any(each.away for each in self.possible_outcomes())
        return self.order.patient or (self.order.who if lays_up else 0)

    # What an attempt takes.

    def tools(self) -> list[tuple[str, ...]]:
        """The tools that the task needs, in groups. Any one tool of a group will do."""
        if self.order.tools is not None:
            return [(tool,) for tool in self.order.tools]
        if self.rule.needs_kit and (kit := self.rules.skills[self.order.skill].kit):
            return [(kit,)]
        return [self.grade.needs] if self.grade and self.grade.needs else []

    def keeps(self, item: Item) -> bool:
        """Whether the task works on this item as it is, and doesn't make it anew."""
        return True

    def item_problem(self, campaign: Campaign) -> Why | None:
        item = campaign.items.get(self.order.item)
        if item is None:
            return Why.NO_ITEM
        return None if item.hp else Why.DESTROYED

    def impossible(self, game: GameState, job: Job) -> Reason | None:
        """The reason why the worker can't attempt the job; None if they can."""
        if not self.die.may_be_impossible(self.order):
            return None
        check = self.check(game, job)
        return self.die.impossible(self.order, check) if check else None

    def time(self, campaign: Campaign, job: Job) -> tuple[Span, dict[str, float]]:
        """The base time of the job's next stretch, and the factors on it for any worker."""
        if job.carried:
            return Span(job.carried), {}
        span = Span(job.rolled_time) if job.rolled_time else self.usual_time
        factors = self.die.time_factors(self.rules, self.order)
        if self.order.companions:
            factors |= shared_time(self.rules, self.order)
        return span, factors

    @cached_property
    def usual_time(self) -> Span:
        time = self.order.time or (self.grade.time if self.grade else 0)
        return time if isinstance(time, Span) else Span(time)

    def worker_factors(self, campaign: Campaign) -> dict[str, float]:
        """The factors on the time that depend on who works, by their labels."""
        return {}

    def dice_totalled(self) -> list[Span]:
        """The dice that the task may throw for times and amounts, as opposed to checks."""
        found = (amount for outcome in self.possible_outcomes() for amount in outcome.amounts)
        every = self.usual_time, *found, *self.order.amounts
        return [each for each in every if isinstance(each, Span) and each.dice]

    def fixed_price(self, campaign: Campaign, job: Job) -> dict[Why, int]:
        """The credits that the job pays when it first starts, by what they pay for."""
        return {Why.COST: self.order.cost} if self.order.cost else {}

    def price(self, campaign: Campaign, job: Job) -> dict[Why, int]:
        """The credits that leave the purse as the next attempt starts, by what they pay for."""
        return self.fixed_price(campaign, job) if job.started is None else {}

    def due(self, campaign: Campaign, job: Job) -> Goods[int]:
        """All the goods that the next attempt takes."""
        credits = sum(self.price(campaign, job).values())
        return Goods(credits, self.order.uses if job.started is None else {}, self.order.purse)

    def after_paying(self, campaign: Campaign, job: Job) -> tuple[int, bool]:
        """The job's `parts_in_hand` and `paid_once`, once its next attempt is paid for."""
        return job.parts_in_hand, job.paid_once

    def worth_of_uses(self, campaign: Campaign, job: Job) -> int:
        """What the stock that the job has yet to take will count towards its parts."""
        return 0

    def cut_short(self, campaign: Campaign, job: Job) -> Outcome | None:
        """The outcome that ends the job without another attempt; None if an attempt may be made."""
        budget, trigger = self.order.budget, self.rule.set_off_by
        if budget is not None and self.would_exceed(budget, campaign, job):
            return Outcome(Result.FAILED, cut_short=because(Why.OVER_BUDGET, budget))
        if job.dice_used >= self.rules.d20.most_dice and self.order.repeats:
            return Outcome(Result.FAILED, cut_short=because(Why.TOO_MANY_DICE, job.dice_used))
        if trigger and (item := campaign.items.get(self.order.item)) and trigger in item.conditions:
            return Outcome(Result.FAILED, effect="detonation", cut_short=because(Why.WENT_OFF))
        return None

    def would_exceed(self, budget: int, campaign: Campaign, job: Job) -> bool:
        """Whether the next attempt would pass the budget, or could lose credits past it."""
        if job.spent + sum(self.price(campaign, job).values()) > budget:
            return True
        return job.spent == budget and self.may_lose_credits()

    # What the dice lead to.

    def check(self, game: GameState, job: Job) -> Check | None:
        if job.rerolling:
            return job.last_rolls[0].check
        has_kit = not self.kit or game.can_use(job, self.kit)
        return self.die.check(game, self.order, self.rule, has_kit)

    def next_throw(self, game: GameState, job: Job, rolls: tuple[Roll, ...]) -> Throw | None:
        """The die that this stretch still needs after `rolls`, if any."""
        if not rolls:
            check = self.check(game, job)
            if check is None:
                return self.die.throw_without_check(game.campaign, self.order)
            return "check", check
        if len(rolls) > 1 or rolls[0].purpose != "check":
            return None
        return self.die.second_throw(game.campaign, job, self.rule, rolls[0])

    def judge(self, throw: Throw, die: int, source: str) -> Roll:
        purpose, what = throw
        if isinstance(what, Span):
            return Roll(purpose, die, source, dice=what.text)
        return self.die.judge(self.rules, self.rule, purpose, what, die, source)

    def outcomes(self, campaign: Campaign, rolls: tuple[Roll, ...]) -> tuple[str, Options]:
        """The name of the table that the rolls lead to, and its outcomes.

        Of several, the GM picks one.
        """
        table, options = self.die.outcomes(self.rules, self.rule, self.order, rolls)
        if not self.rules.items.faults_start_hidden:
            options = {key: changed(row, known=True) for key, row in options.items()}
        if factors := self.worker_factors(campaign):
            factor = prod(factors.values())
            options = {key: changed(row, time=row.time * factor) for key, row in options.items()}
        return table, options

    def overridden(self, campaign: Campaign, outcome: Outcome) -> Outcome:
        """An override's outcome, with the amounts of the task's own plain success or failure."""
        own = self.rule.outcome_on("failure" if outcome.result is Result.FAILED else "success")
        if (own.result is Result.FAILED) != (outcome.result is Result.FAILED):
            return outcome
        keys = ("damage", "credits", "stock", "away", "away_for")
        return changed(outcome, **{key: getattr(own, key) for key in keys})

    @property
    def heals(self) -> bool:
        """Whether the task restores HP, so that a repeat goes on until the item is whole."""
        return False

    # What an outcome does. `faults` are the item's, as the job found them.

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        """The effects of the work itself, which are the same for a done and a faulty result."""
        order, rule = self.order, self.rule
        if (order.remove or rule.removes or rule.adds) and (item := campaign.items.get(order.item)):
            gone = (order.remove, rule.removes)
            adds = rule.adds
            # A secret job that adds a condition again doesn't hide it.
            if adds and not (adds in item.conditions and is_secret_job(campaign, job)):
                yield from set_values(item, condition_jobs=item.condition_jobs | {adds: job.number})
            kept = tuple(each for each in item.conditions if each not in (*gone, adds))
            yield from set_values(item, conditions=(*kept, adds) if adds else kept)

    def faults_cleared(self, faults: Faults) -> Faults:
        """The faults among `faults` that the job clears if its result is done."""
        if self.order.remove != KNOWN_FAULT:
            return ()
        return tuple(fault for fault in faults if not fault.hidden)[:1]

    @property
    def reveals(self) -> bool:
        return bool(self.grade and self.grade.reveals)

    def points_lost(self, campaign: Campaign) -> Reason | None:
        return None

    def result_effects(
        self, campaign: Campaign, job: Job, outcome: Outcome, faults: Faults
    ) -> Effects:
        """The effects that depend on the result: changes to the faults and to the quality."""
        item = campaign.items.get(self.order.item)
        if faults and not outcome.cut_short:
            for fault in self.faults_cleared(faults):
                if outcome.result is Result.DONE:
                    yield ChangeFault(self.order.item, faults.index(fault), fault, None)
                elif outcome.result is Result.FAULTY and not (fault.hidden or outcome.known):
                    # The crew believes that the fault is gone.
                    hidden = changed(fault, hidden=True)
                    yield ChangeFault(self.order.item, faults.index(fault), fault, hidden)
        if item is None and self.order.item:
            return
        owner = item or job
        if outcome.quality != 1:
            quality = min(owner.quality * outcome.quality, LARGEST_NUMBER)
            yield SetValue(self.order.item, "quality", owner.quality, quality)
        if outcome.fault:
            hidden_from_players = not outcome.known or is_secret_job(campaign, job)
            fault = Fault(outcome.fault, hidden_from_players, job.number, job.name)
            yield ChangeFault(self.order.item, len(owner.faults), None, fault)

    def side_effects(self, campaign: Campaign, job: Job, outcome: Outcome) -> Effects:
        """The effects of an outcome's HP, goods, absence and mishap.

        Its dice must have been thrown.
        """
        item = campaign.items.get(self.order.item)
        if item and (outcome.hp or outcome.damage):
            yield from set_values(item, hp=item.hp + outcome.hp - highest(outcome.damage))
        if outcome.goods:
            stock = {id: highest(count) for id, count in outcome.stock.items()}
            yield GiveGoods(Goods(highest(outcome.credits), stock, self.order.purse))
        if outcome.away and (worker := campaign.characters.get(self.order.who)):
            since = campaign.clock if job.ended is None else job.ended
            why = "" if is_secret_job(campaign, job) else outcome.away_for
            yield SetAbsence(worker.id, max(since, worker.away or 0) + highest(outcome.away), why)
        if item and outcome.notice_dc is not None:
            yield from set_values(item, notice_dc=outcome.notice_dc)
        if outcome.effect:
            yield from mishap_effects(campaign, job, outcome.effect)


def base_time(span: Span, thrown: int, factors: dict[str, float]) -> int:
    seconds = span.value(thrown)
    for factor in factors.values():
        seconds = scale_up(seconds, factor)
    return seconds
