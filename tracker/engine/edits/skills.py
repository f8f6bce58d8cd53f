"""The GM's changes to a character's skills."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tracker.engine import fields
from tracker.engine.edits.inputs import given, reason_text
from tracker.engine.errors import Refusal, listed, refusals_at
from tracker.engine.fields import NAME, SIGNED, WORD, Integer, TableOf, Values
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, D20Skill, D100Skill, Skill
from tracker.engine.names import keyword, pick, title
from tracker.engine.resolution import progression
from tracker.engine.validation.verify import verified_skill, verify

POINTS = Integer(1)
SCORES = TableOf(WORD, SIGNED)


def skill_type(campaign: Campaign, name: str) -> type[D100Skill] | type[D20Skill]:
    known = campaign.rules.skills
    return D100Skill if known[pick("skill", keyword(name), known)].sides == 100 else D20Skill


def read_skill(campaign: Campaign, name: str, values: Values) -> Skill:
    skill: Any = fields.entered(skill_type(campaign, name), values, campaign.units)
    assert isinstance(skill, D100Skill | D20Skill)
    return skill


def read_scores(campaign: Campaign, text: str) -> dict[str, Values]:
    """`mechanics=45, stealth=3` as each skill's fields: a Rating or a bonus, as its die needs."""
    skills: dict[str, Values] = {}
    with refusals_at("skill"):
        for name, number in SCORES.read(text, campaign.units).items():
            (score,) = fields.required(skill_type(campaign, name))
            skills[name] = {score: number}
    return skills


def take_step(
    game: GameState, who: str, name: str, step: Callable[[Skill], Skill | None], reason: str
) -> None:
    character, name = game.campaign.character(who), keyword(name)
    if name not in character.skills:
        pick("skill", name, game.campaign.rules.skills)
        has = f" They have {listed(character.skills, 'and')}." if character.skills else ""
        raise Refusal(f"{character.name} has no {title(name)} skill.{has}")
    new = step(character.skills[name])
    progression.change_skill(game, character, name, new, text=reason_text(game, reason))
    verify(game)


def raise_skill(
    game: GameState,
    who: str,
    skill: str,
    points: int | str,
    focus: str = "",
    *,
    ranks: bool = False,
    reason: str = "",
) -> None:
    rules, amount = game.campaign.rules.d100, given(game, "points", POINTS, points)
    step = partial(progression.raised, rules, points=amount, focus=focus.strip(), ranks=ranks)
    take_step(game, who, skill, step, reason)


def train_skill(game: GameState, who: str, skill: str, reason: str = "") -> None:
    take_step(game, who, skill, progression.trained, reason)


def specialise_skill(game: GameState, who: str, skill: str, focus: str, reason: str = "") -> None:
    rules, name = game.campaign.rules.d100, given(game, "focus", NAME, focus)
    take_step(game, who, skill, lambda old: progression.specialised(rules, old, name), reason)


def convert_skill(
    game: GameState, who: str, skill: str, focus: str, points: int | str, reason: str = ""
) -> None:
    rules = game.campaign.rules.d100
    name, amount = given(game, "focus", NAME, focus), given(game, "points", POINTS, points)
    take_step(game, who, skill, lambda old: progression.converted(rules, old, name, amount), reason)


def remove_skill(game: GameState, who: str, skill: str) -> None:
    take_step(game, who, skill, lambda _: None, "")


def set_skill(game: GameState, who: str, skill: str, values: Values, reason: str = "") -> None:
    """Add a skill, or override any of its numbers."""
    campaign, name = game.campaign, keyword(skill)
    character = campaign.character(who)
    old = character.skills.get(name)
    new = fields.revised(old, values, campaign.units) if old else read_skill(campaign, name, values)
    new = verified_skill(campaign.rules, name, new)
    progression.change_skill(game, character, name, new, text=reason_text(game, reason))
    verify(game)
