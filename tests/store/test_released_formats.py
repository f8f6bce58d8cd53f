"""Every version must open the campaigns and exports in tests/fixtures whole. Never remake them."""

import shutil
import tomllib
from pathlib import Path

import pytest

from tracker.actions import campaigns, clock, reading, undo
from tracker.actions.opened import OpenCampaign
from tracker.engine.document import FORMAT

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=range(1, FORMAT + 1))
def fixture(request, tmp_path):
    return shutil.copytree(FIXTURES / f"format-{request.param}", tmp_path / "copy")


def holds(new, old):
    """Whether all of the old is in the new. A later format may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_stored_campaign_and_its_export_both_open_whole(fixture, saves):
    released = tomllib.loads((fixture / "export.toml").read_text(encoding="utf-8"))
    del released["format"]
    stored = campaigns.export(OpenCampaign(fixture))
    assert holds(tomllib.loads(stored), released)
    assert campaigns.export(campaigns.import_file(saves, fixture / "export.toml")) == stored


def test_its_undo_history_still_works(fixture):
    before = campaigns.export(opened := OpenCampaign(fixture))
    for _ in range(9):
        undo.undo(opened, anyones=True)
    assert [event.text for event in reading.log(opened)] == ["opening balance"]
    for _ in range(9):
        undo.redo(opened)
    assert campaigns.export(opened) == before


def test_it_rolls_the_dice_that_it_was_going_to(fixture):
    """Its last step is an undone advance, which holds the dice of the release."""

    def dice():
        return [(e.at, e.job, e.roll.die) for e in reading.log(opened) if e.roll]

    opened = OpenCampaign(fixture)
    so_far, until = dice(), undo.redo(opened).view.campaign.clock
    recorded = dice()
    undo.undo(opened, anyones=True)
    clock.advance(opened, lambda _: until, auto=True)
    assert dice() == recorded != so_far
