"""What makes a skill valid."""

from tracker.engine.english import nearest, quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, D100Skill, Skill
from tracker.engine.model.characters import SKILL_TYPES
from tracker.engine.resolution import progression
from tracker.engine.values.names import title

MISSPELLING_CUTOFF, MOST_LETTERS_OFF = 0.8, 3


def fixed_sides(campaign: Campaign, name: str) -> int | None:
    """The sides of a skill's die; None if the skill is new or plain, and no sheet has it yet."""
    if (rule := campaign.rules.skills.get(name)) is None:
        refuse_misspelling(campaign, name)
        return None
    held = (each.skills[name] for each in campaign.characters.values() if name in each.skills)
    if rule.is_plain and not any(each.sides == rule.sides for each in held):
        return None
    return rule.sides


def refuse_misspelling(campaign: Campaign, name: str) -> None:
    """Refuse a new skill whose name is nearly that of a skill with tasks, such as `mechanic`."""
    alike = (
        known
        for known, rule in campaign.rules.skills.items()
        if not rule.is_plain
        and known[0] == name[:1]
        and abs(len(known) - len(name)) <= MOST_LETTERS_OFF
    )
    if close := nearest(name, alike, MISSPELLING_CUTOFF):
        raise Refusal(f'there is no skill {quote(name)}. Did you mean "{close}"?')


def validate_skill(campaign: Campaign, name: str, skill: Skill) -> None:
    rule = campaign.rules.skills.get(name)
    if (rule is None or rule.sides != skill.sides) and (sides := fixed_sides(campaign, name)):
        raise Refusal(
            f"{title(name)} is a d{sides} skill. Give it a {SKILL_TYPES[sides].score_key}."
        )
    if rule and rule.has_cap and isinstance(skill, D100Skill) and skill.trained is False:
        best = progression.highest(skill)
        cap = campaign.rules.d100.self_taught_cap
        if best > cap:
            cause = f"{best} is above the self-taught cap of {cap}. Lower it, or make them trained."
            raise Refusal(cause, "rating")
