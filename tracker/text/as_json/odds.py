"""One job's odds as JSON."""

from tracker.engine.forecasting.odds import d100_bands, odds_of
from tracker.engine.model import Campaign, Job
from tracker.engine.rules.schema import RESULTS
from tracker.text.as_json import Json


def odds_json(campaign: Campaign, job: Job) -> Json:
    odds = odds_of(campaign, job)
    return {
        **{f"p_{result}": odds.chance(result) for result in RESULTS},
        "mean_time_s": odds.mean_time,
        "time_50_s": odds.time_50,
        "time_90_s": odds.time_90,
        "mean_cost": odds.mean_cost,
        "exact": not odds.runs,
        "margin": odds.margin,
        "blocked": odds.blocked or None,
        "outcomes": [{**ending._asdict(), "p": p} for ending, p in odds.in_order()],
        "bands": {band: (high - low + 1) / 100 for band, low, high, _ in d100_bands(campaign, job)},
    }
