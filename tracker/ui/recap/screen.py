"""The recap's screen, which shows one part at a time."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import recaps
from tracker.ui import forms
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.host import Host, ShowsMessages
from tracker.ui.notes import NOTE_HINT, NOTE_KEY, JobLine, write_notes
from tracker.ui.recap.drawing import Block, blocks_of, rows_of
from tracker.ui.recap.scrolling import Scrolling
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Lines, MessageLine, set_subtitle, set_title

WHEEL_ROWS = 3


class Mention(NamedTuple):
    """The `nth` bullet about a job. A new note may move that bullet to another part."""

    job: int
    nth: int


class JobBullet(NamedTuple):
    mention: Mention
    part: int
    block: Block


def open_recap(app: Host) -> None:
    app.attempt(lambda: recaps.recap(app.opened, None), lambda made: app.open(RecapScreen(made)))


def job_bullets(parts: list[list[Block]]) -> list[JobBullet]:
    seen = Counter[int]()
    found = []
    for part, blocks in enumerate(parts):
        for block in blocks:
            if block.job:
                found.append(JobBullet(Mention(block.job, seen[block.job]), part, block))
                seen[block.job] += 1
    return found


class RecapScreen(ShowsMessages, Dialog):
    DEFAULT_CSS = "RecapScreen #box { height: 100%; } RecapScreen #recap { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("p", "post"),
        key("c", "copy"),
        key("n", "next_part"),
        key("s", "save"),
        key("f", "ask_since"),
        NOTE_KEY,
        key("up,k", "step(-1)"),
        key("down,j", "step(1)"),
        key("pageup", "page(-1)"),
        key("pagedown,space", "page(1)"),
        key("home", "go_to_end(-1)"),
        key("end", "go_to_end(1)"),
    ]

    def __init__(self, recap: recaps.Recap) -> None:
        super().__init__("Recap")
        self.since: str | None = None
        """The moment that the GM typed, or None if the recap carries on from the last one."""
        self.text = Lines(id="recap")
        self.message = MessageLine()
        self.part = 0
        self.scrolling = Scrolling()
        self.take(recap)

    def take(self, recap: recaps.Recap) -> None:
        self.recap = recap
        self.parts = [blocks_of(*each) for each in zip(recap.parts, recap.jobs, strict=True)]
        self.bullets = job_bullets(self.parts)

    def body(self) -> Iterable[Widget]:
        return self.text, self.message

    def on_mount(self) -> None:
        self.show_part(0)

    def on_resize(self) -> None:
        self.lay_out()

    def say(self, text: str, *, problem: bool) -> None:
        self.message.say(text, problem=problem)
        if self.text.is_mounted:
            self.lay_out()

    @property
    def bullets_here(self) -> list[JobBullet]:
        return [each for each in self.bullets if each.part == self.part]

    @property
    def selected(self) -> JobBullet | None:
        here = self.bullets_here
        return here[self.scrolling.cursor] if here else None

    @property
    def part_suffix(self) -> str:
        return f", part {self.part + 1} of {len(self.parts)}" if len(self.parts) > 1 else ""

    def rows(self) -> tuple[list[Text], list[range]]:
        """All the screen rows of the current part, and those of each bullet that tells of a job."""
        rows: list[Text] = []
        stops: list[range] = []
        for block in self.parts[self.part]:
            if block.is_heading and rows:
                rows.append(Text())
            selected = bool(block.job) and len(stops) == self.scrolling.cursor
            start = len(rows)
            rows += rows_of(block, self.app.console, self.room.width, selected=selected)
            if block.job:
                stops.append(range(start, len(rows)))
        return rows, stops

    def lay_out(self) -> None:
        width, height = self.room
        rows, stops = self.rows()
        self.scrolling.fit(len(rows), height - len(self.message.strips(width)), stops)
        self.draw()

    def draw(self) -> None:
        scrolling = self.scrolling
        rows, _ = self.rows()
        self.text.set(rows[scrolling.top : scrolling.top + scrolling.height])
        arrows = ("↑" if scrolling.top else "") + ("↓" if scrolling.rows_below else "")
        set_title(self.box, f"Recap{self.part_suffix}")
        set_subtitle(self.box, f"{arrows} more" if arrows else "")
        self.key_bar.set(self.key_hints())

    def key_hints(self) -> list[KeyHint]:
        hints = [KeyHint("p", "Post", "p"), KeyHint("c", "Copy", "c")]
        if len(self.parts) > 1:
            hints.append(KeyHint("n", "Next part", "n"))
        if self.selected:
            hints.append(NOTE_HINT)
        hints += [KeyHint("s", "Save", "s"), KeyHint("f", "From…", "f")]
        return [*hints, KeyHint("esc", "Close", "escape")]

    def show_part(self, part: int) -> None:
        self.part = part
        self.scrolling = Scrolling()
        self.lay_out()

    def point_at(self, mention: Mention) -> None:
        """Put the cursor on a bullet, in whichever part has it, if the recap still has it."""
        for bullet in self.bullets:
            if bullet.mention == mention:
                if bullet.part != self.part:
                    self.show_part(bullet.part)
                self.scrolling.select(self.bullets_here.index(bullet))
                self.draw()

    def action_step(self, direction: int) -> None:
        self.scrolling.step(direction)
        self.draw()

    def action_page(self, direction: int) -> None:
        self.scroll_text(direction * (self.scrolling.height - 1))

    def action_go_to_end(self, direction: int) -> None:
        self.scrolling.go_to_end(direction)
        self.draw()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_text(WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_text(-WHEEL_ROWS)

    def scroll_text(self, rows: int) -> None:
        self.scrolling.scroll(rows)
        self.draw()

    def action_next_part(self) -> None:
        if len(self.parts) > 1:
            self.show_part((self.part + 1) % len(self.parts))

    def action_note(self) -> None:
        if selected := self.selected:
            rest = self.bullets[self.bullets.index(selected) :]
            lines = [JobLine(each.mention.job, each.block.text.plain) for each in rest]
            write_notes(self.host, lines, lambda at: self.point_at(rest[at].mention), self.remake)

    def remake(self) -> None:
        self.host.attempt(lambda: recaps.recap(self.host.opened, self.since), self.show_again)

    def show_again(self, recap: recaps.Recap) -> None:
        """Show a newer text of the recap, with the view and the cursor where they were."""
        selected = self.selected
        self.take(recap)
        self.part = min(self.part, len(self.parts) - 1)
        self.scrolling.cursor = 0
        self.lay_out()
        if selected:
            self.point_at(selected.mention)

    def action_copy(self) -> None:
        app = self.host
        app.copy_to_clipboard(self.recap.parts[self.part])
        recaps.note_parts(app.opened, self.recap, [self.part + 1])
        app.say(f"Copied the recap{self.part_suffix}. If it won't paste, save it instead.")
        if self.part + 1 < len(self.parts):
            self.show_part(self.part + 1)
        else:
            self.action_close()

    def action_post(self) -> None:
        app = self.host
        self.action_close()
        forms.posting.post(app, self.since, self.recap.parts)

    def action_save(self) -> None:
        app, recap = self.host, self.recap

        def write(path: Path) -> None:
            recaps.save_recap(recap.parts, path)
            recaps.note_recap(app.opened, recap)

        self.action_close()
        forms.files.save_as(app, "Save the recap", "-recap.md", write)

    def action_ask_since(self) -> None:
        def make(run: ActionRunner, values: Values) -> tuple[str, recaps.Recap]:
            return values["since"], recaps.recap(run.opened, values["since"])

        def show(made: tuple[str, recaps.Recap]) -> None:
            self.since, recap = made
            self.take(recap)
            self.show_part(0)

        if start := self.recap.start:
            since = self.campaign.context.moment(start.clock, full=True)
        else:
            since = self.since or ""
        field = FormField("since", "A moment, such as day 8.", hint="the start", label="From")
        self.host.open(Form("Recap", [field], make, {"since": since}, then=show, verb="Show"))
