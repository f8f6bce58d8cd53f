"""What holds on every screen."""

import shutil
import subprocess
import sys
import threading
from collections import defaultdict
from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.support import at
from tests.ui.driver import drive
from tracker.actions import campaigns, edits
from tracker.actions.opened import OpenCampaign
from tracker.engine.errors import Refusal
from tracker.ui import app
from tracker.ui.main import MainScreen
from tracker.ui.panes import TABS, pane_class
from tracker.ui.widgets.keys import declared_keys

EVERY_TAB = [str(number) for number in range(1, len(TABS) + 1)]


def co_gm(opened):
    return OpenCampaign(opened.folder, "sam")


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


@pytest.mark.parametrize("name", ["Ada [/b]", "Drill [red]", "Zoë", "李"])
async def test_names_show_as_typed(stored, name):
    opened = stored(f"""
        characters = [{{ name = "{name}", skills.mechanics.rating = 40 }}]
        items = [{{ name = "{name}" }}]
        jobs = [{{ name = "{name}", who = "{name}", task = "other", item = "{name}", time = "2d" }}]
    """)
    async with drive(opened) as gm:
        await gm.keys("a{enter}{escape}")
        for keys in ("1", "2", "3", "4", "6", "8", "1e", "{escape}{enter}", "{escape}:job #1"):
            await gm.keys(keys)
            assert name in gm.screen
            assert all(cell_len(line) <= 80 for line in gm.lines)


async def test_a_note_keeps_its_line_breaks_through_a_form(stored):
    async with drive(stored('items = [{ name = "Pump", note = "one\\ntwo" }]')) as gm:
        await gm.keys("4e{up}note{tab}{end}!{enter}")
        assert gm.stored.item("Pump").note == "one\ntwo!"


async def test_every_key_on_every_screen_of_an_empty_campaign_is_harmless(stored):
    opened = stored("characters = []")
    before = campaigns.export(opened)
    async with drive(opened) as gm:
        for tab in EVERY_TAB:
            for key in "nexyrtgofvwpiKJzTSC+b/cd?":
                gm.send(f"{tab}{key}{{escape}}")
            await gm.settle()
        assert campaigns.export(opened) == before and gm.app.is_running


def test_a_key_means_the_same_everywhere():
    meanings = defaultdict(set)
    panes = [pane_class(tab) for tab in TABS]
    for owner in (MainScreen, *panes, *(listing for pane in panes for listing in pane.LISTINGS)):
        for binding in declared_keys(owner):
            meanings[binding.key].add(binding.action)
    assert {key: actions for key, actions in meanings.items() if len(actions) > 1} == {}


async def test_help_explains_the_screen_in_front(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("3?")
        assert "Each Rating as a bar" in gm.screen and "Specialise" in gm.screen


async def test_the_palette_finds_things_and_runs_actions(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys(":rover{enter}")
        assert "stalling" in gm.line_with("Conditions")
        await gm.keys(":dee{enter}")
        assert "+5" in gm.line_with("Education")
        await gm.keys(":dockyard{enter}:jobs pause{enter}")
        assert gm.stored.jobs[9].state == "paused"
        await gm.keys(":purse{enter}7{enter}")
        assert gm.stored.credits == 14007
        await gm.keys(":share{enter}")
        assert "A Unix group" in gm.screen


async def test_the_theme_is_remembered(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys(":theme{enter}textual-light{enter}")
    async with drive(kestrel) as gm:
        assert gm.app.theme == "textual-light"


async def test_the_mouse_picks_tabs_rows_keys_and_options(kestrel):
    async with drive(kestrel) as gm:
        await gm.click("Workshop")
        await gm.click("Rover")
        await gm.click("Edit")
        await gm.click("More")
        await gm.click("design   ")
        await gm.click("Save")
        assert gm.stored.item("Rover").kind == "design"


async def test_another_gms_change_appears_without_disturbing_a_form(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("{down}{down}nHalf a na")
        edits.move_job(co_gm(kestrel), 3, 1)
        await gm.until_seen()
        await gm.keys("me")
        assert "Half a name" in gm.screen
        assert "sam: Moved #3" in gm.app.main.message.lines[0].plain
        await gm.keys("{escape}")
        assert "─ #3 Stop the rover" in gm.screen


async def test_two_people_advancing_the_same_clock_advance_it_once(stored):
    opened = stored()
    async with drive(opened) as gm:
        await gm.keys("a")
        edits.advance(co_gm(opened), lambda _: at("day 2 08:00"))
        await gm.until_seen()
        await gm.keys("{enter}")
        assert "sam got there first" in gm.screen and gm.stored.clock == at("day 2 08:00")


async def test_a_form_saved_over_someone_elses_change_says_so(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4e{tab}90")
        edits.edit_item(co_gm(kestrel), "Hull", {"value": "1"})
        await gm.keys("{enter}")
        assert "sam got there first" in gm.screen and gm.stored.item("Hull").hp == 80
        await gm.keys("{enter}")
        assert (gm.stored.item("Hull").hp, gm.stored.item("Hull").value) == (90, 1)


async def test_undoing_someone_elses_step_asks_first(kestrel):
    edits.adjust_purse(co_gm(kestrel), 5, "tip")
    async with drive(kestrel) as gm:
        await gm.keys("u")
        assert "sam's" in gm.screen and gm.stored.credits == 14005
        await gm.keys("u")
        assert gm.stored.credits == 14000


async def test_slow_work_shows_progress_and_then_its_result(kestrel, monkeypatch):
    monkeypatch.setattr("tracker.ui.app.SHOW_PROGRESS_AFTER_SECONDS", 0.05)
    gate = threading.Event()
    async with drive(kestrel) as gm:
        gm.app.attempt(lambda: gate.wait(20) and edits.adjust_purse(kestrel, 1, "late"))
        await gm.pilot.pause()
        assert "Working" in gm.screen
        gate.set()
        await gm.settle()
        assert "14,001 cr" in gm.lines[0]


async def test_one_long_name_does_not_cut_the_palettes_help(stored):
    name = "The primary coolant loop on the port side of deck twelve"
    async with drive(stored(f'items = [{{ name = "{name}" }}]')) as gm:
        await gm.keys(":")
        assert "Answer open decisions, and carry on." in gm.screen
        await gm.keys("coolant")
        assert name in gm.screen


@pytest.mark.parametrize("size", [(40, 12), (5, 3)])
async def test_a_terminal_that_shrinks_and_grows_loses_nothing(kestrel, size):
    async with drive(kestrel) as gm:
        await gm.keys("nHalf a na")
        await gm.pilot.resize_terminal(*size)
        await gm.keys("me{tab}{up}")
        await gm.pilot.resize_terminal(80, 24)
        await gm.settle()
        assert "Half a name" in gm.screen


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


async def test_a_form_never_edits_the_record_that_took_over_its_name(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4e{tab}90")
        edits.edit_item(co_gm(kestrel), "Hull", {"name": "Old hull"})
        edits.add_item(co_gm(kestrel), {"name": "Hull", "hp": "5"})
        await gm.keys("{enter}")
        await gm.keys("{enter}")
        assert (gm.stored.item("Old hull").hp, gm.stored.item("Hull").hp) == (90, 5)
