"""A campaign, an export and a board as version 0.2.0 stored them, with every feature in use."""

import shutil
import tomllib
from pathlib import Path

import pytest

from tests.invariants import assert_can_be_shown, assert_sound
from tracker.actions import campaigns, edits, history, requests
from tracker.actions.opened import OpenCampaign
from tracker.engine.document.sections import NAMED, TIMED
from tracker.engine.model import Campaign, Order
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import DAY
from tracker.players import board_file

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-2"
EXPORT = tomllib.loads((FIXTURE / "export.toml").read_text("utf-8"))


@pytest.fixture
def opened(tmp_path):
    shutil.copy(FIXTURE / "campaign.db", tmp_path)
    return OpenCampaign(tmp_path, "gm")


@pytest.fixture
def imported(saves):
    return campaigns.import_file(saves, FIXTURE / "export.toml")


def test_the_fixture_uses_every_key():
    tables = {**NAMED, **TIMED, "jobs": Order, "campaign": Campaign, "calendar": Calendar}
    for name, record in tables.items():
        rows = EXPORT[name] if isinstance(EXPORT[name], list) else [EXPORT[name]]
        assert set(fields.editable(record)) <= {key for row in rows for key in row}, name


def test_the_campaign_and_its_export_open_whole_and_go_on_alike(opened, imported):
    futures = []
    for each in (opened, imported):
        assert tomllib.loads(campaigns.export(each)) == EXPORT
        edits.advance(each, lambda now: now.clock + 60 * DAY, auto=True)
        campaign, log = history.whole(each).campaign, history.log(each)
        assert_sound(campaign, log)
        assert_can_be_shown(campaign, log)
        futures.append(tomllib.loads(campaigns.export(each))["jobs"])
    assert futures[0] == futures[1]


def test_its_open_request_and_its_undo_history_are_kept(opened):
    assert [each.line for each in requests.waiting(opened).requests] == ["Doc medicine Rounds 2h"]
    assert "drinks" in history.redo(opened).summary
    while opened.view().campaign.next_job > 1:
        history.undo(opened)
    campaign = opened.view().campaign
    assert (campaign.credits, campaign.stock_named("spare parts").count) == (9000, 4)


def test_its_board_still_reads():
    board = board_file.read(FIXTURE)
    assert [each.answer for each in board.answers] == ["declined", "accepted"]
    assert "poison" not in (FIXTURE / "board.json").read_text("utf-8")
