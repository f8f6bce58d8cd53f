"""Characters, skills and items in the few words that a screen and a command share."""

from collections import Counter

from tracker.engine import present
from tracker.engine.english import credits_text, listed
from tracker.engine.game import GameState
from tracker.engine.model import (
    Campaign,
    Character,
    D20Skill,
    Fault,
    Item,
    Job,
    Named,
    Skill,
)
from tracker.engine.present import Activity, Doing
from tracker.engine.resolution import progression
from tracker.engine.rules.schema import D100Rules
from tracker.engine.values.fields import show
from tracker.engine.values.names import title
from tracker.text.events import fault_text
from tracker.text.goods import counts_text, debt_text


def fault_lines(faults: tuple[Fault, ...]) -> list[str]:
    return [f"Fault {number}: {fault_text(fault)}" for number, fault in enumerate(faults, 1)]


def absence_text(campaign: Campaign, character: Character) -> str:
    absence = present.absence(campaign, character)
    if absence is Doing.AWAY and not character.is_away(campaign.clock):
        return f"on an adventure until {campaign.context.moment(campaign.back_at(character))}"
    if absence is Doing.AWAY:
        why = f" ({character.away_for})" if character.away_for else ""
        return f"away until {campaign.context.moment(character.away or 0)}{why}"
    return "retired" if absence else ""


def role_in(job: Job, who: int) -> str:
    """The words before a job's label for a character: `teaches `, `helps on `, or none for its
    worker.
    """
    if who == job.order.teacher:
        return "teaches "
    return "helps on " if who in job.order.helpers else ""


def activity_text(campaign: Campaign, character: Character, activity: Activity) -> str:
    if job := activity.job:
        if job.order.routine:
            return f"routine: {job.label}"
        if activity.doing is not Doing.NEXT:
            return role_in(job, character.id) + job.label
        awaited = present.awaited_people(GameState(campaign), job)
        names = listed((campaign.name_of(id) for id in awaited if id != character.id), "and")
        lead = f"waits for {names}" if names else "next"
        return f"{lead}: {role_in(job, character.id)}{job.label}"
    if activity.doing is Doing.HELD_UP:
        return "jobs held up" if character.is_npc else "idle: jobs held up"
    return absence_text(campaign, character) or ("NPC" if character.is_npc else "idle")


def activity_texts(campaign: Campaign) -> dict[int, str]:
    """A few words on what each character is doing, by the character's id."""
    doing = present.activities(campaign)
    return {
        id: activity_text(campaign, each, doing[id]) for id, each in campaign.characters.items()
    }


def skill_in_brief(name: str, skill: Skill) -> str:
    return f"{title(name)} {skill.score_text}"


def skill_details(skill: Skill) -> str:
    if isinstance(skill, D20Skill):
        return f"{skill.ranks} ranks" if skill.ranks else ""
    details = [] if skill.trained else ["self-taught"]
    details += [f"{focus} {rating}" for focus, rating in skill.specialities.items()]
    details += [f"{focus} {points:+}" for focus, points in skill.specifics.items()]
    return ", ".join(details)


def skill_text(name: str, skill: Skill) -> str:
    details = skill_details(skill)
    return skill_in_brief(name, skill) + (f" ({details})" if details else "")


def skills_in_brief(character: Character) -> str:
    return ", ".join(skill_in_brief(name, skill) for name, skill in character.skills.items())


def skills_text(character: Character) -> str:
    return ", ".join(skill_text(name, skill) for name, skill in character.skills.items())


def character_facts(campaign: Campaign, character: Character) -> list[str]:
    skills = f"Skills: {skills_text(character) or 'none'}"
    return [skills, *(f"{label}: {text}" for label, text in about_character(campaign, character))]


def about_character(campaign: Campaign, character: Character) -> list[tuple[str, str]]:
    """A character's facts as (label, text) pairs, without their skills."""
    facts = [
        ("Player", character.player),
        ("Aliases", ", ".join(character.aliases)),
        ("Purse", credits_text(character.credits) if character.credits else ""),
        ("Debts", "; ".join(debt_texts(campaign, character.id))),
        ("Tools", ", ".join(character.tools) or "none"),
        (
            "Experience",
            ", ".join(f"{title(n)} {s.xp}" for n, s in character.skills.items() if s.xp),
        ),
        ("Shift", str(campaign.shift_of(character))),
        ("Dice", {"ask": "their own", "auto": "the tracker's"}.get(character.dice, "")),
        ("Absent", absence_text(campaign, character)),
        ("Tech-Level", "" if character.tech_level is None else str(character.tech_level)),
        ("Education", f"{character.education:+}" if character.education else ""),
        *(("Stalled", f"needs research on {campaign.name_of(id)}") for id in character.stalled),
        *secret_and_notes(character),
    ]
    return [(label, text) for label, text in facts if text]


def debt_texts(campaign: Campaign, purse: int | None = None) -> list[str]:
    """A sentence for each debt, such as `Bo owes Ada 200 cr`. With `purse`, only that purse's."""
    return [
        debt_text(campaign.name_of(debt.who), campaign.name_of(debt.to), debt.credits)
        + (" in secret" if debt.secret else "")
        for debt in campaign.debts
        if purse in (None, debt.who, debt.to)
    ]


def secret_and_notes(record: Named) -> list[tuple[str, str]]:
    secret = "hidden from the players" if record.secret else ""
    return [("Secret", secret), ("Note", record.note), ("GM note", record.gm_note)]


def faults_text(item: Item) -> str:
    hidden = sum(fault.hidden for fault in item.faults)
    counts = ((len(item.faults) - hidden, "known"), (hidden, "hidden"))
    return ", ".join(f"{count} {word}" for count, word in counts if count)


def item_facts(campaign: Campaign, item: Item) -> list[str]:
    return [f"{label}: {text}" for label, text in about_item(campaign, item)]


def repair_text(campaign: Campaign, item: Item) -> str:
    """What a repair of an item assumes: `takes 4 days, uses 6 hull plates`."""
    parts = {
        "takes": show(item, "repair_time", campaign.context),
        "uses": counts_text(item.repair_uses, campaign.name_of),
    }
    return ", ".join(f"{verb} {text}" for verb, text in parts.items() if text)


def about_item(campaign: Campaign, item: Item) -> list[tuple[str, str]]:
    """An item's facts as (label, text) pairs, without its HP."""
    facts = [
        *((f"Fault {number}", fault_text(fault)) for number, fault in enumerate(item.faults, 1)),
        ("Conditions", ", ".join(item.conditions)),
        ("Part of", item.group),
        ("Kind", f"{item.size} {item.kind}, level {item.level}, quality {item.quality}"),
        ("Value", "" if item.value is None else credits_text(item.value)),
        ("Repair", repair_text(campaign, item)),
        ("Tech-Level", "" if item.tech_level is None else str(item.tech_level)),
        ("Made by", campaign.name_of(item.crafted_by) if item.crafted_by else ""),
        ("To notice", "" if item.notice_dc is None else f"DC {item.notice_dc}"),
        ("Modified", ", ".join(each.name for each in item.modifications)),
        *secret_and_notes(item),
    ]
    return [(label, text) for label, text in facts if text]


def next_step(rules: D100Rules, skill: Skill, *, plain: bool = False) -> str:
    if isinstance(skill, D20Skill) and plain:
        return ""
    if isinstance(skill, D20Skill):
        return f"can craft up to level {skill.ranks}" if skill.ranks else "needs ranks to craft"
    if progression.can_specialise(rules, skill):
        return "can take a Speciality"
    if progression.at_cap(rules, skill):
        return "at the cap: needs training"
    if not skill.trained:
        return f"{rules.self_taught_cap - skill.rating} to the self-taught cap"
    return f"{rules.speciality_needs - skill.rating} to a Speciality"


WORST_FIRST = ("destroyed", "broken", "damaged")


def group_state(campaign: Campaign, items: list[Item]) -> str:
    """The state of a group of items in brief: `1 broken, 2 damaged of 8`, or `all 8 intact`."""
    states = Counter(item.state(campaign.rules) for item in items)
    bad = ", ".join(f"{states[state]} {state}" for state in WORST_FIRST if states[state])
    return f"{bad} of {len(items)}" if bad else f"all {len(items)} intact"
