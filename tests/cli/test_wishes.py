"""`read`, `queue` and `request accept`, and what the campaign remembers for reading chat."""

import json
import shlex
import tomllib

import pytest

from tests.support import EDITS, refused
from tracker.actions import campaigns, history, requests, wishes

SHIP = """
campaign = { credits = 1000 }
items = [{ name = "Pump", hp = 40 }, { name = "Hull", hp = 10 }, { name = "Beacon", secret = true }]
stock = [{ name = "parts", count = 5, price = 10 }]
characters = [
  { name = "Ada", player = "Pat", credits = 300, tools = ["toolkit"], skills.mechanics.rating = 82 },
  { name = "Bo", player = "Sam", credits = 100, tools = ["toolkit"], skills.mechanics.rating = 48 },
  { name = "Eli", player = "Kim", skills.stealth.bonus = 4 },
]
"""
CHAT = """\
Pat — Today at 7:02 PM
gonna fix the pump, 4 hrs
Sam — Today at 7:03 PM
what a session lol
Sam — Today at 7:04 PM
I'll fix the hull
Kim — Today at 7:05 PM
can I get 2 parts
"""
HOUR = 3600


@pytest.fixture
def opened(stored):
    return stored(SHIP)


@pytest.fixture
def run(opened, tracker):
    """Runs a command that must succeed, and gives its output."""

    def run(*words):
        ran = tracker(shlex.join(words))
        assert ran.status == 0, ran.err
        return json.loads(ran.out) if "--json" in words else ran.out

    return run


@pytest.fixture
def board(run, tmp_path):
    run("publish", folder := str(tmp_path / "board"), "--requests")
    return folder


def queued(run):
    return [(job["who"], job["task"], job["item"]) for job in run("status", "--json")["jobs"]]


def purses(run):
    return {each["name"]: each["credits"] for each in run("purse", "list", "--json")["purses"]}


def published(run, board):
    """All that players get."""
    run("publish")
    return json.dumps(run("board", board, "--json")) + run("board", board) + run("recap")


def test_read_shows_each_wish_and_the_small_talk_and_changes_nothing(run):
    before = run("export")
    lines = [" ".join(line.split()) for line in run("read", CHAT).splitlines()]
    assert "Ready Pat: gonna fix the pump, 4 hrs" in lines
    assert "Small talk Sam: what a session lol" in lines
    assert "Question Sam: I'll fix the hull" in lines and "How long does it take?" in lines
    assert run("export") == before


def test_read_gives_json_for_each_wish_from_a_file(run, tmp_path):
    (tmp_path / "chat.txt").write_text(CHAT, encoding="utf-8")
    pump, hull, parts = run("read", "--file", str(tmp_path / "chat.txt"), "--json")
    expected = {"kind": "job", "status": "ready", "speaker": "Pat", "who": "Ada", "item": "Pump"}
    assert pump.items() >= (expected | {"task": "repair", "time_s": 4 * HOUR}).items()
    assert (hull["status"], hull["question"]) == ("ask", "How long does it take?")
    assert parts.items() >= {"kind": "buy", "stock": "parts", "count": 2, "purse": "party"}.items()


@pytest.mark.parametrize(
    ("text", "cause"), [(CHAT, "How long does it take?"), ("Pat: what a session lol", "no wish")]
)
@pytest.mark.usefixtures("opened")
def test_queue_does_all_or_nothing(run, tracker, text, cause):
    before = run("export")
    ran = tracker(shlex.join(["queue", text]))
    assert ran.status and cause in ran.err
    assert run("export") == before


def test_queue_ready_lists_the_rest_and_is_one_undo_step(run):
    before = run("export")
    report = run("queue", "--ready", CHAT, "--json")
    assert [job["item"] for job in report["jobs"]] == ["Pump"]
    assert [each["item"] for each in report["questions"]] == ["Hull"]
    assert report["small_talk"] == ["Sam: what a session lol"]
    assert (queued(run), purses(run)["party"]) == ([("Ada", "repair", "Pump")], 980)
    run("undo")
    assert run("export") == before


def test_a_missing_value_comes_from_the_last_job_that_is_not_secret(run):
    run("queue", "Ada repair Pump 2h", "Ada repair Pump 3h", "Ada repair Hull 5h")
    run("queue", "Ada repair Pump 7h secret=yes", "Bo repair Pump 6h")
    (wish,) = run("read", "Pat: I'll fix the pump", "--json")
    assert (wish["status"], wish["time_s"], wish["assumed"]) == ("ready", 3 * HOUR, ["time"])


def test_a_secret_job_alone_gives_no_assumption(run):
    run("queue", "Ada repair Pump 7h secret=yes")
    assert run("read", "Pat: I'll fix the pump", "--json")[0]["status"] == "ask"


def test_the_house_rules_give_a_dc_and_points(run):
    lines = "Eli stealth 2h", "Bo study mechanics 4h"
    usual = run("read", *lines)
    assert "~DC 15" in usual and "~points 1" in usual
    run("rule", "set", "chat.dc", "22")
    run("rule", "set", "chat.points", "3")
    added = run("queue", *lines)
    assert "dc=22" in added and "points=3" in added


def test_a_group_adds_its_own_words(run, tracker):
    run("rule", "set", "chat.words", '{ buy = ["snaffle"] }')
    run("rule", "set", "d100.tasks.salvage", '{ skills = ["any"], words = ["dumpster dive"] }')
    bought, job = run("read", "Pat: I snaffle 2 parts", "Sam: I'll dumpster dive for 3h", "--json")
    assert (bought["kind"], bought["count"], job["task"]) == ("buy", 2, "salvage")
    assert "shopp" in tracker("""rule set chat.words '{ shopp = ["x"] }'""").err


def test_speakers_are_remembered_through_an_export_and_forgotten_by_undo(opened, run, saves):
    text = "zork99: I'll fix the pump, 2h\nMo: I'll fix the hull, 2h"
    assert [each["question"] for each in run("read", text, "--json")] == [
        'Who is "zork99"?',
        'Who is "Mo"?',
    ]
    before = run("export")
    wishes.name_speaker(opened, "zork99", "Bo")
    wishes.name_speaker(opened, "Mo", "nobody")
    assert [(each["who"], each["status"]) for each in run("read", text, "--json")] == [
        ("Bo", "ready")
    ]
    tables = tomllib.loads(run("export"))
    assert tables["campaign"]["not_players"] == ["Mo"]
    copy = campaigns.create(saves, tables, "Copy").view().campaign
    assert (copy.character("Bo").aliases, copy.not_players) == (("zork99",), ("Mo",))
    for _ in range(2):
        history.undo(opened)
    assert campaigns.export(opened) == before


def test_aliases_go_through_a_spreadsheet(run, tmp_path):
    run("character", "edit", "Bo", "--aliases", "zork99, Bobo")
    run("settings", "--not-players", "Mo")
    assert run("settings", "--json")["not_players"] == "Mo"
    (tmp_path / "crew.csv").write_text(run("csv", "characters"), encoding="utf-8")
    run("new", "Other")
    run("import", str(tmp_path / "crew.csv"), "--add", "-c", "Other")
    crew = tomllib.loads(run("export", "-c", "Other"))["characters"]
    assert [each.get("aliases") for each in crew] == [None, ["zork99", "Bobo"], None]


def test_chat_handles_are_not_published(opened, run, board):
    wishes.name_speaker(opened, "zork99", "Bo")
    wishes.name_speaker(opened, "Quagmire", "nobody")
    run("queue", "zork99: I'll fix the pump, 2h")
    run("advance", "1d", "--auto")
    text = published(run, board)
    assert "Repair Pump" in text and "zork99" not in text and "Quagmire" not in text


def test_a_request_of_several_wishes_is_one_undo_step(run, board):
    run("request", "send", board, "fix the pump for 2h, then the hull for 3h", "--as", "Sam")
    before = run("export")
    run("request", "accept", "1")
    assert queued(run) == [("Bo", "repair", "Pump"), ("Bo", "repair", "Hull")]
    assert run("request", "list", "--json") == []
    run("undo")
    assert run("export") == before


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("buy 2 parts and fix the hull", "How long does it take?"),
        ("fix the pump, 2h, rolled 3", "rolled 3"),
        ("Ada repair Pump 2h", "Pat's character"),
        ("Bo repair Pump 2h modifier=50", "key=value"),
        ("Bo repair Beacon 2h", "secret"),
    ],
)
def test_a_request_with_a_question_waits_for_the_gm_s_words(run, tracker, board, words, question):
    run("request", "send", board, words, "--as", "Sam")
    before = run("export")
    ran = tracker("request accept 1")
    assert ran.status and question in ran.err and "--line" in ran.err
    assert run("export") == before
    run("request", "accept", "1", "--line", "Bo repair Hull 1d")
    assert queued(run) == [("Bo", "repair", "Hull")]


@pytest.mark.parametrize(
    ("words", "after"),
    [
        ("can we buy 2 parts", {"party": 980, "Bo": 100}),
        ("I'll put 50 in the kitty", {"party": 1050, "Bo": 50}),
    ],
)
def test_a_request_with_no_job_is_answered(run, board, words, after):
    run("request", "send", board, words, "--as", "Sam")
    run("request", "accept", "1")
    assert purses(run).items() >= after.items()
    assert f'Accepted the request "{words}" from Sam' in run("log")
    text = published(run, board)
    assert "Sam accepted Carried out at once" in " ".join(text.split()) and words not in text


def test_an_answer_stays_on_the_board_when_its_job_is_cancelled(run, board):
    for number, words in enumerate(("fix the pump, 2h", "cancel the pump"), 1):
        run("request", "send", board, words, "--as", "Sam")
        run("request", "accept", str(number))
    run("publish")
    assert [each.get("job") for each in run("board", board, "--json")["answers"]] == [
        None,
        "Repair Pump",
    ]


def test_the_answer_names_the_public_job_of_several(run, board):
    run("request", "send", board, "something useful", "--as", "Sam")
    run("request", "accept", "1", "--line", "Bo repair Beacon 2h, then repair Pump 1h")
    run("publish")
    assert [each["job"] for each in run("board", board, "--json")["answers"]] == ["Repair Pump"]


@pytest.mark.parametrize(
    "words",
    [
        "I'll fix the pump for 2h because Ada is a xylophone",
        "I pay the xylophone 20 credits",
        "I sell the xylophone",
    ],
)
def test_a_request_s_words_reach_neither_the_board_nor_the_recap(opened, run, board, words):
    run("request", "send", board, words, "--as", "Sam")
    EDITS["settle_request"](opened, requests.open_request(opened, 1))
    run("advance", "1d", "--auto")
    text = published(run, board)
    assert "xylophone" in run("export")
    assert "accepted" in text and "xylophone" not in text


def test_a_request_is_not_answered_twice(opened, run, board):
    run("request", "send", board, "buy 2 parts", "--as", "Sam")
    read = wishes.read_request(opened, requests.open_request(opened, 1))
    run("request", "decline", "1")
    with refused("request 1 has been answered"):
        wishes.settle(opened, read)


def test_read_lists_every_row_in_order_only_with_all(run):
    wanted = ["job", "talk", "job", "buy"]
    rows = run("--json", "read", "--all", CHAT)
    assert [row["kind"] for row in rows] == wanted and rows[1]["words"] == "what a session lol"
    assert [row["kind"] for row in run("--json", "read", CHAT)] == ["job", "job", "buy"]


def test_explain_says_what_each_word_was_taken_for(run):
    (wish,) = run("--json", "read", "--explain", "Pat: fix the pump, 4 hrs, sadly")
    taken_for = dict(wish["taken_for"])
    assert (taken_for["fix"], taken_for["pump"], taken_for["4 hrs"]) == ("task", "item", "time")
    assert wish["unused"] == ["sadly"]


def test_queue_lists_the_rows_that_it_left(run):
    left = run("--json", "queue", "--ready", CHAT)["left"]
    assert [row["words"] for row in left] == ["what a session lol", "I'll fix the hull"]
