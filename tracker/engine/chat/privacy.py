"""Finds the words that players must not get, and the wishes that are made in secret."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from tracker.engine.chat.clauses import Sentence
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import Part, Role
from tracker.engine.chat.speakers import short_names
from tracker.engine.chat.wishes import PUBLIC_TEXTS, Wish, WishKind
from tracker.engine.chat.words import Phrases, word_list, words_of
from tracker.engine.model import Campaign, Debt, Status
from tracker.engine.secrecy import is_secret
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import singular

BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
SPOILER_BARS = "||"


class PrivateWords:
    """Marks what is in brackets, or follows "GM". Brackets may run on over a message's lines."""

    def __init__(self) -> None:
        self.depth = 0
        self.is_in_spoiler = False

    def mark(self, parts: Sequence[Part]) -> None:
        is_said_to_the_gm = False
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            self.depth = max(0, self.depth + BRACKETS.get(part.text, 0))
            names_the_gm = any(word in word_list("gm", "markers") for word in part.plain.split())
            ends_a_sentence = following is not None and following.has(Role.STOP)
            is_said_to_the_gm |= names_the_gm and not ends_a_sentence
            part.is_private = is_said_to_the_gm or self.depth > 0
            if part.text == SPOILER_BARS:
                self.is_in_spoiler = not self.is_in_spoiler
                part.roles = {Role.SECRET if self.is_in_spoiler else Role.FILLER: []}
            if part.has(Role.SECRET) or part.text == SPOILER_BARS:
                part.use = "secret"


def secret_drafts(sentences: Iterable[Sentence], drafts: Sequence[Draft]) -> list[Draft]:
    """Those of a message's wishes that a word such as "secretly" is said of.

    Before or in a wish, it is said of that one and the rest. Anywhere else, it is said of all.
    """
    for sentence in sentences:
        for at, clause in enumerate(sentence):
            if any(part.has(Role.SECRET) for part in clause.every):
                leads_a_wish = any(draft.main in sentence[at:] for draft in drafts)
                start = clause.position if leads_a_wish else (0, 0)
                return [draft for draft in drafts if draft.main.position >= start]
    return []


@lru_cache(maxsize=4)
def name_table(names: tuple[tuple[str, str], ...]) -> Phrases:
    table = Phrases(singular)
    for spelt, name in names:
        table.add(spelt, name)
    return table


def holds_a_secret_name(campaign: Campaign, text: str) -> bool:
    """Whether a text names a secret character, item or stock, other than within a public name."""
    records = [each for each in campaign.records() if each.status is not Status.REMOVED]
    secrets = {each.name for each in records if is_secret(campaign, each.id)}
    spellings = short_names(campaign.crew()) | {each.name: each.name for each in records}
    names, words, at = name_table(tuple(spellings.items())), words_of(text), 0
    while at < len(words):
        found = names.find(words, at)
        if found and secrets.issuperset(found.meanings):
            return True
        at += found.length if found else 1
    return False


def with_secrecy(campaign: Campaign, wish: Wish) -> Wish:
    """The wish, made secret if players would otherwise learn of a secret record by it."""
    values = wish.values
    texts = (values.get(key, "") for key in (*PUBLIC_TEXTS, "who", "patient", "purse", "to"))
    reaches_a_secret = holds_a_secret_name(campaign, " . ".join(texts))
    if wish.kind is WishKind.GIVE and "repay" in values:
        reaches_a_secret |= any(debt.secret for debt in debts_repaid_by(campaign, values)[:1])
    is_about_a_job = wish.target is not None and not wish.adds_a_job
    if "secret" in values or is_about_a_job or not reaches_a_secret:
        return wish
    return replace(wish, values=values | {"secret": "yes"}, assumed=(*wish.assumed, "secret"))


def debts_repaid_by(campaign: Campaign, values: Mapping[str, str]) -> list[Debt]:
    ids = {each.name: each.id for each in campaign.crew()}
    return campaign.debts_of(*(ids.get(values.get(key, ""), PARTY) for key in ("purse", "to")))
