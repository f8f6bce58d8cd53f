"""Reads a job's purse, its pay or cost, and the stock that it uses."""

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import PREPOSITIONS, Part, Role, first, having
from tracker.engine.chat.wishes import Answer, Question
from tracker.engine.english import quote
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values.comma_lists import join

SUMS = (Role.AMOUNT, Role.RATE, Role.NUMBER)
NAMES = {"pays": "pay", "cost": "a cost"}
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
    sums = [part for part in having(draft.parts, *SUMS) if is_a_sum(draft, part)]
    for part in sums:
        stated = pay_or_cost(draft, part)
        key = stated or likelier_key(draft, part)
        if not draft.values.keys().isdisjoint((key, RATES[key])):
            continue
        draft.values |= as_value(key, part)
        draft.use(key, part, *(each for each in beside(draft, part) if said_of(each) == key))
        if not stated:
            draft.ask(cost_or_pay(key, part))


def likelier_key(draft: Draft, amount: Part) -> str:
    """An errand "for 350" or "at 30 a day" is likelier to be paid. The rest is likelier to cost."""
    is_a_wage = amount.has(Role.RATE) or draft.follows(amount, Role.FOR)
    return "pays" if is_a_wage and draft.meaning in ("attempt", "timing") else "cost"


def cost_or_pay(guess: str, amount: Part) -> Question:
    (other,) = RATES.keys() - {guess}
    changes = as_value(other, amount) | dict.fromkeys(as_value(guess, amount), "")
    answers = Answer(NAMES[guess]), Answer(NAMES[other], changes)
    text = f"Is {quote(amount.text)} a cost or pay?"
    return Question(text, answers=answers, about=("cost", "pays"))


def as_value(key: str, part: Part) -> dict[str, str]:
    return {RATES[key]: part.value(Role.RATE)} if part.has(Role.RATE) else {key: part.figure}


def beside(draft: Draft, amount: Part) -> list[Part]:
    """The words that may say what an amount is: "costs about 40", "the fee is 40", "40 in materials"."""
    before, after = draft.around(amount)
    return [*(part for part in before if not part.has(Role.FILLER, Role.BE))][-1:] + after[:1]


def said_of(word: Part) -> str:
    """The key that a word such as "costs" or "pays" gives to the amount beside it, or a blank."""
    if word.has(Role.COSTS):
        return "cost"
    return "pays" if word.says("pays") else ""


def is_a_sum(draft: Draft, part: Part) -> bool:
    """Whether a part is credits. A number with no unit is in "pays 120" or in "10 days for 250"."""
    before, after = draft.around(part)
    counts_something = first(after[:1], Role.UNKNOWN, Role.STOCK, Role.ITEM)
    stands_alone = draft.is_paid_work and part not in draft.main.parts and not before
    is_said_to_be = any(map(said_of, beside(draft, part))) or draft.follows(part, Role.FOR)
    is_plain = part.text[0].isdigit() and not (counts_something or part.is_vague)
    return not part.has(Role.NUMBER) or (is_plain and (is_said_to_be or stands_alone))


def pay_or_cost(draft: Draft, amount: Part) -> str:
    """The key that an amount is the value of, or a blank if the words don't say."""
    said = [*filter(None, map(said_of, beside(draft, amount)))]
    if said or draft.is_paid_work:
        return said[0] if said else "pays"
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
