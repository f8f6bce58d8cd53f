"""Applying a plan."""

from tracker.actions.opened import OpenCampaign, Report, game_of
from tracker.engine.edits.planning import rearrange
from tracker.engine.forecasting.planner import Plan
from tracker.store.records import UnitOfWork


def apply_plan(opened: OpenCampaign, plan: Plan, revision: int) -> Report[None]:
    """One undo step. It is refused if the campaign has left the revision that was planned for."""
    with opened.based_on(revision).writing() as db:
        game = game_of(unit := UnitOfWork(db))
        rearrange(game, plan.steps)
        label = f"Applied a plan for {game.campaign.units.moment(plan.deadline)}"
        return opened.save(unit, game, label, None)
