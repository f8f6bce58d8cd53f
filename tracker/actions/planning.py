"""Applying a plan."""

from tracker.actions.desk import Desk, Report, play_of
from tracker.engine.chances.planner import Plan
from tracker.engine.edits.planning import rearrange
from tracker.store.records import Loaded


def apply_plan(desk: Desk, plan: Plan, revision: int) -> Report[None]:
    """One undo step. It is refused if the campaign has left the revision that was planned for."""
    with desk.based_on(revision).writing() as db:
        play = play_of(loaded := Loaded(db))
        rearrange(play, plan.steps)
        label = f"Applied a plan for {play.campaign.units.moment(plan.deadline)}"
        return desk.save(loaded, play, label, None)
