"""The GM's own entries in the ledger."""

from tracker.engine.edits.inputs import given, reason_text
from tracker.engine.errors import Refusal
from tracker.engine.fields import COUNT, LARGEST_NUMBER, SIGNED
from tracker.engine.game import GameState
from tracker.engine.validation.verify import verify


def adjust_purse(
    game: GameState, amount: int | str, reason: str, *, secret: bool = False, spend: bool = False
) -> None:
    """Enter income or an expense."""
    campaign = game.campaign
    change = given(game, "amount", COUNT if spend else SIGNED, amount) * (-1 if spend else 1)
    if not 0 <= campaign.credits + change <= LARGEST_NUMBER:
        bound = "go below zero" if change < 0 else f"pass {LARGEST_NUMBER:,}"
        cause = f"{change:+,} would make the purse of {campaign.credits:,} {bound}."
        raise Refusal(cause, "amount")
    if change:
        campaign.credits += change
        text = reason_text(game, reason)
        game.record("purse", about="campaign", credits=change, text=text, secret=secret, by_gm=True)
        verify(game)


def set_purse(game: GameState, balance: int | str, reason: str, *, secret: bool = False) -> None:
    change = given(game, "amount", COUNT, balance) - game.campaign.credits
    adjust_purse(game, change, reason, secret=secret)
