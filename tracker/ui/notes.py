"""The prompt in which the GM writes the note of one job after another, for the players to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import edits, history
from tracker.actions.opened import Report
from tracker.actions.subjects import GuardedCampaign, Subject
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Job
from tracker.engine.secrecy import is_secret_job
from tracker.text.events import sentence
from tracker.text.jobs import people_text
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.fields import LINE_BREAK
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.keys import KeyHint, key
from tracker.ui.widgets.lines import Lines, MessageLine, prose, set_title

NOTE_KEY = key("w", "note")
NOTE_HINT = KeyHint("w", "Write a note", "w")
PUBLIC = Text("Players will read this note.", styles.ACCENT)
SECRET = Text("This job is secret. Players won't read its note while it is.", styles.WARNING)


class JobLine(NamedTuple):
    """A line of the digest or the recap, with the number of the job that it tells of, or 0."""

    job: int
    text: str


class Turn(NamedTuple):
    """A job whose note is asked for, with the index of its first line."""

    line: int
    job: Job
    people: str
    is_secret: bool


def write_notes(
    app: Host,
    lines: Sequence[JobLine],
    point_at: Callable[[int], object],
    saved: Callable[[], object] = lambda: None,
) -> None:
    """Ask for the note of each job in `lines`, once for each job.

    `point_at` gets the index of each job's line as it comes up, and `saved` runs after each save.
    """
    turns = turns_of(app, lines)
    if first := next(turns, None):
        app.open(NotePrompt(lines, first, turns, point_at, saved))


def turns_of(app: Host, lines: Sequence[JobLine]) -> Iterator[Turn]:
    """Each job is read when its turn comes. One that has gone meanwhile is skipped."""
    first_lines: dict[int, int] = {}
    for index, line in enumerate(lines):
        if line.job:
            first_lines.setdefault(line.job, index)
    for number, index in first_lines.items():
        try:
            campaign, job = history.job(app.opened, number)
        except Refusal as refusal:
            app.refuse(refusal)
        else:
            yield Turn(index, job, people_text(campaign, job.order), is_secret_job(campaign, job))


class NotePrompt(Dialog):
    DEFAULT_CSS = "NotePrompt { align: center bottom; background: $background 0%; }"
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "save")]

    def __init__(
        self,
        lines: Sequence[JobLine],
        first: Turn,
        later: Iterator[Turn],
        point_at: Callable[[int], object],
        saved: Callable[[], object],
    ) -> None:
        super().__init__("Note")
        self.lines = lines
        self.turn, self.later = first, later
        self.point_at, self.saved = point_at, saved
        self.stored_note = ""
        """The job's note as the GM last saw it."""
        self.about = Lines()
        self.editor = Editor()
        self.problem = MessageLine()
        self.key_bar.hints = [
            KeyHint("enter", "Save, and go to the next job", "enter"),
            KeyHint("esc", "Stop", "escape"),
        ]

    def body(self) -> Iterable[Widget]:
        return self.about, self.editor, self.problem

    def on_mount(self) -> None:
        self.set_focus(self.editor)
        self.ask(self.turn)

    def ask(self, turn: Turn) -> None:
        self.turn = turn
        self.stored_note = turn.job.order.note
        self.subjects = [Subject.seen(self.host.view, turn.job)]
        set_title(self.box, f"Note for {turn.job.label} ({turn.people})")
        self.about.set([prose(self.lines[turn.line].text), SECRET if turn.is_secret else PUBLIC])
        self.editor.value = self.stored_note.replace("\n", LINE_BREAK)
        self.editor.cursor_position = len(self.editor.value)
        self.problem.say("")
        self.point_at(turn.line)

    @property
    def is_edited(self) -> bool:
        return self.editor.value.strip() != self.turn.job.order.note.replace("\n", LINE_BREAK)

    def action_save(self) -> None:
        if self.is_edited:
            note = self.editor.value.replace(LINE_BREAK, "\n")
            self.host.attempt(lambda: self.store(note), self.after_saving, self.refused)
        else:
            self.go_on()

    def store(self, note: str) -> Report[Job]:
        opened = GuardedCampaign(self.host.opened, self.subjects)
        _, job = history.job(opened, self.turn.job.number)
        if job.order.note != self.stored_note:
            self.stored_note = job.order.note
            raise Refusal(
                f"Its note has just been changed to {quote(job.order.note)}. Enter again replaces that."
            )
        return edits.edit_job(opened, job.number, {"note": note})

    def after_saving(self, report: Report[Job]) -> None:
        self.host.say(f"Saved the note for {report.value.label}.")
        self.go_on()
        self.saved()

    def refused(self, refusal: Refusal) -> None:
        self.problem.say(sentence(refusal.problems[0].cause), problem=True)

    def go_on(self) -> None:
        if turn := next(self.later, None):
            self.ask(turn)
        else:
            super().action_close()

    def action_close(self) -> None:
        if self.is_edited:
            self.host.say(f"The note for {self.turn.job.label} was not saved.", problem=True)
        super().action_close()
