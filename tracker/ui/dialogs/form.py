"""The one form. It draws its rows as text, and moves a single editor over the row in hand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widget import Widget

from tracker.actions.opened import Conflict, View
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.reports import explain
from tracker.ui import styles
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import LINE_BREAK, Entry, Values
from tracker.ui.dialogs.form_layout import LABEL_WIDTH, field_rows, side_height, side_lines
from tracker.ui.keys import key
from tracker.ui.widgets.bar import Hint
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.lines import Line, Lines

PREVIEW_DELAY_SECONDS = 0.05
LEAST_ROWS = 6


class Completions(Suggester):
    def __init__(self, form: "Form") -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.form = form

    async def get_suggestion(self, value: str) -> str | None:
        return self.form.entry.suggestion(value)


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
        entries: Iterable[Entry] | Callable[[Values], Iterable[Entry]],
        save: Callable[[Doer, Values], Any],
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

        `preview` words the result of a rehearsal of it, after each key. `watch` picks out what
        another GM must not have changed meanwhile. `then` gets the result once it is saved.
        """
        super().__init__(title)
        fixed = [] if callable(entries) else list(entries)
        self.make_entries = entries if callable(entries) else lambda _: fixed
        self.save, self.preview, self.watch_for, self.then = save, preview, watch, then
        self.original = {
            name: text.replace("\n", LINE_BREAK) for name, text in (values or {}).items()
        }
        self.values: Values = dict(self.original)
        self.only_changes, self.verb, self.at = only_changes, verb, start
        self.entries: dict[str, Entry] = {}
        self.errors: dict[str, str] = {}
        self.seen: View | None = None
        """The campaign as the GM saw it, if there is something to watch."""
        self.top, self.least_rows = 0, LEAST_ROWS
        self.shown_rows: list[str] = []
        self.editor, self.intro = Editor(), Lines(intro, id="intro")
        self.editor.suggester = Completions(self)
        self.fields, self.side = Lines(more="↓ more", id="fields"), Lines(id="side")
        self.columns = Horizontal(self.fields, self.side, self.editor)
        self.result, self.problem = Lines(title="", id="preview"), Lines(id="problem")
        self.preview_rows = preview_rows + 1 if preview else 0
        self.result.styles.height = self.preview_rows

    @property
    def entry(self) -> Entry:
        return self.entries[self.at]

    def body(self) -> Iterable[Widget]:
        return self.intro, self.columns, self.result, self.problem

    def on_mount(self) -> None:
        if self.watch_for:
            self.seen = self.tracker.view
        self.refresh_entries()
        self.set_focus(self.editor)
        self.go_to(self.at)
        self.rehearse()

    def on_resize(self) -> None:
        self.draw()

    def refresh_entries(self) -> None:
        self.entries = {entry.name: entry for entry in self.make_entries(self.values)}
        self.at = self.at if self.at in self.entries else next(iter(self.entries))

    def go_to(self, name: str) -> None:
        self.at = name
        self.editor.value = self.values.get(name, "")
        self.editor.select_all()
        self.draw()

    def take_text(self) -> None:
        """Read the editor into the values."""
        value = self.entry.completed(self.editor.value)
        if value != self.values.get(self.at, ""):
            self.values[self.at] = value
            self.errors.pop(self.at, None)
            self.changed()

    def changed(self) -> None:
        self.refresh_entries()
        self.rehearse()

    def on_input_changed(self) -> None:
        self.take_text()
        self.draw()

    def draw(self) -> None:
        left = self.room.width * 10 // 19
        right = self.room.width - left
        rows = field_rows(self.entries, self.values, self.errors, self.at, left)
        height = self.height_for(len(rows), right - 2)
        here = [y for y, (name, _) in enumerate(rows) if name == self.at]
        # The last row may give way to "more", so the row in hand stays above it.
        self.top = max(0, min(max(self.top, here[-1] + 2 - height), here[0], len(rows) - height))
        self.shown_rows = [name for name, _ in rows[self.top :]]
        self.columns.styles.height = height
        self.fields.styles.width, self.side.styles.width = left, right
        self.fields.set(line for _, line in rows[self.top :])
        self.side.set(side_lines(self.entry, self.editor.value, right - 2, height))
        self.editor.placeholder = self.entry.hint
        self.editor.styles.offset = LABEL_WIDTH, here[0] - self.top
        self.editor.styles.width = left - LABEL_WIDTH - 1
        self.key_bar.set([*self.key_hints(), Hint("esc", "Cancel", "escape")])

    def height_for(self, rows: int, side_width: int) -> int:
        """Enough for any row's options, so that the box keeps its size from row to row."""
        height, tall = max(rows, self.least_rows), 2 * self.least_rows
        if height < tall:
            sides = (side_height(entry, side_width, tall) for entry in self.entries.values())
            height = max(height, *sides)
        width, room = self.room
        texts = len(self.intro.strips(width)) + len(self.problem.strips(width))
        return max(2, min(height, room - texts - self.preview_rows))

    def key_hints(self) -> list[Hint]:
        keys = [Hint("enter", self.verb, "enter")]
        if len(self.entries) > 1:
            keys.append(Hint("tab", "Next", "tab"))
        if self.entry.options:
            keys.append(self.choosing_hint())
        return keys

    def choosing_hint(self) -> Hint:
        return Hint("←→", "Choose", "right")

    def action_step(self, rows: int) -> None:
        self.take_text()
        names = list(self.entries)
        index = names.index(self.at) + rows
        wraps = abs(rows) == 1
        self.go_to(names[index % len(names) if wraps else max(0, min(index, len(names) - 1))])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "cycle":
            return True
        # Among typed text the arrows move the cursor, as ever.
        text, entry = self.editor.value, self.entry
        untouched = not text or (text in entry.options and self.editor.selected_text == text)
        return bool(entry.options) and (untouched or (entry.closed and not entry.many))

    def action_cycle(self, step: int) -> None:
        options = list(self.entry.options)
        now = self.entry.completed(self.editor.value) or self.entry.hint
        index = options.index(now) + step if now in options else min(step, 0)
        self.pick(options[index % len(options)])

    def pick(self, option: str) -> None:
        self.editor.value = option
        self.editor.select_all()
        self.on_input_changed()

    def on_click(self, event: events.Click) -> None:
        if option := event.style.meta.get("option"):
            before = self.editor.value.strip(", ") if self.entry.many else ""
            self.pick(f"{before}, {option}" if before else option)
        elif self.fields.region.contains_point(event.screen_offset):
            y = event.screen_y - self.fields.region.y
            name = self.shown_rows[min(y, len(self.shown_rows) - 1)]
            self.take_text()
            self.go_to(name if name in self.entries else self.at)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-2)

    def given(self) -> Values:
        """The values of the rows on show."""
        return {
            name: text.replace(LINE_BREAK, "\n")
            for name in self.entries
            if (text := self.values.get(name, "")) != self.original.get(name, "")
            or not self.only_changes
        }

    def rehearse(self) -> None:
        if (preview := self.preview) is None:
            return
        doer, values = Doer(self.tracker.opened, simulation=True), self.given()

        def compute() -> Sequence[Line]:
            try:
                return preview(self.save(doer, values))
            except Refusal as refusal:
                return self.worded(refusal)

        self.tracker.background("preview", compute, self.show_preview, PREVIEW_DELAY_SECONDS)

    def show_preview(self, lines: Sequence[Line]) -> None:
        if self.is_attached:
            self.result.set(lines, "")

    def row_of(self, place: tuple[str, ...]) -> str | None:
        return next((name for name in place if name in self.entries), None)

    def worded(self, refusal: Refusal) -> list[Line]:
        """A rehearsal's refusal. It is quiet, since the GM may still be typing."""
        entries, found = self.entries, list[Line]()
        for problem in refusal.problems:
            entry = entries.get(self.row_of(problem.place) or "")
            text = f"{entry.label}: {problem.cause}" if entry else explain.sentence(str(problem))
            found.append(Text(text, styles.QUIET))
        return found

    def action_submit(self) -> None:
        self.take_text()
        opened, values = self.tracker.opened, self.given()
        if (watch := self.watch_for) and (seen := self.seen):
            opened = opened.based_on(seen.revision, lambda now: watch(now) == watch(seen.campaign))
        self.tracker.attempt(lambda: self.save(Doer(opened), values), self.saved, self.refused)

    def saved(self, result: Any) -> None:
        self.action_close()
        if self.then:
            self.then(result)

    def refused(self, refusal: Refusal) -> None:
        self.errors, general = {}, []
        for problem in refusal.problems:
            if name := self.row_of(problem.place):
                inner = problem.place[problem.place.index(name) + 1 :]
                self.errors.setdefault(name, explain.sentence(": ".join((*inner, problem.cause))))
            else:
                general.append(explain.sentence(str(problem)))
        if isinstance(refusal, Conflict):
            general = [f"{refusal} What you typed is kept: enter again goes ahead."]
            self.tracker.attempt(self.tracker.opened.view, self.catch_up)
        self.problem.set(Text(f"! {text}", styles.BAD) for text in general[:3])
        self.go_to(next((name for name in self.entries if name in self.errors), self.at))

    def catch_up(self, view: View) -> None:
        self.tracker.adopt(view)
        self.seen = view
        self.changed()
