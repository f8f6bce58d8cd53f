"""A GM's own sheets, taken as they are: usual skills, wages, and what a repair takes."""

import pytest

from tracker.actions import edits, imports
from tracker.engine.errors import Refusal
from tracker.engine.secrecy import is_secret_entry, is_secret_stock
from tracker.engine.values.clock import DAY, HOUR, Interval
from tracker.files import spreadsheet
from tracker.files.sheets.columns import Choices

MONTH, WEEK = Interval(months=1), Interval(7 * DAY)


@pytest.fixture
def opened(stored):
    return stored("")


@pytest.fixture
def add(opened):
    def run(text, **choices):
        return imports.add(opened, imports.from_paste(text), Choices(**choices))

    return run


def refusal(add, text):
    with pytest.raises(Refusal) as refused:
        add(text)
    return str(refused.value)


def scores(report, name):
    skills = report.view.campaign.character(name).skills
    return {key: (skill.sides, skill.score) for key, skill in skills.items()}


def wages(report):
    campaign = report.view.campaign
    return [(campaign.name_of(e.to), e.credits, e.every) for e in campaign.schedule]


def parts(report, name):
    campaign = report.view.campaign
    return {campaign.name_of(id): n for id, n in campaign.item(name).repair_uses.items()}


def test_a_usual_skill_is_taken_and_other_numbers_are_left_out(add):
    report = add("Name,First Aid,Bluff,History,Age,Suspicion\nUna,45%,+3,Born on Io,30,2\n")
    assert scores(report, "Una") == {"first_aid": (100, 45), "bluff": (20, 3)}
    assert report.value.left_out == ("History", "Age", "Suspicion")
    assert report.value.possible_skills == ("Age", "Suspicion")


@pytest.mark.parametrize(
    ("skill", "cells", "sides"),
    [("Piloting", ("+4", "0"), 20), ("Stealth", ("45", "15"), 100), ("Piloting", ("7", "2"), 20)],
)
def test_a_columns_cells_are_all_for_one_die(add, skill, cells, sides):
    report = add(f"Name,{skill}\nUna,{cells[0]}\nRex,{cells[1]}\n")
    assert scores(report, "Rex") == {skill.lower(): (sides, int(cells[1]))}


def test_low_numbers_beside_ratings_are_ratings(add):
    assert scores(add("Name,Mechanics,Law\nUna,50,10\n"), "Una")["law"] == (100, 10)


@pytest.mark.parametrize(
    ("header", "cell", "every"),
    [
        ("Wage", "1,200/month", MONTH),
        ("Salary", "1200 cr per week", WEEK),
        ("Pay", "$1200 a week", WEEK),
        ("Wages", "1200 monthly", MONTH),
        ("Wage", "1200/2 weeks", Interval(14 * DAY)),
        ("Weekly pay", "1200", WEEK),
        ("Wage (cr/mo)", "1200", MONTH),
        ("Monthly wage", "1200/wk", WEEK),
    ],
)
def test_a_wage_is_paid_to_its_character(add, header, cell, every):
    report = add(f"Name\tPlayer\t{header}\nUna\tJo\t{cell}\nRex\tAl\t\nIvo\tEd\tnone\n")
    assert wages(report) == [("Una", -1200, every)]


def test_wages_with_no_period_need_one_answer(add, opened):
    sheet = "Name,Wage\nUna,600\nRex,90/day\nIvo,400\n"
    with pytest.raises(imports.PeriodNeeded):
        add(sheet)
    assert "Una" not in opened.view().campaign.names("character")
    found = wages(add(sheet, wage_every="week"))
    assert found == [("Una", -600, WEEK), ("Rex", -90, Interval(DAY)), ("Ivo", -400, WEEK)]


def test_an_update_changes_a_wage_under_any_name_and_no_other_payment(add, opened):
    add("Name,Wage\nUna,600/month\nRex,\nIvo,5/day\n")
    edits.edit_entry(opened, "1", {"text": "Captain's cut"})
    for text, credits in (("Loan", -5), ("Rex's wages", -70)):
        edits.add_entry(opened, {"text": text, "every": "1w", "credits": credits, "to": "Rex"})
    report = add("Name,Wage\nUna,150/week\nRex,80\nIvo,0\n", update=True)
    assert wages(report) == [("Una", -150, WEEK), ("Rex", -5, WEEK), ("Rex", -80, WEEK)]
    campaign = report.view.campaign
    assert campaign.schedule[0].at == campaign.clock + 7 * DAY


def test_a_secret_characters_wage_is_secret(add):
    campaign = add("Name,Wage,Secret\nUna,600/month,yes\n").view.campaign
    assert is_secret_entry(campaign, campaign.schedule[0])


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("Wage", "5/day", "a share"),
        ("Wage", "5/day", "600/m"),
        ("Wage", "5/day", "600/jump"),
        ("Wage", "5/day", "-600/month"),
        ("Piloting", "40", "good"),
        ("Repair time", "2d", "ages"),
        ("Repair time", "2d", "3"),
        ("Parts needed", "2 fuses", "4"),
        ("Parts needed", "2 fuses", "500 cr"),
        ("Parts needed", "2 fuses", "1d4 fuses"),
        ("Parts needed", "2 fuses", "2-3 fuses"),
        ("Parts needed", "2 fuses", "?"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_imported(add, opened, header, good, bad):
    text = refusal(add, f"Name,{header}\nUna,{good}\nRex,{bad}\n")
    assert text.startswith(f"row 3, column {header}: ") and bad in text
    assert "Una" not in [each.name for each in opened.view().campaign.records()]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2 coils, 1 fuse", {"coils": 2, "fuse": 1}),
        ("2x coils + a fuse", {"coils": 2, "fuse": 1}),
        ("coils x2; fuse", {"coils": 2, "fuse": 1}),
        ("coils (2) and 1,000 nuts and bolts", {"coils": 2, "nuts and bolts": 1000}),
        ("coils=2, 10mm bolts", {"coils": 2, "10mm bolts": 1}),
        ("n/a", {}),
        ("-", {}),
    ],
)
def test_parts_are_read_as_people_write_them(add, cell, expected):
    assert parts(add(f"System\tHP\tParts needed\nPump\t5/9\t{cell}\n"), "Pump") == expected


def test_a_bad_count_of_parts_is_named_by_its_row_and_column(add):
    text = refusal(add, "System,HP,Parts needed\nPump,5/9,fuses=some\n")
    assert text.startswith('row 2, column Parts needed: "some" is not a whole number')


def test_parts_are_listed_once_at_0_and_a_wreck_is_named(add):
    report = add(
        "System,HP,Repair time (days),Parts needed\nPump,5/9,2,4 fuses\nFan,0/9,1:30,1 fuse\n"
    )
    campaign = report.view.campaign
    assert [item.repair_time for item in campaign.items.values()] == [16 * HOUR, 1.5 * HOUR]
    assert [(each.name, each.count) for each in campaign.stock.values()] == [("fuses", 0)]
    assert parts(report, "Fan") == {"fuses": 1}
    assert report.value.results == (
        "At 0 HP, Fan is destroyed and can't be repaired.",
        'New stock, with a count of 0: "fuses".',
    )


def test_an_update_lists_new_parts_once(add):
    add("System,HP\nPump,5/9\nFan,5/9\n")
    report = add("System,Parts needed\nPump,2 belts\nFan,belt\nSaw,3 belts\n", update=True)
    assert report.view.campaign.names("stock") == ["belts"]


def test_a_secret_items_parts_stay_hidden_through_the_stocks_own_sheet(add, opened):
    campaign = add("System,HP,Parts needed,Secret\nBomb,5/9,2 timers,yes\n").view.campaign
    campaign = add(spreadsheet.stock(campaign), update=True).view.campaign
    assert is_secret_stock(campaign, campaign.stock_line("timers"))
    campaign = edits.edit_item(opened, "Bomb", {"secret": "no"}).view.campaign
    assert not is_secret_stock(campaign, campaign.stock_line("timers"))


@pytest.mark.parametrize("name", ["Drive coils", "drive coil"])
def test_a_sheet_of_stock_fills_in_the_parts_that_a_ships_sheet_named(add, name):
    add("System,HP,Parts\nDrive,5/9,1 drive coil\n")
    report = add(f"Item,Qty,Value each\n{name},2,900 cr\n")
    stock = report.view.campaign.stock.values()
    assert [(each.name, each.count, each.price) for each in stock] == [(name, 2, 900)]
    assert parts(report, "Drive") == {name: 1}


def test_stock_that_has_been_counted_is_changed_only_by_an_update(add):
    add("Item,Qty\nFuses,2\n")
    assert "another has that name" in refusal(add, "Item,Qty\nFuses,5\n")


def test_a_column_that_only_counts_parts_is_left_out(add):
    assert add("System,HP,Parts\nDrive,5/9,3\n").value.left_out == ("Parts",)


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Repair time", "2 days per HP"),
        ("Repair time", "4h/HP"),
        ("Parts needed", "1 hull plate per 4 HP"),
    ],
)
def test_a_rate_for_each_hit_point_is_refused(add, header, cell):
    text = refusal(add, f"System,HP,{header}\nHull,5/9,{cell}\n")
    assert text.startswith(f'row 2, column {header}: "{cell}" depends on the damage.')
