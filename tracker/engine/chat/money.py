"""Reads the values of a trade or a gift from a draft."""

from itertools import pairwise, takewhile

from tracker.engine.chat import job_names
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.job_goods import read_purse
from tracker.engine.chat.parts import PREPOSITIONS, Part, Role, first, having
from tracker.engine.chat.privacy import debts_repaid_by
from tracker.engine.chat.verbs import Fit
from tracker.engine.chat.vocabulary import Known
from tracker.engine.english import quote
from tracker.engine.model import Campaign, Stock
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values.names import LONGEST_NAME


def read_trade(known: Known, draft: Draft) -> None:
    values = draft.values
    values["who"] = draft.who
    read_purse(draft)
    if "purse" not in values:
        draft.assume("purse", PARTY_NAME)
    draft.use_all("who", Role.WE)
    part = first(draft.after_verb, Role.STOCK) or first(draft.parts, Role.STOCK)
    if part is None or starts_another_name(draft, part):
        read_unlisted_goods(draft)
        return
    draft.set_from("stock", part, part.means(Role.STOCK))
    draft.use("stock", *(each for each in draft.parts if values["stock"] in each.means(Role.STOCK)))
    stock = next(each for each in known.stock if each.name == values["stock"])
    read_count(draft, part, stock)
    read_price(draft, stock)
    is_asked_for = draft.has(Role.INTENT) or draft.main.follows_and
    if draft.verb.part is None and draft.verb.fit is Fit.LACKING and not is_asked_for:
        draft.confirm("Is this a purchase?")


def starts_another_name(draft: Draft, piece: Part) -> bool:
    """Whether a piece of a stock's name means something else, as in "a fuel pump" for Fuel cells."""
    is_one_thing = draft.has(Role.A) and not draft.has(Role.NUMBER)
    goes_on = first(draft.around(piece)[1][:1], Role.UNKNOWN) is not None
    return piece.is_vague and is_one_thing and goes_on


def counts_in(draft: Draft) -> list[Part]:
    return [part for part in having(draft.parts, Role.NUMBER) if not is_a_price(draft, part)]


def read_count(draft: Draft, named: Part, stock: Stock) -> None:
    if counts := counts_in(draft):
        draft.use("count", counts[0])
        draft.values["count"] = counts[0].value(Role.NUMBER)
    elif draft.meaning == "sell" and (share := take_share(draft, named)):
        draft.assume("count", str(stock.count // 2 if share.has(Role.HALF) else stock.count))
    elif first(draft.around(named)[0][-2:], Role.A):
        draft.values["count"] = "1"
    else:
        everything = [str(stock.count)] if draft.meaning == "sell" and stock.count else []
        text = f"How many {stock.name}? The stock is {stock.count:,}."
        draft.ask_for("count", text, everything, is_guessed=False)


def take_share(draft: Draft, named: Part) -> Part | None:
    """Use the "half", the "all" or the "what's left of" that says how much of some stock is meant."""
    share = draft.take("count", Role.HALF) or draft.take("count", Role.ALL)
    for rest, following in pairwise(draft.around(named)[0]):
        if rest.has(Role.ROUTINE) and following.says("of"):
            draft.use("count", rest)
            return share or rest
    return share


def is_a_price(draft: Draft, number: Part) -> bool:
    previous = draft.previous(number)
    return previous is not None and previous.says("before_a_price")


def read_price(draft: Draft, stock: Stock) -> None:
    """A price that is said is taken if it is the listed one. Otherwise the GM is asked."""
    prices = [part for part in having(draft.parts, Role.NUMBER) if is_a_price(draft, part)]
    count = draft.values.get("count", "")
    total = stock.price * int(count) if stock.price and count.isdecimal() else None
    for part in (*having(draft.parts, Role.AMOUNT), *prices):
        draft.use("price", part, *having(draft.parts, Role.EACH, Role.TOTAL))
        if part.figure not in (str(stock.price), str(total)):
            listed = [] if stock.price is None else [str(stock.price)]
            text = f"It says {quote(part.text)}. What is the price of each?"
            draft.ask_for("price", text, [*listed, part.figure], is_guessed=bool(listed))


def read_unlisted_goods(draft: Draft) -> None:
    counts = counts_in(draft)[:1]
    draft.use("count", *counts)
    words = job_names.name_after_the_verb(draft, (*PREPOSITIONS, Role.NUMBER))
    name = job_names.take_name(draft, "stock", words)
    draft.values |= {"stock": name, "count": counts[0].value(Role.NUMBER) if counts else "1"}
    said = draft.take("price", Role.AMOUNT, Role.NUMBER)
    if name:
        text = f"{quote(name)} is not listed. What is the price of each?"
        is_for_each = not counts or draft.take("price", Role.EACH) is not None
        draft.ask_for("price", text, [said.figure] if said else [], is_guessed=is_for_each)
    else:
        draft.ask_for("stock", f"What do they {draft.meaning}?")


def read_gift(campaign: Campaign, known: Known, draft: Draft) -> None:
    others = [
        name for name in (PARTY_NAME, *(each.name for each in known.crew)) if name != draft.who
    ]
    says_own_money = draft.has(Role.OWN_MONEY)
    creditors = creditors_of(campaign, draft.who, others)
    giver, receiver = giver_and_receiver(draft, others, creditors if is_repaying(draft) else [])
    draft.values |= {"who": draft.who, "purse": giver, "to": receiver}
    is_to_an_npc = any(each.name == receiver and not each.has_a_player for each in known.crew)
    if is_to_an_npc and giver == draft.who and not (draft.subjects or says_own_money):
        # "Give the pilot a bonus" may well be said on behalf of the party.
        draft.ask_for("purse", "Whose credits are they?", [giver, PARTY_NAME])
    if draft.meaning in ("lend", "borrow"):
        draft.values["loan"] = "yes"
    elif is_repaying(draft):
        draft.values["repay"] = "yes"
        draft.use_all("repay", Role.OWED)
    elif (
        draft.verb.part and draft.verb.part.says("pays") and debts_repaid_by(campaign, draft.values)
    ):
        draft.assume("repay", "yes")
    read_amount(campaign, draft)
    if not receiver:
        draft.values["reason"] = reason_for_paying(draft)
        draft.confirm("It goes to someone outside the crew. Enter it in the ledger as spent?", "to")


def is_repaying(draft: Draft) -> bool:
    has_the_verb = any("repay" in part.means(Role.VERB) for part in draft.main.parts)
    return has_the_verb or draft.meaning == "repay" or draft.has(Role.OWED)


def creditors_of(campaign: Campaign, debtor: str, purses: list[str]) -> list[str]:
    return [name for name in purses if debts_repaid_by(campaign, {"purse": debtor, "to": name})]


def reason_for_paying(draft: Draft) -> str:
    """The ledger's words for a payment: its clause from the verb on, as far as that is public."""
    said = [*filter(None, [draft.verb.part]), *draft.after_verb]
    public = takewhile(lambda part: not (part.is_private or part.has(Role.SECRET)), said)
    words = job_names.trimmed(public)
    draft.use("reason", *(part for part in words if not part.use and part.has(Role.UNKNOWN)))
    text = job_names.text_of(draft, words)
    return text[:1].upper() + text[1:] if len(text) <= LONGEST_NAME else ""


def giver_and_receiver(draft: Draft, others: list[str], likeliest: list[str]) -> tuple[str, str]:
    """The two purses of a gift. The receiver is blank if it is someone outside the crew.

    If the words name no receiver, the first of `likeliest` is proposed, or else the party.
    """
    giver, receiver = named_purses(draft)
    worker, verb = draft.who, draft.verb.part
    names_an_outsider = first(draft.after_verb, Role.UNKNOWN, Role.PERSON) is not None
    if draft.meaning == "borrow" or (verb and verb.says("withdraw")):
        if not giver:
            text = "Whose credits are they?"
            draft.ask_for("purse", text, others, is_guessed=not names_an_outsider)
        return giver or receiver or PARTY_NAME, worker
    if receiver == worker and not giver:
        draft.ask_for("purse", "Whose credits are they?", others, is_guessed=False)
        return PARTY_NAME, worker
    if giver not in ("", worker) and not (receiver or names_an_outsider):
        return giver, worker
    if not (receiver or names_an_outsider):
        receivers = list(dict.fromkeys([*likeliest, *others]))
        draft.ask_for("to", "Who gets the credits?", receivers)
        receiver = receivers[0]
    return giver or worker or PARTY_NAME, receiver


def named_purses(draft: Draft) -> tuple[str, str]:
    """The purses that the words name as the giver's and as the receiver's. Either may be blank."""
    found: dict[str, str] = {}
    for part in list(draft.parts):
        name = purse_named_by(draft, part)
        key = side_of(draft, part, has_receiver="to" in found) if name else ""
        if key and found.setdefault(key, name) == name:
            draft.use_with_opener(key, part, Role.FROM)
            if part.is_shortened:
                draft.ask_for(key, f"Who is {quote(part.text)}?", [name], is_guessed=False)
    return found.get("purse", ""), found.get("to", "")


def purse_named_by(draft: Draft, part: Part) -> str:
    """A character's name, the party's, or a blank if the part names no purse."""
    if part.has(Role.OWN_MONEY):
        return draft.who
    if part.has(Role.PERSON) or part.says("myself"):
        return "" if draft.is_possessive(part) else draft.name_in(part)
    # "The ship" is the party only where money goes to it or comes from it.
    is_the_group = part.has(Role.GROUP) and draft.follows(part, Role.TO, Role.FROM, Role.VERB)
    return PARTY_NAME if is_the_group or part.has(Role.PARTY_MONEY, Role.GROUP_NAME) else ""


def side_of(draft: Draft, part: Part, *, has_receiver: bool) -> str:
    """Whether a named purse pays (`purse`) or receives (`to`). In "to find Bo" it does neither."""
    is_before_the_verb = part in draft.main.parts and part not in draft.after_verb
    if is_before_the_verb or draft.follows(part, Role.FROM, Role.WITH):
        return "purse"
    if part.has(Role.PERSON):
        previous = draft.previous(part)
        is_the_object = previous is None or previous is draft.verb.part or previous.has(Role.TO)
        return "to" if is_the_object else ""
    is_own_source = part.has(Role.OWN_MONEY) and not draft.follows(part, Role.TO)
    return "purse" if has_receiver or is_own_source else "to"


def read_amount(campaign: Campaign, draft: Draft) -> None:
    values = draft.values
    debts = debts_repaid_by(campaign, values)
    if amount := draft.take("credits", Role.AMOUNT) or draft.take("credits", Role.NUMBER):
        values["credits"] = amount.figure
    elif "repay" in values and debts:
        draft.assume("credits", str(debts[0].credits))
    else:
        draft.ask_for("credits", "How many credits?")
