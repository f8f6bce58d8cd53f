"""A repair assumes its item's time and stock, wherever it is entered."""

import tomllib

import pytest

from tracker.engine.document.reading import read_document
from tracker.engine.document.writing import write_document
from tracker.engine.edits import imports, items, jobs, stock
from tracker.engine.errors import Refusal
from tracker.engine.secrecy import is_secret_stock
from tracker.engine.values.clock import HOUR

CAMPAIGN = """
characters = [
  { name = "Mo", tools = ["toolkit"], skills = { piloting.rating = 9, mechanics.rating = 60 } },
  { name = "Eli", tools = ["engineering kit"], skills.engineering.bonus = 9 },
]
items = [{ name = "Hull", hp = 70, repair_time = "2d", repair_uses = { plates = 6 } }]
stock = [{ name = "tape", count = 1 }, { name = "Plates", count = 8 }]
"""
REPAIR = {"name": "Patch", "who": "Mo", "task": "repair", "item": "Hull"}
ASSUMED = 16 * HOUR, {"Plates": 6}


def start(**more):
    return read_document(tomllib.loads(CAMPAIGN) | more)


def time_and_uses(game):
    (job,) = game.campaign.jobs.values()
    return job.order.time, {game.campaign.name_of(id): n for id, n in job.order.uses.items()}


def exported_and_read(game):
    return read_document(write_document(game.campaign, game.events))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({}, ASSUMED),
        ({"time": "", "uses": ""}, ASSUMED),
        ({"time": "3h"}, (3 * HOUR, {"Plates": 6})),
        ({"uses": "tape"}, (16 * HOUR, {"tape": 1})),
        ({"uses": "none"}, (16 * HOUR, {})),
        ({"who": "Eli"}, (None, {"Plates": 6})),
        ({"who": "Eli", "remove": "stalling"}, (None, {})),
        ({"task": "modify", "time": "1h"}, (HOUR, {})),
    ],
)
def test_a_repair_assumes_what_the_gm_does_not_give(typed, expected):
    by_hand, added = start(), start()
    jobs.add_job(by_hand, REPAIR | typed)
    imports.add_file(added, {"jobs": [REPAIR | typed]}, "a file")
    for game in (by_hand, added, start(jobs=[REPAIR | typed]), exported_and_read(by_hand)):
        assert time_and_uses(game) == expected


def test_the_stock_can_be_renamed_and_is_removed_only_once_no_item_names_it():
    game = start()
    stock.edit_stock(game, "plates", {"name": "Panels"})
    with pytest.raises(Refusal, match="Panels is needed by the Parts needed of Hull"):
        stock.remove_stock(game, "panels")
    again = exported_and_read(game)
    jobs.add_job(again, REPAIR)
    assert time_and_uses(again) == (16 * HOUR, {"Panels": 6})
    items.remove_item(game, "Hull")
    stock.remove_stock(game, "panels")
    assert exported_and_read(game).campaign.names("stock") == ["tape"]


def test_new_stock_is_listed_at_0_and_hidden_while_only_secret_items_name_it():
    game = start()
    campaign = game.campaign
    items.add_item(game, {"name": "Bomb", "repair_uses": "timers=2", "secret": "yes"})
    timers = campaign.stock_line("timers")
    assert timers.count == 0 and is_secret_stock(campaign, timers)
    assert all(event.secret for event in game.events[-2:])
    again = exported_and_read(game).campaign
    assert is_secret_stock(again, again.stock_line("timers"))
    items.edit_item(game, "Hull", {"repair_uses": "timers"})
    assert not is_secret_stock(campaign, timers)
