"""A campaign, an export and a board as version 0.2.0 stored them, with every feature in use."""

import json
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from tests.invariants import assert_can_be_shown, assert_sound
from tracker.actions import campaigns, edits, history, requests
from tracker.actions.board import read as read_board
from tracker.actions.opened import OpenCampaign
from tracker.engine.document.reading import read_document
from tracker.engine.document.sections import NAMED, TIMED
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Order
from tracker.engine.secrecy import is_secret_stock
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import DAY
from tracker.migrations.upgrade import upgrade_document

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-2"
RANDOM = FIXTURE.with_name("format-2-random")
"""Random play in that version, with a rewind and five undone steps."""
ADDED_SINCE = {
    "leap_from",
    "aliases",
    "not_players",
    "dice",
    "routine",
    "until",
    "downtime_only",
    "credits",
    "purse",
    "to",
    "public",
    "repair_time",
    "repair_uses",
}
REWRITTEN = {
    "undo",
    "redo",
    "stretch",
    "spent",
    "earned",
    "auto_listed",
    "brought_by",
    "delivered_by",
}
EXPORT = tomllib.loads((FIXTURE / "export.toml").read_text("utf-8"))


@pytest.fixture
def opened(tmp_path):
    shutil.copy(FIXTURE / "campaign.db", tmp_path)
    return OpenCampaign(tmp_path, "gm")


def test_the_fixture_uses_every_key_of_its_format():
    tables = {**NAMED, **TIMED, "jobs": Order, "campaign": Campaign, "calendar": Calendar}
    for name, record in tables.items():
        rows = EXPORT[name] if isinstance(EXPORT[name], list) else [EXPORT[name]]
        used = {key for row in rows for key in row}
        assert set(fields.editable(record)) - used <= ADDED_SINCE, name


def without_what_the_migration_rewrites(tables):
    def kept(row):
        return {key: value for key, value in row.items() if key not in REWRITTEN}

    rewritten = {name: [kept(row) for row in tables[name]] for name in ("jobs", "stock")}
    return tables | rewritten | {"format": None}


@pytest.mark.parametrize("fixture", [FIXTURE, RANDOM])
@pytest.mark.parametrize("source", ["campaign.db", "export.toml"])
def test_it_opens_whole_keeps_its_secrets_and_rolls_the_same_dice(fixture, source, tmp_path, saves):
    if source == "campaign.db":
        opened = OpenCampaign(Path(shutil.copy(fixture / source, tmp_path)).parent)
    else:
        opened = campaigns.import_file(saves, fixture / source)
    old, new = (fixture / "export.toml").read_text("utf-8"), campaigns.export(opened)
    old, new = (without_what_the_migration_rewrites(tomllib.loads(each)) for each in (old, new))
    assert {name: new[name] for name in old} == old
    released = json.loads((fixture / "released.json").read_text("utf-8"))
    stock = opened.view().campaign.stock.values()
    assert [each.name for each in stock if each.secret] == released["secret_stock"]

    report = edits.advance(opened, lambda now: now.clock + 3 * DAY, auto=True)
    rolls = [[event.job, event.roll.die] for event in report.events if event.roll]
    assert rolls == released["rolls_in_3_days"]
    campaign, log = history.whole(opened).campaign, history.log(opened)
    assert {each.name: each.count for each in campaign.stock.values()} == released["stock_then"]
    assert campaign.credits == released["credits_then"]
    assert_sound(campaign, log)
    assert_can_be_shown(campaign, log)


def test_every_step_of_its_history_is_sound_and_can_be_redone(tmp_path):
    opened = OpenCampaign(Path(shutil.copy(RANDOM / "campaign.db", tmp_path)).parent)
    start = campaigns.export(opened)
    for _ in range(5):
        history.redo(opened)
    undone = 0
    with suppress(Refusal):
        while True:
            campaign, log = history.whole(opened).campaign, history.log(opened)
            assert_sound(campaign, log)
            for job in campaign.jobs.values():
                credits = sum(event.credits for event in log if event.job == job.number)
                assert (job.earned - job.spent, job.earned >= 0) == (credits, True)
            for stock in campaign.stock.values():
                lines = history.log(opened, history.LogFilter(stock=(stock.id,)))
                assert lines == [e for e in log if stock.id in (each.id for each in e.stock)]
                assert set(stock.brought_by) <= {each.job for each in lines}
            history.undo(opened, anyones=True)
            undone += 1
    for _ in range(undone - 5):
        history.redo(opened)
    assert undone > 30 and campaigns.export(opened) == start


def test_a_job_that_ended_in_format_2_can_be_taken_back(opened):
    campaign = history.whole(opened).campaign
    paid = next(job for job in campaign.jobs.values() if job.earned > 0 and job.result == "done")
    after = edits.override_result(opened, paid.number, "failed", "misread").view.campaign
    assert after.credits == campaign.credits - paid.earned


def test_loot_that_no_outcome_has_brought_leaves_the_board():
    old = {
        "format": 2,
        "stock": [{"name": "spores", "id": 1}, {"name": "rope", "id": 2}],
        "rules": {"d100": {"tasks": {"strip": {"on": {"fumble": {"stock": {"spores": 1}}}}}}},
    }
    campaign = read_document(upgrade_document(old)).campaign
    assert [is_secret_stock(campaign, each) for each in campaign.stock.values()] == [True, False]


def test_its_open_request_and_its_undo_history_are_kept(opened):
    assert [each.line for each in requests.waiting(opened).requests] == ["Doc medicine Rounds 2h"]
    assert "drinks" in history.redo(opened).summary
    while opened.view().campaign.next_job > 1:
        history.undo(opened)
    campaign = opened.view().campaign
    assert (campaign.credits, campaign.stock_line("spare parts").count) == (9000, 4)


def test_its_board_still_reads():
    board = read_board(FIXTURE)
    assert [each.answer for each in board.answers] == ["declined", "accepted"]
    assert "poison" not in (FIXTURE / "board.json").read_text("utf-8")
