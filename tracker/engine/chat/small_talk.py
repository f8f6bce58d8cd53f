"""Tells a wish from a question or a remark, by what stands before its verb."""

from tracker.engine.chat.clauses import Clause
from tracker.engine.chat.parts import RECORDS, SUBJECTS, Part, Role, first, having
from tracker.engine.chat.verbs import Fit, Verb

TIMES = (Role.TIME, Role.TIME_A_DAY, Role.ROUTINE, Role.EVERY)


def lead_of(clause: Clause, verb: Verb | None) -> list[Part]:
    """The parts before the verb. Where that is understood, those before the first thing named."""
    pivot = verb.part if verb else None
    pivot = pivot or first(clause.parts, *RECORDS, Role.SKILL, Role.NUMBER, Role.AMOUNT)
    pivot = pivot or first(clause.parts, Role.WITH, Role.FROM, Role.TO)
    return clause.before(pivot) if pivot else clause.parts


def subjects_in(lead: list[Part]) -> list[Part]:
    """The last list of people before the verb: Pim in "can I put Pim on the comms"."""
    found: list[Part] = []
    for at, part in enumerate(lead):
        previous = lead[at - 1] if at else None
        if not part.has(*SUBJECTS) or (previous and previous.has(Role.WITH)):
            continue
        if previous and previous.has(Role.AND, Role.PAUSE):
            found.append(part)
        elif (
            part.has(Role.PERSON)
            or not found
            or found[-1].has(Role.THEY)
            or (part.has(Role.ME) and part.text.lower() != "me")
        ):
            found = [part]
    return found


def is_question(clause: Clause, may_ask: bool) -> bool:
    """Whether a clause starts with a word such as "how" or "does"."""
    start = next((part for part in clause.parts if not part.has(Role.FILLER, Role.AMEND)), None)
    if start is None or not start.has(Role.QUESTION):
        return False
    is_wh_word = start.text.lower().startswith(("wh", "how"))
    return is_wh_word or (may_ask and not (clause.follows_and or clause.follows_then))


def is_remark(clause: Clause, verb: Verb, *, is_expected: bool) -> bool:
    """Whether a clause only talks about something. A wish `is_expected` in a list, or after "then"."""
    lead = lead_of(clause, verb)
    subjects = subjects_in(lead)
    since_subject = clause.after(subjects[-1])[: len(lead)] if subjects else lead
    since_subject = [part for part in since_subject if part in lead]
    has_intent = first(lead, Role.INTENT) is not None or any(
        part.text.lower() in ("ill", "id", "imma", "ima") for part in subjects
    )
    is_timed = clause.has(*TIMES)
    if verb.fit is Fit.EXACT:
        return False
    if first(since_subject, Role.PAST, Role.QUESTION) and not (has_intent or first(lead, Role.BE)):
        return True
    if first(lead, Role.PAST) and not has_intent:
        return True
    if first(lead, Role.YOU) and not subjects:
        return True
    is_about_a_thing = first(lead, Role.IT, *RECORDS) and first(lead, Role.BE, Role.INTENT)
    if not subjects and (is_about_a_thing or (first(lead, Role.BE) and first(lead, Role.UNKNOWN))):
        return True
    if verb.part is None and verb.fit is not Fit.VAGUE:
        return is_remark_on_a_name(clause, bool(subjects) or has_intent or is_expected)
    is_addressed = bool(subjects) or has_intent or is_expected
    if verb.fit is Fit.VAGUE:
        if clause.has(Role.TABLE_TALK, Role.PAST, Role.YOU) or (
            first(lead, Role.WE) and not subjects
        ):
            return True
        if is_timed:
            return not is_addressed and len(having(lead, Role.UNKNOWN)) > 1
        is_named = bool(subjects) and subjects[0].has(Role.PERSON)
        says_what = (
            bool(clause.unknown) or clause.has(Role.SKILL, Role.ITEM) or verb.meaning == "pastime"
        )
        is_check = clause.has(Role.SKILL) and (verb.part is not None or clause.has(Role.ROLLS))
        return not (
            is_check or (verb.part and says_what and (is_named or has_intent or is_expected))
        )
    if verb.fit is Fit.LACKING and not is_timed:
        is_command = not having(lead, Role.UNKNOWN, Role.WE) and bool(clause.unknown)
        if clause.has(Role.TABLE_TALK, Role.YOU) or not (is_addressed or is_command):
            return True
    if verb.fit is Fit.NOUN and not (is_addressed or is_timed or len(clause.unknown) < 2):
        return True
    return not (is_addressed or is_timed) and len(having(lead, Role.UNKNOWN)) > 1


def is_remark_on_a_name(clause: Clause, is_addressed: bool) -> bool:
    """Whether a clause with a name and no verb is a remark, as "the reactor is leaking" is."""
    named = first(clause.parts, *RECORDS, Role.SKILL)
    after = clause.after(named) if named else []
    if clause.has(Role.PAST) or any(part.is_past for part in clause.parts):
        return True
    if clause.has(Role.FIRST) or named is None:
        return False
    is_described = any(part.has(Role.BE, Role.QUESTION, Role.NOT) for part in after)
    if clause.has(*TIMES):
        return is_described and not is_addressed and len(clause.unknown) > 0
    if is_described or clause.has(Role.WE, Role.YOU):
        return True
    return len(clause.unknown) > (2 if is_addressed else 0)
