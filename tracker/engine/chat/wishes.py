"""A wish: one thing that a player asked for, with what is still to be asked about it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import NamedTuple

from tracker.engine.model.events import Request
from tracker.engine.values.fields import NOTE
from tracker.engine.values.names import LONGEST_NAME, title

SPEAKER = "speaker"
"""The key of the question about an unknown speaker. Its answer is kept in the campaign."""
NOBODY = "nobody"
NAMED_AFTER = ("task", "skill", "item", "patient")
"""The values that a job's name is made from."""


class Kind(StrEnum):
    JOB = auto()
    HELP = auto()
    BUY = auto()
    SELL = auto()
    GIVE = auto()
    CANCEL = auto()
    FIRST = auto()
    TALK = auto()


class Question(NamedTuple):
    text: str
    key: str = ""
    """The value that the answer sets. With none, the GM only confirms the guess."""
    choices: tuple[str, ...] = ()
    """The likely answers, with the best first. Any other may be typed."""


class Target(NamedTuple):
    """The job that a wish is about: an open one, or one that the same text asks for."""

    who: str
    task: str
    item: str = ""
    number: int = 0
    """An open job's number. A job in the same text has none yet."""


@dataclass(frozen=True, eq=False)
class Wish:
    kind: Kind
    speaker: str
    words: str
    line: int
    values: dict[str, str] = field(default_factory=dict)
    """The wish's values, as text from a form. A job has an order's keys, and may have `new_skill`.

    A trade has `who`, `stock`, `count`, `price` and `purse`. A gift has `who`, `credits`, `purse`,
    `to`, `loan` and `repay`. A wish about another job has `who`, and may have its number as `job`.
    """
    questions: tuple[Question, ...] = ()
    assumed: tuple[str, ...] = ()
    """The keys whose values the words don't state."""
    target: Target | None = None
    """The job to help on, cancel or move. For a new job, the one that it waits for."""
    request: Request | None = None
    before: tuple[int, ...] = ()
    """The numbers of the jobs that were asked for after this wish, but were accepted first."""

    @property
    def adds_a_job(self) -> bool:
        return self.kind is Kind.JOB or (self.kind is Kind.FIRST and "task" in self.values)


def answered(wish: Wish, question: Question, answer: str) -> Wish:
    """The wish once the GM has given the question's value, or confirmed the guess."""
    if not question.key:
        return replace(wish, questions=tuple(q for q in wish.questions if q != question))
    values = wish.values | {question.key: answer.strip()}
    if question.key in ("who", "task") and "skill" in wish.assumed:
        values.pop("skill", None)
    old, new = wish.values.get(question.key), answer.strip()
    if question.key in NAMED_AFTER and old and new and "name" in values:
        if question.key in ("task", "skill"):
            old, new = title(old), title(new)
        values["name"] = values["name"].replace(old, new, 1)[:LONGEST_NAME]
    return replace(
        wish,
        values=values,
        questions=tuple(q for q in wish.questions if q.key != question.key),
        assumed=tuple(key for key in wish.assumed if key != question.key),
    )


def picked_up(talk: Wish) -> Wish:
    """Small talk as a job that is named in the speaker's words, unless those are a request's."""
    name = "Other" if talk.request else talk.words[:LONGEST_NAME]
    values = {"name": name, "task": "other", "gm_note": talk.words[: NOTE.limit]}
    return replace(talk, kind=Kind.JOB, values=values | talk.values)
