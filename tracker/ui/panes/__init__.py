"""One module for each tab."""

from tracker.lazy import LazyModule
from tracker.ui.panes.pane import Pane

TABS = ("Queue", "Characters", "Skills", "Workshop", "Forecast", "Log", "Rules", "Timeline")


def pane_class(tab: str) -> type[Pane]:
    """Imported on first use, so that the first screen waits only for the queue's code."""
    found: type[Pane] = getattr(LazyModule(f"{__name__}.{tab.lower()}"), f"{tab}Pane")
    return found
