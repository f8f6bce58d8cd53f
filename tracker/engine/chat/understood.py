"""Fills in what a clause leaves to be understood: its verb, or what "it" stands for."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise, takewhile

from tracker.engine.chat.clauses import Clause
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import RECORDS, SUBJECTS, VERBS, Part, Role, first, having
from tracker.engine.chat.verbs import (
    GIFTS,
    ON_AN_ITEM,
    TRADES,
    Fit,
    Verb,
    has_amount,
    rank,
    verb_of,
)
from tracker.engine.chat.vocabulary import Known
from tracker.engine.values.names import keyword

OBJECTS = {
    **dict.fromkeys(ON_AN_ITEM, Role.ITEM),
    **dict.fromkeys((*TRADES, "make"), Role.STOCK),
    **dict.fromkeys((*GIFTS, "treat"), Role.PERSON),
    "study": Role.SKILL,
}
"""What a clause must name to go on with the verb before it, as in "fix the hull, then the comms"."""


def typed_verb(clause: Clause, known: Known) -> Verb | None:
    """The name of a task or a skill that follows the worker, as in "Bo other Repair shop 2h"."""
    if len(clause.parts) < 2 or not clause.parts[0].has(Role.PERSON):
        return None
    name, verb = clause.parts[0].value(Role.PERSON), clause.parts[1]
    for task in known.tasks_of[name]:
        for count, last in enumerate(clause.parts[1 : task.count("_") + 2], 1):
            typed = clause.line.text[verb.start : last.end]
            if keyword(typed) in spellings(task):
                for part in clause.parts[1 : count + 1]:
                    part.use = "task"
                clause.parts[1 : count + 1] = [Part(typed, verb.start, last.end, use="task")]
                return Verb(clause.parts[1], task, Fit.EXACT)
    worker = next(each for each in known.crew if each.name == name)
    if verb.has(Role.SKILL) and not verb.is_vague and verb.value(Role.SKILL) in worker.skills:
        return Verb(verb, "check", Fit.EXACT)
    return None


def spellings(task: str) -> set[str]:
    """The ways to type a task's name: `arm_bomb` as `arms_bomb` too, and `modify` as `modifies`."""
    verb, joint, rest = task.partition("_")
    forms = (verb, f"{verb}s", f"{verb}es", f"{verb.removesuffix('y')}ies")
    return {f"{task}s", *(form + joint + rest for form in forms)}


def lacks_its_object(clause: Clause, verb: Verb | None, *, is_topic_near: bool) -> bool:
    """Whether a verb is about the last thing named, as in "buy six" or "the boiler. patch its seams"."""
    if verb is None or verb.part is None or clause.ends_with == ":":
        return False
    objects = takewhile(lambda part: not part.has(Role.FOR), clause.after(verb.part))
    is_bare = not first(objects, Role.UNKNOWN, *VERBS)
    return is_bare if verb.meaning in TRADES else is_topic_near and verb.meaning in ON_AN_ITEM


def verb_on_topic(
    clause: Clause, verb: Verb | None, topic: Part, wounded: Collection[str], *, is_near: bool
) -> Verb | None:
    """The verb of "fix it" or "buy six", read as about the thing last named, which joins the clause.

    The topic `is_near` if this message named it, and has no other wish about it.
    """
    if clause.has(*RECORDS) or (verb and (verb.fit < Fit.LACKING or verb.meaning == "make")):
        return None
    parts = list(clause.parts)
    pronoun = first(parts, Role.IT)
    if pronoun and not first(clause.after(pronoun)[:1], Role.UNKNOWN, Role.BE, Role.INTENT):
        at = parts.index(pronoun)
        parts.remove(pronoun)
    elif lacks_its_object(clause, verb, is_topic_near=is_near):
        pronoun, at = parts[-1], len(parts)
    else:
        return None
    roles = {role: topic.roles[role] for role in RECORDS if topic.has(role)}
    parts.insert(at, Part(pronoun.text, pronoun.start, pronoun.end, roles=roles | {Role.IT: []}))
    found = verb_of(replace(clause, parts=parts), wounded)
    is_on_it = first(parts[at - 1 : at], Role.ON) and first(parts[:at], *SUBJECTS)
    if found is None and is_on_it and topic.has(Role.ITEM) and not clause.unknown:
        clause.parts = parts
        return Verb(None, "repair", Fit.LOOSE)
    if found is None or found.fit > Fit.LOOSE or found.part not in parts[:at]:
        return None
    clause.parts = parts
    return found


def verb_carried_on(clause: Clause, before: Verb, *, is_in_a_list: bool) -> Verb | None:
    """The earlier verb, if a clause only names another thing for it: "fix the hull, then the comms"."""
    role = OBJECTS.get(before.meaning)
    if role is Role.ITEM and first(clause.parts[:1], Role.TIME) and clause.has(Role.ON):
        # "Then 2 days on the hull" is a repair, whatever came before it.
        return None
    if says_what_is_used(clause):
        return None
    is_only_a_person = not (clause.unknown or clause.has(*RECORDS))
    if role and clause.has(role) and (role is not Role.PERSON or is_only_a_person):
        lacks_an_amount = before.meaning in GIFTS and not has_amount(clause)
        return None if lacks_an_amount else Verb(None, before.meaning, Fit.LOOSE)
    names_goods = first(clause.parts[:1], Role.NUMBER, Role.A) and clause.unknown
    if before.meaning in TRADES and is_in_a_list and names_goods:
        return Verb(None, before.meaning, Fit.LACKING)
    return None


def says_what_is_used(clause: Clause) -> bool:
    """Whether a clause is like "uses 5 spare parts" or "with 5 spare parts"."""
    stock = first(clause.parts, Role.STOCK)
    return stock is not None and first(clause.before(stock), Role.USES, Role.WITH) is not None


def likeliest_verb(clauses: list[Clause], wounded: Collection[str]) -> tuple[Clause, Verb | None]:
    """The clause with the surest verb, and that verb. With no verb, it is the longest clause."""
    longest_first = sorted(clauses, key=lambda clause: -len(clause.parts))
    found = [
        (clause, verb)
        for clause in longest_first
        for verb in (verb_of(clause, wounded), usual_verb(clause, None, wounded))
        if verb and verb.meaning != "cancel"
    ]
    return min(found, key=lambda each: rank(each[1]), default=(longest_first[0], None))


def usual_verb(clause: Clause, last: Draft | None, wounded: Collection[str]) -> Verb | None:
    """What a name alone asks for: an item is to be repaired, and a skill means a check in it."""
    skill, is_counted = first(clause.parts, Role.SKILL), clause.has(Role.NUMBER, Role.A)
    if clause.has(Role.STOCK) and is_counted and not clause.has(Role.TIME):
        return Verb(None, "buy", Fit.LACKING)
    if has_amount(clause) and clause.has(Role.TO) and clause.has(Role.PARTY_MONEY, Role.PERSON):
        return Verb(None, "give", Fit.LOOSE)
    if names_an_item(clause, skill):
        return Verb(None, "repair", Fit.LOOSE)
    if spends_time_on_the_wounded(clause, wounded):
        return Verb(None, "treat", Fit.LOOSE)
    if skill and clause.has(Role.COURSE):
        return Verb(None, "study", Fit.LOOSE)
    if skill and not (last and last.is_vague and not clause.follows_then):
        return Verb(None, "attempt", Fit.VAGUE)
    return None


def names_an_item(clause: Clause, skill: Part | None) -> bool:
    """Whether a clause names an item, by more than a skill's name or a lone shortened word."""
    items = (part for part in having(clause.parts, Role.ITEM) if part is not skill or part.is_vague)
    return any(not part.is_shortened or len(clause.parts) > 1 for part in items)


def spends_time_on_the_wounded(clause: Clause, wounded: Collection[str]) -> bool:
    """Whether a clause is like "two days on Pia", where Pia is laid up."""
    patient = next((after for word, after in pairwise(clause.parts) if word.has(Role.ON)), None)
    if patient is None or not clause.has(Role.TIME):
        return False
    return not set(patient.means(Role.PERSON)).isdisjoint(wounded)
