"""What holds on every screen."""

import threading
from collections import defaultdict

import pytest
from rich.cells import cell_len

from tests.ui.driver import drive
from tracker.actions import campaigns, edits
from tracker.ui.main import MainScreen
from tracker.ui.panes import TABS, pane_class
from tracker.ui.widgets.keys import declared_keys

EVERY_TAB = [str(number) for number in range(1, len(TABS) + 1)]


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
