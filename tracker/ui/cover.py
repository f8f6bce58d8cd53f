"""Covers the GM's screens with the players' view, for sharing a screen."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from tracker.actions import players
from tracker.actions.opened import View
from tracker.ui.board import POLL_SECONDS, BoardScreen, laid_out
from tracker.ui.keys import key
from tracker.ui.node import InTracker


class Cover(InTracker, BoardScreen):
    """None of the GM's keys reaches through it, so no slip can open a form with a secret."""

    BINDINGS: ClassVar[list[BindingType]] = [key("H", "lift", "Show secrets again", show=True)]
    BADGE = "secrets hidden"
    seen: View | None = None

    def on_mount(self) -> None:
        self.follow()
        self.set_interval(POLL_SECONDS, self.follow)

    def follow(self) -> None:
        if self.seen is not (view := self.tracker.view):
            self.seen, read = view, partial(players.view, self.tracker.opened)
            self.tracker.background("cover", partial(laid_out, read), self.show)

    def action_lift(self) -> None:
        self.tracker.expect(self.app.pop_screen())
