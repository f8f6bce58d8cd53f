"""The questions that any kind of wish may raise: about who acts, and about what is left over."""

from collections.abc import Sequence
from itertools import pairwise

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import RECORDS, SUBJECTS, TIMES, Part, Role, first, having
from tracker.engine.chat.small_talk import has_intent, lead_of
from tracker.engine.chat.verbs import GIFTS, ON_AN_ITEM, TRADES
from tracker.engine.chat.vocabulary import Known, known_records
from tracker.engine.chat.wishes import Kind
from tracker.engine.english import quote
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values.names import fold

NEVER_LEFT_OVER = (Role.TIME, Role.TIME_A_DAY, Role.NUMBER, Role.AMOUNT, Role.ROLLS, Role.NOT)


def ask_about_the_subject(draft: Draft, known: Known) -> None:
    names = list(dict.fromkeys([*draft.people[:1], *(each.name for each in known.crew)]))
    lead, verb = lead_of(draft.main, draft.verb), draft.verb.part
    for part in draft.subjects:
        if part.is_shortened:
            draft.ask(f"Who is {quote(part.text)}?", "who", names)
        elif part.is_typo:
            draft.assumed.append("who")
    if verb and verb.is_typo:
        draft.assumed.append("task")
    if (
        verb is None
        and draft.meaning in ON_AN_ITEM
        and draft.meaning != "repair"
        and draft.main.follows_then
    ):
        draft.ask("Is it the same task again, or a repair?", "task", [draft.meaning, "repair"])
    if draft.meaning == "cancel" or draft.has(Role.FIRST):
        return
    if first(lead, Role.YOU) and first(draft.subjects, Role.PERSON):
        draft.ask("It asks someone else. Who does it?", "who", names)
    if draft.subjects:
        return
    is_bare = not draft.has(
        *TIMES, *RECORDS, Role.SKILL, Role.PERSON, Role.FOR_PAY, Role.NUMBER, Role.AMOUNT
    )
    if is_bare and draft.meaning == "earn" and draft.message.speaker and len(draft.main.parts) < 2:
        draft.ask("Is this a wish for paid work?")
    if first(lead, Role.WE) and draft.meaning not in (*TRADES, *GIFTS):
        draft.ask('Who is "we"?', "who", names)
    strangers = [part for part in having(lead, Role.UNKNOWN) if not part.text.endswith("ly")]
    is_third_person = verb is not None and verb.text.split()[0].lower().endswith("s")
    if strangers and (is_third_person or has_intent(lead) or not draft.own):
        draft.ask(f"Who does it? It says {quote(strangers[0].text)}.", "who", names)


def ask_about_shared_times(drafts: Sequence[Draft]) -> None:
    """Ask about "the hull and the comms, 4 days", where the time may be for one job, each or both."""
    for before, draft in pairwise(drafts):
        time = first(draft.parts, Role.TIME)
        is_listed_with_it = (
            draft.main.follows_and and draft.verb.part is None and not draft.subjects
        )
        if (
            time
            and is_listed_with_it
            and before.meaning == draft.meaning
            and not before.has(*TIMES)
        ):
            for each in (before, draft):
                each.ask(
                    f"{quote(time.text)} is said of two jobs. How long is this one?",
                    "time",
                    time.means(Role.TIME),
                )


def ask_about_leftovers(draft: Draft) -> None:
    """A wish is ready only if every number, time, name, condition and alternative has been used."""
    for opener, parts, text in draft.asides:
        is_an_order = opener.text.lower() == "after" or first(parts, Role.DONE, *SUBJECTS)
        if opener.has(Role.IF) or (opener.has(Role.AFTER) and not is_an_order):
            draft.ask(f"It has a condition: {quote(text)}. Go ahead?")
        elif not opener.has(Role.BECAUSE) and first(parts, Role.TIME, Role.NUMBER, Role.AMOUNT):
            draft.ask(f"It also says {quote(text)}. Is this right as it is?")
    if part := first(draft.parts, Role.OR):
        draft.ask(f"It gives a choice, with {quote(part.text)}. Take this one?")
    if (part := first(draft.parts, Role.UNSURE)) and not is_about_a_number(draft, part):
        draft.ask(f"It says {quote(part.text)}. Go ahead?")
    used = {*draft.values.values(), *draft.people}
    for part in draft.parts:
        names = [name for role in (*RECORDS, Role.PERSON) for name in part.means(role)]
        is_a_name = names and not (part.is_vague or part.has(Role.IT)) and used.isdisjoint(names)
        if is_a_name or part.has(*NEVER_LEFT_OVER):
            draft.ask(f"It also says {quote(part.text)}. Is this right as it is?")
            break


def is_about_a_number(draft: Draft, maybe: Part) -> bool:
    """Whether a "maybe" only softens a number, as in "maybe 3 days"."""
    clause = next((each for each in draft.clauses if maybe in each.parts), None)
    after = [part for part in clause.after(maybe) if not part.has(Role.FILLER)] if clause else []
    return first(after[:1], Role.TIME, Role.NUMBER, Role.AMOUNT) is not None


def ask_about_a_request(
    campaign: Campaign, draft: Draft, kind: Kind, sender: Sequence[str]
) -> None:
    """A request needs the GM's word to roll dice, to act for another player or to reach a secret."""
    values = draft.values
    every, public = (known_records(campaign, public=each) for each in (False, True))
    secret_names = set(map(fold, every.things)) - set(map(fold, public.things))
    for name in (values.get("item", ""), values.get("stock", "")):
        if fold(name) in secret_names:
            draft.ask(f"{quote(name)} is also the name of something secret. Use that?")
    if "rolls" in values:
        draft.ask(f"The player says that they rolled {values['rolls']}. Take their word?")
    who, purse = values.get("who", ""), values.get("purse", PARTY_NAME)
    players = {each.name: each.player for each in public.crew if each.has_a_player}
    player = players.get(who, "")
    if sender and player and who not in sender:
        draft.ask(f"{who} is {player}'s character. Allow it?")
    elif kind in (Kind.GIVE, Kind.CANCEL) and who not in sender:
        draft.ask(f"The sender doesn't play {who or 'anyone'}. Allow it?")
    elif (kind is Kind.GIVE or purse != PARTY_NAME) and purse not in sender:
        owner = "the party" if purse == PARTY_NAME else purse
        draft.ask(f"It uses {owner}'s purse. Allow it?")
