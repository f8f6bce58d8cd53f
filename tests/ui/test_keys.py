"""Keys that the user changes in the preferences file."""

import pytest

from tests.test_docs import ROOT, blocks
from tests.ui.driver import drive
from tracker.actions import preferences
from tracker.ui.widgets.keys import USER_KEYS


@pytest.fixture(autouse=True)
def usual_keys_afterwards():
    yield
    USER_KEYS.clear()


def prefer(text):
    preferences.path().parent.mkdir(parents=True)
    preferences.path().write_text(text, encoding="utf-8")


def words(gm):
    return " ".join(gm.screen.replace("│", " ").split())


async def test_a_new_key_replaces_the_old_and_the_key_bar_and_help_follow(kestrel):
    prefer('[keys]\njob.new = "N"\nadvance = ["f5", "A"]')
    async with drive(kestrel, size=(120, 60)) as gm:
        assert "N New" in gm.lines[-1] and "f5 Advance" in gm.lines[-1]
        await gm.keys("na")
        assert gm.app.screen is gm.app.main
        await gm.keys("N")
        assert "New job" in gm.screen
        await gm.keys("{escape}?")
        assert "N New Add a job. job.new" in words(gm)
        assert "f5 Advance Move the clock. advance" in words(gm)
        await gm.keys("{escape}A1m{enter}")
        assert gm.stored.clock == 8 * 3600 + 60


async def test_a_key_is_changed_on_a_screen_that_opens_later_and_only_there(kestrel):
    prefer('[keys]\nitem.new = "N"')
    async with drive(kestrel) as gm:
        assert "n New" in gm.lines[-1]
        await gm.keys("4N")
        assert "New item" in gm.screen


async def test_two_keys_can_be_swapped(kestrel):
    prefer('[keys]\njob.new = "p"\njob.pause = "n"')
    async with drive(kestrel) as gm:
        await gm.keys("n")
        assert gm.stored.jobs[1].state == "paused"
        await gm.keys("p")
        assert "New job" in gm.screen


async def test_a_rows_menu_takes_the_new_key(kestrel):
    prefer('[keys]\njob.pause = "z"')
    async with drive(kestrel) as gm:
        await gm.keys("{enter}z")
        assert gm.stored.jobs[1].state == "paused"


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ('job.nwe = "N"', 'no action is called "job.nwe"'),
        ('job.new = "banana"', 'job.new: "banana" is not a key'),
        ("job.new = 5", 'job.new: "5" is not a key'),
        ('job.new = "ctrl+c"', 'job.new: "ctrl+c" is not a key'),
        ('job.new = "u"', "job.new: u is the key of undo"),
        ('job.new = "1"', "job.new: 1 is a key that can't be changed"),
    ],
)
async def test_a_bad_entry_is_named_and_ignored_and_the_rest_apply(kestrel, entry, named):
    prefer(f'[keys]\nadvance = "A"\n{entry}')
    async with drive(kestrel) as gm:
        assert named in words(gm)
        assert "A Advance" in gm.lines[-1] and "n New" in gm.lines[-1]
        await gm.keys("n")
        assert "New job" in gm.screen


async def test_a_file_that_is_not_toml_is_named_and_left_as_it_is(kestrel):
    prefer("[keys\n")
    async with drive(kestrel) as gm:
        assert "preferences.toml: it is not valid TOML" in words(gm)
        await gm.keys(":theme{enter}nord{enter}")
        assert "not saved" in words(gm) and preferences.path().read_text() == "[keys\n"


async def test_choosing_a_theme_keeps_the_keys_and_comments(kestrel):
    text = 'theme = "{}"  # mine\n[keys]\nadvance = "A"\n'
    prefer(text.format("nord"))
    async with drive(kestrel) as gm:
        await gm.keys(":theme{enter}textual-light{enter}")
    assert preferences.path().read_text() == text.format("textual-light")


async def test_the_manuals_example_is_accepted(kestrel):
    prefer(*blocks(ROOT / "docs/preferences.md", "toml preferences"))
    async with drive(kestrel) as gm:
        assert "Ignored" not in gm.screen and gm.app.theme == "textual-light"
        assert "N New" in gm.lines[-1] and "A Advance" in gm.lines[-1]


@pytest.mark.parametrize(
    ("key", "shown"), [("l", "Another line"), ("v", "Ended jobs"), ("n", "New job")]
)
async def test_the_job_lists_keys_that_need_no_job_work_in_needs_attention(stored, key, shown):
    async with drive(stored()) as gm:
        await gm.keys("!")
        assert gm.app.focused.TITLE == "Needs attention" and shown not in gm.screen
        await gm.keys(key)
        assert shown in gm.screen


async def test_needs_attention_follows_the_job_lists_new_keys_and_keeps_its_own(stored):
    prefer('[keys]\njob.view = "z"\njob.new = "N"')
    async with drive(stored()) as gm:
        await gm.keys("!N")
        assert "routine" in words(gm).lower() and "New job" not in gm.screen
        await gm.keys("{escape}!v")
        assert "Ended jobs" not in gm.screen
        await gm.keys("z")
        assert "Ended jobs" in gm.screen
