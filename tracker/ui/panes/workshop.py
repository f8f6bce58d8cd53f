"""Items and designs, the shared tools, and the purse's ledger."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from tracker.actions import reading
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.model import Item
from tracker.engine.reports import explain, summaries
from tracker.ui import forms, styles
from tracker.ui.keys import key
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

MOST_LEDGER_LINES = 200


class Items(Listing[Item]):
    TITLE = "Items"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add an item or a design.", show=True),
        key("e", "edit", "Edit", "Change its HP or anything else, with a reason.", show=True),
        key("f", "faults", "Faults", "Reveal, add or clear a fault.", show=True),
        key("i", "new_job", "Job", "Add a job on it: a repair, or rectifying a design."),
        key("x", "remove", "Remove", "Remove it. The log keeps its name."),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[Item], Sequence[Column]]:
        rules = self.campaign.rules
        rows = [
            item
            for item in self.campaign.items.values()
            if self.matches(item.name, item.kind, item.state(rules), *item.conditions)
        ]
        self.empty = "No item matches." if self.search else "No items. n adds one."
        hp = widest("HP", [f"{item.hp}/{item.max_hp}" for item in rows], 15, right=True)
        return rows, (
            Column(self.filtered("Item"), 12, 2, most=44),
            hp,
            Column("", summaries.BAR_CELLS),
            Column("State", 12, 2, most=36),
            Column("Faults", 9, 1),
        )

    def identity(self, row: Item) -> Hashable:
        return row.row

    def cells(self, row: Item) -> Sequence[Cell]:
        state = row.state(self.campaign.rules)
        style = styles.BY_STATE.get(state, styles.PLAIN)
        words = ["design" if row.kind == "design" and state == "intact" else state, *row.conditions]
        faults = summaries.faults_text(row), styles.WARNING
        return (
            row.name,
            f"{row.hp}/{row.max_hp}",
            (summaries.bar(row.hp / row.max_hp), style),
            (", ".join(words), style),
            faults,
        )

    def name_of(self, row: Item) -> str:
        return row.name

    def facts(self, row: Item, room: int | None) -> list[Line]:
        wanted = reading.LogFilter(item=(row.name, *row.formerly))
        jobs = self.campaign.jobs_on(row.name)
        return self.dossier(summaries.item_facts(row), jobs, wanted, room)

    def action_new(self) -> None:
        forms.items.new_item(
            self.tracker, lambda new: self.point_at(lambda row: row.name == new.name)
        )

    def action_edit(self) -> None:
        forms.items.edit_item(self.tracker, self.chosen)

    def action_faults(self) -> None:
        forms.faults.faults(self.tracker, self.chosen)

    def action_new_job(self) -> None:
        item = self.chosen
        task = "design" if item.kind == "design" else ""
        forms.jobs.new_job(self.tracker, {"item": item.name, "task": task})

    def action_remove(self) -> None:
        forms.items.remove_item(self.tracker, self.chosen)


class Tools(Listing[str]):
    TITLE = "Shared tools"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a shared tool.", show=True),
        key("e", "edit", "Edit", "Change how many there are.", show=True),
        key("x", "remove", "Remove", "Remove the tool.", show=True),
    ]

    def load(self) -> tuple[Sequence[str], Sequence[Column]]:
        self.holders = GameState(self.campaign).holders
        self.heading, self.empty = f"{self.TITLE} (tab)", "None. Tab here, then n."
        return list(self.campaign.tools), (Column("", share=1), Column("", 11, right=True))

    def cells(self, row: str) -> Sequence[Cell]:
        count = self.campaign.tools[row]
        return row, f"{count - len(self.holders.get(row, ()))} of {count} free"

    def name_of(self, row: str) -> str:
        return row

    def facts(self, row: str, room: int | None) -> list[Line]:
        uses: list[Line] = [
            f"{job.who} has one, for {job.label}." for job in self.holders.get(row, ())
        ]
        return uses or ["Not in use."]

    def action_new(self) -> None:
        forms.tools.edit_tool(self.tracker)

    def action_edit(self) -> None:
        forms.tools.edit_tool(self.tracker, self.chosen)

    def action_remove(self) -> None:
        forms.tools.remove_tool(self.tracker, self.chosen)


class Ledger(Listing[Event]):
    TITLE = "Ledger"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Enter income or an expense, or set the balance.", show=True),
        key("e", "edit", "Edit", "Correct this sum. The difference is a new line.", show=True),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[Event], Sequence[Column]]:
        wanted = reading.LogFilter(tag="ledger", text=self.search)
        rows = self.tracker.log_lines(wanted, MOST_LEDGER_LINES)[::-1]
        self.heading = self.filtered(f"Purse {self.campaign.credits:,} cr, and its ledger")
        self.empty = "No entries. $ makes one."
        sums = widest("", [f"{event.credits:+,}" for event in rows], 18, right=True)
        days = widest("", [self.campaign.units.day_text(event.at) for event in rows], 16)
        return rows, (days, sums, Column("", share=1))

    def identity(self, row: Event) -> Hashable:
        return row.number if self.pane.current is self else None

    def cells(self, row: Event) -> Sequence[Cell]:
        purpose = f"{row.name} ({row.text})" if row.job else " ".join(row.text.split())
        return (
            (self.campaign.units.day_text(row.at), styles.QUIET),
            (f"{row.credits:+,}", styles.GOOD if row.credits > 0 else styles.PLAIN),
            purpose,
        )

    def name_of(self, row: Event) -> str:
        return f"Line {row.number} of the log"

    def facts(self, row: Event, room: int | None) -> list[Line]:
        return [*self.history([row]), *explain.details(row)]

    def action_new(self) -> None:
        forms.purse.enter_sum(self.tracker)

    def action_edit(self) -> None:
        forms.purse.correct_entry(self.tracker, self.chosen)


class WorkshopPane(Pane):
    """Items and designs with their HP, state and faults; the tools that the crew shares; and the
    purse with its ledger, newest first. Tab moves between the three lists."""

    LISTINGS = (Items, Tools, Ledger)

    def compose(self) -> ComposeResult:
        items, *stores = self.listings
        yield from (items, Horizontal(*stores, id="stores"), self.detail)
