"""No part is lost, none that Discord confirmed is sent again, and the URL stays secret."""

import os
import shutil
import socket
import ssl
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.mock_discord import CUT_SHORT, DROP, HANG, OK, TOKEN, MockDiscord, Reply, long_campaign
from tracker.actions import edits, posting, recaps, sharing
from tracker.engine.errors import Refusal
from tracker.players import webhook
from tracker.store import access, posts


@pytest.fixture
def opened(stored, discord):
    opened = long_campaign(stored)
    posting.keep_webhook(opened, f" {discord.url}\n")
    return opened


@pytest.fixture
def parts(opened):
    parts = recaps.recap(opened, None).parts
    assert len(parts) >= 3
    return parts


def failure(opened):
    with pytest.raises(Refusal) as caught:
        posting.post(opened, sleep=lambda _: None)
    assert TOKEN not in str(caught.value)
    return str(caught.value)


def mark_has_moved(opened):
    edits.adjust_purse(opened, 50, "a reward")
    return recaps.recap(opened, None).start is not None


def test_parts_go_in_order_with_mentions_off(opened, parts, discord):
    posting.keep_webhook(opened, f"{discord.url}?thread_id=77&wait=false")
    posting.post(opened)
    assert discord.texts == parts
    for path, headers, message in discord.requests:
        assert path == f"/api/webhooks/123/{TOKEN}?thread_id=77&wait=true"
        assert message["allowed_mentions"] == {"parse": []}
        assert headers["Content-Type"] == "application/json"
        assert headers["User-Agent"].startswith("DiscordBot (")


@pytest.mark.parametrize("since", [None, "day 1"])
def test_the_next_post_has_only_the_news(opened, discord, since):
    posting.post(opened, since)
    discord.requests.clear()
    assert "Nothing was sent" in posting.post(opened, since)
    assert "Nothing was sent" in posting.post(opened)
    edits.adjust_purse(opened, 50, "a reward")
    posting.post(opened)
    (text,) = discord.texts
    assert "a reward" in text and "xxx" not in text


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Reply(400, {"code": 50035, "message": TOKEN}), "not posted: Discord refused it (HTTP 400"),
        (Reply(400, {"code": 220001}), "?thread_id="),
        (Reply(403, b"<html>"), "not posted: Discord refused it (HTTP 403)"),
        (Reply(429, {"retry_after": 1336.57}), "a wait of 1,337 seconds"),
        (Reply(500), "may or may not have arrived: Discord has a fault (HTTP 500)"),
        (Reply(502, b"<html>"), "may or may not have arrived"),
        (Reply(200, b"<html>"), "check the URL"),
        (DROP, "may or may not have arrived: the connection dropped"),
    ],
)
def test_after_a_failure_only_the_rest_is_sent(opened, parts, discord, answer, words):
    discord.script = [OK, answer]
    message = failure(opened)
    assert words in message and "Part 1 arrived" in message
    assert ("may show twice" in posting.post(opened)) == ("may or may not" in message)
    assert discord.texts == parts[:2] + parts[1:]
    assert mark_has_moved(opened)


def test_a_part_that_timed_out_is_not_lost(opened, parts, discord, monkeypatch):
    discord.script = [HANG]
    with monkeypatch.context() as patch:
        patch.setattr(webhook, "TIMEOUT_SECONDS", 0.2)
        assert "may or may not have arrived: Discord didn't answer in time" in failure(opened)
    assert discord.is_hanging.wait(20)
    posting.post(opened)
    assert discord.texts == parts[:1] + parts


def test_a_confirmation_counts_even_if_its_body_is_lost(opened, parts, discord):
    discord.script = [CUT_SHORT]
    posting.post(opened)
    assert discord.texts == parts


def test_rate_limits_are_waited_out(opened, parts, discord):
    exhausted = (("X-RateLimit-Remaining", 0), ("X-RateLimit-Reset-After", 1.5))
    discord.script = [
        Reply(429, {"retry_after": 64.57}, (("Retry-After", 65),)),
        Reply(429, b"<html>", (("Retry-After", 3),)),
        Reply(200, {"id": "1"}, exhausted),
    ]
    waits = []
    posting.post(opened, sleep=waits.append)
    assert waits == [64.57, 3, 1.5]
    assert discord.texts == parts[:1] * 2 + parts


def test_an_endless_rate_limit_is_given_up(opened, discord):
    discord.script = [Reply(429, {"retry_after": "nan"})] * 20
    assert "5 times" in failure(opened)
    assert len(discord.requests) == 5


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_or_proxy_gets_the_request(opened, discord, monkeypatch, status):
    with MockDiscord() as other:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{other.server_port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        discord.script = [Reply(status, None, (("Location", other.url),))]
        assert "redirects aren't followed" in failure(opened)
        assert (len(discord.requests), other.requests) == (1, [])


def test_nothing_is_sent_without_a_secure_connection(opened, discord):
    posting.keep_webhook(opened, discord.url.replace("http:", "https:"))
    assert "was not posted" in failure(opened)
    assert discord.requests == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="It needs openssl to make a certificate.")
def test_an_untrusted_certificate_names_the_setting_that_helps(
    opened, parts, tmp_path, monkeypatch
):
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem"
        " -subj /CN=mock -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    secure = MockDiscord()
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    with secure:
        posting.keep_webhook(opened, secure.url.replace("http:", "https:"))
        message = failure(opened)
        assert "certificate can't be trusted" in message and "SSL_CERT_FILE" in message
        assert "won't help" in message and "Posting again sends" not in message
        assert secure.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
        posting.post(opened)
        assert secure.texts == parts


@pytest.mark.parametrize("status", [400, 404])
def test_an_unknown_thread_is_named_and_the_url_is_kept(opened, discord, status):
    url = f"{discord.url}?thread_id=77"
    posting.keep_webhook(opened, url)
    discord.script = [Reply(status, {"code": 10003, "message": "Unknown Channel"})]
    message = failure(opened)
    assert "Correct the thread_id" in message and "forgotten" not in message
    assert posts.read_url(opened.folder) == url


def test_a_deleted_webhook_is_not_tried_again(opened, discord):
    discord.script = [Reply(404, {"code": 10015})]
    assert "forgotten" in failure(opened)
    assert "there is no webhook" in failure(opened)
    assert len(discord.requests) == 1


def test_a_changed_recap_starts_again_from_the_mark(opened, discord):
    discord.script = [OK, Reply(400)]
    failure(opened)
    assert not mark_has_moved(opened)
    changed = recaps.recap(opened, None).parts
    assert "has changed" in posting.post(opened)
    assert discord.texts[2:] == changed


def test_only_what_the_gm_has_read_is_posted(opened, parts, discord):
    edits.adjust_purse(opened, 50, "a reward")
    with pytest.raises(Refusal, match="has changed"):
        posting.post(opened, shown=parts)
    assert discord.requests == []


def test_two_posts_at_once_send_each_part_once(opened, parts, discord):
    discord.script = [HANG]
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(posting.post, opened)
        assert discord.is_hanging.wait(20)
        second = failure(opened)
        discord.released.set()
        first.result()
    assert "being posted already" in second
    assert discord.texts == parts


def test_nothing_is_sent_that_cannot_be_recorded(opened, discord, monkeypatch):
    def full_disk(*_):
        raise Refusal("No space left on device.")

    monkeypatch.setattr(posts, "write", full_disk)
    assert "No space" in failure(opened)
    assert discord.requests == []


@pytest.mark.parametrize(
    "start",
    [
        "http://chat.invalid",
        "http://127.0.0.1.invalid",
        "http://localhost.invalid",
        "http://127.0.0.1@chat.invalid",
        "http://192.0.2.1",
        "ftp://127.0.0.1",
        "file://",
        "https://",
        "https://a..invalid",
        "https://chat.invalid:port",
        "https://[::1",
        "https://chat.invalid/a b",
        "https://chat.invalid/é",
        "chat.invalid",
    ],
)
def test_a_bad_url_is_refused_before_any_connection(stored, monkeypatch, start):
    for name in ("create_connection", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("It tried to connect."))
    opened = stored()
    with pytest.raises(Refusal) as caught:
        posting.keep_webhook(opened, f"{start}/{TOKEN}")
    assert TOKEN not in str(caught.value) and not posting.has_webhook(opened)
    monkeypatch.setenv("TRACKER_WEBHOOK", f"{start}/{TOKEN}")
    assert failure(opened).startswith("TRACKER_WEBHOOK: ")


def test_the_url_is_as_private_as_the_campaign(opened, discord):
    def mode():
        return stat.S_IMODE((opened.folder / "webhook").stat().st_mode)

    assert mode() == 0o600
    sharing.share(opened, access.group_name(os.getegid()), anyway=True)
    assert mode() == 0o660
    posting.keep_webhook(opened, discord.url)
    assert mode() == 0o660
    sharing.make_private(opened)
    assert mode() == 0o600
    assert TOKEN not in repr(posting.find_webhook(opened))
