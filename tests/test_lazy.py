from importlib import import_module

import pytest

from tracker.lazy import lazy_modules

SOURCE = """
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from os import path
    from xml import dom as tree
"""


def test_a_lazy_module_goes_by_the_name_that_its_import_gives_it(tmp_path):
    (file := tmp_path / "listed.py").write_text(SOURCE)
    found = lazy_modules(str(file))
    assert list(found) == ["path", "tree"]
    assert found["tree"].Node is import_module("xml.dom").Node


@pytest.mark.parametrize("name", ["tracker.cli.lazy", "tracker.ui.lazy", "tracker.ui.forms"])
def test_each_lazy_import_is_of_a_module(name):
    for each in lazy_modules(import_module(name).__file__).values():
        assert import_module(each.module_name).__doc__
