"""The Purse tab, and the schedule on the other screens."""

from tests.ui.driver import drive
from tracker.actions import edits, players
from tracker.engine.values.clock import DAY, HOUR
from tracker.text import purse, timeline


def with_purse(stored, balance=400, text="", **entry):
    opened = stored(text)
    edits.set_purse(opened, balance, "savings")
    if entry:
        edits.add_entry(opened, {"text": "Wages", **entry})
    return opened


async def test_an_entry_is_added_edited_and_removed(stored):
    async with drive(with_purse(stored)) as gm:
        await gm.keys("9")
        assert "9 Purse" in gm.lines[1] and "doesn't run out within a year" in gm.screen
        await gm.keys("nWages{tab}-150{tab}1w")
        assert "Due day 8 08:00, day 15 08:00, day 22 08:00, …" in gm.screen
        assert "runs out on day 22 08:00, in 21 days" in gm.screen
        await gm.keys("{enter}")
        assert "runs out on day 22 08:00" in gm.screen and "every week" in gm.line_with("-150 cr")
        assert gm.line_with("▲ today").index("▲") == gm.line_with("400┤").index("┊")
        assert gm.lines.index(gm.line_with("0┼")) < gm.lines.index(gm.line_with("-50┤"))
        await gm.keys("e{tab}-500{enter}")
        assert "runs out on day 8 08:00" in gm.screen
        await gm.keys("x")
        assert gm.stored.schedule == [] and "doesn't run out" in gm.screen


async def test_an_entry_takes_several_kinds_of_stock(stored):
    async with drive(with_purse(stored, text='stock = [{ name = "rations", count = 9 }]')) as gm:
        await gm.keys("9nUpkeep{tab}{tab}1d{tab}{tab}{tab}")
        assert "9 in stock" in gm.screen
        await gm.keys("rations{tab}-2{down}scrap{tab}3{enter}")
        assert "-2 rations, +3 scrap" in gm.screen


async def test_removing_a_paid_delivery_says_what_is_forfeited_before_and_after(stored):
    opened = with_purse(stored, text='stock = [{ name = "parts", price = 43 }]')
    edits.buy_stock(opened, "parts", 5, delivery="10d")
    async with drive(opened) as gm:
        await gm.keys("9x")
        assert "5 parts will not arrive, and the 215 cr that was paid is forfeited" in gm.screen
        await gm.keys("{escape}")
        assert len(gm.stored.schedule) == 1
        await gm.keys("x{enter}")
        assert gm.stored.schedule == [] and gm.stored.credits == 400 - 215
        assert "forfeited 215 cr" in " ".join(gm.screen.split())


async def test_the_ledger_takes_a_sum_and_a_correction(stored):
    async with drive(with_purse(stored)) as gm:
        await gm.keys("9{tab}n-30{tab}fuel{enter}{home}")
        assert "370 cr" in gm.line_with("-30 fuel")
        await gm.keys("e-20{tab}a bribe{enter}")
        assert gm.stored.credits == 380
        seen = players.view(gm.app.opened).log[-1]
        assert (seen.kind, seen.credits, seen.reason) == ("adjustment", 10, "")


def test_a_frequent_entry_is_followed_for_less_and_the_sentence_says_so(stored):
    campaign = with_purse(stored, 1_000_000, credits="-1", every="1m").view().campaign
    assert "doesn't run out within 11 days" in purse.verdict(
        campaign.context, purse.outlook(campaign)
    )


def test_marks_take_a_few_steps_a_cell_and_end_at_until(stored, monkeypatch):
    campaign = with_purse(stored, credits="-1", every="1m", until="day 105 11:00").view().campaign
    steps, following = [], timeline.following
    monkeypatch.setattr(timeline, "following", lambda *a: steps.append(a) or following(*a))
    assert timeline.marks_text(campaign, timeline.Chart(100, 10, 2)) == "◇" * 9 + " " * 11
    assert len(steps) <= 20


async def test_a_reminder_repeats_and_is_edited(stored):
    async with drive(with_purse(stored, credits="-1", every="2d")) as gm:
        await gm.keys("8mday 2 12:00{tab}Market{tab}3d{tab}day 5{enter}")
        assert gm.line_with("◆").count("◆") == 2 and gm.line_with("◇ Wages").count("◇") >= 3
        await gm.keys("{tab}eday 3 12:00{enter}")
        assert gm.stored.reminders[0].at == 2 * DAY + 12 * HOUR


async def test_a_long_crew_leaves_the_marks_in_sight(stored):
    opened = with_purse(stored, credits="-1", every="2d")
    for number in range(20):
        edits.add_character(opened, {"name": f"Hand {number}"}, {})
    for keys, size in (("8", (80, 24)), ("", (150, 40))):
        async with drive(opened, size=size) as gm:
            await gm.keys(keys)
            assert "◇" in gm.screen


SHIP = """items = [{ name = "Hull", max_hp = 10, group = "Kite" }]
jobs = [
  { name = "Paint", who = "Ada", task = "other", time = "2h", item = "Hull" },
  { name = "Long", who = "Bo", task = "other", time = "9d" },
]"""


async def test_the_forecast_takes_a_group_and_gives_the_chance_of_debt(stored):
    async with drive(with_purse(stored, text=SHIP, credits="-500", at="2d")) as gm:
        await gm.keys("5Dday 2{enter}G{enter}")
        assert "100% chance that the work on Kite is finished by day 2" in gm.screen
        assert "in debt" not in gm.screen
        await gm.keys("Dday 4{enter}")
        assert "100% chance that the purse is in debt by then" in gm.screen
        await gm.keys(" 1")
        gm.app.forecast_group("Kite")
        await gm.until("the work on Kite")
