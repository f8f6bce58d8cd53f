"""Turns a refusal into a question with a way out. Enter never takes an answer that may do harm."""

from collections.abc import Iterator

from tracker.engine.chat.wishes import (
    Answer,
    Question,
    Wish,
    WishKind,
    only_time,
    value_question,
    with_no_subject,
)
from tracker.engine.errors import Problem
from tracker.engine.model import Campaign, Character, Job, Order
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.resolution.tasks import task_of
from tracker.engine.validation.orders import tasks_for
from tracker.engine.values import fields
from tracker.engine.values.comma_lists import split
from tracker.engine.values.names import keyword, match, title

WISH_KEYS = {"amount": "credits", "from": "purse"}
"""The key of a wish's value, for each field that a refusal calls by another name."""
MAY_BE_LEFT_OUT = ("helpers", "teacher", "rolls", "uses", "until", "after", "design", "repeat")
USUAL_LAY_UP = "1 week"
MOST_SKILLS_OFFERED = 3


def key_of(wish: Wish, problem: Problem) -> str:
    """The key of the wish's value that a problem is about."""
    known = (*fields.editable(Order), *wish.values, "job", "count", "price", "credits")
    keys = (WISH_KEYS.get(place, place) for place in reversed(problem.place))
    return next((key for key in keys if key in known), "name" if wish.adds_a_job else "who")


def question_from(campaign: Campaign, wish: Wish, problem: Problem) -> Question:
    key, cause = key_of(wish, problem), problem.cause
    text = f"{key}: {cause}" if cause.startswith("it ") else cause[0].upper() + cause[1:]
    worker = crew_member(campaign, wish.values.get("who", ""))
    if key in ("who", "task") and worker and wish.adds_a_job:
        return question_about_the_task(campaign, wish, worker, text)
    others = [each for each in usual_values(campaign, key) if each != wish.values.get(key)]
    answers = (*remedies(campaign, wish, key), *value_question(text, key, others).answers)
    return Question(text, key, answers)


def crew_member(campaign: Campaign, name: str) -> Character | None:
    return next((each for each in campaign.crew() if match(name, [each.name])), None)


def question_about_the_task(
    campaign: Campaign, wish: Wish, worker: Character, text: str
) -> Question:
    """Offer a check where the worker lacks the task. The job is never offered to someone else."""
    rules = campaign.rules
    skills = sorted(worker.skills, key=lambda name: rules.skills[name].is_plain)
    name = wish.values["name"]
    plain = with_no_subject(name)
    answers = [
        Answer(f"make it a check in {title(skill)}", plain | {"task": "check", "skill": skill})
        for skill in skills[:MOST_SKILLS_OFFERED]
    ]
    answers.append(only_time(name))
    has_a_trade = bool(skills) and not rules.skills[skills[0]].is_plain
    lacks_the_task = keyword(wish.values["task"]) not in tasks_for(rules, worker)
    return Question(text, "task", tuple(answers), is_guessed=has_a_trade and lacks_the_task)


def usual_values(campaign: Campaign, key: str) -> list[str]:
    public = [each for each in campaign.crew() if not each.secret]
    crew = [each.name for each in public]
    by_key = {
        "who": crew,
        "teacher": crew,
        "to": [PARTY_NAME, *crew],
        "purse": [PARTY_NAME, *crew],
        "patient": [each.name for each in public if each.is_away(campaign.clock)],
        "item": [each.name for each in campaign.items.values() if each.hp < each.max_hp],
        "job": [job.label for job in campaign.open_jobs()],
    }
    return by_key.get(key, [])


def remedies(campaign: Campaign, wish: Wish, key: str) -> Iterator[Answer]:
    """The answers that do more than give the refused value anew."""
    values = wish.values
    patient = crew_member(campaign, values.get("patient", ""))
    if key == "patient" and patient and not patient.is_away(campaign.clock):
        yield Answer(f"lay {patient.name} up for {USUAL_LAY_UP}", {"lay_up": USUAL_LAY_UP})
    if key in MAY_BE_LEFT_OUT and key in values:
        yield Answer(f"leave out the {key}", {key: ""})
    if key == "patient" and patient and is_a_helper(campaign, wish, patient):
        yield Answer("leave out the helpers", {"helpers": ""})
    if key == "credits" and "repay" in values:
        yield Answer("make it a gift", {"repay": ""})
    elif key in ("count", "credits") and wish.kind is not WishKind.SELL:
        yield from other_purses(campaign, wish)


def is_a_helper(campaign: Campaign, wish: Wish, character: Character) -> bool:
    helpers = split(wish.values.get("helpers", ""))
    return any(crew_member(campaign, name) is character for name in helpers)


def has_one(campaign: Campaign, wish: Wish, key: str) -> bool:
    """Whether a refused value may stand, since something else can be changed to suit it."""
    is_a_worker = key == "who" and crew_member(campaign, wish.values.get("who", "")) is not None
    is_readable = key not in ("count", "credits") or wish.values.get(key, "").isdecimal()
    others = [each for each in remedies(campaign, wish, key) if key not in each.values]
    return is_a_worker or (is_readable and bool(others))


def tools_for(campaign: Campaign, job: Job) -> list[Answer]:
    """The answers that give a new job's worker a tool which the crew lacks."""
    owned = {*campaign.tools, *campaign.characters[job.order.who].tools}
    lacking = [
        choices[0] for choices in task_of(campaign, job).tools() if owned.isdisjoint(choices)
    ]
    who = campaign.name_of(job.order.who)
    return [Answer(f"give {who} the {tool}", {"new_tool": tool}) for tool in lacking[:1]]


def other_purses(campaign: Campaign, wish: Wish) -> Iterator[Answer]:
    """The party's purse and the wisher's own, where either has more than the one that lacks it."""
    values = wish.values
    held = {each.name: each.credits for each in campaign.crew()} | {PARTY_NAME: campaign.credits}
    for purse in (PARTY_NAME, values.get("who", "")):
        if held.get(purse, 0) > held.get(values.get("purse", ""), 0) and purse != values.get("to"):
            owner = "the party" if purse == PARTY_NAME else purse
            yield Answer(f"pay from {owner}'s purse", {"purse": purse})
