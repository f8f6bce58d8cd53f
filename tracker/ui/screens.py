"""The screens that open over the main one. Each is imported when it is first used."""

from typing import TYPE_CHECKING

from tracker.lazy import LazyModule

if TYPE_CHECKING:
    from tracker.ui import imports
    from tracker.ui.recap import screen as recap
    from tracker.ui.review import opening as review
else:
    imports = LazyModule("tracker.ui.imports")
    recap = LazyModule("tracker.ui.recap.screen")
    review = LazyModule("tracker.ui.review.opening")
