"""One module for each tab."""

from tracker.lazy import LazyModule
from tracker.ui.panes.pane import Pane

TABS = ("Queue", "Crew", "Skills", "Workshop", "Forecast", "Log", "Rules", "Timeline", "Purse")
MODULES = {"Crew": "Characters"}
"""Where a tab's label is not its module's name."""


def pane_class(tab: str) -> type[Pane]:
    """Imported on first use, so that the first screen waits only for the queue's code."""
    name = MODULES.get(tab, tab)
    found: type[Pane] = getattr(LazyModule(f"{__name__}.{name.lower()}"), f"{name}Pane")
    return found
