"""Puts off importing a module until one of its attributes is used, so that start-up is quick."""

import ast
from importlib import import_module
from pathlib import Path


class LazyModule:
    def __init__(self, name: str) -> None:
        self.module_name = name

    def __getattr__(self, attribute: str) -> object:
        return getattr(import_module(self.module_name), attribute)


def lazy_modules(file: str) -> dict[str, LazyModule]:
    """The modules that a file imports under `if TYPE_CHECKING:`, by the names that it gives them.

    With these as its globals, the file lists each module once, for mypy and for the program. That
    must be the file's first `if`, and each line in it must be a `from ... import` of modules.
    """
    statements = ast.parse(Path(file).read_bytes()).body
    checked = next(each for each in statements if isinstance(each, ast.If))
    return {
        alias.asname or alias.name: LazyModule(f"{line.module}.{alias.name}")
        for line in checked.body
        if isinstance(line, ast.ImportFrom)
        for alias in line.names
    }
