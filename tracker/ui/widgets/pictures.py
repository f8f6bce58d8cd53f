"""Bars and labelled facts, as lines for `Lines`. Each reads without colour."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from tracker.engine.model import Check
from tracker.engine.names import spoken
from tracker.engine.resolution.tasks import Task
from tracker.text.events import faces
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Hanging, Line

LABEL_WIDTH = 9
ROLL_MARK = "▼"
BAND_LOOKS = {
    "critical": ("█", styles.ACCENT),
    "quick": ("▓", styles.ACCENT),
    "success": ("█", styles.GOOD),
    "near_miss": ("▒", styles.WARNING),
    "failure": ("░", styles.DANGER),
    "bad_failure": ("▒", styles.DANGER),
    "fumble": ("x", styles.BAD),
}


def meter(share: float, width: int, style: Style = styles.GOOD) -> Text:
    """A bar that is empty only at 0 and full only at 1."""
    filled = 0 if share <= 0 else width if share >= 1 else max(1, int(share * width))
    return Text.assemble(("━" * filled, style), ("┄" * (width - filled), styles.QUIET))


def labelled(
    label: str, value: Line, width: int = LABEL_WIDTH, style: Style = styles.QUIET
) -> Text:
    """A value that wraps under itself. `width` is the label's column, with its gap."""
    line = Hanging()
    line.indent = max(width, cell_len(label) + 1)
    line.append(label + " " * (line.indent - cell_len(label)), style)
    line.append(value)
    return line


def band_bar(task: Task, check: Check, width: int, die: int | None = None) -> list[Text]:
    """Two lines: the die's faces by band with `die` marked, and the names that have room.

    A check without bands gives no lines.
    """
    bands = task.die.bands(task.rules, task.rule, check)
    if not bands or width < len(bands):
        return []
    per_face = width // check.sides
    width = per_face * check.sides or width
    sizes = [max(1, round((high - low + 1) * width / check.sides)) for _, low, high in bands]
    while excess := sum(sizes) - width:
        sizes[sizes.index(max(sizes))] -= 1 if excess > 0 else -1
    bar, names = Text(no_wrap=True), Text(no_wrap=True)
    for (band, low, high), size in zip(bands, sizes, strict=True):
        (sign, style), count = BAND_LOOKS[band], high - low + 1
        # Where there is room, the faces of a small die stand apart and can be counted.
        cells = (sign * (per_face - 1) + " ") * count if per_face > 1 else sign * size
        if die is not None and low <= die <= high:
            at = (die - low) * size // count
            mark = max(1, per_face - 1)
            bar.append(cells[:at], style).append(ROLL_MARK.center(mark), styles.STRONG)
            cells = cells[at + mark :]
        bar.append(cells, style)
        labels = f"{spoken(band)} {faces(low, high)}", spoken(band), faces(low, high), ""
        names.append(next(each for each in labels if len(each) < size).ljust(size), style)
    return [bar, names]
