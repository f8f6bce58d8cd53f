"""Credits and stock as one value: what a job takes or gives, and what the schedule moves."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from tracker.engine.values.amounts import Amount
from tracker.engine.values.fields import ID, TOTAL, TableOf, declare

PARTY = 0
"""The party's purse. Any other purse has its character's id."""

N = TypeVar("N", bound=Amount, covariant=True)


@dataclass
class Goods(Generic[N]):
    """Credits and counts of stock, with the purse that the credits concern.

    A negative amount is taken, and an amount may be dice that are yet to be thrown.
    """

    credits: N = declare(TOTAL, 0)
    stock: dict[int, N] = declare(TableOf(ID, TOTAL), {})
    purse: int = declare(ID, PARTY)

    def __bool__(self) -> bool:
        return bool(self.credits or self.stock)


def multiplied(goods: Goods[int], factor: int) -> Goods[int]:
    stock = {id: count * factor for id, count in goods.stock.items()}
    return Goods(goods.credits * factor, stock, goods.purse)


def negated(goods: Goods[int]) -> Goods[int]:
    return multiplied(goods, -1)


def added(first: Goods[int], second: Goods[int]) -> Goods[int]:
    """The sum of two lots of goods that concern the same purse."""
    stock = dict(first.stock)
    for id, count in second.stock.items():
        stock[id] = stock.get(id, 0) + count
    return Goods(first.credits + second.credits, stock, second.purse)
