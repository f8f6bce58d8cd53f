"""How a form runs its action."""

from typing import Any, NamedTuple, ParamSpec, TypeVar

from tracker.actions.opened import Action, OpenCampaign, Report, View
from tracker.engine.reports import explain
from tracker.ui.widgets.lines import Line

P = ParamSpec("P")
T = TypeVar("T")


class Doer(NamedTuple):
    """Runs a form's action: for real, or as a rehearsal that saves nothing."""

    opened: OpenCampaign
    simulation: bool = False

    def __call__(self, action: Action[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Report[T]:
        if not self.simulation:
            return action(self.opened, *args, **kwargs)
        game, value = action.preview(self.opened, *args, **kwargs)
        # No revision, since it was never stored.
        return Report("", View(game.campaign, 0), value, game.events)


def what_it_logs(report: Report[Any]) -> list[Line]:
    return [explain.line(event) for event in report.events] or ["Nothing would change."]
