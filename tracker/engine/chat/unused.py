"""Ready means that every word was used: marks the words that are harmless and give no value."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import dropwhile, pairwise

from tracker.engine.chat.clauses import Aside, Clause, Sentence
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import (
    DOUBTS,
    FIGURES,
    RECORDS,
    SUBJECTS,
    VERBS,
    Part,
    Role,
    first,
    having,
)
from tracker.engine.chat.small_talk import has_intent
from tracker.engine.chat.verbs import past_deed
from tracker.engine.chat.wishes import WishKind
from tracker.engine.chat.words import Phrases, stem, word_list, words_of
from tracker.engine.english import quote
from tracker.engine.rules.chat_words import usual_words

NOT_IN_A_REASON = (
    *FIGURES,
    *RECORDS,
    Role.PERSON,
    Role.SKILL,
    Role.AMEND,
    Role.IF,
    Role.UNSURE,
    Role.TABLE_TALK,
)


@cache
def doubtful_verbs() -> Phrases:
    table = Phrases(stem)
    table.add_lists(usual_words()["doubtful_verbs"])
    return table


def sure_meanings(part: Part) -> set[str]:
    """What a part means as a verb, less the meanings for which it is a doubtful one."""
    meanings = {meaning for role in VERBS for meaning in part.means(role)}
    forms = doubtful_verbs().forms(words_of(part.plain))
    return meanings - set(doubtful_verbs().whole.get(forms, ()))


def use_general_words(draft: Draft, kind: WishKind) -> None:
    """Use the words that mean the same in any kind of wish: its verbs, its order and its reason."""
    use_verbs(draft)
    fillers = word_list(kind, "fillers_by_kind")
    others = (part for part in draft.parts if part is not draft.verb.part)
    draft.use("filler", *(part for part in others if part.plain in fillers))
    if draft.is_money or draft.meaning in ("make", "design", "modify"):
        use_a_purpose(draft)
    if kind is not WishKind.GIVE:
        use_places(draft)
    draft.use("order", *(part for part in draft.parts if part.says("first") and draft.is_money))
    for aside in filter(is_only_a_reason, draft.asides):
        draft.use("reason", *aside.every)
    for part in draft.parts:
        if part.says("before_a_time") and first(draft.around(part)[1][:1], Role.TIME):
            draft.use("time", part)
    if kind is WishKind.JOB:
        draft.use("who", *(part for part in draft.parts if part.means(Role.PERSON) == [draft.who]))
    use_words_of_asking(draft)


def use_a_purpose(draft: Draft) -> None:
    """Set aside the "for her trouble" of a gift or a trade, or what a new thing is for."""
    purpose = list(dropwhile(lambda part: not part.says("purpose"), draft.after_verb))
    left = [part for part in purpose if not part.use]
    if is_plain(left) and not first(left, *DOUBTS, Role.YOU, Role.VERB):
        draft.use("reason", *left)


def use_places(draft: Draft) -> None:
    """Use the "at the market" of a job or a trade."""
    for part in list(draft.parts):
        if part.says("places") and draft.follows(part, Role.AT, Role.TO, Role.FROM):
            draft.use_with_opener("place", part, Role.AT, Role.FROM)


def use_reasons(sentence: Sentence, owners: Mapping[Clause, Draft]) -> None:
    """Set aside a remark that only gives a reason: "we're broke, so sell 4 cells", "as she's bored"."""
    for clause, following in zip(sentence, [*sentence[1:], None], strict=False):
        leads_to_a_wish = (
            following is not None and following in owners and opens_with(following, "so")
        )
        says_as_she = opens_with(clause, "as") and first(
            clause.parts[1:2], *SUBJECTS, Role.WE, Role.IT
        )
        follows_a_wish = clause is not sentence[0] and (opens_with(clause, "so") or says_as_she)
        if clause not in owners and is_plain(clause.every) and (leads_to_a_wish or follows_a_wish):
            for part in unused_in([clause]):
                part.use = "reason"


def opens_with(clause: Clause, tag: str) -> bool:
    return any(part.says(tag) for part in clause.every[:1])


def use_words_of_asking(draft: Draft) -> None:
    """Use the "could" and the "?" of a polite request, and the "have" of "have Bo fix it"."""
    opener = next((part for part in draft.main.parts if not part.has(Role.FILLER)), None)
    marks = [part for part in words_in(draft.clauses) if part.text == "?"]
    if opener and opener.has(Role.INTENT) and marks:
        draft.use("request", opener, *marks)
    if not first(draft.main.parts, Role.TIME):
        draft.use("time", *(mark for mark in marks if mark not in draft.main.every))
    for subject in having(draft.subjects[:1], Role.PERSON):
        lead = draft.around(subject)[0]
        draft.use("who", *(part for part in lead if part.says("before_a_worker")))


def use_verbs(draft: Draft) -> None:
    """Use each verb that says what the wish is, or that only gives its length: "spend 2 days"."""
    is_timed = not draft.values.keys().isdisjoint(("time", "routine"))
    wanted = {draft.meaning, *(["timing"] if is_timed else [])}
    draft.use("task", *(part for part in draft.parts if wanted & sure_meanings(part)))
    if draft.verb.part and draft.verb.part.is_typo:
        draft.assumed.append("task")
    if (deed := past_deed(draft.main)) and draft.verb.part in (deed, None):
        draft.confirm(f"It says {quote(deed.text)}, as if it were done. Carry it out?")
    for before, part in pairwise([] if draft.verb.part else draft.main.parts):
        # In "I'll jump in" the piece of a name stands where a verb would.
        if has_intent([before]) and part.is_vague:
            part.use = ""
    states = having(draft.main.parts, Role.BE) if draft.verb.part is None else []
    for state in states:
        # With no verb, "the winch is fine" would be as ready as "I'm on the winch".
        if first([*draft.main.after(state)[:1], *draft.main.before(state)[-1:]], Role.IT) or first(
            draft.main.after(state)[:1], Role.FILLER
        ):
            state.roles = {Role.UNKNOWN: []}


def is_only_a_reason(aside: Aside) -> bool:
    is_a_reason = aside.opener.has(Role.BECAUSE) and not aside.opener.says("reasons_that_are_not")
    return is_a_reason and is_plain(aside.parts)


def is_plain(reason: Sequence[Part]) -> bool:
    """Whether a reason has no number, name or condition, and so may be set aside."""
    return not (first(reason, *NOT_IN_A_REASON) or any(part.says("denials") for part in reason))


def words_in(clauses: Iterable[Clause]) -> list[Part]:
    return [part for clause in clauses for part in clause.every]


def unused_in(clauses: Iterable[Clause]) -> list[Part]:
    return [part for part in words_in(clauses) if not part.taken_for]


def amends(part: Part) -> bool:
    return part.has(Role.AMEND, Role.INSTEAD) or "cancel" in part.means(Role.VERB)


def use_amending_words(clauses: Sequence[Clause]) -> None:
    """Use a message's "actually" and "scratch that", up to the last clause that changed a wish."""
    changes = [at for at, clause in enumerate(clauses, 1) if clause.changes_a_wish]
    for part in unused_in(clauses[: max(changes, default=0)]):
        if amends(part) or part.has(Role.NO):
            part.use = "change"
    for clause, following in pairwise(clauses):
        if clause.changes_a_wish and denies_a_figure(following):
            for part in unused_in([following]):
                part.use = "change"


def denies_a_figure(clause: Clause) -> bool:
    """Whether a clause is only the "not one" of "make that two weeks, not one"."""
    if len(clause.parts) != 2 or clause.asides:
        return False
    negation, figure = clause.parts
    return negation.has(Role.NOT) and figure.has(Role.A, Role.NUMBER, Role.TIME, Role.AMOUNT)
