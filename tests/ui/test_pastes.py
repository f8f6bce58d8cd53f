"""Bursts of keys: which are pastes, and where a paste goes."""

import asyncio
from collections import deque

import pytest
from textual import events

from tests.ui.driver import drive
from tracker.ui import pastes
from tracker.ui.main import MainScreen
from tracker.ui.panes import TABS
from tracker.ui.terminal import GroupingParser


@pytest.fixture
def pasted(monkeypatch):
    texts = []
    monkeypatch.setattr(MainScreen, "open_paste", lambda _, text: texts.append(text))
    return texts


def keys_from(sent):
    (read,) = GroupingParser().feed(sent)
    return deque(read.keys)


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        ("Pat: I'll fix the pump\r", "Pat: I'll fix the pump\n"),
        ("Pat: k", "Pat: k"),
        ("Name\tHP\r\nHull\t40\r\n", "Name\tHP\nHull\t40\n"),
        ("Pat\u200e: 👩\u200d🔧 on it\n", "Pat\u200e: 👩\u200d🔧 on it\n"),
        ("ポンプを修理しておきます", "ポンプを修理しておきます"),
        ("Portside-pump", "Portside-pump"),
    ],
)
async def test_a_burst_of_text_is_one_paste(sent, text):
    unread = keys_from(sent)
    assert (await pastes.take_key_or_paste(unread, pastes.is_paste)).text == text
    assert not unread


@pytest.mark.parametrize(
    "sent", ["a1w\r", "$-250\r", "j" * 300, "6jjjjjjjjjjkkk\r", "jj jjj ", "\x1b[B" * 20 + "e"]
)
async def test_a_few_keys_and_held_keys_stay_keys(sent):
    unread = keys_from(sent)
    keys = list(unread)
    assert [await pastes.take_key_or_paste(unread, pastes.is_paste) for _ in keys] == keys


async def test_a_key_acts_while_it_is_still_held():
    unread = keys_from("6jj")
    taken = asyncio.create_task(pastes.take_key_or_paste(unread, pastes.is_paste))
    while not taken.done() and len(unread) < 100:
        repeat = events.Key("j", "j")
        repeat.time = unread[-1].time + 0.01
        unread.append(repeat)
        await asyncio.sleep(0.01)
    assert taken.done() and taken.result().key == "6"


async def test_every_main_screen_takes_a_paste_with_its_tabs_and_newlines(kestrel, pasted):
    async with drive(kestrel) as gm:
        for number, tab in enumerate(TABS, 1):
            await gm.keys(str(number))
            await gm.burst("Pat{tab}fix the pump{enter}Quin{tab}rest")
            gm.app.post_message(events.Paste("Pat\tfix the pump\rQuin\trest"))
            await gm.settle()
            assert gm.app.screen is gm.app.main and gm.app.main.tab == tab
        assert pasted == ["Pat\tfix the pump\nQuin\trest"] * 2 * len(TABS)


async def test_lines_pasted_away_from_the_queue_can_be_queued(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("4")
        await gm.burst("Bo repair Water pump 2d")
        await gm.keys("{enter}")
        assert gm.stored.jobs[10].name == "Repair Water pump"


async def test_a_paste_does_not_leave_the_screen_that_hides_secrets(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("H")
        await gm.burst("Hal: quick job{enter}")
        assert "secrets hidden" in gm.lines[0]


async def test_a_few_keys_in_a_burst_fill_in_the_form_that_they_open(kestrel):
    async with drive(kestrel) as gm:
        before = gm.stored.credits
        await gm.burst("$250{enter}")
        assert gm.stored.credits == before + 250
