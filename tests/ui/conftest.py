import asyncio
import gc
import inspect
from pathlib import Path

import pytest

from tests.ui.driver import example


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    wanted = inspect.signature(pyfuncitem.obj).parameters
    asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in wanted}))
    return True


@pytest.hookimpl(trylast=True)
def pytest_runtest_logfinish():
    """Collect the test's garbage, and keep what is left out of all later collections.

    Libraries' caches hold parts of earlier tests' apps, and each collection would go through them.
    """
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def no_progress_dialog(monkeypatch):
    """On a busy machine it would open, and take the keys that a test has sent ahead."""
    monkeypatch.setattr("tracker.ui.app.SHOW_PROGRESS_AFTER_SECONDS", 60)


@pytest.fixture(autouse=True)
def fewer_runs(monkeypatch):
    monkeypatch.setattr("tracker.ui.panes.forecast.FIRST_RUNS", 200)


@pytest.fixture
def kestrel(saves):
    """As the example, but with five mechanics and nothing else."""
    return example(saves, Path(__file__).parents[1] / "fixtures" / "nine-jobs.toml")


@pytest.fixture
def outpost(saves):
    return example(saves, "outpost")
