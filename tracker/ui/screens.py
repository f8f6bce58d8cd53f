"""The screens that open over the main one. Each is imported when it is first used."""

from typing import TYPE_CHECKING

from tracker.lazy import LazyModule

if TYPE_CHECKING:
    from tracker.ui.review import opening as review
else:
    review = LazyModule("tracker.ui.review.opening")

__all__ = ["review"]
