"""How the queue will go with average luck. Nothing here changes the campaign."""

from tracker.engine.forecasting.look_ahead import LookAhead
from tracker.engine.forecasting.plain_dice import PlainDice
from tracker.engine.game import Balance, GameState
from tracker.engine.model import Campaign
from tracker.engine.present import block_of
from tracker.engine.resolution.tick import take_defaults
from tracker.engine.values.fields import TOTAL, changed
from tracker.engine.values.goods import PARTY
from tracker.engine.values.reasons import Why


def play_out(campaign: Campaign, deadline: int = 0, *, in_bulk: bool = True) -> GameState:
    """Play a copy of the campaign to the end of its queue, with average luck."""
    copy = campaign.copy()
    game = GameState(copy, PlainDice(copy), auto=True, quiet=True)
    take_defaults(game)
    LookAhead(game, deadline=deadline, in_bulk=in_bulk).run_out()
    return game


def projected(campaign: Campaign) -> Campaign:
    return play_out(campaign).campaign


def balances_ahead(campaign: Campaign, until: int, purse: int = PARTY) -> list[Balance]:
    """A purse's balance now, and after each change that the queue and schedule make by `until`."""
    ahead = play_out(campaign, until, in_bulk=False).balances_of(purse)
    now = Balance(campaign.clock, campaign.holder_of(purse).credits, purse=purse)
    return [now, *(each for each in ahead if each.at <= until)]


def runs_out(balances: list[Balance]) -> int | None:
    return next((each.at for each in balances if each.credits < 0), None)


def shortfall(campaign: Campaign, future: Campaign) -> int:
    """How many more credits the party needs to pay for every queued job.

    `future` is the campaign at the end of its queue, as `projected` gives it.
    """
    game = GameState(future)
    blocks = (block_of(game, job) for job in future.open_jobs() if not job.order.routine)
    if not any(block and block.why is Why.CREDITS for block in blocks):
        return 0
    rich = play_out(changed(campaign, credits=TOTAL.high))
    least = min(
        (each.credits for each in rich.balances_of(PARTY) if each.after_cost), default=TOTAL.high
    )
    return max(0, TOTAL.high - least - campaign.credits)
