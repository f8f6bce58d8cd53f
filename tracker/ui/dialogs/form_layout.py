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
        text = (
            fit(value or entry.hint, width - LABEL_WIDTH - 1),
            styles.QUIET if usual else styles.PLAIN,
        )
        rows.append(
            (
                name,
                Text.assemble(
                    (label, styles.KEY if name == at else styles.PLAIN), text, no_wrap=True
                ),
            )
        )
        if name in errors:
            lines = Text(errors[name]).wrap(_plain, width - 4)
            rows += [
                (name, Text(f" {'  ' if n else '! '}{line}", styles.BAD, no_wrap=True))
                for n, line in enumerate(lines)
            ]
    return rows


def side_lines(entry: Entry, text: str, width: int, height: int) -> list[Text]:
    """The entry's help, and as many of its options as fit round the one in hand."""
    lines = [
        Text(str(line), styles.QUIET, no_wrap=True) for line in Text(entry.help).wrap(_plain, width)
    ]
    lines = lines if entry.help else []
    last = text.rpartition(",")[2].strip() if entry.many else text
    chosen = entry.completed(last) or ("" if entry.many else entry.hint)
    narrowed = last and last not in entry.options
    options = entry.matches(last) if narrowed else list(entry.options)
    start = max(0, options.index(chosen) - height) if chosen in options else 0
    options = options[start : start + 2 * height + 1]
    name_width = min(width, max(map(cell_len, options), default=0))
    room, note_width = height - len(lines), width - name_width - 1
    notes = {option: Text(entry.options[option]).wrap(_plain, width - 2) for option in options}
    cramped = any(cell_len(entry.options[option]) > note_width for option in options)
    # Notes that don't fit beside their options go under them: all, or failing that the chosen one.
    all_under = cramped and sum(1 + len(note) for note in notes.values()) <= room
    rows: list[Text] = []
    here = 0, 0
    for option in options:
        style = (styles.CURSOR if option == chosen else styles.PLAIN) + Style(
            meta={"option": option}
        )
        note, first = entry.options[option], len(rows)
        under = bool(note) and (all_under or (option == chosen and cell_len(note) > note_width))
        beside = "" if under else fit(note, note_width)
        rows.append(
            Text.assemble(
                (fit(option, name_width), style), (f" {beside}", styles.QUIET), no_wrap=True
            )
        )
        rows += [Text(f"  {line}", styles.QUIET, no_wrap=True) for line in notes[option] if under]
        here = (first, len(rows)) if option == chosen else here
    top = max(0, min(here[1] + 1 - room, here[0], len(rows) - room))
    return lines + rows[top:]
