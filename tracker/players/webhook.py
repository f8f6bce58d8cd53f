"""Sends text to a Discord webhook, as "Execute Webhook" in Discord's documentation describes.

`http.client` follows no redirect and uses no proxy, so only the URL's own host sees the URL.
No message quotes the URL, or the server's words, which could repeat it.
"""

import json
import math
import re
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPSConnection
from ipaddress import ip_address
from ssl import SSLCertVerificationError, SSLError
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from tracker import __version__
from tracker.engine.errors import Refusal

TIMEOUT_SECONDS = 15.0
LONGEST_WAIT_SECONDS = 90
USUAL_WAIT_SECONDS = 5
"""The wait after a rate-limit answer (HTTP 429) that doesn't say how long to wait."""
MOST_TRIES = 5
LONGEST_URL = 2000
MOST_ANSWER_BYTES = 1_000_000
HEADERS = {
    "Content-Type": "application/json",
    "User-Agent": f"DiscordBot (downtime-tracker, {__version__})",
}
UNKNOWN_CHANNEL = 10003
"""Discord's error code for a channel that it doesn't know. A thread is a channel too."""
ERROR_CODES = {
    160005: "the thread is locked",
    200000: "the server's automatic moderation blocked the text",
    220001: "a forum needs a thread, so add ?thread_id= and the thread's ID to the webhook",
    240000: "the filter of harmful links blocked the text",
}


class NotSent(Exception):
    """A message certainly did not reach the Discord channel."""


class NoSuchWebhook(NotSent):
    """Discord doesn't know the webhook, and asks that it is not tried again."""


class WrongSetting(NotSent):
    """No message can be sent until the GM changes a setting. `remedy` says which."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy


class NotConfirmed(Exception):
    """A message was sent to Discord, but whether it arrived is unknown."""


@dataclass(frozen=True)
class Webhook:
    is_https: bool
    host: str = field(repr=False)
    port: int
    target: str = field(repr=False)
    """The path and the query of the webhook's URL."""


def read_url(text: str) -> Webhook:
    """Check a webhook's URL and split it into its parts, without making a connection."""
    text = text.strip()
    not_a_url = Refusal("that is not a URL. In Discord, use the webhook's Copy Webhook URL.")
    if len(text) > LONGEST_URL or not re.fullmatch(r"[!-~]+", text):
        raise not_a_url
    try:
        url = urlsplit(text)
        # The IDNA codec refuses a name that can't be looked up, such as one with two dots in a row.
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        raise not_a_url from None
    if not host or "@" in url.netloc:
        raise not_a_url
    is_https = url.scheme == "https"
    if not (is_https or (url.scheme == "http" and is_loopback(host))):
        raise Refusal("the URL must start with https://, so that nobody reads it on the way.")
    if port is None:
        port = 443 if is_https else 80
    # Without `wait`, Discord reports success even for a message that it doesn't save.
    query = dict(parse_qsl(url.query)) | {"wait": "true"}
    return Webhook(is_https, host, port, f"{url.path or '/'}?{urlencode(query)}")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def data(self) -> dict[str, Any] | None:
        """The answer's body as a JSON object, or None if it isn't one."""
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(self.body), dict):
                return found
        return None

    @property
    def seconds_to_wait(self) -> float:
        """The seconds that Discord's rate limit asks to wait before the next request."""
        if self.status == HTTPStatus.TOO_MANY_REQUESTS:
            in_body = (self.data or {}).get("retry_after")
            return first_number(in_body, self.headers["Retry-After"], USUAL_WAIT_SECONDS)
        if self.headers["X-RateLimit-Remaining"] == "0":
            return first_number(self.headers["X-RateLimit-Reset-After"])
        return 0


def first_number(*values: Any) -> float:
    """The first of the values that reads as a finite number of 0 or more, or else 0."""
    for value in values:
        with suppress(TypeError, ValueError, OverflowError):
            if 0 <= float(value) < math.inf:
                return float(value)
    return 0


class Sender:
    """Sends messages to a webhook in turn, calling `wait` with the seconds when rate limited."""

    def __init__(self, webhook: Webhook, wait: Callable[[float], None]) -> None:
        self.webhook, self.wait = webhook, wait
        self.delay = 0.0

    def send(self, text: str) -> None:
        """Send one message, and return once Discord confirms it.

        Only a rate-limit refusal is retried.
        """
        for _ in range(MOST_TRIES):
            if self.delay > LONGEST_WAIT_SECONDS:
                raise NotSent(f"Discord's rate limit asks for a wait of {self.delay:,.0f} seconds")
            if self.delay:
                self.wait(self.delay)
            answer = request(self.webhook, text)
            self.delay = answer.seconds_to_wait
            if answer.status != HTTPStatus.TOO_MANY_REQUESTS:
                check_confirmed(answer)
                return
        raise NotSent(f"Discord's rate limit turned it away {MOST_TRIES} times")


def request(webhook: Webhook, text: str) -> Answer:
    message = json.dumps({"content": text, "allowed_mentions": {"parse": []}}).encode()
    kind = HTTPSConnection if webhook.is_https else HTTPConnection
    with closing(kind(webhook.host, webhook.port, timeout=TIMEOUT_SECONDS)) as connection:
        try:
            connection.connect()
        except SSLCertVerificationError:
            raise WrongSetting(
                "the server's certificate can't be trusted",
                "Set SSL_CERT_FILE to a file of the certificate authorities that you trust.",
            ) from None
        except SSLError:
            raise NotSent("no secure connection could be made") from None
        except OSError as error:
            raise NotSent(f"Discord can't be reached ({error.strerror or 'timed out'})") from None
        try:
            connection.request("POST", webhook.target, message, HEADERS)
            response = connection.getresponse()
        except TimeoutError:
            raise NotConfirmed("Discord didn't answer in time") from None
        except (OSError, HTTPException):
            raise NotConfirmed("the connection dropped") from None
        body = b""
        # The status says what became of the message, even if the rest of the answer is lost.
        with response, suppress(OSError, HTTPException):
            whole = response.read(MOST_ANSWER_BYTES)
            if not response.length:
                body = whole
        return Answer(response.status, response.headers, body)


def check_confirmed(answer: Answer) -> None:
    status = answer.status
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise NotConfirmed(f"Discord has a fault (HTTP {status}), so wait a little")
    if status >= HTTPStatus.BAD_REQUEST:
        raise refusal_in(answer)
    if status >= HTTPStatus.MULTIPLE_CHOICES:
        raise NotSent(f"the URL redirects (HTTP {status}), and redirects aren't followed")
    if status < HTTPStatus.OK or (answer.body and answer.data is None):
        raise NotConfirmed("the answer is not a webhook's, so check the URL")


def refusal_in(answer: Answer) -> NotSent:
    """The error to raise for an answer whose status is in the 400s."""
    status = answer.status
    code = (answer.data or {}).get("code")
    if code == UNKNOWN_CHANNEL:
        return WrongSetting(
            f"Discord doesn't know the thread (HTTP {status}, code {code})",
            "Correct the thread_id in the webhook's URL.",
        )
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        return NoSuchWebhook(f"Discord doesn't know the webhook (HTTP {status})")
    if not isinstance(code, int):
        return NotSent(f"Discord refused it (HTTP {status})")
    cause = ERROR_CODES.get(code, "Discord refused it")
    return NotSent(f"{cause} (HTTP {status}, code {code})")
