"""The real clock against the reference clock, and against itself when an advance is split."""

from random import Random

import pytest

from tests.dense_campaigns import dense_campaign
from tests.random_actions import SEEDS
from tests.reference_clock import ReferenceClock
from tracker.engine.document.writing import write_document
from tracker.engine.forecasting import projection
from tracker.engine.forecasting.look_ahead import LookAhead
from tracker.engine.forecasting.plain_dice import PlainDice
from tracker.engine.game import GameState
from tracker.engine.resolution import tick
from tracker.engine.values.clock import DAY, HOUR

CAMPAIGNS_A_SEED = 15
END = 6 * DAY


@pytest.fixture(params=SEEDS)
def campaigns(request):
    seeds = range(request.param * CAMPAIGNS_A_SEED, (request.param + 1) * CAMPAIGNS_A_SEED)
    return [dense_campaign(Random(seed)) for seed in seeds]


def written(game):
    return write_document(game.campaign, game.events)


def advanced(campaign, stops):
    game = GameState(campaign.copy(), auto=True)
    for stop in stops:
        tick.advance(game, stop)
    return game


def test_the_clock_agrees_with_one_that_asks_every_job_at_every_event(campaigns):
    for campaign in campaigns:
        slow = GameState(campaign.copy(), auto=True)
        ReferenceClock(slow).advance(END)
        assert written(advanced(campaign, [END])) == written(slow)


def test_short_advances_give_what_one_long_one_does(campaigns):
    for campaign in campaigns:
        hourly = advanced(campaign, range(campaign.clock + HOUR, END + 1, HOUR))
        assert written(hourly) == written(advanced(campaign, [END]))


def test_a_projection_ends_each_job_when_the_reference_clock_does(campaigns):
    for campaign in campaigns:
        copy = campaign.copy()
        slow = GameState(copy, PlainDice(copy), auto=True)
        ReferenceClock(slow).advance(END)
        future = projection.projected(campaign)
        for number, job in slow.campaign.jobs.items():
            ended = future.jobs[number].ended
            assert job.order.routine or job.ended == ended or (job.ended is None and ended >= END)


def test_a_simulation_reaches_the_deadline_as_the_real_clock_does(campaigns):
    """It follows the schedule in bulk, which must lose no credit, no stock and no debt."""
    for campaign in campaigns:
        real, quick = advanced(campaign, [END]), GameState(campaign.copy(), auto=True, quiet=True)
        LookAhead(quick, deadline=END).run_to_deadline()
        assert holdings(quick) == holdings(real)


def holdings(game):
    campaign = game.campaign
    return (
        [campaign.credits, *(each.credits for each in campaign.characters.values())],
        [each.count for each in campaign.stock.values()],
        [(job.ended, job.worked) for job in campaign.jobs.values()],
        any(each.credits < 0 for each in game.balances_of(0)),
    )
