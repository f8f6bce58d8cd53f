"""Checks a whole campaign after anything is entered, and gives each name one spelling."""

from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from tracker.engine import d20, orders, work
from tracker.engine.errors import Problems, Refusal, quote
from tracker.engine.lookup import JobIndex
from tracker.engine.model import UNSET, Campaign, Character, D100Skill, Item, Job, Skill
from tracker.engine.names import fold, pick, title
from tracker.engine.play import Play
from tracker.engine.rules import Rules


class Spellings(dict[str, str]):
    """The first spelling met stands for all, so that the engine can compare names exactly."""

    def __init__(self, names: Iterable[str]) -> None:
        self.all(names)

    def one(self, name: str) -> str:
        return self.setdefault(fold(name), name)

    def all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.one, names))


def place_of(record: Character | Item | Job) -> str:
    return f"{type(record).__name__.lower()} {quote(record.name)}"


def verify(play: Play, entered: Iterable[Job] = ()) -> None:
    campaign, problems = play.campaign, Problems()
    with problems.at("campaign"):
        orders.verify_presets(campaign.rules, campaign.presets)
    for character in campaign.characters.values():
        verified = {}
        for name, skill in character.skills.items():
            with problems.at(place_of(character), name):
                verified[name] = verified_skill(campaign.rules, name, skill)
        character.skills = verified
    for item in campaign.items.values():
        with problems.at(place_of(item)):
            verify_item(campaign, item)
    unsound = {problem.place[0] for problem in problems}
    index, sound = JobIndex(campaign.jobs), {}
    for job in campaign.jobs.values():
        with problems.at(place_of(job), "after"):
            if job.after and (job.is_open or not all(type(link) is int for link in job.after)):
                job.after = tuple(dict.fromkeys(index.find(link).number for link in job.after))
        if job.is_open and f"character {quote(job.who)}" not in unsound:
            with problems.at(place_of(job)):
                orders.verify_order(campaign, job)
                sound[job.number] = job
    respell(campaign)
    coming = {job.item for job in sound.values() if campaign.task_of(job).creates}
    coming |= {job.item or job.name for job in campaign.open_jobs() if job.number not in sound}
    for job in entered:
        if job.number in sound:
            with problems.at(place_of(job)):
                orders.admit(play, job, coming)
    problems.refuse_any()
    refuse_cycles(campaign)
    work.reconcile(play)


def verified_skill(rules: Rules, name: str, skill: Skill) -> Skill:
    sides = rules.skills[pick("skill", name, rules.skills)].sides
    if isinstance(skill, D100Skill) != (sides == 100):
        raise Refusal(
            f"{title(name)} is a d{sides} skill. Give it a {'rating' if sides == 100 else 'bonus'}."
        )
    if not isinstance(skill, D100Skill):
        return skill
    best, cap = max((skill.rating, *skill.specialities.values())), rules.d100.self_taught_cap
    if skill.trained is None:
        return replace(skill, trained=best > cap)
    if not skill.trained and best > cap:
        raise Refusal(
            f"{best} is above the self-taught cap of {cap}. Lower it, or make them trained.",
            "rating",
        )
    return skill


def verify_item(campaign: Campaign, item: Item) -> None:
    item.max_hp = campaign.rules.items.hp if item.max_hp == UNSET else item.max_hp
    item.hp = item.max_hp if item.hp == UNSET else item.hp
    if item.hp > item.max_hp:
        raise Refusal(f"{item.hp:,} is more than max_hp. The most is {item.max_hp:,}.", "hp")
    if item.crafted_by:
        item.crafted_by = campaign.character(item.crafted_by, "crafted_by").name


def respell(campaign: Campaign) -> None:
    rules, jobs = campaign.rules, campaign.open_jobs()
    tasks = rules.d20.tasks.values()
    kits = [skill.kit for skill in rules.skills.values()]
    tools = Spellings(
        [*kits, *(tool for task in tasks for grade in task.grades.values() for tool in grade.needs)]
    )
    conditions = Spellings(
        [d20.KNOWN_FAULT, *(c for t in tasks for c in (t.adds, t.removes, t.set_off_by))]
    )
    makers = (
        job
        for job in jobs
        if (task := rules.tasks_of.get(job.skill, {}).get(job.task)) and task.creates
    )
    items = Spellings([*campaign.items, *(job.item for job in makers)])
    campaign.tools = {tools.one(name): count for name, count in campaign.tools.items()}
    for character in campaign.characters.values():
        character.tools, character.stalled = (
            tools.all(character.tools),
            items.all(character.stalled),
        )
    for item in campaign.items.values():
        item.conditions = conditions.all(item.conditions)
    for job in jobs:
        job.item, job.design, job.remove = (
            items.one(job.item),
            items.one(job.design),
            conditions.one(job.remove),
        )
        job.tools, job.holding = job.tools and tools.all(job.tools), tools.all(job.holding)


def refuse_cycles(campaign: Campaign) -> None:
    waits_for = {job.number: job.after for job in campaign.open_jobs() if job.after}
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError as error:
        circle = " after ".join(campaign.jobs[number].label for number in reversed(error.args[1]))
        raise Refusal(
            f"these jobs would wait for each other: {circle}. Take out one link.", "after"
        ) from None
