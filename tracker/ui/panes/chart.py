"""The timeline's bars with their jobs' names, for its own tab and for under the queue."""

import re
from collections.abc import Iterable
from math import ceil

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from tracker.engine.model import Campaign, ScheduleEntry, Timed
from tracker.engine.values.clock import DAY
from tracker.text import timeline
from tracker.text.events import brief
from tracker.text.timeline import Chart, JobSpan
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line, fit, shortened

COLOURS = tuple(Style(color=name) for name in ("cyan", "green"))
CELLS_A_DAY = (48, 24, 12, 8, 6, 4, 3, 2)
SHORTEST_NAME, SHORTEST_LABEL, WIDEST_WHO = 7, 5, 12
Spans = dict[int, list[JobSpan]]


def spans_of(campaign: Campaign, future: Campaign | None) -> Spans:
    """No bars while the projection is of an earlier queue."""
    current = future and all(job.number in future.jobs for job in campaign.open_jobs())
    return timeline.job_spans(campaign, future if future and current else campaign)


def bar_row(
    campaign: Campaign, who: int, row: list[JobSpan], chart: Chart, width: int, chosen: int = 0
) -> Text:
    """A name goes on its bar, or after it if there is more room there. `chosen` is a job to mark."""
    cells = "".join(timeline.bar_cells(campaign, who, row, chart))[:width].ljust(width)
    starts = [max(0, chart.cell_of(span.start)) for span in row]
    text = Text(no_wrap=True)
    for index, span in enumerate(row):
        first = max(starts[index], text.cell_len)
        end = min(width, chart.cell_of(max(span.start, span.end - 1)) + 1)
        following = min([width, *starts[index + 1 : index + 2]])
        if first >= end:
            continue
        colour, label = COLOURS[index % len(COLOURS)], f"{span.job.number} {span.job.name}"
        if span.job.number == chosen:
            colour = styles.STRONG
        text.append(cells[text.cell_len : first], styles.QUIET)
        end = max(first + 1, min(end, following))
        on, after = end - first - 1, following - end - 2
        if on < min(cell_len(label), 2 * SHORTEST_NAME) and after > max(on, SHORTEST_NAME):
            text.append(cells[first:end] + " ", colour).append(shortened(label, after), colour)
            continue
        label = shortened(label, on) if on >= SHORTEST_NAME else str(span.job.number)
        # Part of a number would name another job.
        label = label if cell_len(label) <= end - first else ""
        text.append(label, colour + styles.CURSOR).append(
            cells[first + cell_len(label) : end], colour
        )
    text.append(cells[text.cell_len :], styles.QUIET)
    return with_other_names(campaign, who, chart, text)


def with_other_names(campaign: Campaign, who: int, chart: Chart, row: Text) -> Text:
    """An adventure and each routine are named once, on the first stretch that has room."""
    routines, named = timeline.running_routines(campaign, who), set[str]()
    signs = f"{timeline.ADVENTURE}+|{timeline.ROUTINE}+"
    text, copied = Text(no_wrap=True), 0
    for stretch in re.finditer(signs, row.plain):
        start, room = stretch.start(), len(stretch[0]) - 4
        label = timeline.adventure_name(campaign) if campaign.gone_until(who) else ""
        if stretch[0].startswith(timeline.ROUTINE):
            at = max(campaign.clock, chart.start_of(cell_len(row.plain[:start])))
            job = timeline.routine_at(routines, at)
            label = f"{job.number} {job.name}" if job else ""
        if label and label not in named and room >= SHORTEST_NAME:
            named.add(label)
            label = f" {shortened(label, room)} "
            text.append(row[copied : start + 1]).append(label, styles.QUIET)
            copied = start + 1 + cell_len(label)
    return text.append(row[copied:])


def marks_row(campaign: Campaign, entries: Iterable[Timed], chart: Chart, width: int) -> Text:
    """A sign each time that one falls due, and its text where there is room."""
    marks = timeline.marks(campaign, entries, chart)
    places = sorted(cell for cell in marks if cell < width)
    text = Text(" " * (places[0] if places else 0), no_wrap=True)
    for cell, following in zip(places, [*places[1:], width], strict=False):
        entry, room = marks[cell], following - cell - 1
        label = f" {brief(entry.text)}" if room >= SHORTEST_LABEL else ""
        text.append(timeline.sign(entry) + fit(label, room), mark_style(entry))
    return text


def mark_style(entry: Timed) -> Style:
    return styles.ACCENT if isinstance(entry, ScheduleEntry) else styles.WARNING


def overview(campaign: Campaign, spans: Spans, width: int, height: int, chosen: int) -> list[Line]:
    """The days that the queue will take, for as many of the crew as fit, with the `chosen` job's."""
    rows = max(0, height - 1 - bool(campaign.timed))
    crew, job = list(spans), campaign.jobs.get(chosen)
    theirs = job.order.people if job else ()
    kept = sorted(crew, key=lambda who: who not in theirs)[:rows]
    names = {who: campaign.name_of(who) for who in crew if who in kept}
    margin = min(WIDEST_WHO, max(map(cell_len, names.values()), default=0)) + 2
    room, today = width - margin, campaign.clock // DAY
    soonest = min((each.at for each in campaign.timed.values()), default=campaign.clock)
    last = max((row[-1].end for row in spans.values() if row), default=soonest)
    cells = next((n for n in CELLS_A_DAY if (last // DAY - today + 1) * n <= room), CELLS_A_DAY[-1])
    chart = Chart(today, ceil(room / cells), cells)
    lines: list[Line] = [
        Text(" " * margin + timeline.day_labels(campaign, chart, room), styles.QUIET)
    ]
    for who, name in names.items():
        bars = bar_row(campaign, who, spans[who], chart, room, chosen)
        lines += [""] * (rows >= 2 * len(names))
        lines.append(Text.assemble(fit(name, margin - 2), "  ", bars, no_wrap=True))
    if campaign.timed:
        marks = marks_row(campaign, campaign.timed.values(), chart, room)
        lines.append(Text.assemble(" " * margin, marks, no_wrap=True))
    return lines
