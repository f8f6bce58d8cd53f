"""The parts of a line: each name, verb, time, number and marker, wherever it stands."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from tracker.engine.chat.words import word_list


class Role(StrEnum):
    """What a word or phrase of chat may be. The roles from ME on are the markers of chat_words.toml."""

    UNKNOWN = auto()
    PASSED_OVER = auto()
    """Text that isn't read as part of a clause, such as a link or a character's speech."""
    QUOTE = auto()
    PERSON = auto()
    ITEM = auto()
    STOCK = auto()
    SKILL = auto()
    GROUP_NAME = auto()
    VERB = auto()
    LOOSE_VERB = auto()
    ACTIVITY = auto()
    TIME = auto()
    TIME_A_DAY = auto()
    NUMBER = auto()
    AMOUNT = auto()
    RATE = auto()
    """Credits for each unit of time, as in "30 a day"."""
    ROLLS = auto()

    ME = auto()
    MY = auto()
    THEY = auto()
    THEIR = auto()
    WE = auto()
    YOU = auto()
    IT = auto()
    THE = auto()
    A = auto()
    INTENT = auto()
    BE = auto()
    PAST = auto()
    QUESTION = auto()
    NOT = auto()
    NO = auto()
    IF = auto()
    OR = auto()
    UNSURE = auto()
    AMEND = auto()
    INSTEAD = auto()
    FIRST = auto()
    ROUTINE = auto()
    REST_OF_THE_WEEK = auto()
    REST_OF_THE_MONTH = auto()
    EVERY = auto()
    REPEAT = auto()
    UNTIL = auto()
    AFTER = auto()
    BEFORE = auto()
    DONE = auto()
    BECAUSE = auto()
    WITH = auto()
    USES = auto()
    COSTS = auto()
    FROM = auto()
    TO = auto()
    FOR = auto()
    ON = auto()
    AT = auto()
    EACH = auto()
    OWED = auto()
    ALL = auto()
    HALF = auto()
    OWN_MONEY = auto()
    PARTY_MONEY = auto()
    GROUP = auto()
    MONEY = auto()
    CREDITS = auto()
    OTHER_MONEY = auto()
    FOR_PAY = auto()
    COURSE = auto()
    ROLLED = auto()
    TOTAL = auto()
    TABLE_TALK = auto()
    SECRET = auto()
    GM = auto()
    THEN = auto()
    AND = auto()
    PAUSE = auto()
    STOP = auto()
    FILLER = auto()


RECORDS = (Role.ITEM, Role.STOCK)
VERBS = (Role.VERB, Role.LOOSE_VERB, Role.ACTIVITY)
SUBJECTS = (Role.PERSON, Role.ME, Role.THEY)
DETERMINERS = (Role.THE, Role.A, Role.MY, Role.THEIR)
PREPOSITIONS = (Role.WITH, Role.FROM, Role.TO, Role.FOR, Role.ON, Role.AT)
ROUTINES = (Role.ROUTINE, Role.REST_OF_THE_WEEK, Role.REST_OF_THE_MONTH)
TIMES = (Role.TIME, Role.TIME_A_DAY, Role.EVERY, *ROUTINES)
FIGURES = (Role.TIME, Role.TIME_A_DAY, Role.NUMBER, Role.AMOUNT, Role.RATE, Role.ROLLS)
DOUBTS = (Role.NOT, Role.IF, Role.OR, Role.UNSURE)
BREAKS = (Role.THEN, Role.AND, Role.PAUSE, Role.STOP)


@dataclass(eq=False)
class Part:
    text: str
    start: int
    end: int
    plain: str = ""
    """The words in lower case and with typos corrected, with a space between each two."""
    roles: dict[Role, list[str]] = field(default_factory=dict)
    """Each role that the words can have, with what they mean in it: "fuel" may be several things."""
    is_typo: bool = False
    is_vague: bool = False
    """Whether the part is a rough number, or only one word of a longer name."""
    is_shortened: bool = False
    """Whether the part is only the start or the end of a word in a name: "cams" for cameras."""
    is_past: bool = False
    is_noun: bool = False
    """Whether the part follows an article, so that a verb is likely a noun: "a repair drone"."""
    is_private: bool = False
    """Whether the part is in brackets or is said to the GM, so that players must not get it."""
    head: "Part | None" = None
    """The start of the phrase that this part ends: "give" for "a hand" in "give Bo a hand"."""
    use: str = ""
    """What the part was taken for, once it has been used."""

    def says(self, tag: str) -> bool:
        """Whether the words are in one of the lists under `tags` in the reader's data."""
        return self.plain in word_list(tag)

    @property
    def taken_for(self) -> str:
        """The part's use, or "filler". It is blank if the part may mean something that was missed."""
        if self.head:
            return self.head.taken_for
        if self.is_vague and self.has(Role.NUMBER, Role.AMOUNT):
            # A number such as "a few" or "2-3" gives only a guess.
            return ""
        is_filler = not (word_list("fillers").isdisjoint(self.roles) or self.says("doubtful"))
        return self.use or ("filler" if is_filler else "")

    def has(self, *roles: Role) -> bool:
        return not self.roles.keys().isdisjoint(roles)

    def means(self, role: Role) -> list[str]:
        return self.roles.get(role, [])

    @property
    def figure(self) -> str:
        """The number in a part that is an amount of credits or a bare number."""
        return self.value(Role.AMOUNT if self.has(Role.AMOUNT) else Role.NUMBER)

    def value(self, role: Role) -> str:
        return self.roles[role][0]


def having(parts: Iterable[Part], *roles: Role) -> list[Part]:
    return [part for part in parts if part.has(*roles)]


def first(parts: Iterable[Part], *roles: Role) -> Part | None:
    return next((part for part in parts if part.has(*roles)), None)
