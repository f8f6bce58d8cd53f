"""Characters and their skills."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model.common import (
    GM_NOTE_HELP,
    NOTE_HELP,
    PURSE,
    SECRET_HELP,
    Status,
)
from tracker.engine.values.clock import (
    MOMENT,
    MOMENT_AHEAD,
    SHIFT,
    Context,
    Shift,
)
from tracker.engine.values.fields import (
    COUNT,
    FLAG,
    ID,
    NAME,
    NAMES,
    NOTE,
    SIGNED,
    SIGNED_CREDITS,
    TOOLS,
    WORD,
    Choice,
    Integer,
    ListOf,
    Nested,
    TableOf,
    Word,
    declare,
    read,
)
from tracker.engine.values.names import keyword


@dataclass
class D100Skill:
    rating: int = declare(COUNT, help="The base Rating.")
    trained: bool | None = declare(FLAG, None, "Formal training lifts the self-taught cap.")
    specialities: dict[str, int] = declare(
        TableOf(NAME, COUNT), {}, "Each with its Rating: engines=55."
    )
    specifics: dict[str, int] = declare(TableOf(NAME, COUNT), {}, "Each with its points: pumps=4.")
    xp: int = declare(COUNT, 0, "Experience, to spend on points. Only GMs see it.")

    sides: ClassVar[int] = 100
    score_key: ClassVar[str] = "rating"

    @property
    def score(self) -> int:
        return self.rating

    @property
    def score_text(self) -> str:
        return str(self.rating)

    @property
    def is_self_taught(self) -> bool:
        return not self.trained

    @property
    def focuses(self) -> list[str]:
        """The names of the Specialities and the Specifics."""
        return list(self.specialities | self.specifics)


@dataclass
class D20Skill:
    bonus: int = declare(SIGNED, help="The whole bonus to the d20.")
    ranks: int = declare(COUNT, 0, "Ranks limit the level that can be crafted.")

    sides: ClassVar[int] = 20
    score_key: ClassVar[str] = "bonus"
    is_self_taught: ClassVar[bool] = False
    xp: ClassVar[int] = 0

    @property
    def score(self) -> int:
        return self.bonus

    @property
    def score_text(self) -> str:
        return f"{self.bonus:+}"

    @property
    def focuses(self) -> list[str]:
        return []


Skill = D100Skill | D20Skill
SKILL_TYPES: dict[int, type[Skill]] = {100: D100Skill, 20: D20Skill}


class AnySkill(Nested):
    def read(self, raw: Any, context: Context) -> Any:
        if not isinstance(raw, dict):
            raise Refusal(
                f"{quote(raw)} is not a skill. Write {{ rating = 40 }} or {{ bonus = 5 }}."
            )
        is_d20 = {"bonus", "ranks"} & set(map(keyword, raw))
        return read(D20Skill if is_d20 else D100Skill, raw, context)


@dataclass(frozen=True)
class Absence:
    until: int = declare(MOMENT)
    reason: str = declare(NAME, "")


@dataclass
class Character:
    name: str = declare(NAME, help="A name that no other character has.")
    player: str = declare(NAME, "", "Who plays them.")
    aliases: tuple[str, ...] = declare(
        NAMES, (), "Their player's chat handles, and their nicknames."
    )
    credits: int = declare(SIGNED_CREDITS, 0, "In their own purse.")
    tech_level: int | None = declare(COUNT, None, "Mechanics is harder on a job above it.")
    education: int = declare(SIGNED, 0, "Added to Mechanics rolls.")
    tools: tuple[str, ...] = declare(TOOLS, (), "Their own tools, separated by commas.")
    shift: Shift | None = declare(SHIFT, None, "Working hours, if not the campaign's: 22:00-06:00.")
    dice: str = declare(
        Word("auto", "ask"), "", "ask stops for their real dice. By default the campaign's."
    )
    away: int | None = declare(MOMENT_AHEAD, None, "Does nothing until then: day 5 08:00, or 2w.")
    away_for: str = declare(NAME, "", "Why they are away, such as burns. Players may read this.")
    note: str = declare(NOTE, "", NOTE_HELP)
    gm_note: str = declare(NOTE, "", GM_NOTE_HELP)
    secret: bool = declare(FLAG, False, SECRET_HELP)
    retired: bool = declare(FLAG, False)
    id: int = declare(ID, 0)
    status: Status = declare(Choice(Status, Status.ACTIVE, Status.REMOVED), Status.ACTIVE)
    treated: bool = declare(FLAG, False)
    """Whether a treatment has already shortened the character's current absence."""
    past_absences: tuple[Absence, ...] = declare(ListOf(Nested(Absence)), ())
    """The latest absences that had ended when another was entered, for the recap."""
    stalled: tuple[int, ...] = declare(ListOf(ID), ())
    """The ids of the designs that this character must research before trying them again."""
    skills: dict[str, Skill] = declare(TableOf(WORD, AnySkill(D100Skill)), {})
    place: int = 0
    """The character's position in the crew list."""

    @property
    def has_a_player(self) -> bool:
        """Whether someone plays the character. A crew sheet may say "NPC" where nobody does."""
        return not self.is_npc and self.player.casefold() not in ("", "none")

    @property
    def is_npc(self) -> bool:
        """Whether the GM plays the character, so that players don't see their sheet."""
        return self.player.casefold() in ("npc", "gm", "dm")

    def is_away(self, now: int) -> bool:
        return (self.away or 0) > now


@dataclass(frozen=True)
class Debt:
    """What one purse owes another. Two purses have at most one public debt and one secret one."""

    who: int = declare(PURSE, help="Who owes it.")
    to: int = declare(PURSE, help="Whom it is owed to.")
    credits: int = declare(Integer(1, credits=True), help="How much is owed.")
    secret: bool = declare(FLAG, False, SECRET_HELP)
