"""The Workshop screen."""

from tests.ui.driver import drive


async def test_items_and_their_faults(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4nWinch{tab}20{enter}fnfrayed cable{enter}")
        assert "broken" in gm.line_with("Winch  ") and "1 hidden" in gm.line_with("Winch  ")
        await gm.keys("f{enter}")
        assert "1 known" in gm.line_with("Winch  ")
        await gm.keys("f{enter}e{tab}100{enter}")
        assert (gm.stored.item("Winch").faults, gm.stored.item("Winch").hp) == ((), 100)


async def test_removing_an_item_cancels_its_jobs_only_when_told_to(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4x{enter}")
        assert gm.stored.has_item("Hull")
        await gm.keys("xx")
        assert not gm.stored.has_item("Hull") and gm.stored.jobs[2].state == "cancelled"


async def test_shared_tools(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4{tab}e3{enter}nlathe{enter}")
        assert gm.stored.tools == {"welder": 3, "lathe": 1}
