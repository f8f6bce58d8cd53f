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
    """The skill's Rating, or its bonus with a sign."""
    percent: int = declare(COUNT, 0)
    """How full the skill's bar on the page is, from 0 to 100."""
    details: str = declare(PROSE, "")
    """The skill's ranks, Specialities and Specifics, in words."""
    next_step: str = declare(PROSE, "")
    """The skill's next milestone in words, such as `12 to a Speciality`."""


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
    """The character's skills with the values that the page's bars need.

    `skills` has them as text.
    """
    absences: tuple[PublicAbsence, ...] = declare(ListOf(Nested(PublicAbsence)), ())
    """The character's latest absences, the oldest first. Only the last may still be going on."""
    npc: bool = declare(FLAG, False)
    """Whether the GM plays the character, so that their skills, tools and purse are left out."""


@dataclass
class PublicDebt:
    """Credits that `who` owes `to`, as players see it. A blank name stands for the party."""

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
    """An amount of one stock that comes in, or goes out if `count` is negative."""

    name: str = declare(NAME)
    count: int = declare(TOTAL)
    missing: int = declare(TOTAL, 0)
    """How much of the stock was lacking, or in a purchase, how much is yet to be delivered."""


@dataclass(kw_only=True)
class PublicGoods:
    credits: int = declare(TOTAL, 0)
    stock: tuple[PublicCount, ...] = declare(ListOf(Nested(PublicCount)), ())
    purse: str = declare(NAME, "")
    """The name of the character whose purse the credits change. Blank for the party's."""
    other: str | None = declare(PROSE, None)
    """The owner of the other purse in a transfer: a character's name, `party`, or None."""

    @property
    def other_name(self) -> str | None:
        """The owner of the other purse in a transfer: a name, blank for the party, or None."""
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
    """The job's planned seconds of work, allowing for the helpers that players know of."""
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
    """The job's pay in words. Like `uses` and `makes`, it shows any dice unrolled."""
    planned_dice: str = declare(PROSE, "")
    helpers: tuple[str, ...] = declare(TEXTS, ())
    teacher: str = declare(NAME, "")
    patient: str = declare(NAME, "")
    successes: str = declare(PROSE, "")
    """A long project's successes so far and needed, such as `2/3`. Blank for other jobs."""
    routine: bool = declare(FLAG, False)
    purse: str = declare(NAME, "")

    line: int = field(default=0, compare=False)
    """The number of the line in the GM's log on which the job ended. It is never published."""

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
    """The faults that the event made known to the players."""
    people: tuple[str, ...] = declare(TEXTS, ())
    """The names of the characters who went, if the event is an adventure."""

    number: int = field(default=0, compare=False)
    """The line's number in the GM's log.

    It is never published, since a gap would reveal a secret.
    """


@dataclass
class PublicAnswer:
    """The GM's answer to a player's request.

    The request's own words are left out, since they may name something that has become secret.
    """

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
    """The seconds in a day of work."""
    week: int = declare(COUNT, 7)
    """The working days in a week."""
    characters: tuple[PublicCharacter, ...] = declare(ListOf(Nested(PublicCharacter)), ())
    items: tuple[PublicItem, ...] = declare(ListOf(Nested(PublicItem)), ())
    jobs: tuple[PublicJob, ...] = declare(ListOf(Nested(PublicJob)), ())
    """The open jobs in queue order, then the closed jobs with the latest first."""
    log: tuple[PublicLine, ...] = declare(ListOf(Nested(PublicLine)), ())
    stock: tuple[PublicStock, ...] = declare(ListOf(Nested(PublicStock)), ())
    schedule: tuple[PublicEntry, ...] = declare(ListOf(Nested(PublicEntry)), ())
    """The public schedule entries, the soonest first."""
    answers: tuple[PublicAnswer, ...] = declare(ListOf(Nested(PublicAnswer)), ())
    """The GM's answers to players' requests, the latest first."""
    deadlines: tuple[PublicDeadline, ...] = declare(ListOf(Nested(PublicDeadline)), ())
    debts: tuple[PublicDebt, ...] = declare(ListOf(Nested(PublicDebt)), ())
    takes_requests: bool = declare(FLAG, False)

    has_older: tuple[str, ...] = declare(ListOf(Word("jobs", "log", "answers")), ())
    """The names of the view's lists from which older rows were left out."""

    @property
    def context(self) -> Context:
        return Context(self.shift, self.week, calendar=self.calendar, now=self.clock)
