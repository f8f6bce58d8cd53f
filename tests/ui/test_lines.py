"""Jobs from lines, and players' requests, on the screens."""

import os

import pytest
from textual import events

from tests.ui.driver import Driver, drive
from tracker.actions import edits, players, requests
from tracker.actions.opened import OpenCampaign
from tracker.players import inbox
from tracker.ui.board import BoardApp

PUMP, HULL = "Bo repair Water pump 2d", "Cy repair Hull 4h"


@pytest.fixture
def board(kestrel, tmp_path):
    return players.publish(kestrel, str(tmp_path / "board"), requests=True)[0]


async def paste(gm, text):
    gm.app.post_message(events.Paste(text))
    await gm.settle()


def new_jobs(gm):
    return [job.name for number, job in gm.stored.jobs.items() if number > 9]


async def test_one_paste_and_one_key_queue_all_as_one_undo_step(kestrel):
    async with drive(kestrel) as gm:
        await paste(gm, f"- {PUMP}\r\n\r\n{HULL}\r\n")
        assert "Bo: repair Water pump" in gm.line_with(PUMP)
        assert gm.screen.count("% · due") == 2 and not new_jobs(gm)
        await gm.keys("{enter}")
        assert new_jobs(gm) == ["Repair Water pump", "Repair Hull"]
        await gm.keys("u")
        assert not new_jobs(gm)


@pytest.mark.parametrize("start", ["", "l"])
async def test_a_paste_that_the_terminal_does_not_mark_runs_nothing(kestrel, start):
    async with drive(kestrel) as gm:
        revision = kestrel.revision()
        await gm.keys(start)
        await gm.burst(f"{PUMP}{{enter}}{HULL}{{enter}}")
        assert kestrel.revision() == revision and "Queue all 2" in gm.screen


async def test_a_bad_line_stays_text_holds_up_all_and_is_kept_by_esc(kestrel):
    async with drive(kestrel) as gm:
        await paste(gm, f"[b]Zed\x1b[2J repair\n{PUMP}")
        await gm.keys("{enter}")
        assert "Nothing was changed" in gm.screen and not new_jobs(gm)
        await gm.keys("{escape}l")
        assert "[b]Zed[2J repair" in gm.screen and PUMP in gm.screen


async def test_names_are_completed_and_a_line_opens_in_the_form(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("lb{tab}rep{tab}wa{tab}1d with c{tab}{down}" + HULL + "{up}")
        assert "Bo repair Water pump 1d with Cy" in gm.screen
        await gm.keys("{ctrl+o}")
        assert gm.field("Item") == "Water pump"
        await gm.keys("{enter}")
        assert new_jobs(gm) == ["Repair Water pump"] and HULL in gm.screen


async def test_a_line_that_cannot_be_read_keeps_its_worker_in_the_form(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("l- Eli repair Watter pump{ctrl+o}")
        assert gm.field("Who") == "Eli"


async def test_requests_are_counted_answered_together_and_reopened_by_undo(kestrel, board):
    for line in (PUMP, HULL, "Eli repair Rover 2h"):
        inbox.send(board, line, "Sam")
        requests.waiting(kestrel)
    os.mkfifo(board / inbox.FOLDER / "pipe")
    async with drive(kestrel) as gm:
        await gm.until("3 requests from the players")
        assert "3 requests" in gm.lines[0]
        await gm.keys("W{down}{ctrl+d}no parts{down}{ctrl+l}")
        assert "from Sam (account" in gm.screen and "1 not a plain file" in gm.screen
        assert not new_jobs(gm)
        await gm.keys("{enter}")
        assert new_jobs(gm) == ["Repair Water pump"] and "next publication" in gm.screen
        assert [each.reason for each in players.view(kestrel).answers] == ["no parts", ""]
        await gm.until("1 request from")
        await gm.keys("u")
        await gm.until("3 requests from")
        requests.answer(OpenCampaign(kestrel.folder, "ann"), {}, {1: ""})
        await gm.until("2 requests from")


async def test_a_request_reaches_a_secret_only_once_it_is_edited(kestrel, board):
    inbox.send(board, PUMP)
    edits.edit_item(kestrel, "Water pump", {"secret": "yes"})
    async with drive(kestrel) as gm:
        await gm.until("1 request from")
        await gm.keys("W ")
        await gm.keys("{enter}")
        assert not new_jobs(gm)
        await gm.keys("{backspace}{backspace}h")
        await gm.keys("{enter}")
        assert new_jobs(gm) == ["Repair Water pump"]


async def test_a_request_is_accepted_from_the_form(kestrel, board):
    inbox.send(board, PUMP)
    async with drive(kestrel) as gm:
        await gm.until("1 request from")
        await gm.keys("W{ctrl+o}{enter}")
        assert new_jobs(gm) == ["Repair Water pump"] and not requests.waiting(kestrel).requests
        assert gm.app.screen is gm.app.main


async def test_the_publish_form_allows_requests_and_the_gms_board_sends_none(kestrel, tmp_path):
    async with drive(kestrel) as gm:
        await gm.keys(f"P{tmp_path}/board{{tab}}y{{enter}}")
        assert players.takes_requests(kestrel)
        await gm.keys("Hn")
        assert "secrets hidden" in gm.lines[0] and "Ask the GM" not in gm.screen


async def test_a_player_is_told_at_once_and_sends_under_the_fixed_name(kestrel, board):
    edits.edit_item(kestrel, "Rover", {"secret": "yes"})
    players.publish(kestrel)
    app = BoardApp(board, lambda line: inbox.send(board, line, "Sam"), "Sam")
    async with app.run_test(size=(80, 24)) as pilot:
        player = Driver(app, pilot)
        await player.until("New request")
        await player.keys("nBo repair Ro{tab}")
        await player.keys("{enter}")
        assert "Not sent" in player.screen and "Rover" not in player.screen
        await player.keys("{backspace}{backspace}Cargo crane 1d")
        await player.keys("{enter}")
        assert "Sent." in player.screen
    (request,) = requests.waiting(kestrel).requests
    assert (request.line, request.name) == ("Bo repair Cargo crane 1d", "Sam")
