"""What all tasks have in common. A task whose rule has no `does` is no more than this."""

from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import Any

from tracker.engine.english import counted
from tracker.engine.game import GameState
from tracker.engine.model import (
    Campaign,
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
    Effect,
    GiveCredits,
    GiveStock,
    SetAbsence,
    SetStalled,
    SetValue,
)
from tracker.engine.rules.schema import Outcome, Result, Rules, TaskRule
from tracker.engine.values.amounts import Span, highest
from tracker.engine.values.clock import scale_down, scale_up
from tracker.engine.values.fields import LARGEST_NUMBER, changed
from tracker.engine.values.names import keyword
from tracker.engine.values.reasons import Reason, Why, because

KNOWN_FAULT = "fault"
"""What `remove` is given to clear a known fault."""
DIE_SYSTEMS = {system.sides: system for system in (DieSystem(), d100.D100(), d20.D20())}
ANY_JOB = (
    *("name", "who", "task", "skill", "item", "time", "cost", "uses", "makes", "pays"),
    *("helpers", "tools", "after", "overtime", "pinned", "note", "gm_note", "secret"),
)
Faults = tuple[Fault, ...]
Effects = Iterator[Effect]
"""Each is applied before the next is worked out."""


def set_values(item: Item, **values: Any) -> Effects:
    for key, value in values.items():
        if (before := getattr(item, key)) != value:
            yield SetValue(item.id, key, before, value)


def shared_time(rules: Rules, order: Order) -> dict[str, float]:
    """What its helpers or its teacher multiply a job's time by."""
    if count := len(order.helpers):
        # Rounded down, so that a time which divides exactly isn't rounded up a second.
        share = int(10**12 / (1 + count * rules.crew.helper_share)) / 10**12
        return {f"with {counted(count, 'helper')}": share}
    rule = rules.time.tasks.get(order.task) if order.teacher else None
    return {"with a teacher": rules.crew.teacher_time} if rule and rule.does == "study" else {}


class Task:
    """One order under the rules in force. This base class does only what its rule's keys say."""

    own_options: tuple[str, ...] = ()
    creates = False
    makes_batches = False
    """Whether, given `makes` and no item, it makes only that stock."""
    teaches = False
    """Whether it raises the worker's skill."""
    personal = False
    """Whether it benefits only its worker, so the planner can't reassign it."""
    hides_failure = False
    has_parts = False
    has_side_effects = False
    """Whether it has some whatever its outcome."""
    not_taken: tuple[str, ...] = ()
    """The usual options that mean nothing to it."""

    def __init__(self, rules: Rules, rule: TaskRule, order: Order) -> None:
        self.rules, self.rule, self.order = rules, rule, order
        self.die = DIE_SYSTEMS[rule.sides]
        self.grade = rule.grades.get(order.grade)
        self.kit = self.die.optional_kit(rules, order)
        self.needs: Any = None
        """Filled in by `needs.needs_of`."""

    def options(self) -> set[str]:
        """The keys of an order that mean something to it."""
        rule = self.rule
        by_rule = {
            "grade": rule.grades,
            "circumstances": rule.circumstances,
            "other_rolls": self.dice_totalled(),
            "budget": self.order.successes,
            "research": rule.take_20 == "research",
            "level": any(grade.per_level for grade in rule.grades.values()),
        }
        given = (key for key, applies in by_rule.items() if applies)
        every = {*ANY_JOB, *self.die.options, *self.own_options, *rule.keys, *given}
        is_plain = self.order.skill and self.rules.skills[self.order.skill].is_plain
        return every.difference(
            self.not_taken, ["tech_level"] if is_plain and not self.creates else ()
        )

    @property
    def has_limits(self) -> bool:
        """Whether a budget and the most dice can end it."""
        return self.die.repeats or bool(self.order.successes)

    def possible_outcomes(self) -> list[Outcome]:
        """Those that have amounts, such as stock that is found."""
        rule = self.rule
        if rule.on or not rule.sides:
            return [each for each in rule.on.values() if any(each.amounts)]
        return self.rules.tables_with_amounts[rule.sides]

    def absentee(self) -> int:
        """Whose absence its result may change."""
        lays_up = any(each.away for each in self.possible_outcomes())
        return self.order.patient or (self.order.who if lays_up else 0)

    # What an attempt takes.

    def tools(self) -> list[tuple[str, ...]]:
        """Each need, as the tools of which any one will do."""
        if self.order.tools is not None:
            return [(tool,) for tool in self.order.tools]
        if self.rule.needs_kit and (kit := self.rules.skills[self.order.skill].kit):
            return [(kit,)]
        return [self.grade.needs] if self.grade and self.grade.needs else []

    def item_problem(self, campaign: Campaign) -> Why | None:
        item = campaign.items.get(self.order.item)
        return Why.NO_ITEM if item is None else None if item.hp else Why.DESTROYED

    def impossible(self, game: GameState, job: Job) -> Reason | None:
        """Why the worker can't attempt it."""
        if self.die.repeats and not self.order.repeats:
            return None
        check = self.check(game, job)
        return self.die.impossible(self.order, check) if check else None

    def time(self, campaign: Campaign, job: Job) -> tuple[Span, dict[str, float]]:
        """The next stretch's base time, and what multiplies it whoever works."""
        if job.carried:
            return Span(job.carried), {}
        span = Span(job.rolled_time) if job.rolled_time else self.usual_time
        factors = {"take 20": self.rules.d20.take_20_time} if self.order.take == 20 else {}
        if self.order.companions:
            factors |= shared_time(self.rules, self.order)
        return span, factors

    @cached_property
    def usual_time(self) -> Span:
        time = self.order.time or (self.grade.time if self.grade else 0)
        return time if isinstance(time, Span) else Span(time)

    def worker_factors(self, campaign: Campaign) -> dict[str, float]:
        """What multiplies the time for this worker."""
        return {}

    def dice_totalled(self) -> list[Span]:
        """The dice that it may throw, other than for checks."""
        found = (amount for outcome in self.possible_outcomes() for amount in outcome.amounts)
        every = self.usual_time, *found, *self.order.amounts
        return [each for each in every if isinstance(each, Span) and each.dice]

    def price(self, campaign: Campaign, job: Job) -> dict[Why, int]:
        """What leaves the purse as the next attempt starts."""
        due = self.order.cost and job.started is None
        return {Why.COST: self.order.cost or 0} if due else {}

    def pays_parts_once(self, campaign: Campaign) -> bool:
        return False

    def cut_short(self, campaign: Campaign, job: Job) -> Outcome | None:
        """How the job ends if it makes no further attempt."""
        if not self.has_limits:
            return None
        budget, trigger = self.order.budget, self.rule.set_off_by
        if budget is not None and job.spent + sum(self.price(campaign, job).values()) > budget:
            return Outcome(Result.FAILED, cut_short=because(Why.OVER_BUDGET, budget))
        if job.dice_used >= self.rules.d20.most_dice:
            return Outcome(Result.FAILED, cut_short=because(Why.TOO_MANY_DICE, job.dice_used))
        if trigger and (item := campaign.items.get(self.order.item)) and trigger in item.conditions:
            return Outcome(Result.FAILED, effect="detonation", cut_short=because(Why.WENT_OFF))
        return None

    # What its dice lead to.

    def check(self, game: GameState, job: Job) -> Check | None:
        if job.rerolling:
            return job.last_rolls[0].check
        has_kit = not self.kit or game.can_use(job, self.kit)
        return self.die.check(game, self.order, self.rule, has_kit)

    def next_throw(self, game: GameState, job: Job, rolls: tuple[Roll, ...]) -> Throw | None:
        """The die that this stretch still needs after `rolls`, if any."""
        if not rolls:
            check = self.check(game, job)
            return ("check", check) if check else d20.hiding_throw(game.campaign, self.order)
        if len(rolls) > 1 or rolls[0].purpose != "check":
            return None
        return self.die.second_throw(game.campaign, job, self.rule, rolls[0])

    def judge(self, throw: Throw, die: int, source: str) -> Roll:
        purpose, what = throw
        if isinstance(what, Span):
            return Roll(purpose, die, source, dice=what.text)
        return self.die.judge(self.rules, self.rule, purpose, what, die, source)

    def outcomes(self, campaign: Campaign, rolls: tuple[Roll, ...]) -> tuple[str, Options]:
        """The name of the decision, and its options. With one option there is nothing to decide."""
        table, options = self.die.outcomes(self.rules, self.rule, rolls)
        if not self.rules.items.faults_start_hidden:
            options = {key: changed(row, known=True) for key, row in options.items()}
        if self.die.repeats:
            options = {key: self.adjusted(campaign, row, rolls) for key, row in options.items()}
        return table, options

    def adjusted(self, campaign: Campaign, row: Outcome, rolls: tuple[Roll, ...]) -> Outcome:
        """A row of a d20 table, as it applies to this order."""
        order = self.order
        if factors := self.worker_factors(campaign):
            row = changed(row, time=row.time * prod(factors.values()))
        forced = order.electronic and not order.waive_alarm
        if order.alarm and (forced or row.result is Result.FAILED):
            row = changed(row, effect="alarm")
        return row

    def overridden(self, campaign: Campaign, outcome: Outcome) -> Outcome:
        """The outcome that an override stands for: that of a plain success or failure."""
        own = self.rule.outcome_on("failure" if outcome.result is Result.FAILED else "success")
        keys = ("damage", "credits", "stock", "away", "away_for")
        fits = (own.result is Result.FAILED) == (outcome.result is Result.FAILED)
        return changed(outcome, **{key: getattr(own, key) for key in keys if fits})

    @property
    def heals(self) -> bool:
        """Whether a repeat goes on until its item is whole."""
        return False

    # What an outcome does. `faults` are the item's, as the job found them.

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        """What the work does, sound or faulty."""
        order, rule = self.order, self.rule
        if (order.remove or rule.removes or rule.adds) and (item := campaign.items.get(order.item)):
            gone, adds = (order.remove, rule.removes), rule.adds
            # A secret job that adds a condition again doesn't hide it.
            if adds and not (adds in item.conditions and campaign.is_secret(job)):
                yield from set_values(item, condition_jobs=item.condition_jobs | {adds: job.number})
            kept = tuple(each for each in item.conditions if each not in (*gone, adds))
            yield from set_values(item, conditions=(*kept, adds) if adds else kept)

    def faults_cleared(self, faults: Faults) -> Faults:
        """Those that sound work clears."""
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
        """What sets this result apart from the others: the faults and the quality."""
        item = campaign.items.get(self.order.item)
        for fault in self.faults_cleared(faults) if faults and not outcome.cut_short else ():
            if outcome.result is Result.DONE:
                yield ChangeFault(self.order.item, faults.index(fault), fault, None)
            elif outcome.result is Result.FAULTY and not (fault.hidden or outcome.known):
                # The crew believes that it is gone.
                hidden = changed(fault, hidden=True)
                yield ChangeFault(self.order.item, faults.index(fault), fault, hidden)
        if item is None and self.order.item:
            return
        owner = item or job
        if outcome.quality != 1:
            quality = min(owner.quality * outcome.quality, LARGEST_NUMBER)
            yield SetValue(self.order.item, "quality", owner.quality, quality)
        if outcome.fault:
            hidden_from_players = not outcome.known or campaign.is_secret(job)
            fault = Fault(outcome.fault, hidden_from_players, job.number, job.name)
            yield ChangeFault(self.order.item, len(owner.faults), None, fault)

    def side_effects(self, campaign: Campaign, job: Job, outcome: Outcome) -> Effects:
        """What the outcome's own values do. Its dice have been thrown."""
        item, mishap = campaign.items.get(self.order.item), outcome.effect
        if item and (outcome.hp or outcome.damage):
            yield from set_values(item, hp=item.hp + outcome.hp - highest(outcome.damage))
        if outcome.credits or outcome.stock or outcome.away:
            yield from self.gains_and_absence(campaign, job, outcome)
        if item and outcome.notice_dc is not None:
            yield from set_values(item, notice_dc=outcome.notice_dc)
        if mishap:
            yield SetValue(0, "mishaps", job.mishaps, (*job.mishaps, mishap))
        if mishap == "research":
            yield SetStalled(self.order.who, self.order.item, True)
        elif item and mishap in ("explosion", "detonation"):
            yield from set_values(item, hp=0)
        elif item and mishap == "breakage":
            left = max(1, scale_down(item.max_hp, self.rules.items.breakage_leaves))
            was_broken = item.state(self.rules) in ("broken", "destroyed")
            yield from set_values(item, hp=0 if was_broken else min(item.hp, left))

    def gains_and_absence(self, campaign: Campaign, job: Job, outcome: Outcome) -> Effects:
        _, credits, away, *counts = map(highest, outcome.amounts)
        if credits:
            yield GiveCredits(credits)
        listed = {keyword(each.name): id for id, each in campaign.stock.items()} if counts else {}
        for name, count in zip(outcome.stock, counts, strict=True):
            if name in listed:
                yield GiveStock(listed[name], count)
        if away and (worker := campaign.characters.get(self.order.who)):
            since = campaign.clock if job.ended is None else job.ended
            why = "" if campaign.is_secret(job) else outcome.away_for
            yield SetAbsence(worker.id, max(since, worker.away or 0) + away, why)


def base_time(span: Span, thrown: int, factors: dict[str, float]) -> int:
    seconds = span.value(thrown)
    for factor in factors.values():
        seconds = scale_up(seconds, factor)
    return seconds
