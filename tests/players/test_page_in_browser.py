"""The page in Chromium. Without one on the PATH this is skipped, except in CI."""

import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from tests.players.browser import Browser, find_chromium

SAVES = Path(__file__).parents[2] / "saves"
MARKUP = "<img src=x><script>1</script>&lt;"
LONG = "W" * 58
AWKWARD = f"""
[campaign]
name = "</title>{MARKUP}"
credits = 999_999_999_999

[[characters]]
name = "{LONG}"
player = "{LONG}"
note = "{LONG * 9}"
tools = ["{LONG}"]
credits = 999_999_999_999
skills.mechanics = {{ rating = 60, specifics = {{ {LONG} = 2 }} }}

[[characters]]
name = '"{MARKUP}'
note = "{MARKUP}"

[[items]]
name = "{LONG}"
group = "{LONG}"
hp = 1
max_hp = 1_000_000
conditions = ["{LONG}", "{MARKUP}"]

[[stock]]
name = "X{LONG}"
count = 1_000_000
price = 1_000_000
note = "{MARKUP}"

[[schedule]]
text = "{LONG}"
at = "day 1 09:00"
every = "1d"
credits = -1

[[reminders]]
text = "{LONG} {MARKUP}"
at = "day 90 08:00"
public = true

[[jobs]]
name = "{LONG}"
who = "{LONG}"
task = "other"
time = "90d"
note = "{MARKUP}"
"""
CONTENT_WIDTH = "document.documentElement.scrollWidth"
OVERFLOWING = """[...document.querySelectorAll('section, th, td, dd')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText)"""
BRIGHTNESS = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"


@pytest.fixture
def browser(tmp_path):
    if not find_chromium():
        stop = pytest.fail if os.environ.get("TRACKER_TEST_NEEDS_BROWSER") else pytest.skip
        stop("Chromium is not on the PATH. Run tests/players/install-chromium.")
    with Browser(tmp_path / "profile") as browser:
        yield browser


@pytest.fixture
def site(tmp_path):
    """The address at which `tmp_path` is served, and the paths that were asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=(0.05,)).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_it_fits_loads_nothing_and_keeps_text_as_text(browser, site, tracker, tmp_path):
    address, asked = site
    (awkward := tmp_path / "awkward.toml").write_text(AWKWARD, encoding="utf-8")
    for file in (SAVES / "kestrel.toml", SAVES / "outpost.toml", awkward):
        name = file.stem
        for line in (f"import {file}", "advance 20d --auto", f"publish {tmp_path / name}"):
            ran = tracker(f"{line} --saves {tmp_path / 'saves' / name}")
            assert ran.status == 0, ran.err
        for width in (390, 1200):
            for scheme in ("light", "dark"):
                browser.open(url := f"{address}/{name}/", width, scheme)
                browser.evaluate("document.querySelector('details').open = true")
                assert browser.evaluate(CONTENT_WIDTH) == width, (name, width)
                assert browser.evaluate(OVERFLOWING) == [], (name, width)
                assert (browser.evaluate(BRIGHTNESS) < 128) == (scheme == "dark")
                requests = browser.heard("Network.requestWillBeSent")
                urls = [each["request"]["url"] for each in requests]
                assert [each for each in urls if each != "data:,"] == [url]
                # Anything that the page's own policy blocked would be logged.
                assert browser.heard("Log.entryAdded") == []
    assert set(asked) == {"/kestrel/", "/outpost/", "/awkward/"}
    assert browser.evaluate("document.querySelectorAll('img, script').length") == 0
    assert browser.evaluate("document.title") == f"</title>{MARKUP} · day 21 08:00"
    assert browser.evaluate("document.body.innerText").count(MARKUP) == 8
