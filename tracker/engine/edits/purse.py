"""The GM's own entries in the ledger."""

from tracker.engine.edits.inputs import given, reason_text
from tracker.engine.errors import Refusal
from tracker.engine.fields import COUNT, LARGEST_NUMBER, SIGNED
from tracker.engine.play import Play
from tracker.engine.validation.verify import verify


def adjust_purse(
    play: Play, amount: int | str, reason: str, *, secret: bool = False, spend: bool = False
) -> None:
    """Enter income or an expense."""
    campaign = play.campaign
    change = given(play, "amount", COUNT if spend else SIGNED, amount) * (-1 if spend else 1)
    if not 0 <= campaign.credits + change <= LARGEST_NUMBER:
        bound = "go below zero" if change < 0 else f"pass {LARGEST_NUMBER:,}"
        cause = f"{change:+,} would make the purse of {campaign.credits:,} {bound}."
        raise Refusal(cause, "amount")
    if change:
        campaign.credits += change
        text = reason_text(play, reason)
        play.record("purse", about="campaign", credits=change, text=text, secret=secret, by_gm=True)
        verify(play)


def set_purse(play: Play, balance: int | str, reason: str, *, secret: bool = False) -> None:
    change = given(play, "amount", COUNT, balance) - play.campaign.credits
    adjust_purse(play, change, reason, secret=secret)
