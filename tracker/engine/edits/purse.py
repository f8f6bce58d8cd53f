"""The purse: income, expenses and corrections."""

from tracker.engine.edits import edit, read_reason, read_value
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model.events import About, EventKind
from tracker.engine.values.fields import CREDITS, LARGEST_NUMBER, SIGNED_CREDITS
from tracker.engine.values.goods import Goods


def change_purse(game: GameState, change: int, reason: str, **flags: bool) -> None:
    campaign = game.campaign
    # Only the schedule and overrides can lead into debt. A correction may change a debt's size.
    least = (
        -LARGEST_NUMBER if campaign.credits < 0 and (change > 0 or flags.get("correction")) else 0
    )
    if change and not least <= campaign.credits + change <= LARGEST_NUMBER:
        bound = "go below zero" if change < 0 else f"pass {LARGEST_NUMBER:,}"
        cause = f"{change:+,} would make the purse of {campaign.credits:,} {bound}."
        raise Refusal(cause, "amount")
    if change:
        text, moved = read_reason(game, reason), game.transfer(game.move(Goods(change)))
        game.log(EventKind.PURSE, About.CAMPAIGN, moved, text=text, by_gm=True, **flags)


@edit
def adjust_purse(
    game: GameState, amount: int | str, reason: str, *, secret: bool = False, spend: bool = False
) -> None:
    """Enter income or an expense."""
    change = read_value(game, "amount", CREDITS if spend else SIGNED_CREDITS, amount)
    change_purse(game, -change if spend else change, reason, secret=secret)


@edit
def set_purse(game: GameState, balance: int | str, reason: str, *, secret: bool = False) -> None:
    now = game.campaign.credits
    change = read_value(game, "amount", SIGNED_CREDITS if now < 0 else CREDITS, balance) - now
    change_purse(game, change, reason, secret=secret, correction=True)
