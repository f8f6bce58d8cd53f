"""The import preview: a sheet's cells, what each column is taken for, and what would come of it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import imports
from tracker.actions.imports import Imported
from tracker.actions.opened import Conflict, Report
from tracker.engine.english import counted, listed, printable, quote
from tracker.engine.errors import Refusal
from tracker.engine.values import fields
from tracker.files.sheets.columns import SKILL, Column, Layout
from tracker.files.sheets.headers import TABLES, header_word
from tracker.files.sheets.notes import notes_on
from tracker.files.sheets.sources import Source, is_a_table
from tracker.text import events as wording
from tracker.ui import pastes
from tracker.ui.dialogs.dialog import PANEL_COLUMNS, PANEL_ROWS, Dialog
from tracker.ui.dialogs.menus import DetailDialog, MenuAction, Picker
from tracker.ui.host import Host
from tracker.ui.imports import results
from tracker.ui.imports.choosing import (
    SheetChoices,
    keys_to_offer,
    label_of,
    names_taken,
    records_named,
)
from tracker.ui.imports.grid import HEADER_ROWS, Grid, cell_text
from tracker.ui.imports.results import Result
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Lines, Panel, one_line, set_title, shortened
from tracker.ui.widgets.table import UNLIMITED

TABLES_OF_TAB = {"Crew": ("characters",), "Workshop": ("items", "stock")}
FOLLOW_SECONDS = 0.2
LEAST_RESULT_ROWS = 6
LONGEST_SHEET_NAME = 20
NEED_A_LAYOUT = ("step_column", "take_for", "leave_out", "take_for_skill", "next_table")
WAGE_PERIODS = ("month", "week", "day")
CHECKING = Result(Text("Checking the rows…", styles.QUIET), can_import=True)
"""The result shown during a dry run. It allows the import, which checks every row again."""
CHANGED_MEANWHILE = "Another GM changed the campaign. Look at the result again."


class ImportPreview(Dialog):
    DEFAULT_CSS = "ImportPreview #box { height: 100%; } ImportPreview #result { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "import"),
        key("c,space", "take_for"),
        key("x,delete", "leave_out"),
        key("plus", "take_for_skill"),
        key("w", "ask_for_period"),
        key("t", "next_table"),
        key("s", "step_sheet(1)"),
        key("S", "step_sheet(-1)"),
        key("u", "switch_updating"),
        key("tab", "switch_view"),
        key("right,l", "step_column(1)"),
        key("left,h", "step_column(-1)"),
        key("down,j", "step(1)"),
        key("up,k", "step(-1)"),
        key("pagedown", "page(1)"),
        key("pageup", "page(-1)"),
        key("end", f"step({UNLIMITED})"),
        key("home", f"step(-{UNLIMITED})"),
    ]

    def __init__(self, source: Source, likely_tables: Sequence[str] = ()) -> None:
        super().__init__("Import")
        self.source = source
        self.chosen = SheetChoices(source, likely_tables)
        self.sheet_layout: Layout | None = None
        """The current sheet's layout, or None if the sheet can't be read."""
        self.result = CHECKING
        self.existing = 0
        """How many of the sheet's names the campaign has already."""
        self.left_out: list[str] = []
        self.possible_skills: list[Column] = []
        self.sheet_notes: list[str] = []
        """What was guessed, left out or kept secret in reading the sheet."""
        self.encoding_note = source.encoding_note()
        self.message = ""
        self.seen = self.host.view
        """The campaign that the latest dry run was started for."""
        self.shown_revision = self.seen.revision
        """The campaign's revision when the shown result was made.

        A later change refuses the import.
        """
        self.shows_cells = True
        self.first_result = 0
        self.settings = Lines()
        self.grid = Grid()
        self.notes = Lines()
        self.result_panel = Panel(more="more", id="result")

    def body(self) -> Iterable[Widget]:
        return self.settings, self.grid, self.notes, self.result_panel

    def on_mount(self) -> None:
        self.try_again()
        self.set_interval(FOLLOW_SECONDS, self.follow_other_gms)

    def on_resize(self) -> None:
        self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "ask_for_period":
            return bool(self.chosen.wage_every) or self.result.needs_period
        return self.sheet_layout is not None or action not in NEED_A_LAYOUT

    # Trying the import

    def try_again(self, message: str = "") -> None:
        self.seen = self.host.view
        self.message = message
        self.first_result = 0
        try:
            layout = self.sheet_layout = self.chosen.layout(self.campaign)
        except Refusal as refusal:
            self.sheet_layout = None
            self.existing = 0
            self.left_out = []
            self.possible_skills = []
            self.sheet_notes = []
            self.result = results.refused(refusal, self.source)
        else:
            self.grid.fill(layout)
            self.left_out = [each.label for each in layout.left_out]
            self.possible_skills = layout.possible_skills
            sheet = self.source.sheet(self.chosen.sheet_name)
            self.sheet_notes = notes_on(self.campaign, self.source, sheet, layout)
            self.existing = 0 if layout.rivals else names_taken(self.campaign, layout)
            self.result = open_question(layout) or CHECKING
        if self.result is CHECKING:
            self.start_dry_run()
        self.draw()

    def start_dry_run(self) -> None:
        work = partial(results.dry_run, self.host.opened, self.source, self.chosen.choices)
        revision = self.seen.revision

        def show(result: Result) -> None:
            if self.result is CHECKING:
                self.result, self.shown_revision = result, revision
                self.draw()

        self.host.background("import", work, show)

    def follow_other_gms(self) -> None:
        if self.app.screen is self and self.host.view.revision != self.seen.revision:
            self.try_again(CHANGED_MEANWHILE)

    # Drawing

    def draw(self) -> None:
        if not self.is_attached:
            return
        width, height = self.room
        set_title(self.box, f"Import from {self.source.name}")
        self.settings.set([self.settings_line()])
        self.notes.set(self.note_lines(width))
        height -= len(self.settings.strips(width)) + len(self.notes.strips(width))
        self.grid.display = self.shows_cells and self.sheet_layout is not None
        if self.grid.display:
            room = height - LEAST_RESULT_ROWS - PANEL_ROWS
            rows = max(HEADER_ROWS + 1, min(HEADER_ROWS + len(self.grid.rows), room))
            self.grid.styles.height = rows + PANEL_ROWS
            self.grid.draw(width - PANEL_COLUMNS, rows, self.result.bad_rows)
        lines = self.result_lines()[self.first_result : self.first_result + height]
        self.result_panel.set([self.result.headline, *lines], "Result")
        self.key_bar.set(self.key_hints())

    def result_lines(self) -> list[Text]:
        """The result with the notes on the sheet: after any problems, and before any records."""
        texts = (*self.result.notes, *self.sheet_notes)
        notes = [Text(one_line(note), styles.WARNING) for note in texts]
        if self.result.can_import:
            return [*notes, *self.result.lines]
        return [*self.result.lines, *notes]

    def settings_line(self) -> Text:
        layout, chosen = self.sheet_layout, self.chosen
        values = {}
        if (count := len(self.source.sheets)) > 1:
            name = shortened(printable(chosen.sheet_name), LONGEST_SHEET_NAME)
            values["s", "Sheet"] = f"{name} ({chosen.sheet_index + 1} of {count})"
        if layout:
            values["t", "Table"] = "?" if layout.rivals else layout.table
        if layout and layout.table != "jobs":
            values["u", "Update"] = "on" if chosen.wants_update else "off"
        if chosen.wage_every:
            values["w", "Wages"] = f"every {chosen.wage_every}"
        return Text("   ").join(
            Text.assemble((name, styles.KEY), f" {label}: ", (value, styles.STRONG))
            for (name, label), value in values.items()
        )

    def note_lines(self, width: int) -> list[Text]:
        notes = []
        if self.left_out:
            columns = counted(len(self.left_out), "column")
            notes.append(shortened(f"✗ {columns} left out: {', '.join(self.left_out)}", width))
        if self.possible_skills:
            names = listed((each.label for each in self.possible_skills), "or")
            advice = f"Players see skills. To make one, press + on {names}."
            notes.append(shortened(advice, width))
        if self.existing and not self.chosen.wants_update:
            exist, them = ("exists", "it") if self.existing == 1 else ("exist", "them")
            names = counted(self.existing, "name")
            notes.append(f"{names} {exist} already. Press u to update {them} from the sheet.")
        if self.encoding_note:
            notes.append(self.encoding_note)
        lines = [Text(note, styles.WARNING) for note in notes]
        if self.message:
            lines.append(Text(f"! {one_line(self.message)}", styles.BAD))
        return lines

    def key_hints(self) -> list[KeyHint]:
        hints = [KeyHint("enter", "Import", "enter")]
        if not self.shows_cells:
            hints += [KeyHint("↑↓", "Scroll", "down"), KeyHint("tab", "Cells", "tab")]
        elif self.sheet_layout:
            hints += [
                KeyHint("←→", "Column", "right"),
                KeyHint("c", "Change", "c"),
                KeyHint("x", "Leave out", "x"),
                KeyHint("tab", "Result", "tab"),
            ]
        return [*hints, KeyHint("esc", "Cancel", "escape")]

    # Moving

    def action_step_column(self, step: int) -> None:
        self.grid.step_column(step)
        self.draw()

    def action_step(self, rows: int) -> None:
        if self.grid.display:
            self.grid.top += rows
        else:
            last = len(self.result_lines()) - 1
            self.first_result = max(0, min(self.first_result + rows, last))
        self.draw()

    def action_page(self, pages: int) -> None:
        # A line of the result often wraps, so half a panel of them skips none.
        page = self.grid.page if self.grid.display else self.result_panel.size.height // 2
        self.action_step(pages * page)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-2)

    def action_switch_view(self) -> None:
        self.shows_cells = not self.shows_cells
        self.first_result = 0
        self.draw()

    # Choosing

    def action_step_sheet(self, step: int) -> None:
        self.chosen.step_sheet(step)
        self.grid.at = self.grid.top = 0
        self.try_again()

    def action_next_table(self) -> None:
        if self.sheet_layout:
            self.chosen.next_table(self.sheet_layout)
            self.try_again()

    def action_switch_updating(self) -> None:
        self.chosen.wants_update = not self.chosen.wants_update
        self.try_again()

    def once_table_is_known(self, then: Callable[[], object]) -> None:
        layout = self.sheet_layout
        if not (layout and layout.rivals):
            then()
            return

        def pick(table: str) -> None:
            self.chosen.pick_table(table)
            self.try_again()
            then()

        tied = [layout.table, *layout.rivals]
        actions = [MenuAction(each[0], each.capitalize(), "", partial(pick, each)) for each in tied]
        self.host.open(DetailDialog("Table", ["What do the rows hold?"], actions))

    def action_take_for(self) -> None:
        self.once_table_is_known(self.ask_for_key)

    def action_leave_out(self) -> None:
        self.once_table_is_known(partial(self.take_for, ""))

    def action_take_for_skill(self) -> None:
        self.once_table_is_known(self.take_for_skill)

    def take_for_skill(self) -> None:
        column = self.grid.column
        if column in self.possible_skills:
            self.take_for(header_word(column.header) + SKILL)
        else:
            self.message = "Only a crew's column of numbers that is left out can be made a skill."
            self.draw()

    def action_ask_for_period(self) -> None:
        def pick(period: str) -> None:
            self.chosen.wage_every = period
            self.try_again()

        actions = [
            MenuAction(each[0], f"Every {each}", "", partial(pick, each)) for each in WAGE_PERIODS
        ]
        self.host.open(DetailDialog("Wages", [imports.PeriodNeeded.QUESTION], actions))

    def ask_for_key(self) -> None:
        if (layout := self.sheet_layout) is None:
            return
        column = self.grid.column
        declared = fields.editable(TABLES[layout.table])
        offered = keys_to_offer(self.campaign, layout, column)

        def action(label: str, key: str, help: str = "") -> MenuAction:
            return MenuAction("", printable(label), help, partial(self.take_for, key))

        def actions(typed: str) -> Iterable[MenuAction]:
            for each in offered:
                yield action(label_of(each), each, declared[each].help if each in declared else "")
            yield action("Leave out", "", "The column is not read.")
            if layout.table == "characters":
                for skill in dict.fromkeys(map(header_word, (column.header, typed))):
                    if skill and skill + SKILL not in offered:
                        yield action(f"New skill: {label_of(skill)}", skill + SKILL)

        heading = f"Take the column {column.label} for"
        if self.grid.rows and (sample := cell_text(self.grid.rows[0][1], self.grid.at)):
            heading = f"Take the column {column.label}, such as {quote(sample)}, for"
        self.host.open(Picker(heading, "Type the first letters", actions))

    def take_for(self, key: str) -> None:
        if (layout := self.sheet_layout) is None:
            return
        self.shows_cells = True
        try:
            self.chosen.take_for(self.campaign, layout, self.grid.column, key)
        except Refusal as refusal:
            self.try_again(wording.sentence(refusal.problems[0].cause))
        else:
            self.try_again()

    # Importing

    def action_import(self) -> None:
        if self.sheet_layout and self.sheet_layout.rivals:
            self.once_table_is_known(self.draw)
        elif self.result.needs_period:
            self.action_ask_for_period()
        elif self.result.can_import:
            opened = self.host.opened.based_on(self.shown_revision)
            work = partial(imports.add, opened, self.source, self.chosen.choices)
            self.host.attempt(work, self.imported, self.refused)
        else:
            self.message = "Nothing was imported. The result says why."
            self.draw()

    def imported(self, report: Report[Imported]) -> None:
        self.action_close()
        if self.sheet_layout:
            records = records_named(report.view.campaign, self.sheet_layout)
            if records:
                self.host.show_record(records[0])
            elif jobs := [event.job for event in report.events if event.job]:
                self.host.show_in_queue(jobs[0])
        self.host.say(" ".join((f"{report.summary}.", *report.value.results, *report.value.notes)))

    def refused(self, refusal: Refusal) -> None:
        if isinstance(refusal, Conflict):
            self.host.attempt(self.host.opened.view, self.host.set_view)
            self.try_again(f"{refusal} Look at the result, and press enter again.")
        elif isinstance(refusal, imports.PeriodNeeded):
            self.action_ask_for_period()
        else:
            self.result = results.refused(refusal, self.source)._replace(can_import=True)
            self.first_result = 0
            self.draw()

    def is_paste(self, text: str) -> bool:
        """Whether a burst of text is a paste.

        Read as keys, its line breaks would start the import.
        """
        return pastes.is_paste(text)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        text = pastes.with_plain_newlines(event.text)
        if not is_a_table(text, is_expected=True):
            return

        def replace(source: Source) -> None:
            self.action_close()
            self.host.open(ImportPreview(source, self.chosen.likely_tables))

        def keep(refusal: Refusal) -> None:
            self.try_again(f"The new paste was not read: {refusal}")

        self.host.attempt(partial(imports.from_paste, text), replace, keep)


def open_question(layout: Layout) -> Result | None:
    """A question about the table or the name column, if the GM must choose one before a dry run."""
    if layout.rivals:
        tables = listed([layout.table, *layout.rivals])
        return results.question(f"Are these {tables}? Press t to pick the table.")
    if all(each.key != "name" for each in layout.columns):
        return results.question("Which column has the names? Go to it, press c and choose Name.")
    return None


def preview_paste(app: Host, text: str, tab: str) -> bool:
    """Open the import preview if the pasted text is a table. Returns whether it is one."""
    likely_tables = TABLES_OF_TAB.get(tab, ())
    if not is_a_table(text, is_expected=bool(likely_tables)):
        return False
    app.attempt(
        partial(imports.from_paste, text),
        lambda source: app.open(ImportPreview(source, likely_tables)),
        lambda refusal: app.refuse(Refusal(f"the paste was not read: {refusal}")),
    )
    return True
