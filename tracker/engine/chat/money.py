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


def read_trade(known: Known, draft: Draft) -> None:
    values = draft.values
    values["who"] = draft.who
    is_own = draft.take(Role.OWN_MONEY) and draft.who
    values["purse"] = draft.who if is_own else PARTY_NAME
    if is_own and draft.has(Role.PARTY_MONEY):
        draft.ask("Whose money is it?", "purse", [draft.who, PARTY_NAME])
    part = first(draft.after_verb, Role.STOCK) or first(draft.parts, Role.STOCK)
    is_one_thing = draft.has(Role.A) and not draft.has(Role.NUMBER)
    if part is None or (
        is_one_thing and draft.may_start_another_name(part, part.value(Role.STOCK))
    ):
        read_unlisted_goods(draft)
        return
    draft.set_from("stock", part, part.means(Role.STOCK))
    draft.use(*(each for each in draft.parts if values["stock"] in each.means(Role.STOCK)))
    stock = next(each for each in known.stock if each.name == values["stock"])
    read_count(draft, part, stock)
    read_price(draft, stock)
    if draft.verb.part is None and draft.verb.fit is Fit.LACKING:
        draft.ask("Is this a purchase?")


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
    return previous is not None and previous.text.lower() in ("for", "at")


def read_price(draft: Draft, stock: Stock) -> None:
    """A price that is said is taken if it is the listed one. Otherwise the GM is asked."""
    prices = [part for part in having(draft.parts, Role.NUMBER) if is_a_price(draft, part)]
    count = draft.values.get("count", "")
    for part in (*having(draft.parts, Role.AMOUNT), *prices):
        draft.use(part)
        said = part.figure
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
    prices = [said.figure] if said else []
    if not name:
        draft.ask(f"What do they {draft.meaning}?", "stock")
    else:
        draft.ask(f"{quote(name)} is not listed. What is the price of each?", "price", prices)


def read_gift(campaign: Campaign, known: Known, draft: Draft) -> None:
    purses = [PARTY_NAME, *(each.name for each in known.crew)]
    says_own_money = draft.has(Role.OWN_MONEY)
    giver, receiver = giver_and_receiver(draft, purses)
    draft.values |= {"who": draft.who, "purse": giver, "to": receiver}
    if not receiver:
        draft.ask("It goes to someone outside the crew. Enter it in the ledger as spent?")
    elif receiver == giver:
        draft.ask("Who gets the credits?", "to", [each for each in purses if each != receiver])
    is_to_an_npc = any(each.name == receiver and not each.has_a_player for each in known.crew)
    if is_to_an_npc and giver == draft.who and not (draft.subjects or says_own_money):
        # "Give the pilot a bonus" may well be said on behalf of the party.
        draft.ask("Whose credits are they?", "purse", [giver, PARTY_NAME])
    says_repay = any("repay" in part.means(Role.VERB) for part in draft.main.parts)
    if draft.meaning in ("lend", "borrow"):
        draft.values["loan"] = "yes"
    elif draft.meaning == "repay" or says_repay:
        draft.values["repay"] = "yes"
    read_amount(campaign, known, draft)


def giver_and_receiver(draft: Draft, purses: list[str]) -> tuple[str, str]:
    """The two purses of a gift. The receiver is blank if it is someone outside the crew."""
    giver, receiver = named_purses(draft)
    worker, verb = draft.who, draft.verb.part
    names_an_outsider = first(draft.after_verb, Role.UNKNOWN) is not None
    is_taken = verb is not None and verb.text.lower().startswith(("withdraw", "take"))
    if draft.meaning == "borrow" and first(draft.after_verb[:1], Role.TO):
        draft.ask(f"Is it {worker} who borrows?")
    if draft.meaning == "borrow" or is_taken:
        return giver or receiver or PARTY_NAME, worker
    if receiver == worker and not giver:
        draft.ask("Whose credits are they?", "purse", [each for each in purses if each != worker])
        return PARTY_NAME, worker
    if receiver or names_an_outsider:
        return giver or worker or PARTY_NAME, receiver
    if giver and giver != worker:
        return giver, worker
    draft.ask("Who gets the credits?", "to", [each for each in purses if each != worker])
    return worker or PARTY_NAME, PARTY_NAME


def named_purses(draft: Draft) -> tuple[str, str]:
    """The purses that the words name as the giver's and as the receiver's. Either may be blank."""
    giver = receiver = ""
    for part in list(draft.parts):
        if not (name := purse_named_by(draft, part)):
            continue
        if names_the_source(draft, part, has_receiver=bool(receiver)):
            giver = giver or name
            is_used = giver == name
        else:
            receiver = receiver or name
            is_used = receiver == name
        if is_used:
            draft.use(part)
    return giver, receiver


def purse_named_by(draft: Draft, part: Part) -> str:
    """A character's name, the party's, or a blank if the part names no purse."""
    if part.has(Role.OWN_MONEY):
        return draft.who
    if part.has(Role.ME):
        is_an_object = part in draft.main.parts and part.text.lower() not in ("i", "im", "ill")
        return draft.own if is_an_object else ""
    if part.has(Role.PERSON):
        return part.value(Role.PERSON)
    # "The ship" is the party only where money goes to it or comes from it.
    is_the_group = part.has(Role.GROUP) and draft.follows(part, Role.TO, Role.FROM, Role.VERB)
    return PARTY_NAME if is_the_group or part.has(Role.PARTY_MONEY, Role.GROUP_NAME) else ""


def names_the_source(draft: Draft, part: Part, *, has_receiver: bool) -> bool:
    is_before_the_verb = part in draft.main.parts and part not in draft.after_verb
    if is_before_the_verb or draft.follows(part, Role.FROM, Role.WITH):
        return True
    if part.has(Role.PERSON, Role.ME):
        return False
    return has_receiver or (part.has(Role.OWN_MONEY) and not draft.follows(part, Role.TO))


def read_amount(campaign: Campaign, known: Known, draft: Draft) -> None:
    values = draft.values
    ids = {each.name: each.id for each in known.crew}
    owed = campaign.owed(ids.get(values["purse"], PARTY), ids.get(values["to"], PARTY))
    if amount := draft.take(Role.AMOUNT) or draft.take(Role.NUMBER):
        values["credits"] = amount.figure
        if amount.is_vague:
            draft.ask(f"How much is {quote(amount.text)}?", "credits", [values["credits"]])
    elif "repay" in values and owed > 0 and not draft.has(Role.HALF):
        draft.assume("credits", str(owed))
    else:
        draft.ask("How many credits?", "credits")
