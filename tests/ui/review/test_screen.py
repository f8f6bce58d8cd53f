"""The review of pasted chat, typed lines and players' requests."""

import os
from pathlib import Path

import pytest

from tests.ui.driver import drive, example
from tracker.actions import edits, players, requests, wishes
from tracker.actions.opened import OpenCampaign
from tracker.engine.values.clock import HOUR
from tracker.players import inbox

PUMP, HULL = "Ada repair Water pump 2d", "Cy repair Hull 4h"
NO_TIME = "Dee repair Rover"
DISCORD = Path(__file__).parents[2] / "fixtures" / "discord-paste.txt"


@pytest.fixture
def board(kestrel, tmp_path):
    return players.publish(kestrel, str(tmp_path / "board"), requests=True)[0]


def send(opened, board, *lines):
    for line in lines:
        inbox.send(board, line, "")
        requests.waiting(opened)


def new_jobs(gm, after=9):
    return [job for number, job in gm.stored.jobs.items() if number > after]


def new_names(gm):
    return [job.name for job in new_jobs(gm)]


def workers(gm):
    return [gm.stored.name_of(job.order.who) for job in new_jobs(gm)]


async def test_one_paste_and_one_key_queue_all_as_one_undo_step(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"- {PUMP}\r\n\r\n{HULL}\r\n")
        assert "Ada · “Repair Water pump” · 2 days" in gm.screen
        assert gm.screen.count("% · due") == 2 and not new_jobs(gm)
        await gm.keys("a")
        assert new_names(gm) == ["Repair Water pump", "Repair Hull"]
        await gm.keys("u")
        assert not new_jobs(gm)


@pytest.mark.parametrize("start", ["", "l", "lEli repair Rover 2h{down}{escape}"])
async def test_a_paste_that_the_terminal_does_not_mark_runs_nothing(kestrel, start):
    async with drive(kestrel) as gm:
        revision = kestrel.revision()
        await gm.keys(start)
        await gm.burst(f"{PUMP}{{enter}}{HULL}{{enter}}")
        assert kestrel.revision() == revision
        assert "✓" in gm.line_with(PUMP) and "✓" in gm.line_with(HULL)


async def test_a_question_holds_up_nobody_is_kept_by_esc_and_takes_a_typed_value(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{NO_TIME}\n{PUMP}")
        await gm.keys("a")
        assert new_names(gm) == ["Repair Water pump"]
        await gm.keys("{escape}l")
        assert "How long" in gm.screen
        await gm.keys("5h{enter}{enter}")
        assert new_jobs(gm)[1].order.time == 5 * HOUR and gm.app.screen is gm.app.main


async def test_the_cursor_goes_to_the_next_question_and_the_arrows_pick(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{NO_TIME}\n{PUMP}\nAda repair Hull")
        await gm.keys("{right}{enter}")
        assert "“Repair Rover” · 2 days" in gm.screen and "›?" in gm.line_with("Ada repair Hull")


async def test_a_wish_with_a_warning_is_accepted_only_by_itself(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{PUMP} cost=900000\nDee helps Ada with the water pump\n{HULL}")
        await gm.keys("a")
        assert new_names(gm) == ["Repair Hull"]
        await gm.keys("{enter}{enter}")
        assert [gm.stored.name_of(each) for each in new_jobs(gm)[1].order.helpers] == ["Dee"]


async def test_an_unknown_speaker_is_asked_about_once_and_a_skipped_wish_stays_away(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(
            "<zz9> I'll fix the rover, 2h\n<zz9> I'll fix the hull, 4h\n"
            "<zz9> I'll fix the water pump, 1h"
        )
        await gm.keys("x/Dee{enter}")
        assert "Who is" not in gm.screen and gm.stored.character("Dee").aliases == ("zz9",)
        await gm.keys("a")
        assert new_names(gm) == ["Repair Hull", "Repair Water pump"]
        assert workers(gm) == ["Dee", "Dee"]


async def test_an_assumed_value_is_marked_and_any_value_is_changed_by_its_key(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("Bo study mechanics 8h\nCy repair Rover 2h")
        assert "~points" in gm.screen
        await gm.keys("n3{enter}")
        assert "points 3" in gm.screen and "~points" not in gm.screen
        await gm.keys("{down}ihul{tab}{enter}h1a")
        study, repair = new_jobs(gm)
        assert (study.order.points, repair.name) == (3, "Repair Hull")
        assert [gm.stored.name_of(each) for each in repair.order.people] == ["Cy", "Ada"]


async def test_small_talk_is_listed_and_can_be_picked_up(kestrel):
    edits.edit_character(kestrel, "Bo", {"player": "Kit"})
    async with drive(kestrel) as gm:
        await gm.paste("Kit: bar crawl")
        assert "ready" not in gm.lines[0] and "Kit: bar crawl" in gm.screen
        await gm.keys("{enter}13h{enter}a")
        assert new_names(gm) == ["Bar crawl"] and workers(gm) == ["Bo"]


async def test_users_text_stays_text(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("[b]Zed\x1b[2J [/x] repair")
        assert "[b]Zed" in gm.screen and "\x1b" not in gm.screen


async def test_skipping_and_clearing_can_be_taken_back(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{PUMP}\n{HULL}")
        await gm.keys("xX")
        assert PUMP not in gm.screen and HULL not in gm.screen
        await gm.keys("ua")
        assert new_names(gm) == ["Repair Hull"]


async def test_typed_lines_are_completed_read_as_they_are_typed_and_queued_by_enter(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("lad{tab}rep{tab}wa{tab}1d with c{tab}")
        assert "Ada repair Water pump 1d with Cy" in gm.screen and "% · due" in gm.screen
        await gm.keys("{down}" + HULL + "{enter}")
        assert new_names(gm) == ["Repair Water pump", "Repair Hull"]
        assert gm.app.screen is gm.app.main


async def test_the_words_are_edited_and_a_job_opens_in_its_form(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{NO_TIME}\n{HULL}")
        await gm.keys("e 3h{enter}f")
        assert (gm.field("Item"), gm.field("Time")) == ("Rover", "3 hours")
        await gm.keys("{enter}")
        assert new_names(gm) == ["Repair Rover"] and HULL in gm.screen


async def test_a_gift_is_accepted_from_its_form(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("Ada gives Bo 50 credits")
        await gm.keys("fparty{enter}")
        assert gm.stored.character("Bo").credits == 50


async def test_two_hundred_wishes_scroll(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("\n".join(f"Bo inspect Hull {hours}h" for hours in range(1, 201)))
        await gm.keys("{end}")
        assert "›" in gm.line_with("Hull 200h") and "200 ready" in gm.lines[0]


async def test_another_gms_change_is_shown_before_anything_is_accepted(kestrel, monkeypatch):
    monkeypatch.setattr("tracker.ui.app.POLL_SECONDS", 600)
    async with drive(kestrel) as gm:
        await gm.paste(PUMP)
        edits.edit_item(OpenCampaign(kestrel.folder, "ann"), "Water pump", {"hp": "5"})
        await gm.keys("a")
        assert "Another GM changed" in gm.screen and not new_jobs(gm)
        await gm.keys("a")
        assert new_names(gm) == ["Repair Water pump"]


async def test_requests_are_declined_left_open_accepted_and_reopened_by_undo(kestrel, board):
    send(kestrel, board, PUMP, HULL, "Eli repair Rover 2h")
    os.mkfifo(board / inbox.FOLDER / "pipe")
    async with drive(kestrel) as gm:
        await gm.until("3 requests from the players")
        await gm.keys("W")
        assert "1 not a plain file" in gm.screen
        await gm.keys("{down}xno parts{enter}za")
        assert new_names(gm) == ["Repair Water pump"] and "next publication" in gm.screen
        assert {each.reason for each in players.view(kestrel).answers} == {"no parts", ""}
        await gm.keys("{escape}u")
        await gm.until("2 requests from")


async def test_the_wishes_of_one_request_are_settled_together(kestrel, board):
    send(kestrel, board, "Bo repair Water pump 2d, then repair the Hull")
    async with drive(kestrel) as gm:
        await gm.until("1 request from")
        await gm.keys("Wa{home}{enter}")
        assert not new_jobs(gm)
        await gm.keys("{tab}4h{enter}{enter}")
        assert new_names(gm) == ["Repair Water pump", "Repair Hull"]


async def test_a_request_that_another_gm_answers_leaves_the_list(kestrel, board):
    send(kestrel, board, PUMP, HULL)
    async with drive(kestrel) as gm:
        await gm.until("2 requests from")
        await gm.keys("W")
        wishes.decline_request(OpenCampaign(kestrel.folder, "ann"), 1)
        await gm.until("1 ready")
        assert "Another GM" in gm.screen
        await gm.keys("a")
        assert new_names(gm) == ["Repair Hull"]


async def test_a_request_reaches_a_secret_only_once_it_is_edited(kestrel, board):
    send(kestrel, board, PUMP)
    edits.edit_item(kestrel, "Water pump", {"secret": "yes"})
    async with drive(kestrel) as gm:
        await gm.until("1 request from")
        await gm.keys("We {enter}a")
        assert not new_jobs(gm)
        await gm.keys("e{backspace}h{enter}a")
        assert new_names(gm) == ["Repair Water pump"]


async def test_a_request_is_accepted_from_the_form(kestrel, board):
    send(kestrel, board, PUMP)
    async with drive(kestrel) as gm:
        await gm.until("1 request from")
        await gm.keys("Wf{enter}")
        assert new_names(gm) == ["Repair Water pump"] and not requests.waiting(kestrel).requests
        assert gm.app.screen is gm.app.main


@pytest.mark.parametrize("word", ["paste", "chat", "discord", "wishes"])
async def test_the_palette_finds_the_review(kestrel, word):
    async with drive(kestrel) as gm:
        await gm.keys(f":{word}")
        assert "Review wishes" in gm.screen


async def test_the_publish_form_allows_requests_and_the_gms_board_sends_none(kestrel, tmp_path):
    async with drive(kestrel) as gm:
        await gm.keys(f"P{tmp_path}/board{{tab}}y{{enter}}")
        assert players.takes_requests(kestrel)
        await gm.keys("Hn")
        assert "secrets hidden" in gm.lines[0] and "Ask the GM" not in gm.screen


async def test_a_warning_about_a_focus_is_settled_in_two_keys(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("Bo repair Water pump 2d")
        await gm.keys("F1a")
        assert [job.order.focus for job in new_jobs(gm)] == ["pumps"]


async def test_undo_takes_back_what_was_accepted_and_a_wrong_speaker(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("<zz9> I'll fix the hull, 4h\n<zz9> I'll fix the rover")
        await gm.keys("/Dee{enter}a")
        assert workers(gm) == ["Dee"]
        await gm.keys("uu")
        assert not new_jobs(gm) and not gm.stored.character("Dee").aliases
        await gm.keys("/Cy{enter}a")
        assert workers(gm) == ["Cy"]


async def test_undo_in_the_review_leaves_a_later_change_alone(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{HULL}\n{NO_TIME}")
        await gm.keys("a")
        edits.edit_item(kestrel, "Rover", {"hp": "5"})
        await gm.keys("u")
        assert new_names(gm) == ["Repair Hull"] and gm.stored.item("Rover").hp == 5


async def test_twenty_wishes_from_discord_are_settled_in_at_most_60_keys(saves):
    async with drive(example(saves, "kestrel")) as gm:
        await gm.paste(DISCORD.read_text(encoding="utf-8"))
        await gm.keys("a22x1{enter}{enter}1{enter}a")
        assert gm.presses <= 60 and gm.app.screen is gm.app.main
        campaign = gm.stored
        added = [
            (campaign.name_of(job.order.who), job.order.task) for job in new_jobs(gm, after=13)
        ]
        assert sorted(added) == sorted(
            [
                *(("Ada", "repair"), ("Ada", "repair"), ("Bo", "study"), ("Doc", "treat")),
                *(("Doc", "study"), ("Dee", "design"), ("Cy", "construct"), ("Dee", "repair")),
                *(("Pia", "study"), ("Pia", "other"), ("Eli", "earn"), ("Bo", "study")),
                *(("Cy", "inspect"), ("Bo", "other")),
            ]
        )
        assert [each.count for each in campaign.stock.values()] == [5 + 10 - 2]
        assert not campaign.jobs[12].is_open
        assert campaign.jobs[1].order.helpers == (campaign.character("Eli").id,)


async def test_a_wish_that_is_answered_late_keeps_its_place_in_the_order_said(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{NO_TIME}\nDee repair Hull 4h\n")
        for name in ("a", "{enter}", "a"):
            await gm.keys(name)
        new = [job.name for job in gm.stored.open_jobs() if job.number > 9]
        assert new == ["Repair Rover", "Repair Hull"]


async def test_a_new_paste_replaces_the_small_talk_of_a_settled_one(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"GM: who brought snacks\n{PUMP}\n")
        await gm.keys("a")
        assert gm.app.screen is gm.app.main
        await gm.paste(f"{HULL}\n")
        assert "snacks" not in gm.screen and HULL in gm.screen


async def test_a_ready_wish_takes_two_lines_unless_it_is_selected(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("\n".join(f"Bo inspect Hull {hours}h" for hours in range(1, 21)))
        second, third = (gm.lines.index(gm.line_with(f"Hull {hours}h")) for hours in (2, 3))
        assert third - second <= 2 and gm.screen.count("✓") >= 9


async def test_accepting_stops_at_an_unread_row_that_was_never_on_the_screen(kestrel):
    edits.edit_character(kestrel, "Bo", {"player": "Kit"})
    async with drive(kestrel) as gm:
        ready = [f"Kit: inspect the hull for {hours}h" for hours in range(1, 21)]
        await gm.paste("\n".join([*ready, *["Kit: lol"] * 30, "Kit: Bo elopes"]))
        await gm.keys("a")
        assert "1 unread row had not been shown" in gm.screen and "›" in gm.line_with("elopes")
        await gm.keys("a")
        assert gm.app.screen is gm.app.main


async def test_a_value_that_would_be_refused_is_refused_as_it_is_typed(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(PUMP)
        await gm.keys("tsoon{enter}")
        assert "soon" in gm.screen and "! " in gm.screen
        await gm.keys("{escape}a")
        assert new_jobs(gm)[0].order.time == 16 * HOUR


async def test_one_key_each_sets_the_secrecy_the_name_and_the_parts(kestrel):
    edits.add_stock(kestrel, {"name": "Bolts", "count": "9"})
    async with drive(kestrel) as gm:
        await gm.paste(PUMP)
        await gm.keys("SNTinker{enter}UBolts=2{enter}a")
        (job,) = new_jobs(gm)
        assert (job.name, job.order.secret) == ("Tinker", True)
        assert list(job.order.uses.values()) == [2]


async def test_after_accepting_the_cursor_stays_on_the_first_question(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste(f"{NO_TIME}\n{PUMP}\nAda repair Hull")
        await gm.keys("a")
        assert "›?" in gm.line_with(NO_TIME)


async def test_a_study_says_what_its_points_are_for_and_how_long_a_lesson_takes(kestrel):
    async with drive(kestrel) as gm:
        await gm.paste("Bo studies mechanics for the rest of the month")
        assert "n sets the points that it gives for each 1 week." in gm.screen
        await gm.keys("n")
        assert "Points for each 1 week" in gm.screen
        await gm.keys("2{enter}")
        assert "points 2 for each 1 week" in gm.screen
        await gm.keys("x")
        await gm.paste("Bo studies mechanics with Ada for 2 weeks points=3")
        assert "taught by Ada · 2 weeks (1 week with a" in gm.screen
        assert "points 3 in all" in gm.screen
