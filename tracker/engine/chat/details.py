"""Tells whether a clause only says more about the wish before it, such as its time or its purse."""

from typing import NamedTuple

from tracker.engine.chat.clauses import Clause
from tracker.engine.chat.drafts import DETAILS, Draft
from tracker.engine.chat.parts import RECORDS, ROUTINES, SUBJECTS, TIMES, Role, having
from tracker.engine.chat.verbs import GIFTS, TRADES, Fit, Verb, has_amount

ADDS_TO_A_WISH = (
    *DETAILS,
    *ROUTINES,
    *(Role.EVERY, Role.REPEAT, Role.FIRST, Role.FOR_PAY),
    *(Role.OR, Role.UNSURE, Role.INSTEAD, Role.COURSE, Role.TOTAL),
)
MOST_UNKNOWN_WORDS_IN_A_DETAIL = 2


class Earlier(NamedTuple):
    """The speaker's last wish, and how near it is to the clause."""

    draft: Draft
    is_in_message: bool
    is_in_sentence: bool
    has_same_people: bool
    is_being_amended: bool


def gives_details(clause: Clause, verb: Verb | None, earlier: Earlier | None) -> bool:
    if verb is None or verb.meaning == "timing":
        return is_a_bare_detail(clause, earlier)
    if earlier is None or is_set_apart(clause, earlier):
        return False
    if earlier.is_in_message:
        if verb.meaning == "help":
            return names_a_helper(clause, earlier)
        if names_a_value(clause, verb, earlier):
            return True
    if not earlier.has_same_people:
        return False
    if verb.fit is Fit.VAGUE:
        return earlier.is_in_sentence and describes_the_wish(clause, earlier)
    is_about_it = clause.has(*TIMES) and (clause.has(Role.IT) or earlier.is_being_amended)
    is_near = earlier.is_in_message or is_about_it
    return is_near and says_it_again(clause, verb, earlier)


def is_a_bare_detail(clause: Clause, earlier: Earlier | None) -> bool:
    """Whether a clause with no verb holds a detail, as "with Bo" does."""
    if clause.has(*TIMES) and clause.unknown:
        return earlier is not None and gives_the_time(clause, earlier)
    names_a_companion = clause.has(Role.WITH, Role.FROM, Role.TO) and clause.has(Role.PERSON)
    return bool(clause.asides) or clause.has(*ADDS_TO_A_WISH) or names_a_companion


def is_set_apart(clause: Clause, earlier: Earlier) -> bool:
    """Whether "then", a cancellation or a new entry in a list parts a clause from the last wish."""
    is_own_entry = clause.line.is_listed and not earlier.is_in_sentence
    return clause.follows_then or earlier.draft.meaning == "cancel" or is_own_entry


def names_a_value(clause: Clause, verb: Verb, earlier: Earlier) -> bool:
    """Whether a clause's verb only brings the pay, stock, skill or roll of the wish before it."""
    may_be_paid = earlier.draft.is_paid_work or (earlier.draft.is_vague and not clause.follows_and)
    if may_be_paid and gives_the_pay(clause, verb):
        return True
    return earlier.has_same_people and (
        names_its_stock(clause, verb, earlier)
        or names_its_skill(clause)
        or gives_the_check(clause, verb, earlier)
    )


def gives_the_check(clause: Clause, verb: Verb, earlier: Earlier) -> bool:
    """Whether an attempt is only the last wish's roll, or the skill that it lacks."""
    if verb.meaning != "attempt" or (clause.has(*TIMES) and earlier.draft.has(*TIMES)):
        return False
    needs_a_skill = earlier.draft.is_vague and not earlier.draft.has(Role.SKILL)
    return clause.has(Role.ROLLS) or (needs_a_skill and clause.has(Role.SKILL))


def gives_the_time(clause: Clause, earlier: Earlier) -> bool:
    """Whether a time among unknown words is that of the last wish, and not a wish of its own."""
    is_brief = len(clause.unknown) <= MOST_UNKNOWN_WORDS_IN_A_DETAIL
    if clause.follows_then or not earlier.has_same_people:
        return False
    if earlier.is_being_amended and is_brief:
        return True
    if earlier.draft.has(*TIMES) or earlier.draft.is_money or clause.has(Role.TABLE_TALK):
        return False
    if earlier.is_in_sentence and not clause.follows_and:
        return True
    names_a_place = clause.has(Role.ON, Role.AT, Role.TO) and not clause.has(Role.IT)
    if names_a_place and earlier.is_in_message and clause.parts[0].has(Role.TIME) and clause.start:
        return True
    is_own_entry = clause.line.is_listed and not earlier.is_in_sentence
    return not (names_a_place or is_own_entry) and (earlier.is_in_message or is_brief)


def names_its_stock(clause: Clause, verb: Verb, earlier: Earlier) -> bool:
    """Whether some stock with no verb of buying is what the job just asked for uses."""
    says_uses = verb.part is None or (
        verb.part.has(Role.USES) and not clause.has(*SUBJECTS, Role.WE)
    )
    return verb.meaning == "buy" and says_uses and not earlier.draft.is_money


def names_its_skill(clause: Clause) -> bool:
    """Whether a clause is only the skill before a dice bot's roll, as in "Engineering: 1d20"."""
    return len(clause.parts) == 1 and clause.has(Role.SKILL) and clause.ends_with == ":"


def gives_the_pay(clause: Clause, verb: Verb) -> bool:
    """Whether "pays 120" is said of a job. A payment would name who gives it or who gets it."""
    says_pays = verb.part is not None and verb.part.says("pays")
    names_someone = clause.has(*SUBJECTS, Role.PARTY_MONEY, Role.TO, Role.THE, Role.UNKNOWN)
    return says_pays and (has_amount(clause) or clause.has(Role.RATE)) and not names_someone


def names_a_helper(clause: Clause, earlier: Earlier) -> bool:
    """Whether help is on the wish just made, as in "the drive, 5 days, Brick assisting"."""
    names_a_job = clause.has(Role.ITEM) and not clause.has(Role.IT)
    if names_a_job or earlier.draft.is_money or earlier.draft.meaning == "help":
        return False
    only_says_how = clause.has(Role.THEY) and not clause.has(Role.PERSON)
    return only_says_how or not earlier.has_same_people


def describes_the_wish(clause: Clause, earlier: Earlier) -> bool:
    """Whether an activity is part of the wish in its sentence: "fix the hull, and clean up"."""
    if clause.has(*TIMES):
        return not (earlier.draft.has(*TIMES) or earlier.draft.is_money or clause.follows_and)
    return clause.has(*ADDS_TO_A_WISH) or earlier.draft.meaning not in TRADES


def says_it_again(clause: Clause, verb: Verb, earlier: Earlier) -> bool:
    """Whether a verb only repeats the last wish: "like, mod it", or "it's a loan"."""
    last = earlier.draft
    names_another = any(
        not part.has(Role.IT) for part in having(clause.parts, *RECORDS, Role.SKILL)
    )
    is_timed_again = clause.has(*TIMES) and last.has(*TIMES) and not earlier.is_being_amended
    if names_another or verb.meaning == "cancel" or is_timed_again:
        return False
    if verb.meaning in GIFTS:
        return earlier.draft.is_money and (earlier.is_being_amended or not has_amount(clause))
    if verb.fit is Fit.LOOSE and verb.meaning == "earn":
        # "For cash" says more about an activity, but is no part of a job on an item.
        is_its_own_wish = clause.has(*ROUTINES) or (
            last.has(Role.ITEM) and clause.has(Role.AT, Role.TIME)
        )
        return verb.part is None and not is_its_own_wish
    takes_a_new_name = (
        verb.meaning in ("make", "design", "treat", *TRADES) and verb.fit is not Fit.NOUN
    )
    if takes_a_new_name and (clause.unknown or clause.has(Role.PERSON)):
        return False
    return verb.meaning == last.meaning
