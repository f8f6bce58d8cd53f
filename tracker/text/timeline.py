"""The coming days as one row a character, taken from the projection."""

from typing import NamedTuple

from tracker.engine.clock import DAY
from tracker.engine.model import Campaign, Job
from tracker.engine.resolution.shifts import hours_of


class JobSpan(NamedTuple):
    job: Job
    start: int
    end: int


class Chart(NamedTuple):
    """`cells` equal slices of each of `days` days, from the start of today."""

    first_day: int
    days: int
    cells: int

    def cell_of(self, at: int) -> int:
        return (at - self.first_day * DAY) * self.cells // DAY

    def start_of(self, cell: int) -> int:
        return self.first_day * DAY - (-cell * DAY // self.cells)


def job_spans(campaign: Campaign, future: Campaign) -> dict[int, list[JobSpan]]:
    found: dict[int, list[JobSpan]] = {each.id: [] for each in campaign.crew()}
    for job in campaign.open_jobs():
        later = future.jobs[job.number]
        if later.ended is not None and not job.at_once:
            found[job.order.who].append(
                JobSpan(job, max(campaign.clock, later.taken_up), later.ended)
            )
    return {who: sorted(row, key=lambda span: span.start) for who, row in found.items()}


def bar_cells(campaign: Campaign, who: int, row: list[JobSpan], chart: Chart) -> list[str]:
    """Each job as a bar: heavy in working hours, light outside them."""
    width, character = chart.days * chart.cells, campaign.characters[who]
    cells, hours = [" "] * width, hours_of(campaign, character)
    now, back = chart.cell_of(campaign.clock), chart.cell_of(character.away or 0)
    for cell in range(max(0, now), min(width, back)):
        cells[cell] = "·"
    for span in row:
        first, last = chart.cell_of(span.start), chart.cell_of(max(span.start, span.end - 1))
        shift = hours[span.job.order.overtime]
        for cell in range(max(0, first), min(width, last + 1)):
            start, end = chart.start_of(cell), chart.start_of(cell + 1)
            on_duty = shift.work_until(end) > shift.work_until(start)
            cells[cell] = "━" if on_duty else "╌"
    return cells


def row_text(campaign: Campaign, who: int, row: list[JobSpan], chart: Chart) -> str:
    """The bars, each starting with its job's number."""
    cells, free_from = bar_cells(campaign, who, row, chart), 0
    for span in row:
        first, label = max(free_from, chart.cell_of(span.start)), str(span.job.number)
        last = chart.cell_of(max(span.start, span.end - 1))
        # A job too short for its own label is left out for the one before it.
        if first <= last and first + len(label) <= len(cells):
            cells[first : first + len(label)] = label
            free_from = first + len(label) + 1
    return "".join(cells)


def day_labels(campaign: Campaign, chart: Chart, width: int | None = None) -> str:
    """A label at the start of each day that has room for one."""
    context, text = campaign.context, ""
    for day in range(chart.days):
        label, x = "│" + context.day_text((chart.first_day + day) * DAY), day * chart.cells
        if len(text) <= x <= (width or chart.days * chart.cells) - len(label):
            text = text.ljust(x) + label
    return text


def reminder_marks(campaign: Campaign, chart: Chart) -> str:
    marked = {chart.cell_of(reminder.at) for reminder in campaign.reminders}
    return "".join("◆" if cell in marked else " " for cell in range(chart.days * chart.cells))
