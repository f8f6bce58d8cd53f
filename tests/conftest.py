import gc
import shlex
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from tests.support import document
from tracker.__main__ import COLLECT_AFTER_OBJECTS
from tracker.actions import campaigns
from tracker.engine.forecasting.parallel import usable_cores

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_configure():
    # The program collects garbage as seldom as this.
    gc.set_threshold(COLLECT_AFTER_OBJECTS)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests wait for the screens' timers and for the disk."""
    return usable_cores() + 1


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    """The saves folder. No test sees the real home folder."""
    for name in ("TRACKER_CAMPAIGN", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "NO_COLOR", "STY"):
        monkeypatch.delenv(name, raising=False)
    # No test may post to the webhook of whoever runs it.
    monkeypatch.delenv("TRACKER_WEBHOOK", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TRACKER_SAVES", str(tmp_path / "saves"))
    return tmp_path / "saves"


@pytest.fixture
def stored(saves):
    """Stores a campaign from its TOML, as `support.document` reads it."""
    return lambda text="", name="": campaigns.create(saves, document(text), name)


@pytest.fixture
def discord():
    """A mock of a Discord webhook, on 127.0.0.1."""
    from tests.mock_discord import MockDiscord

    with MockDiscord() as mock:
        yield mock


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def tracker(monkeypatch, capsys):
    """Runs a command line in this process."""
    from tracker.cli import app

    def run(line):
        monkeypatch.setattr(sys, "argv", ["tracker", *shlex.split(line)])
        with pytest.raises(SystemExit) as stopped:
            app.run()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run
