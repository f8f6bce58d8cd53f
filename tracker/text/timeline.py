"""The coming days as one row a character, taken from the projection."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine.english import listed
from tracker.engine.forecasting import projection
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, JobState, ScheduleEntry, Timed
from tracker.engine.resolution.schedule import following, occurrences
from tracker.engine.resolution.shifts import hours_of
from tracker.engine.values.clock import DAY
from tracker.engine.values.fields import changed
from tracker.engine.values.reasons import Why
from tracker.text import schedule as schedule_text

ROUTINE, ADVENTURE, AWAY = "░", "»", "·"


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
        if later.ended is not None and not (job.at_once or job.order.routine):
            for who in job.order.people:
                found[who].append(JobSpan(job, max(campaign.clock, later.taken_up), later.ended))
    return {who: sorted(row, key=lambda span: span.start) for who, row in found.items()}


def running_routines(campaign: Campaign, who: int) -> list[Job]:
    """Someone's routines that are neither paused nor stuck, in the order that they take them."""
    game = GameState(campaign)

    def can_run(job: Job) -> bool:
        block = projection.block_of(game, job)
        return job.state is not JobState.PAUSED and (not block or block.why is Why.TOOL_IN_USE)

    return [job for job in campaign.routines_of(who) if can_run(job)]


def routine_at(routines: list[Job], at: int) -> Job | None:
    return next((job for job in routines if job.order.until is None or at < job.order.until), None)


def routine_time(campaign: Campaign, job: Job) -> str:
    until = job.order.until
    return "whenever free" + ("" if until is None else f", until {campaign.context.moment(until)}")


def adventure_name(campaign: Campaign) -> str:
    return (campaign.adventure.name if campaign.adventure else "") or "Adventure"


def sharing(campaign: Campaign, who: int, job: Job) -> str:
    """Someone's part in a shared job, and whom it waits for: `helps Cy, waits for Cy`."""
    order = job.order
    if not order.companions:
        return ""

    def names(ids: Iterable[int]) -> str:
        return listed(map(campaign.name_of, ids), "and")

    if who == order.who:
        part = f"{'taught by' if order.teacher else 'with'} {names(order.companions)}"
    else:
        part = f"{'teaches' if who == order.teacher else 'helps'} {names([order.who])}"
    awaited = [id for id in projection.awaited_people(GameState(campaign), job) if id != who]
    return part + (f", waits for {names(awaited)}" if awaited else "")


def bar_cells(campaign: Campaign, who: int, row: list[JobSpan], chart: Chart) -> list[str]:
    """Each job as a bar: heavy in its worker's hours, light outside them. Routines fill the rest."""
    width, character = chart.days * chart.cells, campaign.characters[who]
    cells = [" "] * width
    now, back = chart.cell_of(campaign.clock), chart.cell_of(campaign.back_at(character))
    routines, gone_until = running_routines(campaign, who), campaign.gone_until(who)
    for cell in range(max(0, now), width):
        at = max(campaign.clock, chart.start_of(cell))
        if at < gone_until:
            cells[cell] = ADVENTURE
        elif cell < back:
            cells[cell] = AWAY
        elif routine_at(routines, at):
            cells[cell] = ROUTINE
    for span in row:
        first, last = chart.cell_of(span.start), chart.cell_of(max(span.start, span.end - 1))
        order = span.job.order
        shift = hours_of(campaign, campaign.characters[order.who])[order.overtime]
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


def sign(entry: Timed) -> str:
    return "◇" if isinstance(entry, ScheduleEntry) else "◆"


def about(campaign: Campaign, entry: Timed) -> str:
    """On one line: `Wages, -150 cr, every week`."""
    amounts = schedule_text.change_text(campaign, entry) if isinstance(entry, ScheduleEntry) else ""
    parts = " ".join(entry.text.split()), amounts, schedule_text.repeat_text(campaign, entry)
    return ", ".join(filter(None, parts))


def due_from(campaign: Campaign, entry: Timed, since: int) -> Timed | None:
    """The entry as it is first due at or after a moment, without going through each repeat."""
    if entry.every and (step := entry.every.seconds) and entry.at < since:
        entry = changed(entry, at=entry.at + (since - entry.at - 1) // step * step)
    due: Timed | None = entry
    while due and due.at < since:
        due = following(campaign, due)
    return due


def marks(campaign: Campaign, entries: Iterable[Timed], chart: Chart) -> dict[int, Timed]:
    """What falls due in each cell. A reminder is shown before an entry, and then the rarer."""
    end, found = chart.start_of(chart.days * chart.cells), dict[int, Timed]()

    def rank(entry: Timed) -> tuple[bool, int]:
        return isinstance(entry, ScheduleEntry), occurrences(campaign, entry, end)

    for entry in sorted(entries, key=rank):
        due = due_from(campaign, entry, chart.start_of(0))
        while due and due.at < end:
            found.setdefault(cell := chart.cell_of(due.at), entry)
            due = due_from(campaign, due, chart.start_of(cell + 1))
    return found


def marks_text(campaign: Campaign, chart: Chart) -> str:
    found = marks(campaign, campaign.timed.values(), chart)
    return "".join(sign(found[n]) if n in found else " " for n in range(chart.days * chart.cells))


def times_text(campaign: Campaign, entry: Timed, most: int) -> str:
    """Its next times, with an ellipsis if more follow."""
    times: list[str] = []
    due: Timed | None = entry
    while due and len(times) < most:
        times.append(campaign.context.moment(due.at))
        due = following(campaign, due)
    return ", ".join(times) + ", …" * bool(due)
