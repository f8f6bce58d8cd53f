"""Stock, pay and the schedule, as the players get them."""

import pytest

from tests.players.ship import cy, run, sentences, ship, told, view
from tests.support import do
from tracker.players import board_file, board_text
from tracker.players.recap import recap

WAGES = '{ text = "Wages", every = "1d", credits = -150 }'
WORK = "uses = { parts = 2 }, makes = { fuel = 3 }, pays = 400"


def stores(*jobs, schedule="", more_stock=""):
    head = f"""
    campaign = {{ credits = 500 }}
    items = [{{ name = "Drive", group = "Kestrel" }}, {{ name = "Crate" }}]
    stock = [{{ name = "parts", count = 5, price = 10, gm_note = "stolen" }}, {more_stock}]
    schedule = [{schedule}]
    reminders = [{{ text = "Ambush", every = "1d" }}]
    """
    return ship(*jobs, head=head)


def rows(game, title):
    return board_text.sections(view(game))[board_text.TITLES.index(title)].rows


def test_the_board_has_stock_groups_the_schedule_and_what_jobs_give():
    game = run(stores(cy("repair", 40, WORK), schedule=WAGES), "1d")
    assert [row.cells for row in rows(game, "Stock")] == [
        ("fuel", "3", ""),
        ("parts", "3", "10 cr"),
    ]
    assert rows(game, "Schedule")[0].cells == ("Wages", "day 3 08:00", "-150 cr every day")
    assert [row.cells[:2] for row in rows(game, "Items")] == [("Drive", "Kestrel"), ("Crate", "")]
    assert rows(game, "Ended")[0].more == ("Uses: 2 parts", "Makes: 3 fuel", "Pays: 400 cr")
    assert {"Job used 2 parts", "Job brought in 400 cr, 3 fuel", "Wages: -150 cr"} < set(
        sentences(game)
    )
    assert "Ambush" not in told(game) and "stolen" not in told(game)


def test_trade_and_deliveries_are_in_the_log():
    game = stores()
    do(game, "buy_stock", "parts", 4, delivery="1d")
    do(game, "sell_stock", "parts", 1)
    assert sentences(run(game, "1d")) == [
        "Bought 4 parts (on order) for 40 cr",
        "Sold 1 parts for 10 cr",
        "Delivery: +4 parts",
    ]


def test_the_recap_sums_a_repeating_entry_and_the_board_holds_a_debt(tmp_path):
    wear = '{ text = "Wear", every = "1d", stock = { parts = -2 } }'
    public = view(run(stores(schedule=f"{WAGES}, {wear}"), "4d"))
    (text,) = recap(public)
    assert "Purse: 500 → -100 cr (Wages -600)." in text
    assert "Ran out of parts: there were 3 too few.\n- Now in stock: no parts." in text
    board_file.write(tmp_path, public)
    assert board_text.sections(board_file.read(tmp_path)) == board_text.sections(public)
    assert board_text.heading(public).endswith("100 cr in debt")


@pytest.mark.parametrize("text", ["- fees", "1. fees", "+ fees"])
def test_an_entry_starts_no_list_in_the_recap(text):
    game = run(stores(schedule=WAGES.replace("Wages", text)), "2d")
    assert f"- Purse: 500 → 200 cr ({text} -300)." in recap(view(game))[0]


@pytest.mark.parametrize("duration", ["1h", "2d"])
def test_secret_stock_and_entries_leave_no_trace(duration):
    hidden = stores(
        cy("repair", 40, "uses = { parts = 2, spice = 1 }, makes = { spice = 3 }"),
        more_stock='{ name = "spice", count = 1, secret = true }',
        schedule="""
        { text = "Wages", every = "1d", credits = -150, stock = { spice = -9 } },
        { text = "Drop", every = "1d", stock = { spice = 1 } },
        { text = "Bribe", every = "1d", credits = -5, secret = true },
        { text = "Cut", every = "1d", credits = 5, secret = true }""",
    )
    do(hidden, "buy_stock", "spice", 1, 0, "1d")
    plain = stores(cy("repair", 40, "uses = { parts = 2 }"), schedule=WAGES)
    assert told(run(hidden, duration)) == told(run(plain, duration))


def test_stock_that_is_made_secret_loses_its_past():
    game = stores(cy("repair", 40, WORK))
    do(game, "buy_stock", "parts", 4, delivery="1d")
    do(game, "sell_stock", "parts", 1)
    do(run(game, "2d"), "edit_stock", "parts", {"secret": True})
    assert "parts" not in told(game)


def test_a_secret_job_shows_only_in_the_counts():
    game = run(stores(cy("repair", 40, "uses = { parts = 2 }, pays = 9, secret = true")), "1d")
    assert (sentences(game), view(game).stock[0].count, view(game).credits) == ([], 3, 509)


def test_faulty_work_pays_and_makes_like_sound_work():
    sound, faulty = (run(stores(cy("repair", die, WORK)), "1d") for die in (40, 70))
    assert told(sound) == told(faulty)


def test_a_correction_shows_as_the_new_count_and_an_adjustment():
    game = run(stores(cy("repair", 40, WORK)), "1d")
    do(game, "override_result", "Job", "failed", "misread")
    do(game, "edit_stock", "parts", {"count": 8}, "recount")
    assert sentences(game)[-2:] == ["Job brought in 400 cr", "Purse adjusted by -400 cr"]
    assert [each.count for each in view(game).stock] == [8]
    assert "misread" not in told(game) and "recount" not in told(game)


def test_an_entry_that_is_made_secret_loses_its_past_under_any_name():
    game = run(stores(schedule=WAGES), "1d")
    do(game, "edit_entry", "1", {"text": "Bribes"})
    do(run(game, "1d"), "edit_entry", "1", {"secret": True})
    do(run(game, "1d"), "edit_entry", "1", {"secret": False, "text": "Fees"})
    assert sentences(run(game, "1d")) == ["Fees: -150 cr"]


def test_an_entry_stays_secret_without_its_secret_stock_until_the_gm_shows_it():
    game = stores(
        more_stock='{ name = "spice", count = 1, secret = true }',
        schedule='{ text = "Smuggling", every = "1d", stock = { spice = 1 } }',
    )
    do(game, "edit_entry", "1", {"stock": "parts=1"})
    assert "Smuggling" not in told(run(game, "1d"))
    do(game, "edit_entry", "1", {"secret": "no"})
    assert "Smuggling" in told(game)
