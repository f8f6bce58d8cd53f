"""Routines, repeats and suggested workers on the screens."""

from tests.support import document, order
from tests.ui.driver import drive
from tracker.actions import campaigns
from tracker.actions.opened import OpenCampaign

DOCKS = order("Ada", "other", name="Docks", time="1d", pays=80, routine=True)
PUMP = {"name": "Pump", "group": "Ship", "hp": 2, "max_hp": 20, "value": 5000}


def campaign_with(saves, *jobs, only="", **tables):
    whole = document() | tables | {"jobs": list(jobs)}
    whole["characters"] = [each for each in whole["characters"] if only in ("", each["name"])]
    return OpenCampaign(campaigns.create(saves, whole).folder, "gm")


async def test_an_idle_character_is_one_key_from_a_routine(saves):
    async with drive(campaign_with(saves, only="Eli")) as gm:
        await gm.keys("2N")
        assert (gm.field("Task").split()[0], gm.field("Routine")) == ("earn", "yes")
        assert "a cycle is 1 week of work" in gm.line_with("Pays about")
        assert "due" not in gm.screen
        await gm.keys("{enter}")
        assert gm.stored.jobs[1].order.routine
        assert "Paid work (routine)" in gm.screen


async def test_the_idle_notice_offers_a_routine(saves):
    async with drive(campaign_with(saves, only="Ada")) as gm:
        await gm.keys("{tab}N{enter}")
        routine = gm.stored.jobs[1].order
        assert (routine.task, routine.routine) == ("check", True)


async def test_a_job_that_becomes_a_routine_loses_what_does_not_go_with_one(saves):
    job = order("Ada", "check", time="1d", repeat=True, helpers=["Bo"])
    async with drive(campaign_with(saves, job)) as gm:
        await gm.keys("e")
        await gm.fill("Routine", "y")
        assert "Helpers" not in gm.screen
        await gm.keys("{enter}")
        saved = gm.stored.jobs[1].order
        assert (saved.routine, saved.repeat, saved.helpers) == (True, False, ())


async def test_a_routine_has_no_do_now_and_is_paid_when_it_is_cancelled(saves):
    async with drive(campaign_with(saves, DOCKS)) as gm:
        await gm.keys("a4h{enter}{escape}")
        assert "routine 50%" in gm.screen
        await gm.keys("{enter}")
        assert "Pause" in gm.screen
        assert "Do now" not in gm.screen
        await gm.keys("{escape}x")
        assert "It pays 40 cr for the time worked." in gm.screen


async def test_cancelling_says_what_is_forfeited(saves):
    async with drive(campaign_with(saves, DOCKS | {"routine": False})) as gm:
        await gm.keys("a4h{enter}{escape}x")
        assert "It forfeits 80 cr." in gm.screen


async def test_a_broken_item_leads_to_its_repair(saves):
    async with drive(campaign_with(saves, only="Ada", items=[PUMP])) as gm:
        await gm.keys("{tab}{enter}")
        await gm.fill("Time", "1d{enter}")
        repair = gm.stored.jobs[1].order
        assert (repair.task, gm.stored.name_of(repair.item), repair.repeat) == (
            "repair",
            "Pump",
            True,
        )


async def test_group_repairs_warn_of_a_cost_that_the_purse_lacks(saves):
    async with drive(campaign_with(saves, only="Eli", items=[PUMP])) as gm:
        await gm.keys("4I")
        assert "and the purse has 0" in gm.screen


async def test_the_timeline_fills_free_time_with_the_routine(saves):
    async with drive(campaign_with(saves, DOCKS, order("Ada", "other", time="2d"))) as gm:
        await gm.keys("8")
        row = gm.line_with("░ 1 Docks ░")
        assert row.index("2 Other") < row.index("░")


async def test_a_group_s_forecast_leads_with_the_chance_that_it_is_ready(saves):
    repair = order("Ada", "repair", item="Pump", time="1h", rolls=[60])
    async with drive(campaign_with(saves, repair, items=[PUMP])) as gm:
        await gm.keys("5G{enter}")
        assert "100% chance that Ship is ready" in gm.lines[3]


async def test_the_timeline_s_detail_follows_a_change_made_on_another_screen(saves):
    async with drive(campaign_with(saves, DOCKS)) as gm:
        await gm.keys("8")
        assert "Routine: #1 Docks, whenever free" in gm.screen
        await gm.keys("1p")
        await gm.keys("8")
        assert "Paused or stuck: #1 Docks" in gm.screen
