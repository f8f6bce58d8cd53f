"""The questions about what a player may ask for on their own word."""

from collections.abc import Sequence

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.vocabulary import known_records
from tracker.engine.chat.wishes import WishKind
from tracker.engine.english import quote
from tracker.engine.model import Campaign, Character
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values.comma_lists import split
from tracker.engine.values.names import fold


def others_characters(crew: Sequence[Character], played: Sequence[str]) -> dict[str, str]:
    """The characters of the other players than whoever plays `played`, each with their player."""
    own = {each.player for each in crew if each.name in played}
    return {each.name: each.player for each in crew if each.has_a_player and each.player not in own}


def ask_about_other_players(crew: Sequence[Character], draft: Draft, played: Sequence[str]) -> None:
    """Ask before one player's words set another's character to work, or open their purse."""
    values, others = draft.values, others_characters(crew, played)
    companions = [values.get("teacher"), *split(values.get("helpers", ""))]
    only_moves_a_job = draft.kind is WishKind.FIRST and "task" not in values
    takes_part = not set(companions).isdisjoint(played)
    for key in ("purse",) if only_moves_a_job or takes_part else ("who", "purse"):
        if (name := values.get(key, "")) in others:
            draft.confirm(f"{name} is {others[name]}'s character. Allow it?", key, is_guessed=False)
            return


def ask_about_a_request(campaign: Campaign, draft: Draft, sender: Sequence[str]) -> None:
    """A request needs the GM's word to roll dice, to act for another player or to reach a secret."""
    values = draft.values
    # A request's own words are never published, and the ledger is.
    values.pop("reason", None)
    every, public = (known_records(campaign, public=each) for each in (False, True))
    secret_names = set(map(fold, every.things)) - set(map(fold, public.things))
    for key in ("item", "stock"):
        if fold(name := values.get(key, "")) in secret_names:
            text = f"{quote(name)} is also the name of something secret. Use that?"
            draft.confirm(text, key, is_guessed=False)
    if values.get("rolls"):
        draft.confirm(
            f"The player says that they rolled {values['rolls']}. Take their word?", "rolls"
        )
    if text := lack_of_standing(public.crew, draft, sender):
        draft.confirm(f"{text} Allow it?", is_guessed=False)


def lack_of_standing(crew: Sequence[Character], draft: Draft, sender: Sequence[str]) -> str:
    """A sentence on why the sender can't ask for a wish by themselves, or a blank if they can."""
    who, purse = draft.values.get("who", ""), draft.values.get("purse") or PARTY_NAME
    others = others_characters(crew, sender)
    if sender and who in others:
        return f"{who} is {others[who]}'s character."
    if draft.kind in (WishKind.GIVE, WishKind.CANCEL) and who not in sender:
        return f"The sender doesn't play {who or 'anyone'}."
    if (draft.kind is WishKind.GIVE or purse != PARTY_NAME) and purse not in sender:
        return f"It uses {'the party' if purse == PARTY_NAME else purse}'s purse."
    return ""
