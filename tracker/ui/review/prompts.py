"""The one-line boxes at the foot of the review: for a value, and for a wish's words."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import wishes as actions
from tracker.engine.chat.wishes import Question, Wish
from tracker.engine.errors import Refusal
from tracker.engine.validation.orders import tasks_for
from tracker.engine.values.names import fold, spoken
from tracker.text import events as wording
from tracker.ui import pastes
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.fields import FormField
from tracker.ui.dialogs.form import PREVIEW_DELAY_SECONDS
from tracker.ui.review import drawing
from tracker.ui.review.state import MOST_ANSWERS, rows_of
from tracker.ui.review.value_keys import NUMBER_KEYS, OPEN_ENDED, TEXT_KEYS
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Lines, one_line

MOST_NOTE_ROWS = 6
MOST_WORDS_IN_A_NAME = 4
CLOSE = KeyHint("esc", "Close", "escape")
COMPLETE = KeyHint("tab", "Complete", "tab")


class Prompt(Dialog):
    DEFAULT_CSS = """
    Prompt { align: center bottom; background: $background 0%; }
    Prompt Lines { min-height: 3; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "submit"), key("tab", "complete")]

    def __init__(self, title: str, editor: Editor, text: str) -> None:
        super().__init__(one_line(title))
        self.editor = editor
        self.notes = Lines()
        self.first_text = text

    def body(self) -> Iterable[Widget]:
        return self.editor, self.notes

    def on_mount(self) -> None:
        self.set_focus(self.editor)
        self.put(self.first_text)
        self.show_notes()

    def put(self, text: str) -> None:
        self.editor.value = text
        self.editor.cursor_position = len(self.editor.value)

    def on_input_changed(self) -> None:
        self.show_notes()

    def show_notes(self) -> None:
        raise NotImplementedError

    def set_notes(self, lines: Sequence[Text]) -> None:
        self.notes.set(drawing.wrap(lines, self.room.width, MOST_NOTE_ROWS))


class ValueEditor(Editor):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Whether the editor takes a key.

        A digit goes to the prompt first, as it may pick a choice.
        """
        return not key.isdigit() and super().check_consume_key(key, character)


class ValuePrompt(Prompt):
    """A prompt for one value, which is typed or picked by its number."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key(str(index + 1), f"pick({index})") for index in range(MOST_ANSWERS)
    ]

    def __init__(
        self,
        question: Question,
        about: Text,
        then: Callable[[str], object],
        problem_with: Callable[[str], str] = lambda _: "",
        text: str = "",
    ) -> None:
        """`problem_with` says why a value would be refused. Such a value can't be entered."""
        super().__init__(question.text, ValueEditor(spoken(question.key)), text)
        self.about, self.then, self.problem_with = about, then, problem_with
        self.choices = [
            each.values[question.key] for each in question.answers if each.values.get(question.key)
        ]
        self.is_numbered = question.key not in (*NUMBER_KEYS, "uses")
        is_closed = self.is_numbered and question.key not in OPEN_ENDED
        self.field = FormField(question.key).offer(self.choices, closed=is_closed)
        complete = [COMPLETE] if self.choices else []
        self.key_bar.hints = [KeyHint("enter", "OK", "enter"), *complete, CLOSE]

    def on_mount(self) -> None:
        # A name that is offered is replaced by typing, and kept by an arrow key.
        if self.field.name in TEXT_KEYS:
            self.call_later(self.editor.select_all)

    @property
    def value(self) -> str:
        return self.field.completed(self.editor.value)

    def show_notes(self) -> None:
        self.show_problem("")
        if self.editor.value:
            check = partial(self.problem_with, self.value)
            self.host.background("value", check, self.show_problem, PREVIEW_DELAY_SECONDS)

    def show_problem(self, problem: str) -> None:
        if self.is_attached:
            first = Text(one_line(f"! {problem}"), styles.BAD) if problem else self.choices_line()
            self.set_notes([first, *drawing.wrap([self.about], self.room.width, 2)])

    def choices_line(self) -> Text:
        if self.editor.value or not self.is_numbered:
            matches = self.field.matches(self.editor.value)
            return Text(one_line(" · ".join(matches)), styles.ACCENT)
        numbered = enumerate(self.choices[:MOST_ANSWERS], 1)
        texts = [Text.assemble((f"{n} ", styles.KEY), one_line(each)) for n, each in numbered]
        return drawing.unbroken(texts, "  ")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "pick":
            return True
        is_listed = parameters[0] in range(len(self.choices))
        return is_listed and not self.editor.value and self.is_numbered

    def action_pick(self, index: int) -> None:
        self.submit_value(self.choices[index])

    def action_complete(self) -> None:
        self.put(next(iter(self.field.matches(self.editor.value)), self.editor.value))

    def action_submit(self) -> None:
        self.submit_value(self.value)

    def submit_value(self, value: str) -> None:
        if problem := self.problem_with(value):
            self.show_problem(problem)
        else:
            self.action_close()
            self.then(value)


class WordsPrompt(Prompt):
    """A prompt for a wish's words, which shows how they are understood as they are typed."""

    def __init__(
        self,
        title: str,
        editor: Editor,
        text: str,
        read: Callable[[str], list[Wish]],
        then: Callable[[str], object],
    ) -> None:
        super().__init__(title, editor, text)
        self.read, self.then = read, then
        self.opened = self.host.opened
        self.reading: list[Text] = []
        self.key_bar.hints = [KeyHint("enter", "OK", "enter"), COMPLETE, CLOSE]
        campaign = self.campaign
        crew = campaign.crew()
        tasks = [spoken(task) for each in crew for task in tasks_for(campaign.rules, each)]
        skills = [spoken(skill) for each in crew for skill in each.skills]
        things = [*campaign.names("item"), *campaign.names("stock")]
        self.names = list(dict.fromkeys([*(each.name for each in crew), *tasks, *things, *skills]))

    def completions(self) -> tuple[str, list[str]]:
        """The last typed words that are the start of a known name, and the names that start so."""
        words = self.editor.value.split(" ")
        for count in range(min(len(words), MOST_WORDS_IN_A_NAME), 0, -1):
            typed = " ".join(words[-count:])
            names = [name for name in self.names if fold(name).startswith(typed.casefold())]
            if typed and names:
                return typed, names
        return "", []

    def action_complete(self) -> None:
        typed, names = self.completions()
        if names and self.editor.cursor_at_end:
            self.put(f"{self.editor.value[: -len(typed)]}{names[0]} ")

    def show_notes(self) -> None:
        text = self.editor.value
        self.host.background(
            "words", lambda: self.reading_of(text), self.show_reading, PREVIEW_DELAY_SECONDS
        )
        self.show_reading(self.reading)

    def reading_of(self, text: str) -> list[Text]:
        if not text.strip():
            return []
        try:
            wishes = self.read(text)
            preview = actions.preview(self.opened, wishes)
        except Refusal as refusal:
            return [Text(one_line(wording.sentence(str(refusal))), styles.BAD)]
        found = zip(rows_of(wishes, preview), preview.prospects(), strict=True)
        return [line for row, prospects in found for line in drawing.typed_lines(row, prospects)]

    def show_reading(self, reading: list[Text]) -> None:
        self.reading = reading
        if self.is_attached:
            names = Text(one_line(" · ".join(self.completions()[1])), styles.ACCENT)
            self.set_notes([*drawing.wrap([names], self.room.width, 1), *reading])

    def action_submit(self) -> None:
        Dialog.action_close(self)
        self.then(self.editor.value)


class LineEditor(Editor):
    def on_paste(self, event: events.Paste) -> None:
        """Add a paste of several lines to the review as chat. One line goes into the editor."""
        text = pastes.with_plain_newlines(event.text)
        if "\n" in text and isinstance(self.screen, LinePrompt):
            event.prevent_default()
            event.stop()
            self.screen.paste(text)


class LinePrompt(WordsPrompt):
    """A prompt for typing new wishes, one line after another."""

    BINDINGS: ClassVar[list[BindingType]] = [key("down,ctrl+n,ctrl+j", "next_line")]

    def __init__(
        self,
        text: str,
        read: Callable[[str], list[Wish]],
        add: Callable[[str], bool],
        submit: Callable[[], object],
        leave: Callable[[str], object],
    ) -> None:
        """`add` puts a text's wishes in the review, and returns whether it could read the text.

        `submit` accepts the added wishes. `leave` gets the unfinished text when the prompt closes
        without that.
        """
        editor = LineEditor("type a wish, such as Bo repair Water pump 1d, or paste the chat")
        super().__init__("New line", editor, text, read, add)
        self.add, self.submit, self.leave = add, submit, leave
        accept, more = KeyHint("enter", "Accept", "enter"), KeyHint("↓", "Another line", "down")
        self.key_bar.hints = [accept, more, COMPLETE, CLOSE]

    def is_paste(self, text: str) -> bool:
        return "\n" in text

    def paste(self, text: str) -> None:
        start = self.editor.value
        Dialog.action_close(self)
        was_added = self.add(start + text)
        self.leave("" if was_added else start)

    def action_next_line(self) -> None:
        if self.editor.value.strip() and self.add(self.editor.value):
            self.put("")

    def action_submit(self) -> None:
        text = self.editor.value
        Dialog.action_close(self)
        if text.strip() and not self.add(text):
            self.leave(text)
        else:
            self.submit()

    def action_close(self) -> None:
        super().action_close()
        self.leave(self.editor.value)
