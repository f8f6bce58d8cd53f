"""The players' view. All that players get is rendered from these records alone.

They list what is public. There is no field for a die, quality or a true finish time. Only the fields
that are made with `declare` are published. The others serve to write the summaries, and hold ids,
which would show where secret records are left out.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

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


def private_id() -> Any:
    """A field for an id or a line's number. It is never published, and two views may differ in it."""
    return field(default=0, compare=False)


@dataclass(frozen=True)
class Phrase:
    text: str
    typed: bool = False
    """Whether somebody typed the text, so that it may be in any script or direction."""
    strong: bool = False


@dataclass(unsafe_hash=True)
class Sentence:
    """One line of a summary, which the recap, the page and the board each draw in their own way."""

    phrases: tuple[Phrase, ...] = ()
    note: str = declare(NOTE, "")
    """The GM's own words on the job that the line tells of."""
    job_id: int = private_id()
    text: str = declare(PROSE, "")
    """The phrases as plain text, which is all of them that the board's file holds."""

    def __post_init__(self) -> None:
        self.text = "".join(phrase.text for phrase in self.phrases) or self.text


SENTENCES = ListOf(Nested(Sentence))


class Section(NamedTuple):
    heading: str
    lines: tuple[Sentence, ...]


class Start(NamedTuple):
    """Where the summaries begin. By default that is the campaign's beginning."""

    moment: int | None = None
    first_line: int = 0
    """The first line of the GM's log to tell, if the summaries carry on from a recap."""
    seen: dict[str, str] | None = None
    """What players saw at that recap, as `summaries.changes.facts_of` gave it."""

    def covers(self, at: int, line: int) -> bool:
        return line >= self.first_line if self.first_line else at >= (self.moment or 0)


class Milestones(NamedTuple):
    """The Ratings at which a skill like Mechanics changes."""

    cap: int = 0
    speciality: int = 0
    notices_fumbles: int = 0
    expert: int = 0


class Gain(NamedTuple):
    """One step in a skill."""

    kind: str
    """`rating`, `bonus`, `ranks`, `training`, `speciality` or `specific`."""
    name: str
    """The name of the skill, or of the Speciality or the Specific."""
    before: int | None = None
    after: int = 0


class Verb(NamedTuple):
    """A task's verb, in the forms that follow "to", "they" and "they are"."""

    plain: str
    past: str
    ongoing: str


class PurseLine(NamedTuple):
    what: str
    credits: int


class PurseSummary(NamedTuple):
    """What came into a purse and went out of it. The lines add up to the change in its balance."""

    name: str
    opening: int
    closing: int
    lines: tuple[PurseLine, ...]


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

    has_milestones: bool = False
    """Whether the skill is like Mechanics."""
    is_self_taught: bool = False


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
    now: str | None = declare(NAME, None)
    """The name of the job that has the character's time."""
    next: tuple[str, ...] = declare(TEXTS, ())
    """The names of their other open jobs, in the order in which those should run."""
    past: tuple[Sentence, ...] = declare(SENTENCES, ())
    """What they did and gained since the view's `since`."""
    doing: Sentence | None = declare(Nested(Sentence), None)
    """The job of `now`, or their absence, in words."""
    plans: tuple[Sentence, ...] = declare(SENTENCES, ())
    """The jobs of `next`, in words."""

    id: int = private_id()
    now_id: int = private_id()
    opening: int = 0
    """The balance of their purse at the view's start."""
    retired: bool = False
    adventure_until: int = 0
    """The end of the adventure that they are on, or 0."""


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

    id: int = private_id()


@dataclass
class PublicStock:
    name: str = declare(NAME)
    count: int = declare(TOTAL)
    price: int | None = declare(COUNT, None)
    note: str = declare(NOTE, "")

    id: int = private_id()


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
    about_s: int | None = declare(TOTAL, None)
    """About when an open job will end, as far as the crew can tell."""

    verb: Verb | None = None
    subject: str = ""
    """What the verb acts on: the item, the patient or the skill that is learnt."""
    has_usual_name: bool = False
    """Whether the job's name says no more than its task and subject."""
    can_fail: bool = False
    """Whether the job has a roll whose failure the crew would see."""
    in_cycle: int = 0
    """The seconds that an open routine has worked in its present cycle."""
    id: int = private_id()
    people_ids: tuple[int, ...] = field(default=(), compare=False)
    """The ids of `people`."""
    item_id: int = private_id()
    line: int = private_id()
    """The number of the line in the GM's log on which the job ended."""
    has_new_note: bool = False
    """Whether the GM has changed the job's note since the view's start."""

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
    broken: tuple[str, ...] = declare(TEXTS, ())
    """The items that were broken or destroyed, if the event is a deadline."""
    lost_to_cap: int = declare(COUNT, 0)
    """The points of study that the cap kept the character from gaining."""

    gains: tuple[Gain, ...] = ()
    number: int = private_id()
    """The line's number in the GM's log."""
    who_id: int = private_id()
    job_id: int = private_id()
    purse_id: int = private_id()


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
    since: int | None = declare(MOMENT, None)
    """The moment from which each character's `past` is told, or None for the beginning."""

    has_older: tuple[str, ...] = declare(ListOf(Word("jobs", "log", "answers")), ())
    """The names of the view's lists from which older rows were left out."""

    opening: int = 0
    """The balance of the party's purse at the view's start."""
    milestones: Milestones = field(default_factory=Milestones)
    purses: tuple[PurseSummary, ...] = ()
    """The party's purse and the characters', where they have changed since the view's start."""
    adventures: tuple[Sentence, ...] = ()
    party: tuple[Section, ...] = ()
    """The recap's sections that follow those of the characters."""

    @property
    def context(self) -> Context:
        return Context(self.shift, self.week, calendar=self.calendar, now=self.clock)
