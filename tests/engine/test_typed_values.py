import pytest

from tracker.engine.document.reading import read_document
from tracker.engine.errors import Refusal
from tracker.engine.lookup import Lookup
from tracker.engine.model import Campaign, Item, Order, ScheduleEntry, Stock
from tracker.engine.values import comma_lists, fields


def read(record, key, text, context=None):
    return fields.declared(record)[key].kind.read(text, context)


@pytest.mark.parametrize("text", ["15,000 cr", "15000 Credits", "15\u202f000", "Cr15,000"])
def test_credits_may_have_their_unit(text):
    keys = {
        Campaign: "credits",
        ScheduleEntry: "credits",
        Item: "value",
        Stock: "price",
        Order: "cost budget value pays",
    }
    assert {read(r, key, text) for r in keys for key in keys[r].split()} == {15000}


def test_dice_may_be_in_credits():
    assert str(read(Order, "pays", "2d6x100 cr")) == "2d6x100"


def test_other_numbers_are_not_in_credits():
    with pytest.raises(Refusal, match="not a whole number"):
        read(Item, "hp", "15 cr")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("kit, SAW,big, file", ["kit", "Saw, big", "file"]),
        ('"Saw", big', ["Saw", "big"]),
        ("saw, bigger", ["saw", "bigger"]),
        ('"new, one", kit', ["new, one", "kit"]),
        ("saw, big=2,fuel=1,500,oil=3", ["Saw, big=2", "fuel=1,500", "oil=3"]),
        ("45,100", ["45", "100"]),
    ],
)
def test_a_comma_splits_a_list_unless_it_is_part_of_a_name_or_a_count(text, parts):
    assert comma_lists.split(text, ["Saw, big"]) == parts


def test_lists_know_the_campaigns_names_and_read_back_as_shown():
    game = read_document(
        {
            "campaign": {"tools": {"saw, big": 1}},
            "characters": [{"name": "Vane, Jr."}, {"name": "Vane"}, {"name": "Jr."}],
            "stock": [{"name": "Nuts, small"}],
        }
    )
    context = Lookup(game).context
    assert read(Order, "helpers", "Vane, Jr., Vane", context) == (1, 2)
    assert read(Order, "uses", "nuts, small=2", context) == {4: 2}
    assert read(Order, "tools", "saw, big, kit", context) == ("saw, big", "kit")
    shown = fields.declared(Order)["helpers"].kind.show((2, 3, 1), context)
    assert read(Order, "helpers", shown, context) == (2, 3, 1)
