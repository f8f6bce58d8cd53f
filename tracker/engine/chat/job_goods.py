"""Reads a job's purse, its pay or cost, and the stock that it uses."""

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import PREPOSITIONS, Part, Role, first, having
from tracker.engine.chat.wishes import Answer, Question
from tracker.engine.english import quote
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values.comma_lists import join

RATES = {"pays": "pay_rate", "cost": "cost_rate"}
"""For a job's pay and its cost, the wish's value that gives it by the day or the week."""


def read_purse(draft: Draft) -> None:
    """Read "with my own money" or "for the kitty". Where both are said, the second is unused."""
    for part in having(draft.parts, Role.OWN_MONEY, Role.PARTY_MONEY):
        is_own = part.has(Role.OWN_MONEY)
        if is_own or draft.follows(part, *PREPOSITIONS) or part not in draft.main.parts:
            draft.values["purse"] = draft.who if is_own else PARTY_NAME
            draft.use_with_opener("purse", part, Role.FROM)
            return


def read_money(draft: Draft) -> None:
    for part in having(draft.parts, Role.AMOUNT, Role.RATE, Role.NUMBER):
        if part.has(Role.NUMBER) and not is_a_sum(draft, part):
            continue
        key = pay_or_cost(draft, part)
        if not key:
            answers = (
                Answer("a cost", as_value("cost", part)),
                Answer("pay", as_value("pays", part)),
            )
            text = f"Is {quote(part.text)} pay or a cost?"
            draft.use("cost", part)
            draft.ask(Question(text, answers=answers, about=tuple(RATES)))
        elif draft.values.keys().isdisjoint((key, RATES[key])):
            draft.values |= as_value(key, part)
            draft.use(key, part)
            draft.use(
                key, *(each for each in draft.parts if each.has(Role.COSTS) and key == "cost")
            )
            draft.use(key, *(each for each in draft.parts if each.says("pays") and key == "pays"))


def as_value(key: str, part: Part) -> dict[str, str]:
    return {RATES[key]: part.value(Role.RATE)} if part.has(Role.RATE) else {key: part.figure}


def is_a_sum(draft: Draft, number: Part) -> bool:
    """Whether a number with no unit is credits, as in "pays 120" or "10 days for 250"."""
    previous, after = draft.previous(number), draft.around(number)[1]
    counts_something = first(after[:1], Role.UNKNOWN, Role.STOCK, Role.ITEM)
    is_said_to_be = first(after[:1], Role.COSTS) or (
        previous and (previous.has(Role.COSTS, Role.FOR) or previous.says("pays"))
    )
    return bool(is_said_to_be) and not (counts_something or number.is_vague)


def pay_or_cost(draft: Draft, amount: Part) -> str:
    """The key that an amount is the value of, or a blank if the words don't say."""
    previous = draft.previous(amount)
    if first([*filter(None, [previous]), *draft.around(amount)[1][:1]], Role.COSTS):
        return "cost"
    if draft.is_paid_work or (previous and previous.says("pays")):
        return "pays"
    may_be_pay = draft.is_vague or amount.has(Role.RATE) or draft.follows(amount, *PREPOSITIONS)
    return "" if may_be_pay else "cost"


def read_stock_used(draft: Draft) -> None:
    """Read "uses 4 spare parts". In the job's own clause, such stock needs a word like "with"."""
    uses: dict[str, str] = {}
    for stock in having(draft.parts, Role.STOCK):
        before, names = draft.around(stock)[0], stock.means(Role.STOCK)
        count = first(before[-1:], Role.NUMBER, Role.A)
        is_said_to_be_used = first(before, Role.USES, Role.WITH) or stock not in draft.main.parts
        if count and not count.is_vague and is_said_to_be_used and names[0] not in uses:
            uses[names[0]] = count.value(Role.NUMBER) if count.has(Role.NUMBER) else "1"
            draft.use(
                "uses", count, *having(before, Role.USES), *([stock] if len(names) == 1 else [])
            )
    draft.values["uses"] = join([f"{name}={count}" for name, count in uses.items()])
