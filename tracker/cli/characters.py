"""`tracker character` and `tracker skill`."""

from typing import Annotated

from tracker.cli.declaring import CancelJobs, Reason, Who, argument, command, flag, group, option
from tracker.cli.lazy import campaign_json, edits, records
from tracker.cli.session import Session
from tracker.engine.model import Character, D20Skill, D100Skill

character_commands = group("character", "Add, change, retire and remove characters.")
skill_commands = group("skill", "Add, raise and train skills, and spend experience.")


Successor = Annotated[str, option("WHO", "Who takes over their open jobs.", "--jobs-to")]


@command(
    character_commands,
    "character add Fay --skill mechanics=45",
    "character add Gus --skill medicine=55 --skill piloting=+6",
    records=[Character],
)
def add_character(
    session: Session,
    name: Annotated[str, argument("A name that no other character has.")],
    skill: Annotated[
        list[str] | None, option("SKILL=N", "Any skill: a Rating, or with a sign a bonus.")
    ] = None,
) -> None:
    """Add a character. Unless --tools says otherwise, they start with their skill's kit."""
    skills = edits.read_scores(session.opened.view().campaign, ",".join(skill or ()))
    session.act(edits.add_character, {"name": name, **session.values}, skills)


@command(
    character_commands,
    'character edit Bo --away "day 5 08:00"',
    "character edit Bo --name Bosun",
    records=[Character],
)
def edit_character(session: Session, who: Who, reason: Reason = "") -> None:
    """Change or rename a character. An empty value, such as --note "", clears that field."""
    session.act(edits.edit_character, who, session.values, reason)


@command(character_commands, "character show Ada", changes=False)
def show_character(session: Session, who: Who) -> None:
    """Show a character's sheet."""
    campaign = session.opened.view().campaign
    character = campaign.character(who)
    doing = records.activity_texts(campaign)[character.id]
    lines = [f"{character.name} · {doing}", *records.character_facts(campaign, character)]
    session.show(campaign_json.character_json(campaign, character, doing), lines)


@command(character_commands, "character retire Cy --jobs-to Ada")
def retire_character(
    session: Session, who: Who, successor: Successor = "", cancel_jobs: CancelJobs = False
) -> None:
    """Take a character off the crew. Their sheet and history stay."""
    session.act(edits.retire_character, who, successor, cancel_jobs=cancel_jobs)


@command(character_commands, "character recall Cy")
def recall_character(session: Session, who: Who) -> None:
    """Bring a retired character back."""
    session.act(edits.recall_character, who)


@command(character_commands, "character remove Cy --cancel-jobs")
def remove_character(
    session: Session, who: Who, successor: Successor = "", cancel_jobs: CancelJobs = False
) -> None:
    """Remove a character. The log keeps their name."""
    session.act(edits.remove_character, who, successor, cancel_jobs=cancel_jobs)


SkillName = Annotated[str, argument("Such as mechanics.", "SKILL")]
Points = Annotated[str, argument("A whole number of points.")]
Focus = Annotated[str, argument("Its subject, such as engines.")]


@command(
    skill_commands, "skill raise Bo mechanics 2", "skill raise Dee mechanics 3 --focus intakes"
)
def raise_skill(
    session: Session,
    who: Who,
    skill: SkillName,
    points: Points,
    focus: Annotated[str, option("F", "Raise this Speciality or Specific.")] = "",
    ranks: Annotated[bool, flag("--ranks", "For a d20 skill: add as many ranks too.")] = False,
    reason: Reason = "",
) -> None:
    """Raise a character's skill by some points, at no cost in experience."""
    session.act(edits.raise_skill, who, skill, points, focus, ranks=ranks, reason=reason)


@command(skill_commands, 'skill award Bo mechanics 3 --reason "saved the ship"')
def award(
    session: Session,
    who: Who,
    skill: SkillName,
    xp: Annotated[str, argument("How much experience.")],
    reason: Reason = "",
) -> None:
    """Give a character experience in a d100 skill, to spend with `skill buy`."""
    session.act(edits.award_experience, who, skill, xp, reason)


@command(skill_commands, "skill buy Bo mechanics 1", "skill buy Bo mechanics 2 --focus pumps")
def buy(
    session: Session,
    who: Who,
    skill: SkillName,
    points: Points,
    focus: Annotated[str, option("F", "Raise this Speciality or Specific.")] = "",
) -> None:
    """Spend a character's experience on points in a d100 skill."""
    session.act(edits.buy_points, who, skill, points, focus)


@command(skill_commands, "skill train Bo mechanics")
def train_skill(session: Session, who: Who, skill: SkillName, reason: Reason = "") -> None:
    """Give a character formal training in a skill, which lifts its self-taught cap."""
    session.act(edits.train_skill, who, skill, reason)


@command(skill_commands, "skill specialise Cy mechanics engines")
def specialise_skill(
    session: Session, who: Who, skill: SkillName, focus: Focus, reason: Reason = ""
) -> None:
    """Give a character a Speciality in a skill, paid for with points of its Rating."""
    session.act(edits.specialise_skill, who, skill, focus, reason)


@command(skill_commands, "skill convert Bo mechanics pumps 4")
def convert_skill(
    session: Session, who: Who, skill: SkillName, focus: Focus, points: Points, reason: Reason = ""
) -> None:
    """Turn points of a skill's Rating into a Specific: a bonus in one narrow subject."""
    session.act(edits.convert_skill, who, skill, focus, points, reason)


@command(
    skill_commands,
    "skill set Eli stealth --bonus 5",
    'skill set Ada mechanics --rating 80 --reason "typo"',
    records=[D100Skill, D20Skill],
)
def set_skill(session: Session, who: Who, skill: SkillName, reason: Reason = "") -> None:
    """Give a character a new skill, or correct the numbers of one that they have."""
    session.act(edits.set_skill, who, skill, session.values, reason)


@command(skill_commands, "skill remove Eli stealth")
def remove_skill(session: Session, who: Who, skill: SkillName) -> None:
    """Take a skill off a character's sheet."""
    session.act(edits.remove_skill, who, skill)
