"""The rules in force."""

from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits
from tracker.engine.rules import house_rules
from tracker.text import rules as rule_text
from tracker.text.rules import PlainRule
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line, prose
from tracker.ui.widgets.pictures import labelled
from tracker.ui.widgets.table import Cell, Column, widest

LABEL_WIDTH = 14
RULING = "A ruling: the published rules are silent or unclear here."


def is_heading(row: PlainRule) -> bool:
    return not row.name


class RuleList(Listing[PlainRule]):
    TITLE = "Rules"
    BINDINGS: ClassVar[list[BindingType]] = [
        FILTER,
        key("e", "edit", "Edit", "Make a house rule of this one.", show=True),
        key("x", "remove", "Reset", "Take the house rule away.", show=True),
        key("n", "new", "New", "Add a grade, a skill or a task."),
    ]

    def load(self) -> tuple[Sequence[PlainRule], Sequence[Column]]:
        rows: list[PlainRule] = []
        found = rule_text.plain_rules(self.campaign.house_rules, self.search)
        for _, (first, *rest) in groupby(found, lambda row: row.topic):
            rows += [first._replace(name=""), first, *rest]
        self.heading = self.filtered(self.TITLE)
        self.empty = "No rule matches."
        names = widest("", [f"  {row.name} " for row in rows], self.pane.list_width * 2 // 5)
        return rows, (names, Column("", share=1), Column("", len("house rule ")))

    def identity(self, row: PlainRule) -> Hashable:
        return row.topic if is_heading(row) else row.rule.key

    def go_to(self, index: int) -> None:
        """Move the cursor to the rule at `index`, or past a topic's heading to the nearest rule."""
        index = max(1, min(index, len(self.rows) - 1))
        if self.rows and is_heading(self.rows[index]):
            index += -1 if index < self.cursor else 1
        super().go_to(index)

    def cells(self, row: PlainRule) -> Sequence[Cell]:
        if is_heading(row):
            return [(row.topic, styles.ACCENT + styles.STRONG)]
        if row.rule.house:
            return f"  {row.name}", (row.value, styles.WARNING), ("house rule", styles.WARNING)
        return f"  {row.name}", row.value, ("ruling" if row.rule.ruling else "", styles.QUIET)

    def name_of(self, row: PlainRule) -> str:
        return row.name

    def facts(self, row: PlainRule, room: int | None) -> list[Line]:
        rule = row.rule
        roomy = room is None or self.pane.wide
        default = row.default or "none: this campaign added it"
        values = [labelled("Default", default, LABEL_WIDTH), labelled("Key", rule.key, LABEL_WIDTH)]
        if rule.house:
            mark = Text(f"A house rule. {key_for('rule.remove')} takes it away.", styles.WARNING)
        else:
            mark = Text(RULING if rule.ruling else "", styles.QUIET, justify="left")
        parts: list[Line] = [labelled(*part, LABEL_WIDTH) for part in rule_text.parts(rule)]
        if parts and not rule.default and not roomy:
            # A row of the GM's own has no note or default, so its parts get the room.
            return parts
        note = rule_text.explanation(rule)
        sections: list[list[Line]] = [
            [Text(row.value, styles.STRONG)] if roomy else [],
            [prose(note)] if note else [],
            [*values],
            [mark] if mark else [],
            parts if roomy else [],
        ]
        lines: list[Line] = []
        for section in filter(None, sections):
            if lines and roomy:
                lines.append("")
            lines += section
        return lines

    def in_menu(self, row: PlainRule, action: str) -> bool:
        return row.rule.house or action != "remove"

    def point_at_key(self, key: str) -> None:
        wanted = ".".join(house_rules.path_of(key)) + "."
        self.point_at(lambda row: row.name and wanted.startswith(row.rule.key + "."))

    def action_edit(self) -> None:
        forms.campaign.edit_rule(self.host, self.chosen.rule)

    def action_new(self) -> None:
        forms.campaign.new_rule(self.host, self.point_at_key)

    def action_remove(self) -> None:
        self.host.act(edits.set_rule, self.chosen.rule.key, "")


class RulesPane(Pane):
    """Every number and table that the tracker rolls by. A ruling is where the published rules are
    silent; a house rule is this campaign's own, and applies to future rolls. Filter by "ruling" or
    "house" to see only those; a key finds its rule too."""

    LISTINGS = (RuleList,)
    DEFAULT_CSS = "RulesPane > #detail { height: 7; }"
