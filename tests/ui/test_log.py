"""The Log screen."""

from tests.support import at
from tests.ui.driver import drive


async def test_the_log_filters_by_text_character_and_item(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("a1m{tab}yes{enter}{escape}6/paid{enter}")
        assert "paid 1,200" in gm.screen and "started" not in gm.screen
        await gm.keys("{escape}/{tab}Dee{enter}")
        assert "Dee started" in gm.screen and "Ada" not in gm.screen
        await gm.keys("{escape}/{tab}{tab}Hull{enter}")
        assert "Patch the hull" in gm.screen and "Dee" not in gm.screen


async def test_the_log_reads_on_past_its_first_page(stored):
    jobs = ", ".join(
        f'{{ name = "Chore {n}", who = "Bo", task = "other", time = "1m" }}' for n in range(130)
    )
    async with drive(stored(f"jobs = [{jobs}]")) as gm:
        await gm.keys("a{enter}{escape}6{end}{end}{end}")
        assert "Bo started #1 Chore 0" in gm.screen


async def test_a_rewind_shows_what_it_takes_back(stored):
    opened = stored(
        'jobs = [{ name = "Fix", who = "Cy", task = "modify", time = "2h", rolls = [70] }]'
    )
    async with drive(opened) as gm:
        await gm.keys("a{enter}{escape}$5{enter}6{down}b")
        assert "Actions taken back: 2" in gm.screen and "Purse +5" in gm.screen
        await gm.keys("b")
        assert (gm.stored.clock, gm.stored.credits) == (at("day 1 10:00"), 0)
        await gm.keys("1g40{enter}")
        assert gm.stored.jobs[1].result == "done"
