"""What the Crew, Skills, Workshop, Log and Rules screens show at a glance."""

import pytest

from tests.ui.driver import drive
from tracker.actions import edits

WIDE = (150, 40)
FAULTY = 'jobs = [{ name = "Fix", who = "Cy", task = "modify", time = "2h", rolls = [70] }]'


@pytest.mark.parametrize("size", [(80, 24), WIDE])
async def test_a_sheet_has_skills_as_bars_tools_jobs_and_history(kestrel, size):
    async with drive(kestrel, size=size) as gm:
        await gm.keys("$5{enter}3+1{enter}2")
        assert gm.line_with("┄  83").count("━") == int(0.83 * bar_width(gm.line_with("┄  83")))
        assert "toolkit" in gm.line_with("Tools")
        assert "#1 Rebuild the port drive" in gm.line_with("Jobs  ")
        assert "Mechanics 82 → 83" in gm.screen


def bar_width(line):
    return line.count("━") + line.count("┄")


async def test_skills_marks_an_open_choice_and_the_cap(stored):
    crew = ", ".join(f'{{ name = "R{n}", skills.mechanics.rating = {n} }}' for n in (40, 49, 50))
    async with drive(stored(f"characters = [{crew}]")) as gm:
        await gm.keys("3")
        assert "  9 to the self-taught cap" in gm.line_with("R40 Mech")
        assert "! at the cap" in gm.line_with("R49 Mech")
        assert "+ can take a Speciality" in gm.line_with("R50 Mech")
        assert "success 20-40" in gm.screen


async def test_an_items_hp_is_a_bar_and_its_facts_have_labels(stored):
    async with drive(stored('items = [{ name = "Pump", hp = 50, value = 1200 }]')) as gm:
        await gm.keys("4")
        line = gm.line_with("Pump  ")
        assert line.count("━") == bar_width(line) // 2 > 0
        assert "1,200 cr" in gm.line_with("Value")


async def test_the_log_marks_a_problem_and_repeats_no_date(stored):
    async with drive(stored(FAULTY)) as gm:
        await gm.keys("a{enter}{escape}6")
        assert "day 1 10:00 ! #1 Fix: faulty" in gm.screen
        assert " 08:00 " in gm.line_with("rolled 70") and "day" not in gm.line_with("rolled 70")
        assert "08:00" not in gm.line_with("Cy started")


async def test_a_logged_roll_has_its_picture_until_the_rules_no_longer_fit_it(stored):
    async with drive(opened := stored(FAULTY), size=WIDE) as gm:
        await gm.keys("a{enter}{escape}6{down}")
        assert "░▼░" in gm.screen and "failure 51-98" in gm.screen
        edits.set_rule(opened, "d100.fumble_from", "60")
        await gm.until_seen()
        assert "Mechanics 50" in gm.screen and "▼" not in gm.screen


async def test_the_rules_cursor_passes_over_headings_and_the_detail_has_the_key(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7{up}")
        assert "6 seconds" in gm.line_with("A round  ") and "time.round" in gm.line_with("Key")
        await gm.keys("{down}" * 7)
        assert "time.tasks.study" in gm.line_with("Key")
        await gm.keys("{up}")
        assert "time.overtime_on_rest_days" in gm.line_with("Key")
