"""The yardstick: an app that loads Textual and SQLModel, shows a table, and does nothing else."""

from importlib import import_module
from typing import ClassVar

from textual.app import App
from textual.widgets import DataTable, Footer, Header

import_module("sqlmodel")


class BareApp(App):
    BINDINGS: ClassVar = [("q", "quit", "Leave")]

    def compose(self):
        return Header(), DataTable(cursor_type="row"), Footer()

    def on_mount(self):
        table = self.query_one(DataTable)
        table.add_columns("Name", "Worker", "Chance", "End")
        for number in range(50):
            table.add_row(f"Line {number}", "Bo", "50%", "day 9")


if __name__ == "__main__":
    BareApp().run()
