"""The GM's changes to a character's skills."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tracker.engine import fields
from tracker.engine.edits import edit, read_reason, read_value
from tracker.engine.errors import Refusal, listed, refusals_at
from tracker.engine.events import EventKind
from tracker.engine.fields import NAME, SIGNED, WORD, Integer, TableOf, Values
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Skill
from tracker.engine.names import keyword, pick, title
from tracker.engine.resolution import progression
from tracker.engine.validation.campaign import valid_skill

POINTS = Integer(1)
SCORES = TableOf(WORD, SIGNED)


def skill_type(campaign: Campaign, name: str) -> type[D100Skill] | type[D20Skill]:
    known = campaign.rules.skills
    return D100Skill if known[pick("skill", keyword(name), known)].sides == 100 else D20Skill


def read_skill(campaign: Campaign, name: str, values: Values) -> Skill:
    skill: Any = fields.entered(skill_type(campaign, name), values, campaign.context)
    assert isinstance(skill, D100Skill | D20Skill)
    return skill


def read_scores(campaign: Campaign, text: str) -> dict[str, Values]:
    """`mechanics=45, stealth=3` as each skill's fields: a Rating or a bonus, as its die needs."""
    skills: dict[str, Values] = {}
    with refusals_at("skill"):
        for name, number in SCORES.read(text, campaign.context).items():
            (score,) = fields.required(skill_type(campaign, name))
            skills[name] = {score: number}
    return skills


def change_skill(
    game: GameState,
    character: Character,
    name: str,
    new: Skill | None,
    reason: str,
    *,
    correction: bool,
) -> None:
    changes = progression.skill_changes(name, character.skills.get(name), new)
    skills = character.skills | {name: new}
    character.skills = {key: skill for key, skill in skills.items() if skill}
    if changes:
        text = read_reason(game, reason)
        game.log(
            EventKind.SKILL,
            character,
            changes=changes,
            text=text,
            by_gm=True,
            correction=correction,
        )


def update_skill(
    game: GameState, who: str, name: str, step: Callable[[Skill], Skill | None], reason: str
) -> None:
    character, name = game.campaign.character(who), keyword(name)
    if name not in character.skills:
        pick("skill", name, game.campaign.rules.skills)
        has = f" They have {listed(character.skills, 'and')}." if character.skills else ""
        raise Refusal(f"{character.name} has no {title(name)} skill.{has}")
    new = step(character.skills[name])
    change_skill(game, character, name, new, reason, correction=new is None)


@edit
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
    rules, amount = game.campaign.rules.d100, read_value(game, "points", POINTS, points)
    step = partial(progression.raised, rules, points=amount, focus=focus.strip(), ranks=ranks)
    update_skill(game, who, skill, step, reason)


@edit
def train_skill(game: GameState, who: str, skill: str, reason: str = "") -> None:
    update_skill(game, who, skill, progression.trained, reason)


@edit
def specialise_skill(game: GameState, who: str, skill: str, focus: str, reason: str = "") -> None:
    rules, name = game.campaign.rules.d100, read_value(game, "focus", NAME, focus)
    update_skill(game, who, skill, lambda old: progression.specialised(rules, old, name), reason)


@edit
def convert_skill(
    game: GameState, who: str, skill: str, focus: str, points: int | str, reason: str = ""
) -> None:
    rules = game.campaign.rules.d100
    name = read_value(game, "focus", NAME, focus)
    amount = read_value(game, "points", POINTS, points)
    update_skill(
        game, who, skill, lambda old: progression.converted(rules, old, name, amount), reason
    )


@edit
def remove_skill(game: GameState, who: str, skill: str) -> None:
    update_skill(game, who, skill, lambda _: None, "")


@edit
def set_skill(game: GameState, who: str, skill: str, values: Values, reason: str = "") -> None:
    """Add a skill, or override any of its numbers."""
    campaign, name = game.campaign, keyword(skill)
    character = campaign.character(who)
    old = character.skills.get(name)
    new = (
        fields.revised(old, values, campaign.context) if old else read_skill(campaign, name, values)
    )
    new = valid_skill(campaign.rules, name, new)
    change_skill(game, character, name, new, reason, correction=True)
