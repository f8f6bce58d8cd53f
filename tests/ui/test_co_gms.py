"""The screens while another GM changes the campaign."""

from tests.support import at
from tests.ui.driver import drive
from tracker.actions import edits
from tracker.actions.opened import OpenCampaign


def co_gm(opened):
    return OpenCampaign(opened.folder, "sam")


async def test_another_gms_change_appears_without_disturbing_a_form(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("{down}{down}nHalf a na")
        edits.move_job(co_gm(kestrel), 3, 1)
        await gm.until_seen()
        await gm.keys("me")
        assert "Half a name" in gm.screen
        assert "sam: Moved #3" in gm.app.main.message.lines[0].plain
        await gm.keys("{escape}")
        assert "─ #3 Stop the rover" in gm.screen


async def test_two_people_advancing_the_same_clock_advance_it_once(stored):
    opened = stored()
    async with drive(opened) as gm:
        await gm.keys("a")
        edits.advance(co_gm(opened), lambda _: at("day 2 08:00"))
        await gm.until_seen()
        await gm.keys("{enter}")
        assert "sam got there first" in gm.screen and gm.stored.clock == at("day 2 08:00")


async def test_a_form_saved_over_someone_elses_change_says_so(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4e{tab}90")
        edits.edit_item(co_gm(kestrel), "Hull", {"value": "1"})
        await gm.keys("{enter}")
        assert "sam got there first" in gm.screen and gm.stored.item("Hull").hp == 80
        await gm.keys("{enter}")
        assert (gm.stored.item("Hull").hp, gm.stored.item("Hull").value) == (90, 1)


async def test_undoing_someone_elses_step_asks_first(kestrel):
    edits.adjust_purse(co_gm(kestrel), 5, "tip")
    async with drive(kestrel) as gm:
        await gm.keys("u")
        assert "sam's" in gm.screen and gm.stored.credits == 14005
        await gm.keys("u")
        assert gm.stored.credits == 14000


async def test_a_form_never_edits_the_record_that_took_over_its_name(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4e{tab}90")
        edits.edit_item(co_gm(kestrel), "Hull", {"name": "Old hull"})
        edits.add_item(co_gm(kestrel), {"name": "Hull", "hp": "5"})
        await gm.keys("{enter}")
        await gm.keys("{enter}")
        assert (gm.stored.item("Old hull").hp, gm.stored.item("Hull").hp) == (90, 5)
