import os
import random
from contextlib import suppress

import pytest

from tracker.actions import campaigns
from tracker.engine.document.reading import read_document
from tracker.engine.errors import Refusal
from tracker.files import csv_import, spreadsheet

CAMPAIGN = 'characters = [{ name = "Bo" }, { name = "Cy" }, { name = "Vane, Jr." }]'
ITEMS = 'Name,HP,Max HP,Price,Secret\nRéacteur,35,120,"4,000 cr",x\nWinch,80,,500,N\n'
CREW = 'Name,Mechanics,Engineering,Tools,Home\nMara,55,,"kit, saw",Io\nOsk,,+7,,\n'
STOCK = "Name,Qty,Price\nFuel,1 500,20 credits\n"
JOBS = (
    "Name,Who,Task,Time,After,Makes\n"
    'Test,Cy,other,1h,"Fix pistol, heavy","fuel=1,500"\n'
    '"Fix pistol, heavy","Vane, Jr.",other,2h,,\n'
)


@pytest.fixture
def add(stored, tmp_path):
    opened = stored(CAMPAIGN)

    def run(data, table="", **options):
        (path := tmp_path / "sheet.csv").write_bytes(data.encode() if type(data) is str else data)
        return campaigns.import_more(opened, path, table, **options)

    return run


def refusal(add, *args):
    with pytest.raises(Refusal) as refused:
        add(*args)
    return str(refused.value)


@pytest.mark.parametrize(
    "data",
    [
        ITEMS,
        ITEMS.encode("utf-8-sig"),
        ITEMS.encode("cp1252"),
        f"```csv\n{ITEMS}```\n",
        ITEMS.replace("\n", "\r\n").encode("utf-16"),
        ITEMS.replace("\n", "\r"),
        "After the raid, by name\n\n" + ITEMS.replace("\nWinch", "\n,,,,\nWinch"),
        "NAME;hp;max_hp;Value;Secret?;A, b\nRéacteur;35;120;4,000;Y\nWinch; 80 ;-;500;\n",
        "Name\tHP\tMax HP\tPrice\tSecret\nRéacteur\t35\t120\t4 000\tyes\nWinch\t80\t\t500\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(add, data):
    items = add(data).view.campaign.items.values()
    assert [(i.name, i.hp, i.max_hp, i.value, i.secret) for i in items] == [
        ("Réacteur", 35, 120, 4000, True),
        ("Winch", 80, 100, 500, False),
    ]


def test_a_skill_column_is_a_rating_or_a_bonus_and_others_are_left_out(add):
    report = add(CREW)
    mara, osk = map(report.view.campaign.character, ("Mara", "Osk"))
    assert (mara.skills["mechanics"].rating, mara.tools) == (55, ("kit", "saw"))
    assert (list(osk.skills), osk.skills["engineering"].bonus) == (["engineering"], 7)
    assert report.value.notes[0] == "Left out the column Home."


def test_a_header_can_bring_in_a_new_skill(add):
    campaign = add("Character,Medicine skill,Skill: Piloting\nZed,55,+6\n").view.campaign
    skills = campaign.character("Zed").skills
    assert (skills["medicine"].rating, skills["piloting"].bonus) == (55, 6)


def test_a_job_may_come_after_a_later_row_whose_name_holds_a_comma(add):
    test, fix = add(JOBS).view.campaign.jobs.values()
    assert (test.order.after, list(test.order.makes.values())) == ((fix.number,), [1500])


def test_a_preview_saves_nothing(add):
    assert add(STOCK, dry_run=True).value.what == "1 stock line"
    assert [(s.count, s.price) for s in add(STOCK).view.campaign.stock.values()] == [(1500, 20)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\n\nName,HP\nA,1\n\nB,5 cr\n", 'row 6, column HP: "5 cr" is not a whole number'),
        ("Name,HP,Price\nA,1,1.500\n", 'row 2, column Price: "1.500" could mean 1500 or 1.5'),
        ("Name,Mechanics\nA,good\n", "row 2, column Mechanics: "),
        ("Name,Player\nA,\nbo,\n", "row 3, column Name: another has that name"),
        ("Name,HP\n,3\n", "row 2, column Name: it is missing"),
        ("Name,Who,Task,Time\nA,Zed,other,1h\n", 'row 2, column Who: there is no character "Zed"'),
        ("Name,Price\nA,1\n", "fit items or stock"),
        ("Name,HP,Price,Value\nA,1,2,3\n", "columns C and D both give the value"),
        ("Name,HP,Price\nA,1,4,000\n", "row 2: it has more cells than the header"),
        ('Name,HP\n"A,1\nB,2\n', "row 2: a cell is too long, or a quote"),
        ("Name,HP\nA,1\nTotal,1\n", "row 3, column Name: it looks like a row of totals"),
        ("A,1\n", "no header row"),
        ("Name,HP\n", "no rows"),
        pytest.param("Name,HP\n" + "A,1\n" * 5001, "The most is 5,000 rows", id="long"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_place(add, text, cause):
    assert cause in refusal(add, text)


def test_problems_past_twenty_are_counted(add):
    lines = refusal(add, "Name,HP\n" + "".join(f"A{n},x\n" for n in range(25))).splitlines()
    assert (len(lines), lines[-1]) == (21, "and 5 more problems.")


@pytest.mark.parametrize("count", [20, 21, 101])
def test_the_command_gives_the_number_of_all_the_problems(stored, tracker, tmp_path, count):
    stored()
    (path := tmp_path / "a.csv").write_text(
        "Name,HP\n" + "".join(f"A{n},x\n" for n in range(count))
    )
    assert tracker(f"import --add {path}").err.startswith(f"tracker: {count} problems:\n")


def test_the_command_asks_for_what_it_needs(stored, tracker, tmp_path):
    stored(CAMPAIGN)
    (path := tmp_path / "a.csv").write_text("Name,Price\nFuel,3\n")
    assert "--add" in tracker(f"import {path}").err
    assert "--table" in tracker(f"import {path} --add").err
    assert (
        tracker(f"import {path} --add --table stock").out == "Imported 1 stock line from a.csv.\n"
    )


@pytest.mark.parametrize("table", ["characters", "stock"])
def test_an_exported_sheet_reads_back(table):
    skills = {
        "mechanics": {"rating": 60, "xp": 2, "specialities": {"engines": 65}},
        "engineering": {"bonus": -1, "ranks": 2},
        "juggling": {"bonus": 3},
    }
    characters = [
        {"name": "=Ada", "tools": ["saw, big", "kit"], "skills": skills, "note": "- a\nb"},
        {"name": "'=Bo", "education": -2, "retired": True, "secret": True, "tools": ["none"]},
    ]
    stock = [{"name": "+1 arrows", "count": 1500, "price": 0, "gm_note": "-"}]
    old = read_document({"characters": characters, "stock": stock}).campaign
    game, write = read_document({}), spreadsheet.OF_RECORDS[table]
    assert csv_import.add_sheet(game, write(old), "a.csv").left_out == ()
    pairs = zip(getattr(old, table).values(), getattr(game.campaign, table).values(), strict=True)
    for before, after in pairs:
        assert vars(before) | {"id": 0} == vars(after) | {"id": 0}


def test_any_bytes_give_a_result_or_a_refusal(tmp_path):
    rng, path, added = random.Random(14), tmp_path / "a.csv", 0
    rows = "name,skill,kind,focus,value\nA,mechanics,rating,,50\nA,mechanics,specific,x,2\n"
    pieces = [*",;\t\n\r\"'=-#\0\x1b²٣İß", "9" * 40, "1d6", " cr", "none", "Name", "skill", "Away"]
    pieces = [b"\xff\xfe", b"\x81", b"", *(each.encode() for each in pieces)]
    for _ in range(cases := int(os.environ.get("FUZZ_CASES", 300))):
        data = bytearray(rng.choice([ITEMS, CREW, STOCK, JOBS, rows]).encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice([0, 0, 1, 5])] = rng.choice(pieces)
        path.write_bytes(data)
        game = read_document({"characters": [{"name": "Cy"}, {"name": "Vane, Jr."}]})
        table = rng.choice(["", "", "", *csv_import.TABLES])
        with suppress(Refusal):
            added += bool(csv_import.add_sheet(game, csv_import.load(path), "a.csv", table).counts)
    assert 0 < added < cases
