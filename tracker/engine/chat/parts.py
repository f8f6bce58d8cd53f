"""The parts of a line: each name, verb, time, number and marker, wherever it stands."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto


class Role(StrEnum):
    """What a word or phrase of chat may be. The roles from ME on are the markers of chat_words.toml."""

    UNKNOWN = auto()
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
    EVERY = auto()
    REPEAT = auto()
    UNTIL = auto()
    AFTER = auto()
    BEFORE = auto()
    DONE = auto()
    BECAUSE = auto()
    WITH = auto()
    FROM = auto()
    TO = auto()
    FOR = auto()
    ON = auto()
    AT = auto()
    EACH = auto()
    ALL = auto()
    HALF = auto()
    OWN_MONEY = auto()
    PARTY_MONEY = auto()
    GROUP = auto()
    MONEY = auto()
    CREDITS = auto()
    FOR_PAY = auto()
    COURSE = auto()
    ROLLED = auto()
    TOTAL = auto()
    TABLE_TALK = auto()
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
TIMES = (Role.TIME, Role.TIME_A_DAY, Role.ROUTINE, Role.EVERY)
BREAKS = (Role.THEN, Role.AND, Role.PAUSE, Role.STOP)


@dataclass(eq=False)
class Part:
    text: str
    start: int
    end: int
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
