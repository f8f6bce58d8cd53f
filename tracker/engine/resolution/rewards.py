"""What a job gives: its points, pay and stock, and its outcome's amounts, with dice thrown."""

from tracker.engine.game import GameState
from tracker.engine.model import Job, Roll
from tracker.engine.model.events import EventKind
from tracker.engine.resolution.effects import Effects, GiveGoods
from tracker.engine.rules.schema import Outcome
from tracker.engine.values.amounts import Amount, Span
from tracker.engine.values.fields import changed
from tracker.engine.values.goods import Goods

# The positions of dice that are set aside for each amount, each attempt and each cycle.
MOST_DICE = 100
SERIES = 10**6
CYCLE = 10**18


def amount_of(game: GameState, job: Job, amounts: list[Amount], index: int, series: int = 0) -> int:
    """The value of `amounts[index]` for a job: its number, a typed total, or its dice as thrown.

    A typed total goes to the first amount whose dice could have thrown it. These dice have
    positions of their own, below zero, so a correction never changes them.
    """
    span = amounts[index]
    if isinstance(span, int):
        return span
    typed = list(job.order.other_rolls)
    total, source = 0, "typed"
    for each in amounts[: index + 1]:
        total = 0
        if typed and isinstance(each, Span) and each.can_total(typed[0]):
            total = typed.pop(0)
    if not total:
        first = -1 - job.cycles * CYCLE - series * SERIES - index * MOST_DICE
        positions = range(first, first - span.dice, -1)
        total = sum(game.dice(changed(job, dice_used=n), span.sides, None) for n in positions)
        source = "rolled"
    game.log(EventKind.ROLLED, job, roll=Roll("amount", total, source, dice=span.text))
    return span.value(total)


def use_up_totals(job: Job, amounts: list[Amount]) -> None:
    """Remove from a job's order the typed totals that went to these amounts."""
    for each in amounts:
        typed = job.order.other_rolls
        if typed and isinstance(each, Span) and each.can_total(typed[0]):
            job.order = changed(job.order, other_rolls=typed[1:])


def points(game: GameState, job: Job) -> int:
    return amount_of(game, job, job.order.amounts, 0)


def pay_and_stock(game: GameState, job: Job) -> Effects:
    amounts = job.order.amounts
    pay, *counts = (amount_of(game, job, amounts, index) for index in range(1, len(amounts)))
    yield GiveGoods(Goods(pay, dict(zip(job.order.makes, counts, strict=True)), job.order.purse))


def with_dice_thrown(game: GameState, job: Job, outcome: Outcome) -> Outcome:
    """The outcome with its amounts rolled, on dice of this attempt's own.

    Unless this is a correction, the typed totals that it takes are used up.
    """
    amounts = outcome.amounts
    thrown = [amount_of(game, job, amounts, n, job.dice_used + 1) for n in range(len(amounts))]
    if job.result is None:
        use_up_totals(job, amounts)
    damage, credits, away, *counts = thrown
    stock = dict(zip(outcome.stock, counts, strict=True))
    return changed(outcome, damage=damage, credits=credits, away=away, stock=stock)
