from pathlib import Path

import pytest

from tests.support import at, game_of
from tracker.engine.forecasting import parallel
from tracker.engine.forecasting.forecast import Forecaster

KESTREL = (Path(__file__).parents[2] / "fixtures" / "nine-jobs.toml").read_text()


@pytest.mark.parametrize("cores", [1, 2, 3, 4])
def test_the_figures_do_not_depend_on_the_number_of_processes(monkeypatch, cores):
    monkeypatch.setattr(parallel, "LEAST_JOBS_EACH", 1)
    monkeypatch.setattr(parallel.os, "sched_getaffinity", lambda _: range(cores), raising=False)
    campaign = game_of(KESTREL).campaign
    campaign.credits = -1
    alone, shared = (Forecaster(campaign, at("day 10")) for _ in range(2))
    alone.run(53)
    shared.run(5)
    reports = []
    parallel.run_in_parallel(shared, 48, reports.append)
    assert shared.so_far() == alone.so_far() and shared.so_far().p_in_debt == 1
    # Progress is reported for each run that this process plays.
    assert len(reports) == 48 // cores and reports[-1] == 1
