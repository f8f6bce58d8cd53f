"""A campaign, an export and a board as version 0.3.0 stored them, with every feature in use.

`released.json` holds what that version made of them, which every later version must repeat.
"""

import dataclasses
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
from tracker.engine.errors import Refusal
from tracker.engine.model import JobState, Status, characters, events, items, jobs, schedule
from tracker.engine.model.campaign import Campaign
from tracker.engine.model.events import About, EventKind, Said, Stamp
from tracker.engine.resolution import effects
from tracker.engine.rules.schema import Outcome
from tracker.engine.values import fields
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import DAY
from tracker.engine.values.goods import Goods
from tracker.engine.values.reasons import Reason

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-3"
SOURCES = ("campaign.db", "export.toml")
NEVER_STORED_ALONE = (schedule.Timed, events.Transfer, Goods)
RECORD_CLASSES = {Campaign, Calendar, Outcome, Reason, fields.Change} | {
    each
    for module in (characters, events, items, jobs, schedule)
    for each in vars(module).values()
    if dataclasses.is_dataclass(each) and each not in NEVER_STORED_ALONE
}
NEVER_STORED = {"Outcome.cut_short"}
"""An outcome that is cut short takes no time, so its job ends before anything is saved."""
ADDED_LATER = {
    EventKind.CUT_SHORT,
    EventKind.WISHED,
    "Adventure.secret",
    "Debt.secret",
    "Event.broken",
    "Event.is_deadline",
    "Event.said",
    "Item.repair_time",
    "Item.repair_uses",
    "Job.noted_after_end",
    "ScheduleEntry.is_wage",
    "ScheduleEntry.paid",
    *(f"{each.__name__}.{key}" for each in (Said, Stamp) for key in fields.declared(each)),
}


def text_of(name):
    return (FIXTURE / name).read_text("utf-8")


def open_copy(source, folder):
    if source == "export.toml":
        return campaigns.import_file(folder, FIXTURE / source)
    shutil.copy(FIXTURE / source, folder)
    return OpenCampaign(folder, "gm")


def keys_used(value):
    """The keys that are not at their default, in a record and in all that it holds."""
    if isinstance(value, dict):
        return keys_used(list(value.values()))
    if isinstance(value, list | tuple):
        return {key for each in value for key in keys_used(each)}
    if type(value) not in RECORD_CLASSES:
        return set()
    own = {f"{type(value).__name__}.{key}" for key in fields.write(value)}
    return own | keys_used(vars(value))


def unused(campaign, log):
    """The keys, and the kinds of event, effect and state, that a campaign doesn't have."""
    keys = {f"{each.__name__}.{key}" for each in RECORD_CLASSES for key in fields.declared(each)}
    all_jobs = campaign.jobs.values()
    parts = [part for job in all_jobs for part in (*job.undo.values(), *job.redo.values())]
    return {
        *keys - NEVER_STORED - keys_used([campaign, log]),
        *set(EventKind) - {event.kind for event in log},
        *set(About) - {event.about for event in log},
        *set(JobState) - {job.state for job in all_jobs},
        *set(Status) - {record.status for record in campaign.records()},
        *set(effects.KINDS) - {effect["effect"] for part in parts for effect in part},
    }


@pytest.mark.parametrize("source", SOURCES)
def test_it_uses_every_key_and_kind_of_its_format(source, tmp_path):
    opened = open_copy(source, tmp_path)
    assert unused(history.whole(opened).campaign, history.log(opened)) == ADDED_LATER


@pytest.mark.parametrize("source", SOURCES)
def test_it_opens_whole_and_exports_the_same(source, tmp_path):
    opened = open_copy(source, tmp_path)
    released = tomllib.loads(text_of("export.toml"))
    assert tomllib.loads(campaigns.export(opened)) == released | {"format": 4}

    campaign, log = history.whole(opened).campaign, history.log(opened)
    assert_sound(campaign, log)
    assert_can_be_shown(campaign, log)
    assert campaign.adventure.start < campaign.clock < campaign.adventure.end
    assert campaign.rules.chat.dc == 12
    assert [each.line for each in requests.waiting(opened).requests] == ["Doc studies medicine 2h"]
    answers = [(event.kind, event.request.line) for event in log if event.request]
    assert answers == [("accepted", "yoink 2 spare parts"), ("declined", "Bo builds a cannon")]


def after_three_days(opened):
    report = edits.advance(opened, lambda now: now.clock + 3 * DAY, auto=True)
    campaign = report.view.campaign
    return {
        "rolls": [[event.job, event.roll.die] for event in report.events if event.roll],
        "stock": {each.name: each.count for each in campaign.stock.values()},
        "purses": {each.name: each.credits for each in campaign.characters.values()},
        "credits": campaign.credits,
    }


@pytest.mark.parametrize("source", SOURCES)
def test_it_keeps_its_secrets_and_rolls_the_same_dice(source, tmp_path):
    opened, released = open_copy(source, tmp_path), json.loads(text_of("released.json"))
    campaign = opened.view().campaign
    secret = [each.name for each in campaign.stock.values() if campaign.is_secret_stock(each)]
    assert secret == released["secret_stock"]
    assert after_three_days(opened) == released["after_3_days"]
    assert_sound(history.whole(opened).campaign, history.log(opened))


def test_it_can_be_undone_to_its_start_and_redone(tmp_path, saves):
    opened = open_copy("campaign.db", tmp_path)
    stored = campaigns.export(opened)
    assert "drinks" in history.redo(opened).summary

    undone = 0
    with suppress(Refusal):
        while True:
            assert_sound(history.whole(opened).campaign, history.log(opened))
            history.undo(opened)
            undone += 1
    assert undone == json.loads(text_of("released.json"))["steps"]
    start = tomllib.loads(campaigns.export(opened))
    # Undo opens the answered requests again, and removes none.
    assert len(start.pop("requests")) == 3
    fresh = campaigns.import_file(saves, FIXTURE / "start.toml")
    assert start == tomllib.loads(campaigns.export(fresh))

    for _ in range(undone - 1):
        history.redo(opened)
    assert campaigns.export(opened) == stored


def test_its_board_still_reads():
    board = read_board(FIXTURE)
    assert sorted(each.answer for each in board.answers) == ["accepted", "declined"]
    assert "poison" not in text_of("board.json")
