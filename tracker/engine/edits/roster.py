"""Characters: adding, editing, retiring and removing them."""

from collections.abc import Mapping

from tracker.engine import fields
from tracker.engine.edits import queueing
from tracker.engine.edits.inputs import reason_text
from tracker.engine.edits.naming import refuse_namesake, with_replaced
from tracker.engine.edits.new_records import log_new_character
from tracker.engine.edits.skills import read_skill
from tracker.engine.errors import Problems, Refusal, listed
from tracker.engine.events import differences
from tracker.engine.fields import Values
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character
from tracker.engine.names import keyword
from tracker.engine.validation.verify import verified_skill, verify


def refuse_past_absence(campaign: Campaign, away: int | None) -> None:
    if away is not None and away < campaign.clock:
        moment = campaign.units.moment(away, full=True)
        raise Refusal(f"{moment} is past. Give a later moment, or none.", "away")


def add_character(game: GameState, values: Values, skills: Mapping[str, Values]) -> Character:
    """`skills` has each skill's fields. With no tools given, they start with their skills' kits."""
    campaign, problems = game.campaign, Problems()
    learnt = {}
    for name, numbers in zip(map(keyword, skills), skills.values(), strict=True):
        with problems.at(name):
            learnt[name] = verified_skill(campaign.rules, name, read_skill(campaign, name, numbers))
    with problems.at():
        character = fields.entered(Character, values, campaign.units)
        refuse_namesake(character.name, campaign.characters)
        refuse_past_absence(campaign, character.away)
    problems.refuse_any()
    if not values.get("tools"):
        kits = (campaign.rules.skills[name].kit for name in learnt)
        character.tools = tuple(dict.fromkeys(filter(None, kits)))
    character.skills = learnt
    campaign.characters[character.name] = character
    verify(game)
    log_new_character(game, character)
    return character


def edit_character(game: GameState, name: str, values: Values, reason: str = "") -> Character:
    campaign, old = game.campaign, game.campaign.character(name)
    new = fields.revised(old, values, campaign.units)
    if new.away != old.away:
        refuse_past_absence(campaign, new.away)
    campaign.characters = with_replaced(campaign.characters, old, new)
    for job in campaign.open_jobs():
        job.who = new.name if job.who == old.name else job.who
    credit_items(campaign, old.name, new.name)
    if changes := differences(old, new, campaign.units):
        text = reason_text(game, reason)
        game.record(
            "edited", about="character", who=new.name, changes=changes, text=text, by_gm=True
        )
    verify(game)
    return new


def credit_items(campaign: Campaign, maker: str, name: str) -> None:
    for item in campaign.items.values():
        item.crafted_by = name if item.crafted_by == maker else item.crafted_by


def clear_desk(game: GameState, character: Character, successor: str, *, cancel_jobs: bool) -> None:
    """Hand over or cancel the open jobs of someone who is leaving."""
    jobs = game.campaign.jobs_of(character.name)
    if jobs and not successor and not cancel_jobs:
        labels = listed((job.label for job in jobs), "and")
        raise Refusal(
            f"{character.name} still has {labels}. Give their jobs to someone, or cancel them."
        )
    for job in jobs:
        if successor:
            queueing.assign(game, job, successor)
        else:
            queueing.cancel(game, job, f"{character.name} left")


def retire_character(
    game: GameState, name: str, successor: str = "", *, cancel_jobs: bool = False
) -> None:
    character = game.campaign.character(name)
    if character.retired:
        raise Refusal(f"{character.name} has already retired.")
    game.record("retired", about="character", who=character.name, by_gm=True)
    clear_desk(game, character, successor, cancel_jobs=cancel_jobs)
    character.retired = True
    verify(game)


def recall_character(game: GameState, name: str) -> None:
    character = game.campaign.character(name)
    if not character.retired:
        raise Refusal(f"{character.name} has not retired.")
    character.retired = False
    game.record("returned", about="character", who=character.name, by_gm=True)


def remove_character(
    game: GameState, name: str, successor: str = "", *, cancel_jobs: bool = False
) -> None:
    character = game.campaign.character(name)
    game.record("removed", about="character", who=character.name, by_gm=True)
    clear_desk(game, character, successor, cancel_jobs=cancel_jobs)
    del game.campaign.characters[character.name]
    credit_items(game.campaign, character.name, "")
    verify(game)
