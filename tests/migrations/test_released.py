"""Campaigns, exports and boards as versions 0.3.0 and 0.4.0 stored them.

Each `released.json` holds what that version made of them, which every later version must repeat.
"""

import json
import tomllib
from contextlib import suppress

import pytest

from tests.invariants import assert_can_be_shown, assert_sound
from tests.migrations.released import (
    ADDED_LATER,
    FIXTURES,
    SOURCES,
    after_three_days,
    open_copy,
    text_of,
    unused,
)
from tracker.actions import backups, campaigns, history
from tracker.actions.board import read as read_board
from tracker.engine.document.sections import FORMAT
from tracker.engine.errors import Refusal
from tracker.engine.secrecy import is_secret_stock

FORMAT_4 = ("format-4", "format-4-secret-adventure")
every_fixture = pytest.mark.parametrize("fixture", ("format-3", *FORMAT_4))
every_source = pytest.mark.parametrize("source", SOURCES)


def as_released(fixture):
    return tomllib.loads(text_of(fixture, "export.toml")) | {"format": FORMAT}


@every_source
def test_the_format_4_fixtures_use_every_key_and_kind(source, tmp_path):
    first, second = (open_copy(each, source, tmp_path / each) for each in FORMAT_4)
    in_neither = unused(history.whole(first).campaign, history.log(first))
    in_neither &= unused(history.whole(second).campaign, history.log(second))
    assert in_neither == ADDED_LATER


@every_fixture
@every_source
def test_it_opens_whole_and_exports_the_same(fixture, source, tmp_path):
    opened = open_copy(fixture, source, tmp_path)
    assert tomllib.loads(campaigns.export(opened)) == as_released(fixture)
    campaign, log = history.whole(opened).campaign, history.log(opened)
    assert_sound(campaign, log)
    assert_can_be_shown(campaign, log)


@every_fixture
@every_source
def test_it_keeps_its_secrets_and_rolls_the_same_dice(fixture, source, tmp_path):
    opened = open_copy(fixture, source, tmp_path)
    released = json.loads(text_of(fixture, "released.json"))
    campaign = opened.view().campaign
    secret = [each.name for each in campaign.stock.values() if is_secret_stock(campaign, each)]
    assert secret == released["secret_stock"]
    assert after_three_days(opened) == released["after_3_days"]
    assert_sound(history.whole(opened).campaign, history.log(opened))


@every_fixture
def test_it_can_be_undone_to_its_start_and_redone(fixture, tmp_path, saves):
    opened = open_copy(fixture, "campaign.db", tmp_path)
    stored = campaigns.export(opened)
    assert "drinks" in history.redo(opened).summary

    undone = 0
    with suppress(Refusal):
        while True:
            assert_sound(history.whole(opened).campaign, history.log(opened))
            history.undo(opened)
            undone += 1
    assert undone == json.loads(text_of(fixture, "released.json"))["steps"]
    start = tomllib.loads(campaigns.export(opened))
    # Undo opens the answered requests again, and removes none.
    assert len(start.pop("requests", [])) == (0 if "adventure" in fixture else 3)
    fresh = campaigns.import_file(saves, FIXTURES / fixture / "start.toml")
    assert start == tomllib.loads(campaigns.export(fresh))

    for _ in range(undone - 1):
        history.redo(opened)
    assert campaigns.export(opened) == stored


@every_fixture
def test_it_can_be_restored_as_a_backup_with_its_undo_history(fixture, stored):
    opened = stored("")
    backups.restore(opened, str(FIXTURES / fixture / "campaign.db"))
    assert tomllib.loads(campaigns.export(opened)) == as_released(fixture)
    assert "drinks" in history.redo(opened).summary


@every_fixture
def test_its_board_reads_and_holds_no_secret(fixture):
    assert "Ada" in [each.name for each in read_board(FIXTURES / fixture).characters]
    assert "poison" not in text_of(fixture, "board.json")
