"""The form. It draws its rows as text, and moves a single editor over the current one."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widget import Widget

from tracker.actions.opened import Action, Conflict, OpenCampaign, Report, View
from tracker.actions.subjects import GuardedCampaign, Record, address_of
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Named
from tracker.engine.secrecy import is_secret
from tracker.engine.values.fields import FLAG, shown
from tracker.ui.dialogs import drawing
from tracker.ui.dialogs.dialog import PANEL_COLUMNS, PANEL_ROWS, Dialog
from tracker.ui.dialogs.drawing import DrawnRow
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, reason, without
from tracker.ui.dialogs.state import AFRESH, MORE, FieldsFor, FormDraft, FormState
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Line, Lines, Panel

PREVIEW_DELAY_SECONDS = 0.05
LEAST_ROWS = 3
MOST_SIDE_ROWS = 10
DRAFTS: WeakKeyDictionary[object, dict[Hashable, FormDraft]] = WeakKeyDictionary()
"""The unsaved input of forms that were left with esc, by app and then by `Form.draft_key`."""


class Completions(Suggester):
    def __init__(self, form: "Form") -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.form = form

    async def get_suggestion(self, value: str) -> str | None:
        return self.form.field.suggestion(value)


class Form(Dialog):
    DEFAULT_CSS = """
    Form { align: center top; }
    Form #fields, Form #side { height: 100%; }
    Form Editor { position: absolute; }
    Form > .form--field { background: $foreground 7%; text-style: underline; }
    Form:ansi > .form--field { background: ansi_default; }
    """
    FIELDS_SHARE = 0.55
    """The share of the form's width for its fields. The rest shows the current field's help."""
    COMPONENT_CLASSES: ClassVar[set[str]] = {"form--field"}
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "submit"),
        key("tab", "next_cell"),
        key("shift+tab", "previous_cell"),
        key("down", "next_row(1)"),
        key("up", "next_row(-1)"),
        key("pagedown", "step(8)"),
        key("pageup", "step(-8)"),
        key("right", "cycle(1)"),
        key("left", "cycle(-1)"),
    ]

    def __init__(
        self,
        title: str,
        fields: Iterable[FormField] | FieldsFor,
        save: Callable[[ActionRunner, Values], Any],
        values: Mapping[str, str] | None = None,
        *,
        intro: Sequence[Line] = (),
        preview: Callable[[Any], Sequence[Line]] | None = None,
        preview_rows: int = 3,
        watch: Callable[[Campaign], object] | None = None,
        then: Callable[[Any], object] | None = None,
        only_changes: bool = False,
        start: str = "",
        verb: str = "Save",
        about: Iterable[Record] = (),
        keep_draft: bool = True,
    ) -> None:
        """`save` gets the fields' values or, with `only_changes`, just those that were changed.

        `preview` words the result of a dry run of `save`, after each key. `watch` picks out what
        another GM must not have changed meanwhile. `then` gets the result once it is saved.
        `about` has the records that the form works on. Once one is gone, the form can't be saved.
        """
        super().__init__(title, about)
        self.state = FormState(
            lambda: self.host.view, fields, values, only_changes=only_changes, start=start
        )
        self.save, self.preview, self.watch_for, self.then = save, preview, watch, then
        self.verb = verb
        self.seen: View | None = None
        """The view of the campaign that the GM saw, which is kept only if the form has a `watch`.
        """
        addresses = (address_of(each.record) for each in self.subjects)
        self.keep_draft = keep_draft
        self.occasion = (*addresses, start, *map(str, intro))
        """The records, first field and intro, which tell apart drafts with the same title."""
        self.taken = ""
        """The editor's text as it was when last copied into `values`."""
        self.refusal: Refusal | None = None
        """The refusal from the last dry run, or None if that run succeeded."""
        self.preview_lines: Sequence[Line] = ()
        self.top = 0
        self.least_rows = LEAST_ROWS
        self.box_top: int | None = None
        self.shown_rows: list[DrawnRow] = []
        self.editor = Editor()
        self.intro = Lines(intro, id="intro")
        self.editor.suggester = Completions(self)
        self.field_lines = Lines(more="  ↓ more", id="fields")
        self.side = Panel(id="side")
        self.columns = Horizontal(self.field_lines, self.side, self.editor)
        self.result = Panel(title="Preview", id="preview")
        self.problem = Lines(id="problem")
        self.preview_rows = preview_rows + PANEL_ROWS if preview else 0

    @property
    def field(self) -> FormField:
        return self.state.field

    def body(self) -> Iterable[Widget]:
        return self.intro, self.columns, self.problem, self.result

    def on_mount(self) -> None:
        if self.watch_for:
            self.seen = self.host.view
        self.begin(DRAFTS.get(self.app, {}).pop(self.draft_key(), None))
        self.set_focus(self.editor)

    def begin(self, draft: FormDraft | None) -> None:
        self.state.begin(draft)
        self.box.border_subtitle = "your draft, as you left it" if draft else ""
        self.edit_cell()
        self.update_preview()

    def draft_key(self) -> Hashable:
        """The key of this form's draft. It matches only the same form on an unchanged record."""
        return self.host.opened.folder, self.heading, self.occasion, *self.state.original.items()

    def action_close(self) -> None:
        if self.app.screen is self:
            self.take_text()
            if self.keep_draft and (draft := self.state.draft()):
                DRAFTS.setdefault(self.app, {})[self.draft_key()] = draft
                self.host.say(f"{self.heading}: not saved. The draft is kept for next time.")
        super().action_close()

    def on_resize(self) -> None:
        self.box_top = None
        self.draw()

    def refresh_fields(self) -> None:
        state = self.state
        renamed = state.refresh()
        if state.at in renamed:
            self.go_to(state.at, state.entries.row)
        if renamed:
            self.update_preview()

    def guarded(self) -> OpenCampaign:
        """The open campaign, made to refuse actions if a record that the form works on is gone."""
        return GuardedCampaign(self.host.opened, (*self.subjects, *self.state.subjects()))

    def go_to(self, name: str, row: int = 0) -> None:
        self.state.go_to(name, row)
        self.edit_cell()

    def edit_cell(self) -> None:
        self.editor.value = self.taken = self.field.shown(self.state.entries.cell)
        self.editor.select_all()
        self.draw()

    def take_text(self) -> None:
        """Copy the editor's text into the current field, and refresh the form if it differs."""
        state = self.state
        if state.at not in state.fields or self.editor.value == self.taken:
            return
        self.taken = self.editor.value
        if state.put(self.taken):
            self.changed()
        else:
            state.note_records()

    def changed(self) -> None:
        self.refresh_fields()
        self.update_preview()

    def on_input_changed(self) -> None:
        self.take_text()
        self.draw()

    def draw(self) -> None:
        state = self.state
        if not state.fields:
            return
        self.problem.set(Text(f"! {text}", styles.BAD) for text in state.error_texts())
        refused = drawing.refusal_lines(state, self.refusal) if self.refusal else None
        self.result.set(refused or self.preview_lines)
        left = int(self.room.width * self.FIELDS_SHARE)
        side_width = self.room.width - left - PANEL_COLUMNS
        more_rows = 1 if state.under_more else 0
        main = max(self.least_rows, len(state.fields) - len(state.under_more) + more_rows)
        spaced = 2 * main + self.preview_rows + len(self.intro.lines) < self.room.height
        box = self.get_component_rich_style("form--field")
        rows = drawing.form_rows(state, left, box, spaced=spaced)
        least = 2 * self.least_rows if spaced else self.least_rows
        height = self.height_for(max(len(rows), least) + 2, side_width)
        if len(rows) < height:
            # The first row is level with the first line of the panel beside it.
            rows.insert(0, DrawnRow("", 0, Text()))
        here = next(y for y, row in enumerate(rows) if row[:2] == (state.at, state.entries.row))
        # The last row may be replaced by "more", so the current row stays above it.
        self.top = max(0, min(max(self.top, here + 2 - height), here - 1, len(rows) - height))
        self.shown_rows = rows[self.top :]
        self.field_lines.set(row.text for row in self.shown_rows)
        self.field_lines.styles.width = left
        self.side.styles.width = side_width + PANEL_COLUMNS
        side = drawing.side_lines(self.field, self.editor.value, side_width, height - PANEL_ROWS)
        self.side.set(side, self.field.label)
        self.place_editor(left, here - self.top)
        self.fit_box(height)
        leave = "Keep as draft" if self.keep_draft and state.draft() else "Cancel"
        self.key_bar.set([*self.key_hints(), KeyHint("esc", leave, "escape")])

    def place_editor(self, left: int, y: int) -> None:
        state = self.state
        spans = drawing.cell_spans(state.stops[state.at], left, self.editor.value)
        x, width = spans[state.entries.column]
        if state.at not in state.fields:
            # On More and Start afresh, the editor covers the row's text only once something is
            # typed.
            x, width = (x + 1, width - 1) if self.editor.value else (x, 1)
        self.editor.password = self.field.masked
        self.editor.placeholder = self.field.shown(self.field.hint)
        self.editor.styles.offset = x, y
        self.editor.styles.width = width

    def fit_box(self, height: int) -> None:
        """Size and place the form's box. It grows downwards, so that the fields don't move."""
        self.columns.styles.height = height
        preview = 0
        if self.preview:
            # A long preview takes whatever room is spare.
            needed = len(self.result.strips(self.room.width - PANEL_COLUMNS)) + PANEL_ROWS
            preview = min(max(self.preview_rows, needed), self.free_rows - height)
            self.result.styles.height = preview
        self.result.display = bool(self.preview)
        spare = max(0, self.free_rows - height - preview)
        if self.box_top is None:
            self.box_top = spare // 2
        self.place_box(min(self.box_top, spare))

    def place_box(self, top: int) -> None:
        self.box.styles.offset = 0, top

    def height_for(self, rows: int, side_width: int) -> int:
        """The height of the fields' area, which fits any field's options and so stays steady."""
        if rows < MOST_SIDE_ROWS + PANEL_ROWS:
            sides = (
                drawing.side_height(field, side_width, MOST_SIDE_ROWS) + PANEL_ROWS
                for field in self.state.stops.values()
            )
            rows = max(rows, *sides)
        errors = len(self.problem.strips(self.room.width))
        # Errors take their rows from the preview.
        return max(3, min(rows, self.free_rows - max(0, self.preview_rows - errors)))

    @property
    def free_rows(self) -> int:
        """The number of screen rows that the intro and errors leave for the fields and the preview."""
        width, room = self.room
        return room - len(self.intro.strips(width)) - len(self.problem.strips(width))

    def key_hints(self) -> list[KeyHint]:
        state = self.state
        keys = [KeyHint("enter", "Start afresh" if state.at == AFRESH else self.verb, "enter")]
        if len(state.stops) > 1:
            keys.append(KeyHint("tab", "Open" if state.at == MORE else "Next", "tab"))
        if self.field.options:
            keys.append(self.choosing_hint())
        if state.stops[state.at].rows and state.entries.name:
            keys.append(KeyHint("↓", "Another row", "down"))
        return keys

    def choosing_hint(self) -> KeyHint:
        return KeyHint("←→", "Choose", "right")

    def action_step(self, rows: int, entry: int = 0) -> None:
        self.take_text()
        if self.state.at == MORE and rows > 0:
            self.open_more()
            return
        self.go_to(self.state.stop_after(rows), entry)

    def open_more(self) -> None:
        label = self.field.completed(self.editor.value)
        fields = self.state.under_more
        self.go_to(next((each for each in fields if each.label == label), fields[0]).name)

    def action_next_cell(self) -> None:
        self.take_text()
        name = self.state.entries.name
        # A table that was typed as name=value needs no second cell.
        if self.field.second and name and "=" not in name:
            self.state.entries.column = 1
            self.edit_cell()
        else:
            self.action_step(1)

    def action_previous_cell(self) -> None:
        self.take_text()
        if self.state.entries.column:
            self.state.entries.column = 0
            self.edit_cell()
        else:
            self.action_step(-1)

    def action_next_row(self, step: int) -> None:
        state = self.state
        self.take_text()
        entries = state.entries
        field = state.stops[state.at]
        if field.rows and step > 0 and (entries.name or entries.row + 1 < len(entries.rows)):
            self.go_to(state.at, entries.rows_in(field, entries.row + 1))
        elif field.rows and step < 0 and entries.row:
            self.go_to(state.at, entries.rows_in(field, entries.row) - 1)
        else:
            self.action_step(step, min(step, 0))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "cycle":
            return True
        # Among typed text the arrows move the cursor.
        text, field = self.editor.value, self.field
        is_option = text in map(field.shown, field.options)
        untouched = not text or (is_option and self.editor.selected_text == text)
        return bool(field.options) and (untouched or (field.closed and not field.many))

    def action_cycle(self, step: int) -> None:
        options = list(self.field.options)
        now = self.field.completed(self.editor.value) or self.field.hint
        index = options.index(now) + step if now in options else min(step, 0)
        self.pick(options[index % len(options)])

    def pick(self, option: str) -> None:
        self.editor.value = self.field.shown(option)
        self.editor.select_all()
        self.on_input_changed()

    def on_click(self, event: events.Click) -> None:
        if option := event.style.meta.get("option"):
            before = self.editor.value.strip(", ") if self.field.many else ""
            self.pick(f"{before}, {option}" if before else option)
            if self.state.at == MORE:
                self.open_more()
        elif self.field_lines.region.contains_point(event.screen_offset):
            y = event.screen_y - self.field_lines.region.y
            name, entry, _ = self.shown_rows[min(y, len(self.shown_rows) - 1)]
            self.take_text()
            if name in self.state.stops:
                self.go_to(name, entry if name in self.state.fields else 0)
                if name == MORE:
                    self.open_more()
                elif name == AFRESH:
                    self.begin(None)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-2)

    def given(self) -> Values:
        """The values that `save` gets."""
        return self.state.given()

    def update_preview(self) -> None:
        if (preview := self.preview) is None:
            return
        runner = ActionRunner(self.guarded(), dry_run=True)
        values = self.given()

        def compute() -> Sequence[Line] | Refusal:
            try:
                return preview(self.save(runner, values))
            except Refusal as refusal:
                return refusal

        self.host.background("preview", compute, self.show_preview, PREVIEW_DELAY_SECONDS)

    def show_preview(self, found: Sequence[Line] | Refusal) -> None:
        if self.is_attached:
            self.refusal = found if isinstance(found, Refusal) else None
            self.preview_lines = () if isinstance(found, Refusal) else found
            self.draw()

    def action_submit(self) -> None:
        self.take_text()
        if self.state.at == AFRESH:
            self.begin(None)
            return
        if self.state.at == MORE and self.editor.value:
            self.open_more()
            return
        self.refresh_fields()
        opened = self.guarded()
        values = self.given()
        if (watch := self.watch_for) and (seen := self.seen):
            opened = opened.based_on(seen.revision, lambda now: watch(now) == watch(seen.campaign))
        self.host.attempt(lambda: self.save(ActionRunner(opened), values), self.saved, self.refused)

    def saved(self, result: Any) -> None:
        self.keep_draft = False
        self.action_close()
        if self.then:
            self.then(result)

    def refused(self, refusal: Refusal) -> None:
        state = self.state
        state.note_errors(refusal)
        if isinstance(refusal, Conflict):
            state.general_errors = [f"{refusal} What you typed is kept: enter again goes ahead."]
            self.host.attempt(self.host.opened.view, self.reload)
        self.go_to(next((name for name in state.fields if name in state.errors), state.at))

    def reload(self, view: View) -> None:
        self.host.set_view(view)
        self.seen = view
        self.changed()


class FilterForm(Form):
    """The form that filters a list. `apply` gets the filter's values after each key."""

    DEFAULT_CSS = "FilterForm { align: center bottom; background: $background 0%; }"

    def __init__(
        self,
        title: str,
        choices: Mapping[str, list[str]],
        terms: Values,
        apply: Callable[[Values], None],
    ) -> None:
        fields = [FormField("text", "Words that a row must have.")]
        fields += [FormField(name).offer(options) for name, options in choices.items()]
        super().__init__(f"Filter: {title}", fields, lambda *_: None, terms, verb="Keep")
        self.apply = apply
        self.least_rows = 1
        self.keep_draft = False

    def place_box(self, top: int) -> None:
        """Leave the filter's box at the bottom of the screen, where it doesn't cover the list."""

    def height_for(self, rows: int, side_width: int) -> int:
        return rows

    def changed(self) -> None:
        self.apply(self.state.values)

    def saved(self, result: Any) -> None:
        super().action_close()

    def action_close(self) -> None:
        if self.state.values != self.state.original:
            self.apply(self.state.original)
        super().action_close()


def edit_record(
    app: Host,
    record: Named,
    fields: Iterable[FormField],
    action: Action[Any, Any],
    start: str = "",
    proposed: Values | None = None,
) -> None:
    """Open the form that edits a character, an item or stock, with `proposed` typed in."""

    def save(run: ActionRunner, values: Values) -> Report[Any]:
        return run(action, record.id, without(values, "reason"), values.get("reason", ""))

    def current(campaign: Campaign) -> Values:
        if (found := campaign.table_of(type(record)).get(record.id)) is None:
            return {}
        # Stock may be secret without the GM's mark.
        secret = FLAG.show(is_secret(campaign, record.id))
        return shown(found, campaign.context) | {"secret": secret}

    why = reason()
    why.more = True
    form = Form(
        f"Edit {record.name}",
        [*fields, why],
        save,
        current(app.campaign),
        only_changes=True,
        watch=current,
        start=start,
        about=[record],
    )
    form.state.proposed = proposed or {}
    app.open(form)
