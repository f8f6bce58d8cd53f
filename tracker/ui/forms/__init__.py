"""The forms. `forms.jobs` imports that module when first used, which keeps the start-up lean."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "campaign",
    "characters",
    "check",
    "clock",
    "corrections",
    "faults",
    "fixes",
    "house_rules",
    "items",
    "jobs",
    "purse",
    "recap",
    "sharing",
    "skills",
    "tools",
    "undo",
]

if TYPE_CHECKING:
    from tracker.ui.forms import (
        campaign,
        characters,
        check,
        clock,
        corrections,
        faults,
        fixes,
        house_rules,
        items,
        jobs,
        purse,
        recap,
        sharing,
        skills,
        tools,
        undo,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
