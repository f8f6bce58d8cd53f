"""Holds up a wish whose own words were all used, where the words around it may turn it round."""

from collections.abc import Iterable, Mapping, Sequence

from tracker.engine.chat.clauses import Clause, Sentence
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import DOUBTS, RECORDS, Part, Role, first
from tracker.engine.chat.unused import amends, unused_in, words_in
from tracker.engine.english import quote

MOST_WORDS_IN_A_RETORT = 2


def share_doubts(sentences: Iterable[Sentence], owners: Mapping[Clause, Draft]) -> None:
    """Ask about each wish that the unused words beside it may be about too.

    Those are an "if" or a "not" in its sentence or in its heading, and what its speaker says next.
    """
    last_wishes: dict[str, Draft] = {}
    heading: Sentence = []
    for sentence in sentences:
        owned = [owners[clause] for clause in sentence if clause in owners]
        wishes = [draft for draft in dict.fromkeys(owned) if draft.stands]
        speaker = sentence[0].message.speaker
        last = last_wishes.get(speaker)
        if last and last not in wishes and may_change(last, sentence, is_a_wish=bool(wishes)):
            last.confirm(f"They go on: {quote(text_of(sentence))}. Does this still stand?")
        is_under_it = heading and heading[0].message is sentence[0].message
        asked_for = [draft for draft in owned if draft.stands or draft.settled]
        doubts = doubts_in(heading if is_under_it else [], []) + doubts_in(sentence, asked_for)
        for wish in wishes:
            others = (clause for clause, part in doubts if may_bear_on(wish, clause, part))
            if other := next(others, None):
                wish.confirm(f"They also say: {quote(text_of([other]))}. Does this still stand?")
            last_wishes[speaker] = wish
        if sentence[-1].ends_with == ":":
            heading = sentence


def doubts_in(sentence: Sentence, wishes: Sequence[Draft]) -> list[tuple[Clause, Part]]:
    """A sentence's unused words that may bear on all its wishes: "if", or "I dreamt that…".

    Each comes with its clause.
    """
    verb = wishes[0].verb.part if wishes and wishes[0].main in sentence else None
    return [
        (clause, part)
        for clause in sentence
        for part in unused_in([clause])
        if part.has(*DOUBTS, Role.PAST) or amends(part) or (verb and part.start < verb.start)
    ]


def may_bear_on(wish: Draft, clause: Clause, doubt: Part) -> bool:
    """Whether a doubt is outside a wish, and isn't in an "until" that only ends the wish before it."""
    untils = (aside for aside in clause.asides if aside.opener.has(Role.UNTIL))
    is_in_an_until = any(doubt in aside.every for aside in untils)
    is_over = is_in_an_until and wish.main.follows_then and clause.position < wish.main.position
    return not is_over and doubt not in words_in(wish.clauses)


def is_about_someone_else(wish: Draft, sentence: Sentence) -> bool:
    """Whether a sentence's subject is a character who has no part in a wish, nor takes it over."""
    start, said = sentence[0], words_in(wish.clauses)
    subject = next((part for part in start.parts if not part.has(Role.FILLER)), None)
    if subject is None or not subject.has(Role.PERSON):
        return False
    named = {*wish.people, *names_in(said)}
    parts = words_in(sentence)
    points_back = start.has(Role.IT, Role.ME) or any(part.says("him") for part in start.parts)
    is_a_change = first(parts, Role.AMEND, Role.INSTEAD, Role.IF) is not None
    return named.isdisjoint(names_in(parts)) and not (points_back or is_a_change)


def names_in(parts: Iterable[Part]) -> set[str]:
    return {name for part in parts for role in (Role.PERSON, *RECORDS) for name in part.means(role)}


def may_change(wish: Draft, sentence: Sentence, *, is_a_wish: bool) -> bool:
    """Whether a later sentence by a wish's speaker may take it back, or put a condition on it."""
    if is_about_someone_else(wish, sentence):
        return False
    unused, start = unused_in(sentence), sentence[0]
    is_near = start.message is wish.message and not is_a_wish
    is_denied = first(unused, *DOUBTS, Role.PAST) or any(part.says("denials") for part in unused)
    is_a_condition = first(unused[:1], Role.IF) is not None and not is_a_wish
    is_brief = len(start.parts) <= MOST_WORDS_IN_A_RETORT and len(sentence) == 1
    is_a_retort = start.line is wish.main.line and (is_brief or first(start.parts[:1], Role.IT))
    is_turned = is_near and bool(is_denied or (is_a_retort and unused))
    says_more = any(map(amends, unused)) or is_a_condition or is_turned
    return bool(start.message.speaker) and says_more


def text_of(sentence: Sentence) -> str:
    return "".join(clause.text for clause in sentence).strip(" ,")
