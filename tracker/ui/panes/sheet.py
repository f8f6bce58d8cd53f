"""Tabs whose detail is a sheet: a record's facts under headings, its jobs and its history."""

from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult

from tracker.actions.history import LogFilter
from tracker.engine.english import listed
from tracker.engine.game import GameState
from tracker.engine.model import Job
from tracker.engine.model.events import Event
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text import records as record_text
from tracker.ui.panes.pane import RECENT_LINES, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line, Panel
from tracker.ui.widgets.pictures import labelled

Row = TypeVar("Row")
LABEL_WIDTH = 12
MOST_JOBS = 12
LEAST_HISTORY = 2


def fact_lines(facts: list[tuple[str, Line]]) -> list[Line]:
    """A labelled line for each fact. A label that repeats the one above is left blank."""
    above = ["", *(label for label, _ in facts)]
    return [
        labelled("" if label == last else label, value, LABEL_WIDTH)
        for (label, value), last in zip(facts, above, strict=False)
    ]


class SheetListing(Listing[Row]):
    pane: "SheetPane"

    def sections(self, row: Row, width: int) -> list[list[Line]]:
        raise NotImplementedError

    def log_filter(self, row: Row) -> LogFilter:
        raise NotImplementedError

    def events(self, row: Row, most: int) -> list[Event]:
        return self.host.log_lines(self.log_filter(row), most)

    def past(self, row: Row, most: int) -> list[Line]:
        """The latest log lines about a row, newest first, so that the oldest are cut off."""
        events = self.events(row, most)[::-1]
        moment = self.campaign.context.moment
        lines: list[Line] = [labelled(f"{moment(each.at)} ", wording.line(each)) for each in events]
        return lines or [Text("Nothing yet.", styles.QUIET)]

    def facts(self, row: Row, room: int | None) -> list[Line]:
        sections = [each for each in self.sections(row, self.detail_width(room)) if each]
        spaced = room is None or room > sum(len(each) + 1 for each in sections) + LEAST_HISTORY
        if room and len(sections[-1]) > 1 and sum(map(len, sections[:-1])) == room - 1:
            # A heading doesn't stand alone on the last line.
            sections[-1] = ["", *sections[-1]]
        gap = [""] if spaced else []
        lines = [line for each in sections for line in (*each, *gap)]
        left = RECENT_LINES if room is None else room - len(lines) - 1
        if left > 0 and (room is None or not self.pane.has_history_panel):
            return [*lines, Text("History", styles.STRONG), *self.past(row, left)]
        return lines[: len(lines) - len(gap)]

    def job_lines(self, jobs: list[Job], hint: str, who: int = 0) -> list[Line]:
        game = GameState(self.campaign)
        facts: list[tuple[str, Line]] = []
        for job in jobs[:MOST_JOBS]:
            state = job_text.progress(game, job, who), styles.QUIET
            others = [self.campaign.name_of(id) for id in job.order.people if id != who]
            together = f" with {listed(others, 'and')}" if job.order.companions else ""
            label = record_text.role_in(job, who) + job.label + together if who else job.label
            facts.append(("Jobs", Text.assemble(label, "  ", state)))
        if len(jobs) > MOST_JOBS:
            facts.append(("Jobs", f"and {len(jobs) - MOST_JOBS:,} more"))
        return fact_lines(facts or [("Jobs", Text(f"None. {hint}", styles.QUIET))])


class SheetPane(Pane):
    """A tab whose detail is a record's sheet. A wide screen also has the record's history."""

    DEFAULT_CSS = """
    SheetPane > Listing { height: auto; min-height: 4; max-height: 55%; }
    SheetPane > #detail, SheetPane > #history { height: 1fr; max-height: 100%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.past = Panel(title="History", id="history")

    def compose(self) -> ComposeResult:
        yield from (*self.listings, self.past, self.detail)

    @property
    def has_history_panel(self) -> bool:
        return self.wide

    def show_detail(self) -> None:
        super().show_detail()
        self.past.display = self.has_history_panel
        listing = self.current
        if not self.past.display or not isinstance(listing, SheetListing):
            return
        if listing.row is None:
            self.past.set([], "History")
        else:
            title = f"History of {listing.name_of(listing.row)}"
            self.past.set(listing.past(listing.row, RECENT_LINES), title)
