"""What two wishes that stand side by side share: a unit of time, an item or a condition."""

from collections.abc import Iterable
from dataclasses import replace

from tracker.engine.chat.details import ADDS_TO_A_WISH
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import RECORDS, TIMES, Part, Role, first, having
from tracker.engine.chat.verbs import ON_AN_ITEM, Fit


def in_the_unit_of(timed: Draft, parts: list[Part]) -> list[Part]:
    """The parts with a bare number read as a time, in the unit that another wish's time has."""
    unit = having(timed.parts, Role.TIME)[0].value(Role.TIME).lstrip("0123456789. ")
    if len(unit) > 2:
        unit = f"{unit.removesuffix('s')}s"
    found = list(parts)
    if number := first(parts, Role.NUMBER):
        time = f"{number.value(Role.NUMBER)} {unit}"
        found[found.index(number)] = replace(number, roles={Role.TIME: [time]})
    return found


def share_unit(before: Draft, draft: Draft) -> None:
    """Give a bare number the unit of the wish before it, as in "2 days on the bus and 2 on the rig"."""
    if before.has(Role.TIME) and not (draft.is_money or draft.has(Role.TIME, Role.STOCK)):
        draft.parts = in_the_unit_of(before, draft.parts)


def share_time(draft: Draft, others: Iterable[Draft]) -> None:
    """In "the hull and the comms, 2 days each" both jobs get the time."""
    if not draft.has(Role.EACH):
        return
    for other in others:
        if other.meaning == draft.meaning and not other.has(Role.TIME):
            other.parts += having(draft.parts, Role.TIME)


def share_item_and_condition(before: Draft, draft: Draft) -> None:
    """In "if there is time, diagnose and repair the pump" both wishes get the pump and the condition."""
    if before.meaning in ON_AN_ITEM and not before.has(Role.ITEM, Role.UNKNOWN):
        before.parts += having(draft.parts, Role.ITEM)
    if draft.main.follows_and:
        draft.asides += [aside for aside in before.asides if aside.opener.has(Role.IF)]


def share_doubt_about_the_worker(before: Draft, draft: Draft) -> None:
    """A wish that takes its worker from the one before it also takes the question of who that is."""
    if draft.subjects or draft.who != before.who:
        return
    for question in before.questions:
        if question.key == "who":
            draft.ask(*question)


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
