"""Starting the screens: the start screen, upgrades, and what is imported."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.ui.driver import drive
from tracker.actions import campaigns
from tracker.actions.opened import OpenCampaign
from tracker.engine.errors import Refusal
from tracker.ui import app


async def test_from_nothing_to_a_first_job(saves):
    async with drive(None, saves) as gm:
        await gm.keys("nFar Reach{tab}500{enter}")
        assert "n adds a character" in gm.screen
        await gm.keys("nFay{tab}{tab}45{enter}Tune up{tab}{tab}{tab}{tab}2h{enter}")
        assert "Mechanics 45" in gm.line_with("Tune up")
        assert campaigns.campaigns(saves) == ["Far Reach"] and gm.stored.credits == 500


async def test_the_start_screen_opens_the_example_and_then_lists_it(saves, outpost):
    async with drive(None, saves) as gm:
        await gm.keys("{down}{down}{enter}")
        assert gm.lines[0].startswith(" Kestrel")
        await gm.keys(":switch{enter}{down}{enter}")
        assert gm.lines[0].startswith(" Outpost")


async def test_the_start_screen_imports_a_file_or_says_why_not(saves, tmp_path):
    (file := tmp_path / "crew.toml").write_text('[[characters]]\nname = "Fay"\nshfit = "9-17"')
    async with drive(None, saves) as gm:
        await gm.keys(f"{{up}}{{down}}{{down}}{{down}}{{enter}}{file}{{enter}}")
        assert '"shfit"' in gm.screen and campaigns.campaigns(saves) == []
        file.write_text('[[characters]]\nname = "Fay"')
        await gm.keys("{enter}")
        assert [each.name for each in gm.stored.crew()] == ["Fay"]


@pytest.fixture
def format_1(saves):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1", saves / "Old")


async def test_a_slow_upgrade_shows_progress_and_then_the_queue(saves, format_1, monkeypatch):
    monkeypatch.setattr("tracker.ui.app.SHOW_PROGRESS_AFTER_SECONDS", 0.05)
    gate, upgrade = threading.Event(), OpenCampaign.upgrade
    monkeypatch.setattr(OpenCampaign, "upgrade", lambda self: gate.wait(20) and upgrade(self))
    async with drive(None, saves) as gm:
        await gm.pilot.press("enter")
        assert "Working" in gm.screen
        gate.set()
        await gm.until("1 Queue")
        assert gm.stored.crew()


async def test_a_refused_upgrade_is_explained(saves, format_1, monkeypatch):
    def refuse(_):
        raise Refusal("it can't be upgraded.")

    monkeypatch.setattr("tracker.actions.opened.upgrade_campaign", refuse)
    async with drive(None, saves) as gm:
        await gm.keys("{enter}")
        assert "! It can't be upgraded." in gm.screen and "New campaign" in gm.screen
    with pytest.raises(Refusal, match="upgraded"):
        app.run(saves, OpenCampaign(format_1))


def test_start_up_imports_no_form_and_no_pane_but_the_queue():
    code = "import sys, tracker.ui.app, tracker.ui.panes.queue; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    lazy = ("tracker.ui.forms.", "tracker.ui.dialogs.", "tracker.ui.panes.")
    assert {name for name in loaded if name.startswith(lazy)} == {
        "tracker.ui.panes.job_detail",
        "tracker.ui.panes.job_list",
        "tracker.ui.panes.notice_list",
        "tracker.ui.panes.pane",
        "tracker.ui.panes.queue",
    }
