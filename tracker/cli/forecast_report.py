"""What `tracker forecast` and `tracker plan` print."""

from typing import Any

from tracker.cli.wording import table
from tracker.engine.forecasting.forecast import Chances, Forecast
from tracker.engine.forecasting.planner import Plan
from tracker.engine.model import Campaign
from tracker.engine.reports import prospects

CHART_WIDTH, CHART_HEIGHT = 72, 6
MOST_CAUSES = 5


def chances_json(chances: Chances) -> dict[str, Any]:
    return {
        "margin": chances.margin,
        "ended_50_s": chances.ended_50,
        "ended_90_s": chances.ended_90,
        "mean_spend": chances.mean_spend,
        "spend_90": chances.spend_90,
        "p_hidden_fault": chances.p_hidden_fault,
        "p_catastrophe": chances.p_catastrophe,
        "causes": [{**cause._asdict(), "p": share} for cause, share in chances.causes],
    }


def forecast_json(found: Forecast) -> dict[str, Any]:
    jobs = [
        {
            "number": None if found.for_players else job.number,
            "name": job.name,
            "who": job.who,
            "chosen": job.number in found.wanted,
            "p_done": chances.p_done,
            **chances_json(chances),
        }
        for job, chances in found.jobs
    ]
    return {
        "by_s": found.deadline,
        "runs": found.runs,
        "for_players": found.for_players,
        "p_all_done": found.together.p_done,
        **chances_json(found.together),
        "jobs": jobs,
    }


def forecast_table(campaign: Campaign, found: Forecast) -> list[str]:
    """Where only some jobs matter, a star marks them."""
    star = "*" if len(found.wanted) < len(found.jobs) else ""
    rows: list[tuple[str, ...]] = [("" if found.for_players else "#", "Job", *prospects.HEADS)]
    for job, chances in found.jobs:
        mark = star if job.number in found.wanted else ""
        number = "" if found.for_players else job.number
        rows.append((f"{number}{mark}", job.name, *prospects.cells(campaign.units, chances)))
    whole = "Chosen jobs" if star else "All jobs"
    return table([*rows, (star, whole, *prospects.cells(campaign.units, found.together))])


def forecast_lines(campaign: Campaign, found: Forecast) -> list[str]:
    knowledge = "players know" if found.for_players else "GM knows"
    lines = [
        prospects.headline(campaign, found),
        f"From {found.runs:,} runs, with what the {knowledge}.",
        "",
        *prospects.chart(campaign.units, found.together, found.deadline, CHART_WIDTH, CHART_HEIGHT),
        "",
        *forecast_table(campaign, found),
        "Dates are when the work ends, whatever its result. Spend is the mean still to pay.",
        "Fault and Cata. are the risks of a hidden fault and of a catastrophe.",
    ]
    if causes := prospects.cause_lines(found.together, MOST_CAUSES):
        lines += ["", "What makes it miss the deadline, in this share of runs", *causes]
    return lines


def plan_json(plan: Plan) -> dict[str, Any]:
    changes = [
        {
            "number": step.job.number,
            "job": step.job.name,
            "who_before": step.job.who,
            "who": step.who,
            "position_before": step.old_position,
            "position": step.position,
        }
        for step in plan.steps
    ]
    return {
        "by_s": plan.deadline,
        "p_before": plan.p_before,
        "p_after": plan.p_after,
        "margin": plan.margin,
        "changes": changes,
    }


def plan_lines(campaign: Campaign, plan: Plan, *, applied: bool) -> list[str]:
    lines = prospects.verdict(campaign, plan)
    if plan.steps:
        rows = [prospects.step_cells(campaign, step) for step in plan.steps]
        closing = "Applied. `tracker undo` takes it back." if applied else "Add --apply to do it."
        lines += ["", *table([prospects.STEP_HEADS, *rows]), "", closing]
    return lines
