"""The tracker's own CSV, imported again."""

import pytest

from tracker.engine.secrecy import is_secret_stock

CAMPAIGN = """
stock = [
  { name = "Cell (20)", count = 0, note = "|Item|Qty|\\n|-|-|\\n|Oil|2|" },
  { name = "Spice", count = 3, price = 9, secret = true },
]
schedule = [{ text = "Rations", at = "day 9", stock = { Spice = 1 } }]
jobs = [{ name = "Brew", who = "Bo", task = "other", time = "1h", makes = { venom = 3 }, secret = true }]
[[characters]]
name = "Ivo"
credits = -40
aliases = ["ivo_77", "I, the first"]
away = "day 3"
away_for = "burns"
skills.mechanics = { rating = 60, xp = 2, specialities.engines = 65, specifics.pumps = 4 }
skills.engineering = { bonus = -1, ranks = 2 }
[[characters]]
name = "Una"
retired = true
tools = ["saw, big"]
skills.mechanics = { rating = 30, trained = true }
[[characters]]
name = "Bo"
"""


@pytest.fixture
def opened(stored):
    return stored(CAMPAIGN)


@pytest.fixture
def round_trip(opened, tracker, tmp_path):
    def run(table, old="", new=""):
        (path := tmp_path / "own.csv").write_text(tracker(f"csv {table}").out.replace(old, new))
        return tracker(f"import {path} --add --update")

    return run


@pytest.mark.parametrize("table", ["characters", "stock"])
def test_an_unedited_sheet_changes_nothing(round_trip, tracker, table):
    before = tracker("export").out
    assert round_trip(table).out == "Nothing changed.\n"
    assert tracker("export").out == before


def test_stock_that_only_a_secret_job_names_is_written_as_secret(round_trip, opened):
    def venom():
        campaign = opened.view().campaign
        return campaign.stock_line("venom").count, is_secret_stock(
            campaign, campaign.stock_line("venom")
        )

    round_trip("stock", '"venom",0,', '"venom",5,')
    assert venom() == (5, True)
    round_trip("stock", '"yes"', '"no"')
    assert venom() == (5, False)


def test_an_edited_retired_cell_retires_or_recalls(round_trip, opened, tracker, tmp_path):
    (path := tmp_path / "crew.csv").write_text("Name,Retired\nIvo,yes\nUna,no\n")
    assert tracker(f"import {path} --add --update").status == 0
    assert [c.retired for c in opened.view().campaign.characters.values()] == [True, False, False]


@pytest.mark.parametrize("table", ["log", "ledger", "schedule"])
def test_the_other_tables_are_refused(round_trip, table):
    assert f"it is the tracker's {table}, which can't be imported" in round_trip(table).err
