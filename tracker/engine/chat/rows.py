"""Nothing vanishes: puts each clause of each message into one row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from tracker.engine.chat.clauses import Clause, Sentence
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import (
    FIGURES,
    RECORDS,
    SUBJECTS,
    TIMES,
    VERBS,
    Role,
    first,
)
from tracker.engine.chat.repeats import digest
from tracker.engine.chat.unused import unused_in, words_in
from tracker.engine.chat.wishes import (
    SPEAKER,
    UNUSED_WORDS,
    Mark,
    Question,
    Wish,
    WishKind,
    as_a_row,
)
from tracker.engine.model.events import Said, Stamp
from tracker.engine.values.fields import NOTE

SURE_SIGNS = (*FIGURES, *TIMES, *RECORDS, Role.SKILL, Role.QUOTE)
LIKELY_SIGNS = (*SUBJECTS, *VERBS, Role.INTENT, Role.FOR_PAY, Role.FIRST, Role.AMEND, Role.SECRET)
ASKED_EARLY = ("count", "credits", "skill")


def may_be_a_wish(clauses: Sequence[Clause]) -> bool:
    """Whether a remark has a figure or a name, or may say what a character does."""
    parts = words_in(clauses)
    has_a_digit = any(letter.isdigit() for clause in clauses for letter in clause.text)
    if has_a_digit or first(parts, *SURE_SIGNS) or clauses[0].line.is_listed:
        return True
    return first(parts, *LIKELY_SIGNS) is not None and not first(parts, Role.TABLE_TALK)


def may_pass_on_a_wish(clauses: Sequence[Clause]) -> bool:
    """Whether the GM's remark says what a character does, as it may for an absent player."""
    parts = words_in(clauses)
    return bool(first(parts, Role.PERSON) and first(parts, *VERBS))


def owners_of(drafts: Iterable[Draft]) -> dict[Clause, Draft]:
    """The draft that each clause is in. The words that only withdraw a wish are that wish's."""
    owners: dict[Clause, Draft] = {}
    for draft in drafts:
        if draft.withdrawn_by and draft.withdrawn_by.kind is None:
            owners |= dict.fromkeys(draft.withdrawn_by.clauses, draft)
        if draft.kind:
            owners |= dict.fromkeys(draft.clauses, draft)
    return owners


def attach_remarks(sentences: Sequence[Sentence], owners: dict[Clause, Draft]) -> None:
    """Give a message's remarks to the wishes that they stand beside, as unused words."""
    for at, sentence in enumerate(sentences):
        remark = [clause for clause in sentence if clause not in owners]
        hosts = hosts_for(remark, sentences, at, owners) if remark else []
        for clause in remark if hosts else ():
            earlier = [each for each in hosts if each.main.position < clause.position]
            owners[clause] = host = earlier[-1] if earlier else hosts[0]
            host.clauses.append(clause)


def hosts_for(
    remark: Sentence, sentences: Sequence[Sentence], at: int, owners: Mapping[Clause, Draft]
) -> list[Draft]:
    """The wishes that a remark is part of, or none if it is to be a row of its own."""

    def wishes_in(some: Iterable[Sentence]) -> list[Draft]:
        return [owners[clause] for sentence in some for clause in sentence if clause in owners]

    unused, line = unused_in(remark), remark[0].line
    if not unused:
        # A name above a list, or an "ok", says nothing by itself.
        return wishes_in(sentences[at : at + 2])[:1] or wishes_in(sentences[max(0, at - 1) : at])
    if own := [each for each in wishes_in([sentences[at]]) if each.stands]:
        return own
    if not remark[0].message.speaker:
        beside = wishes_in(sentences)
    else:
        on_its_line = (each for each in sentences[max(0, at - 1) : at + 2] if each[0].line is line)
        beside = wishes_in(on_its_line) if unused[0].has(Role.IF) else []
    return [each for each in beside if each.stands]


def places_of(clauses: Sequence[Clause]) -> tuple[Said, ...]:
    """Where some clauses stand in each of their lines, starting with the first clause's line."""
    by_line: dict[int, list[Clause]] = {}
    for clause in clauses:
        by_line.setdefault(clause.line.number, []).append(clause)
    return tuple(
        Said(
            digest(own[0].message.speaker, own[0].line.text),
            min(clause.start for clause in own),
            max(clause.end for clause in own),
            own[0].message.stamp or Stamp(),
        )
        for own in by_line.values()
        if own[0].message.speaker
    )


def words_and_marks(clauses: Iterable[Clause]) -> tuple[str, tuple[Mark, ...]]:
    """The text of some clauses in the order said, and what each part of it was taken for."""
    text, marks, end = "", [], (0, 0)
    for clause in sorted(set(clauses), key=lambda each: each.position):
        if text and not text.endswith(" ") and clause.position != end:
            text += " "
        end = clause.line.number, clause.end
        shift = len(text) - clause.start
        marks += [Mark(p.start + shift, p.end + shift, p.taken_for) for p in clause.every]
        text += clause.text
    text = text.rstrip(" ,;")
    return text, tuple(mark for mark in marks if mark.start < len(text))


def remark_row(clauses: Sequence[Clause], kind: WishKind) -> Wish:
    start = clauses[0]
    words = words_and_marks(clauses)[0]
    return Wish(kind, start.message.speaker, words, start.line.number, said=places_of(clauses))


def remarks_in(sentences: Iterable[Sentence], owners: Mapping[Clause, Draft]) -> Iterator[Sentence]:
    """The runs of clauses that are in no wish. Neighbours of one kind on one line make one run."""
    runs = [
        (is_owned, list(run))
        for sentence in sentences
        for is_owned, run in groupby(sentence, owners.__contains__)
    ]
    kinds = groupby(runs, lambda each: (each[0], each[1][0].line, may_be_a_wish(each[1])))
    for (is_owned, _, _), alike in kinds:
        if not is_owned:
            yield [clause for _, run in alike for clause in run]


def wish_rows(draft: Draft, kind: WishKind, speaker: str) -> list[Wish]:
    """The rows for a draft. There are several only for "same as last time"."""
    later = draft.withdrawn_by.clauses if draft.withdrawn_by else []
    words, marks = words_and_marks(draft.clauses)
    unused = [] if all(mark.use for mark in marks) else [UNUSED_WORDS]
    said = places_of(
        [*draft.clauses, *(later if draft.withdrawn_by and not draft.withdrawn_by.kind else [])]
    )
    rows = []
    for nth, copy in enumerate(draft.copies or [{}]):
        values = {key: value for key, value in (copy | draft.values).items() if value}
        if "task" in values and speaker:
            values.setdefault("gm_note", f"{speaker}: {words}"[: NOTE.limit])
        wish = Wish(
            kind,
            speaker,
            words,
            draft.main.line.number,
            values,
            in_turn([*unused, *draft.questions], values),
            tuple(dict.fromkeys(draft.assumed)),
            marks,
            tuple(replace(each, nth=nth) for each in said),
            draft.target,
        )
        rows.append(wish)
    if draft.withdrawn_by:
        return [as_a_row(row, WishKind.WITHDRAWN, words_and_marks(later)[0]) for row in rows]
    if draft.settled:
        return [as_a_row(row, WishKind.SETTLED, draft.settled) for row in rows]
    return rows


def in_turn(questions: Iterable[Question], values: Mapping[str, str]) -> tuple[Question, ...]:
    """The questions with those about the speaker and the worker first, since the rest may change.

    Next come a missing count, sum or skill, without which the wish can't be right as it is, and a
    question whose answer may put the unused words into a name.
    """

    def turn(question: Question) -> tuple[bool, ...]:
        key = question.key
        is_missing = key in ASKED_EARLY and key not in values
        may_name_it = any("name" in answer.values for answer in question.answers)
        return key != SPEAKER, key != "who", not (is_missing or may_name_it)

    return tuple(sorted(questions, key=turn))
