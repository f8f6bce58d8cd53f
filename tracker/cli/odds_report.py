"""What `tracker odds` prints."""

from typing import Any

from tracker.cli.wording import table
from tracker.engine.clock import duration
from tracker.engine.forecasting.chain import Ending
from tracker.engine.forecasting.odds import Band, next_bands, odds_of, points
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.names import spoken
from tracker.engine.reports import explain, outlook
from tracker.engine.ruleset.rules import RESULTS


def in_order(endings: dict[Ending, float]) -> list[tuple[Ending, float]]:
    return sorted(endings.items(), key=lambda each: (RESULTS.index(each[0].result), -each[1]))


def chance_text(chance: float) -> str:
    return "<0.01%" if 0 < chance < 0.00005 else f"{chance:.2%}"


def band_cells(band: Band) -> tuple[str, str, str]:
    leads_to = f"{explain.outcome_text(band.outcome)}; time x{band.outcome.time:g}"
    return spoken(band.name), explain.faces(band.low, band.high), leads_to


def ending_cells(ending: Ending, chance: float) -> tuple[str, str]:
    parts = (ending.result, ending.effect, "hidden fault" if ending.hidden_fault else "")
    return ", ".join(filter(None, parts)), chance_text(chance).rjust(7)


def odds_json(campaign: Campaign, job: Job) -> dict[str, Any]:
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
        "outcomes": [{**ending._asdict(), "p": p} for ending, p in in_order(odds.endings)],
        "bands": {band: (high - low + 1) / 100 for band, low, high, _ in next_bands(campaign, job)},
    }


def odds_lines(campaign: Campaign, job: Job) -> list[str]:
    odds, check = odds_of(campaign, job), outlook.current_check(GameState(campaign), job)
    lines = [explain.check_sum(check) if check else "No roll"]
    if odds.blocked:
        return [*lines, f"No chance: {odds.blocked}."]
    if job.stretch or job.rolls:
        lines.append("The dice already thrown or typed stand.")
    bands = [band_cells(band) for band in next_bands(campaign, job)]
    endings = [ending_cells(*each) for each in in_order(odds.endings)]
    left = " left" if job.started is not None else ""
    return [
        *lines,
        *(["", *table([("Band", "Roll", "By default"), *bands])] if bands else []),
        "",
        *table([("Outcome", " Chance"), *endings]),
        "",
        f"Working time{left}: mean {duration(round(odds.mean_time))}, "
        f"50% within {duration(odds.time_50)}, 90% within {duration(odds.time_90)}",
        f"Expected cost{left}: {odds.mean_cost:,.0f} cr",
        f"Simulated {odds.runs:,} times: the chance of done is good to {points(odds.margin)} points."
        if odds.runs
        else "Exact, with decisions at their defaults.",
    ]
