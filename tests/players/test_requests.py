"""Players' requests, and an inbox that anyone can write to."""

import json
import os

import pytest

from tests.accounts import CO_GM, OWNER, PLAYER, in_child, needs_root, open_folder
from tests.support import document, refused
from tracker.actions import campaigns, edits, history, players, requests
from tracker.actions.opened import OpenCampaign
from tracker.players import board_file, inbox
from tracker.store import access

ITEMS = 'items = [{ name = "Pump", hp = 40 }, { name = "Beacon", secret = true }]'
FIX, GMS, OTHER_PLAYER = "Bo repair Pump 2h", 60_100, 60_004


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
    return [(each.line, each.answer, each.reason) for each in published.answers]


def key(number):
    return f"{number:032x}.json"


def test_requests_are_off_until_they_are_allowed_and_stay_so(opened, tmp_path):
    board, _ = players.publish(opened, str(tmp_path / "board"))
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
    with refused('there is no item "Beacon"'):
        inbox.send(board, "Bo repair Beacon 2h")


def test_nothing_changes_until_the_answer_and_undo_opens_it_again(opened, board):
    before = campaigns.export(opened), opened.revision()
    for line in (FIX, "Cy design Cannon 1w"):
        inbox.send(board, line, "Sam")
        requests.waiting(opened)
    assert (campaigns.export(opened), opened.revision(), answers(opened)) == (*before, [])
    requests.answer(opened, {1: ""}, {})
    assert lines(opened) == {2: "Cy design Cannon 1w"}
    with refused("no open request 1"):
        requests.answer(opened, {1: ""}, {})
    requests.answer(opened, {}, {2: "no permit"})
    assert answers(opened) == [
        ("Cy design Cannon 1w", "declined", "no permit"),
        (FIX, "accepted", ""),
    ]
    history.undo(opened)
    assert list(lines(opened)) == [2]


def test_the_answer_for_a_secret_job_stays_off_the_board(opened, board):
    inbox.send(board, FIX)
    requests.waiting(opened)
    requests.answer(opened, {1: "Bo repair Beacon 2h"}, {})
    assert answers(opened) == []


def test_a_request_doesn_t_reach_what_has_become_secret(opened, board):
    inbox.send(board, FIX)
    requests.waiting(opened)
    edits.edit_item(opened, "Pump", {"secret": "yes"})
    with refused("request 1", 'no item "Pump"'):
        requests.answer(opened, {1: ""}, {})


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


def test_one_account_has_only_so_many_open_and_a_flood_is_cleared(opened, board):
    def flood(numbers):
        for number in numbers:
            (board / "requests" / key(number)).write_text(json.dumps({"line": FIX, "name": ""}))

    flood(range(51))
    assert "1 from" in requests.waiting(opened).skipped
    requests.answer(opened, {}, {1: ""})
    assert list(lines(opened)) == [*range(2, 52)]
    flood(range(100, 2200))
    found, skipped = requests.waiting(opened)
    assert len(found) == 50 and "over 2,000 files" in skipped
    assert len(os.listdir(board / "requests")) == 100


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
