"""Meet a DC on a d20: the DC, the bonus, and what a total leads to."""

from functools import lru_cache

from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Check, D20Skill, Item, Job, Order, Roll
from tracker.engine.resolution.die_system import (
    Band,
    DieSystem,
    Options,
    Terms,
    Throw,
    bands_of,
    help_terms,
)
from tracker.engine.rules.schema import SUCCESSES, Outcome, Result, Rules, TaskRule
from tracker.engine.values.clock import scale_down
from tracker.engine.values.fields import changed
from tracker.engine.values.names import spoken, title
from tracker.engine.values.reasons import Reason, Why, because


def skill_of(campaign: Campaign, order: Order, name: str) -> D20Skill:
    skill = campaign.characters[order.who].skills[name]
    assert isinstance(skill, D20Skill)
    return skill


def model_item(campaign: Campaign, order: Order, rule: TaskRule) -> Item | None:
    """The item, if any, whose level and size apply where the order gives none."""
    item = campaign.items.get(order.item)
    return None if item and item.hp and rule.creates else item


def level_of(campaign: Campaign, order: Order, rule: TaskRule) -> int:
    if order.level is not None:
        return order.level
    item = model_item(campaign, order, rule)
    return item.level if item else campaign.rules.items.level


@lru_cache(maxsize=1024)
def grade_terms(grade: str, dc: int, per_level: float, level: int) -> Terms:
    for_level = ((f"for level {level}", scale_down(level, per_level)),) if per_level else ()
    return ((spoken(grade), dc), *for_level)


@lru_cache(maxsize=1024)
def summed(
    skill: str, bonus: int, modifier: int, lacks: str, penalty: int, dc: Terms, help: Terms
) -> Check:
    terms = {title(skill): bonus}
    dc_terms = dict(dc)
    if modifier:
        terms["modifier"] = modifier
    if lacks:
        terms[f"no {lacks}"] = -penalty
    terms.update(help)
    target = sum(dc_terms.values()) if dc else None
    return Check(skill, 20, 0, sum(terms.values()), target, terms, dc_terms)


def band_of(rules: Rules, rule: TaskRule, check: Check, die: int) -> str:
    if check.dc is None:
        return ""
    margin = die + check.score - check.dc
    if rule.on and abs(margin) >= rules.d20.wide_margin:
        return "great_success" if margin > 0 else "bad_failure"
    return "success" if margin >= 0 else "failure"


def has_failed(roll: Roll) -> bool:
    return bool(roll.band) and roll.band not in SUCCESSES


class D20(DieSystem):
    sides = 20
    options = ("modifier", "rolls", "presets", "dc", "take", "repeat", "budget", "other_rolls")

    def options_for(self, rule: TaskRule) -> set[str]:
        options = set(self.options)
        if rule.grades:
            options.add("grade")
        if rule.circumstances:
            options.add("circumstances")
        if rule.take_20 == "research":
            options.add("research")
        if any(grade.per_level for grade in rule.grades.values()):
            options.add("level")
        return options

    def time_factors(self, rules: Rules, order: Order) -> dict[str, float]:
        return {"take 20": rules.d20.take_20_time} if order.take == 20 else {}

    def check(self, game: GameState, order: Order, rule: TaskRule, has_kit: bool) -> Check | None:
        campaign = game.campaign
        grade = rule.grades.get(order.grade)
        dc: Terms
        if order.dc is not None:
            dc = (("set by the GM", order.dc),)
        elif rule.does == "earn":
            dc = ()
        elif grade is None or grade.dc is None:
            return None
        else:
            level = level_of(campaign, order, rule) if grade.per_level else 0
            dc = grade_terms(order.grade, grade.dc, grade.per_level, level)
            for name in order.circumstances:
                dc += ((f"for {spoken(name)}", rule.circumstances[name]),)
        rules, bonus = campaign.rules, skill_of(campaign, order, order.skill).bonus
        lacks = "" if has_kit else self.optional_kit(rules, order)
        help = help_terms(campaign, order, rules.crew.helper_bonus) if order.helpers else ()
        return summed(order.skill, bonus, order.modifier, lacks, rules.d20.no_kit_penalty, dc, help)

    def optional_kit(self, rules: Rules, order: Order) -> str:
        return rules.skills[order.skill].kit

    def bands(self, rules: Rules, rule: TaskRule, check: Check) -> tuple[Band, ...]:
        if check.dc is None:
            return ()
        return bands_of(self.sides, lambda die: band_of(rules, rule, check, die))

    def plain_success(self, rules: Rules, check: Check) -> int:
        """The middle face of those that succeed on the d20."""
        needed = 1 if check.dc is None else check.dc - check.score
        return (min(max(needed, 1), self.sides) + self.sides) // 2

    def judge(
        self, rules: Rules, rule: TaskRule, purpose: str, check: Check, die: int, source: str
    ) -> Roll:
        return Roll(purpose, die, source, band_of(rules, rule, check, die), 0, 0, "", check)

    def may_be_impossible(self, order: Order) -> bool:
        return order.repeats

    def impossible(self, order: Order, check: Check) -> Reason | None:
        best = (order.take or self.sides) + check.score
        hopeless = order.repeats and check.dc is not None and best < check.dc
        return because(Why.HOPELESS, best, check.dc or 0) if hopeless else None

    def throw_without_check(self, campaign: Campaign, order: Order) -> Throw | None:
        return hiding_throw(campaign, order)

    def second_throw(
        self, campaign: Campaign, job: Job, rule: TaskRule, roll: Roll
    ) -> Throw | None:
        return None if has_failed(roll) else hiding_throw(campaign, job.order)

    def outcomes(
        self, rules: Rules, rule: TaskRule, order: Order, rolls: tuple[Roll, ...]
    ) -> tuple[str, Options]:
        table = "failure" if rolls and has_failed(rolls[0]) else "success"
        band = rolls[0].band if rolls else ""
        options = rule.only_option(band or table) if rule.on else rules.d20.outcomes[table]
        if rolls and rolls[-1].purpose == "hide":
            options = {key: changed(row, notice_dc=rolls[-1].total) for key, row in options.items()}
        if order.alarm:
            options = {key: with_alarm(order, row) for key, row in options.items()}
        return table, options


def with_alarm(order: Order, outcome: Outcome) -> Outcome:
    """The outcome with an alarm added, if it is a failure or forces an electronic lock."""
    forced = order.electronic and not order.waive_alarm
    if forced or outcome.result is Result.FAILED:
        return changed(outcome, effect="alarm")
    return outcome


def hiding_throw(campaign: Campaign, order: Order) -> Throw | None:
    if not order.hide:
        return None
    bonus = skill_of(campaign, order, order.hide).bonus
    return "hide", Check(order.hide, 20, score=bonus, terms={title(order.hide): bonus})
