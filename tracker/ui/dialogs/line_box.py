"""A box of jobs, one to a line, each beside how it was read. One editor moves over the lines."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.containers import Container
from textual.widget import Widget

from tracker.actions import edits
from tracker.actions.opened import OpenCampaign
from tracker.engine.chat.lines import BULLET, Vocabulary, leading
from tracker.engine.chat.vocabulary import vocabulary
from tracker.engine.english import printable
from tracker.engine.errors import Refusal
from tracker.engine.forecasting import odds, projection
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.model.events import Request
from tracker.engine.resolution.tasks import task_of
from tracker.engine.values.fields import show
from tracker.engine.values.names import LONGEST_NAME, fold, spoken
from tracker.text import events as wording
from tracker.text import jobs as job_text
from tracker.text.odds import likely_pay, percent
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.drawing import wrapped
from tracker.ui.dialogs.form import PREVIEW_DELAY_SECONDS
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.line_editor import LineEditor
from tracker.ui.widgets.lines import Line, Lines, fit

LEAST_ROWS, MOST_ROWS_EACH, GAP = 10, 8, 2
LINES_SHARE = 0.5
Reading = list[Text] | Refusal


@dataclass(eq=False)
class TypedLine:
    text: str = ""
    request: Request | None = None
    answer: str = "accept"
    reason: str = ""
    reading: Reading | None = None


def reading_of(campaign: Campaign, future: Campaign, job: Job) -> list[Text]:
    """Who does what, and then its chance and finish."""
    order, name_of = job.order, campaign.name_of
    subject = name_of(order.item) or name_of(order.patient) or job.name
    task = task_of(campaign, job)
    subject = spoken(order.skill) if task.teaches else subject
    doing = spoken(order.task)
    if subject == job.name and f"{fold(subject)} ".startswith(f"{fold(doing)} "):
        # The name was made from the task.
        subject = subject[len(doing) :].strip()
    what = (
        f"{job_text.people_text(campaign, order)}: {doing} {subject}".strip(),
        show(order, "time", campaign.context),
    )
    said, style = Text(", ".join(filter(None, what))), styles.GOOD
    if not job.is_open:
        return [said, Text(f"It would end now: {job.result}.", styles.WARNING)]
    found = odds.odds_of(campaign, job)
    chance = percent(found.p_done) if task.die.sides else "no roll"
    chance = f"pays {pay}" if (pay := likely_pay(campaign, job)) else chance
    if due := job_text.due(job, future, campaign):
        finish = f"due {due}"
    else:
        later = future.jobs[job.number]
        finish = f"no finish: {job_text.reason(GameState(future), later) or later.state}"
        style = styles.WARNING
    cost = f" · {found.mean_cost:,.0f} cr" if found.mean_cost else ""
    warnings = (Text(f"! {text}", styles.WARNING) for text in job_text.warnings(campaign, job))
    return [said, Text(f"{chance} · {finish}{cost}", style), *warnings]


def readings(opened: OpenCampaign, lines: Mapping[str, edits.Line]) -> dict[str, Reading]:
    try:
        game, found = edits.preview_lines(opened, lines)
    except Refusal as refusal:
        return dict.fromkeys(lines, refusal)
    future = projection.projected(game.campaign)
    return {
        place: each if isinstance(each, Refusal) else reading_of(game.campaign, future, each)
        for place, each in found.items()
    }


class LineBox(Dialog):
    DEFAULT_CSS = """
    LineBox { align: center top; }
    LineBox #box { margin-top: 1; }
    LineBox LineEditor { position: absolute; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "submit"),
        key("tab", "complete"),
        key("down", "step(1)"),
        key("up", "step(-1)"),
        key("pagedown", "step(8)"),
        key("pageup", "step(-8)"),
        key("ctrl+o", "open_form"),
    ]
    MARGIN = 5
    """The columns before a line's text."""

    def __init__(
        self, title: str, rows: list[TypedLine], editor: LineEditor, intro: Iterable[Line]
    ):
        super().__init__(title)
        self.rows, self.editor, self.at, self.top = rows, editor, 0, 0
        self.known = Vocabulary()
        self.intro, self.table, self.foot = Lines(intro), Lines(), Lines()
        self.area = Container(self.table, self.editor)
        self.problem, self.is_typing = "", False
        self.shown: list[int] = []
        """For each row of the screen, the index of its line."""

    def given(self) -> dict[str, tuple[TypedLine, edits.Line]]:
        """The lines that would be queued, by the place that a refusal names."""
        raise NotImplementedError

    def margin(self, index: int) -> Text:
        raise NotImplementedError

    def own_hints(self) -> list[KeyHint]:
        raise NotImplementedError

    def left_cell(self, row: TypedLine, width: int) -> tuple[list[Text], int]:
        """Its rows, and the one that the editor covers."""
        return [*map(Text, [""] if row is self.row else wrapped(row.text, width) or [""])], 0

    @property
    def row(self) -> TypedLine:
        return self.rows[self.at]

    def body(self) -> Iterable[Widget]:
        return self.intro, self.area, self.foot

    def on_mount(self) -> None:
        self.editor.known = self.known = vocabulary(self.campaign)
        self.set_focus(self.editor)
        self.go_to(self.at)
        self.update_readings()

    def on_resize(self) -> None:
        self.draw()

    def is_paste(self, text: str) -> bool:
        return "\n" in text

    def load_editor(self) -> None:
        self.editor.put(self.row.text)

    def take_text(self) -> None:
        if self.row.text != self.editor.value:
            self.row.text, self.is_typing, self.problem = self.editor.value, True, ""
            self.update_readings()

    def on_input_changed(self) -> None:
        self.take_text()
        self.draw()

    def go_to(self, index: int) -> None:
        self.at, self.is_typing = max(0, min(index, len(self.rows) - 1)), False
        self.load_editor()
        self.draw()

    def action_step(self, rows: int) -> None:
        self.take_text()
        self.go_to(self.at + rows)

    def action_complete(self) -> None:
        self.editor.complete()

    def on_click(self, event: events.Click) -> None:
        y = event.screen_y - self.table.region.y
        if 0 <= y < len(self.shown) and self.shown[y] != self.at:
            self.action_step(self.shown[y] - self.at)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def update_readings(self) -> None:
        opened, given = self.host.opened, self.given()
        lines = {place: line for place, (_, line) in given.items()}

        def deliver(found: dict[str, Reading]) -> None:
            by_row = {given[place][0]: reading for place, reading in found.items()}
            for row in self.rows:
                row.reading = by_row.get(row)
            if self.is_attached:
                self.draw()

        self.host.background(
            "lines", lambda: readings(opened, lines), deliver, PREVIEW_DELAY_SECONDS
        )

    def right_cell(self, row: TypedLine, width: int) -> list[Text]:
        texts = row.reading or []
        if isinstance(texts, Refusal):
            cause = printable(" ".join(str(texts).splitlines()))
            so_far, wrong = Text(f"So far: {cause}", styles.QUIET), f"! {wording.sentence(cause)}"
            texts = [so_far if row is self.row and self.is_typing else Text(wrong, styles.BAD)]
        return [Text(part, each.style) for each in texts for part in wrapped(each.plain, width)]

    def draw(self) -> None:
        width, room = self.room
        left = int((width - self.MARGIN) * LINES_SHARE) - GAP
        right = width - self.MARGIN - left - GAP
        problem = Text(f"! {self.problem}", styles.BAD)
        self.foot.set([problem if self.problem else self.editor.choices(width)])
        room -= len(self.intro.strips(width)) + len(self.foot.strips(width)) + 2
        # Only the lines that can be in view are laid out.
        start = max(0, self.at - room)
        self.top = max(start, min(self.top, self.at))
        laid: list[tuple[int, Text]] = []
        editor_y = 0
        for index, row in enumerate(self.rows[self.top : self.at + room], self.top):
            own, y = self.left_cell(row, left)
            editor_y = len(laid) + y if index == self.at else editor_y
            cells = [*zip_longest(own, self.right_cell(row, right), fillvalue=Text())]
            for n, (text, reading) in enumerate(
                cells[: room if index == self.at else MOST_ROWS_EACH]
            ):
                margin = Text(" " * self.MARGIN) if n else self.margin(index)
                cell = (fit(text.plain, left) + " " * GAP, text.style)
                laid.append((index, Text.assemble(margin, cell, reading, no_wrap=True)))
        while self.top < self.at and sum(index <= self.at for index, _ in laid) > room:
            editor_y -= sum(index == self.top for index, _ in laid)
            self.top += 1
            laid = [each for each in laid if each[0] >= self.top]
        laid = laid[:room]
        self.shown = [index for index, _ in laid]
        self.table.set(text for _, text in laid)
        self.area.styles.height = min(room, max(LEAST_ROWS, len(laid))) + 1
        self.editor.styles.offset, self.editor.styles.width = (self.MARGIN, editor_y), left
        hidden = (self.top, "↑"), (len(self.rows) - 1 - max(self.shown, default=0), "↓")
        more = "  ".join(f"{arrow} {count} more" for count, arrow in hidden if count)
        if more != (self.box.border_subtitle or ""):
            self.box.border_subtitle = more
        self.key_bar.set([*self.own_hints(), KeyHint("esc", "Close", "escape")])

    def form_values(self, line: edits.Line) -> dict[str, str]:
        """A line that can't be read gives the job its name, and its worker if it starts with one."""
        with suppress(Refusal):
            return edits.line_values(GameState(self.campaign), line)
        bullet = BULLET.match(line.text)
        starts = leading(line.text[bullet.end() if bullet else 0 :].split(), self.known.names)
        return {"name": line.text.strip()[:LONGEST_NAME], "who": starts[0][0] if starts else ""}

    def drop_row(self, _: object) -> None:
        """The current one. The box closes with its last."""
        del self.rows[self.at]
        if any(row.text.strip() or row.request for row in self.rows):
            self.go_to(self.at)
            self.update_readings()
        else:
            self.finish()

    def finish(self) -> None:
        self.rows[:] = [TypedLine()]
        self.go_to(0)
        Dialog.action_close(self)

    def refused(self, refusal: Refusal) -> None:
        given, first = self.given(), refusal.problems[0]
        self.problem = printable(f"Nothing was changed. {wording.sentence(str(first))}")
        wrong = next((given[place][0] for place in first.place if place in given), self.row)
        self.go_to(self.rows.index(wrong))
        self.update_readings()
