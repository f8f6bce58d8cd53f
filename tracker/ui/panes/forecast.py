"""Will it be ready in time?"""

from tracker.ui.panes.pane import Pane


class ForecastPane(Pane, can_focus=True):
    """The chance that the queue is done by a deadline."""
