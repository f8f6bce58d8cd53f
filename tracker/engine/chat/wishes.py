"""A row of the review: a wish with what is still to be asked about it, or words that hold none."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from itertools import groupby
from typing import NamedTuple

from tracker.engine.english import quote
from tracker.engine.model.events import Request, Said
from tracker.engine.values.fields import YES
from tracker.engine.values.names import LONGEST_NAME, fold, keyword, spoken, title

SPEAKER = "speaker"
"""The key of the question about an unknown speaker."""
NOBODY = "nobody"
NO_HEADER = "no header"
"""The answer that a line only looks like a header, and is part of the message above it."""
LESSONS = ("study", "training")


class WishKind(StrEnum):
    JOB = auto()
    HELP = auto()
    BUY = auto()
    SELL = auto()
    GIVE = auto()
    CANCEL = auto()
    FIRST = auto()

    UNREAD = auto()
    """Words that weren't understood, but may be a wish."""
    WITHDRAWN = auto()
    SETTLED = auto()
    """A wish that needs nothing more, most often because it was accepted before."""
    TALK = auto()


NOT_WISHES = (WishKind.UNREAD, WishKind.WITHDRAWN, WishKind.SETTLED, WishKind.TALK)


class Answer(NamedTuple):
    label: str
    values: Mapping[str, str] = {}
    """The values that the answer sets. A blank removes one."""


class Question(NamedTuple):
    text: str
    key: str = ""
    """The value that a typed answer sets. Without one, only a listed answer can be given."""
    answers: tuple[Answer, ...] = ()
    is_guessed: bool = False
    """Whether the first answer is harmless enough for Enter to take. If not, Enter skips the wish."""
    about: tuple[str, ...] = ()
    """The keys besides `key` whose change also answers the question."""


def value_question(
    text: str, key: str, values: Iterable[str] = (), *, is_guessed: bool = True
) -> Question:
    """A question whose answers are values of one key, with the likeliest first."""
    shown = spoken if key in ("task", "skill") else str
    answers = tuple(Answer(shown(value), {key: value}) for value in values)
    return Question(text, key, answers, is_guessed and bool(answers))


def confirmation(text: str, *about: str, is_guessed: bool = True) -> Question:
    return Question(text, "", (Answer("yes"),), is_guessed, about)


def with_no_subject(name: str) -> dict[str, str]:
    """The values that leave a job with a name, and with no item, patient or design."""
    return {"name": name} | dict.fromkeys(("item", "patient", "design"), "")


def only_time(name: str) -> Answer:
    return Answer("let it only take time", with_no_subject(name) | {"task": "other", "skill": ""})


UNUSED_WORDS = confirmation("The marked words were not used. Is it right as it is?")


class Mark(NamedTuple):
    """Some of a wish's words, by their place, with what they were taken for."""

    start: int
    end: int
    use: str
    """A value's key, or a phrase such as "filler". It is blank for words that weren't used."""


class Target(NamedTuple):
    """The job that a wish is about: an open one, or one that the same text asks for."""

    who: str
    task: str
    item: str = ""
    number: int = 0
    """An open job's number. A job in the same text has none yet."""


@dataclass(frozen=True, eq=False)
class Wish:
    kind: WishKind
    speaker: str
    words: str
    line: int
    values: dict[str, str] = field(default_factory=dict)
    """The wish's values, as text from a form. Any wish may have `who`, `secret` and `again`.

    A job has an order's keys, and those of `BESIDE_AN_ORDER`. A trade has `stock`, `count`, `price`
    and `purse`. A gift has `credits`, `purse`, `to`, `loan`, `repay` and `reason`. A wish about
    another job may have its number as `job`.
    """
    questions: tuple[Question, ...] = ()
    assumed: tuple[str, ...] = ()
    """The keys whose values the words don't state."""
    marks: tuple[Mark, ...] = ()
    said: tuple[Said, ...] = ()
    """The wish's place in each line that it came from. A typed line has none."""
    target: Target | None = None
    """The job to help on, cancel or move. For a new job, the one that it waits for."""
    request: Request | None = None
    before: tuple[int, ...] = ()
    """The numbers of the jobs that were asked for after this wish, but were accepted first."""
    note: str = ""
    """Why a row is settled, or the later words that withdrew it."""
    guess: "Wish | None" = None
    """For a row that is no wish, the wish that the GM can make of it."""

    @property
    def is_wish(self) -> bool:
        return self.kind not in NOT_WISHES

    @property
    def adds_a_job(self) -> bool:
        return self.kind is WishKind.JOB or (self.kind is WishKind.FIRST and "task" in self.values)

    @property
    def unused(self) -> list[str]:
        stretches = (self.words[start:end] for start, end, use in self.marks if not use)
        return [word for text in stretches for word in text.split()]

    @property
    def question_text(self) -> str:
        """The first question, for where the unused words can't be marked. Blank if there is none."""
        if self.questions[:1] != (UNUSED_WORDS,):
            return "".join(question.text for question in self.questions[:1])
        stretches = groupby(self.marks, lambda mark: not mark.use)
        runs = (list(run) for is_unused, run in stretches if is_unused)
        quotes = [quote(self.words[run[0].start : run[-1].end]) for run in runs]
        return f"Not used: {', '.join(quotes)}. Is it right as it is?"

    def is_set(self, flag: str) -> bool:
        return keyword(self.values.get(flag, "no")) in YES


BESIDE_AN_ORDER = (
    *("job", "again", "replace", "new_skill", "new_tool", "lay_up"),
    *("pay_rate", "cost_rate"),
)
"""The values of a wish for a job that are no keys of the job itself."""


PUBLIC_TEXTS = ("name", "item", "stock", "reason", "note")
"""The values that may be new text, which players will read."""


def job_name(values: Mapping[str, str]) -> str:
    """A wished-for job's name: the one that it was given, or else its task and subject."""
    task, skill = keyword(values.get("task", "")), title(values.get("skill", ""))
    made = values.get("makes", "").partition("=")[0].strip('"')
    subject = values.get("item") or values.get("patient") or made
    if task in LESSONS:
        subject = skill
    usual = f"{skill} check" if task == "check" and skill else f"{title(task)} {subject}"
    return values.get("name") or usual.strip()[:LONGEST_NAME]


def edited(wish: Wish, changes: Mapping[str, str]) -> Wish:
    """The wish with some values changed, and without the questions that the change answers."""
    values = wish.values | {key: text.strip() for key, text in changes.items()}
    marks = tuple(with_use(wish, mark, changes) for mark in wish.marks)
    still_open = [
        question
        for question in wish.questions
        if changes.keys().isdisjoint((question.key, *question.about))
        and not (question == UNUSED_WORDS and all(mark.use for mark in marks))
    ]
    return replace(
        wish,
        values={key: text for key, text in values.items() if text},
        questions=tuple(still_open),
        assumed=tuple(key for key in wish.assumed if key not in changes),
        marks=marks,
    )


def with_use(wish: Wish, mark: Mark, changes: Mapping[str, str]) -> Mark:
    """A mark that counts as used if the GM has typed its words into a value."""
    words = set(re.findall(r"\w+", fold(wish.words[mark.start : mark.end])))
    for key, text in changes.items():
        if words and not mark.use and words <= set(re.findall(r"\w+", fold(text))):
            return mark._replace(use=key)
    return mark


def answered(wish: Wish, question: Question, answer: Answer) -> Wish:
    wish = edited(wish, answer.values)
    marks = wish.marks
    if question == UNUSED_WORDS:
        marks = tuple(mark._replace(use=mark.use or "confirmed") for mark in marks)
    rest = tuple(each for each in wish.questions if each != question)
    return replace(wish, questions=rest, marks=marks)


def as_a_row(wish: Wish, kind: WishKind, note: str = "") -> Wish:
    """A row that stands in a wish's place, and keeps it as what the GM can make of the row."""
    guess = replace(wish, values=wish.values | {"again": "yes"})
    return replace(
        wish, kind=kind, values={}, questions=(), assumed=(), target=None, note=note, guess=guess
    )
