"""The forms. `forms.jobs` imports that module on first use, so that start-up doesn't."""

from typing import TYPE_CHECKING

from tracker.lazy import lazy_modules

if TYPE_CHECKING:
    from tracker.ui.forms import (
        adventures,
        aftermath,
        campaign,
        characters,
        checks,
        clock,
        corrections,
        files,
        forecast,
        giving,
        groups,
        jobs,
        posting,
        purse,
        schedule,
        sharing,
        skills,
        stock,
        workshop,
    )
else:
    globals().update(lazy_modules(__file__))
