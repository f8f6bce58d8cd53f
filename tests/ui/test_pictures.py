"""screens.md is the snapshot of each screen. After a change that you meant, run `make screens`."""

import pytest

from tests.ui.pictures import ROOT, SCENES, section, shared_keys
from tracker.ui.panes import TABS

PAGE = (ROOT / "screens.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def fewer_runs():
    """The pictures show the app's own number of runs."""


def stored(title):
    return "## " + next(part for part in PAGE.split("\n## ") if part.startswith(f"{title}\n"))


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.title)
async def test_the_picture_is_the_app(scene, saves):
    assert await section(scene, saves) == stored(scene.title)


def test_every_tab_and_shared_key_is_on_the_page():
    assert set(TABS) <= {scene.title for scene in SCENES}
    assert shared_keys() in PAGE
