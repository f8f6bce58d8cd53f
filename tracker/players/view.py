"""The players' view. All that players get is rendered from these records alone.

They list what is public. There is no field for a die, a job's number, quality or a finish time.
"""

from dataclasses import dataclass, field

from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import MOMENT, Context
from tracker.engine.values.fields import (
    COUNT,
    FLAG,
    NAME,
    NOTE,
    PROSE,
    TOTAL,
    WORD,
    Change,
    ListOf,
    Nested,
    Word,
    declare,
)

OPEN = ("under_way", "paused", "queued")
CLOSED = ("finished", "failed", "cancelled")
TEXTS = ListOf(PROSE)


@dataclass
class PublicSkill:
    name: str = declare(NAME)
    score: str = declare(NAME)
    """A Rating, or a bonus with its sign."""
    percent: int = declare(COUNT, 0)
    """How full the skill's bar is."""
    details: str = declare(PROSE, "")
    """Its ranks, Specialities and Specifics."""
    next_step: str = declare(PROSE, "")
    """The way to the self-taught cap or to a Speciality."""


@dataclass
class PublicAbsence:
    until: int = declare(MOMENT)
    reason: str = declare(NAME, "")


@dataclass
class PublicCharacter:
    name: str = declare(NAME)
    player: str = declare(NAME, "")
    absence: str = declare(PROSE, "")
    skills: tuple[str, ...] = declare(TEXTS, ())
    tools: tuple[str, ...] = declare(TEXTS, ())
    note: str = declare(NOTE, "")
    credits: int = declare(TOTAL, 0)
    progress: tuple[PublicSkill, ...] = declare(ListOf(Nested(PublicSkill)), ())
    """The same skills as in `skills`, with what a bar needs."""
    absences: tuple[PublicAbsence, ...] = declare(ListOf(Nested(PublicAbsence)), ())
    """The latest ones, oldest first. Only the last may not be over yet."""


@dataclass
class PublicDebt:
    """A blank name stands for the party."""

    who: str = declare(NAME, "")
    to: str = declare(NAME, "")
    credits: int = declare(TOTAL, 0)


@dataclass
class PublicItem:
    name: str = declare(NAME)
    kind: str = declare(WORD)
    hp: int = declare(COUNT)
    max_hp: int = declare(COUNT)
    state: str = declare(WORD)
    conditions: tuple[str, ...] = declare(TEXTS, ())
    modifications: tuple[str, ...] = declare(TEXTS, ())
    faults: tuple[str, ...] = declare(TEXTS, ())
    note: str = declare(NOTE, "")
    group: str = declare(NAME, "")


@dataclass
class PublicStock:
    name: str = declare(NAME)
    count: int = declare(TOTAL)
    price: int | None = declare(COUNT, None)
    note: str = declare(NOTE, "")


@dataclass
class PublicCount:
    """Stock that goes in, or if negative, out."""

    name: str = declare(NAME)
    count: int = declare(TOTAL)
    missing: int = declare(TOTAL, 0)
    """The shortfall, or in a purchase what is on order."""


@dataclass(kw_only=True)
class PublicGoods:
    credits: int = declare(TOTAL, 0)
    stock: tuple[PublicCount, ...] = declare(ListOf(Nested(PublicCount)), ())
    purse: str = declare(NAME, "")
    """The character whose credits they are. A blank stands for the party."""
    other: str | None = declare(PROSE, None)
    """The purse at the other end, if there is one: a character, or `party`."""

    @property
    def other_name(self) -> str | None:
        """Like `purse`, it is blank for the party."""
        return "" if self.other == "party" else self.other


@dataclass
class PublicEntry(PublicGoods):
    text: str = declare(NAME)
    at: int = declare(MOMENT)
    repeats: str = declare(PROSE, "")


@dataclass
class PublicDeadline:
    text: str = declare(NOTE)
    at: int = declare(MOMENT)


@dataclass
class PublicJob:
    name: str = declare(NAME)
    who: str = declare(NAME)
    state: str = declare(Word(*OPEN, *CLOSED))
    item: str = declare(NAME, "")
    made: str = declare(NAME, "")
    planned: int | None = declare(TOTAL, None)
    """The time that the GM gave it, with the help that players know of, and before any roll."""
    worked: int = declare(TOTAL, 0)
    spent: int = declare(TOTAL, 0)
    ended: int | None = declare(MOMENT, None)
    after: tuple[str, ...] = declare(TEXTS, ())
    effects: tuple[str, ...] = declare(TEXTS, ())
    faults: tuple[str, ...] = declare(TEXTS, ())
    note: str = declare(NOTE, "")
    uses: tuple[str, ...] = declare(TEXTS, ())
    makes: tuple[str, ...] = declare(TEXTS, ())
    pays: str = declare(PROSE, "")
    """These three are as the GM gave them. The log has what any dice came to."""
    planned_dice: str = declare(PROSE, "")
    helpers: tuple[str, ...] = declare(TEXTS, ())
    teacher: str = declare(NAME, "")
    patient: str = declare(NAME, "")
    successes: str = declare(PROSE, "")
    """A long project's progress: 2/3."""
    routine: bool = declare(FLAG, False)
    purse: str = declare(NAME, "")

    line: int = field(default=0, compare=False)
    """The line of the log on which it ended."""

    @property
    def people(self) -> tuple[str, ...]:
        return self.who, *self.helpers, *filter(None, [self.teacher])


@dataclass
class PublicLine(PublicGoods):
    at: int = declare(MOMENT)
    kind: str = declare(WORD)
    who: str = declare(NAME, "")
    job: str = declare(NAME, "")
    item: str = declare(NAME, "")
    worked: int = declare(TOTAL, 0)
    reason: str = declare(PROSE, "")
    effects: tuple[str, ...] = declare(TEXTS, ())
    changes: tuple[Change, ...] = declare(ListOf(Nested(Change)), ())
    found: tuple[str, ...] = declare(TEXTS, ())
    """Faults that were found."""
    people: tuple[str, ...] = declare(TEXTS, ())
    """Those who went on an adventure."""

    number: int = field(default=0, compare=False)
    """Its line in the GM's log. A gap would reveal a secret, so this is never published."""


@dataclass
class PublicAnswer:
    """It has none of the request's own words, which may name what has since become secret."""

    answer: str = declare(Word("accepted", "declined"))
    sender: str = declare(PROSE, "")
    job: str = declare(PROSE, "")
    reason: str = declare(PROSE, "")


@dataclass
class PublicView:
    name: str = declare(NAME)
    clock: int = declare(MOMENT)
    credits: int = declare(TOTAL)
    calendar: Calendar = declare(Nested(Calendar))
    shift: int = declare(COUNT, 0)
    week: int = declare(COUNT, 7)
    """The seconds in a day of work, and the days in a week of it."""
    characters: tuple[PublicCharacter, ...] = declare(ListOf(Nested(PublicCharacter)), ())
    items: tuple[PublicItem, ...] = declare(ListOf(Nested(PublicItem)), ())
    jobs: tuple[PublicJob, ...] = declare(ListOf(Nested(PublicJob)), ())
    """The open ones in queue order, then the closed ones, the latest first."""
    log: tuple[PublicLine, ...] = declare(ListOf(Nested(PublicLine)), ())
    stock: tuple[PublicStock, ...] = declare(ListOf(Nested(PublicStock)), ())
    schedule: tuple[PublicEntry, ...] = declare(ListOf(Nested(PublicEntry)), ())
    """The soonest first."""
    answers: tuple[PublicAnswer, ...] = declare(ListOf(Nested(PublicAnswer)), ())
    """To players' requests, the latest first."""
    deadlines: tuple[PublicDeadline, ...] = declare(ListOf(Nested(PublicDeadline)), ())
    debts: tuple[PublicDebt, ...] = declare(ListOf(Nested(PublicDebt)), ())
    takes_requests: bool = declare(FLAG, False)

    has_older: tuple[str, ...] = declare(ListOf(Word("jobs", "log", "answers")), ())
    """The lists that are cut short."""

    @property
    def context(self) -> Context:
        return Context(self.shift, self.week, calendar=self.calendar, now=self.clock)
