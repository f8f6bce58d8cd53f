"""The home screen: the jobs, and what needs attention."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import BindingType

from tracker.actions import edits, history
from tracker.engine import projection
from tracker.engine.clock import MINUTE
from tracker.engine.forecasting import odds
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job, JobState
from tracker.engine.resolution.tasks import task_of
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text import odds as odds_text
from tracker.text.attention import Notice, NoticeKind
from tracker.ui import forms
from tracker.ui.panes.pane import FILTER, Listing, Pane
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Line
from tracker.ui.widgets.table import Cell, Column, widest

MOST_ENDED_JOBS = 500
MOST_LOG_LINES = 2000
WIDEST_PROGRESS = 56
UNKNOWN = "", ""
# Each kind's sign, its style, and what enter does.
NOTICE_STYLES = {
    NoticeKind.DECISION: ("!", styles.BAD, "answer it"),
    NoticeKind.PURSE: ("!", styles.BAD, "enter income"),
    NoticeKind.STUCK: ("!", styles.WARNING, "go to what holds it up"),
    NoticeKind.RESEARCH: ("!", styles.WARNING, "queue the research"),
    NoticeKind.FLAW: ("!", styles.WARNING, "queue its rectification"),
    NoticeKind.IDLE: ("·", styles.PLAIN, "give them a job"),
    NoticeKind.PAUSED: ("·", styles.PLAIN, "resume it"),
    NoticeKind.CAP: ("+", styles.PLAIN, "queue formal training"),
    NoticeKind.SPECIALISE: ("+", styles.PLAIN, "choose a Speciality"),
    NoticeKind.BLOCKED: ("·", styles.QUIET, "edit the job, though it will start by itself"),
}


class JobList(Listing[Job]):
    TITLE = "Jobs"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "new", "New", "Add a job.", show=True),
        key("e", "edit", "Edit", "Change any field, or make an ended job secret.", show=True),
        key("K,shift+up", "earlier", "Earlier", "Move it up the queue."),
        key("J,shift+down", "later", "Later", "Move it down the queue."),
        key("w", "reassign", "Reassign", "Give it to someone else."),
        key("p", "pause", "Pause", "Pause it, or resume it."),
        key("x", "remove", "Remove", "Cancel it, or take it out if it never started."),
        key("y", "duplicate", "Duplicate", "Queue a copy."),
        key("r", "retry", "Retry", "Try a failed job again, in its place."),
        key("t", "type_dice", "Type dice", "Give physical dice for its next rolls."),
        key("g", "change_roll", "Change roll", "Set or reroll its pending check, or its last."),
        key("o", "override", "Override", "Give it another result, with a reason."),
        key("f", "faults", "Faults", "Reveal, add or clear a fault."),
        key("v", "view", "Ended", "Switch between the open and the ended jobs.", show=True),
        FILTER,
    ]

    def __init__(self, pane: Pane) -> None:
        super().__init__(pane)
        self.ended = False
        self.game = GameState(self.campaign)
        self.odds: dict[int, tuple[str, str]] = {}
        """For the jobs on or near the screen: the chance, and the line that explains it."""

    def load(self) -> tuple[Sequence[Job], Sequence[Column]]:
        campaign = self.campaign
        if self.game.campaign is not campaign:
            self.game, self.odds = GameState(campaign), {}
        if self.ended:
            opened = self.host.opened
            jobs = self.host.read(lambda: history.closed_jobs(opened, self.search, MOST_ENDED_JOBS))
        else:
            jobs = [
                job
                for job in campaign.open_jobs()
                if self.matches(
                    job.label, self.worker(job), campaign.name_of(job.order.item), job.order.task
                )
            ]
        self.empty = self.why_empty()
        return jobs, self.columns_for(jobs)

    def worker(self, job: Job) -> str:
        return self.campaign.name_of(job.order.who)

    def why_empty(self) -> str:
        if self.search:
            return "No job matches."
        if self.ended:
            return "No job has ended. v shows the queue."
        if not self.campaign.crew():
            return "Nobody is here yet. n adds a character, then a job."
        if self.campaign.next_job > 1:
            return "No open jobs. n adds one, and v shows those that have ended."
        return "No jobs. n adds one."

    def columns_for(self, jobs: Sequence[Job]) -> Sequence[Column]:
        campaign, width = self.campaign, self.app.size.width
        number = Column("#", len(str(campaign.next_job)), right=True)
        heading = self.filtered("Ended jobs" if self.ended else "Job")
        name = widest(heading, [job.name for job in jobs], width * 2 // 5 - 7)
        who = widest("Who", list({self.worker(job) for job in jobs}), max(8, width // 10))
        last = max((job.ended or 0 for job in self.future.jobs.values()), default=0)
        moments = (campaign.context.moment(at - at % MINUTE) for at in (campaign.clock, last))
        when = max(map(cell_len, moments)) + 1
        if self.ended:
            return (
                number,
                name,
                who,
                Column("Result", 14, 1, most=WIDEST_PROGRESS),
                Column("Ended", when + 3),
            )
        check, chance = Column("Check", 9), Column("Odds", 4, right=True)
        progress = Column("Progress", 11, 1, most=WIDEST_PROGRESS)
        return number, name, who, check, chance, progress, Column("Due", when)

    @property
    def future(self) -> Campaign:
        return self.host.future or self.campaign

    def key_hints(self) -> list[KeyHint]:
        if not self.ended:
            return super().key_hints()
        keys = {"enter": "Open", "r": "Retry", "v": "Queue", "y": "Duplicate"}
        return [KeyHint(name, label, name) for name, label in keys.items()]

    def identity(self, row: Job) -> Hashable:
        return row.number

    def cells(self, row: Job) -> Sequence[Cell]:
        progress = job_text.progress(self.game, row)
        state = row.result or projection.standing(self.game, row)
        style = styles.BY_STATE.get(state, styles.PLAIN)
        due = job_text.due(row, self.future, self.game.campaign)
        first = str(row.number), row.name, self.worker(row)
        if not row.is_open:
            return *first, (progress, style), due
        check = wording.check_in_brief(projection.current_check(self.game, row))
        cells = *first, check, self.odds.get(row.number, UNKNOWN)[0], (progress, style)
        # A long reason for waiting overflows into the due time.
        return cells if cell_len(progress) > self.widths()[-2] else (*cells, due)

    def moved(self) -> None:
        super().moved()
        self.compute_odds()

    def on_resize(self) -> None:
        self.compute_odds()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.compute_odds()

    def compute_odds(self) -> None:
        """A page ahead each way too, so that scrolling paints the table once and not twice."""
        campaign, known, top = self.game.campaign, self.odds, self.scroll_offset.y
        near = self.rows[max(0, top - self.page) : top + 2 * self.page]
        jobs = [job for job in near if job.is_open and job.number not in known]

        def as_lines(job: Job) -> tuple[str, str]:
            found = odds.odds_of(campaign, job)
            return odds_text.percent(found.p_done), odds_text.in_one_line(found, job)

        def compute() -> dict[int, tuple[str, str]]:
            return {job.number: as_lines(job) for job in jobs}

        def deliver(found: dict[int, tuple[str, str]]) -> None:
            known.update(found)
            if any(job.number in found for job in self.visible_rows):
                self.refresh()
                self.moved()

        if jobs and self.size.height:
            self.host.background("odds", compute, deliver)

    def name_of(self, row: Job) -> str:
        due = job_text.due(row, self.future, self.campaign)
        return row.label + (f" · {'due' if row.is_open else 'ended'} {due}" if due else "")

    def facts(self, row: Job, room: int | None) -> list[Line]:
        lines: list[Line] = [*job_text.facts(self.game, row)]
        if row.is_open and task_of(self.campaign, row).die.sides:
            known = self.odds.get(row.number, UNKNOWN)[1]
            if chances := known if room else odds_text.odds_line(self.campaign, row):
                lines.append(Text(chances, styles.QUIET))
        spare = MOST_LOG_LINES if room is None else room - len(lines)
        if room is None or (row.started is not None and spare > 0):
            events = self.host.log_lines(history.LogFilter(job=row.number), spare)
            lines += self.history(events, sums=room is None, about_one_job=True)
        return lines

    def in_menu(self, row: Job, action: str) -> bool:
        rolls = row.is_open and bool(task_of(self.campaign, row).die.sides)
        return {
            "duplicate": True,
            "edit": True,
            "retry": projection.can_retry(row),
            "type_dice": rolls,
            "change_roll": bool(forms.corrections.current_rolls(row)),
            "override": row.state is not JobState.CANCELLED,
            "faults": not row.is_open,
        }.get(action, row.is_open)

    def reveal(self, number: int) -> bool:
        """Put the cursor on a job, open or ended."""
        job = self.campaign.jobs.get(number)
        self.terms = {}
        self.pane.use(self).switch(ended=not (job and job.is_open))
        return self.point_at(lambda row: row.number == number)

    def select_job(self, number: int) -> None:
        self.reveal(number)

    def switch(self, *, ended: bool) -> None:
        self.ended = ended
        self.reset()
        self.show()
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

    def action_edit(self) -> None:
        forms.jobs.edit_job(self.host, self.chosen)

    def action_duplicate(self) -> None:
        forms.jobs.duplicate_job(self.host, self.chosen)

    def action_retry(self) -> None:
        forms.jobs.retry_job(self.host, self.chosen)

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
        action = edits.resume_job if job.state is JobState.PAUSED else edits.pause_job
        self.host.act(action, job.number)

    def action_remove(self) -> None:
        job = self.chosen
        action = edits.remove_job if job.started is None else edits.cancel_job
        self.host.act(action, job.number)

    def action_earlier(self) -> None:
        self.swap_with(self.cursor - 1)

    def action_later(self) -> None:
        self.swap_with(self.cursor + 1)

    def swap_with(self, index: int) -> None:
        if not self.ended and 0 <= index < len(self.rows):
            queue = [job.number for job in self.campaign.open_jobs()]
            number, position = self.chosen.number, queue.index(self.rows[index].number) + 1
            self.host.act(edits.move_job, number, position)


class NoticeList(Listing[Notice]):
    """What needs attention. Enter goes to each one's fix."""

    TITLE = "Needs attention"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "Fix", "Go to the fix.", show=True)
    ]

    def load(self) -> tuple[Sequence[Notice], Sequence[Column]]:
        notices, known = self.host.notices, self.host.future is not None
        self.heading = f"{self.TITLE}: {len(notices)} (tab)" if notices else self.TITLE
        self.empty = "Nothing." if known else ""
        return notices, (Column("", 1), Column("", share=1))

    def identity(self, row: Notice) -> Hashable:
        # While the GM is elsewhere all rows are alike, so the list stays on its most pressing.
        return row._replace(text="") if self.pane.current is self else None

    def cells(self, row: Notice) -> Sequence[Cell]:
        sign, style, _ = NOTICE_STYLES[row.kind]
        return (sign, style), (row.text, style)

    def name_of(self, row: Notice) -> str:
        return ""

    def facts(self, row: Notice, room: int | None) -> list[Line]:
        return [f"{row.text}.", f"Enter: {NOTICE_STYLES[row.kind][2]}."]

    def on_blur(self) -> None:
        if self.pane.current is not self:
            self.go_to(0)

    def action_open(self) -> None:
        app, notice = self.host, self.chosen
        job = self.campaign.jobs.get(notice.job)
        match notice.kind:
            case NoticeKind.DECISION:
                forms.clock.decide(app)
            case NoticeKind.PURSE:
                forms.workshop.enter_sum(app)
            case NoticeKind.IDLE:
                forms.jobs.new_job_for(app, notice.who)
            case NoticeKind.CAP:
                forms.jobs.new_job_for(app, notice.who, task="training", skill=notice.skill)
            case NoticeKind.RESEARCH | NoticeKind.FLAW:
                task = "research" if notice.kind is NoticeKind.RESEARCH else "design"
                forms.jobs.new_job_for(
                    app, notice.who, task=task, item=self.campaign.name_of(notice.item)
                )
            case NoticeKind.SPECIALISE if who := self.campaign.characters.get(notice.who):
                forms.characters.specialise(app, who, notice.skill)
            case NoticeKind.PAUSED:
                app.act(edits.resume_job, notice.job)
            case _ if job:
                forms.jobs.unblock(app, job, notice)


class QueuePane(Pane):
    """The jobs in the order that they are taken up: a free character starts the first of theirs
    that can run. Odds is the chance of ending done. Due comes from running the queue forward with
    each unrolled check a plain success. Below is what needs attention: tab goes there, and
    enter goes to the fix."""

    LISTINGS = (JobList, NoticeList)

    def show_projection(self) -> None:
        self.show()
        self.divide_height()

    def on_resize(self) -> None:
        self.divide_height()

    def on_descendant_focus(self) -> None:
        self.divide_height()

    def divide_height(self) -> None:
        """The notices get the rows that the jobs leave, and more while the GM is among them."""
        jobs, notices = self.listings
        room = self.size.height - self.detail.size.height
        least = room * 2 // 3 if self.current is notices else max(3, room // 5)
        spare = room - max(2, len(jobs.rows) + 1)
        notices.styles.height = min(max(2, len(notices.rows) + 1), max(least, spare))
