"""Bars and labelled facts, as lines for `Lines`. Each reads without colour."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Hanging, Line

LABEL_WIDTH = 9


def meter(share: float, width: int, style: Style = styles.GOOD) -> Text:
    """A bar of `width` cells, filled to `share` of its length.

    It is empty only at 0, full only at 1.
    """
    if share <= 0:
        filled = 0
    elif share >= 1:
        filled = width
    else:
        filled = max(1, int(share * width))
    return Text.assemble(("━" * filled, style), ("┄" * (width - filled), styles.QUIET))


def labelled(
    label: str, value: Line, width: int = LABEL_WIDTH, style: Style = styles.QUIET
) -> Text:
    """A line with a label and a value, which wraps beside the label.

    `width` is the label's column.
    """
    line = Hanging()
    line.indent = max(width, cell_len(label) + 1)
    line.append(label + " " * (line.indent - cell_len(label)), style)
    line.append(value)
    return line
