"""What the page says, and how its file is written."""

import html
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.players.ship import run, ship, view
from tracker.actions import players
from tracker.players import board_file, page, page_file
from tracker.players.sent import SentRequests
from tracker.players.view import (
    Phrase,
    PublicAnswer,
    PublicCharacter,
    PublicDeadline,
    PublicDebt,
    Sentence,
)

DIG = 'name = "Dig", who = "Cy", task = "other", time = "4h"'
HAUL = 'name = "Haul", who = "Cy", task = "other", time = "6h", helpers = ["Bo"]'
SWEEP = 'name = "Sweep", who = "Cy", task = "other", time = "2h"'
WAGES = 'schedule = [{ text = "Wages", at = "day 1 09:00", every = "1h", credits = 1 }]'


def words(markup):
    in_lines = re.sub(r"</?(span|b|bdi)\b[^>]*>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", in_lines)).split())


def section(public, anchor):
    return re.search(f'<section id="{anchor}".*?</section>', page.render(public), re.S)[0]


def published_cards(tracker, folder):
    """Publish, and return the words of each of the page's cards by its link."""
    assert tracker(f"publish {folder}").status == 0
    markup = (folder / "index.html").read_text("utf-8")
    cards = re.findall(r'<section id="([^"]*)" class="card">(.*?)</section>', markup, re.S)
    return {link: words(card) for link, card in cards}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "board").mkdir()
    return tmp_path / "board"


def test_a_character_has_their_work_purse_debts_and_skills():
    public = view(run(ship(DIG, f"{HAUL}, pays = 90", SWEEP), "5h"))
    public.debts = (PublicDebt("", "Cy", 1200),)
    text = words(cy := section(public, "crew-cy"))
    assert re.search(r"Now Haul with Bo.* 4h planned · pays 90 cr Next Sweep", text)
    assert "2h planned So far Dig" in text
    assert "Purse 0 cr Owed The party owes Cy 1,200 cr" in text
    assert "Mechanics 50" in text and "width: 50%" in cy
    helper = words(section(public, "crew-bo"))
    assert "Now Helping Cy" in helper and "90 cr" not in helper


def test_the_summary_is_drawn_as_it_is_given():
    public = view(run(ship(DIG, SWEEP), "5h"))
    note = 'She said "<b>no</b>".\n\nTwice & louder.'
    told = Sentence((Phrase("Asked "), Phrase("<Kit>", typed=True, strong=True), Phrase(".")), note)
    older = [Sentence((Phrase(f"Line {letter}."),)) for letter in "ABCDEFGHIJKLM"]
    public.characters = (PublicCharacter("Cy", past=(*older, told)),)
    public.since, public.adventures = 27 * 86_400, (Sentence((Phrase("The raid went well."),)),)
    cy = section(public, "crew-cy")
    assert "Now Nothing under way. Since day 28" in words(cy) and "Sweep" not in cy
    assert "Asked <b>&lt;Kit&gt;</b>." in cy
    quoted = re.search("<blockquote>(.*)</blockquote>", cy, re.S)[1]
    assert html.unescape(quoted) == note and "<" not in quoted
    folded, shown = map(words, cy.split("</details>"))
    assert folded.endswith("Line A. Line B.") and shown.startswith("Line C.")
    assert words(section(public, "adventures")) == "Since day 28 The raid went well."


def test_the_absent_the_retired_and_npcs(tracker, stored, folder):
    stored()
    for line in (
        'character edit Bo --away "day 9 08:00" --away-for burns',
        "character retire Cy",
        "character add Vex --player NPC --credits 777 --skill mechanics=45",
    ):
        assert tracker(line).status == 0
    cards = published_cards(tracker, folder)
    assert "Now Away until day 9 (burns)." in cards["crew-bo"]
    assert "Now Retired." in cards["crew-cy"]
    assert cards["crew-vex"] == "Vex Now Nothing under way."


def test_wages_and_debts_say_who_pays_whom(tracker, stored, folder):
    stored("campaign = { credits = 5000 }")
    for line in (
        'schedule add Wages --at "day 1 09:00" --every 1w --credits -600 --to Cy',
        'schedule add Fees --at "day 3 09:00" --credits -150',
        "advance 1d",
        "purse give 40 --from Cy --to Bo --loan",
    ):
        assert tracker(line).status == 0
    cards = published_cards(tracker, folder)
    assert "600 cr from the party to Cy every week" in cards["schedule"]
    assert "The party pays 150 cr" in cards["schedule"]
    assert "Wages: 600 cr from the party to Cy" in cards["events"]
    assert "+600" in cards["crew-cy"] and "-600" not in "".join(cards.values())
    assert "Bo owes Cy 40 cr" in cards["crew-cy"] and "Owes Cy 40 cr" in cards["crew-bo"]


def test_an_empty_campaign_says_that_it_has_no_crew():
    public = view(ship())
    assert "no crew yet" not in page.render(public)
    public.characters = ()
    assert "no crew yet" in page.render(public)


def test_it_starts_with_the_date_the_deadlines_and_the_ship():
    public = view(ship())
    public.deadlines = (PublicDeadline("Launch", public.clock + 3 * 86_400),)
    markup = page.render(public).split("<body>")[1]
    parts = (
        "day 1 08:00",
        "Launch 3 days left · day 4 08:00",
        "Pump broken 40/100 HP leaking Known fault: crack",
        "Crew",
    )
    places = [words(markup).index(part) for part in parts]
    assert places == sorted(places) and "width: 40%" in markup


@pytest.mark.parametrize(("name", "first"), [("Test", "zephyr"), ("Buggy", "buggy")])
def test_the_ship_comes_first_and_every_group_has_a_link(name, first):
    public = view(ship())
    groups = ("Buggy", "", "Zephyr", "Zephyr")
    public.name, public.items = name, tuple(replace(public.items[0], group=g) for g in groups)
    markup = page.render(public)
    sections = re.findall(r'<section id="(.*?)"', markup)[:3]
    assert sections[0] == f"group-{first}" and sections[2] == "items"
    assert re.findall(r'href="#(.*?)"', markup)[:3] == sections


def test_every_name_has_a_link_of_its_own():
    public = view(ship())
    links = {
        "Jo Ann": "crew-jo-ann",
        "Jo-Ann": "crew-jo-ann-2",
        "Jo Ann 2": "crew-jo-ann-2-2",
        "Zoë ❤️": "crew-zoë",
        "कमला": "crew-कमला",
        "कमल": "crew-कमल",
        "!!": "crew-",
        "?": "crew--2",
        "Stock": "crew-stock",
    }
    public.characters = tuple(map(PublicCharacter, links))
    markup = page.render(public)
    assert re.findall(r' id="(crew-.*?)"', markup) == list(links.values())
    assert set(re.findall(r'href="#(.*?)"', markup)) <= set(re.findall(r' id="(.*?)"', markup))


@pytest.mark.parametrize(
    "leaving",
    ['remove "Jo Ann"', 'edit "Jo Ann" --name Joan', 'edit "Jo Ann" --secret'],
)
def test_a_published_link_never_opens_someone_else(tracker, stored, folder, leaving):
    stored()
    tracker('character add "Jo Ann" --player Sam')
    tracker("character add Jo-Ann --player Kit")
    assert "Sam" in published_cards(tracker, folder)["crew-jo-ann"]
    assert tracker(f"character {leaving}").status == 0
    tracker('character add "Jo Ann!" --player Lee')
    cards = published_cards(tracker, folder)
    assert "crew-jo-ann" not in cards
    assert "Kit" in cards["crew-jo-ann-2"] and "Lee" in cards["crew-jo-ann-3"]
    tracker("undo")
    tracker("undo")
    assert "Sam" in published_cards(tracker, folder)["crew-jo-ann"]


def test_a_twin_whom_players_never_saw_changes_no_link(tracker, stored, folder):
    stored()
    assert tracker('character add "Jo Ann" --secret').status == 0
    tracker("character add Jo-Ann --player Kit")
    assert "Kit" in published_cards(tracker, folder)["crew-jo-ann"]
    tracker('character edit "Jo Ann" --no-secret')
    cards = published_cards(tracker, folder)
    assert "Kit" in cards["crew-jo-ann"] and cards["crew-jo-ann-2"].startswith("Jo Ann")


@pytest.mark.parametrize(
    "before", ["own", "empty", "edited", "link", "dead link", "folder", "pipe"]
)
def test_a_file_that_the_tracker_did_not_write_is_kept(tracker, stored, folder, tmp_path, before):
    stored()
    ours = players.publish(stored(name="Other"), str(tmp_path / "other")).page
    path = folder / "index.html"
    make = {
        "own": lambda: path.write_text("<h1>My site</h1>"),
        "empty": path.touch,
        "edited": lambda: path.write_bytes(ours.read_bytes().replace(b"<main>", b"<main>Hello")),
        "link": lambda: path.symlink_to(ours),
        "dead link": lambda: path.symlink_to(tmp_path / "none"),
        "folder": path.mkdir,
        "pipe": lambda: os.mkfifo(path),
    }
    make[before]()
    found = path.lstat()
    status, out, _ = tracker(f"publish {folder} -c Test")
    assert status == 0 and "No page was written" in out
    assert (path.lstat().st_ino, path.lstat().st_mtime_ns) == (found.st_ino, found.st_mtime_ns)
    assert board_file.read(folder).name == "Test"


def test_each_publication_writes_the_page_and_a_secret_changes_no_byte(tracker, stored, folder):
    stored()
    path = folder / page_file.FILE_NAME
    assert "index.html" in tracker(f"publish {folder}").out
    first = path.read_bytes()
    os.utime(path, (0, 0))
    assert tracker("job add Spy --who Cy --task other --time 1h --secret").status == 0
    tracker("publish")
    assert path.read_bytes() == first and path.stat().st_mtime > 0
    with path.open("rb") as reading:
        tracker("advance 1d")
        tracker("publish")
        assert reading.read() == first
    assert "day 2 08:00" in path.read_text("utf-8")


@pytest.mark.parametrize(("hours", "is_cut"), [(200, False), (201, True)])
def test_a_publication_has_the_latest_lines_and_says_so(tracker, stored, folder, hours, is_cut):
    stored(WAGES)
    tracker(f"advance {hours}h")
    tracker(f"publish {folder}")
    board, markup = tracker(f"board {folder}").out, (folder / "index.html").read_text("utf-8")
    assert board.count("Wages: +1 cr") == words(markup).count("Wages: +1 cr") == 200
    assert ("day 1 09:00" not in board) == is_cut
    assert ("Older lines are left out" in board) == is_cut
    assert ("Older events are left out" in markup) == is_cut


def test_an_answer_is_noticed_though_an_old_one_leaves_the_board():
    public, sent = view(ship()), SentRequests("Sam")
    dig, haul, sweep = (PublicAnswer("accepted", "Sam", job) for job in ("Dig", "Haul", "Sweep"))
    public.answers = (haul, dig)
    sent.add("I'll sweep", public)
    public.answers = (PublicAnswer("declined", "Kit"), haul)
    assert [row.cells[1] for row in sent.rows(public)] == ["waiting"]
    public.answers = (sweep, PublicAnswer("declined", "Kit"))
    sent.forget_answered(public)
    assert sent.rows(public) == []


def test_only_publishing_imports_the_template_library():
    code = "import sys, tracker.actions.players, tracker.ui.board; print('jinja2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
