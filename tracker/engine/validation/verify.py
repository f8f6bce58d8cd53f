"""Checks a whole campaign after anything is entered."""

from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from tracker.engine.errors import Problems, Refusal, quote
from tracker.engine.game import GameState
from tracker.engine.lookup import JobIndex
from tracker.engine.model import Campaign, Character, D100Skill, Item, Job, Skill
from tracker.engine.names import fold, pick, title
from tracker.engine.resolution import progression, work
from tracker.engine.ruleset.rules import Rules
from tracker.engine.validation import admission, orders
from tracker.engine.validation.spelling import respell


def place_of(record: Character | Item | Job) -> str:
    return f"{type(record).__name__.lower()} {quote(record.name)}"


def verify(game: GameState, entered: Iterable[Job] = ()) -> None:
    """Refuse with every problem at once. Jobs just `entered` are held to the stricter test."""
    campaign, problems = game.campaign, Problems()
    with problems.at("campaign"):
        orders.verify_presets(campaign.rules, campaign.presets)
    unsound = {
        fold(character.name)
        for character in campaign.characters.values()
        if not verify_skills(campaign.rules, character, problems)
    }
    for item in campaign.items.values():
        with problems.at(place_of(item)):
            verify_item(campaign, item)
    sound = verify_jobs(campaign, unsound, problems)
    respell(campaign)
    # A job that was refused may have been meant to make its item. Others aren't blamed for that.
    coming = {
        job.item or job.name
        for job in campaign.open_jobs()
        if job.number not in sound or campaign.task_of(job).creates
    }
    for job in entered:
        if job.number in sound:
            with problems.at(place_of(job)):
                admission.admit(game, job, coming)
    problems.refuse_any()
    refuse_cycles(campaign)
    work.reconcile(game)


def verify_jobs(campaign: Campaign, unsound_workers: set[str], problems: Problems) -> set[int]:
    """Turn names in `after` into numbers, and give the numbers of the sound open jobs."""
    index, sound = JobIndex(campaign.jobs), set()
    for job in campaign.jobs.values():
        if job.after and (job.is_open or any(isinstance(link, str) for link in job.after)):
            with problems.at(place_of(job), "after"):
                job.after = tuple(dict.fromkeys(index.find(link).number for link in job.after))
        if job.is_open and fold(job.who) not in unsound_workers:
            with problems.at(place_of(job)):
                orders.verify_order(campaign, job)
                sound.add(job.number)
    return sound


def verify_skills(rules: Rules, character: Character, problems: Problems) -> bool:
    """Whether all of a character's skills are sound."""
    given, character.skills = character.skills, {}
    for name, skill in given.items():
        with problems.at(place_of(character), name):
            character.skills[name] = verified_skill(rules, name, skill)
    return len(character.skills) == len(given)


def verified_skill(rules: Rules, name: str, skill: Skill) -> Skill:
    sides = rules.skills[pick("skill", name, rules.skills)].sides
    if isinstance(skill, D100Skill) != (sides == 100):
        number = "rating" if sides == 100 else "bonus"
        raise Refusal(f"{title(name)} is a d{sides} skill. Give it a {number}.")
    if not isinstance(skill, D100Skill):
        return skill
    best, cap = progression.highest(skill), rules.d100.self_taught_cap
    if skill.trained is None:
        return replace(skill, trained=best > cap)
    if not skill.trained and best > cap:
        cause = f"{best} is above the self-taught cap of {cap}. Lower it, or make them trained."
        raise Refusal(cause, "rating")
    return skill


def verify_item(campaign: Campaign, item: Item) -> None:
    item.fill_in(campaign.rules)
    if item.hp > item.max_hp:
        raise Refusal(f"{item.hp:,} is more than max_hp. The most is {item.max_hp:,}.", "hp")
    if item.crafted_by:
        item.crafted_by = campaign.character(item.crafted_by, "crafted_by").name


def refuse_cycles(campaign: Campaign) -> None:
    waits_for = {job.number: job.after for job in campaign.open_jobs() if job.after}
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError as error:
        circle = " after ".join(campaign.jobs[number].label for number in reversed(error.args[1]))
        raise Refusal(
            f"these jobs would wait for each other: {circle}. Take out one link.", "after"
        ) from None
