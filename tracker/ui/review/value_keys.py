"""The values of a wish that one key changes, and the choices for each."""

from typing import NamedTuple

from tracker.engine.chat.wishes import LESSONS, Question, Wish, WishKind
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.validation.orders import tasks_for

NUMBER_KEYS = (
    *("time", "dc", "points", "count", "price", "credits", "pays", "cost", "rolls", "value"),
    *("modifier", "budget", "successes", "until"),
)
TEXT_KEYS = ("name", "reason")
FLAGS = ("repeat", "routine", "secret")
OPEN_ENDED = ("item", "stock", "name", "reason", "helpers", "makes", "uses")
"""The keys whose typed value may be new, and so is not taken for the start of a choice."""


class ValueKey(NamedTuple):
    letter: str
    key: str
    label: str


WHO = ValueKey("w", "who", "who")
PURSE = ValueKey("m", "purse", "money")
JOB = ValueKey("i", "job", "job")
REASON = ValueKey("N", "reason", "reason")
SECRET = ValueKey("S", "secret", "secret")
OF_A_TRADE = (
    ValueKey("i", "stock", "stock"),
    ValueKey("n", "count", "number"),
    ValueKey("p", "price", "price"),
    PURSE,
)
OF_OTHER_KINDS = {
    WishKind.BUY: OF_A_TRADE,
    WishKind.SELL: OF_A_TRADE,
    WishKind.GIVE: (
        ValueKey("m", "purse", "from"),
        ValueKey("t", "to", "to"),
        ValueKey("n", "credits", "credits"),
    ),
    WishKind.HELP: (WHO, JOB),
    WishKind.CANCEL: (JOB,),
    WishKind.FIRST: (JOB,),
}
LETTERS = "wTiNstdnpcUFhmroS"


def value_keys(campaign: Campaign, wish: Wish) -> list[ValueKey]:
    """The values of a wish that a single key changes, with the most used first.

    `wish` must include its assumed values.
    """
    if wish.adds_a_job:
        return job_keys(campaign, wish)
    reason = [REASON] if "reason" in wish.values else []
    return [*OF_OTHER_KINDS[wish.kind], *reason, SECRET] if wish.is_wish else []


def job_keys(campaign: Campaign, wish: Wish) -> list[ValueKey]:
    values, task = wish.values, wish.values.get("task")
    subject = next((key for key in ("patient", "makes") if key in values), "item")
    companion = "teacher" if task in LESSONS else "helpers"
    may_pay = "pays" in values or task in ("other", "check")
    keys = {
        ValueKey("t", "time", "time"): True,
        WHO: True,
        ValueKey("N", "name", "name"): True,
        SECRET: True,
        ValueKey("F", "focus", "focus"): bool(focuses_for(campaign, wish)),
        ValueKey("i", subject, subject): subject in values,
        ValueKey("d", "dc", "DC"): "dc" in values,
        ValueKey("n", "points", "points"): "points" in values or task == "study",
        ValueKey("p", "pays", "pay"): may_pay,
        ValueKey("U", "uses", "parts"): True,
        ValueKey("T", "task", "task"): True,
        PURSE: True,
        ValueKey("c", "cost", "cost"): True,
        ValueKey("h", companion, companion): True,
        ValueKey("s", "skill", "skill"): True,
        ValueKey("r", "repeat", "repeat"): True,
        ValueKey("o", "routine", "routine"): True,
    }
    # A job with no item can be given one, but seldom is.
    rare = [] if subject in values else [ValueKey("i", subject, subject)]
    return [key for key, applies in keys.items() if applies] + rare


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
        "uses": [f"{name}=" for name in campaign.names("stock")],
        "job": [job.label for job in campaign.open_jobs()],
        "task": list(tasks_for(campaign.rules, worker)) if worker else [],
        "skill": list(worker.skills) if worker else [],
    }
    return tuple(choices.get(key, ()))


def takes_a_number(question: Question) -> bool:
    """Whether a digit starts the typed answer. If any listed answer is a remedy, it picks one."""
    are_values = all(answer.values.get(question.key) for answer in question.answers)
    return question.key in NUMBER_KEYS and are_values
