"""Holds up a wish whose own words were all used, where the words around it may turn it round."""

from collections.abc import Iterable, Mapping, Sequence

from tracker.engine.chat.clauses import Clause, Sentence
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import DOUBTS, Part, Role, first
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
        owned = (owners[clause] for clause in sentence if clause in owners)
        wishes = [draft for draft in dict.fromkeys(owned) if draft.stands]
        speaker = sentence[0].message.speaker
        last = last_wishes.get(speaker)
        if last and last not in wishes and may_change(last, sentence, is_a_wish=bool(wishes)):
            last.confirm(f"They go on: {quote(text_of(sentence))}. Does this still stand?")
        is_under_it = heading and heading[0].message is sentence[0].message
        doubts = doubts_in(heading if is_under_it else [], []) + doubts_in(sentence, wishes)
        for wish in wishes:
            others = [part for part in doubts if part not in words_in(wish.clauses)]
            if others:
                wish.confirm(f"{quote(others[0].text)} may be said of this too. Go ahead?")
            last_wishes[speaker] = wish
        if sentence[-1].ends_with == ":":
            heading = sentence


def doubts_in(sentence: Sentence, wishes: Sequence[Draft]) -> list[Part]:
    """A sentence's unused words that may bear on all its wishes: "if", or "I dreamt that…"."""
    verb = wishes[0].verb.part if wishes and wishes[0].main in sentence else None
    return [
        part
        for part in unused_in(sentence)
        if part.has(*DOUBTS, Role.PAST) or amends(part) or (verb and part.start < verb.start)
    ]


def may_change(wish: Draft, sentence: Sentence, *, is_a_wish: bool) -> bool:
    """Whether a later sentence by a wish's speaker may take it back, or put a condition on it."""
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
    return "".join(clause.text for clause in sentence).strip()
