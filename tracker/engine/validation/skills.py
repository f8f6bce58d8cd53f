"""What makes a skill valid. A new one is listed as a plain skill, with the die that it came with."""

from tracker.engine.english import nearest, quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, D100Skill, Skill
from tracker.engine.resolution import progression
from tracker.engine.values.fields import changed
from tracker.engine.values.names import title

MISSPELLING_CUTOFF, MOST_LETTERS_OFF = 0.8, 3


def sides_of(skill: Skill) -> int:
    return 100 if isinstance(skill, D100Skill) else 20


def fixed_sides(campaign: Campaign, name: str) -> int | None:
    """A skill's die, unless it is plain and no sheet has it yet."""
    if (rule := campaign.rules.skills.get(name)) is None:
        refuse_misspelling(campaign, name)
        return None
    held = (each.skills[name] for each in campaign.characters.values() if name in each.skills)
    return rule.sides if not rule.is_plain or rule.sides in map(sides_of, held) else None


def refuse_misspelling(campaign: Campaign, name: str) -> None:
    """As a plain skill it would have none of the tasks that were meant."""
    alike = (
        known
        for known, rule in campaign.rules.skills.items()
        if not rule.is_plain
        and known[0] == name[:1]
        and abs(len(known) - len(name)) <= MOST_LETTERS_OFF
    )
    if close := nearest(name, alike, MISSPELLING_CUTOFF):
        raise Refusal(f'there is no skill {quote(name)}. Did you mean "{close}"?')


def valid_skill(campaign: Campaign, name: str, skill: Skill) -> Skill:
    rule = campaign.rules.skills.get(name)
    if rule is None or rule.sides != sides_of(skill):
        if sides := fixed_sides(campaign, name):
            number = "rating" if sides == 100 else "bonus"
            raise Refusal(f"{title(name)} is a d{sides} skill. Give it a {number}.")
        campaign.plain_skills = campaign.plain_skills | {name: sides_of(skill)}
        campaign.build_rules()
    if not isinstance(skill, D100Skill):
        return skill
    if campaign.rules.skills[name].is_plain:
        # It has no cap.
        return skill if skill.trained else changed(skill, trained=True)
    best, cap = progression.highest(skill), campaign.rules.d100.self_taught_cap
    if skill.trained is None:
        return changed(skill, trained=best > cap)
    if not skill.trained and best > cap:
        cause = f"{best} is above the self-taught cap of {cap}. Lower it, or make them trained."
        raise Refusal(cause, "rating")
    return skill
