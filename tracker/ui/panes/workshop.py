"""Items and designs, the shared tools, and the purse's ledger."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from tracker.actions import history
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.model import Item
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text import records as record_text
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

MOST_LEDGER_LINES = 200


class ItemList(Listing[Item]):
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
            Column("", job_text.BAR_CELLS),
            Column("State", 12, 2, most=36),
            Column("Faults", 9, 1),
        )

    def identity(self, row: Item) -> Hashable:
        return row.id

    def cells(self, row: Item) -> Sequence[Cell]:
        state = row.state(self.campaign.rules)
        style = styles.BY_STATE.get(state, styles.PLAIN)
        words = ["design" if row.kind == "design" and state == "intact" else state, *row.conditions]
        faults = record_text.faults_text(row), styles.WARNING
        return (
            row.name,
            f"{row.hp}/{row.max_hp}",
            (job_text.bar(row.hp / row.max_hp), style),
            (", ".join(words), style),
            faults,
        )

    def name_of(self, row: Item) -> str:
        return row.name

    def facts(self, row: Item, room: int | None) -> list[Line]:
        wanted = history.LogFilter(item=(row.id,))
        jobs = self.campaign.jobs_on(row.id)
        return self.record_detail(record_text.item_facts(self.campaign, row), jobs, wanted, room)

    def action_new(self) -> None:
        forms.workshop.new_item(self.host, self.select)

    def action_edit(self) -> None:
        forms.workshop.edit_item(self.host, self.chosen)

    def action_faults(self) -> None:
        forms.corrections.faults(self.host, self.chosen)

    def action_new_job(self) -> None:
        item = self.chosen
        task = "design" if item.kind == "design" else ""
        forms.jobs.new_job(self.host, {"item": item.name, "task": task})

    def action_remove(self) -> None:
        forms.workshop.remove_item(self.host, self.chosen)


class ToolList(Listing[str]):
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
            f"{self.campaign.name_of(job.order.who)} has one, for {job.label}."
            for job in self.holders.get(row, ())
        ]
        return uses or ["Not in use."]

    def action_new(self) -> None:
        forms.workshop.edit_tool(self.host)

    def action_edit(self) -> None:
        forms.workshop.edit_tool(self.host, self.chosen)

    def action_remove(self) -> None:
        forms.workshop.remove_tool(self.host, self.chosen)


class LedgerList(Listing[Event]):
    TITLE = "Ledger"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Enter income or an expense, or set the balance.", show=True),
        key("e", "edit", "Edit", "Correct this sum. The difference is a new line.", show=True),
        FILTER,
    ]

    def load(self) -> tuple[Sequence[Event], Sequence[Column]]:
        wanted = history.LogFilter(ledger=True, text=self.search)
        rows = self.host.log_lines(wanted, MOST_LEDGER_LINES)[::-1]
        self.heading = self.filtered(f"Purse {self.campaign.credits:,} cr, and its ledger")
        self.empty = "No entries. $ makes one."
        sums = widest("", [f"{event.credits:+,}" for event in rows], 18, right=True)
        days = widest("", [self.campaign.context.day_text(event.at) for event in rows], 16)
        return rows, (days, sums, Column("", share=1))

    def identity(self, row: Event) -> Hashable:
        return row.number if self.pane.current is self else None

    def cells(self, row: Event) -> Sequence[Cell]:
        remark = " ".join(wording.remark(row).split())
        purpose = f"{row.job_name} ({remark})" if row.job else remark
        return (
            (self.campaign.context.day_text(row.at), styles.QUIET),
            (f"{row.credits:+,}", styles.GOOD if row.credits > 0 else styles.PLAIN),
            purpose,
        )

    def name_of(self, row: Event) -> str:
        return f"Line {row.number} of the log"

    def facts(self, row: Event, room: int | None) -> list[Line]:
        return [*self.history([row]), *wording.details(row)]

    def action_new(self) -> None:
        forms.workshop.enter_sum(self.host)

    def action_edit(self) -> None:
        forms.workshop.correct_entry(self.host, self.chosen)


class WorkshopPane(Pane):
    """Items and designs with their HP, state and faults; the tools that the crew shares; and the
    purse with its ledger, newest first. Tab moves between the three lists."""

    LISTINGS = (ItemList, ToolList, LedgerList)

    def compose(self) -> ComposeResult:
        items, *stores = self.listings
        yield from (items, Horizontal(*stores, id="stores"), self.detail)
