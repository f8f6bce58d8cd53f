"""Items and designs, the shared tools, and the purse's ledger."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from tracker.actions import history
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.model import Item
from tracker.text import events as wording
from tracker.text import records as record_text
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER, Listing
from tracker.ui.panes.sheet import LABEL_WIDTH, SheetListing, SheetPane, fact_lines
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.pictures import meter
from tracker.ui.widgets.table import Cell, Column, widest

MOST_LEDGER_LINES = 200
LONGEST_BAR = 24


class ItemList(SheetListing[Item]):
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
        hint = f"No items yet. {key_for('item.new')} adds one."
        self.empty = "No item matches." if self.search else hint
        self.heading, width = self.filtered(self.TITLE), self.pane.list_width
        self.bar_width = min(LONGEST_BAR, width // 6)
        return rows, (
            widest("Item", [f"{item.name} " for item in rows], width // 3),
            Column("HP", self.bar_width),
            widest("", [f"{item.hp}/{item.max_hp} " for item in rows], 16, right=True),
            Column("State", share=1),
        )

    def identity(self, row: Item) -> Hashable:
        return row.id

    def hp_bar(self, item: Item, width: int) -> Text:
        style = styles.BY_STATE.get(item.state(self.campaign.rules), styles.PLAIN)
        return meter(item.hp / item.max_hp, width, style)

    def state_of(self, item: Item) -> Text:
        state = item.state(self.campaign.rules)
        word = "design" if item.kind == "design" and state == "intact" else state
        return Text.assemble((word, styles.BY_STATE.get(state, styles.PLAIN)))

    def cells(self, row: Item) -> Sequence[Cell]:
        state = self.state_of(row).append("".join(f", {each}" for each in row.conditions))
        if faults := record_text.faults_text(row):
            state.append(f"  ! {faults} fault{'s' * (len(row.faults) > 1)}", styles.WARNING)
        return row.name, self.hp_bar(row, self.bar_width), f"{row.hp}/{row.max_hp} ", state

    def name_of(self, row: Item) -> str:
        return row.name

    def sections(self, row: Item, width: int) -> list[list[Line]]:
        words = Text.assemble(f" {row.hp}/{row.max_hp}, ", self.state_of(row))
        bar = self.hp_bar(row, max(5, min(LONGEST_BAR, width - LABEL_WIDTH - words.cell_len)))
        hint = f"Press {key_for('item.new_job')} to add one."
        return [
            fact_lines([("HP", bar + words), *record_text.about_item(self.campaign, row)]),
            self.job_lines(self.campaign.jobs_on(row.id), hint),
        ]

    def log_filter(self, row: Item) -> history.LogFilter:
        return history.LogFilter(item=(row.id,))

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
        self.empty = f"None. Tab here, then {key_for('tool.new')}."
        return list(self.campaign.tools), (
            Column("", share=1),
            Column("", 11, right=True),
            Column(""),
        )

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
        self.heading = self.filtered(f"Purse: {self.campaign.credits:,} cr")
        self.empty = f"No entries. Tab here, then {key_for('ledger.new')}."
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


class WorkshopPane(SheetPane):
    """Items and designs with their HP, state and faults; the tools that the crew shares; and the
    purse with its ledger, newest first. Tab moves between the three lists."""

    LISTINGS = (ItemList, ToolList, LedgerList)
    DEFAULT_CSS = """
    WorkshopPane > ItemList { max-height: 45%; }
    WorkshopPane #stores { height: 25%; min-height: 4; }
    WorkshopPane #stores > * { width: 3fr; }
    WorkshopPane #stores > ToolList { width: 2fr; }
    """

    def compose(self) -> ComposeResult:
        """The lists after the first share one row."""
        items, *stores = self.listings
        yield from (items, Horizontal(*stores, id="stores"), self.past, self.detail)
