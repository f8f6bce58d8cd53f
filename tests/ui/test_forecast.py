"""The Forecast screen."""

import asyncio
import re

from tests.ui.driver import drive
from tracker.actions import campaigns, edits
from tracker.ui.panes import forecast

ONE_JOB = 'jobs = [{ name = "Drive [/b]", who = "Bo", task = "modify", time = "8h" }]'
TYPED = """jobs = [
  { name = "Sure", who = "Ada", task = "modify", time = "2h", rolls = [50] },
  { name = "Long", who = "Bo", task = "other", time = "3d" },
  { name = "Plot", who = "Cy", task = "other", time = "1h", secret = true },
]"""


async def shows(gm, text):
    """Wait for text while work is still going on."""
    async with asyncio.timeout(20):
        while text not in gm.screen:
            await asyncio.sleep(0.02)


async def test_it_draws_the_chance_with_the_deadline_marked(stored):
    async with drive(stored(TYPED)) as gm:
        await gm.keys("5")
        assert "100% chance that all 3 jobs are finished by day 4 00:00." in gm.screen
        await gm.keys("Dday 2{enter}")
        assert " 0% chance that all 3 jobs are finished by day 2 00:00." in gm.screen
        assert "Bo has too little time" in gm.screen
        top = gm.line_with("100%┤")
        assert gm.line_with("▲").index("▲") == top.index("┊") < top.index("█")


async def test_faulty_work_is_finished_but_not_sound_and_margins_are_in_the_detail(stored):
    faulty = 'jobs = [{ name = "Fix", who = "Cy", task = "modify", time = "2h", rolls = [70] }]'
    async with drive(stored(faulty)) as gm:
        await gm.keys("5")
        assert "100% chance that #1 Fix is finished" in gm.screen
        assert " 0% chance that the work is sound too" in gm.screen and "±" not in gm.screen
        await gm.keys("{enter}")
        assert "100% ±" in gm.screen and "A bad roll on #1 Fix" in gm.screen


async def test_a_bad_deadline_is_explained(stored):
    async with drive(stored(TYPED)) as gm:
        await gm.keys("5Dday 1 06:00{enter}")
        assert "before the" in gm.screen


async def test_space_chooses_the_jobs_that_count(stored):
    async with drive(stored(TYPED)) as gm:
        await gm.keys("5Dday 2{enter}{down} ")
        assert "100% chance that #1 Sure is finished by day 2 00:00." in gm.screen
        await gm.keys("{home} ")
        assert "all 3 jobs are" in gm.screen


async def test_the_players_view_knows_no_typed_die_and_no_secret_job(stored):
    async with drive(stored(TYPED)) as gm:
        await gm.keys("5")
        assert "100%" in gm.line_with("1 Sure") and "Plot" in gm.screen
        await gm.keys("v")
        assert "100%" not in gm.line_with("  Sure") and "Plot" not in gm.screen
        await gm.keys("{down}")
        assert "1 Sure" not in gm.screen and "#" not in gm.screen
        assert "Players' view" in gm.screen


async def test_it_refines_can_be_stopped_and_takes_keys_meanwhile(kestrel, monkeypatch):
    async with drive(kestrel, size=(120, 30)) as gm:
        await gm.keys("5")
        await gm.keys("M")
        assert "1,000 runs" in gm.screen
        monkeypatch.setattr(forecast, "MORE_RUNS_FACTOR", 1000)
        gm.send("M{down}")
        await shows(gm, "─ #1 Rebuild the port drive")
        assert "of 250,000 runs" in gm.screen
        await gm.keys("{escape}")
        assert "stopped at" in gm.screen and "all 9 jobs are" in gm.screen


async def test_it_follows_a_change_made_on_another_screen_or_by_another_gm(stored):
    async with drive(opened := stored(TYPED)) as gm:
        await gm.keys("5{down} 1x5")
        assert "both jobs are" in gm.screen
        for name in ("Long", "Plot"):
            edits.cancel_job(opened, name)
        await gm.until_seen()
        assert "No open job to forecast" in gm.screen


async def test_a_plan_shows_before_and_after_and_is_one_undo_step(stored):
    async with drive(opened := stored(ONE_JOB)) as gm:
        before = campaigns.export(opened)
        await gm.keys("5L")
        assert "48% now, 82% with this plan" in " ".join(gm.screen.replace("│", " ").split())
        assert "Bo → Ada" in gm.line_with("48% → 82%")
        await gm.keys("a")
        assert gm.stored.name_of(gm.stored.jobs[1].order.who) == "Ada"
        await gm.keys("L")
        assert "Leave the queue as it is" in gm.screen and "Apply" not in gm.screen
        await gm.keys("{escape}u")
        assert campaigns.export(opened) == before


async def test_planning_can_be_stopped(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("5")
        gm.send("L")
        await shows(gm, "Trying other workers")
        await gm.keys("{escape}")
        assert gm.app.screen is gm.app.main


async def test_the_players_deadline_is_never_a_reminder(stored):
    async with drive(
        stored(TYPED + '\nreminders = [{ at = "day 9 12:00", text = "Ambush" }]')
    ) as gm:
        await gm.keys("5")
        assert "finished by day 9 12:00" in gm.screen
        await gm.keys("v")
        assert "finished by day 4 00:00" in gm.screen
        await gm.keys("D")
        assert "By day 4 00:00" in gm.screen
        assert "Ambush" not in gm.screen and "day 9" not in gm.screen


async def test_a_long_date_of_the_likely_end_is_whole_at_80_columns(stored):
    calendar = 'calendar = { months = { Deepwinterfrost = 30 }, start = "21 Deepwinterfrost 1492" }'
    job = 'jobs = [{ name = "Long", who = "Bo", task = "other", time = "2h" }]'
    async with drive(stored(f"{job}\n{calendar}")) as gm:
        await gm.keys("5")
        assert re.search(r"100% +100% +21 Deepwinterfrost.* 10:00", gm.line_with(" 1 Long"))
