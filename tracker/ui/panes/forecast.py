"""Will it be ready in time?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from tracker.engine.forecasting.forecast import Chances, Forecast, Forecaster
from tracker.engine.forecasting.simulation import covered, usual_deadline
from tracker.engine.model import Campaign
from tracker.text import forecast as forecast_text
from tracker.ui import forms
from tracker.ui.base import BackgroundTask
from tracker.ui.panes.pane import Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key
from tracker.ui.widgets.lines import Line, Lines, fit
from tracker.ui.widgets.table import Cell, Column, widest

FIRST_RUNS, MORE_RUNS, MOST_RUNS = 2000, 5, 250_000
TOGETHER = 0
"""The row above the jobs' own."""
LEFT_ALIGNED = ("±", "50% by", "90% by")
MOST_CAUSES = 20
DETAIL_ROWS = 5


@dataclass(frozen=True)
class ForecastOptions:
    deadline: int | None = None
    wanted: frozenset[int] = frozenset()
    for_players: bool = False


class ForecastList(Listing[int]):
    TITLE = "Forecast"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "Open", "Show all that makes this row late."),
        key("D", "deadline", "Deadline", "Set the deadline.", show=True),
        key("space", "choose", "Pick", "Count only the chosen jobs together.", show=True),
        key("L", "plan", "Plan", "Look for better workers and a better order.", show=True),
        key("v", "view", "Players", "Switch between what you and the players know.", show=True),
        key("M", "refine", "More runs", "Make more runs, for a smaller margin."),
        key("escape", "stop"),
    ]

    pane: "ForecastPane"

    def load(self) -> tuple[Sequence[int], Sequence[Column]]:
        campaign, pane = self.campaign, self.pane
        jobs = covered(campaign, for_players=pane.options.for_players)
        self.empty = "No open job to forecast. Add one on screen 1."
        width = self.app.size.width
        shown = [self.figures(number) for number in pane.chances]
        when = widest("day 1 08:00", [text for row in shown for text in row[2:4]], width // 5).width
        sizes = (4, 4, when, when, widest("Spend", [row[4] for row in shown], 12).width, 5, 5)
        figures = [
            Column(title.strip("±"), size, right=title not in LEFT_ALIGNED)
            for title, size in zip(forecast_text.HEADS, sizes, strict=True)
        ]
        number = Column("#", len(str(campaign.next_job)) + 1, right=True)
        number = Column("", 1) if pane.options.for_players else number
        room = width - 1 - sum(column.width + 1 for column in (number, *figures)) - 1
        name = widest("Job", ["Chosen jobs", *(job.name for job in jobs)], max(8, room))
        return [TOGETHER, *(job.number for job in jobs)] if jobs else [], (number, name, *figures)

    def figures(self, row: int) -> tuple[str, ...]:
        chances = self.pane.chances.get(row)
        if chances is None:
            return ("…",)
        done, margin, *rest = forecast_text.cells(self.campaign.context, chances)
        return done, f"±{margin}", *rest

    def cells(self, row: int) -> Sequence[Cell]:
        wanted = self.pane.options.wanted
        if row == TOGETHER:
            texts = ("*" if wanted else "", self.name_of(row), *self.figures(row))
            return [(text, styles.STRONG) for text in texts]
        style = styles.QUIET if wanted and row not in wanted else styles.PLAIN
        star = "*" if row in wanted else ""
        number = "" if self.pane.options.for_players else row
        texts = (f"{star}{number}", self.campaign.jobs[row].name, *self.figures(row))
        return [(text, style) for text in texts]

    def name_of(self, row: int) -> str:
        if row == TOGETHER:
            return "Chosen jobs" if self.pane.options.wanted else "All jobs"
        job = self.campaign.jobs[row]
        name = job.name if self.pane.options.for_players else job.label
        return f"{name} · {self.campaign.name_of(job.order.who)}"

    def facts(self, row: int, room: int | None) -> list[Line]:
        if (chances := self.pane.chances.get(row)) is None:
            return []
        causes = forecast_text.cause_lines(
            chances, MOST_CAUSES if room is None else self.pane.causes
        )
        lines: list[Line] = [
            Text("What makes it miss the deadline, in this share of runs", styles.QUIET)
            if causes
            else "It was done in time in every run.",
            *causes,
        ]
        if room is None:
            lines += ["", *forecast_text.summary(self.campaign.context, chances)]
        return lines

    def action_deadline(self) -> None:
        players = self.pane.options.for_players
        forms.forecast.ask_deadline(
            self.host, lambda at: self.pane.ask(deadline=at), for_players=players
        )

    def action_choose(self) -> None:
        wanted = self.pane.options.wanted
        self.pane.ask(wanted=frozenset() if self.chosen == TOGETHER else wanted ^ {self.chosen})

    def action_view(self) -> None:
        self.pane.ask(for_players=not self.pane.options.for_players)

    def action_plan(self) -> None:
        options = self.pane.options
        if options.for_players:
            self.host.say("The planner uses all that you know. Press v first.", problem=True)
        else:
            view, wanted = self.host.view, tuple(options.wanted)
            self.host.open(forms.forecast.PlanningDialog(view, options.deadline, wanted))

    def action_refine(self) -> None:
        pane = self.pane
        finished = pane.found and pane.found.runs >= pane.runs
        pane.compute(min(pane.runs * MORE_RUNS, MOST_RUNS) if finished else pane.runs)

    def action_stop(self) -> None:
        self.pane.stop()
        self.pane.draw()


class ForecastPane(Pane):
    """The queue played forward many times on fresh dice, with decisions at their defaults. The
    chart is the chance that all the jobs, or the chosen ones, are done by each date. Done is the
    chance by the deadline, give or take ± points. The 50% and 90% dates are when the work ends,
    whatever its result. Spend is the mean still to pay; Fault and Cata. are the risks of a hidden
    fault and of a catastrophe. Your own view knows the pending rolls, so press v before you tell
    the players. Esc stops the computing."""

    LISTINGS = (ForecastList,)
    DEFAULT_CSS = "ForecastPane #chart { padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__()
        self.chart = Lines(id="chart")
        self.options, self.runs, self.working = ForecastOptions(), FIRST_RUNS, False
        self.asked: tuple[Campaign, ForecastOptions] | None = None
        self.found: Forecast | None = None
        self.chances: dict[int, Chances] = {}
        self.causes = DETAIL_ROWS - 2

    def compose(self) -> ComposeResult:
        yield self.chart
        yield from super().compose()

    def ask(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.show()

    def show(self) -> None:
        campaign, options = self.campaign, self.options
        numbers = {job.number for job in covered(campaign, for_players=options.for_players)}
        passed = options.deadline is not None and options.deadline < campaign.clock
        self.options = options = ForecastOptions(
            None if passed else options.deadline, options.wanted & numbers, options.for_players
        )
        if not (self.asked and self.asked[0] is campaign and self.asked[1] == options):
            self.stop()
            self.asked, self.found, self.chances = (campaign, options), None, {}
            if numbers:
                self.compute(FIRST_RUNS)
        self.draw()

    def compute(self, runs: int) -> None:
        campaign, options = self.campaign, self.options
        asked, known = self.asked, self.found.runs if self.found else 0

        def forecast(work: BackgroundTask) -> None:
            deadline, wanted, players = options.deadline, options.wanted, options.for_players
            if deadline is None:
                deadline = usual_deadline(campaign, for_players=players)
            forecaster = Forecaster(campaign, deadline, wanted, for_players=players)

            def progress(_share: float) -> None:
                work.check_cancelled()
                if forecaster.runs > known and work.report_is_due:
                    work.report(self.take, asked, forecaster.so_far())

            forecaster.run(runs, progress)
            work.report(self.take, asked, forecaster.so_far())

        self.runs, self.working = runs, True
        BackgroundTask.start(self, forecast)
        self.draw()

    def stop(self) -> None:
        BackgroundTask.cancel(self)
        self.working = False

    def on_hide(self) -> None:
        # The event may come after the GM is back on this screen.
        if self.working and not self.display:
            self.stop()
            self.asked = None

    def on_resize(self) -> None:
        if self.asked and self.asked[0] is self.campaign:
            self.draw()

    def take(self, asked: tuple[Campaign, ForecastOptions], found: Forecast) -> None:
        if asked is self.asked and asked[0] is self.campaign:
            self.found, self.working = found, found.runs < self.runs
            self.chances = {TOGETHER: found.together} | {job.number: c for job, c in found.jobs}
            self.draw()

    def draw(self) -> None:
        width, height = self.app.size.width - 2, self.app.size.height - 4
        rows = max(2, min(height // 5 + max(0, height - 24) // 4, 16)) // 2 * 2
        detail = max(DETAIL_ROWS, min(height // 4, 12))
        self.detail.styles.min_height = self.detail.styles.height = detail
        self.causes, self.chart.styles.height = detail - 2, rows + 4
        found, lines = self.found, list[Line]()
        if found:
            curve = forecast_text.chart(
                self.campaign.context, found.together, found.deadline, width, rows
            )
            lines = [Text(line, styles.GOOD if y < rows else "") for y, line in enumerate(curve)]
        super().show()
        self.chart.set([*self.heading(width), *lines])

    def heading(self, width: int) -> list[Line]:
        found, players = self.found, self.options.for_players
        runs = f"{found.runs if found else 0:,}"
        if self.working:
            state = f"{runs} of {self.runs:,} runs · esc stops"
        elif found and found.runs >= self.runs:
            state = f"{runs} runs · M makes more"
        else:
            state = f"stopped at {runs} runs · M goes on" if self.listings[0].rows else ""
        view = "Players' view (v: yours)" if players else "GM only: knows the rolls (v: players)"
        headline = forecast_text.headline(self.campaign, found) if found else ""
        return [
            Text(fit(headline, width), styles.STRONG),
            Text.assemble(
                (view, styles.GOOD if players else styles.WARNING),
                (fit(state, width - cell_len(view), right=True), styles.QUIET),
                no_wrap=True,
            ),
        ]
