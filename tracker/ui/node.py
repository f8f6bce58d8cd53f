"""Gives a widget or a screen the GM's app, with its type."""

from typing import TYPE_CHECKING, cast

from textual.message_pump import MessagePump

from tracker.engine.model import Campaign

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


class InTracker:
    @property
    def tracker(self) -> "TrackerApp":
        return cast("TrackerApp", cast(MessagePump, self).app)

    @property
    def campaign(self) -> Campaign:
        return self.tracker.campaign
