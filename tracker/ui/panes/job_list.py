"""The list of open or ended jobs, and what can be done to each."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import BindingType

from tracker.actions import history
from tracker.actions.opened import Report
from tracker.engine import present
from tracker.engine.forecasting import odds
from tracker.engine.forecasting.chain import Odds
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, JobState
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values.clock import DAY
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text import odds as odds_text
from tracker.ui import forms, lazy
from tracker.ui.panes import job_detail
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, declared_keys, hints, key, key_for
from tracker.ui.widgets.lines import Line, shortened
from tracker.ui.widgets.table import Cell, Column, widest

MOST_ENDED_JOBS = 500
MOST_LOG_LINES = 2000
WIDEST_PROGRESS = 56
CHECK = Column("Check", 14)
LEAST_SPARE = 5
LEAST_NAME = 16
TIME_WIDTH = len(" 08:00")
# A short key bar drops the last of these keys first. Lines comes before Edit, since a row's menu
# has Edit too.
QUEUE_BAR = {
    "open": "Open",
    "new": "New",
    "lines": "Lines",
    "view": "Ended",
    "edit": "Edit",
    "filter": "Filter",
}
ENDED_BAR = {"open": "Open", "view": "Queue", "retry": "Retry", "duplicate": "Duplicate"}


class JobList(Listing[Job]):
    TITLE = "Jobs"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a job."),
        key("e", "edit", "Edit", "Change any field, or an ended job's secrecy or note."),
        key("K,shift+up", "earlier", "Earlier", "Move it up the queue."),
        key("J,shift+down", "later", "Later", "Move it down the queue."),
        key("E", "rush", "Do now", "Start it at once. What its people have started comes next."),
        key("w", "reassign", "Reassign", "Give it to someone else."),
        key("p", "pause", "Pause", "Pause it, or resume it."),
        key("x", "remove", "Remove", "Cancel it, or take it out if it never started."),
        key("y", "duplicate", "Duplicate", "Queue a copy."),
        key("r", "retry", "Retry", "Try a failed job again, in its place."),
        key("B", "buy", "Buy", "Buy the stock that it is short of."),
        key("t", "type_dice", "Type dice", "Give physical dice for its next rolls."),
        key("g", "change_roll", "Change roll", "Set or reroll its pending check, or its last."),
        key("o", "override", "Override", "Give it another result, with a reason."),
        key("f", "faults", "Faults", "Reveal, add or clear a fault."),
        key("v", "view", "Ended", "Switch between the open and the ended jobs."),
        key("l", "lines", "Lines", "Type wishes, or review what is left of a paste."),
        key("W", "requests", "Requests", "Accept, edit or decline what players ask for."),
        FILTER,
    ]

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self.ended = False
        self.game = GameState(self.campaign)
        self.odds: dict[int, Odds] = {}
        """The odds of the jobs on or near the screen, by job number."""

    def load(self) -> tuple[Sequence[Job], Sequence[Column]]:
        campaign = self.campaign
        if self.game.campaign is not campaign:
            self.game = GameState(campaign)
            self.odds = {}
        if self.ended:
            opened = self.host.opened
            jobs = self.host.read(lambda: history.closed_jobs(opened, self.search, MOST_ENDED_JOBS))
        else:
            jobs = [
                job
                for job in campaign.open_jobs()
                if not self.search
                or self.matches(
                    job.label,
                    self.people(job),
                    *map(campaign.name_of, (job.order.item, job.order.patient)),
                    job.order.task,
                )
            ]
        self.heading = self.filtered("Ended jobs" if self.ended else self.TITLE)
        self.empty = self.why_empty()
        return jobs, self.columns_for(jobs)

    def people(self, job: Job) -> str:
        return job_text.people_text(self.campaign, job.order)

    def why_empty(self) -> str:
        new, view = key_for("job.new"), key_for("job.view")
        if self.search:
            return "No job matches."
        if self.ended:
            return f"No job has ended. {view} shows the queue."
        if not self.campaign.crew():
            return f"Nobody is here yet. {new} adds a character, then a job."
        if self.campaign.next_job > 1:
            return f"No open jobs. {new} adds one, and {view} shows those that have ended."
        return f"No jobs. {new} adds one. Or paste the players' wishes, one to a line."

    def columns_for(self, jobs: Sequence[Job]) -> Sequence[Column]:
        campaign, width = self.campaign, self.pane.list_width
        number = Column("#", len(str(campaign.next_job)), right=True)
        name = widest("Job", [f"{job.name} " for job in jobs], width * 2 // 5 - 5)
        shared = any(job.order.companions for job in jobs)
        who = widest(
            "Who", [f"{self.people(job)} " for job in jobs], max(9, width // (5 if shared else 9))
        )
        future, context = self.future.jobs, campaign.context
        days = {(future.get(job.number, job).ended or campaign.clock) // DAY for job in jobs}
        when = max((cell_len(context.day_text(day * DAY)) for day in days), default=0)
        when += TIME_WIDTH + 1
        if self.ended:
            middle = [Column("Result", 14, 1, most=WIDEST_PROGRESS)]
        else:
            middle = [
                Column("Odds", 7, right=True),
                Column(" Progress", 12, 1, most=WIDEST_PROGRESS),
            ]
        # A long date takes room from the name first, and is then shortened itself.
        room = width - sum(each.width + 1 for each in (number, who, *middle)) - 2
        name = name._replace(width=min(name.width, max(LEAST_NAME, room - when)))
        last = Column("Ended" if self.ended else "Due", min(when, room - name.width))
        shows_check = not self.ended and name.width + when + CHECK.width + 1 + LEAST_SPARE <= room
        if shows_check:
            middle.insert(0, CHECK)
        return [number, name, who, *middle, last]

    @property
    def future(self) -> Campaign:
        return self.host.future or self.campaign

    def key_hints(self) -> list[KeyHint]:
        keys = {each.action: each for each in declared_keys(type(self))}
        return hints(
            replace(keys[action], description=label, show=True)
            for action, label in (ENDED_BAR if self.ended else QUEUE_BAR).items()
        )

    def identity(self, row: Job) -> Hashable:
        return row.number

    def cells(self, row: Job) -> Sequence[Cell]:
        progress = job_text.progress(self.game, row)
        state = row.result or present.standing(self.game, row)
        style = styles.BY_STATE.get(state, styles.PLAIN)
        if state == "blocked" and all(notice.job != row.number for notice in self.host.notices):
            # A blocked job without a notice will start by itself.
            style = styles.QUIET
        day, space, time = job_text.due(row, self.future, self.game.campaign).rpartition(" ")
        due = shortened(day, self.columns[-1].width - TIME_WIDTH) + space + time
        first = str(row.number), row.name, self.people(row)
        if not row.is_open:
            return *first, (progress, style), due
        check = present.current_check(self.game, row)
        known = self.odds.get(row.number)
        if check is None:
            chance = "no roll"
        elif known:
            chance = odds_text.in_brief(known, row)
        else:
            chance = ""
        skill = []
        if CHECK in self.columns:
            skill.append(wording.check_in_brief(check) if check else "")
        usual = styles.QUIET if row.order.routine else styles.PLAIN
        cells: list[Cell] = [(text, usual) for text in (*first, *skill, chance)]
        cells.append((f" {progress}", usual if style == styles.PLAIN else style))
        # A long reason for waiting overflows into the due time.
        return cells if cell_len(progress) >= self.widths()[-2] else (*cells, (due, usual))

    def moved(self) -> None:
        super().moved()
        self.compute_odds()

    def on_resize(self) -> None:
        self.compute_odds()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.compute_odds()

    def compute_odds(self) -> None:
        """Work out in the background the odds of the jobs in view, and of a page above and below.

        The extra pages let scrolling paint the table once and not twice.
        """
        campaign, known, top = self.game.campaign, self.odds, self.scroll_offset.y
        near = self.rows[max(0, top - self.page) : top + 2 * self.page]
        jobs = [job for job in near if job.is_open and job.number not in known]

        def compute() -> dict[int, Odds]:
            return {job.number: odds.odds_of(campaign, job) for job in jobs}

        def deliver(found: dict[int, Odds]) -> None:
            known.update(found)
            if any(job.number in found for job in self.visible_rows):
                self.repaint()
                self.moved()

        if jobs and self.size.height:
            self.host.background("odds", compute, deliver)

    def name_of(self, row: Job) -> str:
        due = job_text.due(row, self.future, self.campaign)
        if row.is_open and row.order.routine:
            return f"{row.label} · routine" + (f" until {due}" if due else "")
        if not due:
            return row.label
        return f"{row.label} · {'due' if row.is_open else 'ended'} {due}"

    def facts(self, row: Job, room: int | None) -> list[Line]:
        known = self.odds.get(row.number)
        if not (row.is_open and task_of(self.campaign, row).die.sides):
            known = None
        elif room is None:
            known = known or odds.odds_of(self.campaign, row)
        roomy = room is not None and self.pane.wide
        groups = job_detail.detail(self.game, row, known, self.detail_width(room), roomy=roomy)
        lines: list[Line] = [line for group in groups if group for line in (*group, "")]
        # A line of the log often wraps.
        spare = MOST_LOG_LINES if room is None else (room - len(lines) - 1) // 2
        if (room is None or row.started is not None) and spare > 0:
            events = self.host.log_lines(history.LogFilter(job=row.number), spare)
            if told := self.history(events, sums=room is None, about_one_job=True):
                return [*lines, Text("History", styles.STRONG), *told]
        return lines[:-1]

    def in_menu(self, row: Job, action: str) -> bool:
        rolls = row.is_open and bool(task_of(self.campaign, row).die.sides)
        return {
            "duplicate": True,
            "edit": True,
            "retry": present.can_retry(row),
            "buy": row.is_open and row.started is None and bool(row.order.uses),
            "rush": row.is_open and not row.order.routine,
            "type_dice": rolls,
            "change_roll": bool(forms.corrections.current_rolls(row)),
            "override": row.state is not JobState.CANCELLED,
            "faults": not row.is_open,
        }.get(action, row.is_open)

    def reveal(self, number: int) -> bool:
        """Show the open or ended list that has this job, and go to it.

        Returns whether it was found.
        """
        job = self.campaign.jobs.get(number)
        self.terms = {}
        self.pane.use(self).switch(ended=not (job and job.is_open))
        if not self.point_at(lambda row: row.number == number):
            # The job is older than the ended jobs that are listed.
            opened = self.host.opened
            found = self.host.read(lambda: [history.job(opened, number)[1]])
            self.fill([*self.rows, *found], self.columns)
        return self.point_at(lambda row: row.number == number)

    def select_job(self, number: int) -> None:
        self.reveal(number)

    def switch(self, *, ended: bool) -> None:
        self.ended = ended
        self.reset()
        self.pane.show()
        self.host.show_keys()

    def action_view(self) -> None:
        self.switch(ended=not self.ended)

    def action_open(self) -> None:
        if self.chosen.asking:
            forms.clock.decide(self.host)
        else:
            super().action_open()

    def action_new(self) -> None:
        forms.jobs.new_job(self.host)

    def action_lines(self) -> None:
        lazy.review.enter_lines(self.host)

    def action_requests(self) -> None:
        lazy.review.review_requests(self.host)

    def action_edit(self) -> None:
        forms.jobs.edit_job(self.host, self.chosen)

    def action_duplicate(self) -> None:
        forms.jobs.duplicate_job(self.host, self.chosen)

    def action_retry(self) -> None:
        forms.jobs.retry_job(self.host, self.chosen)

    def action_buy(self) -> None:
        forms.stock.buy_missing(self.host, self.chosen)

    def action_reassign(self) -> None:
        forms.jobs.edit_job(self.host, self.chosen, "who")

    def action_type_dice(self) -> None:
        forms.corrections.type_dice(self.host, self.chosen)

    def action_change_roll(self) -> None:
        forms.corrections.change_roll(self.host, self.chosen)

    def action_override(self) -> None:
        forms.corrections.override(self.host, self.chosen)

    def action_faults(self) -> None:
        job = self.chosen
        item = None if job.faults else self.campaign.items.get(job.order.item)
        forms.corrections.faults(self.host, item or job)

    def action_pause(self) -> None:
        job = self.chosen
        action = lazy.edits.resume_job if job.state is JobState.PAUSED else lazy.edits.pause_job
        self.host.act(action, job.number)

    def action_remove(self) -> None:
        job = self.chosen
        if not job.has_begun:
            self.host.act(lazy.edits.remove_job, job.number)
            return

        def say_terms(report: Report[None]) -> None:
            campaign = report.view.campaign
            paid = campaign.jobs[job.number].earned - job.earned
            self.host.say(job_text.cancelled_text(campaign, job, paid))

        opened = self.host.opened
        self.host.attempt(lambda: lazy.edits.cancel_job(opened, job.number), say_terms)

    def action_earlier(self) -> None:
        self.swap_with(self.cursor - 1)

    def action_later(self) -> None:
        self.swap_with(self.cursor + 1)

    def swap_with(self, index: int) -> None:
        if not self.ended and 0 <= index < len(self.rows):
            queue = [job.number for job in self.campaign.open_jobs()]
            number = self.chosen.number
            position = queue.index(self.rows[index].number) + 1
            opened = self.host.opened
            self.host.attempt(
                lambda: lazy.edits.move_job(opened, number, position), self.say_if_passed
            )

    def say_if_passed(self, report: Report[Job | None]) -> None:
        if (passed := report.value) and not self.chosen.order.routine:
            rush = key_for("job.rush")
            self.host.say(
                f"Moved, but it won't interrupt #{passed.number}, which has started. {rush} does it now."
            )

    def action_rush(self) -> None:
        self.host.act(lazy.edits.rush_job, self.chosen.number)
