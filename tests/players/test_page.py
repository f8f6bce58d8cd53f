"""What the page says, and how its file is written."""

import html
import os
import re
import subprocess
import sys

import pytest

from tests.players.test_disclosure import run, ship, view
from tracker.actions import players
from tracker.players import board_file, page, page_file
from tracker.players.sent import SentRequests
from tracker.players.view import PublicAnswer, PublicCharacter, PublicDeadline, PublicDebt

DIG = 'name = "Dig", who = "Cy", task = "other", time = "4h"'
HAUL = 'name = "Haul", who = "Cy", task = "other", time = "6h", helpers = ["Bo"]'
SWEEP = 'name = "Sweep", who = "Cy", task = "other", time = "2h"'
WAGES = 'schedule = [{ text = "Wages", at = "day 1 09:00", every = "1h", credits = 1 }]'


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def section(public, anchor):
    return re.search(f'<section id="{anchor}".*?</section>', page.render(public), re.S)[0]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "board").mkdir()
    return tmp_path / "board"


def test_a_character_has_their_work_purse_debts_and_skills():
    public = view(run(ship(DIG, HAUL, SWEEP), "5h"))
    public.debts = (PublicDebt("Cy", "", 1200),)
    text = words(cy := section(public, "crew-cy"))
    assert "Now Haul with Bo · worked 1h" in text
    assert "Next Sweep 2h planned Finished Dig day 1 12:00 · took 4h" in text
    assert "Purse 0 cr Debts Cy owes the party 1,200 cr" in text
    assert "Mechanics 50 can take a Speciality" in text and "width: 50%" in cy
    assert "Now Haul helping Cy" in words(section(public, "crew-bo"))


def test_it_starts_with_the_date_the_deadlines_and_the_ship():
    public = view(ship())
    public.deadlines = (PublicDeadline("Launch", public.clock + 3 * 86_400),)
    markup = page.render(public).split("<body>")[1]
    parts = (
        "day 1 08:00",
        "Launch 3 days left day 4 08:00",
        "Pump leaking Known fault: crack broken 40/100",
        "Crew",
    )
    places = [words(markup).index(part) for part in parts]
    assert places == sorted(places) and "width: 40%" in markup


def test_every_name_has_an_anchor_of_its_own():
    public = view(ship())
    names = ("Jo Ann", "Jo-Ann", "Zoë", "!!", "?", "Stock")
    public.characters = tuple(map(PublicCharacter, names))
    markup = page.render(public)
    ids = re.findall(r' id="(.*?)"', markup)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#(.*?)"', markup)) <= set(ids)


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
    assert board.count("Wages: +1 cr") == markup.count("Wages: +1 cr") == 200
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
