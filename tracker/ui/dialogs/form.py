"""The form. It draws its rows as text, and moves a single editor over the current one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widget import Widget

from tracker.actions.opened import Action, Conflict, Report, View
from tracker.engine.errors import Refusal
from tracker.engine.fields import shown
from tracker.engine.model import Campaign, Named
from tracker.text import events as wording
from tracker.ui.dialogs.dialog import Dialog, Editor
from tracker.ui.dialogs.fields import LINE_BREAK, ActionRunner, FormField, Values, reason, without
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Line, Lines, fit

PREVIEW_DELAY_SECONDS = 0.05
LEAST_ROWS = 6
LABEL_WIDTH = 15
_plain = Console()


class Completions(Suggester):
    def __init__(self, form: "Form") -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.form = form

    async def get_suggestion(self, value: str) -> str | None:
        return self.form.field.suggestion(value)


class Form(Dialog):
    DEFAULT_CSS = """
    Form #fields { height: 100%; }
    Form #side { height: 100%; padding-left: 1; border-left: solid $foreground 25%; }
    Form Editor { position: absolute; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "submit"),
        key("tab,down", "step(1)"),
        key("shift+tab,up", "step(-1)"),
        key("pagedown", "step(8)"),
        key("pageup", "step(-8)"),
        key("right", "cycle(1)"),
        key("left", "cycle(-1)"),
    ]

    def __init__(
        self,
        title: str,
        fields: Iterable[FormField] | Callable[[Values], Iterable[FormField]],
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
    ) -> None:
        """`save` gets the values; with `only_changes`, just those that were changed.

        `preview` words the result of a dry run of it, after each key. `watch` picks out what
        another GM must not have changed meanwhile. `then` gets the result once it is saved.
        """
        super().__init__(title)
        fixed = [] if callable(fields) else list(fields)
        self.make_fields = fields if callable(fields) else lambda _: fixed
        self.save, self.preview, self.watch_for, self.then = save, preview, watch, then
        self.original = {
            name: text.replace("\n", LINE_BREAK) for name, text in (values or {}).items()
        }
        self.values: Values = dict(self.original)
        self.only_changes, self.verb, self.at = only_changes, verb, start
        self.fields: dict[str, FormField] = {}
        self.errors: dict[str, str] = {}
        self.seen: View | None = None
        """The campaign as the GM saw it, if there is something to watch."""
        self.top, self.least_rows = 0, LEAST_ROWS
        self.shown_rows: list[str] = []
        self.editor, self.intro = Editor(), Lines(intro, id="intro")
        self.editor.suggester = Completions(self)
        self.field_lines, self.side = Lines(more="↓ more", id="fields"), Lines(id="side")
        self.columns = Horizontal(self.field_lines, self.side, self.editor)
        self.result, self.problem = Lines(title="", id="preview"), Lines(id="problem")
        self.preview_rows = preview_rows + 1 if preview else 0

    @property
    def field(self) -> FormField:
        return self.fields[self.at]

    def body(self) -> Iterable[Widget]:
        return self.intro, self.columns, self.result, self.problem

    def on_mount(self) -> None:
        if self.watch_for:
            self.seen = self.host.view
        self.refresh_fields()
        self.set_focus(self.editor)
        self.go_to(self.at)
        self.update_preview()

    def on_resize(self) -> None:
        self.draw()

    def refresh_fields(self) -> None:
        self.fields = {field.name: field for field in self.make_fields(self.values)}
        self.at = self.at if self.at in self.fields else next(iter(self.fields))

    def go_to(self, name: str) -> None:
        self.at = name
        self.editor.value = self.values.get(name, "")
        self.editor.select_all()
        self.draw()

    def take_text(self) -> None:
        """Read the editor into the values."""
        value = self.field.completed(self.editor.value)
        if value != self.values.get(self.at, ""):
            self.values[self.at] = value
            self.errors.pop(self.at, None)
            self.changed()

    def changed(self) -> None:
        self.refresh_fields()
        self.update_preview()

    def on_input_changed(self) -> None:
        self.take_text()
        self.draw()

    def draw(self) -> None:
        left = self.room.width * 10 // 19
        right = self.room.width - left
        rows = field_rows(self.fields, self.values, self.errors, self.at, left)
        height = self.height_for(len(rows), right - 2)
        here = [y for y, (name, _) in enumerate(rows) if name == self.at]
        # The last row may be replaced by "more", so the current row stays above it.
        self.top = max(0, min(max(self.top, here[-1] + 2 - height), here[0], len(rows) - height))
        self.shown_rows = [name for name, _ in rows[self.top :]]
        self.columns.styles.height = height
        if self.preview:
            # A long preview takes whatever room is spare.
            needed = len(self.result.strips(self.room.width))
            self.result.styles.height = max(self.preview_rows, min(needed, self.free_rows - height))
        self.result.display = bool(self.preview)
        self.field_lines.styles.width, self.side.styles.width = left, right
        self.field_lines.set(line for _, line in rows[self.top :])
        self.side.set(side_lines(self.field, self.editor.value, right - 2, height))
        self.editor.placeholder = self.field.hint
        self.editor.styles.offset = LABEL_WIDTH, here[0] - self.top
        self.editor.styles.width = left - LABEL_WIDTH - 1
        self.key_bar.set([*self.key_hints(), KeyHint("esc", "Cancel", "escape")])

    def height_for(self, rows: int, side_width: int) -> int:
        """Enough for any row's options, so that the box keeps its size from row to row."""
        height, tall = max(rows, self.least_rows), 2 * self.least_rows
        if height < tall:
            sides = (side_height(field, side_width, tall) for field in self.fields.values())
            height = max(height, *sides)
        return max(2, min(height, self.free_rows - self.preview_rows))

    @property
    def free_rows(self) -> int:
        """For the fields and the preview."""
        width, room = self.room
        return room - len(self.intro.strips(width)) - len(self.problem.strips(width))

    def key_hints(self) -> list[KeyHint]:
        keys = [KeyHint("enter", self.verb, "enter")]
        if len(self.fields) > 1:
            keys.append(KeyHint("tab", "Next", "tab"))
        if self.field.options:
            keys.append(self.choosing_hint())
        return keys

    def choosing_hint(self) -> KeyHint:
        return KeyHint("←→", "Choose", "right")

    def action_step(self, rows: int) -> None:
        self.take_text()
        names = list(self.fields)
        index = names.index(self.at) + rows
        wraps = abs(rows) == 1
        self.go_to(names[index % len(names) if wraps else max(0, min(index, len(names) - 1))])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "cycle":
            return True
        # Among typed text the arrows move the cursor.
        text, field = self.editor.value, self.field
        untouched = not text or (text in field.options and self.editor.selected_text == text)
        return bool(field.options) and (untouched or (field.closed and not field.many))

    def action_cycle(self, step: int) -> None:
        options = list(self.field.options)
        now = self.field.completed(self.editor.value) or self.field.hint
        index = options.index(now) + step if now in options else min(step, 0)
        self.pick(options[index % len(options)])

    def pick(self, option: str) -> None:
        self.editor.value = option
        self.editor.select_all()
        self.on_input_changed()

    def on_click(self, event: events.Click) -> None:
        if option := event.style.meta.get("option"):
            before = self.editor.value.strip(", ") if self.field.many else ""
            self.pick(f"{before}, {option}" if before else option)
        elif self.field_lines.region.contains_point(event.screen_offset):
            y = event.screen_y - self.field_lines.region.y
            name = self.shown_rows[min(y, len(self.shown_rows) - 1)]
            self.take_text()
            self.go_to(name if name in self.fields else self.at)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-2)

    def given(self) -> Values:
        """The values of the visible fields."""
        return {
            name: text.replace(LINE_BREAK, "\n")
            for name in self.fields
            if (text := self.values.get(name, "")) != self.original.get(name, "")
            or not self.only_changes
        }

    def update_preview(self) -> None:
        if (preview := self.preview) is None:
            return
        runner, values = ActionRunner(self.host.opened, dry_run=True), self.given()

        def compute() -> Sequence[Line]:
            try:
                return preview(self.save(runner, values))
            except Refusal as refusal:
                return self.as_lines(refusal)

        self.host.background("preview", compute, self.show_preview, PREVIEW_DELAY_SECONDS)

    def show_preview(self, lines: Sequence[Line]) -> None:
        if self.is_attached:
            self.result.set(lines, "")
            self.draw()

    def row_of(self, place: tuple[str, ...]) -> str | None:
        return next((name for name in place if name in self.fields), None)

    def as_lines(self, refusal: Refusal) -> list[Line]:
        """A dry run's refusal. It is quiet, since the GM may still be typing."""
        fields, found = self.fields, list[Line]()
        for problem in refusal.problems:
            field = fields.get(self.row_of(problem.place) or "")
            text = f"{field.label}: {problem.cause}" if field else wording.sentence(str(problem))
            found.append(Text(text, styles.QUIET))
        return found

    def action_submit(self) -> None:
        self.take_text()
        opened, values = self.host.opened, self.given()
        if (watch := self.watch_for) and (seen := self.seen):
            opened = opened.based_on(seen.revision, lambda now: watch(now) == watch(seen.campaign))
        self.host.attempt(lambda: self.save(ActionRunner(opened), values), self.saved, self.refused)

    def saved(self, result: Any) -> None:
        self.action_close()
        if self.then:
            self.then(result)

    def refused(self, refusal: Refusal) -> None:
        self.errors, general = {}, []
        for problem in refusal.problems:
            if name := self.row_of(problem.place):
                inner = problem.place[problem.place.index(name) + 1 :]
                self.errors.setdefault(name, wording.sentence(": ".join((*inner, problem.cause))))
            else:
                general.append(wording.sentence(str(problem)))
        if isinstance(refusal, Conflict):
            general = [f"{refusal} What you typed is kept: enter again goes ahead."]
            self.host.attempt(self.host.opened.view, self.reload)
        self.problem.set(Text(f"! {text}", styles.BAD) for text in general[:3])
        self.go_to(next((name for name in self.fields if name in self.errors), self.at))

    def reload(self, view: View) -> None:
        self.host.set_view(view)
        self.seen = view
        self.changed()


def wrapped(text: str, width: int) -> list[str]:
    return [line.plain for line in Text(text).wrap(_plain, max(1, width))] if text else []


def field_rows(
    fields: Mapping[str, FormField],
    values: Mapping[str, str],
    errors: Mapping[str, str],
    at: str,
    width: int,
) -> list[tuple[str, Text]]:
    """Each screen row, with the name of the field that it belongs to."""
    rows = []
    for name, field in fields.items():
        label = fit(("›" if name == at else " ") + field.label, LABEL_WIDTH - 1) + " "
        value = values.get(name, "")
        usual = not value or value == field.hint
        row = Text(no_wrap=True)
        row.append(label, styles.KEY if name == at else styles.PLAIN)
        text = fit(value or field.hint, width - LABEL_WIDTH - 1)
        row.append(text, styles.QUIET if usual else styles.PLAIN)
        rows.append((name, row))
        if name in errors:
            for number, line in enumerate(wrapped(errors[name], width - 4)):
                sign = " " if number else "!"
                rows.append((name, Text(f" {sign} {line}", styles.BAD, no_wrap=True)))
    return rows


def side_height(field: FormField, width: int, most: int) -> int:
    """The rows that its help and options would take with nothing cut, up to a limit."""
    if len(field.options) >= most:
        return most
    return min(most, len(side_lines(field, "", width, 2 * most)))


def side_lines(field: FormField, text: str, width: int, height: int) -> list[Text]:
    """The field's help, and as many of its options as fit around the chosen one."""
    lines = [Text(line, styles.QUIET, no_wrap=True) for line in wrapped(field.help, width)]
    typed = text.rpartition(",")[2].strip() if field.many else text
    chosen = field.completed(typed) or ("" if field.many else field.hint)
    options = field.matches(typed) if typed and typed not in field.options else list(field.options)
    start = max(0, options.index(chosen) - height) if chosen in options else 0
    near = {option: field.options[option] for option in options[start : start + 2 * height + 1]}
    return lines + option_rows(near, chosen, width, height - len(lines))


def option_rows(notes: Mapping[str, str], chosen: str, width: int, room: int) -> list[Text]:
    """Notes too long to fit beside their options go under them: all, or else the chosen one."""
    name_width = min(width, max(map(cell_len, notes), default=0))
    note_width = width - name_width - 1
    too_long = {option for option, note in notes.items() if cell_len(note) > note_width}
    under = {option: wrapped(note, width - 2) for option, note in notes.items() if too_long}
    if len(notes) + sum(map(len, under.values())) > room:
        under = {chosen: under[chosen]} if chosen in too_long else {}
    rows: list[Text] = []
    first = end = 0
    for option, note in notes.items():
        style = styles.CURSOR if option == chosen else styles.PLAIN
        row = Text(no_wrap=True)
        row.append(fit(option, name_width), style + Style(meta={"option": option}))
        if option not in under:
            row.append(f" {fit(note, note_width)}", styles.QUIET)
        below = [Text(f"  {line}", styles.QUIET, no_wrap=True) for line in under.get(option, ())]
        if option == chosen:
            first, end = len(rows), len(rows) + 1 + len(below)
        rows += [row, *below]
    return rows[max(0, min(end + 1 - room, first, len(rows) - room)) :]


class FilterForm(Form):
    """The filter of a list. `apply` gets the values after each key."""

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
        self.apply, self.least_rows = apply, 2

    def changed(self) -> None:
        self.apply(self.values)

    def saved(self, result: Any) -> None:
        super().action_close()

    def action_close(self) -> None:
        if self.values != self.original:
            self.apply(self.original)
        super().action_close()


def edit_record(
    app: Host, record: Named, fields: Iterable[FormField], action: Action[Any, Any], start: str = ""
) -> None:
    """The form that changes a character or an item."""

    def save(run: ActionRunner, values: Values) -> Report[Any]:
        # Another GM may have renamed it, or removed it and reused its name.
        if not (name := current(app.campaign).get("name")):
            raise Refusal(f"{record.name} has been removed.")
        return run(action, name, without(values, "reason"), values.get("reason", ""))

    def current(campaign: Campaign) -> Values:
        found = campaign.characters.get(record.id) or campaign.items.get(record.id)
        return shown(found, campaign.context) if found else {}

    rows, values, title = [*fields, reason()], current(app.campaign), f"Edit {record.name}"
    app.open(Form(title, rows, save, values, only_changes=True, watch=current, start=start))
