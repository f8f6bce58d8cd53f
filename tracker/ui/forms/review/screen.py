"""The review screen: its keys, and what each does to the wishes."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from tracker.actions import history, requests
from tracker.actions import wishes as actions
from tracker.actions.opened import Conflict, Report
from tracker.actions.wishes import Preview, TriedWish
from tracker.engine.chat.reader import read_again, read_chat
from tracker.engine.chat.wishes import SPEAKER, Kind, Question, Wish, picked_up
from tracker.engine.english import counted, listed
from tracker.engine.errors import Refusal
from tracker.text import events as wording
from tracker.text.wishes import is_set
from tracker.ui import pastes
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.forms.review import rows, values
from tracker.ui.forms.review.prompts import CLOSE, LinePrompt, ValuePrompt, WordsPrompt
from tracker.ui.forms.review.rows import Reading
from tracker.ui.forms.review.table import WishTable
from tracker.ui.forms.review.wish_forms import wish_form
from tracker.ui.forms.review.wish_list import wish_list_of
from tracker.ui.widgets import styles
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.keys import KeyHint, key, key_for
from tracker.ui.widgets.lines import Lines, one_line, set_title

FOLLOW_SECONDS = 0.2
MOST_MESSAGE_ROWS = 3
WITHOUT_A_WISH = ("close", "type_line", "undo")
CHANGED_MEANWHILE = "Another GM changed the campaign, so the wishes were tried again."


class ReviewScreen(Dialog):
    DEFAULT_CSS = "ReviewScreen #box { height: 100%; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "accept_all"),
        key("enter", "accept"),
        key("x,delete", "skip"),
        key("e", "edit_words"),
        key("f", "open_form"),
        key("l", "type_line"),
        key("z", "hold"),
        key("u", "undo"),
        key("X", "clear"),
        key("slash", "type_answer"),
        key("tab", "next_question"),
        key("down", "step(1)"),
        key("up", "step(-1)"),
        key("pagedown", "step(6)"),
        key("pageup", "step(-6)"),
        key("end", "step(1000000)"),
        key("home", "step(-1000000)"),
        key("right", "choose(1)"),
        key("left", "choose(-1)"),
        *(key(str(digit), f"digit({digit})") for digit in range(10)),
        *(key(letter, f"change('{letter}')") for letter in values.LETTERS),
    ]

    def __init__(self, start: Callable[["ReviewScreen"], object]) -> None:
        """`start` fills the list of wishes, and is called once the screen is mounted."""
        super().__init__("Review")
        self.start = start
        self.kept = wish_list_of(self.host)
        self.table = WishTable(self.kept)
        self.foot = Lines()
        self.message = Text()
        self.seen = self.host.view
        """The view of the campaign on which the wishes were last tried."""

    def body(self) -> Iterable[Widget]:
        return self.table, self.foot

    def on_mount(self) -> None:
        self.start(self)
        self.set_interval(FOLLOW_SECONDS, self.follow_other_gms)

    def on_resize(self) -> None:
        self.draw()

    @property
    def wish(self) -> Wish:
        return self.table.wishes[self.table.at]

    @property
    def reading(self) -> Reading:
        return self.table.readings[self.wish]

    @property
    def question(self) -> Question | None:
        return None if self.reading.is_talk else self.reading.outcome.question

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.table.readings) or action in WITHOUT_A_WISH

    # Reading and drawing

    def preview(self, *, to_question_from: int | None = 0) -> None:
        """Try all the wishes on the campaign, and show the outcomes.

        The cursor goes to the first question from the index `to_question_from`, or stays if that is
        None.
        """
        opened = self.host.opened
        wishes = list(self.kept.wishes)
        self.seen = self.host.view

        def work() -> tuple[Preview, list[Reading]]:
            preview = actions.preview(opened, self.kept.in_the_order_said(wishes))
            return preview, rows.readings_of(preview)

        def show(found: tuple[Preview, list[Reading]]) -> None:
            self.table.readings = dict(zip(wishes, found[1], strict=True))
            self.table.go_to(self.table.at)
            if to_question_from is not None:
                self.table.go_to_question(to_question_from)
            self.draw()
            self.host.background("review", lambda: rows.prospects_of(found[0]), show_prospects)

        def show_prospects(prospects: list[str]) -> None:
            self.table.prospects = dict(zip(wishes, prospects, strict=True))
            self.draw()

        def refused(refusal: Refusal) -> None:
            self.table.readings = {}
            self.show_refusal(refusal)

        self.host.attempt(work, show, refused)

    def preview_here(self) -> None:
        self.preview(to_question_from=self.table.at)

    def draw(self) -> None:
        if not self.is_attached:
            return
        width, height = self.room
        foot = [Text("─" * width, styles.QUIET)]
        if self.message:
            foot += rows.wrap([self.message], width, MOST_MESSAGE_ROWS)
        keys = rows.wrap([self.more_keys()], width, 2)
        foot += [*keys, Text()][:2]
        self.foot.set(foot)
        self.table.draw(width, height - len(foot))
        set_title(self.box, self.summary())
        more = self.table.out_of_view()
        if more != (self.box.border_subtitle or ""):
            self.box.border_subtitle = more
        self.key_bar.set(self.main_keys())

    def summary(self) -> str:
        wishes = [each for each in self.table.readings.values() if not each.is_talk]
        questions = sum(bool(each.outcome.question) for each in wishes)
        warnings = sum(bool(each.warnings) for each in wishes)
        parts = ["Review"]
        if ready := len(wishes) - questions - warnings:
            parts.append(f"{ready} ready")
        if questions:
            parts.append(counted(questions, "question"))
        if warnings:
            parts.append(counted(warnings, "warning"))
        if any(each.outcome.wish.assumed for each in wishes):
            parts.append("~ is assumed")
        return " · ".join(parts)

    def main_keys(self) -> list[KeyHint]:
        if not self.table.readings:
            return [KeyHint("l", "New line", "l"), CLOSE]
        if self.reading.is_talk:
            enter = "Pick up"
        elif self.question:
            enter = "Answer" if self.question.key else "Confirm"
        else:
            enter = "Accept"
        labels = {
            "a": "Accept ready",
            "enter": enter,
            "x": "Decline" if self.is_whole_request() else "Skip",
            "e": "Edit",
            "f": "Form",
            "X": "Clear",
        }
        return [*(KeyHint(name, label, name) for name, label in labels.items()), CLOSE]

    def more_keys(self) -> Text:
        labels = {}
        if self.table.readings:
            question = self.question
            if question and question.choices:
                labels["←→"] = "choose"
            if question and values.takes_a_number(question):
                labels["0-9"] = "type"
            elif question and question.key:
                labels["/"] = "type"
            labels |= {each.letter: each.label for each in self.value_keys()}
            labels |= {"z": "leave open" if self.wish.request else "hold", "l": "line"}
        if self.kept.earlier:
            labels["u"] = "undo"
        keys = [Text.assemble((name, styles.KEY), f" {label}") for name, label in labels.items()]
        return rows.unbroken(keys, "  ")

    def say(self, text: str, *, problem: bool = False) -> None:
        self.message = Text(one_line(text), styles.BAD if problem else styles.STRONG)
        self.draw()

    def show_refusal(self, refusal: Refusal) -> None:
        self.say(f"! {wording.sentence(str(refusal))}", problem=True)

    # Adding wishes

    def is_paste(self, text: str) -> bool:
        return pastes.is_paste(text)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.add_text(pastes.with_plain_newlines(event.text))

    def add_text(self, text: str) -> bool:
        """Add a text's wishes to the review. Returns whether the text could be read."""
        try:
            added = self.kept.add_text(self.campaign, text)
        except Refusal as refusal:
            self.preview(to_question_from=None)
            self.say(f"! Nothing was added. {wording.sentence(str(refusal))}", problem=True)
            return False
        self.message = Text()
        self.preview(to_question_from=len(self.kept.wishes) - len(added))
        return True

    def add_requests(self, skipped: str) -> None:
        self.drop_answered_requests()
        self.kept.add_requests(self.campaign, self.host.requests)
        self.preview()
        if skipped:
            self.say(f"! {skipped}", problem=True)

    def action_type_line(self) -> None:
        before = set(self.kept.wishes)
        text = self.kept.unfinished_line
        self.kept.unfinished_line = ""

        def accept_typed() -> None:
            if typed := [wish for wish in self.kept.wishes if wish not in before]:
                self.accept_ready(typed)
            else:
                leave("")

        def leave(unfinished: str) -> None:
            self.kept.unfinished_line = unfinished
            if not self.kept.wishes and not self.message:
                self.action_close()

        read = partial(read_chat, self.campaign)
        self.host.open(LinePrompt(text, read, self.add_text, accept_typed, leave))

    # Moving

    def action_step(self, wishes: int) -> None:
        self.table.go_to(self.table.at + wishes)
        self.say("")

    def action_next_question(self) -> None:
        self.table.go_to_question(self.table.at + 1)
        self.say("")

    def action_choose(self, step: int) -> None:
        if self.question and self.question.choices:
            count = min(len(self.question.choices), values.MOST_CHOICES)
            self.table.choice = (self.table.choice + step) % count
            self.draw()

    def on_click(self, event: events.Click) -> None:
        y = event.screen_y - self.table.region.y
        if 0 <= y < len(self.table.in_view):
            self.action_step(self.table.in_view[y] - self.table.at)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    # Answering and changing

    def replace_wish(self, old: Wish, new: Sequence[Wish], *, move_on: bool = True) -> None:
        self.kept.replace(old, new)
        self.message = Text()
        self.preview(to_question_from=self.table.at if move_on else None)

    def answer(self, wish: Wish, question: Question, text: str) -> None:
        if question.key != SPEAKER:
            self.replace_wish(wish, [values.with_answer(wish, question, text)])
        elif text.strip():
            self.name_speaker(wish.speaker, text)

    def name_speaker(self, speaker: str, who: str) -> None:
        def named(report: Report[None]) -> None:
            self.kept.note_saved(report.view.revision)
            self.kept.read_speaker_again(self.campaign, speaker)
            self.preview_here()
            self.say(f"{speaker} is {who} from now on.")

        opened = self.host.opened
        self.host.attempt(lambda: actions.name_speaker(opened, speaker, who), named, self.refused)

    def ask(self, question: Question, then: Callable[[str], object], text: str = "") -> None:
        about = rows.words_of(self.wish, is_current=False)
        self.host.open(ValuePrompt(question, about, then, text))

    def action_type_answer(self, text: str = "") -> None:
        if (question := self.question) and question.key:
            self.ask(question, partial(self.answer, self.wish, question), text)

    def action_digit(self, digit: int) -> None:
        question = self.question
        if question and (values.takes_a_number(question) or not question.choices):
            self.action_type_answer(str(digit))
        elif question and 0 < digit <= len(question.choices):
            self.answer(self.wish, question, question.choices[digit - 1])

    def value_keys(self) -> list[values.ValueKey]:
        """The keys that change a value of the current wish.

        There are none while its speaker is unknown, since the wish is read again once the speaker
        is named.
        """
        if self.question and self.question.key == SPEAKER:
            return []
        return values.value_keys(self.campaign, self.reading.outcome.wish)

    def action_change(self, letter: str) -> None:
        found = next((each for each in self.value_keys() if each.letter == letter), None)
        if found is None:
            return
        wish, assumed = self.wish, self.reading.outcome.wish
        now = assumed.values.get(found.key)
        title = found.label[0].upper() + found.label[1:]
        choices = values.choices_for(self.campaign, assumed, found.key)
        question = Question(f"{title}, in place of {now}" if now else title, found.key, choices)

        def change(text: str) -> None:
            self.replace_wish(wish, [values.with_answer(wish, question, text)], move_on=False)

        if found.key in values.FLAGS:
            change("no" if is_set(assumed, found.key) else "yes")
        else:
            self.ask(question, change)

    def action_edit_words(self) -> None:
        wish = self.wish
        read = partial(read_again, self.campaign, wish)

        def edited(words: str) -> None:
            # Until its words are changed, a request is the player's and can name nothing secret.
            if words.split() not in (wish.words.split(), []):
                self.host.attempt(lambda: read(words), replaced, self.show_refusal)

        def replaced(wishes: list[Wish]) -> None:
            self.replace_wish(wish, wishes, move_on=False)

        self.host.open(WordsPrompt("Edit the words", Editor(), wish.words, read, edited))

    def action_open_form(self) -> None:
        wish = self.wish

        def accept(filled_in: Wish) -> None:
            self.replace_wish(wish, [filled_in], move_on=False)
            if filled_in in self.kept.wishes:
                self.accept_one(filled_in)

        shown = picked_up(wish) if self.reading.is_talk else self.reading.outcome.wish
        self.host.open(wish_form(self.campaign, shown, accept))

    def action_hold(self) -> None:
        self.kept.held ^= {self.wish.request or self.wish}
        self.draw()

    def action_undo(self) -> None:
        """Take back the last change to the list, with whatever that change saved."""
        opened = self.host.opened

        def undone(report: Report[None]) -> None:
            self.kept.revision = report.view.revision
            self.host.requests = self.host.read(lambda: requests.waiting(opened).requests)
            self.go_back()
            self.say(report.summary)

        def refused(refusal: Refusal) -> None:
            if isinstance(refusal, Conflict):
                self.say("! That can't be undone here: the campaign has changed.", problem=True)
            else:
                self.show_refusal(refusal)

        if not self.kept.earlier:
            self.say("There is nothing to undo in the review.")
        elif self.kept.earlier[-1].is_saved:
            self.host.attempt(
                lambda: history.undo(opened.based_on(self.kept.revision)), undone, refused
            )
        else:
            self.go_back()

    def go_back(self) -> None:
        later = self.kept.wishes
        self.kept.go_back()
        back = (index for index, wish in enumerate(self.kept.wishes) if wish not in later)
        self.table.at = next(back, self.table.at)
        self.message = Text()
        self.preview(to_question_from=None)

    # Settling

    def action_accept(self) -> None:
        wish, question = self.wish, self.question
        if self.reading.is_talk:
            self.replace_wish(wish, [picked_up(wish)], move_on=False)
        elif question is None:
            self.accept_one(wish)
        elif not question.key:
            self.answer(wish, question, "")
        elif question.choices:
            self.answer(wish, question, question.choices[self.table.choice])
        else:
            self.action_type_answer()

    def accept_one(self, wish: Wish) -> None:
        together = self.kept.settled_with(wish)
        self.settle(lambda: together)

    def action_accept_all(self) -> None:
        self.accept_ready([wish for wish in self.kept.wishes if not self.kept.is_held(wish)])

    def accept_ready(self, wishes: Sequence[Wish]) -> None:
        """Accept those of `wishes` that were shown as ready, and that need no unsettled wish."""
        readings = self.table.readings
        doubtful = {wish.request or wish for wish in readings if readings[wish].needs_the_gm}
        ready = [wish for wish in wishes if (wish.request or wish) not in doubtful]
        self.settle(partial(actions.without_doubts, self.host.opened, ready))

    def settle(self, choose: Callable[[], list[Wish]]) -> None:
        opened = self.host.opened.based_on(self.seen.revision)
        chosen: list[Wish] = []

        def work() -> Report[list[TriedWish]] | None:
            chosen.extend(choose())
            if not chosen:
                return None
            return actions.settle(opened, self.kept.in_the_order_said(chosen))

        def settled(report: Report[list[TriedWish]] | None) -> None:
            if report is None:
                self.say("Nothing is ready without a question, a warning or a wish to wait for.")
                return
            if job := next((each.job for each in report.value if each.job), None):
                self.host.select_job(job.number)
            acted_on = [wish for wish in chosen if wish.kind is not Kind.TALK]
            for wish, outcome in zip(acted_on, report.value, strict=True):
                if wish.kind is Kind.JOB and outcome.job:
                    self.kept.note_accepted(wish, outcome.job.number)
            self.after_settling(chosen, report)

        self.host.attempt(work, settled, self.refused)

    def is_whole_request(self) -> bool:
        return bool(self.wish.request) and self.kept.settled_with(self.wish) == [self.wish]

    def action_skip(self) -> None:
        wish, request = self.wish, self.wish.request
        if request is None or not self.is_whole_request():
            self.replace_wish(wish, [], move_on=self.reading.needs_the_gm)
            return

        def decline(reason: str) -> None:
            self.host.attempt(
                lambda: actions.settle(self.host.opened, [], {request: reason}),
                lambda report: self.after_settling([wish], report),
                self.refused,
            )

        self.ask(
            Question(f"Decline request {request.number}: a reason, or none", "reason"), decline
        )

    def after_settling(self, wishes: Sequence[Wish], report: Report[list[TriedWish]]) -> None:
        """Take settled wishes off the list and go to the next question, or close an empty review."""
        first = min(self.kept.wishes.index(wish) for wish in wishes)
        self.kept.note_saved(report.view.revision)
        self.kept.remove_settled(wishes)
        self.table.at = first
        summary = report.summary
        if any(wish.request for wish in wishes):
            publish = key_for("publish")
            summary = f"The board has the answer at the next publication ({publish}). {summary}"
            self.host.say(summary)
        if self.kept.wishes:
            self.preview_here()
            self.say(summary)
        else:
            self.action_close()

    def action_clear(self) -> None:
        self.kept.change_to([])
        self.preview()
        self.say("Cleared. Requests stay open. u brings the list back.")

    def action_close(self) -> None:
        left = sum(wish.kind is not Kind.TALK for wish in self.kept.wishes)
        if left:
            self.host.say(f"{left} not settled, and kept: {key_for('job.lines')} opens the review.")
        super().action_close()

    # Other GMs

    def refused(self, refusal: Refusal) -> None:
        if isinstance(refusal, Conflict):
            self.host.attempt(self.host.opened.view, self.host.set_view)
            self.preview(to_question_from=None)
            self.say(f"! Nothing was accepted. {CHANGED_MEANWHILE}", problem=True)
        else:
            cause = wording.sentence(str(refusal))
            self.say(f"! Nothing was changed. {cause}", problem=True)

    def drop_answered_requests(self) -> str:
        """Take the requests that another GM has answered off the list.

        Returns a message that names them, or "" if there are none.
        """
        still_open = {None, *self.host.requests}
        gone = [wish for wish in self.kept.wishes if wish.request not in still_open]
        if not gone:
            return ""
        self.kept.remove_settled(gone)
        self.kept.earlier.clear()
        numbers = dict.fromkeys(str(wish.request.number) for wish in gone if wish.request)
        return f"Another GM has answered request {listed(numbers, 'and')}."

    def follow_other_gms(self) -> None:
        if self.app.screen is not self:
            return
        current = self.wish if self.table.readings else None
        answered = self.drop_answered_requests()
        if answered or self.host.view.revision != self.seen.revision:
            if current in self.kept.wishes:
                self.table.at = self.kept.wishes.index(current)
            self.preview(to_question_from=None)
            self.say(answered or CHANGED_MEANWHILE)
