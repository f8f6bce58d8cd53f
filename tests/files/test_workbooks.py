import io
import re
import zipfile

import openpyxl
import pytest

from tests.files.workbooks import with_xml, workbook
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


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Refusal, match="is damaged"):
        imported(workbook([["Name"]])[:-30])
