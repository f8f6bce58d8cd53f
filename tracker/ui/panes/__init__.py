"""One module for each tab."""

from tracker.lazy import LazyModule
from tracker.ui.panes.pane import Pane

TABS = ("Queue", "Crew", "Skills", "Workshop", "Forecast", "Log", "Rules", "Timeline", "Purse")
MODULES = {"Crew": "Characters"}
"""The name of a tab's module and class, for each tab whose label differs from that name."""


def pane_class(tab: str) -> type[Pane]:
    """The class of a tab's pane. It is imported only now, to keep start-up fast."""
    name = MODULES.get(tab, tab)
    found: type[Pane] = getattr(LazyModule(f"{__name__}.{name.lower()}"), f"{name}Pane")
    return found
