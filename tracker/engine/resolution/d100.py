"""Roll under a Rating: the Rating, its bands, and what each band leads to."""

from functools import lru_cache

from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Check, D100Skill, Job, Order, Roll
from tracker.engine.resolution.die_system import (
    Band,
    DieSystem,
    Options,
    Terms,
    Throw,
    bands_of,
    help_terms,
)
from tracker.engine.rules.schema import SUCCESSES, D100Rules, Rules, TaskRule
from tracker.engine.values.clock import scale_up
from tracker.engine.values.fields import changed
from tracker.engine.values.names import match, title
from tracker.engine.values.reasons import Reason, Why, because


def own_terms(rules: D100Rules, name: str, skill: D100Skill, focus: str) -> dict[str, int]:
    """The labelled numbers that add up to a character's Rating for a focus, before any modifier."""
    best = {title(name): skill.rating}
    if not focus:
        return best
    if specific := match(focus, skill.specifics):
        best[f"Specific {specific}"] = skill.specifics[specific]
        over = sum(best.values()) - rules.self_taught_cap
        if over > 0 and not skill.trained:
            best["self-taught cap"] = -over
    speciality = match(focus, skill.specialities)
    if speciality and skill.specialities[speciality] > sum(best.values()):
        return {f"Speciality {speciality}": skill.specialities[speciality]}
    return best


def band_of(rules: D100Rules, rating: int, die: int, *, near_miss: bool) -> str:
    if die >= rules.fumble_from:
        return "fumble"
    if die <= scale_up(rating, rules.critical_share):
        return "critical"
    if die < scale_up(rating, rules.quick_share):
        return "quick"
    if die <= rating:
        return "success"
    if near_miss and die <= rating + rules.near_miss:
        return "near_miss"
    return "bad_failure" if die >= scale_up(rating, rules.bad_failure_times) else "failure"


@lru_cache(maxsize=1024)
def bands(rules: D100Rules, rating: int, near_miss: bool) -> tuple[Band, ...]:
    return bands_of(100, lambda die: band_of(rules, rating, die, near_miss=near_miss))


def table_for(rules: D100Rules, rule: TaskRule, roll: Roll) -> str:
    if roll.band in rule.expert and roll.check and roll.check.own >= rules.expert_from:
        return rule.expert[roll.band]
    return rule.outcomes.get(roll.band, roll.band)


@lru_cache(maxsize=1024)
def summed(
    skill: str, own: Terms, education: int, penalty: int, modifier: int, help: Terms
) -> Check:
    more = {"education": education, "Tech-Level": -penalty, "modifier": modifier}
    terms = dict(own) | {name: amount for name, amount in more.items() if amount} | dict(help)
    return Check(skill, 100, sum(dict(own).values()), sum(terms.values()), None, terms)


class D100(DieSystem):
    sides = 100
    options = ("modifier", "rolls", "presets", "focus", "tech_level", "repeat", "budget")

    def check(self, game: GameState, order: Order, rule: TaskRule, has_kit: bool) -> Check:
        campaign = game.campaign
        rules = campaign.rules.d100
        worker = campaign.characters[order.who]
        skill = worker.skills[order.skill]
        assert isinstance(skill, D100Skill)
        level, penalty = order.tech_level, 0
        if level is None and (item := campaign.items.get(order.item)):
            level = item.tech_level
        if level is not None and worker.tech_level is not None and level > worker.tech_level:
            penalty = (level - worker.tech_level) * rules.tech_level_penalty
        own: Terms = ((title(order.skill), skill.rating),)
        if order.focus:
            own = tuple(own_terms(rules, order.skill, skill, order.focus).items())
        help = (
            help_terms(campaign, order, campaign.rules.crew.helper_rating) if order.helpers else ()
        )
        if campaign.rules.skills[order.skill].is_plain:
            return summed(order.skill, own, 0, 0, order.modifier, help)
        return summed(order.skill, own, worker.education, penalty, order.modifier, help)

    def bands(self, rules: Rules, rule: TaskRule, check: Check) -> tuple[Band, ...]:
        return bands(rules.d100, check.score, rule.near_miss)

    def chances(self, rules: Rules, rule: TaskRule, check: Check) -> dict[int, float]:
        return {low: (high - low + 1) / 100 for _, low, high in self.bands(rules, rule, check)}

    def plain_success(self, rules: Rules, check: Check) -> int:
        return max(1, min(check.score, rules.d100.fumble_from - 1))

    def judge(
        self, rules: Rules, rule: TaskRule, purpose: str, check: Check, die: int, source: str
    ) -> Roll:
        for band, low, high in bands(rules.d100, check.score, rule.near_miss):
            if die <= high:
                return Roll(purpose, die, source, band, low, high, "", check)
        raise ValueError(f"{die} is not on a d100")

    def experience(self, rules: Rules, roll: Roll) -> int:
        earns = rules.experience
        if roll.band == "critical":
            return earns.critical
        if roll.band == "fumble":
            return earns.fumble
        return earns.success if roll.band in SUCCESSES else 0

    def may_be_impossible(self, order: Order) -> bool:
        return True

    def impossible(self, order: Order, check: Check) -> Reason | None:
        return because(Why.RATING, check.score) if check.score < 1 else None

    def second_throw(
        self, campaign: Campaign, job: Job, rule: TaskRule, roll: Roll
    ) -> Throw | None:
        """The throw by which a skilled worker may notice a fault; None if there is none to make."""
        rules = campaign.rules.d100
        if roll.band in SUCCESSES or not roll.check or roll.check.own < rules.notice_from:
            return None
        rows = self.outcomes(campaign.rules, rule, job.order, (roll,))[1].values()
        return ("notice", roll.check) if any(row.noticeable for row in rows) else None

    def outcomes(
        self, rules: Rules, rule: TaskRule, order: Order, rolls: tuple[Roll, ...]
    ) -> tuple[str, Options]:
        table = "" if rule.on else table_for(rules.d100, rule, rolls[0])
        options = rules.d100.outcomes[table] if table else rule.only_option(rolls[0].band)
        if table == "critical" and rules.d100.critical_stacks_with_quick:
            quick = next(iter(rules.d100.outcomes["quick"].values())).time
            options = {
                k: changed(row, time=round(row.time * quick, 9)) for k, row in options.items()
            }
        if len(rolls) > 1 and rolls[1].band in SUCCESSES:
            options = {key: changed(row, known=True) for key, row in options.items()}
        return table, options
