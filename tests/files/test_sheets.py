import json
import os
import random
from contextlib import suppress

import pytest

from tracker.actions import imports
from tracker.engine.document.reading import read_document
from tracker.engine.errors import Refusal
from tracker.files import spreadsheet
from tracker.files.sheets import sources
from tracker.files.sheets.columns import Choices
from tracker.files.sheets.headers import TABLES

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

    def run(data, table="", *, dry_run=False, **choices):
        (path := tmp_path / "sheet.csv").write_bytes(data.encode() if type(data) is str else data)
        return imports.add(
            opened, imports.load(path), Choices(table=table, **choices), dry_run=dry_run
        )

    return run


def refusal(add, *args, **choices):
    with pytest.raises(Refusal) as refused:
        add(*args, **choices)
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
        "# Ship\n\nSystem | HP | Value (cr) | Hidden\n--|--|--|--\n**Aft** | | |\n"
        "[[r\\|Réacteur]] | 35/120 | Cr4,000 | ✓\n*Winch* | 80 | 5.0E+02 |\n",
        "System,HP,,Value,Secret\n,Current,Max\nRéacteur,35,120,4000,x\nWinch,80,,500\n",
        ",Hit points\nSystem,Current,Max,Value,Secret\nRéacteur,35,120,4000,x\nWinch,80,,500\n",
        ITEMS.replace("\nWinch", "\nSubtotal,35\nCARGO DECK\nAft:\nWinch") + "Total value:,,,4500",
        "NAME;hp;max_hp;Value;Secret?;A, b\nRéacteur;35;120;4.000,00;Y\nWinch; 80 ;-;500;\n",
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


def test_with_no_tools_column_only_new_characters_get_the_usual_kits(add):
    text = "Name,Mechanics,Engineering\nIvo,40,+2\nUna,,+1\nBo,30,\n"
    report = add(text, update=True)
    tools = [report.view.campaign.character(name).tools for name in ("Ivo", "Una", "Bo")]
    assert tools == [("toolkit", "engineering kit"), ("engineering kit",), ()]
    assert "usual kits" in report.value.notes[0]


def test_an_empty_tools_cell_and_a_campaign_file_give_no_kit(add, stored, tmp_path):
    assert add(CREW).view.campaign.character("Osk").tools == ()
    (path := tmp_path / "crew.toml").write_text(
        'characters = [{ name = "Una", skills.engineering.bonus = 1 }]'
    )
    report = imports.add(stored("", "Other"), imports.load(path), Choices())
    assert report.view.campaign.character("Una").tools == ()


def test_each_pasted_cell_is_quoted_or_not_by_itself(add):
    text = (
        'Name\tHP\tNotes\r"Old" Bess\t5\t"says ""no""\r""twice"""\r'
        '"Lucky\t6\t"a" or "b"\rPipe, 6" wide\t7\t\r'
    )
    assert [(i.name, i.hp, i.gm_note) for i in add(text).view.campaign.items.values()] == [
        ('"Old" Bess', 5, 'says "no"\n"twice"'),
        ('"Lucky', 6, '"a" or "b"'),
        ('Pipe, 6" wide', 7, ""),
    ]


@pytest.mark.parametrize(
    "between",
    [
        "|---|---|---|",
        "| --- | | |",
        "| ==== | :-: | — |",
        "<!-- | Tent | 1 | sold | -->",
        "<!--\n| Tent | 1 | sold |\n\n| Pot | 1 | |\n-->",
        "<!-- ask Sam -->",
    ],
)
def test_dividers_and_comments_are_no_rows(add, between):
    text = f"|Item|Qty|Note|\n|-|-|-|\n|Oil|2|dark <!-- a | b -->|\n{between}\n|Saw|1|\n"
    report = add(text)
    stock = report.view.campaign.stock.values()
    assert [(s.name, s.count, s.note) for s in stock] == [("Oil", 2, "dark"), ("Saw", 1, "")]
    assert report.value.notes == ()


def test_a_row_after_a_comment_keeps_its_number(add):
    assert "row 6, column Qty" in refusal(add, "|Item|Qty|\n|-|-|\n<!--\n|Oil|2|\n-->\n|Saw|x|\n")


@pytest.mark.parametrize("heading", ["**Tools**", "__Tools__", "Tools:", "-- Tools --"])
def test_a_heading_may_have_a_note_beside_it(add, heading):
    report = add(
        f"|Item|Qty|Notes|\n|-|-|-|\n|{heading}||aft|\n|**Saw**|1|\n|Oil|2|\n|GPS UNIT||old|"
    )
    assert report.view.campaign.names("stock") == ["Saw", "Oil", "GPS UNIT"]
    assert report.value.notes[0].startswith("Left out as a heading or a total:")
    assert report.value.notes[0].endswith("(row 3).")


@pytest.mark.parametrize(
    ("row", "name", "count"),
    [
        ("Torch (12),", "Torch", 12),
        ("Torch (x4),-", "Torch", 4),
        ("4x Iron spike,", "Iron spike", 4),
        ("4 × Iron spike,", "Iron spike", 4),
        ("Iron spike x4,", "Iron spike", 4),
        ("Battery (20),3", "Battery (20)", 3),
        ("Rope (50 ft),", "Rope (50 ft)", 0),
        ("2 x 4 plank,", "2 x 4 plank", 0),
        ("Plank 2 x 4,", "Plank 2 x 4", 0),
    ],
)
def test_an_empty_count_is_taken_from_the_name(add, row, name, count):
    report = add(f"Item,Qty\n{row}\n")
    assert [(s.name, s.count) for s in report.view.campaign.stock.values()] == [(name, count)]
    was_split = not row.startswith(f"{name},")
    assert any("count from the name" in note for note in report.value.notes) == was_split


def test_a_count_in_a_name_updates_and_adds_up_but_spares_a_listed_name(add):
    add("Item,Qty\nTorch,1\nBattery (20),3\n")
    text = "Item,Qty,Price\nTorch (5),,\n2x Torch,,\nBattery (20),,60\n"
    stock = add(text, update=True).view.campaign.stock.values()
    assert [(s.name, s.count) for s in stock] == [("Torch", 7), ("Battery (20)", 3)]


@pytest.mark.parametrize("header", ["ItemName,MaxHP", "item_name,max_hp", "ITEMNAME,maxHp"])
def test_a_header_may_lack_its_spaces(add, header):
    assert add(f"{header}\nHull,70\n").view.campaign.item("Hull").max_hp == 70


def test_who_names_characters_unless_another_column_has_the_names(add):
    assert add("Who,GP\nIvo,75\n").view.campaign.character("Ivo").credits == 75
    assert add("Who,Item,Qty,GP\nIvo,Saw,1,5\n").value.added == {"stock line": 1}


@pytest.mark.parametrize("cell", ["$-", " $ -   ", "- €", "£\xa0–"])
def test_an_accounting_dash_is_0(add, cell):
    assert add(f"Item\tQty\tPrice\nSaw\t1\t{cell}\n").view.campaign.stock_line("Saw").price == 0


def test_a_header_can_bring_in_a_new_skill(add):
    campaign = add("Character,Medicine skill,Skill: Piloting\nZed,55,+6\n").view.campaign
    skills = campaign.character("Zed").skills
    assert (skills["medicine"].rating, skills["piloting"].bonus) == (55, 6)


def test_a_job_may_come_after_a_later_row_whose_name_holds_a_comma(add):
    test, fix = add(JOBS).view.campaign.jobs.values()
    assert (test.order.after, list(test.order.makes.values())) == ((fix.number,), [1500])


def test_a_preview_saves_nothing(add):
    assert add(STOCK, dry_run=True).value.added == {"stock line": 1}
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
        ("Item,Qty\nRope,2\nRope,\n", "row 3, column Qty: row 2 has the same name"),
        ("Item,Qty,Price\nRope,2,5\nRope,1,6\n", "row 3, column Price: row 2 has the same name"),
        ("Item;Qty\nRope;2,500\n", "could mean 2500 or 2.5"),
        ('Item,Qty\nRope,"0,125"\n', "is not a whole number"),
        ("Name,HP\nA,50%\n", '"50%" is not a whole number'),
        ("Name,HP,Max HP\nA,n/a,9\n", '"n/a" is not a whole number'),
        ("Name,HP\nA,#REF!\n", "shows the error #REF!"),
        ("Name,Engineering\nA,55%\n", "is a percentage"),
        ("Name,Player,Level,HP\nA,Sam,3,20\n", "fit characters or items"),
        ('{"months": []}', "the only JSON that is imported"),
        ('["Rope"]', "the only JSON that is imported"),
        ('{"type": "char', "cut short"),
        ("\x1b[32m|Item|Qty|\n|-|-|\n|Oil|2|\n", "row 1: it holds a control character"),
        ("A,1\n", "no header row"),
        ("No,Qty,Thing\n1,4,Rope\n2,4,Saw\n", '--column "Thing=name"'),
        ("Who,Task,Time\nBo,other,1h\n", "no header row with a Name column"),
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
    assert imports.add_sheet(game, imports.from_paste(write(old)), Choices()).left_out == ()
    pairs = zip(getattr(old, table).values(), getattr(game.campaign, table).values(), strict=True)
    for before, after in pairs:
        assert vars(before) | {"id": 0} == vars(after) | {"id": 0}


@pytest.mark.parametrize("header", ["HP (%)", "Value (MCr)", "Value (x1000)", "Note (spoilers)"])
def test_brackets_that_change_a_meaning_leave_the_column_out(add, header):
    assert add(f"Name,Max HP,{header}\nHull,120,50\n").value.left_out == (header,)


@pytest.mark.parametrize("header", ["Notes", "Note (GM)", "Description"])
def test_notes_are_for_the_gm(add, header):
    hull = add(f"Name,HP,{header}\nHull,5,Bugged\n").view.campaign.item("Hull")
    assert (hull.note, hull.gm_note) == ("", "Bugged")


def test_columns_of_notes_are_joined_and_row_numbers_are_no_count(add):
    report = add("#,Item,Qty,Description,Notes\n1,Rope,4,Hemp,Frayed\n")
    rope = report.view.campaign.stock_line("Rope")
    assert (rope.count, rope.gm_note, report.value.left_out) == (4, "Hemp\nFrayed", ("#",))


def test_rows_that_are_left_out_or_in_doubt_are_named(add):
    report = add("Item,HP\nAft:\nTotal recall chip,5\nEMP\nTotal,5\n")
    assert [i.name for i in report.view.campaign.items.values()] == ["Total recall chip", "EMP"]
    assert report.value.notes == (
        'Left out as a heading or a total: "Aft:" (row 2) and "Total" (row 5).',
        'Only one cell is filled in "EMP" (row 4). End a heading with a colon.',
    )


def test_cells_with_no_header_are_named_by_letter(add):
    report = add("Hull\t35\nWinch\t7\n", columns={"A": "name", "B": "hp"})
    assert [(i.name, i.hp) for i in report.view.campaign.items.values()] == [
        ("Hull", 35),
        ("Winch", 7),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_late_in_a_long_file_is_decoded(encoding):
    text = "Name,Notes\n" + f"A,{'word ' * 100}\n" * 1000 + "Zoë,\n"
    assert sources.from_bytes(text.encode(encoding), "a.csv").sheet().rows[1002][0] == "Zoë"


def test_an_update_keeps_what_the_sheet_does_not_give(add):
    add(ITEMS)
    item = add("Name,HP,Secret\nRÉACTEUR,60,\n", update=True).view.campaign.item("Réacteur")
    assert (item.name, item.hp, item.max_hp, item.value, item.secret) == (
        "Réacteur",
        60,
        120,
        4000,
        True,
    )


def test_an_update_refuses_one_name_twice(add):
    add(ITEMS)
    assert "row 2 or 3, column Name" in refusal(add, "Name,HP\nWinch,5\nwinch,6\n", update=True)


def test_an_update_past_the_self_taught_cap_makes_a_character_trained(add):
    add("Name,Mechanics\nMara,45\n")
    mara = add("Name,Mechanics\nMara,55\n", update=True).view.campaign.character("Mara")
    assert (mara.skills["mechanics"].rating, mara.skills["mechanics"].trained) == (55, True)


def test_an_update_tells_the_players_of_no_secret_and_no_correction(stored, tracker, tmp_path):
    stored(
        """characters = [{ name = "Mole", secret = true }, { name = "Bo" }]
        items = [{ name = "Bomb", secret = true }, { name = "Hull" }]
        stock = [{ name = "Spice", secret = true }, { name = "Fuel" }]"""
    )
    for text in (
        "Name,Credits,Mechanics,Notes\nMole,5,40,\nBo,7,41,Traitor\n",
        "Name,HP,Notes\nBomb,5,\nHull,7,Traitor\n",
        "Name,Qty,Notes\nSpice,5,\nFuel,7,Traitor\n",
    ):
        (path := tmp_path / "plot.csv").write_text(text)
        assert tracker(f"import {path} --add --update").status == 0
    (folder := tmp_path / "players").mkdir()
    assert tracker(f"publish {folder}").status == 0
    told = "".join(each.read_text() for each in folder.rglob("*") if each.is_file())
    assert "Hull" in told
    assert [
        w
        for w in ("Mole", "Bomb", "Spice", "Traitor", "plot", "corrected", "correction")
        if w in told
    ] == []


def builder(name="Tace"):
    skills = [
        ("Engineering", None, 5),
        ("Medicine", None, 1),
        ("Profession", "Cook", 2),
        ("Bluff", None, 0),
    ]
    return json.dumps(
        {
            "type": "character",
            "name": name,
            "credits": 830,
            "skills": [{"skill": s, "name": n, "total": 12, "ranks": r} for s, n, r in skills],
            "inventory": [{"name": "Tool Kit (Engineering Kit)", "quantity": 1}],
        }
    )


def test_a_hephaistos_export_updates_a_character_and_keeps_ratings_and_tools(add):
    add("Name,Medicine skill,Tools\nMara,60,saw\n")
    report = add(f"```json\n{builder('Mara')}\n```", update=True)
    mara = report.view.campaign.character("Mara")
    assert (mara.credits, mara.tools) == (830, ("saw", "engineering kit"))
    assert set(mara.skills) == {"medicine", "engineering", "profession_cook"}
    assert (mara.skills["medicine"].rating, mara.skills["engineering"].ranks) == (60, 5)
    assert report.value.left_out == ("Medicine skill", "Medicine ranks")


def test_any_bytes_give_a_result_or_a_refusal():
    rng, added = random.Random(14), 0
    table_text = "| Item | Qty |\n|--|--|\n| **Aft** | |\n| Rope | 2 |\n"
    rows = "name,skill,kind,focus,value\nA,mechanics,rating,,50\nA,mechanics,specific,x,2\n"
    pieces = [
        *",;\t\n\r\"'=-#|/%(\0\x1b²٣İß",
        "9" * 40,
        "1d6",
        " cr",
        "none",
        "Name",
        "skill",
        "Away",
    ]
    pieces = [b"\xff\xfe", b"\x81", b"", *(each.encode() for each in pieces)]
    for _ in range(cases := int(os.environ.get("FUZZ_CASES", 300))):
        data = bytearray(
            rng.choice([ITEMS, CREW, STOCK, JOBS, rows, table_text, builder()]).encode()
        )
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice([0, 0, 1, 5])] = rng.choice(pieces)
        game = read_document({"characters": [{"name": "Cy"}, {"name": "Vane, Jr."}]})
        table = rng.choice(["", "", "", *TABLES])
        with suppress(Refusal):
            source = sources.from_bytes(bytes(data), "a.csv")
            choices = Choices(table=table, update=rng.random() < 0.3)
            added += bool(imports.add_sheet(game, source, choices).added)
    assert 0 < added < cases
