"""Splits the parts of a line into sentences, and each sentence into clauses."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from tracker.engine.chat.messages import ChatLine, Message
from tracker.engine.chat.parts import (
    BREAKS,
    DETERMINERS,
    RECORDS,
    SUBJECTS,
    VERBS,
    Part,
    Role,
    first,
    having,
)

ASIDES = (Role.IF, Role.UNTIL, Role.AFTER, Role.BEFORE, Role.BECAUSE)
CONTENT = (
    *RECORDS,
    Role.VERB,
    Role.SKILL,
    Role.TIME,
    Role.NUMBER,
    Role.AMOUNT,
    Role.OWN_MONEY,
    Role.PARTY_MONEY,
)

WITH_A_LONE_TIME = (Role.TIME, Role.FILLER, Role.FOR, Role.AT, Role.NUMBER, Role.AMOUNT, Role.RATE)
CLOSING_MARKS = re.compile(r"[ ,.!?;:…)\]/–—-]+(?!>)")
MOST_PARTS_IN_A_CLAUSE = 60
"""A longer run of words with no punctuation is split, which keeps reading time in line with length."""


class Aside(NamedTuple):
    """The words that follow "if", "until", "once", "before" or "because"."""

    opener: Part
    parts: list[Part]
    text: str

    @property
    def every(self) -> list[Part]:
        return [self.opener, *self.parts]


@dataclass(eq=False)
class Clause:
    """A stretch of a line. A line's clauses cover it, and each ends up in one row of the review."""

    message: Message
    line: ChatLine
    start: int = 0
    end: int = 0
    parts: list[Part] = field(default_factory=list)
    """The parts that are read as the clause, which leaves out its asides and its punctuation."""
    every: list[Part] = field(default_factory=list)
    """All the parts in the stretch."""
    asides: list[Aside] = field(default_factory=list)
    follows_and: bool = False
    follows_then: bool = False
    ends_with: str = ""
    """The mark or the word that ends the clause."""
    changes_a_wish: bool = False
    """Whether the clause has amended or withdrawn a wish, or cancels a job."""

    def has(self, *roles: Role) -> bool:
        return first(self.parts, *roles) is not None

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    @property
    def position(self) -> tuple[int, int]:
        return self.line.number, self.start

    @property
    def unknown(self) -> list[Part]:
        return having(self.parts, Role.UNKNOWN)

    @property
    def ends_its_line(self) -> bool:
        return self.end == len(self.line.text)

    def before(self, part: Part) -> list[Part]:
        return self.parts[: self.parts.index(part)]

    def after(self, part: Part) -> list[Part]:
        return self.parts[self.parts.index(part) + 1 :]


Sentence = list[Clause]


def sentences_of(message: Message, line: ChatLine, every: Sequence[Part]) -> list[Sentence]:
    """A line's sentences. There is one even if the line has nothing to read."""
    parts = [part for part in every if not part.has(Role.PASSED_OVER)]
    sentences = split_at_breaks(message, line, parts) or [[Clause(message, line)]]
    for clause in chain(*sentences):
        take_out_asides(clause)
    sentences = with_times_joined(sentences)
    cover(line, list(chain(*sentences)), every)
    return sentences


def split_at_breaks(message: Message, line: ChatLine, parts: Sequence[Part]) -> list[Sentence]:
    sentences: list[Sentence] = [[]]
    clause = Clause(message, line)
    for at, part in enumerate(parts):
        ahead = parts[at + 1 : at + 6]
        is_break = part.has(*BREAKS) and not joins_people(clause.parts, part, ahead)
        if clause.parts and (is_break or starts_a_clause(clause.parts, part, ahead[:1])):
            clause.ends_with = part.text if is_break else ""
            sentences[-1].append(clause)
            clause = Clause(message, line, part.start)
        if not is_break:
            clause.parts.append(part)
        elif part.has(Role.STOP) and sentences[-1]:
            sentences[-1][-1].ends_with += part.text
            sentences.append([])
        clause.follows_and |= is_break and part.has(Role.AND)
        clause.follows_then |= part.has(Role.THEN)
    if clause.parts:
        sentences[-1].append(clause)
    return [sentence for sentence in sentences if sentence]


def cover(line: ChatLine, clauses: Sequence[Clause], every: Sequence[Part]) -> None:
    """Share out a whole line among its clauses. Punctuation goes with the clause that it ends."""
    starts = [0]
    for clause in clauses[1:]:
        closing = CLOSING_MARKS.match(line.text, clause.start)
        starts.append(closing.end() if closing else clause.start)
    for clause, start, end in zip(clauses, starts, [*starts[1:], len(line.text)], strict=True):
        clause.start, clause.end = start, end
    for part in every:
        clauses[bisect_right(starts, part.start) - 1].every.append(part)


def with_times_joined(sentences: list[Sentence]) -> list[Sentence]:
    """Join a lone time to a clause with no sure verb, so that "I'll polish it, 3 hours" is a wish."""
    joined: list[Sentence] = []
    last = None
    for sentence in sentences:
        joined.append([])
        for clause in sentence:
            if last and is_a_lone_time(clause) and lacks_only_a_time(last):
                last.parts += clause.parts
                last.ends_with = clause.ends_with
            else:
                joined[-1].append(last := clause)
    return [sentence for sentence in joined if sentence]


def is_a_lone_time(clause: Clause) -> bool:
    stands_alone = not (clause.follows_then or clause.follows_and or clause.asides)
    has_nothing_else = all(part.has(*WITH_A_LONE_TIME) for part in clause.parts)
    return clause.has(Role.TIME) and stands_alone and has_nothing_else


def lacks_only_a_time(clause: Clause) -> bool:
    is_an_activity = clause.has(Role.ACTIVITY, Role.COURSE) or (
        bool(clause.unknown) and clause.has(Role.INTENT)
    )
    return is_an_activity and not clause.has(
        *RECORDS, Role.VERB, Role.TIME, Role.NUMBER, Role.AMOUNT
    )


def joins_people(before: Sequence[Part], joint: Part, after: Sequence[Part]) -> bool:
    """Whether an "and" or a comma is within a list of people, who then do one thing together."""
    if not (before and after and before[-1].has(*SUBJECTS) and after[0].has(*SUBJECTS)):
        return False
    is_comma = joint.text == ","
    if not (is_comma or joint.has(Role.AND)):
        return False
    if first(before, Role.WITH, *CONTENT):
        return len(after) == 1 or after[1].has(*BREAKS, Role.TIME, Role.FOR, Role.FILLER)
    return not is_comma or (len(after) > 1 and after[1].has(Role.AND))


def starts_a_clause(before: Sequence[Part], part: Part, after: Sequence[Part]) -> bool:
    """Whether a new clause starts with no mark before it, as it often does in chat."""
    if len(before) >= MOST_PARTS_IN_A_CLAUSE:
        return True
    if first(before, *ASIDES) or before[-1].has(*SUBJECTS, *BREAKS, Role.INTENT, Role.QUESTION):
        return False
    opens_a_spoiler = part.has(Role.SECRET) and not part.text[0].isalpha()
    if opens_a_spoiler or part.has(Role.NOT, Role.AMEND):
        return first(before, *CONTENT) is not None
    if first(before, Role.NOT) and not first(before, *CONTENT):
        return False
    says_will = part.has(Role.PERSON) and first(after, Role.INTENT) is not None
    if says_will or part.says("starts_a_statement"):
        return first(before, *RECORDS, Role.SKILL, Role.PAST, Role.BE) is not None
    return False


def take_out_asides(clause: Clause) -> None:
    parts, kept, at = clause.parts, [], 0
    while at < len(parts):
        if not parts[at].has(*ASIDES):
            kept.append(parts[at])
            at += 1
            continue
        end = end_of_aside(parts, at, is_leading=not first(kept, *CONTENT, *VERBS))
        text = clause.line.text[parts[at].start : parts[end - 1].end]
        clause.asides.append(Aside(parts[at], parts[at + 1 : end], text))
        at = end
    clause.parts = kept


def end_of_aside(parts: Sequence[Part], opener: int, *, is_leading: bool) -> int:
    """The index at which an "if", "until" or "once" phrase ends and the main clause goes on."""
    verb_at = None
    for at in range(opener + 2, len(parts)):
        if starts_another_phrase(parts, at):
            return verb_at or at
        if not is_leading or (parts[opener].has(Role.BECAUSE) and not may_be_the_worker(parts, at)):
            continue
        if follows_done(parts, at):
            return verb_at or at
        # A name after a verb is that verb's object.
        if is_a_subject(parts, at) and not (verb_at and parts[at].has(Role.PERSON)):
            return at
        if verb_at is None and is_a_verb_with_no_subject(parts, at):
            verb_at = at
    return verb_at or len(parts)


def starts_another_phrase(parts: Sequence[Part], at: int) -> bool:
    """Whether a part opens another aside, or is the job's time: "once it's done 2 days"."""
    is_the_time = parts[at].has(Role.TIME) and parts[at - 1].has(Role.FOR, Role.DONE)
    return parts[at].has(*ASIDES) or is_the_time


def may_be_the_worker(parts: Sequence[Part], at: int) -> bool:
    """Whether a part is a character's name, or stands before a word of intent, as in "I'll"."""
    return parts[at].has(Role.PERSON) or bool(first(parts[at + 1 : at + 2], Role.INTENT))


def follows_done(parts: Sequence[Part], at: int) -> bool:
    """Whether the part before this one completes an aside, as in "when that's done fix the hull"."""
    goes_on = parts[at].has(Role.WITH, Role.ON, Role.AT, Role.DONE)
    return parts[at - 1].has(Role.DONE) and not goes_on


def is_a_subject(parts: Sequence[Part], at: int) -> bool:
    """Whether a part may be the main clause's subject. In "once Bo finishes", Bo is not."""
    is_followed = at + 1 < len(parts) and not parts[at + 1].has(Role.DONE)
    return is_followed and parts[at].has(*SUBJECTS) and not parts[at - 1].has(Role.WITH, Role.AND)


def is_a_verb_with_no_subject(parts: Sequence[Part], at: int) -> bool:
    """Whether a part may start a main clause as an order does: "if there's time fix the hull"."""
    part, previous = parts[at], parts[at - 1]
    if previous.has(*DETERMINERS, *SUBJECTS, Role.INTENT, Role.TO, Role.WE, Role.BE):
        return False
    return part.has(Role.VERB) and not (part.is_past or part.has(Role.DONE))
