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
SHORTEST_NAME = 7
SHORTEST_LABEL = 5
WIDEST_WHO = 12
Spans = dict[int, list[JobSpan]]


def spans_of(campaign: Campaign, future: Campaign | None) -> Spans:
    """Each character's job spans, from the projection `future`.

    If that is missing or lacks a job, the spans come from the campaign as it stands.
    """
    current = future and all(job.number in future.jobs for job in campaign.open_jobs())
    return timeline.job_spans(campaign, future if future and current else campaign)


def bar_row(
    campaign: Campaign, who: int, row: list[JobSpan], chart: Chart, width: int, chosen: int = 0
) -> Text:
    """One character's row of the timeline, with the job numbered `chosen` marked.

    A job's name goes on its bar, or after the bar if there is more room there.
    """
    cells = "".join(timeline.bar_cells(campaign, who, row, chart))[:width].ljust(width)
    starts = [max(0, chart.cell_of(span.start)) for span in row]
    text = Text(no_wrap=True)
    for index, span in enumerate(row):
        first = max(starts[index], text.cell_len)
        end = min(width, chart.cell_of(max(span.start, span.end - 1)) + 1)
        following = min([width, *starts[index + 1 : index + 2]])
        if first >= end:
            continue
        colour = COLOURS[index % len(COLOURS)]
        label = f"{span.job.number} {span.job.name}"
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
        if cell_len(label) > end - first:
            label = ""
        text.append(label, colour + styles.CURSOR).append(
            cells[first + cell_len(label) : end], colour
        )
    text.append(cells[text.cell_len :], styles.QUIET)
    return with_other_names(campaign, who, chart, text)


def with_other_names(campaign: Campaign, who: int, chart: Chart, row: Text) -> Text:
    """A timeline row with the adventure and each routine named once, where there is first room."""
    routines = timeline.running_routines(campaign, who)
    named: set[str] = set()
    signs = f"{timeline.ADVENTURE}+|{timeline.ROUTINE}+"
    text = Text(no_wrap=True)
    copied = 0
    for stretch in re.finditer(signs, row.plain):
        start = stretch.start()
        room = len(stretch[0]) - 4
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
    """The timeline's row for reminders or schedule entries: a sign each time one is due, with its
    text where there is room.
    """
    marks = timeline.marks(campaign, entries, chart)
    places = sorted(cell for cell in marks if cell < width)
    text = Text(" " * (places[0] if places else 0), no_wrap=True)
    for cell, following in zip(places, [*places[1:], width], strict=False):
        entry = marks[cell]
        room = following - cell - 1
        label = f" {brief(entry.text)}" if room >= SHORTEST_LABEL else ""
        text.append(timeline.sign(entry) + fit(label, room), mark_style(entry))
    return text


def mark_style(entry: Timed) -> Style:
    return styles.ACCENT if isinstance(entry, ScheduleEntry) else styles.WARNING


def overview(campaign: Campaign, spans: Spans, width: int, height: int, chosen: int) -> list[Line]:
    """A small timeline of the queue, for as many of the crew as fit.

    The people on the job numbered `chosen` are the last to be left out.
    """
    mark_rows = 1 if campaign.timed else 0
    rows = max(0, height - 1 - mark_rows)
    crew = list(spans)
    job = campaign.jobs.get(chosen)
    theirs = job.order.people if job else ()
    kept = sorted(crew, key=lambda who: who not in theirs)[:rows]
    names = {who: campaign.name_of(who) for who in crew if who in kept}
    margin = min(WIDEST_WHO, max(map(cell_len, names.values()), default=0)) + 2
    room = width - margin
    today = campaign.clock // DAY
    soonest = min((each.at for each in campaign.timed.values()), default=campaign.clock)
    last = max((row[-1].end for row in spans.values() if row), default=soonest)
    cells = next((n for n in CELLS_A_DAY if (last // DAY - today + 1) * n <= room), CELLS_A_DAY[-1])
    chart = Chart(today, ceil(room / cells), cells)
    lines: list[Line] = [
        Text(" " * margin + timeline.day_labels(campaign, chart, room), styles.QUIET)
    ]
    for who, name in names.items():
        bars = bar_row(campaign, who, spans[who], chart, room, chosen)
        if rows >= 2 * len(names):
            lines.append("")
        lines.append(Text.assemble(fit(name, margin - 2), "  ", bars, no_wrap=True))
    if campaign.timed:
        marks = marks_row(campaign, campaign.timed.values(), chart, room)
        lines.append(Text.assemble(" " * margin, marks, no_wrap=True))
    return lines
