"""What a workbook hides stays out of the players' sight."""

import openpyxl
import pytest

from tests.files.workbooks import bytes_of, with_sheets, with_xml, workbook
from tracker.actions import imports
from tracker.engine.document.reading import read_document
from tracker.engine.errors import Refusal
from tracker.files.sheets import sources
from tracker.files.sheets.columns import Choices

SHIP = [["Item", "HP", "Secret"], ["Pump", 5, "no"], ["Beacon", 2, "no"], ["Fan", 3]]


def imported(data, document=None, **choices):
    game = read_document(document or {})
    result = imports.add_sheet(game, sources.from_bytes(data, "a.xlsx"), Choices(**choices))
    return game.campaign, result.notes


def collapsed():
    book = openpyxl.Workbook()
    for row in SHIP:
        book.active.append(row)
    book.active.row_dimensions.group(3, 3, hidden=True)
    return bytes_of(book)


WAYS_TO_HIDE = {
    "by hand": workbook(SHIP, hidden_rows=[3]),
    "collapsed": collapsed(),
    "as a word": with_xml(workbook(SHIP), b'<row r="3"', b'<row hidden="true" r="3"'),
    "unnumbered": with_xml(workbook(SHIP), b'<row r="3"', b'<row hidden="1"'),
    "no height": with_xml(workbook(SHIP), b'<row r="3"', b'<row r="3" ht="0" customHeight="1"'),
}


@pytest.mark.parametrize("way", WAYS_TO_HIDE)
def test_a_new_record_from_a_hidden_row_is_secret(way):
    campaign, notes = imported(WAYS_TO_HIDE[way])
    assert [each.secret for each in campaign.items.values()] == [False, True, False]
    assert notes == ('Hidden in the workbook, and so secret: "Beacon" (row 3).',)


def test_a_row_that_is_marked_as_shown_is_public():
    data = with_xml(workbook(SHIP), b'<row r="3"', b'<row r="3" hidden="false" ht="15"')
    assert not imported(data)[0].item("Beacon").secret


@pytest.mark.parametrize("hidden", [2, 3])
def test_stock_is_secret_if_any_of_its_rows_is_hidden(hidden):
    rows = [["Item", "Qty", "Secret"], ["Oil", 1, "no"], ["Oil", 2, "no"]]
    oil = imported(workbook(rows, hidden_rows=[hidden]))[0].stock_line("Oil")
    assert (oil.count, oil.secret) == (3, True)


def test_a_hidden_job_is_secret_and_another_of_its_name_is_not():
    rows = [["Name", "Who", "Task", "Time"], *[["Watch", "Cy", "other", "1h"]] * 3]
    campaign, _ = imported(workbook(rows, hidden_rows=[3]), {"characters": [{"name": "Cy"}]})
    assert [job.order.secret for job in campaign.jobs.values()] == [False, True, False]


def test_a_hidden_row_updates_numbers_and_neither_hides_nor_reveals():
    items = [{"name": "Pump", "note": "old"}, {"name": "Beacon", "secret": True}]
    rows = [
        ["Item", "HP", "Note", "Conditions", "Notes", "Secret"],
        ["Pump", 5, "bugged", "tapped", "by Ivo", "no"],
        ["Beacon", 2, "blinks", None, None, "no"],
    ]
    campaign, notes = imported(workbook(rows, hidden_rows=[2, 3]), {"items": items}, update=True)
    assert [(i.hp, i.note, i.conditions, i.gm_note, i.secret) for i in campaign.items.values()] == [
        (5, "old", (), "by Ivo", False),
        (2, "blinks", (), "", True),
    ]
    assert 'public already: "Pump" (row 2)' in notes[1]


def test_a_hidden_row_gives_a_public_character_no_skill():
    rows = [["Name", "Skill", "Value"], ["Cy", "poisons", 70], ["Cy", "mechanics", 40]]
    crew = {"characters": [{"name": "Cy"}]}
    campaign, _ = imported(workbook(rows, hidden_rows=[2]), crew, update=True)
    assert list(campaign.character("Cy").skills) == ["mechanics"]


def test_a_hidden_note_is_the_gms_and_other_hidden_text_is_left_out():
    rows = [
        ["Item", "HP", "Max HP", "Note", "Conditions", "Ship", "Notes"],
        ["Pump", 5, 9, "bugged", "tapped", "Raider", "by Ivo"],
    ]
    # Excel saves neighbouring columns as one range.
    data = with_xml(workbook(rows, hidden_columns="C"), b'max="3"', b'max="6"')
    campaign, notes = imported(data)
    pump = campaign.item("Pump")
    assert (pump.note, pump.conditions, pump.group) == ("", (), "")
    assert (pump.max_hp, pump.gm_note) == (9, "bugged\nby Ivo")
    assert notes == (
        "The GM's note takes the hidden column Note.",
        "Left out the hidden columns Conditions and Ship.",
        "Read the hidden column Max HP, which players may see.",
    )


def test_hidden_skills_tools_and_purses_are_left_out_until_they_are_chosen():
    rows = [["Name", "Player", "Poisons skill", "Tools", "Credits"], ["Ivo", "NPC", 70, "wire", 90]]
    data = workbook(rows, hidden_columns="BCDE")
    ivo = imported(data)[0].character("Ivo")
    assert (ivo.player, ivo.skills, ivo.tools, ivo.credits) == ("NPC", {}, (), 0)
    assert imported(data, columns={"Credits": "credits"})[0].character("Ivo").credits == 90


def test_hidden_names_are_not_taken():
    rows = [["Name", "Item", "HP"], ["Bomb", "Crate", 5]]
    assert imported(workbook(rows, hidden_columns="A"))[0].names("item") == ["Crate"]
    with pytest.raises(Refusal, match="its column Name is hidden"):
        imported(workbook(rows, hidden_columns="AB"))


def test_a_hidden_sheet_is_left_out_and_named():
    data = with_sheets({"Ship": SHIP, "Plot": [["Item", "HP"], ["Bomb", 1]]}, hidden=["Plot"])
    campaign, notes = imported(data)
    assert campaign.names("item") == ["Pump", "Beacon", "Fan"]
    assert notes == ('Left out the hidden sheet "Plot".',)
    with pytest.raises(Refusal, match='its sheet "Plot" is hidden'):
        imported(data, sheet="plot")
