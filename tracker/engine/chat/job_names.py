"""Takes a name from a player's words: that of a new item or skill, or of the job itself.

Players read such a name, so it has no private part, and is never cut in the middle of a phrase.
"""

from collections.abc import Iterable
from itertools import dropwhile, groupby, pairwise, takewhile

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import (
    BREAKS,
    DETERMINERS,
    DOUBTS,
    PREPOSITIONS,
    SUBJECTS,
    TIMES,
    VERBS,
    Part,
    Role,
    first,
)
from tracker.engine.chat.verbs import Fit
from tracker.engine.values.names import LONGEST_NAME

NEVER_IN_A_NAME = (
    *TIMES,
    *(Role.AMOUNT, Role.RATE, Role.ROLLS, Role.OWN_MONEY),
    *(Role.REPEAT, Role.FIRST, Role.INSTEAD, Role.SECRET),
)
UNUSED_IN_A_NAME = (*DOUBTS, Role.NO, Role.NUMBER, Role.PERSON, Role.ITEM)
"""The parts that may be in a name, but that a name doesn't account for."""
ONLY_INSIDE_A_NAME = (
    *PREPOSITIONS,
    *DETERMINERS,
    *BREAKS,
    *(Role.FILLER, Role.BE, Role.INTENT, Role.AMEND),
)
BEFORE_AN_ACTIVITY = (
    *SUBJECTS,
    *DOUBTS,
    *(Role.WE, Role.FILLER, Role.BE, Role.INTENT, Role.AMEND, Role.FOR, Role.GM),
)


def looks_like_a_noun(part: Part) -> bool:
    """Whether an everyday word is used as a name, as "still" is in "build a still"."""
    return part.has(Role.FILLER) and (part.is_noun or part.text.istitle())


def may_be_in_a_name(part: Part) -> bool:
    return not (part.is_private or part.use not in ("", "skill") or part.has(*NEVER_IN_A_NAME))


def may_start_a_name(part: Part) -> bool:
    is_everyday = part.has(*ONLY_INSIDE_A_NAME, *SUBJECTS, *DOUBTS, Role.NUMBER, Role.IT)
    return may_be_in_a_name(part) and (looks_like_a_noun(part) or not is_everyday)


def trimmed(parts: Iterable[Part]) -> list[Part]:
    """The parts without those at the end that only lead on to something, such as "for the"."""

    def leads_on(part: Part) -> bool:
        return part.has(*ONLY_INSIDE_A_NAME) and not looks_like_a_noun(part)

    return list(dropwhile(leads_on, reversed(list(parts))))[::-1]


def name_after_the_verb(draft: Draft, stops: tuple[Role, ...] = ()) -> list[Part]:
    """The words after the verb, up to the first that can't be in a name or is one of `stops`."""
    quoted = first(draft.after_verb, Role.QUOTE)
    if quoted and not quoted.is_private:
        return [quoted]
    words = list(dropwhile(lambda part: not may_start_a_name(part), draft.after_verb))

    def goes_on(part: Part) -> bool:
        is_a_stop = part.has(*stops) and not part.says("of") and part is not words[0]
        return may_be_in_a_name(part) and not is_a_stop

    return trimmed(takewhile(goes_on, words))


def text_of(draft: Draft, words: list[Part]) -> str:
    """Some parts of the main clause, as the player spelt them, without the parts between them."""
    if len(words) == 1 and words[0].has(Role.QUOTE):
        return words[0].value(Role.QUOTE)
    runs = groupby(draft.main.every, lambda part: (part.head or part) in words)
    spans = (list(run) for is_in_the_name, run in runs if is_in_the_name)
    return " ".join(draft.main.line.text[run[0].start : run[-1].end] for run in spans)


def take_name(draft: Draft, key: str, words: list[Part]) -> str:
    """The text of a name. Its words count as used, as far as the name is sure to mean them."""
    text = text_of(draft, words)
    if len(text) <= LONGEST_NAME:
        draft.use(key, *(part for part in words if is_accounted_for(draft, part)))
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME + 1].rpartition(" ")[0]


def is_accounted_for(draft: Draft, part: Part) -> bool:
    is_only_like_a_name = part.is_vague and not part.has(Role.NUMBER)
    is_typed_as_a_name = draft.verb.fit is Fit.EXACT and part.has(Role.ITEM)
    is_free = is_only_like_a_name or is_typed_as_a_name or part.has(Role.QUOTE)
    return is_free or not part.has(*UNUSED_IN_A_NAME)


def in_the_players_words(draft: Draft) -> str:
    """The main clause from its activity on, without the values that were read from it."""
    main = draft.main
    subject = next((part for part in reversed(draft.subjects) if part in main.parts), None)
    parts = from_the_activity_on(main.after(subject) if subject else main.parts)
    verb = next((part for part in parts if is_an_activity(part)), None)
    # Words before the verb may be who acts, or may turn paid work round: "avoid working".
    is_plain = verb is None or verb.is_noun or (bool(draft.subjects) and not draft.is_paid_work)
    lead = [] if is_plain else list(takewhile(lambda part: part is not verb, parts))
    words = without_values(draft, parts)
    says_only_where = draft.is_paid_work and first(words[:1], *PREPOSITIONS)
    text = take_name(draft, "name", words)
    draft.use("", *(part for part in lead if part.use == "name" and not part.has(Role.SKILL)))
    if says_only_where:
        text = f"work {text}"[:LONGEST_NAME]
    return text[:1].upper() + text[1:]


def from_the_verb_on(draft: Draft) -> str:
    """The name that a job would have in the player's words. It uses none of them."""
    said = [*filter(None, [draft.verb.part]), *draft.after_verb]
    words = takewhile(lambda part: part.has(Role.ITEM) or may_be_in_a_name(part), said)
    text = text_of(draft, trimmed(part for part in words if not part.is_private))
    return text[:1].upper() + text[1:] if len(text) <= LONGEST_NAME else ""


def is_an_activity(part: Part) -> bool:
    return part.has(*VERBS) and "timing" not in part.means(Role.ACTIVITY)


def from_the_activity_on(parts: list[Part]) -> list[Part]:
    """The parts without the "I'll spend 2 days" that leads up to what is done."""
    for at, part in enumerate(parts):
        leads_to_a_time = part.has(*VERBS) and first(parts[at + 1 : at + 3], *TIMES) is not None
        leads_up = part.has(*BEFORE_AN_ACTIVITY) or part.says("of") or leads_to_a_time
        if is_an_activity(part) or (may_be_in_a_name(part) and not leads_up):
            return parts[at:]
    return []


def without_values(draft: Draft, parts: list[Part]) -> list[Part]:
    """The parts that may be in a name, less the "for" or the "with" before each that is left out."""
    # In "a 2 day bender" the time can't be cut out.
    pairs = pairwise(parts)
    kept = [time for time, after in pairs if time.has(Role.TIME) and after.has(Role.UNKNOWN)]
    # Nor can it in "take the month off".
    pairs = pairwise(draft.main.every)
    kept += [time for time, after in pairs if time.has(Role.TIME) and after.head in parts]
    words: list[Part] = []
    for part in parts:
        if may_be_in_a_name(part) or (part in kept and not part.is_private):
            words.append(part)
        else:
            words = trimmed(words)
    # A name may end in "down" or "out", but not in an "in his" whose noun was only a filler.
    ends_in_a_filler = first(words[-1:], Role.FILLER, Role.THE) is not None
    return trimmed(words) if ends_in_a_filler else words
