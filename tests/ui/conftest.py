import asyncio
import inspect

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


@pytest.fixture
def kestrel(saves):
    return example(saves, "kestrel")


@pytest.fixture
def outpost(saves):
    return example(saves, "outpost")
