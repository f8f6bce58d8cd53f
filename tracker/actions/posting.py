"""Posts the recap to the campaign's Discord webhook, so that each part arrives once."""

import os
import time
from collections.abc import Callable

from tracker.actions import recaps
from tracker.actions.opened import OpenCampaign
from tracker.engine.errors import Refusal, refusals_at
from tracker.players import webhook
from tracker.store import posts

VARIABLE = "TRACKER_WEBHOOK"


def url_in_environment() -> str:
    return os.environ.get(VARIABLE, "").strip()


def has_webhook(opened: OpenCampaign) -> bool:
    return bool(url_in_environment() or posts.read_url(opened.folder))


def keep_webhook(opened: OpenCampaign, url: str) -> str:
    with refusals_at("webhook"):
        webhook.read_url(url)
    posts.keep_url(opened.folder, url.strip())
    return with_override("The webhook is kept.")


def forget_webhook(opened: OpenCampaign) -> str:
    posts.forget_url(opened.folder)
    return with_override("The webhook is forgotten.")


def with_override(message: str) -> str:
    if url_in_environment():
        return f"{message} {VARIABLE} is set, and posts go there while it is."
    return message


def find_webhook(opened: OpenCampaign) -> webhook.Webhook:
    if not has_webhook(opened):
        raise Refusal(f"there is no webhook. Run `tracker recap --set-webhook`, or set {VARIABLE}.")
    with refusals_at(VARIABLE if url_in_environment() else "webhook"):
        return webhook.read_url(url_in_environment() or posts.read_url(opened.folder))


def post(
    opened: OpenCampaign,
    since: str | None = None,
    *,
    shown: list[str] | None = None,
    progress: Callable[[str], None] = lambda _: None,
    sleep: Callable[[float], None] = time.sleep,
) -> str:
    """Post the recap's parts that Discord has not yet confirmed, and return a message for the GM.

    `shown` has the parts that the GM has read. Nothing is sent if the recap now differs from them.
    """
    target = find_webhook(opened)
    with posts.one_at_a_time(opened.folder):
        recap = recaps.recap(opened, since)
        if since is None and recaps.is_all_posted(opened):
            return "Nothing was sent: nothing has happened since the last recap was posted."
        if shown is not None and recap.parts != shown:
            raise Refusal("the campaign has changed, so nothing was sent. Open the recap again.")
        return Posting(opened, recap, progress, sleep).run(target)


class Posting:
    """One attempt to post a recap. Each part's arrival is saved before the next part is sent."""

    def __init__(
        self,
        opened: OpenCampaign,
        recap: recaps.Recap,
        progress: Callable[[str], None],
        sleep: Callable[[float], None],
    ) -> None:
        self.opened, self.recap, self.progress, self.sleep = opened, recap, progress, sleep
        self.posts = posts.load(opened.folder)
        self.arrived = self.posts.confirmed.get(recap.fingerprint, 0)
        self.total = len(recap.parts)
        self.in_doubt = self.posts.unfinished == recap.fingerprint and self.posts.unconfirmed
        """Whether the next part may have arrived in an earlier try."""
        self.notes: list[str] = []

    def run(self, target: webhook.Webhook) -> str:
        first = self.arrived + 1
        if first > self.total:
            recaps.note_posted(self.opened, self.recap, self.total)
            return "Nothing was sent: this recap has been posted already."
        if self.posts.unfinished not in ("", self.recap.fingerprint):
            self.notes.append("The recap has changed since the last try, so it starts again.")
        sender = webhook.Sender(target, self.wait)
        while self.arrived < self.total:
            self.send_next(sender)
        if self.total == 1:
            return self.with_notes("Posted the recap.")
        return self.with_notes(f"Posted {parts(first, self.total)} of {self.total}.")

    def send_next(self, sender: webhook.Sender) -> None:
        number = self.arrived + 1
        name = "The recap"
        advice = "You can post it again."
        if self.total > 1:
            name = f"Part {number} of {self.total}"
            advice = f"Posting again sends {parts(number, self.total)}."
        self.progress(f"Posting {name.lower()}…")
        # If the process is killed while it waits for the answer, the next try knows of the doubt.
        self.record(unconfirmed=True)
        try:
            sender.send(self.recap.parts[self.arrived])
        except webhook.NotConfirmed as error:
            cause = f"{name} may or may not have arrived: {error}."
            raise self.failure(cause, f"{advice} {name} may then show twice.") from None
        except webhook.NotSent as error:
            self.record(unconfirmed=self.in_doubt)
            if isinstance(error, webhook.NoSuchWebhook):
                advice = f"{self.drop_webhook()} {advice}"
            elif isinstance(error, webhook.WrongSetting):
                advice = f"Posting again won't help by itself. {error.remedy}"
            cause = f"{name} was not posted: {error}."
            raise self.failure(cause, advice) from None
        if self.in_doubt:
            self.notes.append(f"{name} had no answer last time, so it may show twice.")
        self.arrived = number
        self.in_doubt = False
        self.record(unconfirmed=False)
        recaps.note_posted(self.opened, self.recap, self.arrived)

    def wait(self, seconds: float) -> None:
        self.record(unconfirmed=self.in_doubt)
        self.progress(f"Waiting {seconds:.1f} s for Discord's rate limit…")
        self.sleep(seconds)
        self.record(unconfirmed=True)

    def record(self, *, unconfirmed: bool) -> None:
        name = self.recap.fingerprint
        is_unfinished = unconfirmed or 0 < self.arrived < self.total
        self.posts.confirmed[name] = self.arrived
        self.posts.unfinished = name if is_unfinished else ""
        self.posts.unconfirmed = unconfirmed
        try:
            posts.save(self.opened.folder, self.posts)
        except (Refusal, OSError) as error:
            cause = f"Posting stopped, since it can't be recorded: {error}"
            raise self.failure(cause, "Posting again may repeat the last part.") from None

    def drop_webhook(self) -> str:
        if url_in_environment():
            return f"Put another in {VARIABLE}."
        posts.forget_url(self.opened.folder)
        return "The webhook is forgotten, so enter another."

    def failure(self, cause: str, advice: str) -> Refusal:
        if self.arrived:
            cause += f" {parts(1, self.arrived).capitalize()} arrived."
        return Refusal(self.with_notes(f"{cause} {advice}"))

    def with_notes(self, message: str) -> str:
        return " ".join((*self.notes, message))


def parts(first: int, last: int) -> str:
    if first == last:
        return f"part {first}"
    return f"parts {first} {'and' if last == first + 1 else 'to'} {last}"
