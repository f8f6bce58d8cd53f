"""The review's screen: its keys, its prompts and its foot."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import requests
from tracker.actions import wishes as actions
from tracker.actions.opened import Conflict, Report
from tracker.engine.chat.wishes import SPEAKER, Question, Wish, WishKind, value_question
from tracker.engine.english import counted
from tracker.engine.errors import Refusal
from tracker.text import events as wording
from tracker.ui import pastes
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.review import drawing, lessons, value_keys
from tracker.ui.review.form import wish_form
from tracker.ui.review.prompts import CLOSE, LinePrompt, ValuePrompt, WordsPrompt
from tracker.ui.review.state import Review
from tracker.ui.review.table import WishTable
from tracker.ui.review.wish_list import WishList
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.keys import KeyHint, key, key_for
from tracker.ui.widgets.lines import Lines, one_line, set_title

FOLLOW_SECONDS = 0.2
MOST_MESSAGE_ROWS = 3
WITHOUT_A_ROW = ("close", "type_line", "undo", "enter")
CHANGED_MEANWHILE = "Another GM changed the campaign, so the wishes were tried again."
OTHER_KEYS = {
    "f": ("Form", "Open the wish's full form.", "open_form"),
    "z": ("Hold", "Keep it back from a, or let it go again.", "hold"),
    "l": ("New line", "Type a wish of your own.", "type_line"),
    "u": ("Undo", "Take back the last step in the review.", "undo"),
    "X": ("Clear", "Take every row off the list.", "clear"),
}


class ReviewScreen(Dialog):
    DEFAULT_CSS = "ReviewScreen #box { height: 100%; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "accept_all"),
        key("enter", "enter"),
        key("x,delete", "skip"),
        key("e", "edit_words"),
        key("slash", "type_answer"),
        key("question_mark", "list_keys"),
        key("tab", "next_question"),
        key("down", "step(1)"),
        key("up", "step(-1)"),
        key("pagedown", "step(6)"),
        key("pageup", "step(-6)"),
        key("end", "step(1000000)"),
        key("home", "step(-1000000)"),
        key("right", "choose(1)"),
        key("left", "choose(-1)"),
        *(key(name, action) for name, (_, _, action) in OTHER_KEYS.items()),
        *(key(str(digit), f"digit({digit})") for digit in range(10)),
        *(key(letter, f"change('{letter}')") for letter in value_keys.LETTERS),
    ]

    def __init__(self, kept: WishList, start: Callable[["ReviewScreen"], object]) -> None:
        """`start` fills the list of rows, and is called once the screen is mounted."""
        super().__init__("Review")
        self.start = start
        self.review = Review(self.host.opened, kept)
        self.table = WishTable(self.review)
        self.foot = Lines()
        self.problem = ""

    def body(self) -> Iterable[Widget]:
        return self.table, self.foot

    def on_mount(self) -> None:
        self.start(self)
        self.set_interval(FOLLOW_SECONDS, self.follow_other_gms)

    def on_resize(self) -> None:
        self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.review.rows) or action in WITHOUT_A_ROW

    def run(self, step: Callable[[], Report[Any] | None]) -> None:
        """Take one of the review's steps, and show what came of it."""
        self.review.message = self.problem = ""
        self.host.attempt(step, self.show, self.refused)

    def show(self, report: Report[Any] | None) -> None:
        review = self.review
        if report:
            self.note_what_was_saved(report)
        if review.is_done:
            self.action_close()
            return
        self.draw()
        if preview := review.preview:
            wishes = [row.wish for row in review.rows]
            self.host.background("review", preview.prospects, partial(self.show_prospects, wishes))

    def note_what_was_saved(self, report: Report[Any]) -> None:
        self.host.requests = self.host.read(lambda: requests.waiting(self.host.opened).requests)
        if job := next((event.job for event in report.events if event.job), None):
            self.host.select_job(job)
        if any(event.request for event in report.events):
            later = f"The board has the answer at the next publication ({key_for('publish')})."
            self.review.message = f"{later} {self.review.message}"

    def show_prospects(self, wishes: list[Wish], prospects: list[str]) -> None:
        self.table.prospects = dict(zip(wishes, prospects, strict=True))
        self.draw()

    def refused(self, refusal: Refusal) -> None:
        if isinstance(refusal, Conflict):
            self.host.attempt(self.host.opened.view, self.host.set_view)
            self.host.attempt(self.review.try_again_here, self.show)
            self.problem = f"Nothing was changed. {CHANGED_MEANWHILE}"
        else:
            self.problem = f"Nothing was changed. {wording.sentence(str(refusal))}"
        self.draw()

    def follow_other_gms(self) -> None:
        review = self.review
        if self.app.screen is not self:
            return
        answered = review.drop_answered_requests(self.host.requests)
        if answered or (review.rows and self.host.view.revision > review.revision):
            self.run(review.try_again_here)
            review.message = answered or CHANGED_MEANWHILE
            self.draw()

    # Drawing

    def draw(self) -> None:
        if not self.is_attached:
            return
        width, height = self.room
        foot = [Text("─" * width, styles.QUIET)]
        if self.problem or self.review.message:
            text = f"! {self.problem}" if self.problem else self.review.message
            message = Text(one_line(text), styles.BAD if self.problem else styles.STRONG)
            foot += drawing.wrap([message], width, MOST_MESSAGE_ROWS)
        foot.append(self.value_keys_line(width))
        self.foot.set(foot)
        self.table.draw(width, height - len(foot))
        set_title(self.box, self.review.summary())
        more = self.table.out_of_view()
        if more != (self.box.border_subtitle or ""):
            self.box.border_subtitle = more
        self.key_bar.set(self.main_keys())

    def main_keys(self) -> list[KeyHint]:
        if not self.review.rows:
            return [KeyHint("l", "New line", "l"), KeyHint("u", "Undo", "u"), CLOSE]
        labels = {
            "a": "Accept ready" if any(row.is_wish for row in self.review.rows) else "Done",
            "enter": self.enter_label(),
            "x": "Decline" if self.is_whole_request() else "Skip",
            "e": "Edit",
        }
        hints = [KeyHint(name, label, name) for name, label in labels.items()]
        return [*hints, KeyHint("?", "Keys", "question_mark"), CLOSE]

    def enter_label(self) -> str:
        row = self.review.row
        if row.question:
            return "Answer" if self.review.choice < len(row.answers) else "Skip"
        return "Accept" if row.is_wish else "Make a wish"

    def value_keys_line(self, width: int) -> Text:
        """The keys for the current row's answer and values, as far as they fit on one line."""
        labels = {}
        if question := self.review.row.question if self.review.rows else None:
            labels["←→"] = "choose"
            if question.key:
                labels["0-9" if value_keys.takes_a_number(question) else "/"] = "type"
        labels |= {each.letter: each.label for each in self.value_keys()}
        keys = [Text.assemble((name, styles.KEY), f" {label}") for name, label in labels.items()]
        return next(iter(drawing.wrap([drawing.unbroken(keys, "  ")], width, drawing.WHOLE)))

    def action_list_keys(self) -> None:
        values = self.review.row.outcome.wish.values
        changes = [
            MenuAction(
                each.letter,
                each.label[0].upper() + each.label[1:],
                one_line(values.get(each.key, "")),
                partial(self.action_change, each.letter),
            )
            for each in self.value_keys()
        ]
        others = [
            MenuAction(name, label, help, getattr(self, f"action_{action}"))
            for name, (label, help, action) in OTHER_KEYS.items()
        ]
        about = ["Players will read what is in “quotes”. tab goes to the next question."]
        self.host.open(DetailDialog("Keys of the review", about, [*changes, *others]))

    # Adding rows

    def is_paste(self, text: str) -> bool:
        return pastes.is_paste(text)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.add_text(pastes.with_plain_newlines(event.text))

    def add_text(self, text: str) -> bool:
        """Add a text's rows to the review. Returns whether the text could be read."""
        try:
            self.review.add_text(text)
        except Refusal as refusal:
            self.run(self.review.try_all)
            self.problem = f"Nothing was added. {wording.sentence(str(refusal))}"
            self.draw()
            return False
        self.run(lambda: None)
        return True

    def add_requests(self, skipped: str) -> None:
        self.review.drop_answered_requests(self.host.requests)
        self.run(partial(self.review.add_requests, self.host.requests))
        self.problem = skipped
        self.draw()

    def action_type_line(self) -> None:
        kept = self.review.kept
        before, text, kept.unfinished_line = set(kept.rows), kept.unfinished_line, ""

        def accept_typed() -> None:
            if typed := [row for row in kept.rows if row not in before]:
                self.run(partial(self.review.accept_ready, typed))
            else:
                leave("")

        def leave(unfinished: str) -> None:
            kept.unfinished_line = unfinished
            if not (kept.rows or self.problem):
                self.action_close()

        read = partial(actions.read_chat, self.host.opened)
        self.host.open(LinePrompt(text, read, self.add_text, accept_typed, leave))

    # Moving

    def move(self, step: Callable[[int], None], argument: int) -> None:
        self.review.message = self.problem = ""
        step(argument)
        self.draw()

    def action_step(self, rows: int) -> None:
        self.move(self.review.go_to, self.review.at + rows)

    def action_next_question(self) -> None:
        self.move(self.review.go_to_question, self.review.at + 1)

    def action_choose(self, step: int) -> None:
        self.move(self.review.choose, step)

    def on_click(self, event: events.Click) -> None:
        y = event.screen_y - self.table.region.y
        if 0 <= y < len(self.table.in_view):
            self.move(self.review.go_to, self.table.in_view[y])

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    # Answering and changing

    def ask(
        self, question: Question, then: Callable[[str], Report[Any] | None], text: str = ""
    ) -> None:
        about = drawing.words_of(self.review.row.wish)
        check = self.review.checker(question.key)
        self.host.open(
            ValuePrompt(question, about, lambda value: self.run(partial(then, value)), check, text)
        )

    def action_type_answer(self, text: str = "") -> None:
        question = self.review.row.question
        if question and question.key:
            self.ask(question, partial(self.review.type_answer, question.key), text)

    def action_digit(self, digit: int) -> None:
        row = self.review.row
        if row.question and (value_keys.takes_a_number(row.question) or not row.answers):
            self.action_type_answer(str(digit))
        elif 0 < digit <= len(row.answers):
            self.run(partial(self.review.answer, row.answers[digit - 1]))

    def value_keys(self) -> list[value_keys.ValueKey]:
        """The keys that change a value of the current wish.

        There are none while its speaker is unknown, since the wish is read again once the speaker
        is named.
        """
        if not self.review.rows:
            return []
        row = self.review.row
        if row.question and row.question.key == SPEAKER:
            return []
        return value_keys.value_keys(self.campaign, row.outcome.wish)

    def action_change(self, letter: str) -> None:
        found = next((each for each in self.value_keys() if each.letter == letter), None)
        if found is None:
            return
        wish = self.review.row.outcome.wish
        if found.key in value_keys.FLAGS:
            self.run(
                partial(self.review.change, found.key, "no" if wish.is_set(found.key) else "yes")
            )
            return
        now, title = wish.values.get(found.key, ""), found.label[0].upper() + found.label[1:]
        if found.key == "points":
            title = f"{title} {lessons.points_are_for(wish)}"
        is_text = found.key in value_keys.TEXT_KEYS
        choices = value_keys.choices_for(self.campaign, wish, found.key)
        title = f"{title}, in place of {now}" if now and not is_text else title
        change = partial(self.review.change, found.key)
        self.ask(value_question(title, found.key, choices), change, now if is_text else "")

    def action_edit_words(self) -> None:
        wish = self.review.row.wish
        read = partial(actions.read_again, self.host.opened, wish)

        def reword(words: str) -> None:
            self.run(partial(self.review.reword, words))

        self.host.open(WordsPrompt("Edit the words", Editor(), wish.words, read, reword))

    def action_open_form(self) -> None:
        def accept(filled_in: Wish) -> None:
            self.run(partial(self.review.accept_as, filled_in))

        if not self.review.row.is_wish:
            self.run(self.review.enter)
        if self.review.rows and self.review.row.is_wish:
            self.host.open(wish_form(self.campaign, self.review.row.outcome.wish, accept))

    def action_hold(self) -> None:
        self.run(self.review.hold)

    def action_undo(self) -> None:
        self.run(self.review.undo)

    def action_clear(self) -> None:
        self.run(self.review.clear)

    # Settling

    def action_enter(self) -> None:
        self.run(self.review.enter)

    def action_accept_all(self) -> None:
        self.run(self.review.accept_ready)

    def is_whole_request(self) -> bool:
        wish = self.review.row.wish
        return bool(wish.request) and self.review.kept.settled_with(wish) == [wish]

    def action_skip(self) -> None:
        request = self.review.row.wish.request
        if request is None or not self.is_whole_request():
            self.run(self.review.skip)
            return

        def decline(reason: str) -> None:
            self.run(partial(self.review.decline, request, reason))

        question = Question(f"Decline request {request.number}: a reason, or none", "reason")
        self.host.open(ValuePrompt(question, drawing.words_of(self.review.row.wish), decline))

    def action_close(self) -> None:
        """Close the review, and say on the main screen what it did and what it keeps."""
        rows, review = self.review.rows, self.review
        wishes = sum(row.is_wish for row in rows)
        unread = sum(row.wish.kind is WishKind.UNREAD for row in rows)
        parts = [review.message.rstrip(".")] if review.is_done and review.message else []
        if wishes or unread:
            left = (
                f"{wishes} not settled, and kept"
                if wishes
                else f"{counted(unread, 'unread row')} kept"
            )
            parts.append(f"{left}: {key_for('job.lines')} opens the review.")
        if parts:
            self.host.say(". ".join(parts))
        super().action_close()
