"""The page in Chromium. Without one on the PATH this is skipped, except in CI."""

import json
import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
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
QUOTES = ", ".join(f"{7**power:,} cr" for power in range(12))
"""Amounts of many lengths, so that some line would end within one."""
MANY_SCRIPTS = f"""
[campaign]
name = "Late Dividend"
credits = 1_234_567

[[characters]]
name = "שרה"
player = "נועה"
note = "טייסת, 3 שנים בצי."
credits = 120
tools = ["toolkit", "מברג", "פטיש"]
skills.mechanics = {{ rating = 47, specifics = {{ "משאבות" = 4 }} }}

[[characters]]
name = "ليلى"
credits = 12_500
player = "Omar"

[[characters]]
name = "कमल"

[[characters]]
name = "कमला"
away = "day 400 08:00"
away_for = "כוויות"

[[characters]]
name = "Jo Ann"

[[characters]]
name = "Jo-Ann"
player = "NPC"
credits = 777

[[items]]
name = "מנוע 2"
group = "Late Dividend"
hp = 30
conditions = ["דולף", "overheating"]
note = "The quotes were {QUOTES}."

[[items]]
name = "Winch"
group = "Buggy"

[[stock]]
name = "דלק"
count = 1_000
price = 1_250

[[schedule]]
text = "משכורת"
at = "day 7 16:00"
every = "1w"
credits = -1_600
to = "שרה"

[[jobs]]
name = "סבלות"
who = "שרה"
task = "other"
time = "2d"
pays = 1_100
makes = {{ "דלק" = 3 }}
routine = true
note = "The barman goes quiet when you say Combine.\\nהוא יודע משהו."

[[jobs]]
name = "تصليح 7"
who = "ليلى"
task = "other"
time = "900d"
helpers = ["कमल"]
"""
CONTENT_WIDTH = "document.documentElement.scrollWidth"
OVERFLOWING = """[...document.querySelectorAll('section, th, td, dd, li')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText)"""
BRIGHTNESS = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"
# This gives each match's text, and for each of its groups the boxes in which that is drawn.
DRAWN = """((selector, pattern) => {
    const walker = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
    const places = [];
    let text = "";
    while (walker.nextNode()) {
        const node = walker.currentNode;
        for (let at = 0; at < node.length; at++) places.push([node, at]);
        text += node.data;
        // Two cells' texts don't run together.
        if (!node.nextSibling && node.parentElement.matches("td, th")) {
            places.push(null);
            text += "|";
        }
    }
    const boxes = ([from, to]) => {
        const range = document.createRange();
        range.setStart(...places[from]);
        range.setEnd(places[to - 1][0], places[to - 1][1] + 1);
        return [...range.getClientRects()].map(box => [box.left, box.top + box.height / 2]);
    };
    return [...text.matchAll(new RegExp(pattern, "gd"))]
        .map(found => [found[0], found.indices.slice(1).map(boxes)]);
})"""
HALF_A_LINE = 9


def drawn(browser, selector, pattern):
    found = browser.evaluate(f"{DRAWN}({json.dumps(selector)}, {json.dumps(pattern)})")
    assert found, (selector, pattern)
    return found


def broken_numbers(browser):
    numbers = drawn(browser, "body", r"([+-]?\d+(?:[,:/]\d+)*(?: cr\b)?)")
    return [text for text, [boxes] in numbers if boxes[-1][1] - boxes[0][1] > HALF_A_LINE]


def is_in_order(browser, selector, pattern):
    """Whether a pattern's groups are drawn from left to right, and from top to bottom."""
    for _, groups in drawn(browser, selector, pattern):
        for (left, top), (next_left, next_top) in pairwise(boxes[0] for boxes in groups):
            if next_top - top < HALF_A_LINE and next_left <= left:
                return False
    return True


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
        for width in (320, 390, 1200):
            for scheme in ("light", "dark"):
                browser.open(url := f"{address}/{name}/", width, scheme)
                browser.evaluate(UNFOLD)
                assert browser.evaluate(CONTENT_WIDTH) == width, (name, width)
                assert browser.evaluate(OVERFLOWING) == [], (name, width)
                assert broken_numbers(browser) == [], (name, width)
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


@pytest.fixture
def year(tracker, site, tmp_path):
    """The address of a page with a year's history, in which a namesake has taken Jo Ann's place."""
    (file := tmp_path / "year.toml").write_text(MANY_SCRIPTS, encoding="utf-8")
    for line in (
        f"import {file}",
        "advance 360d --auto",
        f"publish {tmp_path / 'year'}",
        'character remove "Jo Ann"',
        'character add "Jo Ann" --player Lee',
        "adventure 5d --who שרה,ليلى --name הפשיטה --auto",
        "purse give 2500 --from ليلى --to שרה --loan",
        "publish",
    ):
        ran = tracker(line)
        assert ran.status == 0, ran.err
    return f"{site[0]}/year/"


@pytest.mark.parametrize("width", [320, 390])
def test_a_year_in_many_scripts_on_a_phone(browser, year, width):
    browser.open(year, width, "light")
    browser.evaluate(UNFOLD)
    assert browser.evaluate(CONTENT_WIDTH) == width
    assert browser.evaluate(OVERFLOWING) == []
    assert broken_numbers(browser) == []

    for selector, pattern in (
        ("#adventures", "(הפשיטה).*?(שרה).*?(ليلى)"),
        ("#crew-שרה", "(מברג), (פטיש)"),
        ("#crew-שרה", r"(משאבות) (\+4)"),
        ("#crew-שרה", r"(משכורת) (\+[\d,]+)"),
        ("#crew-ليلى", "(שרה) (owes) (ليلى) (2,500)"),
        ("#schedule", "(1,600) cr from the party to (שרה) (every)"),
        ("#events", "(משכורת): (1,600) (cr)"),
        ("#events", "(ليلى) lent (שרה) (2,500)"),
        ("#events", r"(סבלות): (\+1,100) cr, (\+3) (דלק)"),
        ("#crew-कमल", r"(Helping) (ليلى) \(تصليح (7)"),
    ):
        assert is_in_order(browser, selector, pattern), pattern
    # A number that is part of a right-to-left name stands to the left of its first word.
    assert not is_in_order(browser, "#crew-कमल", "(تصليح) (7)")

    for link, name in (
        ("crew-שרה", "שרה"),
        ("crew-कमल", "कमल"),
        ("crew-कमला", "कमला"),
        ("crew-jo-ann-2", "Jo-Ann"),
        ("crew-jo-ann-3", "Jo Ann"),
        ("group-late-dividend", "Late Dividend"),
        ("group-buggy", "Buggy"),
    ):
        browser.evaluate(f"document.querySelector('nav [href=\"#{link}\"]').click()")
        assert browser.evaluate("document.querySelector(':target a').innerText") == name
        assert 0 <= browser.evaluate(top_of(":target")) < 20
    assert browser.evaluate("document.querySelectorAll('#crew-jo-ann').length") == 0

    browser.evaluate("document.querySelector('#events').scrollIntoView()")
    assert 700 < browser.evaluate(top_of(".up a")) < 800
    browser.evaluate("document.querySelector('.up a').click()")
    assert browser.evaluate("scrollY") == 0 and browser.evaluate(top_of(".up a")) > 800


def top_of(selector):
    return f"document.querySelector('{selector}').getBoundingClientRect().top"
