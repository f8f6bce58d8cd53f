"""The forms, imported when first used, so that they don't stand before the first screen."""

from typing import TYPE_CHECKING

from tracker.lazy import LazyModule

__all__ = [
    "campaign_forms",
    "character_forms",
    "clock_forms",
    "job_forms",
    "skill_forms",
    "workshop_forms",
]

if TYPE_CHECKING:
    from tracker.ui.forms import campaign as campaign_forms
    from tracker.ui.forms import characters as character_forms
    from tracker.ui.forms import clock as clock_forms
    from tracker.ui.forms import jobs as job_forms
    from tracker.ui.forms import skills as skill_forms
    from tracker.ui.forms import workshop as workshop_forms
else:
    campaign_forms, character_forms, clock_forms, job_forms, skill_forms, workshop_forms = (
        LazyModule(f"tracker.ui.forms.{name}")
        for name in ("campaign", "characters", "clock", "jobs", "skills", "workshop")
    )
