"""A webhook on 127.0.0.1 that answers as Discord's documentation says, or as a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tracker.actions import edits

TOKEN = "s3cr3t-T0ken_of-the-webhook"
OK, DROP, HANG, CUT_SHORT = "ok", "drop", "hang", "cut short"


class Reply(NamedTuple):
    status: int
    body: object = None
    headers: tuple = ()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock.requests.append((self.path, self.headers, message))
        step = mock.script.pop(0) if mock.script else OK
        if step == DROP:
            return
        if step == HANG:
            mock.is_hanging.set()
            mock.released.wait(60)
        reply = step if isinstance(step, Reply) else Reply(200, {"id": "1", **message})
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in (*reply.headers, ("Content-Length", len(body))):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:5] if step == CUT_SHORT else body)

    def log_message(self, *_):
        pass


class MockDiscord(ThreadingHTTPServer):
    """`script` has its next answers. After those it confirms each message."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests = [], []
        self.is_hanging, self.released = threading.Event(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/api/webhooks/123/{TOKEN}"

    @property
    def texts(self):
        return [message["content"] for _, _, message in self.requests]

    def handle_error(self, *_):
        """A client that has timed out is no longer there for its answer."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()


def long_campaign(stored):
    """A campaign whose recap has at least three parts."""
    jobs = (
        f'{{ name = "{n} {"x" * 99}", who = "Bo", task = "other", time = "1m" }}' for n in range(45)
    )
    opened = stored(f"jobs = [{', '.join(jobs)}]")
    edits.advance(opened, lambda campaign: edits.destination(campaign, by="2h"))
    return opened
