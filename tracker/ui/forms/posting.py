"""Posting the recap to Discord: the webhook's form, and the dialog that follows a post."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget
from textual.worker import get_current_worker

from tracker.actions import posting
from tracker.engine.english import printable
from tracker.engine.errors import Refusal, advice_for
from tracker.text.events import sentence
from tracker.ui.base import TaskCancelled
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Lines

WHERE_TO_FIND = "In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL."


def webhook_form(
    app: Host, about: str, verb: str, save: Callable[[str], str], then: Callable[[str], object]
) -> None:
    def run(_: ActionRunner, values: Values) -> str:
        return save(values["webhook"])

    field = FormField("webhook", f"{WHERE_TO_FIND} {about}", masked=True)
    app.open(Form("Discord webhook", [field], run, then=then, verb=verb, keep_draft=False))


def change_webhook(app: Host) -> None:
    def save(text: str) -> str:
        if text.strip().casefold() == "none":
            return posting.forget_webhook(app.opened)
        return posting.keep_webhook(app.opened, text)

    webhook_form(app, 'It replaces any that is kept. Type "none" to forget.', "Save", save, app.say)


def post(app: Host, since: str | None, parts: list[str]) -> None:
    """Post the recap's parts to Discord. If the campaign has no webhook, ask for one first."""

    def start(_: object = None) -> None:
        app.open(PostingDialog(since, parts))

    def keep(url: str) -> str:
        return posting.keep_webhook(app.opened, url)

    def ask_or_start(is_known: bool) -> None:
        if is_known:
            start()
        else:
            webhook_form(app, "It is kept as privately as the campaign.", "Post", keep, start)

    app.attempt(lambda: posting.has_webhook(app.opened), ask_or_start)


class PostingDialog(Dialog):
    """The progress of posting a recap. Once this dialog is closed, the message line shows it."""

    DEFAULT_CSS = "PostingDialog #state { margin: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "close"), key("p", "again")]

    def __init__(self, since: str | None, parts: list[str]) -> None:
        super().__init__("Post the recap")
        self.since, self.parts = since, parts
        # The post may outlast this dialog, or the app may open another campaign meanwhile.
        self.owner, self.opened = self.host, self.host.opened
        self.state = Lines(["Posting…"], id="state")
        self.has_failed = False

    def body(self) -> Iterable[Widget]:
        return (self.state,)

    def on_mount(self) -> None:
        self.key_bar.set([KeyHint("esc", "Go on working meanwhile", "escape")])
        self.owner.run_in_thread(self.send)

    def send(self) -> None:
        """Post the recap, on a background thread. If the app quits, no further part is sent."""
        worker = get_current_worker()

        def sleep(seconds: float) -> None:
            if worker.cancelled_event.wait(seconds):
                raise TaskCancelled

        def progress(text: str) -> None:
            sleep(0)
            self.owner.call_later(self.show, text)

        with suppress(TaskCancelled):
            try:
                result = posting.post(
                    self.opened, self.since, shown=self.parts, progress=progress, sleep=sleep
                )
            except Refusal as refusal:
                self.owner.call_later(self.finish, sentence(str(refusal)), True)
            except OSError as error:
                self.owner.call_later(self.finish, f"Posting stopped: {advice_for(error)}", True)
            else:
                self.owner.call_later(self.finish, result, False)

    def show(self, text: str) -> None:
        text = printable(text)
        if self.is_attached:
            self.state.set([Text(text, styles.BAD if self.has_failed else styles.PLAIN)])
        else:
            self.owner.say(text, problem=self.has_failed)

    def finish(self, text: str, has_failed: bool) -> None:
        self.has_failed = has_failed
        self.show(text)
        if self.is_attached:
            again = [KeyHint("p", "Post again", "p")] if has_failed else []
            self.key_bar.set([*again, KeyHint("esc", "Close", "escape")])
            # The GM may be closing the dialog just now.
            self.owner.say(printable(text), problem=has_failed)

    def action_again(self) -> None:
        if self.has_failed:
            self.action_close()
            post(self.owner, self.since, self.parts)
