"""What a job gives: its points, pay and stock, with any dice for them thrown."""

from tracker.engine.amounts import Amount, Span
from tracker.engine.events import EventKind
from tracker.engine.fields import changed
from tracker.engine.game import GameState
from tracker.engine.model import Job, Roll
from tracker.engine.resolution.effects import GiveCredits, GiveStock
from tracker.engine.resolution.tasks import Effects

MOST_DICE = 100


def amount_of(game: GameState, job: Job, amounts: list[Amount], index: int) -> int:
    """One of the job's amounts. Typed totals go to the first dice that could have thrown them.

    These dice have positions of their own, below zero, so a correction never changes them.
    """
    if isinstance(span := amounts[index], int):
        return span
    typed, total, source = list(job.order.other_rolls), 0, "typed"
    for each in amounts[: index + 1]:
        total = typed.pop(0) if typed and isinstance(each, Span) and each.can_total(typed[0]) else 0
    if not total:
        positions = (-1 - index * MOST_DICE - die for die in range(span.dice))
        total = sum(game.dice(changed(job, dice_used=n), span.sides, None) for n in positions)
        source = "rolled"
    game.log(EventKind.ROLLED, job, roll=Roll("amount", total, source, dice=span.text))
    return span.value(total)


def points(game: GameState, job: Job) -> int:
    return amount_of(game, job, job.order.amounts, 0)


def pay_and_stock(game: GameState, job: Job) -> Effects:
    amounts = job.order.amounts
    if job.order.pays:
        yield GiveCredits(amount_of(game, job, amounts, 1))
    for index, stock in enumerate(job.order.makes, 2):
        yield GiveStock(stock, amount_of(game, job, amounts, index))
