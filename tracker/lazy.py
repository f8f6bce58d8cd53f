"""Puts off importing a module until one of its attributes is used."""

from importlib import import_module


class LazyModule:
    def __init__(self, name: str) -> None:
        self.module_name = name

    def __getattr__(self, attribute: str) -> object:
        return getattr(import_module(self.module_name), attribute)
