"""The Forecast tab: the chance that jobs are finished by a deadline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from tracker.actions.subjects import Record
from tracker.engine.errors import Refusal
from tracker.engine.forecasting.forecast import Chances, Forecast, Forecaster, ship_for
from tracker.engine.forecasting.simulation import covered, jobs_of_group, usual_deadline
from tracker.engine.model import Campaign
from tracker.engine.secrecy import public_order
from tracker.text import forecast as forecast_text
from tracker.text.jobs import people_text
from tracker.ui import forms
from tracker.ui.base import BackgroundTask
from tracker.ui.panes.pane import Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import key, key_for
from tracker.ui.widgets.lines import Line, Panel, set_subtitle
from tracker.ui.widgets.pictures import labelled, meter
from tracker.ui.widgets.table import Cell, Column, widest

FIRST_RUNS = 2000
MORE_RUNS_FACTOR = 5
"""The factor by which "More runs" multiplies the number of runs."""
MOST_RUNS = 250_000
TOGETHER = 0
"""The row for all the chosen jobs together. Every other row is a job's number."""
MOST_CAUSES = 20
LABEL_WIDTH = 11
BAR_WIDTH = 10
LEAST_NAME = 16
PERCENT_WIDTH = len(" 100%")
DETAIL_FROM = 34
"""The least terminal height at which a narrow screen also shows the detail panel."""


@dataclass(frozen=True)
class ForecastOptions:
    deadline: int | None = None
    wanted: frozenset[int] = frozenset()
    for_players: bool = False
    group: str = ""
    """The name of a group of items, if one is chosen. `wanted` is then the jobs on its items."""


def coloured(row: str) -> Text:
    """A row of the forecast's chart, with colours for its axis, its line and its area."""
    text = Text(row, no_wrap=True)
    text.highlight_regex(f"[{forecast_text.EIGHTHS.strip()}▒]+", styles.GOOD)
    text.highlight_regex(
        f"(?<=.{{{forecast_text.AXIS}}})[{''.join(forecast_text.LINE)}]+", styles.ACCENT
    )
    text.stylize(styles.QUIET, 0, forecast_text.AXIS)
    return text


class ForecastList(Listing[int]):
    TITLE = "Jobs"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "Open", "Show its margins, its risks and what goes wrong."),
        key("D", "deadline", "Deadline", "Set the deadline.", show=True),
        key("space", "choose", "Pick", "Count only the chosen jobs together.", show=True),
        key("L", "plan", "Plan", "Look for better workers and a better order.", show=True),
        key(
            "G", "group", "Group", "Count the jobs on a group's items, such as a ship's.", show=True
        ),
        key("v", "view", "Players", "Switch between what you and the players know.", show=True),
        key("M", "refine", "More runs", "Make more runs, for a smaller margin."),
        key("escape", "stop"),
    ]

    pane: "ForecastPane"

    def load(self) -> tuple[Sequence[int], Sequence[Column]]:
        campaign, pane = self.campaign, self.pane
        jobs = covered(campaign, for_players=pane.options.for_players)
        self.empty = "No open job to forecast. Add one on the Queue screen."
        shown = [self.figures(number) for number in pane.chances]
        width = pane.list_width
        finished, sound, end, cost = forecast_text.HEADS
        number = Column("#", len(str(campaign.next_job)) + 1, right=True)
        if pane.options.for_players:
            number = Column("", 1)
        rest = [
            Column(sound, len(sound), right=True),
            widest(f" {end} ", [f" {row[2]}" for row in shown], width // 2),
            widest(f"{cost:>9}", [row[3] for row in shown], 15, right=True),
            Column(""),
        ]
        # A long date takes its room from the bar, which only repeats the number beside it.
        spare = width - sum(each.width + 1 for each in (number, *rest)) - LEAST_NAME - 2
        figures = [
            Column(finished, max(len(finished), min(BAR_WIDTH + PERCENT_WIDTH, spare))),
            *rest,
        ]
        name = Column("Job", 8, share=1, most=40)
        rows = [TOGETHER, *(job.number for job in jobs)] if jobs else []
        return rows, (number, name, *figures)

    def records_of(self, row: int) -> Sequence[Record]:
        return [] if row == TOGETHER else [self.campaign.jobs[row]]

    def figures(self, row: int) -> tuple[str, ...]:
        return forecast_text.cells(self.campaign.context, self.pane.chances[row])

    def cells(self, row: int) -> Sequence[Cell]:
        wanted = self.pane.options.wanted
        if row == TOGETHER:
            style = styles.STRONG
            number = "*" if wanted else ""
            name = self.name_of(row)
        else:
            style = styles.QUIET if wanted and row not in wanted else styles.PLAIN
            number = "*" if row in wanted else ""
            if not self.pane.options.for_players:
                number += str(row)
            name = self.campaign.jobs[row].name
        if (chances := self.pane.chances.get(row)) is None:
            return (number, style), (name, style), "…"
        finished, sound, end, cost = self.figures(row)
        cells = self.columns[2].width - PERCENT_WIDTH
        bar = meter(chances.p_finished, cells, styles.ACCENT).append(f" {finished:>4}", style)
        rest = ((text, style) for text in (sound, f" {end}", cost))
        return (number, style), (name, style), bar, *rest

    def name_of(self, row: int) -> str:
        if row == TOGETHER:
            if group := self.pane.options.group:
                return f"Jobs on {group}"
            return "Chosen jobs" if self.pane.options.wanted else "All jobs"
        job = self.campaign.jobs[row]
        if self.pane.options.for_players:
            return f"{job.name} · {people_text(self.campaign, public_order(self.campaign, job))}"
        return f"{job.label} · {people_text(self.campaign, job.order)}"

    def facts(self, row: int, room: int | None) -> list[Line]:
        if (chances := self.pane.chances.get(row)) is None:
            return []
        causes = forecast_text.cause_lines(chances, MOST_CAUSES)
        facts = forecast_text.facts(self.campaign.context, chances)
        return [
            *(labelled(label, text, LABEL_WIDTH) for label, text in facts),
            "",
            Text(forecast_text.CAUSES_HEAD, styles.STRONG) if causes else "Nothing goes wrong.",
            *causes,
        ]

    def action_deadline(self) -> None:
        players = self.pane.options.for_players
        forms.forecast.ask_deadline(
            self.host, lambda at: self.pane.ask(deadline=at), for_players=players
        )

    def action_choose(self) -> None:
        wanted = self.pane.options.wanted
        wanted = frozenset() if self.chosen == TOGETHER else wanted ^ {self.chosen}
        self.pane.ask(wanted=wanted, group="")

    def action_group(self) -> None:
        if self.campaign.groups():
            forms.forecast.ask_group(self.host, self.choose_group)
        else:
            self.host.say("No item has a group. Give them one in the Workshop.", problem=True)

    def choose_group(self, name: str) -> None:
        """Forecast the jobs on the items of the group `name`, or all jobs if the name is empty."""
        campaign, players = self.campaign, self.pane.options.for_players
        self.host.attempt(
            lambda: jobs_of_group(campaign, name, for_players=players) if name else [],
            lambda jobs: self.pane.ask(wanted=frozenset(jobs), group=name),
        )

    def action_view(self) -> None:
        self.pane.ask(for_players=not self.pane.options.for_players)

    def action_plan(self) -> None:
        options = self.pane.options
        if options.for_players:
            self.host.say(
                f"The planner uses all that you know. Press {key_for('forecast.view')} first.",
                problem=True,
            )
        else:
            view = self.host.view
            wanted = tuple(options.wanted)
            self.host.open(forms.forecast.PlanningDialog(view, options.deadline, wanted))

    def action_refine(self) -> None:
        pane = self.pane
        finished = pane.found and pane.found.runs >= pane.runs
        pane.compute(min(pane.runs * MORE_RUNS_FACTOR, MOST_RUNS) if finished else pane.runs)

    def action_stop(self) -> None:
        self.pane.stop()
        self.pane.draw()


class ForecastPane(Pane):
    """The chance that the jobs, or the chosen ones, are finished by the deadline, from playing the
    queue forward many times. Faulty work looks finished, so Sound too is the chance that it also
    went well. The chart has both by date: finished as a line, and sound as an area.
    Your own view knows the pending rolls, so switch to the players' before you tell them. Esc stops
    the computing."""

    LISTINGS = (ForecastList,)
    DEFAULT_CSS = (
        "ForecastPane #chart, ForecastPane Listing { border-subtitle-color: $foreground; }"
    )

    def __init__(self) -> None:
        super().__init__()
        self.chart = Panel(id="chart")
        self.options = ForecastOptions()
        self.runs = FIRST_RUNS
        self.working = False
        self.asked: tuple[Campaign, ForecastOptions] | None = None
        self.found: Forecast | None = None
        self.chances: dict[int, Chances] = {}

    def compose(self) -> ComposeResult:
        yield self.chart
        yield Vertical(*super().compose())

    def ask(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.show()

    def show(self) -> None:
        campaign, options = self.campaign, self.options
        numbers = {job.number for job in covered(campaign, for_players=options.for_players)}
        passed = options.deadline is not None and options.deadline < campaign.clock
        wanted = options.wanted & numbers
        group = options.group
        players = options.for_players
        if group:
            try:
                wanted = frozenset(jobs_of_group(campaign, group, for_players=players))
            except Refusal:
                wanted = frozenset()
                group = ""
        deadline = None if passed else options.deadline
        self.options = options = ForecastOptions(deadline, wanted, players, group)
        if not (self.asked and self.asked[0] is campaign and self.asked[1] == options):
            self.stop()
            self.asked = campaign, options
            self.found = None
            self.chances = {}
            if numbers:
                self.compute(FIRST_RUNS)
        self.draw()

    def compute(self, runs: int) -> None:
        campaign, options = self.campaign, self.options
        asked = self.asked
        known = self.found.runs if self.found else 0

        def forecast(work: BackgroundTask) -> None:
            deadline, wanted, players = options.deadline, options.wanted, options.for_players
            if deadline is None:
                deadline = usual_deadline(campaign, for_players=players)
            forecaster = Forecaster(
                campaign, deadline, wanted, for_players=players, group=options.group
            )

            def progress(_share: float) -> None:
                work.check_cancelled()
                if forecaster.runs > known and work.report_is_due:
                    work.report(self.take, asked, forecaster.so_far())

            forecaster.run(runs, progress)
            work.report(self.take, asked, forecaster.so_far())

        self.runs = runs
        self.working = True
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
            self.found = found
            self.working = found.runs < self.runs
            self.chances = {TOGETHER: found.together} | {job.number: c for job, c in found.jobs}
            self.draw()

    def show_detail(self) -> None:
        """Show the current row's detail.

        If there is no room for the detail, the list's border has the row's commonest problem.
        """
        super().show_detail()
        listing = self.current
        self.detail.display = self.wide or self.app.size.height >= DETAIL_FROM
        chances = None
        if listing.rows and not self.detail.display:
            chances = self.chances.get(listing.chosen)
        causes = forecast_text.cause_lines(chances, 1) if chances else []
        listing.footnote = "".join(f"{each.strip()} · enter shows all" for each in causes)
        listing.tell_rows()

    def draw(self) -> None:
        width, height = self.app.size.width - 4, self.app.size.height
        blank_rows = 1 if self.wide and height >= DETAIL_FROM else 0
        rows = max(2, min((height - 14) // 2 if self.wide else height // 6, 16)) // 2 * 2
        lines: list[Line] = []
        if found := self.found:
            finished, sound = forecast_text.headline(self.campaign, found, self.options.group)
            left_out = forecast_text.group_text(self.campaign, found)
            warnings = filter(None, (left_out, forecast_text.debt_text(found)))
            curve = forecast_text.chart(
                self.campaign.context, found.together, found.deadline, width, rows
            )
            ready = forecast_text.ready_text(self.campaign, found)
            if ready:
                lines.append(Text(ready, styles.STRONG))
            style = styles.PLAIN if ready else styles.STRONG
            lines.append(Text.assemble(("── ", styles.ACCENT), (finished, style)))
            lines.append(Text.assemble(("██ ", styles.GOOD), sound))
            warning_lines = [Text(f" ! {each}", styles.WARNING) for each in warnings]
            lines += warning_lines or [Text()] * blank_rows
            lines += [coloured(line) for line in curve[:rows]]
            lines += [Text(line, styles.QUIET) for line in curve[rows:]]
        # The chart keeps its height during the first runs, so that the list stays where it is.
        ship = ship_for(self.campaign, self.options.group, for_players=self.options.for_players)
        group_rows = 1 if ship else 0
        self.chart.styles.min_height = rows + 6 + blank_rows + group_rows
        super().show()
        key = key_for("forecast.view")
        view = f"GM only: knows the rolls ({key}: players)"
        if self.options.for_players:
            view = f"Players' view ({key}: yours)"
        self.chart.set(lines, f"Will it be ready? · {view}")
        set_subtitle(self.chart, self.state())

    def state(self) -> str:
        found = self.found
        more = key_for("forecast.refine")
        runs = f"{found.runs if found else 0:,}"
        if self.working:
            return f"{runs} of {self.runs:,} runs · esc stops"
        if found and found.runs >= self.runs:
            return f"{runs} runs · {more} makes more"
        return f"stopped at {runs} runs · {more} goes on" if self.listings[0].rows else ""
