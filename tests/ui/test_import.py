"""The import form, and the preview of a sheet or of pasted cells."""

import pytest

from tests.files.workbooks import with_sheets, workbook
from tests.ui.driver import drive
from tests.ui.pictures import SHIP
from tracker.actions import edits
from tracker.actions.opened import OpenCampaign

PUMP = 'items = [{ name = "Pump", hp = 50, value = 1200 }]'


@pytest.mark.parametrize("marked", [True, False])
async def test_a_ships_eight_systems_reach_the_workshop_in_one_key(stored, marked):
    async with drive(stored("")) as gm:
        await gm.keys("4")
        assert "paste a spreadsheet's cells" in gm.screen
        if marked:
            await gm.paste(SHIP)
        else:
            await gm.burst(SHIP.replace("\t", "{tab}").replace("\r", "{enter}"))
        labels = gm.line_with("›Name").strip("│ ").split()
        assert " ".join(labels) == "›Name Max HP HP ✗ left out Value GM note"
        assert "Adds 8 items." in gm.screen and not gm.stored.items
        gm.presses = 0
        await gm.keys("{enter}")
        assert gm.presses <= 5
        assert "35/120" in gm.line_with("Power core  ") and "Airlock" in gm.screen
        core = gm.stored.item("Power core")
        assert (core.value, core.gm_note) == (12000, "Leaks coolant")
        assert len(gm.stored.items) == 8
        await gm.keys("u")
        assert not gm.stored.items


async def test_a_file_opens_the_preview_with_its_encoding(kestrel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.csv").write_text("Name,Qty,Colour\nŁom,40,red\n", encoding="cp1250")
    async with drive(kestrel) as gm:
        await gm.keys(":xlsx{enter}shop.csv{tab}cp1250{enter}")
        assert "Adds 1 stock line." in gm.screen and "Łom: Count 40" in gm.screen
        assert "1 column left out: Colour" in gm.screen and "read as cp1250" in gm.screen
        await gm.keys("{enter}")
        assert "╭─ Łom" in gm.screen
        assert gm.stored.stock_line("Łom").count == 40


async def test_the_preview_says_what_a_workbook_hides(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [["Item", "HP", "Note"], ["Pump", 5, "bugged"], ["Beacon", 2]]
    (tmp_path / "a.xlsx").write_bytes(workbook(rows, hidden_rows=[3], hidden_columns="C"))
    async with drive(stored("")) as gm:
        await gm.keys(":xlsx{enter}a.xlsx{enter}")
        assert 'Hidden in the workbook, and so secret: "Beacon" (row 3).' in gm.screen
        assert "The GM's note takes the hidden column Note." in gm.screen
        # A change to another column must not make the hidden one public.
        await gm.keys("{right}cmax{enter}{enter}")
        pump = gm.stored.item("Pump")
        assert (pump.max_hp, pump.note, pump.gm_note) == (5, "", "bugged")
        assert gm.stored.item("Beacon").secret


async def test_the_preview_opens_on_the_sheet_that_holds_a_table(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheets = {"Read me": [["Ask first"]], "Hold": [["Item", "Qty"], ["Rope", 2]]}
    (tmp_path / "a.xlsx").write_bytes(with_sheets(sheets))
    async with drive(stored("")) as gm:
        await gm.keys(":xlsx{enter}a.xlsx{enter}")
        assert "Hold (2 of 2)" in gm.screen and "Adds 1 stock line." in gm.screen


async def test_cells_with_no_header_are_pasted_in_the_form_and_named(stored):
    async with drive(stored("")) as gm:
        await gm.keys(":hephaistos{enter}")
        await gm.paste("Pump\t35\rFan\t20\r")
        assert "Are these characters, items or stock?" in gm.screen
        await gm.keys("cin{enter}{right}ch{enter}{enter}")
        assert gm.stored.item("Pump").hp == 35


async def test_a_column_becomes_a_skill_a_new_skill_or_ranks(stored):
    async with drive(stored("")) as gm:
        await gm.keys("2")
        await gm.paste("Name\tEng\tR\tJuggling\tNotes\rVex\t+9\t4\t+3\tspy\r")
        await gm.keys("{right}ceng{enter}{right}cranks{enter}{right}cnew{enter}{right}x{enter}")
        vex = gm.stored.character("Vex")
        assert (vex.skills["engineering"].bonus, vex.skills["engineering"].ranks) == (9, 4)
        assert (vex.skills["juggling"].bonus, vex.gm_note) == (3, "")


async def test_the_workshop_asks_on_a_tie_and_chat_still_opens_the_review(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4")
        await gm.paste("Name\tNotes\rRope\tfrayed\r")
        await gm.keys("{enter}")
        assert "What do the rows hold?" in gm.screen
        await gm.keys("s{enter}")
        assert gm.stored.stock_line("Rope").gm_note == "frayed"
        await gm.paste("Bo: repair Water pump 1d\rCy: rest, then study\r")
        assert "Review" in gm.lines[0]


async def test_an_update_is_offered_and_waits_for_a_look_at_a_co_gms_change(stored, monkeypatch):
    monkeypatch.setattr("tracker.ui.app.POLL_SECONDS", 600)
    async with drive(opened := stored(PUMP)) as gm:
        await gm.paste("Item\tHP\rPump\t20\rFan\t5\r")
        assert "1 name exists already. Press u" in gm.screen
        await gm.keys("u")
        assert "50 → 20" in gm.screen
        edits.edit_item(OpenCampaign(opened.folder, "pat"), "Pump", {"hp": "44", "value": "7"}, "")
        await gm.keys("{enter}")
        assert "pat got there first" in gm.screen and "44 → 20" in gm.screen
        await gm.keys("{enter}")
        assert (gm.stored.item("Pump").hp, gm.stored.item("Pump").value) == (20, 7)


async def test_a_problem_has_its_row_and_column_and_text_stays_text(stored):
    async with drive(stored("")) as gm:
        await gm.paste("Item\tHP\r[b]Pump[/b]\t20\rFan\x1b[2J\tlots\r")
        assert "[b]Pump[/b]" in gm.screen and "\x1b" not in gm.screen
        assert "Row 3, column HP" in gm.screen and "!3" in gm.screen
        await gm.keys("{enter}")
        assert not gm.stored.items


async def test_one_key_picks_the_sheet_and_one_the_table(stored):
    tables = "|Item|HP|\r|-|-|\r|Pump|5|\r\r|Item|Qty|\r|-|-|\r|Rope|3|\r"
    async with drive(stored("")) as gm:
        await gm.paste(tables)
        await gm.keys("s")
        assert "(2 of 2)" in gm.screen and "Table: stock" in gm.screen
        await gm.keys("t")
        assert "Table: stock" not in gm.screen
        await gm.keys("ttt{enter}")
        assert gm.stored.names("stock") == ["Rope"] and not gm.stored.items


async def test_a_wide_sheet_scrolls_and_a_long_one_is_refused(stored):
    header = "\t".join(["Item", "HP", *(f"Extra {n}" for n in range(28))])
    async with drive(stored("")) as gm:
        await gm.paste("\r".join([header, *(f"Part {n}\t5" + "\tx" * 28 for n in range(60))]))
        await gm.keys("{end}")
        assert "61  Part 59" in gm.screen and "28 columns left out" in gm.screen
        await gm.keys("{right}" * 40)
        assert "Column AD" in gm.screen and "Extra 27" in gm.screen
        await gm.keys("{escape}")
        await gm.paste("Item\tHP\r" + "Part\t5\r" * 6000)
        assert "The paste was not read: it is too large" in gm.screen


async def test_an_updated_purse_shows_its_before_and_after(stored):
    async with drive(stored('characters = [{ name = "Vex", credits = 120 }]')) as gm:
        await gm.paste("Character\tCredits\rVex\t90\r")
        await gm.keys("u")
        assert "Vex: Credits 120 → 90" in gm.screen


async def test_imported_stock_gets_the_cursor_in_a_workshop_that_was_open(stored):
    async with drive(stored(PUMP)) as gm:
        await gm.keys("4")
        await gm.paste("Item\tQty\rRope\t3\r")
        await gm.keys("{enter}")
        assert "╭─ Rope" in gm.screen


async def test_one_key_makes_a_column_of_numbers_a_skill(stored):
    async with drive(stored("")) as gm:
        await gm.keys("2")
        await gm.paste("Name\tKnots\tAge\tPiloting\nUna\t55\t30\t40\n")
        assert "press + on Knots or Age" in gm.screen
        await gm.keys("+")
        assert "can be made a skill" in gm.screen
        await gm.keys("{right}+{enter}")
        assert set(gm.stored.character("Una").skills) == {"knots", "piloting"}


async def test_the_preview_asks_once_how_often_wages_are_paid(stored):
    async with drive(stored("")) as gm:
        await gm.keys("2")
        await gm.paste("Name\tWage\nUna\t600\nRex\t400\n")
        assert "How often are the wages paid?" in gm.screen
        await gm.keys("{enter}m")
        assert "Una 600 cr every month" in gm.screen and not gm.stored.schedule
        await gm.keys("ww{enter}")
        assert [entry.every.seconds for entry in gm.stored.schedule] == [7 * 86400] * 2


async def test_the_preview_says_that_a_system_at_0_hp_is_destroyed(stored):
    async with drive(stored("")) as gm:
        await gm.keys("4")
        await gm.paste("System\tHP\nPump\t0/10\nFan\t1/10\n")
        assert "Pump is destroyed and can't be repaired" in gm.screen
