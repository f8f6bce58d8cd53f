"""Credits and stock in words. The GM's screens and the players' board share this wording."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

from tracker.engine.english import credits_text
from tracker.engine.values.amounts import Amount, highest
from tracker.engine.values.goods import Goods

NameOf = Callable[[int], str]


class Count(Protocol):
    name: str
    count: int
    missing: int


class Moved(Protocol):
    """Credits and named stock that changed hands, as in a line of the log or of the board."""

    credits: int

    @property
    def stock(self) -> Sequence[Count]: ...


def number(amount: Amount, *, signed: bool = False) -> str:
    text = f"{amount:,}" if isinstance(amount, int) else str(amount)
    return f"+{text}" if signed and highest(amount) > 0 else text


def worded(credits: Amount, counts: Iterable[tuple[str, Amount, int]], *, signed: bool) -> str:
    """Credits and stock in words: `-50 cr, +4 parts, -1 food (1 short)`.

    Each of `counts` is a stock's name, its amount and its shortfall.
    """
    parts = [f"{number(credits, signed=signed)} cr"] if credits else []
    for name, count, missing in counts:
        part = f"{number(count, signed=signed)} {name}" if count else f"no {name}"
        parts.append(f"{part} ({missing:,} short)" if missing else part)
    return ", ".join(parts)


def goods_text(goods: Goods[Amount], name_of: NameOf, *, signed: bool = False) -> str:
    counts = ((name_of(id), count, 0) for id, count in goods.stock.items())
    return worded(goods.credits, counts, signed=signed)


def counts_text(counts: Mapping[int, Amount], name_of: NameOf) -> str:
    return goods_text(Goods(0, dict(counts)), name_of)


def moved_text(moved: Moved, *, signed: bool = True) -> str:
    counts = ((each.name, each.count, each.missing) for each in moved.stock)
    return worded(moved.credits, counts, signed=signed)


def traded_text(moved: Moved) -> str:
    """The stock that was used, bought or sold, in words and unsigned, counting what is on order."""
    counts = ((each.name, abs(each.count) + each.missing, 0) for each in moved.stock)
    return worded(0, counts, signed=False)


def total_text(moves: Sequence[Moved]) -> str:
    """The net credits and stock of several moves, in words: `-50 cr, +4 parts`."""
    stock = Counter[str]()
    for moved in moves:
        for each in moved.stock:
            stock[each.name] += each.count
    counts = ((name, count, 0) for name, count in stock.items() if count)
    return worded(sum(moved.credits for moved in moves), counts, signed=True)


GIVING = {
    "gift": ("{own} gave {other} {amount}", "{own} got {amount} from {other}"),
    "loan": ("{own} lent {other} {amount}", "{own} borrowed {amount} from {other}"),
    "repayment": ("{own} repaid {other} {amount}", "{own} got {amount} back from {other}"),
    "share": ("{own} paid {other} a share of {amount}", "{own} got a share of {amount}"),
    "left_behind": ("{own} passed {amount} to {other}", "{own} took over {amount} from {other}"),
}


def owner(name: str) -> str:
    """The name of a purse's owner, or `the party` if the name is blank."""
    return name or "the party"


def giving_text(how: str, credits: int, own: str, other: str) -> str:
    """A gift, a loan or the like in words, from the side of `own`: `Ada lent Bo 200 cr`.

    `credits` is the change in the purse of `own`, and `how` is a key of `GIVING`.
    """
    gave, got = GIVING.get(how, GIVING["gift"])
    template = got if credits > 0 else gave
    return template.format(
        own=own or "The party", other=owner(other), amount=credits_text(abs(credits))
    )


def purses_text(credits: int, own: str, other: str | None) -> str:
    """The words after an amount that say whose purses it moves between: ` from Ada's purse to Cy`.

    A blank name is the party, and `other` is None if there is no second purse.
    """
    if other is not None and credits > 0:
        return f" to {owner(own)} from {owner(other)}"
    text = ""
    if own:
        text = f" {'into' if credits > 0 else 'from'} {own}'s purse"
    return text if other is None else f"{text} to {owner(other)}"


def debt_text(who: str, to: str, credits: int) -> str:
    return f"{who or 'The party'} owes {owner(to)} {credits_text(credits)}"
