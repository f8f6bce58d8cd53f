"""A form's fields, and the current one's help and options, as lines of text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from tracker.engine.errors import Refusal
from tracker.text import events as wording
from tracker.ui.dialogs.entries import rows_of
from tracker.ui.dialogs.fields import FormField
from tracker.ui.dialogs.state import AFRESH, MORE, FormState
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import fit, shortened

LABEL_WIDTH = 16
COUNT_WIDTH = 10
EDGE = "▏"
_plain = Console()


class DrawnRow(NamedTuple):
    """A row of the screen, with the field and the entry that it shows."""

    name: str
    entry: int
    text: Text


def wrapped(text: str, width: int) -> list[str]:
    return [line.plain for line in Text(text).wrap(_plain, max(1, width))] if text else []


def cell_spans(field: FormField, width: int, value: str) -> list[tuple[int, int]]:
    """The first column and the width of each cell in a field's row."""
    start = LABEL_WIDTH + 1
    room = width - LABEL_WIDTH - 2
    if field.second:
        return [(start, room - COUNT_WIDTH - 2), (start + room - COUNT_WIDTH, COUNT_WIDTH)]
    aside = min(cell_len(field.aside) + 1, room - cell_len(value) - 1) if field.aside else 0
    return [(start, room - max(0, aside))]


def label_text(label: str, *, current: bool, wrong: bool = False) -> Text:
    if wrong:
        sign, style = "!", styles.BAD
    elif current:
        sign, style = "›", styles.KEY
    else:
        sign, style = " ", styles.PLAIN
    return Text.assemble((fit(f"{sign} {label}", LABEL_WIDTH - 1), style), " ", no_wrap=True)


def field_rows(
    field: FormField, entries: Sequence[Sequence[str]], label: Text, width: int, box: Style
) -> Iterable[DrawnRow]:
    """A field's screen rows, one for each entry. A cell's edge and underline need no colour."""
    spans = cell_spans(field, width, entries[0][0])
    for number, cells in enumerate(entries):
        row = Text(" " * LABEL_WIDTH, no_wrap=True) if number else label.copy()
        owners = (field, field.second(cells[0])) if field.second else (field,)
        for owner, value, (_, room) in zip(owners, cells, spans, strict=True):
            if owner is not field and not cells[0]:
                # The second cell means nothing until the first is filled in.
                break
            text = owner.shown(value or owner.hint)
            if owner.masked:
                text = "•" * len(value)
            if owner.by_note:
                text = f"{text} {owner.options.get(value, '')}"
            text = shortened(text, room)
            row.append(EDGE, box + styles.QUIET)
            row.append(text, box if value else box + styles.QUIET)
            rest = room - cell_len(text)
            row.append(" " * rest, box + styles.QUIET)
            if owner.aside and row.cell_len < width - 1:
                aside = fit(owner.aside, width - 1 - row.cell_len, right=True)
                row.append(aside, box + styles.QUIET)
            row.append(" ")
        yield DrawnRow(field.name, number, row)


def form_rows(state: FormState, width: int, box: Style, *, spaced: bool) -> list[DrawnRow]:
    """The screen rows of all the form's fields, with a blank row between them if `spaced`."""
    rows: list[DrawnRow] = []
    gap = [DrawnRow("", 0, Text())] if spaced else []
    first_more = next((each.name for each in state.under_more), "")
    for name in state.stops:
        if name == first_more:
            rows += [DrawnRow("", 0, Text("  More ".ljust(width - 1, "─"), styles.QUIET)), *gap]
        rows += [*stop_rows(state, name, width, box), *gap]
    return rows[: len(rows) - len(gap)]


def stop_rows(state: FormState, name: str, width: int, box: Style) -> Iterable[DrawnRow]:
    field = state.stops[name]
    current = name == state.at
    label = label_text(field.label, current=current, wrong=name in state.errors)
    if name == MORE:
        return more_rows(what_is_set(state.under_more, state.values), label, width)
    if name == AFRESH:
        return [DrawnRow(name, 0, label.append("▸ forget this draft", styles.QUIET))]
    cells = state.entries.rows if current else rows_of(field, state.values.get(name, ""))
    return field_rows(field, cells, label, width, box)


def more_rows(summary: str, label: Text, width: int) -> Iterable[DrawnRow]:
    """The one or two rows of a closed More, which say what is set under it."""
    room = width - LABEL_WIDTH - 3
    first, *rest = wrapped(summary or "nothing set", room)
    style = styles.PLAIN if summary else styles.QUIET
    yield DrawnRow(MORE, 0, label.append(f"▸ {fit(first, room)}", style))
    if rest:
        indent = " " * (LABEL_WIDTH + 2)
        yield DrawnRow(MORE, 1, Text(indent + fit(" ".join(rest), room), no_wrap=True))


def refusal_lines(state: FormState, refusal: Refusal) -> list[Text]:
    """The preview's lines for a refused dry run.

    A blank field is not called wrong until the GM has left it.
    """
    found = []
    awaited = []
    for problem in refusal.problems:
        name = state.field_of(problem)
        if name is None:
            found.append(Text(wording.sentence(str(problem)), styles.WARNING))
            continue
        label = state.fields[name].label
        reached = state.values.get(name) or name in state.left
        if name in state.errors or not reached:
            awaited.append(label)
        elif name == state.at and state.is_typing:
            found.append(Text(f"So far: {problem.cause}", styles.QUIET))
        else:
            found.append(Text(f"{label}: {problem.cause}", styles.WARNING))
    return found or [Text(f"Fill in {awaited[0]} to see what this does.", styles.QUIET)]


def what_is_set(fields: Iterable[FormField], values: Mapping[str, str]) -> str:
    found = []
    for field in fields:
        value = values.get(field.name, "")
        if field.is_set(value):
            found.append(field.label if value == "yes" else f"{field.label}: {field.shown(value)}")
    return " · ".join(found)


def side_height(field: FormField, width: int, most: int) -> int:
    """The number of rows that a field's help and options take uncut, but no more than `most`."""
    if len(field.options) >= most:
        return most
    return min(most, len(side_lines(field, "", width, 2 * most)))


def side_lines(field: FormField, text: str, width: int, height: int) -> list[Text]:
    """The field's help, and as many of its options as fit around the chosen one."""
    lines = [Text(line, styles.QUIET, no_wrap=True) for line in wrapped(field.help, width)]
    typed = text.rpartition(",")[2].strip() if field.many else text
    chosen = field.completed(typed)
    if not chosen and not field.many:
        chosen = field.hint
    narrows = typed and typed != field.shown(chosen if chosen in field.options else "")
    options = field.matches(typed) if narrows else list(field.options)
    start = max(0, options.index(chosen) - height) if chosen in options else 0
    nearby = options[start : start + 2 * height + 1]
    notes = {field.shown(option): field.options[option] for option in nearby}
    return lines + option_rows(notes, field.shown(chosen), width, height - len(lines))


def option_rows(notes: Mapping[str, str], chosen: str, width: int, room: int) -> list[Text]:
    """The lines that list a field's options with their notes, scrolled to show the chosen option.

    If a note is too long to go beside its option, all notes go under their options, or only the
    chosen one's where rows are short.
    """
    name_width = min(width, max(map(cell_len, notes), default=0))
    note_width = width - name_width - 1
    too_long = {option for option, note in notes.items() if cell_len(note) > note_width}
    under = {}
    if too_long:
        under = {option: wrapped(note, width - 2) for option, note in notes.items()}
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
