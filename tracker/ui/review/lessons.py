"""What the review adds to a study's values: what its points are for, and the time that it takes."""

from tracker.engine.chat.job_times import seconds_in
from tracker.engine.chat.wishes import LESSONS, Wish
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution.tasks.base import shared_time


def points_are_for(wish: Wish) -> str:
    """A routine gives its points in each cycle, and any other study gives them once."""
    if wish.is_set("routine") and "time" in wish.values:
        return f"for each {wish.values['time']}"
    return "in all"


def remarks_on(campaign: Campaign, wish: Wish, job: Job | None) -> dict[str, str]:
    """The words to show after a lesson's values, by their keys."""
    if wish.values.get("task") not in LESSONS:
        return {}
    remarks = {"points": points_are_for(wish)}
    seconds = seconds_in(wish.values.get("time", ""), campaign.context)
    if job and seconds:
        for label, factor in shared_time(campaign.rules, job.order).items():
            remarks["time"] = f"({campaign.context.work_time(round(seconds * factor))} {label})"
    return remarks


def hint_on_points(wish: Wish) -> list[str]:
    """How to give points to a study that has none, and what they would be for."""
    if wish.values.get("task") != "study" or "points" in wish.values:
        return []
    return [f"n sets the points that it gives {points_are_for(wish)}."]
