"""The text of a form: its rows on the left, and help and options on the right."""

from collections.abc import Mapping

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from tracker.ui import styles
from tracker.ui.dialogs.entries import Entry
from tracker.ui.widgets.lines import fit

LABEL_WIDTH = 15
_plain = Console()


def wrapped(text: str, width: int) -> list[str]:
    return [line.plain for line in Text(text).wrap(_plain, max(1, width))] if text else []


def field_rows(
    entries: Mapping[str, Entry],
    values: Mapping[str, str],
    errors: Mapping[str, str],
    at: str,
    width: int,
) -> list[tuple[str, Text]]:
    """Each screen row, with the name of the entry that it belongs to."""
    rows = []
    for name, entry in entries.items():
        label = fit(("›" if name == at else " ") + entry.label, LABEL_WIDTH - 1) + " "
        value = values.get(name, "")
        usual = not value or value == entry.hint
        row = Text(no_wrap=True)
        row.append(label, styles.KEY if name == at else styles.PLAIN)
        text = fit(value or entry.hint, width - LABEL_WIDTH - 1)
        row.append(text, styles.QUIET if usual else styles.PLAIN)
        rows.append((name, row))
        if name in errors:
            for number, line in enumerate(wrapped(errors[name], width - 4)):
                sign = " " if number else "!"
                rows.append((name, Text(f" {sign} {line}", styles.BAD, no_wrap=True)))
    return rows


def side_height(entry: Entry, width: int, most: int) -> int:
    """The rows that its help and options would take with nothing cut, up to a limit."""
    if len(entry.options) >= most:
        return most
    return min(most, len(side_lines(entry, "", width, 2 * most)))


def side_lines(entry: Entry, text: str, width: int, height: int) -> list[Text]:
    """The entry's help, and as many of its options as fit round the one in hand."""
    lines = [Text(line, styles.QUIET, no_wrap=True) for line in wrapped(entry.help, width)]
    typed = text.rpartition(",")[2].strip() if entry.many else text
    chosen = entry.completed(typed) or ("" if entry.many else entry.hint)
    options = entry.matches(typed) if typed and typed not in entry.options else list(entry.options)
    start = max(0, options.index(chosen) - height) if chosen in options else 0
    near = {option: entry.options[option] for option in options[start : start + 2 * height + 1]}
    return lines + option_rows(near, chosen, width, height - len(lines))


def option_rows(notes: Mapping[str, str], chosen: str, width: int, room: int) -> list[Text]:
    """Notes too long to stand beside their options go under them: all, or else the chosen one."""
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
