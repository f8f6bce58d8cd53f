"""Players' requests, and an inbox that anyone can write to."""

import json
import os
import shutil
import stat
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from tests.accounts import CO_GM, OWNER, PLAYER, in_child, needs_root, open_folder
from tests.support import document, refused
from tracker.actions import backups, campaigns, edits, history, players, requests, wishes
from tracker.actions.opened import OpenCampaign
from tracker.players import board_file, inbox
from tracker.store import access

ITEMS = 'items = [{ name = "Pump", hp = 40 }, { name = "Beacon", secret = true }]'
FIX, GMS, OTHER_PLAYER = "Bo repair Pump 2h", 60_100, 60_004
FORMAT_2 = Path(__file__).parents[1] / "fixtures/format-2"


@pytest.fixture
def opened(stored):
    return stored(ITEMS)


@pytest.fixture
def board(opened, tmp_path):
    return players.publish(opened, str(tmp_path / "board"), requests=True)[0]


def lines(opened):
    return {each.number: each.line for each in requests.waiting(opened).requests}


def answers(opened):
    published = board_file.read(players.publish(opened)[0])
    return [(each.sender, each.answer, each.job, each.reason) for each in published.answers]


def key(number):
    return f"{number:032x}.json"


def test_requests_are_off_until_they_are_allowed_and_stay_so(opened, tmp_path):
    board = players.publish(opened, str(tmp_path / "board")).folder
    with refused("takes no requests"):
        inbox.send(board, FIX)
    players.publish(opened, requests=True)
    players.publish(opened)
    inbox.send(board, FIX)
    players.publish(opened, requests=False)
    with refused("takes no requests"):
        inbox.send(board, FIX)
    assert lines(opened) == {1: FIX}


def test_the_board_names_nothing_secret(board):
    assert "Beacon" not in (board / "board.json").read_text()


def test_a_request_is_any_words_up_to_500_characters(opened, board):
    inbox.send(board, "ü" * 500)
    with refused("500"):
        inbox.send(board, "x" * 501)
    with refused("blank"):
        inbox.send(board, "  ")
    assert lines(opened) == {1: "ü" * 500}


def test_nothing_changes_until_the_answer_and_undo_opens_it_again(opened, board):
    before = opened.view()
    for line in (FIX, "Cy design Cannon 1w"):
        inbox.send(board, line, "Sam")
        requests.waiting(opened)
    assert (opened.view(), answers(opened)) == (before, [])
    wishes.accept_request(opened, 1)
    assert lines(opened) == {2: "Cy design Cannon 1w"}
    with refused("no open request 1"):
        wishes.accept_request(opened, 1)
    wishes.decline_request(opened, 2, "no permit")
    assert answers(opened) == [
        ("Sam", "declined", "", "no permit"),
        ("Sam", "accepted", "Repair Pump", ""),
    ]
    history.undo(opened)
    assert list(lines(opened)) == [2]


def test_the_answer_for_a_secret_job_stays_off_the_board(opened, board):
    inbox.send(board, FIX)
    requests.waiting(opened)
    wishes.accept_request(opened, 1, "Bo repair Beacon 2h")
    assert answers(opened) == []


def test_a_request_doesn_t_reach_what_has_become_secret(opened, board):
    inbox.send(board, FIX)
    requests.waiting(opened)
    edits.edit_item(opened, "Pump", {"secret": "yes"})
    with refused("request 1", "something secret"):
        wishes.accept_request(opened, 1)


def test_whatever_else_is_in_the_inbox_is_skipped_and_reported(opened, board, tmp_path):
    folder, good = board / "requests", json.dumps({"line": FIX, "name": ""})
    (elsewhere := tmp_path / "elsewhere").write_text(good)
    (folder / key(1)).symlink_to(elsewhere)
    os.link(elsewhere, folder / key(2))
    os.mkfifo(folder / key(3))
    (folder / key(4)).mkdir()
    (folder / key(5)).write_text(" " * 10**6 + good)
    garbled = (
        b"\xff\xfe",
        b"[" * 7000,
        b"[]",
        b'{"line": 1e999}',
        good.replace("Bo", "\\u001b[2J").encode(),
    )
    for number, data in enumerate(garbled, 6):
        (folder / key(number)).write_bytes(data)
    (folder / os.fsdecode(b"\xff\x1b")).write_text(good)
    inbox.send(board, FIX)
    found, skipped = requests.waiting(opened)
    assert [each.line for each in found] == [FIX]
    assert all(each in skipped for each in ("4 not a plain file", "1 too large", "6 garbled"))


def test_a_request_s_words_are_never_published(opened, board):
    inbox.send(board, "Bo other Xylophone 2h", "Sam")
    inbox.send(board, FIX, "Sam")
    requests.waiting(opened)
    wishes.decline_request(opened, 1, "too loud")
    wishes.decline_request(opened, 2)
    edits.edit_character(opened, "Bo", {"secret": "yes"})
    assert answers(opened) == [("Sam", "declined", "", ""), ("Sam", "declined", "", "too loud")]
    text = (board / "board.json").read_text()
    assert "Xylophone" not in text and FIX not in text


def flood(board, numbers, name=""):
    for number in numbers:
        content = {"line": FIX, "name": name.format(number)}
        (board / "requests" / key(number)).write_text(json.dumps(content))


def test_a_flood_of_requests_holds_up_no_other_sender_and_loses_none(opened, board):
    flood(board, range(2100), "Max")
    inbox.send(board, "Cy design Cannon 1w", "Sam")
    found, text = requests.waiting(opened)
    assert Counter(each.name for each in found) == {"Max": 50, "Sam": 1}
    assert text.startswith("2,050 more requests from Max (account ") and "emoved" not in text
    assert len(os.listdir(board / "requests")) == 2050
    wishes.decline_request(opened, 1)
    assert list(lines(opened)) == [*range(2, 53)]


def test_the_names_on_a_full_account_take_turns(opened, board):
    for sender in range(10):
        flood(board, range(50 * sender, 50 * sender + 50), f"Max {sender}")
    assert len(lines(opened)) == 500
    for _ in range(3):
        inbox.send(board, FIX, "Sam")
    found, text = requests.waiting(opened)
    assert (len(found), Counter(each.name for each in found)["Sam"]) == (500, 3)
    assert text.startswith("3 more requests from Max")


def test_an_account_with_endless_names_holds_up_no_other_account():
    many = [requests.Request(key(n), 0, "max", FIX, f"Name {n}") for n in range(600)]
    other = requests.Request(key(600), 0, "sam", FIX)
    assert requests.within_limits([*many, other]) == [*many[:500], other]


def test_a_flood_of_folders_hides_nothing_and_what_was_removed_is_counted(opened, board):
    for number in range(2100):
        (board / "requests" / key(number)).mkdir()
    for number in range(7):
        (board / "requests" / key(number) / "file").touch()
    inbox.send(board, FIX)
    found, text = requests.waiting(opened)
    assert [each.line for each in found] == [FIX]
    assert text == "Skipped in the inbox: 2,100 not a plain file. Removed 2,093 of those."
    assert requests.waiting(opened).skipped == "Skipped in the inbox: 7 not a plain file."


@pytest.fixture
def asked(opened, board):
    """Request 1 is open, 2 is answered, and 3 is still in the inbox."""
    for line in (FIX, "Cy design Cannon 1w"):
        inbox.send(board, line, "Sam")
        requests.waiting(opened)
    wishes.decline_request(opened, 2)
    inbox.send(board, "Cy design Mast 1w")
    return opened


def test_open_requests_move_with_a_backup(asked, stored):
    saved = backups.back_up(asked)
    backups.restore(restored := stored(name="Restored"), str(saved))
    assert lines(restored) == {1: FIX, 3: "Cy design Mast 1w"}
    history.undo(restored)
    assert list(lines(restored)) == [1, 2, 3]


def test_a_restore_keeps_the_requests_that_came_after_the_backup(asked, board):
    saved = backups.back_up(asked)
    inbox.send(board, "Cy design Keel 1w")
    before = lines(asked)
    backups.restore(asked, str(saved))
    assert lines(asked) == before and list(before) == [1, 3, 4]


def test_the_requests_of_a_format_2_backup_move_too(opened, board, tmp_path):
    inbox.send(board, FIX)
    requests.waiting(opened)
    backups.restore(opened, str(shutil.copy(FORMAT_2 / "campaign.db", tmp_path / "old.db")))
    assert lines(opened) == {3: "Doc medicine Rounds 2h", 4: FIX}


def test_open_requests_move_with_an_export(asked, saves):
    text = campaigns.export(asked)
    imported = campaigns.create(saves, tomllib.loads(text), "Imported")
    assert requests.waiting(imported) == requests.waiting(asked)
    assert (list(lines(imported)), campaigns.export(imported)) == ([1, 3], text)


def test_an_answered_request_s_number_does_not_come_again_after_an_import(asked, saves, tmp_path):
    requests.waiting(asked)
    wishes.decline_request(asked, 3)
    imported = campaigns.create(saves, tomllib.loads(campaigns.export(asked)), "Imported")
    inbox.send(players.publish(imported, str(tmp_path / "new"), requests=True)[0], FIX)
    assert list(lines(imported)) == [1, 4]


def test_a_file_s_requests_are_checked(saves):
    good = {"key": "a", "number": 1, "account": "sam", "line": FIX}
    rows = [good, good, good | {"key": "b", "line": "x" * 501}]
    with refused("request 2: key", "request 3: line"):
        campaigns.create(saves, document() | {"requests": rows})


def test_publishing_elsewhere_reads_in_and_closes_the_old_inbox(opened, board, tmp_path):
    flood(board, range(52))
    edits.adjust_purse(opened, 5, "")
    new = players.publish(opened, str(tmp_path / "new")).folder
    with refused("takes no requests"):
        inbox.send(board, FIX)
    assert stat.S_IMODE((board / "requests").stat().st_mode) == 0o1700
    assert (board_file.read(board).credits, board_file.read(new).credits) == (0, 5)
    shutil.rmtree(board)
    assert requests.waiting(opened).skipped.startswith("2 more requests")
    wishes.settle(opened, [], dict.fromkeys(requests.waiting(opened).requests, ""))
    inbox.send(new, FIX)
    assert list(lines(opened)) == [51, 52, 53]


def test_another_path_to_the_same_board_leaves_it_open(opened, board, tmp_path):
    (tmp_path / "link").symlink_to(board)
    players.publish(opened, str(tmp_path / "link"))
    inbox.send(board, FIX)
    assert lines(opened) == {1: FIX}


def test_a_board_of_format_2_opens_whole_and_takes_requests(tracker, tmp_path):
    (tmp_path / "old/requests").mkdir(parents=True)
    shutil.copy(FORMAT_2 / "board.json", old := tmp_path / "old")
    assert json.loads(tracker(f"board {old} --json").out)["answers"] == [
        {"answer": "declined", "job": "Bo design Cannon 1w", "reason": "no permit"},
        {"answer": "accepted", "job": "Bo repair Hull 2h"},
    ]
    assert tracker(f"request send {old} 'Bo repair Hull 2h'").status == 0
    assert [each.line for each in inbox.read(old, ()).requests] == ["Bo repair Hull 2h"]


def test_a_board_of_format_2_with_no_vocabulary_takes_no_requests(tracker, tmp_path):
    (tmp_path / "old/requests").mkdir(parents=True)
    tables = json.loads((FORMAT_2 / "board.json").read_text())
    del tables["vocabulary"]
    (tmp_path / "old/board.json").write_text(json.dumps(tables))
    assert "takes no requests" in tracker(f"request send {tmp_path}/old 'Bo repair Hull 2h'").err


@needs_root
def test_the_board_does_not_move_while_the_old_one_cannot_be_closed(opened, board):
    with open_folder() as srv:
        old, new = srv / "old", srv / "new"
        folder = in_child(lambda: campaigns.create(srv, document(ITEMS)).folder)

        def publish(path):
            return players.publish(OpenCampaign(folder), str(path), requests=True)[0]

        assert in_child(lambda: publish(old)) == old
        os.chown(old, CO_GM, CO_GM)
        assert "can't be closed to requests" in in_child(lambda: publish(new))
        assert players.last_board(OpenCampaign(folder)) == str(old)
        assert not (new / "board.json").exists()


def attempt(action):
    try:
        action()
    except OSError as error:
        return type(error).__name__
    return "allowed"


@needs_root
def test_each_account_is_named_and_none_can_get_at_another_s_request():
    with open_folder() as srv:
        board, folder = srv / "board", srv / "saves" / "Test"

        def set_up():
            opened = campaigns.create(srv / "saves", document(ITEMS))
            (srv / "saves").chmod(0o755)
            access.set_group(folder, GMS)
            players.publish(opened, str(board), requests=True)

        def review():
            found = requests.waiting(OpenCampaign(folder)).requests
            return [(each.number, each.account, each.name) for each in found]

        # Everything is imported before a child gives up the right to read the checkout.
        players.publish(campaigns.create(srv / "first", document()), str(srv / "first-board"))
        assert in_child(set_up, OWNER, [GMS]) is None
        assert in_child(lambda: inbox.send(board, FIX, "Sam"), PLAYER) is None
        (sent,) = (board / "requests").iterdir()
        tries = (
            lambda: os.listdir(sent.parent),
            lambda: sent.write_text(""),
            sent.unlink,
            lambda: sent.rename(sent.with_name(key(1))),
            lambda: sent.parent.rename(board / "old"),
        )
        outcomes = in_child(lambda: [attempt(each) for each in tries], OTHER_PLAYER)
        assert outcomes == ["PermissionError"] * len(tries)
        for gm in (CO_GM, CO_GM, OWNER):
            assert in_child(review, gm, [GMS]) == [(1, f"uid {PLAYER}", "Sam")]
        assert not sent.exists()
