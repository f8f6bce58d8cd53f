import pytest

from tests.support import at
from tests.ui.driver import drive

CRITICAL = 'jobs = [{ name = "Winch", who = "Cy", task = "construct", time = "8h", rolls = [1] }]'
ASK = """
campaign.dice = "ask"
jobs = [
  { name = "Fix", who = "Cy", task = "repair", time = "4h" },
  { name = "Draw", who = "Dee", task = "design", time = "4h" },
]
"""


async def test_a_decision_is_answered_and_the_advance_carries_on(stored):
    async with drive(stored(CRITICAL)) as gm:
        await gm.keys("a1w{enter}")
        assert "critical" in gm.screen and gm.stored.clock == at("day 1 08:00")
        await gm.keys("q{enter}")
        assert gm.stored.clock == at("day 8 08:00") and gm.stored.item("Winch").quality == 2
        assert "Winch: done after 8h" in gm.screen


async def test_an_advance_left_at_a_decision_carries_on_after_a_restart(stored):
    opened = stored(CRITICAL)
    async with drive(opened) as gm:
        await gm.keys("a1w{enter}{escape}")
    async with drive(opened) as gm:
        assert "1 to decide" in gm.screen
        await gm.keys("d{enter}")
        assert gm.stored.clock == at("day 8 08:00") and gm.stored.jobs[1].worked == 4 * 3600


async def test_all_the_physical_dice_due_are_asked_for_at_once(stored):
    async with drive(stored(ASK)) as gm:
        await gm.keys("a{enter}101{tab}10{enter}")
        assert "out of range" in gm.screen and not gm.stored.jobs[2].stretch.rolls
        await gm.keys("53{enter}")
        assert "Decide at day 1 12:00" in gm.screen
        await gm.keys("00{enter}explosion{enter}")
        assert gm.stored.jobs[1].mishaps == ("explosion",)
        assert gm.stored.jobs[2].ended == at("day 1 10:00")


async def test_a_reminder_stops_the_clock_and_the_gm_goes_on(stored):
    async with drive(stored()) as gm:
        await gm.keys("mday 3 12:00{tab}The charter calls{enter}aday 9 08:00{enter}")
        assert gm.stored.clock == at("day 3 12:00") and "The charter calls" in gm.screen
        await gm.keys("a")
        assert gm.stored.clock == at("day 9 08:00")


async def test_next_goes_to_the_next_end_and_a_bad_step_is_refused(stored):
    async with drive(
        stored('jobs = [{ name = "Rest", who = "Bo", task = "other", time = "3h" }]')
    ) as gm:
        await gm.keys("a3 dys{enter}")
        assert '"3 dys" is not a duration' in gm.screen
        await gm.keys("next{enter}")
        assert gm.stored.clock == at("day 1 11:00")


async def test_dates_are_shown_and_accepted_in_the_campaigns_calendar(stored):
    async with drive(stored()) as gm:
        await gm.keys(
            ":calendar{enter}Frost=3, Thaw=30{tab}{tab}2 Frost 1207{enter}a1 Thaw 09:00{enter}"
        )
        assert gm.stored.clock == at("day 3 09:00") and "1 Thaw 1207 09:00" in gm.lines[0]


async def test_undo_and_redo_say_what_they_did(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("$250{enter}u")
        assert "Undid: Purse +250" in gm.screen and gm.stored.credits == 14000
        await gm.keys("U")
        assert "Redid: Purse +250" in gm.screen and "14,250 cr" in gm.lines[0]
        await gm.keys("U")
        assert "nothing to redo" in gm.screen


async def test_every_option_of_a_decision_is_told_in_full(stored):
    opened = stored(
        'jobs = [{ name = "Rig", who = "Bo", task = "design", time = "1h", rolls = [96] }]'
    )
    async with drive(opened) as gm:
        await gm.keys("a{enter}")
        assert "Finished, with a hidden fatal fault" in gm.screen


async def test_down_picks_the_next_option_of_a_decision(stored):
    async with drive(stored(CRITICAL)) as gm:
        await gm.keys("a1w{enter}{down}{enter}")
        assert gm.stored.item("Winch").quality == 2 and gm.stored.clock == at("day 8 08:00")


BAD_WEEK = """
campaign = { credits = 500, presets = { bad_failure = "mishap" } }
items = [{ name = "Pump", hp = 60 }]
jobs = [
  { name = "Sweep", who = "Ada", task = "other", time = "3d", cost = 120 },
  { name = "Fix", who = "Bo", task = "repair", item = "Pump", time = "1h", rolls = [97] },
]
"""


async def test_the_digest_leads_with_a_failure_and_offers_its_retry(stored):
    async with drive(stored(BAD_WEEK)) as gm:
        await gm.keys("a1w{enter}")
        told = ("Bo, Fix: failed after 1h", "Sweep: done after 3 days", "Spent 120 cr")
        places = [gm.screen.index(each) for each in told]
        assert places == sorted(places)
        await gm.keys("{enter}")
        assert "rolled 97" in gm.screen
        await gm.keys("r{enter}")
        assert gm.stored.jobs[3].name == "Fix"


async def test_an_advance_of_years_names_both(stored):
    async with drive(stored('calendar = { months = { Ash = 10 }, start = "1 Ash 326" }')) as gm:
        await gm.keys("a9y{enter}")
        assert "from 1 Ash 326 08:00 to 1 Ash 335 08:00" in gm.screen


WINCH = 'items = [{ name = "Winch", hp = 10, faults = [{ what = "crack" }] }]'


@pytest.mark.parametrize(
    ("job", "stops"),
    [
        ('task = "inspect", rolls = [40]', True),
        ('task = "inspect", rolls = [70]', False),
        ('task = "repair", rolls = [97], presets.bad_failure = "mishap"', True),
        ('task = "repair", rolls = [40]', False),
    ],
)
async def test_an_advance_stops_for_a_found_fault_or_an_item_left_broken(stored, job, stops):
    jobs = f'jobs = [{{ name = "Go", who = "Bo", item = "Winch", time = "4h", {job} }}]'
    async with drive(stored(f"{WINCH}\n{jobs}")) as gm:
        await gm.keys("a1w{enter}")
        assert gm.stored.clock == at("day 1 12:00" if stops else "day 8 08:00")
        assert ("Carry on to day 8" in gm.screen) == stops


def test_a_command_does_not_stop_for_a_found_fault(stored, tracker):
    job = '{ name = "Go", who = "Bo", task = "inspect", item = "Winch", time = "4h", rolls = [40] }'
    opened = stored(f"{WINCH}\njobs = [{job}]")
    tracker("advance 1w")
    assert opened.view().campaign.clock == at("day 8 08:00")
