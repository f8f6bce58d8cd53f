"""A check's bands as a labelled bar, which reads without colour too."""

from rich.text import Text

from tracker.engine.model import Check
from tracker.engine.resolution.tasks import Task
from tracker.engine.values.names import spoken
from tracker.text.events import faces
from tracker.ui.widgets import styles

ROLL_MARK = "▼"
BAND_LOOKS = {
    "critical": ("█", styles.ACCENT),
    "quick": ("▓", styles.ACCENT),
    "great_success": ("▓", styles.ACCENT),
    "success": ("█", styles.GOOD),
    "near_miss": ("▒", styles.WARNING),
    "failure": ("░", styles.DANGER),
    "bad_failure": ("▒", styles.DANGER),
    "fumble": ("x", styles.BAD),
}


def band_bar(task: Task, check: Check, width: int, die: int | None = None) -> list[Text]:
    """Two lines: the die's faces by band with `die` marked, and the names that have room.

    A check without bands gives no lines.
    """
    bands = task.die.bands(task.rules, task.rule, check)
    if not bands or width < len(bands):
        return []
    per_face = width // check.sides
    if per_face:
        width = per_face * check.sides
    sizes = [max(1, round((high - low + 1) * width / check.sides)) for _, low, high in bands]
    while excess := sum(sizes) - width:
        sizes[sizes.index(max(sizes))] -= 1 if excess > 0 else -1
    bar, names = Text(no_wrap=True), Text(no_wrap=True)
    for (band, low, high), size in zip(bands, sizes, strict=True):
        sign, style = BAND_LOOKS[band]
        count = high - low + 1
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
