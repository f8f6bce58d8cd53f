"""What can be done with a job that has ended."""

import pytest

from tests.ui.driver import drive
from tracker.actions import edits, history, players

REPAIR = """
items = [{ name = "Pump", hp = 40 }]
jobs = [{ name = "Fix", who = "Cy", task = "repair", item = "Pump", time = "1h", rolls = [40] }]
"""
SCAN = 'jobs = [{ name = "Scan", who = "Eli", task = "assess", rolls = [1] }]'


def played(opened):
    edits.advance(opened, lambda campaign: edits.destination(campaign, by="1w"), auto=True)
    return opened


def words(gm):
    return " ".join(gm.screen.replace("│", " ").split())


async def test_the_last_check_is_set_from_the_menu(stored):
    async with drive(played(stored(SCAN))) as gm:
        await gm.keys("v{enter}g20")
        assert "Now: Eli rolled 1 (typed)" in gm.screen and "#1 Scan: done" in gm.screen
        assert gm.stored.jobs[1].result == "failed"
        await gm.keys("{enter}")
        assert gm.stored.jobs[1].result == "done"


async def test_a_reroll_is_not_shown_until_it_is_made(stored):
    async with drive(played(stored(SCAN))) as gm:
        await gm.keys("vg")
        box = " ".join(line for line in gm.lines if line.startswith("│"))
        assert "rolled again" in box and box.count("against DC") == 1
        await gm.keys("{enter}")
        assert gm.stored.jobs[1].last_rolls[0].source == "rolled"


async def test_a_new_die_that_needs_a_decision_asks_for_it(stored):
    async with drive(played(stored(REPAIR))) as gm:
        await gm.keys("vg100{enter}")
        await gm.keys("explosion{enter}")
        assert (gm.stored.jobs[1].result, gm.stored.item("Pump").hp) == ("failed", 0)


@pytest.mark.parametrize("keys", ["ofailed{tab}misread", "g90"])
async def test_the_preview_and_the_confirmation_say_what_was_left_alone(stored, keys):
    edits.edit_item(opened := played(stored(REPAIR)), "Pump", {"hp": "70"})
    async with drive(opened) as gm:
        for step in (f"v{keys}", "{enter}"):
            await gm.keys(step)
            assert "Left alone: the HP of Pump, changed since" in gm.line_with("Left alone")
        assert "Corrected #1 Fix" in gm.screen


async def test_a_long_list_of_what_was_left_alone_is_shown_in_full(stored):
    names = [f"Fuel scoop number {number}" for number in range(10)]
    builds = ", ".join(
        f'{{ name = "{name}", who = "Cy", task = "construct", design = "Plans", time = "1h", rolls = [40] }}'
        for name in names
    )
    design = '{ name = "Plans", who = "Cy", task = "design", time = "1h", rolls = [40] }'
    async with drive(played(stored(f"jobs = [{design}, {builds}]"))) as gm:
        for step in ("v{end}o{tab}misread", "{enter}"):
            await gm.keys(step)
            assert [name for name in names if f"{name}, built from Plans" not in words(gm)] == []


async def test_an_ended_job_is_made_secret(stored):
    async with drive(opened := played(stored(REPAIR))) as gm:
        assert [job.name for job in players.view(opened).jobs] == ["Fix"]
        await gm.keys("veyes{enter}")
        assert players.view(opened).jobs == ()


async def test_a_copy_and_the_faults_ignore_an_item_that_took_over_the_name(stored):
    edits.remove_item(opened := played(stored(REPAIR)), "Pump")
    edits.add_item(opened, {"name": "Pump"})
    async with drive(opened) as gm:
        await gm.keys("vy")
        assert "Pump" not in gm.line_with(" Item ")
        await gm.keys("{escape}fnleak{enter}")
        assert [fault.what for fault in gm.stored.jobs[1].faults] == ["leak"]
        assert gm.stored.item("Pump").faults == ()


async def test_a_retry_keeps_the_item_that_was_never_made(stored):
    opened = stored('jobs = [{ name = "Winch", who = "Cy", task = "construct", time = "1h" }]')
    edits.override_result(opened, 1, "failed", "no parts")
    async with drive(opened) as gm:
        await gm.keys("vr{enter}")
        assert gm.stored.jobs[2].order.item == gm.stored.jobs[1].order.item


async def test_a_disputed_roll_is_changed_from_the_log(stored):
    opened = stored(
        'jobs = [{ name = "Fix", who = "Cy", task = "modify", time = "1h", rolls = [70] }]'
    )
    async with drive(opened) as gm:
        await gm.keys("a{enter}{escape}6g40{enter}")
        assert history.job(opened, 1)[1].result == "done"
