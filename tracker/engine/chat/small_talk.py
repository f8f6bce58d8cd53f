"""Tells a wish from a question or a remark, mostly by what stands before its verb."""

from itertools import chain, pairwise

from tracker.engine.chat.clauses import Clause, Sentence
from tracker.engine.chat.parts import RECORDS, SUBJECTS, TIMES, Part, Role, first, having
from tracker.engine.chat.verbs import GIFTS, Fit, Verb, past_deed

MOST_UNKNOWN_WORDS_BESIDE_A_NAME = 2


def lead_of(clause: Clause, verb: Verb | None) -> list[Part]:
    """The parts before the verb. Where the verb is understood, those before the first thing named."""
    pivot = verb.part if verb else None
    pivot = pivot or first(clause.parts, *RECORDS, Role.SKILL, Role.NUMBER, Role.AMOUNT, Role.TIME)
    return clause.before(pivot) if pivot else clause.parts


def subjects_in(lead: list[Part]) -> list[Part]:
    """The last list of people before the verb: Pim in "can I put Pim on the comms"."""
    found: list[Part] = []
    for at, part in enumerate(lead):
        previous = lead[at - 1 : at] if at else []
        if not part.has(*SUBJECTS) or first(previous, Role.WITH, Role.AT, Role.TO, Role.FROM):
            continue
        is_object = part.says("myself")
        if first(previous, Role.AND, Role.PAUSE):
            found.append(part)
        elif not (found and is_object):
            found = [part]
    return found


def subjects_of(clause: Clause, verb: Verb | None) -> list[Part]:
    """The words that name who acts. With no verb they may follow "for": "the pump for Bo"."""
    subjects = subjects_in(lead_of(clause, verb))
    if subjects or verb is None or verb.part:
        return subjects
    pairs = pairwise(clause.parts)
    return [part for before, part in pairs if before.has(Role.FOR) and part.has(Role.PERSON)]


def negation_in(clause: Clause, verb: Verb | None) -> Part | None:
    """The "not" or "no" that negates a clause. One in "no, the hull" or "not over 2 days" doesn't."""
    negations = having(lead_of(clause, verb), Role.NOT, Role.NO)
    if not negations:
        return None
    negation = negations[-1]
    after = clause.after(negation)
    if negation.has(Role.NO) and not first(after[:1], *RECORDS, Role.UNKNOWN):
        return None
    only_gives_a_time = clause.has(Role.TIME) and (verb is None or verb.meaning == "timing")
    return None if only_gives_a_time and len(after) > 1 else negation


def takes_something_back(clause: Clause, verb: Verb | None, negation: Part) -> bool:
    """Whether a clause with "not" may withdraw a wish, as "I won't fix the pump" does.

    "The pump won't start" and "I never fixed it" don't.
    """
    after = clause.after(negation)
    if not after or (verb and (verb.fit is Fit.NOUN or verb.meaning == "cancel")):
        return False
    is_about_a_thing = first(clause.before(negation), Role.IT, Role.YOU, *RECORDS)
    is_reported = first(after[:2], *SUBJECTS) or any(part.is_past for part in after)
    return (verb is not None or clause.has(Role.INSTEAD)) and not (is_about_a_thing or is_reported)


def questions_in(sentence: Sentence) -> list[bool]:
    """For each clause of a sentence, whether it is part of a question."""
    has_question_mark = sentence[-1].ends_with.endswith("?")
    found = []
    is_asking, is_start = False, True
    for clause in sentence:
        goes_on_asking = is_asking and has_question_mark and not clause.has(Role.INTENT)
        is_asking = goes_on_asking or is_question(clause, may_ask=has_question_mark or is_start)
        found.append(is_asking)
        is_start = is_start and not clause.unknown
    return found


def is_question(clause: Clause, *, may_ask: bool) -> bool:
    """Whether a clause starts with a word such as "how" or "does", where it `may_ask`."""
    start = next((part for part in clause.parts if not part.has(Role.FILLER, Role.AMEND)), None)
    goes_on = clause.follows_and or clause.follows_then
    return start is not None and start.has(Role.QUESTION) and may_ask and not goes_on


def is_likely_a_job(sentences: list[Sentence]) -> bool:
    """Whether a line says how long something takes, and isn't about the past or the players."""
    clauses = list(chain(*sentences))
    statements = (
        clause
        for sentence in sentences
        for clause, is_asked in zip(sentence, questions_in(sentence), strict=True)
        if not (is_asked or clause.has(Role.PAST, Role.NOT, Role.WE, Role.YOU, Role.BE))
    )
    is_timed = any(clause.has(*TIMES) for clause in statements)
    says_what = any(clause.unknown or clause.has(*RECORDS, Role.PERSON) for clause in clauses)
    is_table_talk = any(clause.has(Role.TABLE_TALK) for clause in clauses)
    return is_timed and says_what and not (is_table_talk or clauses[-1].ends_with == ":")


def has_intent(lead: list[Part]) -> bool:
    return any(part.has(Role.INTENT) or part.says("i_will") for part in lead)


def tells_of_the_past(clause: Clause) -> bool:
    """Whether a clause has a verb in the past tense, and isn't like "Ada spent 3 days on it"."""
    is_a_deed = past_deed(clause) is not None and clause.has(Role.TIME)
    return any(part.is_past for part in clause.parts) and not is_a_deed


def is_remark(clause: Clause, verb: Verb, *, is_expected: bool) -> bool:
    """Whether a clause only talks about something. A wish `is_expected` in a list, or after "then"."""
    lead = lead_of(clause, verb)
    if is_about_something_else(clause, verb, lead):
        return True
    subjects = subjects_in(lead)
    is_addressed = bool(subjects) or has_intent(lead) or is_expected
    is_timed, unknown_before = clause.has(*TIMES), len(having(lead, Role.UNKNOWN))
    if verb.fit is Fit.VAGUE:
        is_planned = is_expected or has_intent(lead) or first(subjects, Role.PERSON) is not None
        return is_remark_on_an_activity(clause, verb, is_addressed, is_planned)
    if verb.part is None:
        return is_remark_on_a_name(clause, is_addressed)
    if verb.fit is Fit.LACKING and verb.meaning in GIFTS:
        return not clause.has(
            Role.PERSON,
            Role.MONEY,
            Role.CREDITS,
            Role.OTHER_MONEY,
            Role.PARTY_MONEY,
            Role.OWN_MONEY,
        )
    if is_timed:
        return False
    if verb.fit is Fit.LACKING:
        is_command = not first(lead, Role.UNKNOWN, Role.WE) and clause.has(
            Role.UNKNOWN, Role.IT, *RECORDS
        )
        return clause.has(Role.TABLE_TALK, Role.YOU) or not (is_addressed or is_command)
    return not is_addressed and unknown_before > 1


def is_about_something_else(clause: Clause, verb: Verb, lead: list[Part]) -> bool:
    """Whether a clause is about the past, about what others should do, or about a thing."""
    asks = any(part.says("question_words") for part in lead)
    if (asks and not subjects_in(lead)) or (
        (asks or first(lead, Role.PAST)) and not has_intent(lead)
    ):
        return True
    is_unsure = verb.fit >= Fit.LOOSE and not clause.has(*TIMES)
    if clause.has(Role.PAST) and (is_unsure or past_deed(clause)):
        return True
    if subjects_in(lead) or clause.has(Role.FIRST) or verb.meaning == "cancel":
        return False
    if first(lead, Role.YOU) or (
        first(lead, Role.IT, *RECORDS) and first(lead, Role.BE, Role.INTENT)
    ):
        return True
    return bool(first(lead, Role.BE) and first(lead, Role.UNKNOWN)) and not has_intent(lead)


def is_remark_on_an_activity(
    clause: Clause, verb: Verb, is_addressed: bool, is_planned: bool
) -> bool:
    lead = lead_of(clause, verb)
    is_everyone = first(lead, Role.WE) and not subjects_in(lead)
    is_past = clause.has(Role.PAST) or (verb.part is None and tells_of_the_past(clause))
    if clause.has(Role.TABLE_TALK, Role.YOU) or is_past or is_everyone:
        return True
    if clause.has(*TIMES) or any(aside.opener.has(Role.UNTIL) for aside in clause.asides):
        return not is_addressed and len(having(lead, Role.UNKNOWN)) > 1
    if clause.has(Role.SKILL):
        return False
    says_what = clause.unknown or clause.has(Role.ITEM) or verb.meaning == "pastime"
    return not (says_what and is_planned)


def is_remark_on_a_name(clause: Clause, is_addressed: bool) -> bool:
    """Whether a clause with a name and no verb is a remark, as "the reactor is leaking" is."""
    named = first(clause.parts, *RECORDS, Role.SKILL)
    if clause.has(Role.PAST) or tells_of_the_past(clause):
        return True
    if clause.has(Role.FIRST, Role.COURSE) or named is None:
        return False
    is_described = first(clause.after(named), Role.BE, Role.QUESTION, Role.NOT) is not None
    if clause.has(*TIMES):
        return is_described and not is_addressed and bool(clause.unknown)
    before = clause.before(named)
    is_pointed_at = first(before, Role.AT, Role.IT) or (
        first(before, Role.BE) and not first(before, Role.ON, Role.TO)
    )
    if named.has(Role.STOCK) and clause.parts[0].has(Role.NUMBER):
        return is_described
    is_for_others = clause.has(Role.WE, Role.YOU) and not subjects_in(before)
    if is_described or is_pointed_at or is_for_others:
        return True
    return len(clause.unknown) > (MOST_UNKNOWN_WORDS_BESIDE_A_NAME if is_addressed else 0)
