"""The characters' own purses, on the screens."""

import pytest

from tests.ui.driver import drive
from tracker.actions import edits
from tracker.ui import forms


@pytest.fixture
def crew(stored):
    opened = stored()
    edits.set_purse(opened, 400, "savings")
    for name in ("Uma", "Vic"):
        edits.add_character(opened, {"name": name}, {"mechanics": {"rating": "50"}})
    return opened


def held(gm, *names):
    return [gm.stored.character(name).credits for name in names]


async def test_a_loan_brings_the_list_of_purses_and_is_repaid_from_it(crew):
    async with drive(crew) as gm:
        await gm.keys("2")
        assert "Purse" not in gm.line_with("Doing")
        await gm.keys("9")
        assert "Purses" not in gm.screen
        await gm.keys(":lend{enter}100{tab}{tab}Uma{tab}loan")
        assert "Uma owes the party 100 cr" in gm.screen
        await gm.keys("{enter}{tab}{tab}{down}{down}")
        assert "Uma's purse: 100 cr" in gm.screen and "Uma borrowed 100 cr" in gm.screen
        assert "savings" not in gm.screen
        await gm.keys("$30{tab}tips{enter}{tab}{tab}{home}e20{enter}")
        assert (held(gm, "Uma"), gm.stored.credits) == ([120], 300)
        await gm.keys("{tab}>{enter}")
        assert (held(gm, "Uma"), gm.stored.credits, gm.stored.debts) == ([20], 400, ())
        await gm.keys("2")
        assert "Purse" in gm.line_with("Doing")


async def test_credits_and_loot_are_split(crew):
    async with drive(crew) as gm:
        await gm.keys("%101{tab}Uma{down}Vic{enter}")
        assert (held(gm, "Uma", "Vic"), gm.stored.credits) == ([50, 50], 300)
        await gm.keys(":aftermath{enter}")
        await gm.fill("Loot: credits", "60")
        await gm.fill("Split credits", "yes")
        await gm.fill("Among", "Vic{enter}")
        assert (held(gm, "Uma", "Vic"), gm.stored.credits) == ([50, 110], 300)


async def test_the_job_form_remembers_whose_purse_it_was(crew):
    edits.give_credits(crew, 100, receiver="Uma")
    async with drive(crew) as gm:
        await gm.keys(":Uma{enter}iFirst")
        await gm.fill("Time", "1h")
        await gm.fill("Purse", "Uma{enter}")
        await gm.keys("iSecond")
        await gm.fill("Time", "1h{enter}")
        campaign = gm.stored
        purses = [campaign.purse_name(job.order.purse) for job in campaign.open_jobs()]
        assert purses == ["Uma", "Uma"]


async def test_a_trade_and_wages_use_the_purses_named_and_removal_warns_of_them(crew):
    edits.give_credits(crew, 100, receiver="Uma", loan=True)
    edits.add_stock(crew, {"name": "scrap", "price": "10"})
    async with drive(crew) as gm:
        await gm.keys("9nWages{tab}-5{tab}1w")
        await gm.fill("Paid to", "Uma{enter}")
        assert "-5 cr to Uma" in gm.screen
        forms.stock.buy(gm.app, gm.stored.stock[max(gm.stored.stock)])
        await gm.settle()
        await gm.fill("Purse", "Uma{enter}")
        assert (held(gm, "Uma"), gm.stored.credits) == ([90], 300)
        await gm.keys(":Uma{enter}x")
        assert "Uma's 90 cr will go to the party" in gm.screen
        assert "Uma owes the party 100 cr" in gm.screen
        assert "Wages will be taken off the schedule" in gm.screen
