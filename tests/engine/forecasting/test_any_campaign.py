"""In any state that a GM can reach, the odds, the forecast and the planner hold together."""

from random import Random

import pytest

from tests.random_actions import SEEDS, random_games
from tracker.engine.edits.queue import rearrange
from tracker.engine.forecasting import odds, planner
from tracker.engine.forecasting.forecast import Forecaster
from tracker.engine.forecasting.simulation import covered, usual_deadline
from tracker.engine.game import GameState
from tracker.engine.values.clock import DAY
from tracker.text import forecast as forecast_text


@pytest.mark.parametrize("seed", range(len(SEEDS) // 2 or 1))
def test_any_campaign_can_be_forecast_and_stays_as_it_was(seed, monkeypatch):
    monkeypatch.setattr(planner, "SEARCH_EFFORT", 1500)
    monkeypatch.setattr(planner, "WHOLE_EFFORT", 4000)
    for step, game in enumerate(random_games(Random(seed), 80)):
        campaign = game.campaign
        if step % 8 or not covered(campaign):
            continue
        before, deadline = repr(campaign), campaign.clock + DAY
        for job in campaign.open_jobs():
            found = odds.odds_of(campaign, job)
            assert sum(found.endings.values()) == pytest.approx(0 if found.blocked else 1)
            assert job.order.who in [each.who for each in odds.worker_odds(campaign, job)]
        assert usual_deadline(campaign) > campaign.clock
        for for_players in (False, True):
            if covered(campaign, for_players=for_players):
                forecaster = Forecaster(campaign, deadline, for_players=for_players)
                forecaster.run(12)
                forecast = forecaster.so_far()
                for _, chances in forecast.jobs:
                    assert chances.p_done >= forecast.together.p_done
                    assert chances.p_done + sum(p for _, p in chances.causes) == pytest.approx(1)
                assert (
                    len(forecast_text.chart(campaign.context, forecast.together, deadline, 60, 4))
                    == 6
                )
        plan = planner.plan(campaign, deadline, [covered(campaign)[-1].number])
        assert plan.p_after >= plan.p_before
        assert repr(campaign) == before
        rearrange(trial := GameState(campaign.copy()), plan.steps)
        queue = trial.campaign.open_jobs()
        for each in plan.steps:
            moved = queue[each.position - 1]
            assert (moved.number, moved.order.who) == (each.job.number, each.who)
