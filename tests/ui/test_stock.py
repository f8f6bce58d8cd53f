"""Stock, pay and groups on the screens."""

import pytest

from tests.ui.driver import drive
from tracker.actions import edits
from tracker.engine.secrecy import is_secret_stock

STOCK = """stock = [{ name = "Parts", count = 2, price = 10 }, { name = "Glue", price = 5 }]
campaign.credits = 1000
"""
SHIP = """items = [
    { name = "Rover", hp = 50 },
    { name = "Hull", group = "Ship", hp = 80 },
    { name = "Drive", group = "Ship", hp = 30 },
    { name = "Crane", group = "Ship" },
]
"""


def job(keys):
    return f'jobs = [{{ name = "Fix", who = "Cy", task = "other", time = "2h", {keys} }}]\n'


def counts(gm):
    return {each.name: each.count for each in gm.stored.stock.values()}


async def test_stock_is_added_bought_sold_edited_and_removed(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4{tab}{tab}/Bolts{enter}nBolts{tab}4{tab}10{enter}B3")
        assert "Bolts 4 → 7" in gm.screen and "-30 cr" in gm.screen
        await gm.keys("{enter}-2{tab}20{enter}B5{tab}{tab}2d{enter}")
        assert (counts(gm)["Bolts"], gm.stored.credits) == (5, 14000 - 30 + 40 - 50)
        assert "5 on order" in gm.screen
        await gm.keys("ue9{enter}")
        assert counts(gm)["Bolts"] == 9
        await gm.keys("x")
        assert "Bolts" not in counts(gm)


async def test_one_key_on_a_job_buys_just_what_is_missing(stored):
    async with drive(stored(STOCK + job("uses = { Parts = 5, Glue = 2 }"))) as gm:
        await gm.keys("B{enter}")
        assert (counts(gm), gm.stored.credits) == ({"Parts": 5, "Glue": 2}, 1000 - 30 - 10)
        await gm.keys("B")
        assert "short of no stock" in gm.screen


async def test_the_notice_of_a_job_that_is_short_buys_it(stored):
    async with drive(stored(STOCK + job("uses = { Parts = 5 }"))) as gm:
        await gm.keys("!{enter}{enter}")
        assert counts(gm)["Parts"] == 5


async def test_a_shortfall_stops_the_clock_and_its_notice_buys(stored):
    meals = 'schedule = [{ text = "Meals", every = "1d", stock = { Parts = -3 } }]'
    async with drive(stored(STOCK + meals)) as gm:
        await gm.keys("a3d{enter}")
        assert "Meals" in gm.screen and "Carry on" in gm.screen
        await gm.keys("a{escape}!{enter}{enter}")
        assert (gm.stored.clock, counts(gm)["Parts"]) == ((3 * 24 + 8) * 3600, 3)


async def test_a_debt_leads_to_the_purse(stored):
    wages = 'schedule = [{ text = "Wages", every = "1d", credits = -600 }]'
    async with drive(stored(STOCK + wages)) as gm:
        await gm.keys("!{enter}")
        assert "Wages" in gm.screen and "Needs attention" not in gm.screen


async def test_a_batch_with_dice_needs_no_item_and_is_edited_and_copied(stored):
    async with drive(stored(STOCK)) as gm:
        await gm.keys("n")
        for label, text in (
            ("Who", "Cy"),
            ("Task", "construct"),
            ("Time", "1d6 days"),
            ("Uses", "Parts{tab}2"),
            ("Makes", "Cells{tab}1d4{down}Glue"),
            ("Pays", "2d6x100"),
        ):
            await gm.fill(label, text)
        assert "Uses 2 Parts  ·  Gives 2d6x100 cr, 1d4 Cells, 1 Glue" in gm.screen
        await gm.keys("{enter}eBatch{enter}y{enter}")
        orders = [each.order for each in gm.stored.jobs.values()]
        assert [(each.name, each.item, len(each.makes)) for each in orders] == [("Batch", 0, 2)] * 2


async def test_an_ended_job_shows_what_it_earned(stored):
    async with drive(stored(STOCK + job('pays = "2d6x100", other_rolls = [7]'))) as gm:
        await gm.keys("a{enter}{escape}v")
        assert "700 cr" in gm.line_with("Earned")


async def test_a_retry_keeps_its_dice_and_its_stock(stored):
    fails = job('uses = { Parts = 1 }, pays = "2d6", rolls = [90]').replace("other", "modify")
    async with drive(stored(STOCK + fails.replace("2h", "1d2 hours"))) as gm:
        await gm.keys("a{enter}r{enter}")
        first, retry = (each.order for each in gm.stored.jobs.values())
        assert (retry.time, retry.uses, retry.pays) == (first.time, first.uses, first.pays)


async def test_study_with_dice_warns_of_the_cap(kestrel):
    values = {"name": "Read", "who": "Bo", "task": "study", "time": "1d4 days", "points": "1d10"}
    number = edits.add_job(kestrel, values).value.number
    edits.move_job(kestrel, number, 1)
    async with drive(kestrel) as gm:
        await gm.keys("e")
        assert "At the highest roll, 5 of the 10 points will be lost" in gm.screen


async def test_a_group_takes_its_hp_in_one_form(stored):
    async with drive(stored(SHIP)) as gm:
        await gm.keys("4")
        assert "1 broken, 1 damaged of 3" in gm.line_with("Ship  ")
        await gm.keys("h-15{tab}{tab}40{enter}")
        assert [each.hp for each in gm.stored.group("Ship")] == [65, 30, 40]


async def test_a_groups_repairs_are_spread_skipped_and_undone_as_one(stored):
    async with drive(stored(SHIP)) as gm:
        await gm.keys("4{down}I{enter}")
        assert len({each.order.who for each in gm.stored.open_jobs()}) == 2
        assert "Added #1 Repair Hull, and 1 more" in gm.screen
        await gm.keys("uI{backspace}{tab}Cy{tab}3h{enter}")
        (only,) = gm.stored.open_jobs()
        assert (only.name, only.order.time) == ("Repair Drive", 3 * 3600)
        assert only.order.who == gm.stored.character("Cy").id
        await gm.keys("I{enter}I")
        assert len(gm.stored.open_jobs()) == 2 and "no damage without a repair" in gm.screen
        await gm.keys("F")
        assert "Ship" in gm.screen and "Shared tools" not in gm.screen


async def test_a_group_s_repairs_can_each_use_stock(stored):
    items = 'items = [{ name = "Hull", hp = 9, group = "Ship" }, { name = "Mast", hp = 9, group = "Ship" }]'
    async with drive(stored(f"{STOCK}\n{items}")) as gm:
        await gm.keys("4I")
        await gm.fill("Each uses", "Parts{tab}2{enter}")
        assert [list(job.order.uses.values()) for job in gm.stored.open_jobs()] == [[2], [2]]


async def test_the_history_of_stock_goes_back_past_its_renames(stored):
    opened = stored(STOCK)
    edits.buy_stock(opened, "Parts", 3)
    edits.edit_stock(opened, "Parts", {"name": "Bolts"})
    edits.edit_stock(opened, "Bolts", {"name": "Nuts"})
    async with drive(opened, size=(150, 40)) as gm:
        await gm.keys("4{tab}{tab}")
        gm.app.main.pane.current.point_at(lambda row: row.stock.name == "Nuts")
        await gm.settle()
        assert "Bought 3 Parts" in gm.screen and "name Parts → Bolts" in gm.screen


async def test_stock_that_only_a_secret_job_names_shows_as_secret_until_the_gm_says_no(stored):
    opened = stored()
    order = {"name": "Brew", "who": "Cy", "task": "other", "time": "1h", "secret": "yes"}
    edits.add_job(opened, order | {"makes": "gas=1"})
    async with drive(opened) as gm:
        await gm.keys("4{tab}{tab}")
        assert "gas (secret)" in gm.screen and "until a public job" in gm.line_with("Secret  ")
        await gm.keys("e3{enter}e")
        assert gm.field("Secret") == "yes" and gm.stored.stock_line("gas").auto_listed
        await gm.fill("Secret", "no{enter}")
        assert not is_secret_stock(gm.stored, gm.stored.stock_line("gas"))
        assert "(secret)" not in gm.screen


async def test_the_history_of_ore_leaves_out_a_job_that_restores_something(stored):
    opened = stored()
    edits.add_stock(opened, {"name": "ore", "count": 2})
    order = {"name": "Restore the reactor", "who": "Cy", "task": "other", "time": "1h"}
    edits.add_job(opened, order)
    async with drive(opened) as gm:
        await gm.keys("4{tab}{tab}{enter}")
        history = gm.screen.partition("History")[2]
        assert "ore" in history and "Restore" not in history


@pytest.mark.parametrize(
    ("typed", "after"),
    [
        ("fu{tab}3", {"Fuel cells": 5}),
        ("fu", {"Fuel cells": 3}),
        ("cells{tab}3", {"Fuel cells": 2, "cells": 3}),
        ("fuel=3", {"Fuel cells": 2, "fuel": 3}),
    ],
)
async def test_the_start_of_a_name_under_loot_is_that_stock(stored, typed, after):
    async with drive(stored('stock = [{ name = "Fuel cells", count = 2 }]')) as gm:
        await gm.keys(":after an adventure{enter}")
        await gm.fill("Loot: stock", typed + "{enter}")
        assert counts(gm) == after


@pytest.mark.parametrize(
    ("opening", "label"),
    [("9nFreight{tab}{tab}1d", "Stock"), ("nBrew{tab}Cy{tab}construct", "Makes")],
)
async def test_every_field_that_can_name_new_stock_completes_a_listed_name(stored, opening, label):
    async with drive(stored(STOCK)) as gm:
        await gm.keys(opening)
        await gm.fill(label, "gl{tab}3")
        assert gm.field(label) == "Glue ▏3"
