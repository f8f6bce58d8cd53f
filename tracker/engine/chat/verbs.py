"""Finds what a clause asks for: the first verb that has what it needs, such as an item to repair."""

from collections.abc import Collection
from enum import IntEnum, auto
from typing import NamedTuple

from tracker.engine.chat.clauses import Clause
from tracker.engine.chat.parts import (
    DETERMINERS,
    PREPOSITIONS,
    RECORDS,
    SUBJECTS,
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
    """How surely a verb is what the clause asks for. The lowest wins."""

    EXACT = auto()
    SURE = auto()
    NOUN = auto()
    LOOSE = auto()
    LACKING = auto()
    VAGUE = auto()


class Verb(NamedTuple):
    part: Part | None
    """None where the verb is understood, as in "Reactor, 3 days"."""
    meaning: str
    fit: Fit


def person_after(clause: Clause, verb: Part) -> Part | None:
    """The person whom a verb acts on. One who follows "with" is a companion instead."""
    for part in clause.after(verb):
        if part.has(*SUBJECTS) or part.text.lower() in ("her", "his", "them"):
            return part
        if part.has(Role.WITH, Role.FOR, Role.FROM, *RECORDS):
            break
    return None


def has_amount(clause: Clause) -> bool:
    return clause.has(Role.AMOUNT) or (clause.has(Role.NUMBER) and not clause.has(Role.STOCK))


def has_what_it_needs(clause: Clause, verb: Part, meaning: str, wounded: Collection[str]) -> bool:
    after, person = clause.after(verb), person_after(clause, verb)
    following = after[0] if after else None
    is_loose = meaning not in verb.means(Role.VERB)
    is_possessive = len(after) > 1 and after[1].text.lower() == "'s"
    if meaning in ON_AN_ITEM:
        # In "get Pim on the comms" it is Pim who works.
        sends_someone = is_loose and person and person is following and not is_possessive
        return clause.has(Role.ITEM) and not sends_someone
    if meaning == "treat":
        is_wounded = person is not None and not set(person.means(Role.PERSON)).isdisjoint(wounded)
        is_wounded = is_wounded or bool(person and person.has(Role.THEIR) and len(wounded) == 1)
        is_unclear = is_loose or (is_possessive and "repair" in verb.means(Role.VERB))
        return is_wounded or (person is not None and not is_unclear)
    if meaning in TRADES:
        return clause.has(Role.STOCK) and (not is_loose or clause.has(Role.NUMBER, Role.A))
    if meaning in GIFTS:
        has_receiver = bool(first(after, *SUBJECTS, Role.PARTY_MONEY, Role.GROUP, Role.GROUP_NAME))
        if is_loose:
            return has_amount(clause) and has_receiver
        names_its_kind = verb.is_noun and meaning == "lend"
        return (
            has_amount(clause)
            or names_its_kind
            or (meaning == "repay" and has_receiver and not first(after, Role.UNKNOWN))
        )
    if meaning == "study":
        return clause.has(Role.SKILL) or (not is_loose and clause.has(Role.COURSE))
    if meaning == "teach":
        return person is not None and person is following
    if meaning == "help":
        is_open_ended = not first(after, Role.UNKNOWN, Role.ACTIVITY, Role.AT, Role.TIME)
        return bool(person or first(after, Role.ITEM) or is_open_ended)
    if meaning == "make":
        if is_only_a_light_verb(after):
            return False
        names_something = bool(first(after, Role.UNKNOWN, Role.QUOTE, *RECORDS) or after[1:])
        return (
            clause.has(Role.STOCK) if is_loose else names_something and not clause.has(Role.FOR_PAY)
        )
    if meaning == "research" and "study" in verb.means(Role.VERB):
        return bool(following and following.has(Role.THE, Role.IT, Role.ITEM, Role.ON, Role.AT))
    if meaning == "cancel":
        return not has_amount(clause) or clause.has(Role.STOCK)
    return True


def is_only_a_light_verb(after: list[Part]) -> bool:
    """Whether "make" only leads to the real verb: "make repairs to", or "make a stealth check"."""
    words = [part for part in after if not part.has(*DETERMINERS)][:2]
    if len(words) < 2:
        return False
    is_check = words[0].has(Role.SKILL) and words[1].text.lower().startswith(("check", "roll"))
    return is_check or (words[0].has(Role.VERB) and words[1].has(*PREPOSITIONS))


def is_wanted_done(clause: Clause, verb: Part) -> bool:
    """Whether a past form is a wish, as in "get the hull fixed"."""
    return first(clause.before(verb), Role.LOOSE_VERB, Role.INTENT) is not None and not first(
        clause.before(verb), Role.PAST
    )


def verbs_in(clause: Clause, part: Part, wounded: Collection[str]) -> list[Verb]:
    """Each thing that one part could ask for."""
    found = []
    before = clause.before(part)[-2:]
    if part.is_past and not is_wanted_done(clause, part):
        return []
    if len(before) == 2 and before[0].has(Role.WITH) and before[1].has(*SUBJECTS):
        # In "with Bo helping" the verb is Bo's.
        return []
    if before and before[-1].has(Role.SKILL) and part.text.lower().startswith(("check", "roll")):
        return [Verb(part, "attempt", Fit.SURE)]
    for meaning in part.means(Role.VERB):
        if meaning == "cancel" and first(clause.before(part), Role.TIME, Role.VERB):
            continue
        fits = has_what_it_needs(clause, part, meaning, wounded)
        if part.is_typo and not clause.has(*RECORDS, Role.SKILL, Role.PERSON):
            continue
        if fits and not part.is_noun:
            found.append(Verb(part, meaning, Fit.SURE))
        elif fits and meaning not in NEVER_NOUNS:
            found.append(Verb(part, meaning, Fit.NOUN))
        elif meaning in (*GIFTS, *TRADES) and clause.has(Role.TIME):
            found.append(Verb(part, "timing", Fit.VAGUE))
        elif not part.is_noun:
            found.append(Verb(part, meaning, Fit.LACKING))
    if part.is_noun:
        return found
    for meaning in part.means(Role.LOOSE_VERB):
        if has_what_it_needs(clause, part, meaning, wounded):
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
