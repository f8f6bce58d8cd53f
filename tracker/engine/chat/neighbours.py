"""What two wishes that stand side by side share: a unit of time, an item or a condition."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from tracker.engine.chat.details import ADDS_TO_A_WISH
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import RECORDS, TIMES, Part, Role, first, having
from tracker.engine.chat.verbs import ON_AN_ITEM, Fit
from tracker.engine.english import quote


def give_the_unit_of(timed: Draft, parts: list[Part]) -> None:
    """Read a bare number among some parts as a time, in the unit that a wish's time has."""
    time, number = first(timed.parts, Role.TIME), first(parts, Role.NUMBER)
    if time and number:
        unit = time.value(Role.TIME).lstrip("0123456789. ")
        plural = f"{unit.removesuffix('s')}s" if len(unit) > 2 else unit
        number.roles = {Role.TIME: [f"{number.value(Role.NUMBER)} {plural}"]}


def share_unit(before: Draft, draft: Draft) -> None:
    """Give a bare number the unit of the wish before it, as in "2 days on the bus and 2 on the rig"."""
    is_on_an_item = first(draft.main.parts[:1], Role.NUMBER) or draft.has(Role.ITEM)
    if is_on_an_item and not (draft.is_money or draft.has(Role.TIME, Role.STOCK)):
        give_the_unit_of(before, draft.parts)


def share_time(draft: Draft, others: Iterable[Draft]) -> None:
    """In "the hull and the comms, 2 days each" both jobs get the time."""
    untimed = [each for each in others if each.meaning == draft.meaning and not each.has(Role.TIME)]
    if untimed and draft.has(Role.TIME) and draft.take("time", Role.EACH):
        for other in untimed:
            other.parts += having(draft.parts, Role.TIME)


def ask_about_shared_times(drafts: Sequence[Draft]) -> None:
    """Ask about "the hull and the comms, 4 days", where the time may be for one job, each or both."""
    for before, draft in pairwise(drafts):
        time = first(draft.parts, Role.TIME)
        is_listed_with_it = draft.main.follows_and and not (draft.verb.part or draft.subjects)
        has_no_time = before.meaning == draft.meaning and not before.has(*TIMES)
        if time and is_listed_with_it and has_no_time:
            text = f"{quote(time.text)} is said of two jobs. How long is this one?"
            for each in (before, draft):
                each.ask_for("time", text, time.means(Role.TIME))


def share_item(before: Draft, draft: Draft) -> None:
    """In "diagnose and repair the pump" both wishes get the pump."""
    if before.meaning in ON_AN_ITEM and not before.has(Role.ITEM, Role.UNKNOWN):
        before.parts += having(draft.parts, Role.ITEM)


def share_doubt_about_the_worker(before: Draft, draft: Draft) -> None:
    """A wish that takes its worker from the one before it also takes the question of who that is."""
    if not draft.subjects and draft.who == before.who:
        draft.questions += [question for question in before.questions if question.key == "who"]


def is_only_a_name(draft: Draft) -> bool:
    return draft.verb.part is None and len(draft.clauses) == 1 and not draft.has(*TIMES)


def only_leads_to(before: Draft, draft: Draft) -> bool:
    """Whether a wish only leads to the next, as the first does in "go to the yard and fix the hull"."""
    is_an_idiom = draft.main.follows_and and draft.meaning == "make" and not draft.has(*RECORDS)
    takes_no_time_from_it = (
        draft.is_money or draft.meaning == "help" or draft.has(*TIMES) or is_an_idiom
    )
    if before.has(*TIMES) and takes_no_time_from_it:
        return False
    is_a_first_look = before.verb.fit is Fit.LOOSE and before.meaning in ON_AN_ITEM
    is_on_the_same_item = draft.meaning in ON_AN_ITEM and draft.main.has(Role.IT)
    return before.is_vague or (is_a_first_look and is_on_the_same_item)


def take_over(before: Draft, draft: Draft) -> None:
    """Give a wish the people and the details of the one that only led to it."""
    draft.clauses += before.clauses
    draft.parts += having(before.parts, *ADDS_TO_A_WISH)
    draft.asides += before.asides
    draft.people = before.people
