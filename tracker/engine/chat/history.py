"""What the reader needs to know of a campaign's past, which isn't loaded with the campaign."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from tracker.engine.model import Job
from tracker.engine.model.events import Event


class History(NamedTuple):
    jobs_given: Callable[[int], list[tuple[Job, int | None]]]
    """Gives a character's latest jobs, the newest first, each with the moment that it was added."""
    acceptances: Callable[[Collection[str]], list[Event]]
    """Gives the log's lines on the wishes that were accepted from some lines of chat, by digest."""
