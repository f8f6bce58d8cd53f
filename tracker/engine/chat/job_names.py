"""Takes a name from a player's words: that of a new item or skill, or of the job itself."""

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import (
    BREAKS,
    DETERMINERS,
    PREPOSITIONS,
    SUBJECTS,
    TIMES,
    VERBS,
    Part,
    Role,
    first,
    having,
)

NEVER_IN_A_NAME = (
    *TIMES,
    *(Role.NUMBER, Role.AMOUNT, Role.ROLLS, Role.PERSON, Role.OWN_MONEY, Role.PARTY_MONEY),
    *(Role.REPEAT, Role.NOT, Role.OR, Role.UNSURE, Role.FIRST, Role.INSTEAD),
)
ONLY_INSIDE_A_NAME = (
    *PREPOSITIONS,
    *DETERMINERS,
    *BREAKS,
    Role.FILLER,
    Role.BE,
    Role.INTENT,
    Role.AMEND,
)
BEFORE_AN_ACTIVITY = (*SUBJECTS, Role.FILLER, Role.BE, Role.INTENT, Role.AMEND, Role.FOR)


def looks_like_a_noun(part: Part) -> bool:
    """Whether an everyday word is used as a name, as "still" is in "build a still"."""
    return part.is_noun or part.text.istitle()


def may_start_a_name(part: Part) -> bool:
    if part.has(Role.FILLER) and looks_like_a_noun(part):
        return True
    return not part.has(*ONLY_INSIDE_A_NAME, *SUBJECTS, *NEVER_IN_A_NAME, Role.IT)


def name_after_the_verb(draft: Draft, stops: tuple[Role, ...] = ()) -> list[Part]:
    """The words after the verb, up to the first that can't be in a name or is one of `stops`."""
    if quoted := first(draft.after_verb, Role.QUOTE):
        return [quoted]
    found: list[Part] = []
    for part in draft.after_verb:
        if found and part.has(*NEVER_IN_A_NAME, *stops) and part.text.lower() != "of":
            break
        if found or may_start_a_name(part):
            found.append(part)
    while found and found[-1].has(*ONLY_INSIDE_A_NAME) and not looks_like_a_noun(found[-1]):
        found.pop()
    return found


def text_of(draft: Draft, words: list[Part]) -> str:
    """Some neighbouring parts of the main clause, as the player spelt them."""
    if not words:
        return ""
    if len(words) == 1 and words[0].has(Role.QUOTE):
        return words[0].value(Role.QUOTE)
    return draft.main.line.text[words[0].start : words[-1].end]


def take_new_name(draft: Draft, stops: tuple[Role, ...] = ()) -> str:
    """The name after the verb. Its words count as used."""
    words = name_after_the_verb(draft, stops)
    draft.use(*words)
    return text_of(draft, words)


def in_the_players_words(draft: Draft) -> str:
    """The main clause as a job's name: its longest run of words with no person, time or number."""
    verbs = having(draft.main.parts, *VERBS)
    verb = next((part for part in verbs if part.means(Role.ACTIVITY) != ["timing"]), None)
    runs: list[list[Part]] = [[]]
    for part in draft.main.parts:
        leads_to_the_verb = verb and part.start < verb.start and not part.has(Role.UNKNOWN)
        if leads_to_the_verb or part.has(*NEVER_IN_A_NAME):
            runs.append([])
        elif any(runs) or not part.has(*BEFORE_AN_ACTIVITY):
            runs[-1].append(part)
    for run in runs:
        while run and run[-1].has(*ONLY_INSIDE_A_NAME):
            run.pop()
    text = text_of(draft, max(runs, key=len))
    return text[:1].upper() + text[1:]
