"""Items and designs in their groups, the shared tools, and the stock."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from tracker.actions import history
from tracker.actions.subjects import Record
from tracker.engine.game import GameState
from tracker.engine.model import Item
from tracker.text import records as record_text
from tracker.text.records import group_state
from tracker.ui import forms
from tracker.ui.host import PaneHost
from tracker.ui.panes.pane import BORDER, FILTER, Listing
from tracker.ui.panes.sheet import LABEL_WIDTH, SheetListing, SheetPane, fact_lines
from tracker.ui.panes.stock import StockList
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, declared_keys, hints, key, key_for
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.pictures import meter
from tracker.ui.widgets.table import Cell, Column, widest

GROUP_ACTIONS = ("hit_points", "repairs", "forecast")
LONGEST_BAR = 24
FRAME_ROWS = 4
"""The screen rows taken by the title, the tabs, the message and the key bar."""
LEAST_PANEL_ROWS = 4
STORES_SHARE, DETAIL_SHARE = 0.3, 0.22
"""Shares of the pane's height: the most for the tools and stock, and the least for the detail."""


class Group(NamedTuple):
    name: str
    items: list[Item]

    @property
    def hp(self) -> int:
        return sum(item.hp for item in self.items)

    @property
    def max_hp(self) -> int:
        return sum(item.max_hp for item in self.items)


ItemOrGroup = Item | Group


class ItemList(SheetListing[ItemOrGroup]):
    TITLE = "Items"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add an item or a design.", show=True),
        key("e", "edit", "Edit", "Change its HP or anything else, with a reason.", show=True),
        key("f", "faults", "Faults", "Reveal, add or clear a fault.", show=True),
        key("i", "new_job", "Job", "Add a job on it: a repair, or rectifying a design."),
        key("h", "hit_points", "HP", "Enter the HP of all its group's parts after a fight."),
        key("I", "repairs", "Repairs", "Queue repairs for all that is damaged in its group."),
        key("F", "forecast", "Forecast", "Forecast the jobs on its group: will it be ready?"),
        key("x", "remove", "Remove", "Remove it. The log keeps its name."),
        FILTER,
    ]
    on_group = False

    def load(self) -> tuple[Sequence[ItemOrGroup], Sequence[Column]]:
        rules = self.campaign.rules
        rows: list[ItemOrGroup] = []

        def wanted(item: Item) -> bool:
            state = item.state(rules)
            return self.matches(item.name, item.kind, item.group, state, *item.conditions)

        for name, items in self.campaign.groups().items():
            if found := list(filter(wanted, items)):
                rows += [Group(name, items), *found]
        rows += (item for item in self.campaign.items.values() if not item.group and wanted(item))
        hint = f"No items yet. {key_for('item.new')} adds one, or paste a spreadsheet's cells."
        self.empty = "No item matches." if self.search else hint
        self.heading = self.filtered(self.TITLE)
        width = self.pane.list_width
        self.bar_width = min(LONGEST_BAR, width // 6)
        return rows, (
            widest("Item", [f"{indented(row)} " for row in rows], width // 3),
            Column("HP", self.bar_width),
            widest("", [f"{row.hp}/{row.max_hp} " for row in rows], 16, right=True),
            Column("State", share=1),
        )

    def identity(self, row: ItemOrGroup) -> Hashable:
        return row.name if isinstance(row, Group) else row.id

    def records_of(self, row: ItemOrGroup) -> Sequence[Record]:
        return items_of(row)

    def style_of(self, row: ItemOrGroup) -> Style:
        """The style for an item's state or, for a group, for the state of its most damaged item."""
        worst = min(items_of(row), key=lambda item: item.hp / item.max_hp)
        return styles.BY_STATE.get(worst.state(self.campaign.rules), styles.PLAIN)

    def hp_bar(self, row: ItemOrGroup, width: int) -> Text:
        return meter(row.hp / row.max_hp, width, self.style_of(row))

    def state_of(self, row: ItemOrGroup) -> Text:
        if isinstance(row, Group):
            word = group_state(self.campaign, row.items)
        else:
            state = row.state(self.campaign.rules)
            word = "design" if row.kind == "design" and state == "intact" else state
        return Text.assemble((word, self.style_of(row)))

    def cells(self, row: ItemOrGroup) -> Sequence[Cell]:
        state = self.state_of(row)
        if isinstance(row, Item):
            state.append("".join(f", {each}" for each in row.conditions))
            if faults := record_text.faults_text(row):
                noun = "faults" if len(row.faults) > 1 else "fault"
                state.append(f"  ! {faults} {noun}", styles.WARNING)
        name = indented(row), styles.STRONG if isinstance(row, Group) else styles.PLAIN
        return name, self.hp_bar(row, self.bar_width), f"{row.hp}/{row.max_hp} ", state

    def name_of(self, row: ItemOrGroup) -> str:
        return row.name

    def sections(self, row: ItemOrGroup, width: int) -> list[list[Line]]:
        words = Text.assemble(f" {row.hp}/{row.max_hp}, ", self.state_of(row))
        bar = self.hp_bar(row, max(5, min(LONGEST_BAR, width - LABEL_WIDTH - words.cell_len)))
        about = record_text.about_item(self.campaign, row) if isinstance(row, Item) else []
        hint = f"Press {key_for('item.new_job')} to add one."
        if isinstance(row, Group):
            hint = f"Press {key_for('item.repairs')} to queue its repairs."
            about = [("Ready?", f"Press {key_for('item.forecast')} to forecast its jobs.")]
        ids = {item.id for item in items_of(row)}
        jobs = [
            job for job in self.campaign.open_jobs() if ids & {job.order.item, job.order.design}
        ]
        return [fact_lines([("HP", bar + words), *about]), self.job_lines(jobs, hint)]

    def log_filter(self, row: ItemOrGroup) -> history.LogFilter:
        return history.LogFilter(item=tuple(item.id for item in items_of(row)))

    def in_menu(self, row: ItemOrGroup, action: str) -> bool:
        if isinstance(row, Group):
            return action in GROUP_ACTIONS
        return bool(row.group) or action not in GROUP_ACTIONS

    def key_hints(self) -> list[KeyHint]:
        if not isinstance(self.row, Group):
            return super().key_hints()
        keys = declared_keys(type(self))
        return hints(replace(b, show=b.action in ("open", *GROUP_ACTIONS)) for b in keys)

    def moved(self) -> None:
        super().moved()
        if self.on_group != isinstance(self.row, Group):
            self.on_group = not self.on_group
            self.host.show_keys()

    @property
    def group(self) -> Group:
        """The group under the cursor, or the current item's.

        An ungrouped item is a group of one.
        """
        row = self.chosen
        if isinstance(row, Group):
            return row
        return Group(row.group or row.name, self.campaign.groups().get(row.group, [row]))

    def with_item(self, form: Callable[[PaneHost, Item], object]) -> None:
        row = self.chosen
        if isinstance(row, Item):
            form(self.host, row)
        else:
            self.host.say(f"{row.name} is a group. Choose one of its items.", problem=True)

    def action_new(self) -> None:
        forms.workshop.new_item(self.host, self.select)

    def action_edit(self) -> None:
        self.with_item(forms.workshop.edit_item)

    def action_faults(self) -> None:
        self.with_item(forms.corrections.faults)

    def action_new_job(self) -> None:
        def job_on(app: PaneHost, item: Item) -> None:
            task = "design" if item.kind == "design" else ""
            forms.jobs.new_job(app, {"item": item.name, "task": task})

        self.with_item(job_on)

    def action_remove(self) -> None:
        self.with_item(forms.workshop.remove_item)

    def action_hit_points(self) -> None:
        forms.groups.take_hit_points(self.host, *self.group)

    def action_repairs(self) -> None:
        forms.groups.queue_repairs(self.host, *self.group)

    def action_forecast(self) -> None:
        row = self.chosen
        if isinstance(row, Item) and not row.group:
            advice = f"{key_for('item.edit')} sets what it is part of."
            self.host.say(f"{row.name} is in no group. {advice}", problem=True)
        else:
            self.host.forecast_group(self.group.name)


def items_of(row: ItemOrGroup) -> list[Item]:
    return row.items if isinstance(row, Group) else [row]


def indented(row: ItemOrGroup) -> str:
    return f"  {row.name}" if isinstance(row, Item) and row.group else row.name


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
            Column("", 12, right=True),
        )

    def cells(self, row: str) -> Sequence[Cell]:
        count = self.campaign.tools[row]
        return row, f"{count - len(self.holders.get(row, ()))} of {count} free "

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


class WorkshopPane(SheetPane):
    """Items and designs with their HP, state and faults, under the group that they are part of;
    the tools that the crew shares; and the stock, with what the queue will need and what is
    coming. Tab moves between the three lists."""

    LISTINGS = (ItemList, ToolList, StockList)
    DEFAULT_CSS = """
    WorkshopPane > #detail { min-height: 4; }
    WorkshopPane #stores > * { width: 2fr; }
    WorkshopPane #stores > ToolList { width: 1fr; }
    """

    def show(self) -> None:
        """Reload and size the lists. Tools and stock fit their rows, and the items get the rest."""
        super().show()
        items, *stores = self.listings
        height = self.app.size.height - FRAME_ROWS
        needed = max(max(1, len(each.rows)) + each.header_rows for each in stores) + BORDER
        taken = min(needed, max(LEAST_PANEL_ROWS, int(height * STORES_SHARE)))
        detail = max(LEAST_PANEL_ROWS, int(height * DETAIL_SHARE))
        self.query_one("#stores").styles.height = taken
        items.styles.max_height = max(LEAST_PANEL_ROWS, height - taken - detail)

    def compose(self) -> ComposeResult:
        """The tab's panels, with the tools and the stock side by side under the items."""
        items, *stores = self.listings
        yield from (items, Horizontal(*stores, id="stores"), self.past, self.detail)
