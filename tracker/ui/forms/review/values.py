"""The values of a wish that one key changes, and the choices for each."""

from dataclasses import replace
from typing import NamedTuple

from tracker.engine.chat.wishes import Kind, Question, Wish, answered
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.validation.orders import tasks_for
from tracker.engine.values.names import spoken

MOST_CHOICES = 9
NUMBER_KEYS = (
    *("time", "dc", "points", "count", "price", "credits", "pays", "cost", "rolls", "value"),
    *("modifier", "budget", "successes", "until"),
)
FLAGS = ("repeat", "routine")
REQUIRED = ("who", "task", "name")
OPEN_ENDED = ("item", "stock", "name", "helpers", "makes", "uses")
"""The keys whose typed value may be new, and so is not taken for the start of a choice."""


class ValueKey(NamedTuple):
    letter: str
    key: str
    label: str


WHO = ValueKey("w", "who", "who")
PURSE = ValueKey("m", "purse", "money")
JOB = ValueKey("i", "job", "job")
OF_A_TRADE = (
    ValueKey("i", "stock", "stock"),
    ValueKey("n", "count", "number"),
    ValueKey("p", "price", "price"),
    PURSE,
)
OF_OTHER_KINDS = {
    Kind.BUY: OF_A_TRADE,
    Kind.SELL: OF_A_TRADE,
    Kind.GIVE: (
        ValueKey("m", "purse", "from"),
        ValueKey("t", "to", "to"),
        ValueKey("n", "credits", "credits"),
    ),
    Kind.HELP: (WHO, JOB),
    Kind.CANCEL: (JOB,),
    Kind.FIRST: (JOB,),
}
LETTERS = "wTistdnpFhmro"


def value_keys(campaign: Campaign, wish: Wish) -> list[ValueKey]:
    """The values of a wish that a single key changes. `wish` must include its assumed values."""
    if not wish.adds_a_job:
        return list(OF_OTHER_KINDS.get(wish.kind, ()))
    values = wish.values
    subject = next((key for key in ("patient", "makes", "item") if key in values), "")
    if not subject:
        subject = "name" if values.get("task") in ("other", "check") else "item"
    companion = "teacher" if values.get("task") in ("study", "training") else "helpers"
    found = [
        WHO,
        ValueKey("T", "task", "task"),
        ValueKey("i", subject, subject),
        ValueKey("s", "skill", "skill"),
        ValueKey("t", "time", "time"),
    ]
    if "dc" in values:
        found.append(ValueKey("d", "dc", "DC"))
    if "points" in values or values.get("task") == "study":
        found.append(ValueKey("n", "points", "points"))
    if "pays" in values or values.get("task") in ("other", "check"):
        found.append(ValueKey("p", "pays", "pay"))
    if focuses_for(campaign, wish):
        found.append(ValueKey("F", "focus", "focus"))
    return [
        *found,
        ValueKey("h", companion, companion),
        PURSE,
        ValueKey("r", "repeat", "repeat"),
        ValueKey("o", "routine", "routine"),
    ]


def focuses_for(campaign: Campaign, wish: Wish) -> list[str]:
    """The Specialities and Specifics of the worker's skill."""
    worker = next((each for each in campaign.crew() if each.name == wish.values.get("who")), None)
    skill = worker.skills.get(wish.values.get("skill", "")) if worker else None
    return list(skill.focuses) if skill else []


def choices_for(campaign: Campaign, wish: Wish, key: str) -> tuple[str, ...]:
    crew = {each.name: each for each in campaign.crew()}
    worker = crew.get(wish.values.get("who", ""))
    others = [name for name in crew if name != wish.values.get("who")]
    items = sorted(campaign.items.values(), key=lambda each: each.hp >= each.max_hp)
    choices = {
        "who": list(crew),
        "purse": [PARTY_NAME, *crew],
        "to": [PARTY_NAME, *crew],
        "helpers": others,
        "teacher": others,
        "patient": others,
        "item": [each.name for each in items],
        "focus": focuses_for(campaign, wish),
        "stock": campaign.names("stock"),
        "job": [job.label for job in campaign.open_jobs()],
        "task": list(tasks_for(campaign.rules, worker)) if worker else [],
        "skill": list(worker.skills) if worker else [],
    }
    return tuple(choices.get(key, ()))


def takes_a_number(question: Question) -> bool:
    return question.key in NUMBER_KEYS


def shown_choice(question: Question, choice: str) -> str:
    return spoken(choice) if question.key in ("task", "skill") else choice


def with_answer(wish: Wish, question: Question, answer: str) -> Wish:
    """A copy of the wish with the answer applied. A blank answer removes an optional value."""
    if answer.strip() or not question.key:
        return answered(wish, question, answer)
    if question.key in REQUIRED:
        return wish
    values = {key: text for key, text in wish.values.items() if key != question.key}
    return replace(wish, values=values)
