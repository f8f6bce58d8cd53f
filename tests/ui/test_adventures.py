import re

from tests.support import at
from tests.ui.driver import drive
from tracker.ui import palette

PARTY = """
campaign.credits = 1000
characters = [
  { name = "Ada", player = "Sam", skills.mechanics.rating = 60 },
  { name = "Bo", player = "Kim", skills.medicine.bonus = 5 },
  { name = "Cy", skills.mechanics.rating = 40 },
]
items = [{ name = "Hull", hp = 80 }, { name = "Water pump" }]
jobs = [
  { name = "Docks", who = "Ada", task = "other", time = "1d", cost = 10, routine = true },
  { name = "Watch", who = "Cy", task = "other", time = "1d", routine = true },
]
"""
FORM = "Loot: credits"


async def test_a_second_downtime_takes_at_most_25_keys(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys("a1w{enter}{escape}")
        before = gm.presses
        await gm.keys("V9d{enter}{escape}{escape}a2w{enter}")
        assert "Docks (routine): 14 cycles" in gm.screen
        await gm.keys("{escape}")
        assert gm.presses - before <= 25
        assert gm.stored.clock == at("day 31 08:00") and gm.app.screen is gm.app.main


async def test_a_stopped_adventure_is_in_the_header_and_its_key_goes_on(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys("mday 2 12:00{tab}Ambush{enter}V3d{tab}The raid{tab}{backspace}{enter}")
        adventure = gm.stored.adventure
        assert adventure.name == "The raid" and adventure.who == (gm.stored.character("Bo").id,)
        await gm.keys("{escape}")
        assert "on an adventure" in gm.lines[0] and "V Go on" in gm.lines[-1]
        await gm.keys("V{escape}")
        assert gm.stored.clock == at("day 4 08:00") and FORM in gm.screen
        revision = gm.app.opened.revision()
        await gm.keys("{enter}")
        assert FORM not in gm.screen and "on an adventure" not in gm.lines[0]
        assert gm.app.opened.revision() == revision


async def test_all_that_an_adventure_left_is_one_undo_step(stored):
    def state(campaign):
        bo = campaign.character("Bo")
        return (
            [each.hp for each in campaign.items.values()],
            (bo.away, bo.away_for),
            campaign.credits,
            {each.name: each.count for each in campaign.stock.values()},
            campaign.character("Ada").skills["mechanics"].rating,
        )

    async with drive(stored(PARTY)) as gm:
        before = state(gm.stored)
        await gm.keys(":after{enter}hu{tab}-15{down}pump{tab}20{tab}bo{tab}4d{tab}burns{tab}")
        await gm.keys("1,200{tab}{tab}fuel{tab}3{tab}{tab}ada m{tab}2")
        assert "80 → 65" in gm.screen
        await gm.keys("{enter}")
        wound = at("day 5 08:00"), "burns"
        assert state(gm.stored) == ([65, 20], wound, before[2] + 1200, {"fuel": 3}, 62)
        await gm.keys("u")
        assert state(gm.stored) == before


async def test_a_whole_adventure_takes_at_most_50_keys(stored):
    stock = 'stock = [{ name = "fuel", count = 5 }, { name = "parts" }]'
    async with drive(stored(PARTY + stock)) as gm:
        await gm.keys("V3d{enter}{escape}hu{tab}-15{tab}bo{tab}4d{tab}{tab}1200{tab}y{tab}25%")
        await gm.keys("{tab}pa{tab}4{tab}fu{tab}2")
        assert "The party keeps 300 cr, and pays 450 cr each to Ada and Bo." in gm.screen
        await gm.keys("{enter}")
        assert gm.presses <= 50
        assert [each.credits for each in gm.stored.crew()] == [450, 450, 0]
        assert [each.count for each in gm.stored.stock.values()] == [3, 4]


async def test_a_name_and_its_number_may_be_typed_in_one_cell(stored):
    async with drive(stored(PARTY + 'stock = [{ name = "spare parts", count = 9 }]')) as gm:
        await gm.keys(":after{enter}hull -9, w 20{tab}bo 2 weeks")
        await gm.fill("Stock used", "5 spare parts{enter}")
        assert [each.hp for each in gm.stored.items.values()] == [71, 20]
        assert gm.stored.character("Bo").away == at("day 15 08:00")
        assert gm.stored.stock_line("spare parts").count == 4


async def test_a_plural_is_the_listed_stock(stored):
    async with drive(stored(PARTY + 'stock = [{ name = "Medkit", count = 9 }]')) as gm:
        await gm.keys(":after{enter}")
        await gm.fill("Loot: stock", "5 medkits")
        await gm.fill("Stock used", "2 medkits{enter}")
        assert [(each.name, each.count) for each in gm.stored.stock.values()] == [("Medkit", 12)]


async def test_new_loot_may_be_typed_with_its_number_first(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys(":after{enter}")
        await gm.fill("Loot: stock", "2 field coils{enter}")
        assert gm.stored.stock_line("field coils").count == 2


async def test_shift_tab_goes_back_to_a_rows_name(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys(":after{enter}hu{tab}-9{shift+tab}pump{enter}")
        assert [each.hp for each in gm.stored.items.values()] == [80, 91]


async def test_the_digest_says_that_the_form_comes_next(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys("V3d{enter}")
        assert "enter Damage and loot" in gm.screen
        await gm.keys("{enter}hu -9{tab}{tab}50{enter}")
        assert "Saved the adventure's damage and loot." in gm.screen


async def test_a_bad_row_is_named_and_nothing_is_saved(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys(":after{enter}Hull{enter}")
        assert "HP or -damage: Hull has no number" in gm.screen
        await gm.keys("{tab}500{enter}")
        assert "HP or -damage: Hull: 500 is more than it can have" in gm.screen
        assert gm.stored.item("Hull").hp == 80


async def test_deadlines_downtime_only_entries_and_own_dice_are_in_their_forms(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys("8mday 9 08:00{tab}Launch")
        await gm.fill("Public", "yes{enter}")
        assert "Deadline: Launch" in gm.screen
        await gm.keys("9nFees{tab}-5{tab}1d")
        await gm.fill("Downtime only", "yes{enter}2e")
        await gm.fill("Dice", "ask{enter}")
        assert gm.stored.schedule[0].downtime_only and gm.stored.character("Ada").dice == "ask"


async def test_the_palette_knows_the_words_that_people_try(stored):
    wanted = {"spreadsheet": "Save as CSV", "skip": "Advance", "session": "Adventure"}
    async with drive(stored(PARTY)) as gm:
        labels = {each.label for each in palette.commands(gm.app, gm.app.main)}
        assert set(palette.OTHER_WORDS) <= labels
        for word, label in wanted.items():
            await gm.keys(f":{word}")
            assert gm.app.screen.menu.row.label == label
            await gm.keys("{escape}")


async def test_the_digests_text_stays_clear_of_its_dates(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("a2w{tab}yes{enter}")
        gaps = re.findall(r"( +)(?:\w{3} )?(?:day \d+|\d+ \w+) \d\d:\d\d\W*$", gm.screen, re.M)
        assert len(gaps) > 2 and all(len(gap) >= 3 for gap in gaps[1:]), gm.screen


async def test_a_ships_eight_systems_fit_beside_empty_lists(stored):
    items = ", ".join(f'{{ name = "System {n}", group = "Ship" }}' for n in range(1, 9))
    async with drive(stored(f"items = [{items}]")) as gm:
        await gm.keys("4")
        assert all(f"System {n}" in gm.screen for n in range(1, 9))


async def test_experience_and_the_ruler_are_not_drawn_for_d20_skills(stored):
    async with drive(stored(PARTY)) as gm:
        await gm.keys("3")
        assert all(text in gm.screen for text in ("XP", "49│50", "B Buy"))
        await gm.keys("/medicine{enter}")
        assert not any(text in gm.screen for text in ("XP", "49│50", "Buy", "Award", "Experience"))
