"""Typing or pasting jobs as lines, and reviewing the players' requests."""

from collections import Counter
from pathlib import Path
from typing import ClassVar
from weakref import WeakKeyDictionary

from rich.text import Text
from textual import events
from textual.binding import BindingType

from tracker.actions import edits, requests
from tracker.actions.opened import Report
from tracker.engine.chat.lines import EXAMPLE, LONGEST_LINE, MOST_LINES, Vocabulary
from tracker.engine.english import printable
from tracker.engine.errors import Refusal
from tracker.engine.model import Job
from tracker.engine.values.fields import UNSAFE
from tracker.ui.dialogs.drawing import wrapped
from tracker.ui.dialogs.fields import ActionRunner, Values
from tracker.ui.dialogs.line_box import LineBox, TypedLine
from tracker.ui.forms.job_form import JobForm
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.keys import KeyHint, key, key_for
from tracker.ui.widgets.line_editor import LineEditor
from tracker.ui.widgets.lines import fit

DRAFTS: WeakKeyDictionary[object, dict[tuple[Path, type], list[TypedLine]]] = WeakKeyDictionary()
ANSWER_STYLES = {"accept": styles.GOOD, "decline": styles.DANGER, "leave": styles.QUIET}
FORM_HINT = KeyHint("ctrl+o", "Form", "ctrl+o")


def draft_of(app: Host, box: type) -> list[TypedLine]:
    """The box edits this list in place, so whatever it is closed with is kept."""
    return DRAFTS.setdefault(app, {}).setdefault((app.opened.folder, box), [TypedLine()])


class SplittingEditor(LineEditor):
    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        if isinstance(box := self.screen, JobLines):
            box.paste(event.text)


class JobLines(LineBox):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+n,ctrl+j", "new_line"),
        key("backspace", "remove_line"),
    ]

    def __init__(self, rows: list[TypedLine], pasted: str) -> None:
        shape = f"One job to a line: who, task, what, time, as in “{EXAMPLE}”."
        editor = SplittingEditor(Vocabulary(), "type or paste")
        super().__init__("Jobs from lines", rows, editor, [Text(shape, styles.QUIET), ""])
        if pasted and rows[-1].text:
            rows.append(TypedLine())
        self.pasted, self.at = pasted, len(rows) - 1

    def on_mount(self) -> None:
        self.load_editor()
        if self.pasted:
            self.paste(self.pasted)

    def given(self) -> dict[str, tuple[TypedLine, edits.Line]]:
        rows = enumerate(self.rows, 1)
        return {f"line {n}": (row, edits.Line(row.text)) for n, row in rows if row.text.strip()}

    def margin(self, index: int) -> Text:
        return Text(f"{index + 1:>3}  ", styles.KEY if index == self.at else styles.QUIET)

    def own_hints(self) -> list[KeyHint]:
        count = len(self.given())
        wrong = sum(isinstance(row.reading, Refusal) for row in self.rows)
        label = f"{wrong} to mend first" if wrong else f"Queue all {count}"
        return [
            KeyHint("enter", label if count > 1 else "Queue", "enter"),
            KeyHint("↓", "New line" if self.row is self.rows[-1] else "Next line", "down"),
            KeyHint("tab", "Complete", "tab"),
            FORM_HINT,
        ]

    def paste(self, text: str) -> None:
        self.take_text()
        (start, end), value = sorted(self.editor.selection), self.editor.value
        before = f"{value[:start]}{text}"
        *whole, last = (
            UNSAFE.sub("", line).replace("\t", " ") for line in f"{before}.".splitlines()
        )
        last = last[:-1]
        texts = [*filter(str.strip, whole), last + value[end:]]
        if len(self.given()) - bool(value.strip()) + sum(map(bool, texts)) > MOST_LINES:
            self.problem = f"Nothing was pasted. The most at once is {MOST_LINES} lines."
        elif max(map(len, texts)) > LONGEST_LINE:
            self.problem = f"Nothing was pasted. A line has at most {LONGEST_LINE} characters."
        else:
            self.rows[self.at : self.at + 1], self.problem = map(TypedLine, texts), ""
            self.go_to(self.at + len(texts) - 1)
            self.editor.cursor_position = len(last)
            self.update_readings()
        self.draw()

    def action_step(self, rows: int) -> None:
        if rows == 1 and self.row is self.rows[-1]:
            self.action_new_line()
        else:
            super().action_step(rows)

    def action_new_line(self) -> None:
        self.take_text()
        if self.row.text.strip() and len(self.rows) < MOST_LINES:
            self.rows.insert(self.at + 1, TypedLine())
            self.go_to(self.at + 1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "remove_line" or (not self.editor.value and len(self.rows) > 1)

    def action_remove_line(self) -> None:
        del self.rows[self.at]
        self.go_to(self.at - 1)
        self.update_readings()

    def action_open_form(self) -> None:
        self.take_text()
        values = self.form_values(edits.Line(self.row.text))

        def act(run: ActionRunner, given: Values) -> Report[Job]:
            return run(edits.add_job, given)

        self.host.open(
            JobForm(f"New job, from line {self.at + 1}", act, values, then=self.drop_row)
        )

    def action_submit(self) -> None:
        self.take_text()
        opened, lines = self.host.opened, {place: line for place, (_, line) in self.given().items()}
        self.host.attempt(lambda: edits.queue_lines(opened, lines), self.queued, self.refused)

    def queued(self, report: Report[list[Job]]) -> None:
        self.finish()
        self.host.select_job(report.value[0].number)

    def action_close(self) -> None:
        self.take_text()
        if self.given():
            self.host.say(f"Not queued. The lines are kept: {key_for('job.lines')} opens them.")
        super().action_close()


class RequestLines(LineBox):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+d", "answer('decline')"),
        key("ctrl+l", "answer('leave')"),
    ]
    MARGIN = 10

    def __init__(self, rows: list[TypedLine], skipped: str) -> None:
        about = "Type to edit one. The answers reach the board at the next publication."
        intro = [Text(about, styles.QUIET), *[Text(f"! {skipped}", styles.WARNING)] * bool(skipped)]
        super().__init__("Players' requests", rows, LineEditor(Vocabulary()), [*intro, ""])

    def line_of(self, row: TypedLine) -> edits.Line:
        """Until its words are changed it is the player's, and can name nothing secret."""
        own = row.request.line if row.request else ""
        unedited = row.text.split() in (own.split(), [])
        return edits.Line(own if unedited else row.text, from_player=unedited)

    def given(self) -> dict[str, tuple[TypedLine, edits.Line]]:
        return {f"request {n}": (row, self.line_of(row)) for n, row in self.those("accept").items()}

    def those(self, answer: str) -> dict[int, TypedLine]:
        return {r.request.number: r for r in self.rows if r.request and r.answer == answer}

    def margin(self, index: int) -> Text:
        answer = self.rows[index].answer
        cursor = "› " if index == self.at else "  "
        return Text.assemble((cursor, styles.KEY), (fit(answer, 8), ANSWER_STYLES[answer]))

    def left_cell(self, row: TypedLine, width: int) -> tuple[list[Text], int]:
        sender = printable(f"from {row.request.sender}") if row.request else ""
        lines = [Text(part, styles.ACCENT) for part in wrapped(sender, width)]
        if row.answer == "decline":
            lines += map(Text, wrapped(self.line_of(row).text, width))
            return [*lines, Text(f"Reason: {row.reason or 'none'}", styles.QUIET)], len(lines)
        if row is self.row and len(row.text) < width:
            return [*lines, Text()], len(lines)
        # The editor has one row, and the GM must see all that they accept.
        lines += map(Text, wrapped(self.line_of(row).text, width))
        return [*lines, *[Text()] * (row is self.row)], len(lines)

    def load_editor(self) -> None:
        row = self.row
        if row.answer == "decline":
            self.editor.known, self.editor.placeholder = Vocabulary(), "a reason, for the board"
            self.editor.put(row.reason)
        else:
            self.editor.known = self.known
            self.editor.placeholder = row.request.line if row.request else ""
            super().load_editor()

    def take_text(self) -> None:
        if self.row.answer == "decline":
            self.row.reason = self.editor.value
        else:
            super().take_text()

    def own_hints(self) -> list[KeyHint]:
        counts, now = Counter(row.answer for row in self.rows), self.row.answer
        return [
            KeyHint("enter", f"Answer {len(self.rows) - counts['leave']}", "enter"),
            KeyHint("ctrl+d", "Accept" if now == "decline" else "Decline", "ctrl+d"),
            KeyHint("ctrl+l", "Accept" if now == "leave" else "Leave open", "ctrl+l"),
            FORM_HINT,
        ]

    def action_answer(self, answer: str) -> None:
        self.take_text()
        self.row.answer, self.problem = "accept" if self.row.answer == answer else answer, ""
        self.row.reading = None
        self.go_to(self.at)
        self.update_readings()

    def action_open_form(self) -> None:
        self.take_text()
        number = self.row.request.number if self.row.request else 0

        def act(run: ActionRunner, given: Values) -> Report[Job]:
            if run.dry_run:
                return run(edits.add_job, given)
            report = requests.answer(run.opened, {number: given}, {})
            return Report(report.summary, report.view, report.value[0])

        values = self.form_values(self.line_of(self.row))
        self.host.open(JobForm(f"Accept request {number}", act, values, then=self.drop_row))

    def action_submit(self) -> None:
        self.take_text()
        opened = self.host.opened
        accepted = {n: self.line_of(row).text for n, row in self.those("accept").items()}
        declined = {n: row.reason for n, row in self.those("decline").items()}
        if accepted or declined:
            self.host.attempt(
                lambda: requests.answer(opened, accepted, declined), self.answered, self.refused
            )
        else:
            self.action_close()

    def answered(self, report: Report[list[Job]]) -> None:
        accepted, declined = len(report.value), len(self.those("decline"))
        self.finish()
        self.host.say(
            f"Accepted {accepted}, declined {declined}. "
            f"The board has the answers at the next publication ({key_for('publish')})."
        )

    def refused(self, refusal: Refusal) -> None:
        """Another GM may have answered some."""
        if left := [row for row in self.rows if row.request in self.host.requests]:
            self.rows[:] = left
            self.go_to(self.at)
            super().refused(refusal)
        else:
            self.finish()
            self.host.refuse(refusal)

    def action_close(self) -> None:
        self.take_text()
        super().action_close()


def enter_lines(app: Host, pasted: str = "") -> None:
    app.open(JobLines(draft_of(app, JobLines), pasted))


def review_requests(app: Host) -> None:
    skipped, rows = app.take_skipped(), draft_of(app, RequestLines)
    if not app.requests:
        none = f"No request is open. {key_for('publish')} says whether the board takes them."
        app.say(skipped or none, problem=bool(skipped))
        return
    kept = {row.request: row for row in rows}
    rows[:] = [kept.get(each) or TypedLine(each.line, each) for each in app.requests]
    app.open(RequestLines(rows, skipped))
