"""The recap's screen, and the notes that the GM writes from it and from the digest."""

import pytest

from tests.mock_discord import long_campaign
from tests.ui.driver import drive
from tracker.actions import edits, posting, recaps
from tracker.actions.opened import OpenCampaign
from tracker.ui.recap.scrolling import Scrolling

JOBS = """jobs = [
    { name = "Sweep", who = "Bo", task = "other", time = "1h" },
    { name = "Paint", who = "Bo", task = "other", time = "1h" },
    { name = "Plot", who = "Bo", task = "other", time = "1h", secret = true },
]"""
TO_THE_DIGEST = "a1d{enter}"
TO_THE_RECAP = TO_THE_DIGEST + "{escape}R"


def notes(gm):
    return {job.name: job.order.note for job in gm.stored.jobs.values() if job.order.note}


@pytest.mark.parametrize(
    "text", ["**a** _b_ `c` \\*", "[b]x[/] <i> &amp; @everyone", "1. # > - www.x.org :smile:"]
)
async def test_the_marks_are_drawn_and_a_users_text_stays_as_typed(stored, text):
    opened = stored()
    edits.add_job(opened, {"name": text, "who": "Bo", "task": "other", "time": "1h", "note": text})
    async with drive(opened) as gm:
        await gm.keys(TO_THE_RECAP)
        assert gm.line_with("›").startswith(f"│ › {text}")
        assert gm.line_with("▎").strip("│ ") == f"▎ {text}"
        rest = gm.screen.replace(text, "")
        assert not [mark for mark in "*#\\>" if mark in rest]


async def test_the_digest_asks_for_each_note_in_turn_and_says_who_will_read_it(stored):
    async with drive(opened := stored(JOBS)) as gm:
        await gm.keys(TO_THE_DIGEST + "w")
        assert "Note for #1 Sweep (Bo)" in gm.screen and "Players will read" in gm.screen
        await gm.keys("A rat was in it.{enter}")
        revision = opened.revision()
        await gm.keys("{enter}")
        assert opened.revision() == revision
        assert "#3 Plot" in gm.screen and "secret" in gm.screen
        assert "Players will read" not in gm.screen
        await gm.keys("Nobody saw.{enter}")
        assert "Note for" not in gm.screen and "R Recap" in gm.screen
        assert notes(gm) == {"Sweep": "A rat was in it.", "Plot": "Nobody saw."}
        await gm.keys("R")
        assert "▎ A rat was in it." in gm.screen and "Nobody" not in gm.screen


async def test_esc_stops_and_the_recap_posts_what_it_then_shows(stored, discord):
    posting.keep_webhook(opened := stored(JOBS), discord.url)
    async with drive(opened) as gm:
        await gm.keys(TO_THE_RECAP + "wdust{enter}unsaved{escape}")
        assert "Paint" in gm.line_with("›") and "was not saved" in gm.screen
        assert "▎ dust" in gm.screen and notes(gm) == {"Sweep": "dust"}
        await gm.keys("p")
    assert discord.texts == recaps.recap(opened).parts and "> dust" in discord.texts[0]


async def test_a_job_that_has_several_lines_comes_up_once(stored):
    opened = stored()
    job = {"name": "Lift", "who": "Ada", "task": "other", "time": "1h", "routine": "yes"}
    edits.add_job(opened, job)
    async with drive(opened) as gm:
        await gm.keys(TO_THE_RECAP)
        assert recaps.recap(opened).jobs[0].count(1) > 1
        await gm.keys("wheavy{enter}")
        assert "Note for" not in gm.screen and notes(gm) == {"Lift": "heavy"}


async def test_on_a_line_with_no_job_the_digest_asks_for_the_next_job(stored):
    edits.add_reminder(opened := stored(JOBS), {"text": "Rent", "at": "day 2 08:00"})
    async with drive(opened) as gm:
        await gm.keys(TO_THE_DIGEST)
        assert "Rent" in gm.line_with("Reminders") and "w Write a note" in gm.screen
        await gm.keys("w")
        assert "Note for #1 Sweep" in gm.screen


async def test_the_cursor_stays_in_view_when_the_terminal_shrinks(stored):
    async with drive(long_campaign(stored)) as gm:
        await gm.keys("R" + "{down}" * 6)
        start = gm.line_with("›")[:20]
        await gm.pilot.resize_terminal(60, 12)
        await gm.settle()
        assert gm.line_with("›").startswith(start)


async def test_a_note_keeps_its_lines(stored):
    edits.edit_job(opened := stored(JOBS), 1, {"note": "one\ntwo"})
    async with drive(opened) as gm:
        await gm.keys(TO_THE_DIGEST + "w{enter}{escape}")
        assert notes(gm) == {"Sweep": "one\ntwo"}
        await gm.keys("{up}w, three{enter}")
        assert notes(gm) == {"Sweep": "one\ntwo, three"}


async def test_another_gms_note_is_not_replaced_unseen(stored):
    async with drive(opened := stored(JOBS)) as gm:
        await gm.keys(TO_THE_DIGEST + "wmine")
        edits.edit_job(OpenCampaign(opened.folder, "ann"), 1, {"note": "hers"})
        await gm.keys("{enter}")
        assert '"hers"' in gm.screen and notes(gm) == {"Sweep": "hers"}
        await gm.keys("{enter}")
        assert notes(gm) == {"Sweep": "mine"}


async def test_the_notes_go_on_into_the_next_part(stored):
    async with drive(opened := long_campaign(stored)) as gm:
        number = next(filter(None, recaps.recap(opened).jobs[1]))
        await gm.keys("R{end}w{enter}")
        assert "part 2 of" in gm.screen and f"Note for #{number} " in gm.screen


async def test_an_ended_job_gets_a_note_from_its_form(stored):
    async with drive(stored(JOBS)) as gm:
        await gm.keys(TO_THE_DIGEST + "{escape}v/Sweep{enter}e")
        assert "Nothing would change" in gm.screen
        await gm.keys("{tab}dust{enter}")
        assert notes(gm) == {"Sweep": "dust"}


@pytest.mark.parametrize("starts", [[], [2], [2, 3, 5, 60, 62], [70, 99]])
def test_the_arrows_show_every_row_and_stop_at_every_job(starts):
    scrolling = Scrolling(100, 10, [range(start, start + 1) for start in starts])
    for direction in (1, -1):
        rows, stops = set(), set()
        for _ in range(50):
            rows.update(range(scrolling.top, scrolling.top + 10))
            if starts and scrolling.is_in_view(scrolling.cursor):
                stops.add(starts[scrolling.cursor])
            scrolling.step(direction)
        assert (rows, stops) == (set(range(100)), set(starts))
