"""A forecast and a plan as JSON."""

from tracker.engine.forecasting.forecast import Chances, Forecast
from tracker.engine.forecasting.planner import Plan
from tracker.engine.model import Campaign
from tracker.text.as_json import Json


def chances_json(chances: Chances) -> Json:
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


def forecast_json(campaign: Campaign, found: Forecast) -> Json:
    jobs = [
        {
            "number": None if found.for_players else job.number,
            "name": job.name,
            "who": campaign.name_of(job.order.who),
            "chosen": job.number in found.wanted,
            "p_finished": chances.p_finished,
            "p_done": chances.p_done,
            **chances_json(chances),
        }
        for job, chances in found.jobs
    ]
    return {
        "by_s": found.deadline,
        "runs": found.runs,
        "for_players": found.for_players,
        "p_all_finished": found.together.p_finished,
        "p_all_done": found.together.p_done,
        "p_in_debt": found.p_in_debt,
        "p_ready": found.p_ready,
        **chances_json(found.together),
        "jobs": jobs,
    }


def plan_json(campaign: Campaign, plan: Plan) -> Json:
    changes = [
        {
            "number": step.job.number,
            "job": step.job.name,
            "who_before": campaign.name_of(step.job.order.who),
            "who": campaign.name_of(step.who),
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
