"""Reads the values of a trade or a gift from a draft."""

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import (
    DETERMINERS,
    PREPOSITIONS,
    SUBJECTS,
    Part,
    Role,
    first,
    having,
)
from tracker.engine.chat.verbs import Fit
from tracker.engine.chat.vocabulary import Known
from tracker.engine.english import quote
from tracker.engine.model import Campaign, Stock
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values.goods import PARTY

THE_PARTY = (Role.PARTY_MONEY, Role.GROUP, Role.GROUP_NAME)


def read_trade(known: Known, draft: Draft) -> None:
    values = draft.values
    if draft.who:
        values["who"] = draft.who
    is_own = draft.take(Role.OWN_MONEY) and draft.who
    values["purse"] = draft.who if is_own else PARTY_NAME
    if is_own and draft.has(Role.PARTY_MONEY):
        draft.ask("Whose money is it?", "purse", [draft.who, PARTY_NAME])
    part = first(draft.after_verb, Role.STOCK) or first(draft.parts, Role.STOCK)
    if part is None or (part.is_vague and is_in_another_name(draft, part)):
        read_unlisted_goods(draft)
        return
    draft.set_from("stock", part, part.means(Role.STOCK))
    draft.use(*(each for each in draft.parts if values["stock"] in each.means(Role.STOCK)))
    stock = next(each for each in known.stock if each.name == values["stock"])
    read_count(draft, part, stock)
    read_price(draft, stock)
    if draft.verb.part is None and draft.verb.fit is Fit.LACKING:
        draft.ask("Is this a purchase?")


def is_in_another_name(draft: Draft, piece: Part) -> bool:
    """Whether a piece of a stock's name starts some other name, as in "fuel pump"."""
    after = draft.main.after(piece) if piece in draft.main.parts else []
    is_last_word = (
        piece.value(Role.STOCK).lower().rstrip("s").endswith(piece.text.lower().rstrip("s"))
    )
    is_one_thing = draft.has(Role.A) and not draft.has(Role.NUMBER)
    return bool(after) and after[0].has(Role.UNKNOWN) and not is_last_word and is_one_thing


def read_count(draft: Draft, named: Part, stock: Stock) -> None:
    counts = [part for part in having(draft.parts, Role.NUMBER) if not is_a_price(draft, part)]
    before = draft.main.before(named) if named in draft.main.parts else []
    if counts:
        draft.use(counts[0])
        draft.values["count"] = counts[0].value(Role.NUMBER)
        if counts[0].is_vague:
            draft.ask(f"How many is {quote(counts[0].text)}?", "count", [draft.values["count"]])
    elif draft.meaning == "sell" and draft.has(Role.ALL, Role.HALF):
        draft.assume("count", str(stock.count // 2 if draft.has(Role.HALF) else stock.count))
    elif first(before[-2:], Role.A):
        draft.values["count"] = "1"
    else:
        draft.ask(f"How many {stock.name}?", "count")


def is_a_price(draft: Draft, number: Part) -> bool:
    previous = draft.previous(number)
    return previous is not None and previous.text.lower() in ("for", "at", "@")


def read_price(draft: Draft, stock: Stock) -> None:
    """A price that is said is taken if it is the listed one. Otherwise the GM is asked."""
    prices = [part for part in having(draft.parts, Role.NUMBER) if is_a_price(draft, part)]
    count = draft.values.get("count", "")
    for part in (*having(draft.parts, Role.AMOUNT), *prices):
        draft.use(part)
        said = (part.means(Role.AMOUNT) or part.means(Role.NUMBER))[0]
        total = stock.price * int(count) if stock.price and count.isdecimal() else None
        if said not in (str(stock.price), str(total)):
            choices = [str(stock.price)] if stock.price is not None else []
            draft.ask(
                f"It says {quote(part.text)}. What is the price of each?", "price", [*choices, said]
            )


def read_unlisted_goods(draft: Draft) -> None:
    words: list[Part] = []
    for part in draft.after_verb:
        if words and part.has(*PREPOSITIONS, Role.NUMBER, Role.AMOUNT, Role.TIME, Role.OWN_MONEY):
            break
        if words or not part.has(*DETERMINERS, *SUBJECTS, *PREPOSITIONS, Role.NUMBER, Role.AMOUNT):
            words.append(part)
    draft.use(*words)
    name = draft.main.line.text[words[0].start : words[-1].end].strip('"“”') if words else ""
    counts = [part for part in having(draft.parts, Role.NUMBER) if not is_a_price(draft, part)]
    draft.use(*counts[:1])
    draft.values |= {"stock": name, "count": counts[0].value(Role.NUMBER) if counts else "1"}
    said = draft.take(Role.AMOUNT, Role.NUMBER)
    prices = (said.means(Role.AMOUNT) or said.means(Role.NUMBER)) if said else []
    if not name:
        draft.ask(f"What do they {draft.meaning}?", "stock")
    else:
        draft.ask(f"{quote(name)} is not listed. What is the price of each?", "price", prices)


def read_gift(campaign: Campaign, known: Known, draft: Draft) -> None:
    values, me = draft.values, draft.who
    if me:
        values["who"] = me
    giver, receiver = named_ends(draft)
    names_an_outsider = first(draft.after_verb, Role.UNKNOWN) is not None
    purses = [PARTY_NAME, *(each.name for each in known.crew)]
    if draft.meaning == "borrow":
        giver, receiver = giver or receiver or PARTY_NAME, me
        if first(draft.after_verb[:1], Role.TO):
            draft.ask(f"Is it {me} who borrows?")
    elif giver and giver != me and not (receiver or names_an_outsider):
        receiver = me
    elif draft.verb.part and draft.verb.part.text.lower().startswith(("withdraw", "take")):
        giver, receiver = giver or receiver or PARTY_NAME, me
    elif receiver == me and not giver:
        giver = PARTY_NAME
        draft.ask("Whose credits are they?", "purse", [each for each in purses if each != me])
    elif not (receiver or names_an_outsider):
        receiver = PARTY_NAME
        draft.assumed.append("to")
    values["purse"] = giver or me or PARTY_NAME
    values["to"] = receiver
    if not receiver:
        draft.ask("It goes to someone outside the crew. Enter it in the ledger as spent?")
    elif receiver == values["purse"]:
        draft.ask("Who gets the credits?", "to", [each for each in purses if each != receiver])
    if draft.meaning in ("lend", "borrow"):
        values["loan"] = "yes"
    elif draft.meaning == "repay" or says(draft, "repay"):
        values["repay"] = "yes"
    read_amount(campaign, known, draft)


def says(draft: Draft, meaning: str) -> bool:
    return any(meaning in part.means(Role.VERB) for part in draft.main.parts)


def named_ends(draft: Draft) -> tuple[str, str]:
    """The purses that the words name as the giver's and as the receiver's."""
    giver = receiver = ""
    lead = [part for part in draft.main.parts if part not in draft.after_verb]
    for part in having(draft.parts, *SUBJECTS, *THE_PARTY, Role.OWN_MONEY, Role.THEIR):
        is_in_main = part in draft.main.parts
        is_pronoun = part.has(Role.THEY, Role.THEIR) or (part.has(Role.ME) and not is_in_main)
        is_ordinary_word = part.has(Role.GROUP) and not draft.follows(
            part, Role.TO, Role.FROM, Role.VERB
        )
        if is_pronoun or is_ordinary_word or part.text.lower() in ("i", "im", "ill"):
            continue
        name = PARTY_NAME
        if part.has(Role.OWN_MONEY):
            name = draft.who
        elif part.has(*SUBJECTS):
            name = draft.name_in(part)
        is_source = draft.follows(part, Role.FROM, Role.WITH) or part in lead
        is_source = is_source or (not part.has(Role.PERSON, Role.ME) and bool(receiver))
        is_source = is_source or (part.has(Role.OWN_MONEY) and not draft.follows(part, Role.TO))
        if is_source and giver in ("", name):
            giver = name
        elif not is_source and receiver in ("", name):
            receiver = name
        else:
            continue
        draft.use(part)
    return giver, receiver


def read_amount(campaign: Campaign, known: Known, draft: Draft) -> None:
    values = draft.values
    ids = {each.name: each.id for each in known.crew}
    owed = campaign.owed(ids.get(values["purse"], PARTY), ids.get(values["to"], PARTY))
    if amount := draft.take(Role.AMOUNT) or draft.take(Role.NUMBER):
        values["credits"] = (amount.means(Role.AMOUNT) or amount.means(Role.NUMBER))[0]
        if amount.is_vague:
            draft.ask(f"How much is {quote(amount.text)}?", "credits", [values["credits"]])
    elif "repay" in values and owed > 0 and not draft.has(Role.HALF):
        draft.assume("credits", str(owed))
    else:
        draft.ask("How many credits?", "credits")
