"""The modules that the first screen does without. Each is imported when it is first used."""

from typing import TYPE_CHECKING

from tracker.lazy import lazy_modules

if TYPE_CHECKING:
    from tracker.actions import edits
    from tracker.ui import imports
    from tracker.ui.recap import screen as recap
    from tracker.ui.review import opening as review
else:
    globals().update(lazy_modules(__file__))
