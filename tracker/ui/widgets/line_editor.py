"""The editor for a job's line. It completes from the names that it is given, and knows no others."""

import re

from rich.text import Text
from textual.suggester import Suggester

from tracker.engine.chat.lines import BULLET, Subject, Vocabulary, leading, spellings
from tracker.engine.values.names import fold, spoken
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.lines import shortened

COMPANION = re.compile(r"(?i)(?:.* )?with (?:.*(?:,| and) )?(.*)")


def next_names(text: str, known: Vocabulary) -> tuple[str, list[str]]:
    """The name that is being typed at the end of a line, and all that may stand there."""
    text = re.sub(r"\s+", " ", text).lstrip()
    text = text[bullet.end() :] if (bullet := BULLET.match(text)) else text
    # The last word is still being typed, and is empty after a space.
    words = text.split(" ")
    starts = [each for each in leading(words, known.names) if each[1]]
    if not starts:
        return text, known.names
    who, words_after = starts[0]
    person = known.people[known.names.index(who)]
    for task in sorted((*person.tasks, *person.skills), key=len, reverse=True):
        for _, rest in leading(words_after, spellings(task)):
            if not rest:
                continue
            if companion := COMPANION.fullmatch(what := " ".join(rest)):
                return companion[1], [name for name in known.names if name != who]
            items = [*known.items]
            names = {
                Subject.ITEM: items,
                Subject.ITEM_OR_NAME: items,
                Subject.PATIENT: known.names,
                Subject.SKILL: [*map(spoken, person.skills)],
            }
            subject = person.tasks[task].subject if task in person.tasks else Subject.ITEM_OR_NAME
            return re.sub("(?i)^the ", "", what), names.get(subject, [])
    return " ".join(words_after), [*map(spoken, (*person.tasks, *person.skills))]


def completions(text: str, known: Vocabulary) -> tuple[str, list[str]]:
    typed, names = next_names(text, known)
    return typed, [name for name in names if fold(name).startswith(typed.casefold())]


class LineCompletions(Suggester):
    def __init__(self, editor: "LineEditor") -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.editor = editor

    async def get_suggestion(self, value: str) -> str | None:
        typed, names = completions(value, self.editor.known)
        return value + names[0][len(typed) :] if typed and names else None


class LineEditor(Editor):
    def __init__(self, known: Vocabulary, placeholder: str = "") -> None:
        super().__init__(placeholder)
        self.known, self.suggester = known, LineCompletions(self)

    def put(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(self.value)

    def complete(self) -> None:
        typed, names = completions(self.value, self.known)
        if typed and names and self.cursor_at_end:
            self.put(f"{self.value[: -len(typed)]}{names[0]} ")

    def choices(self, width: int) -> Text:
        """What may come next, in one row."""
        typed, names = completions(self.value, self.known)
        names = [name for name in names if fold(name) != fold(typed)]
        return Text(shortened(" · ".join(names[:width]), width), styles.ACCENT, no_wrap=True)
