import io
import re
import zipfile
from datetime import time, timedelta

import openpyxl
import pytest

from tests.files.workbooks import with_sheets, with_xml, workbook
from tracker.actions import imports
from tracker.engine.document.reading import read_document
from tracker.engine.errors import Refusal
from tracker.files.sheets import sources
from tracker.files.sheets.columns import Choices


def imported(data, **choices):
    game = read_document({})
    imports.add_sheet(game, sources.from_bytes(data, "a.xlsx"), Choices(**choices))
    return game.campaign


def with_result(result):
    data = workbook([["Name", "HP"], ["Hull", "=5*7"]])
    xml = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    return with_xml(data, re.search(rb"</f><v ?/>|</f><v></v>", xml)[0], b"</f><v>%s</v>" % result)


def test_merged_cells_make_headers_and_headings_and_hold_for_each_row():
    rows = [
        ["System", "HP", None, "Ship", "Secret"],
        [None, "Current", "Max"],
        ["Lower deck"],
        ["Hull", 35, 120.0, "Magpie", True],
        ["Winch", 7, 50],
    ]
    merged = ["A1:A2", "B1:C1", "D1:D2", "E1:E2", "A3:E3", "D4:D5", "E4:E5"]
    items = imported(workbook(rows, merged)).items.values()
    assert [(i.name, i.hp, i.max_hp, i.group, i.secret) for i in items] == [
        ("Hull", 35, 120, "Magpie", True),
        ("Winch", 7, 50, "Magpie", True),
    ]


def test_a_number_that_is_merged_over_two_rows_is_refused():
    with pytest.raises(Refusal, match="row 3, column Qty: it is merged"):
        imported(workbook([["Item", "Qty"], ["Rope", 2], ["Axe"]], ["B2:B3"]))


def test_a_formula_gives_its_saved_result():
    assert imported(with_result(b"35")).item("Hull").hp == 35
    calculated = with_xml(with_result(b"0"), b'fullCalcOnLoad="1"', b"")
    assert imported(calculated).item("Hull").hp == 0


@pytest.mark.parametrize("result", [b"", b"0"])
def test_a_formula_that_was_never_calculated_is_refused(result):
    with pytest.raises(Refusal, match="row 2, column HP: its formula has no saved result"):
        imported(with_result(result))


def test_a_percentage_is_read_as_it_is_shown():
    data = workbook(
        [["Name", "Mechanics"], ["A", 0.55], ["B", 41]], formats={"B2": "0%", "B3": '0"%"'}
    )
    assert [c.skills["mechanics"].rating for c in imported(data).characters.values()] == [55, 41]


def test_of_several_sheets_one_is_picked():
    book = openpyxl.load_workbook(io.BytesIO(workbook([["Name", "HP"], ["Hull", 1]])))
    hold = book.create_sheet("Hold")
    hold.append(["Item", "Qty"])
    hold.append(["Rope", 2])
    book.save(saved := io.BytesIO())
    with pytest.raises(Refusal, match='Pick "Sheet" or "Hold"'):
        imported(saved.getvalue())
    assert imported(saved.getvalue(), sheet="hold").stock_line("Rope").count == 2


def test_the_one_sheet_that_holds_a_table_is_taken():
    read_me = [["How to use this"], ["Notes"], ["Updated", "every Friday"], ["Ask the GM"]]
    data = with_sheets({"Read me": read_me, "Hold": [["Item", "Qty"], ["Rope", 2]]})
    game = read_document({})
    result = imports.add_sheet(game, sources.from_bytes(data, "a.xlsx"), Choices())
    assert game.campaign.stock_line("Rope").count == 2
    assert result.notes == ('Found no table in the sheet "Read me".',)


@pytest.mark.parametrize("line_break", ["_x000D_\n", "_x000D_", "_x000d__x000a_"])
def test_an_escaped_line_break_is_a_line_break(line_break):
    data = workbook([["Name", "HP", "Notes"], ["Hull", 1, f"Port{line_break}side _x0041_"]])
    assert imported(data).item("Hull").gm_note == "Port\nside _x0041_"


@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        (timedelta(days=1, hours=2, minutes=30), "26h30m"),
        (timedelta(minutes=45, seconds=10), "2710 seconds"),
        (time(1, 30), "90m"),
        ("36:00", "36h"),
    ],
)
def test_a_duration_is_hours_and_minutes(cell, typed):
    game = read_document({"characters": [{"name": "Cy"}]})
    rows = [
        ["Name", "Who", "Task", "Time"],
        ["A", "Cy", "other", cell],
        ["B", "Cy", "other", typed],
    ]
    imports.add_sheet(game, sources.from_bytes(workbook(rows), "a.xlsx"), Choices())
    first, second = game.campaign.jobs.values()
    assert first.order.time == second.order.time


def test_a_bold_heading_is_left_out_unless_every_name_is_bold():
    rows = [["Item", "Qty", "Notes"], ["Tools", None, "aft locker"], ["Saw", 2]]
    assert imported(workbook(rows, bold=["A2"])).names("stock") == ["Saw"]
    assert imported(workbook(rows, bold=["A2", "A3"])).names("stock") == ["Tools", "Saw"]


def zip_of(part):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(part, "")
    return data.getvalue()


def strict_workbook():
    return with_xml(
        workbook([["Name", "HP"], ["Hull", 1]]),
        b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
        b"http://purl.oclc.org/ooxml/spreadsheetml/main",
    )


@pytest.mark.parametrize(
    "data",
    [strict_workbook(), zip_of("content.xml"), zip_of("xl/workbook.bin")],
    ids=["strict", "ods", "xlsb"],
)
def test_another_format_is_to_be_saved_as_an_ordinary_workbook(data):
    with pytest.raises(Refusal, match=r"Save it as an ordinary \.xlsx"):
        imported(data)


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Refusal, match="is damaged"):
        imported(workbook([["Name"]])[:-30])
