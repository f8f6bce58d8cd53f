"""Drives the real app by keys, as a GM at an 80x24 terminal would."""

import asyncio
import os
import re
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key
from textual.message import Message

from tracker.actions import campaigns, history
from tracker.actions.opened import OpenCampaign
from tracker.files import campaign_file
from tracker.ui.app import TrackerApp
from tracker.ui.dialogs.dialog import ProgressDialog

TYPING_SECONDS = 0.15
POLL_SECONDS = 0.01
NOTICE_SECONDS = 0.05
FRAME_SECONDS = 1 / 60
CALM_PAUSES = 3
"""One pause lays the screen out, the next lets widgets take their new sizes, and the last draws them."""


def example(saves, name, seed=1):
    """An example campaign, or a file's, with fixed dice, opened by an account called gm."""
    document = campaign_file.load(campaigns.examples().get(name, name))
    document["campaign"]["seed"] = seed
    return OpenCampaign(campaigns.create(saves, document).folder, "gm")


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.presses = app, pilot, 0
        # The keys' times lie in the past, so that the app never waits for more of them.
        self.typed_at = Message().time - 1_000_000

    def send(self, text, seconds_apart=TYPING_SECONDS):
        """Send keys that were typed while the app was busy. Named ones are in braces: `nFix{tab}{enter}`."""
        for named, character in re.findall(r"\{([a-z+]+)\}|(.)", text):
            key = named or (character if character.isalnum() else _character_to_key(character))
            event = events.Key(key, character or None)
            event.time = self.typed_at = self.typed_at + seconds_apart
            self.app.post_message(event)
            self.presses += 1

    async def burst(self, text):
        """Send keys all at once, as a slow connection or a paste that isn't marked does."""
        self.send(text, seconds_apart=0)
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def keys(self, text):
        self.send(text)
        await self.settle()

    async def go_to(self, label):
        """Tab to a form's field, under More too."""
        for _ in range(60):
            if self.app.screen.field.label == label:
                return
            await self.keys("{tab}")
        raise AssertionError(f"No field {label}:\n{self.screen}")

    async def fill(self, label, text):
        await self.go_to(label)
        await self.keys(text)

    def field(self, label):
        """What a form shows in a field, without the help beside it."""
        found = re.search(rf"│ [ ›!] {re.escape(label)} +[▏▸]([^│╭╰\n]*)", self.screen)
        assert found, self.screen
        return " ".join(found[1].split())

    async def settle(self):
        """Wait until the keys are handled and the background work is done."""
        # The app takes its messages in order, and may be waiting on a key that has left its queue.
        handled, calm = asyncio.Event(), 0
        self.app.call_later(handled.set)
        while calm < CALM_PAUSES:
            # A pause draws the screen and wakes every widget, so none is made while the app is busy.
            while self.is_busy(handled):
                calm = 0
                await asyncio.sleep(POLL_SECONDS)
            await self.pilot.pause(0)
            calm = 0 if self.is_busy(handled) or self.waits_for_a_frame else calm + 1
        if self.app.is_running and any(
            each._dirty_widgets for each in self.app._background_screens
        ):
            # Textual redraws what shows behind a dialog only at its next frame.
            await asyncio.sleep(2 * FRAME_SECONDS)
            await self.pilot.pause(0)

    @property
    def waits_for_a_frame(self):
        """Textual does some work, such as scrolling, only once it has drawn the screen."""
        app = self.app
        return app.is_running and not app._exit and bool(app.screen._callbacks)

    def is_busy(self, handled):
        app = self.app
        if app._exception:
            raise app._exception
        if any(not worker.is_finished for worker in app.workers):
            return True
        if app.message_queue_size or isinstance(app.screen, ProgressDialog):
            return True
        if not app.is_running or app._exit:
            return False
        # Even with animations off, a scroll takes effect on the animator's next tick.
        return not handled.is_set() or bool(app.animator._animations)

    async def until(self, text):
        """Wait for something that the app must notice by itself."""
        async with asyncio.timeout(20):
            while text not in self.screen:
                await asyncio.sleep(NOTICE_SECONDS)
                await self.settle()

    async def until_seen(self):
        """Wait until the app has noticed what another GM did."""
        async with asyncio.timeout(20):
            while self.app.view.revision != self.app.opened.revision():
                await asyncio.sleep(NOTICE_SECONDS)
                await self.settle()
        await self.settle()

    async def click(self, text, times=1):
        line = self.line_with(text)
        y = self.lines.index(line)
        await self.pilot.click(offset=(line.index(text), y), times=times)
        await self.settle()

    @property
    def lines(self):
        update = self.app.screen._compositor.render_full_update()
        return ["".join(strip.text for strip in line).rstrip() for line in update.strips]

    @property
    def screen(self):
        return "\n".join(self.lines)

    def line_with(self, text):
        assert text in self.screen, self.screen
        return next(line for line in self.lines if text in line)

    @property
    def stored(self):
        """The campaign as a new process would find it, closed jobs and all."""
        return history.whole(self.app.opened).campaign


@asynccontextmanager
async def drive(opened, saves=None, size=(80, 24)):
    os.environ["COLORTERM"] = "truecolor"
    app = TrackerApp(saves or opened.folder.parent, opened)
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
