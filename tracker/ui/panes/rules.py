"""The rules in force."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits
from tracker.engine.rules import house_rules
from tracker.engine.rules.house_rules import Rule
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column

RULING = "[R] marks a ruling: the published rules are silent or unclear there."


def meaning(rule: Rule) -> str:
    """Its note, without the mark that the list has a column for."""
    return rule.note.removeprefix(f"{house_rules.RULING} ")


class RuleList(Listing[Rule]):
    TITLE = "Rules"
    BINDINGS: ClassVar[list[BindingType]] = [
        FILTER,
        key("e", "edit", "Edit", "Make a house rule of this one.", show=True),
        key("x", "remove", "Reset", "Take the house rule away.", show=True),
        key("n", "new", "New", "Add a grade or a skill."),
    ]

    def load(self) -> tuple[Sequence[Rule], Sequence[Column]]:
        rows = house_rules.search(house_rules.rows(self.campaign.house_rules), self.search)
        self.empty = "No rule matches."
        return rows, (
            Column(self.filtered("Rule"), 39, 1),
            Column("", 6),
            Column("In force", 20, 12),
        )

    def identity(self, row: Rule) -> Hashable:
        return row.key

    def cells(self, row: Rule) -> Sequence[Cell]:
        mark = ("house", styles.WARNING) if row.house else ("ruling" * row.ruling, styles.QUIET)
        if row.value.startswith("{"):
            parts = row.value.strip("{ }").removeprefix("about = ")
            return row.key, mark, parts.replace(" = ", " ").replace('"', "")
        value = row.value.replace('"', "")
        return row.key, mark, f"{value:<5} {meaning(row)}"

    def name_of(self, row: Rule) -> str:
        return row.key

    def facts(self, row: Rule, room: int | None) -> list[Line]:
        lines: list[Line] = [Text(row.value, styles.STRONG), *filter(None, [row.note])]
        if row.house:
            default = row.default or "none"
            lines.append(Text(f"A house rule. The default: {default}", styles.WARNING))
        if row.ruling:
            lines.append(Text(RULING, styles.QUIET))
        return lines

    def in_menu(self, row: Rule, action: str) -> bool:
        return row.house or action != "remove"

    def point_at_key(self, key: str) -> None:
        wanted = ".".join(house_rules.path_of(key)) + "."
        self.point_at(lambda row: wanted.startswith(row.key + "."))

    def action_edit(self) -> None:
        forms.campaign.edit_rule(self.host, self.chosen)

    def action_new(self) -> None:
        forms.campaign.new_rule(self.host, self.point_at_key)

    def action_remove(self) -> None:
        rule = self.chosen
        self.host.act(edits.set_rule, rule.key, "")


class RulesPane(Pane):
    """Every number and table that the tracker rolls by. A ruling is where the published rules are
    silent; a house rule is this campaign's own, and applies to future rolls. Filter by "ruling" or
    "house" to see only those."""

    LISTINGS = (RuleList,)
