"""No keys crash the app."""

from pathlib import Path
from random import Random

from tests.ui.driver import drive, example
from tests.ui.random_keys import random_move

EVERY_FEATURE = Path(__file__).parents[1] / "fixtures" / "format-2" / "export.toml"


async def test_random_keys_leave_the_app_running_and_in_step_with_the_store(
    saves, tmp_path, monkeypatch
):
    # A form may save a file.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tracker.ui.panes.forecast.FIRST_RUNS", 10)
    rng = Random(1)
    async with drive(example(saves, EVERY_FEATURE)) as gm:
        for _ in range(40):
            await random_move(gm, rng)
        assert gm.app.is_running and gm.app.view.revision == gm.app.opened.revision()
