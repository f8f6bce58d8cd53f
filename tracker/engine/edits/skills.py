"""The GM's changes to a character's skills."""

from collections.abc import Callable
from functools import partial

from tracker.engine.edits import edit, read_reason, read_value
from tracker.engine.english import listed
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Skill
from tracker.engine.model.campaign import Ref
from tracker.engine.model.characters import SKILL_TYPES
from tracker.engine.model.events import EventKind
from tracker.engine.normalise import normal_skill
from tracker.engine.resolution import progression
from tracker.engine.validation.skills import fixed_sides
from tracker.engine.values import fields
from tracker.engine.values.fields import NAME, SIGNED, WORD, Change, Integer, TableOf, Values
from tracker.engine.values.names import keyword, pick, title
from tracker.engine.values.reasons import Why, because

POINTS = Integer(1)
SCORES = TableOf(WORD, NAME)
MOST_POINTS_BOUGHT = 1000
HIGHEST_LIKELY_BONUS = 20


def skill_type(campaign: Campaign, name: str, values: Values) -> type[Skill]:
    """The class of a skill: by its die, or if it has none yet, by the keys in `values`."""
    sides = fixed_sides(campaign, keyword(name))
    if sides is None:
        sides = 20 if {"bonus", "ranks"} & {keyword(k) for k in values if values[k] != ""} else 100
    return SKILL_TYPES[sides]


def read_skill(campaign: Campaign, name: str, values: Values) -> Skill:
    return fields.entered(skill_type(campaign, name, values), values, campaign.context)


def read_scores(campaign: Campaign, text: str) -> dict[str, Values]:
    """`mechanics=45, stealth=3` as each skill's fields: a Rating or a bonus, as its die needs.

    For a skill that no sheet has, a sign means a bonus. So does a low number, for a listed d20 skill.
    """
    skills: dict[str, Values] = {}
    with refusals_at("skill"):
        for name, typed in SCORES.read(text, campaign.context).items():
            with refusals_at(name):
                number = SIGNED.read(typed)
                rule = campaign.rules.skills.get(name)
            is_low = rule and rule.sides == 20 and number <= HIGHEST_LIKELY_BONUS
            meant = "bonus" if typed[0] in "+-−" or is_low else "rating"
            (score,) = fields.required(skill_type(campaign, name, {meant: number}))
            if score != meant and (typed[0] == "+" or name in campaign.plain_skills):
                advice = "a Rating, with no sign" if score == "rating" else "a bonus, with its sign"
                raise Refusal(
                    f"{title(name)} is a d{rule and rule.sides} skill. Give {advice}.", name
                )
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
    old = character.skills.get(name)
    # A plain skill comes and goes with no word of training or ranks.
    plain = not (old and new) and game.campaign.rules.skills[name].is_plain
    changes = progression.skill_changes(name, old, new, plain=plain)
    before, after = (each.xp if each else 0 for each in (old, new))
    xp = after - before if new else 0
    # Players may see the changes of a gain, and must never see experience.
    if xp and correction:
        changes += (Change("experience", str(before), str(after)),)
    skills = character.skills | {name: new}
    character.skills = {key: skill for key, skill in skills.items() if skill}
    if changes:
        text = read_reason(game, reason)
        game.log(
            EventKind.SKILL,
            character,
            changes=changes,
            text=text,
            xp=xp,
            reason=because(Why.BOUGHT, -xp) if xp and not correction else None,
            by_gm=True,
            correction=correction,
        )


def skill_on_sheet(campaign: Campaign, who: Ref, skill: str) -> tuple[Character, str]:
    character = campaign.character(who)
    name = keyword(skill)
    if name not in character.skills:
        pick("skill", name, campaign.rules.skills)
        has = f" They have {listed(character.skills, 'and')}." if character.skills else ""
        raise Refusal(f"{character.name} has no {title(name)} skill.{has}")
    return character, name


def update_skill(
    game: GameState, who: Ref, name: str, step: Callable[[Skill], Skill | None], reason: str
) -> None:
    character, name = skill_on_sheet(game.campaign, who, name)
    new = step(character.skills[name])
    change_skill(game, character, name, new, reason, correction=new is None)


@edit
def raise_skill(
    game: GameState,
    who: Ref,
    skill: str,
    points: int | str,
    focus: str = "",
    *,
    ranks: bool = False,
    reason: str = "",
) -> None:
    add_points(game, who, skill, points, focus, ranks=ranks, reason=reason)


def add_points(
    game: GameState,
    who: Ref,
    skill: str,
    points: int | str,
    focus: str = "",
    *,
    ranks: bool = False,
    reason: str = "",
) -> None:
    rules = game.campaign.rules.d100
    amount = read_value(game, "points", POINTS, points)
    step = partial(progression.raised, rules, points=amount, focus=focus.strip(), ranks=ranks)
    update_skill(game, who, skill, step, reason)


@edit
def award_experience(
    game: GameState, who: Ref, skill: str, xp: int | str, reason: str = ""
) -> None:
    character, name = skill_on_sheet(game.campaign, who, skill)
    amount = read_value(game, "xp", POINTS, xp)
    old = progression.as_d100(character.skills[name], "experience")
    character.skills = character.skills | {name: fields.changed(old, xp=old.xp + amount)}
    change = Change(f"{title(name)} experience", str(old.xp), str(old.xp + amount))
    text = read_reason(game, reason)
    game.log(EventKind.AWARDED, character, changes=(change,), xp=amount, text=text, by_gm=True)


@edit
def buy_points(game: GameState, who: Ref, skill: str, points: int | str, focus: str = "") -> None:
    amount = read_value(game, "points", Integer(1, MOST_POINTS_BOUGHT), points)
    step = partial(progression.bought, game.campaign.rules, points=amount, focus=focus.strip())
    update_skill(game, who, skill, step, "")


@edit
def train_skill(game: GameState, who: Ref, skill: str, reason: str = "") -> None:
    rule = game.campaign.rules.skills.get(keyword(skill))
    if rule and rule.is_plain and rule.sides == 100:
        raise Refusal(f"{title(keyword(skill))} is a plain skill, with no cap to lift.")
    update_skill(game, who, skill, progression.trained, reason)


@edit
def specialise_skill(game: GameState, who: Ref, skill: str, focus: str, reason: str = "") -> None:
    rules = game.campaign.rules.d100
    name = read_value(game, "focus", NAME, focus)
    update_skill(game, who, skill, lambda old: progression.specialised(rules, old, name), reason)


@edit
def convert_skill(
    game: GameState, who: Ref, skill: str, focus: str, points: int | str, reason: str = ""
) -> None:
    rules = game.campaign.rules.d100
    name = read_value(game, "focus", NAME, focus)
    amount = read_value(game, "points", POINTS, points)
    update_skill(
        game, who, skill, lambda old: progression.converted(rules, old, name, amount), reason
    )


@edit
def remove_skill(game: GameState, who: Ref, skill: str) -> None:
    update_skill(game, who, skill, lambda _: None, "")


@edit
def set_skill(game: GameState, who: Ref, skill: str, values: Values, reason: str = "") -> None:
    """Add a skill, or override any of its numbers."""
    revise_skill(game, who, skill, values, reason)


def revise_skill(game: GameState, who: Ref, skill: str, values: Values, reason: str) -> None:
    campaign = game.campaign
    name = read_value(game, "skill", WORD, skill)
    character = campaign.character(who)
    old = character.skills.get(name)
    new = (
        fields.revised(old, values, campaign.context) if old else read_skill(campaign, name, values)
    )
    new = normal_skill(campaign, name, new)
    change_skill(game, character, name, new, reason, correction=True)
