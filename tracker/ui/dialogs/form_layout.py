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
    rows: list[Text] = []
    here = 0, 0
    for option in options:
        style = (styles.CURSOR if option == chosen else styles.PLAIN) + Style(
            meta={"option": option}
        )
        note, first = entry.options[option], len(rows)
        beside = note if name_width + 1 + cell_len(note) <= width else ""
        rows.append(
            Text.assemble(
                (fit(option, name_width), style), (f" {beside}", styles.QUIET), no_wrap=True
            )
        )
        if note and not beside:
            rows += [
                Text(f"  {line}", styles.QUIET, no_wrap=True)
                for line in Text(note).wrap(_plain, width - 2)
            ]
        here = (first, len(rows)) if option == chosen else here
    room = height - len(lines)
    top = max(0, min(here[1] + 1 - room, here[0], len(rows) - room))
    return lines + rows[top:]
