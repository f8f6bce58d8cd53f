import csv
import io

import pytest

CAMPAIGN = """
campaign.credits = 500
[[characters]]
name = 'Zoë, "Z"'
skills.mechanics = { rating = 60, specialities.engines = 55, specifics.pumps = 4 }
[[characters]]
name = "=1+1"
note = "-2+3\\n@x"
gm_note = "+cmd"
skills.stealth = { bonus = -1, ranks = 2 }
[[characters]]
name = "@Idle"
[[jobs]]
name = "=HYPERLINK(1)"
who = "=1+1"
task = "check"
dc = 5
time = "1h"
cost = 120
rolls = [9]
"""


@pytest.fixture(autouse=True)
def played(stored, tracker):
    stored(CAMPAIGN)
    tracker("advance 1d")


def rows(text, *columns):
    return [tuple(row[name] for name in columns) for row in csv.DictReader(io.StringIO(text))]


def test_characters_have_a_row_for_each_skill(tracker):
    assert rows(
        tracker("csv characters").out, "name", "skill", "kind", "focus", "value", "ranks"
    ) == [
        ('Zoë, "Z"', "mechanics", "rating", "", "60", ""),
        ('Zoë, "Z"', "mechanics", "speciality", "engines", "55", ""),
        ('Zoë, "Z"', "mechanics", "specific", "pumps", "4", ""),
        ("'=1+1", "stealth", "bonus", "", "-1", "2"),
        ("'@Idle", "", "", "", "", ""),
    ]


@pytest.mark.parametrize("command", ["csv ledger", "log --ledger --csv"])
def test_the_ledger_keeps_its_sums_as_numbers(tracker, command):
    assert rows(tracker(command).out, "credits", "balance") == [("500", "500"), ("-120", "380")]


def test_the_log_has_each_die(tracker):
    text = tracker("log --csv").out
    assert text == tracker("csv log").out
    assert ("rolled", "9", "success") in rows(text, "kind", "die", "band")


@pytest.mark.parametrize("sheet", ["log", "ledger", "characters"])
def test_no_cell_is_a_formula(tracker, sheet):
    cells = [cell for row in csv.reader(io.StringIO(tracker(f"csv {sheet}").out)) for cell in row]
    assert [c for c in cells if c.startswith(tuple("=+-@")) and not c[1:].isdigit()] == []
    assert "'=1+1" in cells


def test_a_saved_sheet_tells_excel_its_encoding(tracker, tmp_path):
    tracker(f"csv characters -o {tmp_path}/crew.csv")
    assert (tmp_path / "crew.csv").read_bytes() == b"\xef\xbb\xbf" + tracker(
        "csv characters"
    ).out.encode()


def test_text_is_quoted_so_that_no_separator_splits_it(stored, tracker):
    stored('stock = [{ name = "nuts;=1+1", count = 5 }]', "Nuts")
    assert tracker("csv stock -c Nuts").out.splitlines()[1].startswith('"nuts;=1+1",5,')
