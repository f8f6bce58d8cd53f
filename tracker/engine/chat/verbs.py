"""Finds what a clause asks for: the first verb that has what it needs, such as an item to repair."""

from collections.abc import Callable, Collection
from enum import IntEnum, auto
from itertools import pairwise, takewhile
from typing import NamedTuple

from tracker.engine.chat.clauses import Clause
from tracker.engine.chat.parts import (
    DETERMINERS,
    PREPOSITIONS,
    RECORDS,
    SUBJECTS,
    TIMES,
    VERBS,
    Part,
    Role,
    first,
)

ON_AN_ITEM = ("repair", "modify", "diagnose", "inspect", "identify", "assess", "disable")
TRADES = ("buy", "sell")
GIFTS = ("give", "lend", "borrow", "repay")
VAGUE = ("work", "attempt", "pastime", "timing")
"""The activities, from the most exact to the least."""
NEVER_NOUNS = ("make", "help", "cancel", "teach", "sell", "lock")


class Fit(IntEnum):
    """How surely a verb is what its clause asks for. The first of these is the surest."""

    EXACT = auto()
    """The name of a task, on a typed line."""
    SURE = auto()
    NOUN = auto()
    """A verb that is used as a noun, as in "do a repair"."""
    LOOSE = auto()
    """A verb such as "do" or "get", or one that is only understood."""
    LACKING = auto()
    """A clear verb without the item, stock or person that it needs."""
    VAGUE = auto()
    """An activity that no task is named for."""


class Verb(NamedTuple):
    part: Part | None
    """None where the verb is understood, as in "Reactor, 3 days"."""
    meaning: str
    fit: Fit


def person_after(clause: Clause, verb: Part) -> Part | None:
    """The person whom a verb acts on. One who follows "with" is a companion instead."""
    objects = takewhile(lambda part: not part.has(Role.WITH), clause.after(verb))
    return next((part for part in objects if part.has(*SUBJECTS) or part.says("him")), None)


def has_amount(clause: Clause) -> bool:
    return clause.has(Role.AMOUNT) or (clause.has(Role.NUMBER) and not clause.has(Role.STOCK))


class VerbInClause:
    """One meaning of a verb, with the words around it that decide whether the meaning fits."""

    def __init__(self, clause: Clause, verb: Part, meaning: str) -> None:
        self.clause, self.verb, self.meaning = clause, verb, meaning
        self.after, self.person = clause.after(verb), person_after(clause, verb)
        self.is_loose = meaning not in verb.means(Role.VERB)
        self.person_comes_next = self.person is not None and self.person is self.after[0]
        self.is_possessive = len(self.after) > 1 and self.after[1].plain == "'s"

    def as_a_verb(self, wounded: Collection[str]) -> Verb | None:
        """The verb with how well it fits its clause, or None if the word can't be meant so."""
        clause, part, meaning = self.clause, self.verb, self.meaning
        if meaning == "cancel" and first(clause.before(part), Role.TIME, Role.VERB):
            return None
        if part.is_typo and not clause.has(*RECORDS, Role.SKILL, Role.PERSON):
            return None
        fits = self.has_what_it_needs(wounded)
        if fits and not part.is_noun:
            return Verb(part, meaning, Fit.SURE)
        if fits and meaning not in NEVER_NOUNS:
            return Verb(part, meaning, Fit.NOUN)
        if meaning in (*GIFTS, *TRADES) and clause.has(Role.TIME):
            return Verb(part, "timing", Fit.VAGUE)
        return None if part.is_noun else Verb(part, meaning, Fit.LACKING)

    def has_what_it_needs(self, wounded: Collection[str]) -> bool:
        """Whether the clause has what this meaning needs, such as stock for a purchase."""
        if self.meaning == "treat":
            return self.has_a_patient(wounded)
        tests: dict[str, Callable[[], bool]] = {
            **dict.fromkeys(ON_AN_ITEM, self.has_an_item),
            **dict.fromkeys(TRADES, self.has_goods),
            **dict.fromkeys(GIFTS, self.has_something_to_give),
            "study": self.has_something_to_study,
            "teach": lambda: self.person_comes_next,
            "help": self.has_someone_to_help,
            "make": self.has_something_to_make,
            "research": self.has_something_to_research,
            "earn": self.is_not_getting_stock,
            "cancel": lambda: self.clause.has(Role.STOCK) or not has_amount(self.clause),
        }
        return self.meaning not in tests or tests[self.meaning]()

    def has_an_item(self) -> bool:
        # In "get Pim on the comms" it is Pim who works.
        sends_someone = self.is_loose and self.person_comes_next and not self.is_possessive
        return self.clause.has(Role.ITEM) and not sends_someone

    def has_something_to_study(self) -> bool:
        return self.clause.has(Role.SKILL) or (self.clause.has(Role.COURSE) and not self.is_loose)

    def has_someone_to_help(self) -> bool:
        names_an_activity = first(self.after, Role.UNKNOWN, Role.ACTIVITY, Role.AT, Role.TIME)
        return bool(self.person or first(self.after, Role.ITEM)) or not names_an_activity

    def is_not_getting_stock(self) -> bool:
        counts_stock = self.clause.has(Role.STOCK) and self.clause.has(Role.NUMBER)
        return not (counts_stock and self.verb.has(Role.LOOSE_VERB))

    def has_something_to_research(self) -> bool:
        """Whether a word that may also mean study is followed by a thing."""
        if "study" in self.verb.means(Role.VERB):
            return first(self.after[:1], Role.THE, Role.IT, Role.ITEM, Role.ON, Role.AT) is not None
        return True

    def has_goods(self) -> bool:
        """Whether the clause has stock, or else fetches something: "picks up a crowbar"."""
        clause, is_counted = self.clause, self.clause.has(Role.NUMBER, Role.A)
        names_goods = first(self.after[:1], Role.NUMBER, Role.A) and first(self.after, Role.UNKNOWN)
        fetches = self.verb.says("fetch") and not clause.has(Role.ITEM, Role.SKILL, *TIMES)
        is_listed = clause.has(Role.STOCK) and (is_counted or not self.is_loose)
        return is_listed or bool(fetches and names_goods)

    def has_a_patient(self, wounded: Collection[str]) -> bool:
        person = self.person
        if person is None:
            return False
        if any(name in wounded for name in person.means(Role.PERSON)):
            return True
        # "Fix Juno's drone" is a treatment only if Juno is wounded.
        may_be_a_repair = self.is_possessive and "repair" in self.verb.means(Role.VERB)
        names_a_wound = any(part.says("wounds") for part in self.after)
        return names_a_wound or not (self.is_loose or may_be_a_repair)

    def has_something_to_give(self) -> bool:
        receiver = first(self.after, *SUBJECTS, Role.PARTY_MONEY, Role.GROUP, Role.GROUP_NAME)
        if has_amount(self.clause):
            return receiver is not None or not self.is_loose
        return self.meaning == "lend" and self.verb.is_noun

    def has_something_to_make(self) -> bool:
        if leads_to_another_verb(self.after):
            return False
        if self.is_loose:
            return self.clause.has(Role.STOCK)
        names_something = len(self.after) > 1 or first(
            self.after, Role.UNKNOWN, Role.QUOTE, *RECORDS
        )
        return bool(names_something) and not self.clause.has(Role.FOR_PAY)


def leads_to_another_verb(after: list[Part]) -> bool:
    """Whether "make" only leads to the real verb: "make repairs to", or "make a stealth check"."""
    words = [part for part in after if not part.has(*DETERMINERS)][:2]
    if len(words) < 2:
        return False
    is_check = words[0].has(Role.SKILL) and words[1].says("check")
    return is_check or (words[0].has(Role.VERB) and words[1].has(*PREPOSITIONS))


def is_wanted_done(clause: Clause, verb: Part) -> bool:
    """Whether a verb in its past form is a wish, as in "get the hull fixed"."""
    before = clause.before(verb)
    describes_a_thing = first(clause.after(verb)[:1], Role.UNKNOWN, *RECORDS)
    is_wanted = first(before, Role.LOOSE_VERB, Role.INTENT) is not None
    return is_wanted and not (first(before, Role.PAST) or describes_a_thing)


def past_deed(clause: Clause) -> Part | None:
    """The verb in "I bought 3 flares", which is read as if it were still to be done."""
    parts = [part for part in clause.parts if not part.has(Role.FILLER)]
    deeds = (part for who, part in pairwise(parts) if who.has(*SUBJECTS) and part.is_past)
    return next((part for part in deeds if part.has(*VERBS)), None)


def verbs_in(clause: Clause, part: Part, wounded: Collection[str]) -> list[Verb]:
    """Each thing that one part could ask for."""
    found = []
    before = clause.before(part)[-2:]
    if part.is_past and not (is_wanted_done(clause, part) or part is past_deed(clause)):
        return []
    if len(before) == 2 and before[0].has(Role.WITH) and before[1].has(*SUBJECTS):
        # In "with Bo helping" the verb is Bo's.
        return []
    if before and before[-1].has(Role.SKILL) and part.says("check"):
        return [Verb(part, "attempt", Fit.SURE)]
    for meaning in part.means(Role.VERB):
        if verb := VerbInClause(clause, part, meaning).as_a_verb(wounded):
            found.append(verb)
    if part.is_noun:
        return found
    for meaning in part.means(Role.LOOSE_VERB):
        if VerbInClause(clause, part, meaning).has_what_it_needs(wounded):
            found.append(Verb(part, meaning, Fit.LOOSE))
    activities = [Verb(part, meaning, Fit.VAGUE) for meaning in part.means(Role.ACTIVITY)]
    if activities:
        # "Help at the clinic" is an activity, and not help that lacks its person.
        found = [verb for verb in found if verb.fit is not Fit.LACKING]
    return found + activities


def verb_of(clause: Clause, wounded: Collection[str]) -> Verb | None:
    found = [verb for part in clause.parts for verb in verbs_in(clause, part, wounded)]
    best = min(found, key=rank, default=None)
    if (best is None or best.fit >= Fit.LACKING) and clause.has(Role.FOR_PAY):
        return Verb(best.part if best else None, "earn", Fit.LOOSE)
    return best


def rank(verb: Verb) -> tuple[int, int]:
    return verb.fit, VAGUE.index(verb.meaning) if verb.fit is Fit.VAGUE else 0
