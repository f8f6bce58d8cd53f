"""The timeline: the coming days as one row of bars for each character."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine import present
from tracker.engine.english import listed
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, JobState, ScheduleEntry, Timed
from tracker.engine.resolution.schedule import following, occurrences
from tracker.engine.resolution.shifts import hours_of
from tracker.engine.values.clock import DAY, divide_up
from tracker.engine.values.fields import changed
from tracker.engine.values.reasons import Why
from tracker.text import schedule as schedule_text

ROUTINE, ADVENTURE, AWAY = "░", "»", "·"


class JobSpan(NamedTuple):
    job: Job
    start: int
    end: int


class Chart(NamedTuple):
    """The timeline's scale: `days` days from `first_day`, each drawn as `cells` columns."""

    first_day: int
    days: int
    cells: int

    def cell_of(self, at: int) -> int:
        return (at - self.first_day * DAY) * self.cells // DAY

    def start_of(self, cell: int) -> int:
        return self.first_day * DAY + divide_up(cell * DAY, self.cells)


def job_spans(campaign: Campaign, future: Campaign) -> dict[int, list[JobSpan]]:
    found: dict[int, list[JobSpan]] = {each.id: [] for each in campaign.crew()}
    for job in campaign.open_jobs():
        later = future.jobs[job.number]
        if later.ended is not None and not (job.at_once or job.order.routine):
            for who in job.order.people:
                found[who].append(JobSpan(job, max(campaign.clock, later.taken_up), later.ended))
    return {who: sorted(row, key=lambda span: span.start) for who, row in found.items()}


def running_routines(campaign: Campaign, who: int) -> list[Job]:
    """A character's routines that are neither paused nor stuck, in the order they take them up."""
    game = GameState(campaign)

    def can_run(job: Job) -> bool:
        block = present.block_of(game, job)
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
    """A character's part in a shared job, and whom the job waits for: `helps Cy, waits for Cy`."""
    order = job.order
    if not order.companions:
        return ""

    def names(ids: Iterable[int]) -> str:
        return listed(map(campaign.name_of, ids), "and")

    if who == order.who:
        part = f"{'taught by' if order.teacher else 'with'} {names(order.companions)}"
    else:
        part = f"{'teaches' if who == order.teacher else 'helps'} {names([order.who])}"
    awaited = [id for id in present.awaited_people(GameState(campaign), job) if id != who]
    return part + (f", waits for {names(awaited)}" if awaited else "")


def bar_cells(campaign: Campaign, who: int, row: list[JobSpan], chart: Chart) -> list[str]:
    """One character's row of the timeline, as a symbol for each column.

    A job is a heavy bar in working hours and a light one outside them. Routines and absences fill
    the rest.
    """
    width = chart.days * chart.cells
    character = campaign.characters[who]
    cells = [" "] * width
    now, back = chart.cell_of(campaign.clock), chart.cell_of(campaign.back_at(character))
    routines = running_routines(campaign, who)
    gone_until = campaign.gone_until(who)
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
    """A character's timeline row as text, with each job's number at the start of its bar."""
    cells = bar_cells(campaign, who, row, chart)
    free_from = 0
    for span in row:
        first = max(free_from, chart.cell_of(span.start))
        label = str(span.job.number)
        last = chart.cell_of(max(span.start, span.end - 1))
        # A job gets no number if the number of the job before it covers its whole bar.
        if first <= last and first + len(label) <= len(cells):
            cells[first : first + len(label)] = label
            free_from = first + len(label) + 1
    return "".join(cells)


def day_labels(campaign: Campaign, chart: Chart, width: int | None = None) -> str:
    """The timeline's heading line, with a date at the start of each day that has room for one."""
    text = ""
    for day in range(chart.days):
        label = "│" + campaign.context.day_text((chart.first_day + day) * DAY)
        x = day * chart.cells
        if len(text) <= x <= (width or chart.days * chart.cells) - len(label):
            text = text.ljust(x) + label
    return text


def sign(entry: Timed) -> str:
    return "◇" if isinstance(entry, ScheduleEntry) else "◆"


def about(campaign: Campaign, entry: Timed) -> str:
    """A schedule entry or a reminder in one line: `Wages, -150 cr, every week`."""
    amounts = schedule_text.change_text(campaign, entry) if isinstance(entry, ScheduleEntry) else ""
    parts = " ".join(entry.text.split()), amounts, schedule_text.repeat_text(campaign, entry)
    return ", ".join(filter(None, parts))


def due_from(campaign: Campaign, entry: Timed, since: int) -> Timed | None:
    """A copy of an entry at its first due time from `since` on, or None if it has ended by then."""
    step = entry.every.seconds if entry.every else 0
    if step and entry.at < since:
        # A repeat of a fixed length can jump to the last time before `since`.
        entry = changed(entry, at=entry.at + (since - entry.at - 1) // step * step)
    due: Timed | None = entry
    while due and due.at < since:
        due = following(campaign, due)
    return due


def marks(campaign: Campaign, entries: Iterable[Timed], chart: Chart) -> dict[int, Timed]:
    """The reminder or schedule entry to mark in each column of the timeline, by column.

    Where several fall due, a reminder wins over an entry, and then the one that is due least often.
    """
    end = chart.start_of(chart.days * chart.cells)
    found: dict[int, Timed] = {}

    def rank(entry: Timed) -> tuple[bool, int]:
        return isinstance(entry, ScheduleEntry), occurrences(campaign, entry, end)

    for entry in sorted(entries, key=rank):
        if schedule_text.skipped_text(campaign, entry):
            continue
        due = due_from(campaign, entry, chart.start_of(0))
        while due and due.at < end:
            cell = chart.cell_of(due.at)
            found.setdefault(cell, entry)
            due = due_from(campaign, due, chart.start_of(cell + 1))
    return found


def marks_text(campaign: Campaign, chart: Chart) -> str:
    found = marks(campaign, campaign.timed.values(), chart)
    return "".join(sign(found[n]) if n in found else " " for n in range(chart.days * chart.cells))


def times_text(campaign: Campaign, entry: Timed, most: int) -> str:
    """The next `most` times that an entry or a reminder is due, with an ellipsis if more follow."""
    times: list[str] = []
    due: Timed | None = entry
    while due and len(times) < most:
        times.append(campaign.context.moment(due.at))
        due = following(campaign, due)
    if due:
        times.append("…")
    return ", ".join(times)
