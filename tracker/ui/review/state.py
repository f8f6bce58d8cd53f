"""The review without its drawing: the rows as last tried, the cursor, and what each key does."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tracker.actions import history
from tracker.actions import wishes as actions
from tracker.actions.opened import OpenCampaign, Report
from tracker.actions.wishes import Preview, TriedWish
from tracker.engine.chat import remedies
from tracker.engine.chat.headers import holds_a_time
from tracker.engine.chat.wishes import (
    NO_HEADER,
    NOBODY,
    SPEAKER,
    Answer,
    Question,
    Wish,
    WishKind,
    answered,
    edited,
)
from tracker.engine.english import counted, listed, quote
from tracker.engine.model.events import Request
from tracker.text import events as wording
from tracker.text import wishes as wish_text
from tracker.ui.review import lessons
from tracker.ui.review.wish_list import WishList

MOST_ANSWERS = 9
REQUIRED = ("who", "task")


class Row(NamedTuple):
    """A listed wish or remark, as it was last tried."""

    wish: Wish
    outcome: TriedWish
    warnings: list[str]
    answers: Sequence[Answer]
    """The numbered answers to its question, or the remedies for its warning."""
    remarks: Mapping[str, str]
    """The words to show after some of its values, by their keys."""

    @property
    def question(self) -> Question | None:
        return self.outcome.question

    @property
    def is_wish(self) -> bool:
        return self.outcome.wish.is_wish

    @property
    def needs_the_gm(self) -> bool:
        return bool(self.question or self.warnings)


def rows_of(wishes: Sequence[Wish], preview: Preview) -> list[Row]:
    campaign, rows = preview.game.campaign, []
    for wish, outcome in zip(wishes, preview.outcomes, strict=True):
        warnings = wish_text.warnings(campaign, outcome)
        answers = outcome.question.answers[:MOST_ANSWERS] if outcome.question else ()
        if warnings and outcome.job and wish.adds_a_job:
            answers = tuple(remedies.tools_for(campaign, outcome.job))
        remarks = lessons.remarks_on(campaign, outcome.wish, outcome.job)
        rows.append(Row(wish, outcome, warnings, answers, remarks))
    return rows


class Review:
    """Each method that saves to the campaign returns its report."""

    def __init__(self, opened: OpenCampaign, kept: WishList) -> None:
        self.opened, self.kept = opened, kept
        self.rows: list[Row] = []
        self.preview: Preview | None = None
        self.revision = 0
        """The campaign's revision when the rows were last tried."""
        self.at = 0
        self.choice = 0
        """The index of the answer that Enter takes. One past the last stands for skipping."""
        self.message = ""
        self.is_done = False

    @property
    def row(self) -> Row:
        return self.rows[self.at]

    # Trying and moving

    def try_all(self) -> None:
        wishes, self.revision = self.kept.rows, self.opened.revision()
        self.preview = actions.preview(self.opened, self.kept.in_the_order_said(wishes))
        rows = rows_of(wishes, self.preview)
        self.at = min(self.at, max(0, len(rows) - 1))
        self.rows = rows
        self.go_to(self.at)

    def try_and_move_on(self) -> None:
        self.try_all()
        self.go_to_question(self.at)

    def go_to(self, index: int) -> None:
        self.at = max(0, min(index, len(self.rows) - 1))
        question = self.row.question if self.rows else None
        self.choice = len(self.row.answers) if question and not question.is_guessed else 0

    def in_turn(self, start: int) -> list[int]:
        return [*range(start, len(self.rows)), *range(min(start, len(self.rows)))]

    def go_to_question(self, start: int) -> None:
        """Go to the next wish with a question, or else with a warning, or else to any wish."""

        def urgency(index: int) -> tuple[bool, ...]:
            row = self.rows[index]
            # Help on a job that is still a question is settled by answering that one.
            may_wait = row.question is not None and row.question.key == "job"
            is_held = self.kept.is_held(row.wish)
            return not row.is_wish, is_held, not row.question, may_wait, not row.warnings

        self.go_to(min(self.in_turn(start), key=urgency, default=0))

    def choose(self, step: int) -> None:
        if self.row.question:
            self.choice = (self.choice + step) % (len(self.row.answers) + 1)

    # Adding rows

    def add_text(self, text: str) -> None:
        """Add a text's rows. They replace what is left of earlier texts, if that needs nobody."""
        kept, self.is_done = self.kept, False
        is_spent = not any(self.waits(row) or row.request for row in kept.rows)
        found = actions.read_chat(self.opened, text, [] if is_spent else kept.rows, kept.speakers)
        kept.note_change()
        if is_spent:
            kept.pastes = ()
        self.at = len(kept.rows)
        kept.add(text, found)
        self.try_and_move_on()

    def waits(self, row: Wish) -> bool:
        """Whether a row is a wish, or is unread and has never been on the screen."""
        return row.is_wish or (row.kind is WishKind.UNREAD and row not in self.kept.seen)

    def add_requests(self, requests: Iterable[Request]) -> None:
        known = {row.request for row in self.kept.rows}
        new = (each for each in requests if each not in known)
        self.kept.add("", [row for each in new for row in actions.read_request(self.opened, each)])
        self.kept.earlier.clear()
        self.try_and_move_on()

    def drop_answered_requests(self, still_open: Iterable[Request]) -> str:
        """Take the requests that another GM has answered off the list, and say which they were."""
        gone = [row for row in self.kept.rows if row.request not in {None, *still_open}]
        if not gone:
            return ""
        self.kept.remove(gone)
        self.kept.earlier.clear()
        numbers = dict.fromkeys(str(row.request.number) for row in gone if row.request)
        return f"Another GM has answered request {listed(numbers, 'and')}."

    def try_again_here(self) -> None:
        """Try the rows on the campaign as it is now, and keep the cursor on its row."""
        rows = self.kept.rows
        if self.rows and self.row.wish in rows:
            self.at = rows.index(self.row.wish)
        self.try_all()

    # Answering and changing

    def enter(self) -> Report[Any] | None:
        """Take the one step that the current row is waiting for."""
        if not self.rows:
            self.is_done = True
        elif not self.row.is_wish:
            self.replace(actions.picked_up(self.opened, self.row.outcome.wish))
        elif self.row.question is None:
            return self.accept(self.row.wish)
        elif self.choice < len(self.row.answers):
            return self.answer(self.row.answers[self.choice])
        else:
            self.skip()
        return None

    def replace(self, new: Sequence[Wish]) -> None:
        self.kept.replace(self.row.wish, new)
        self.try_all()

    def answer(self, answer: Answer) -> Report[None] | None:
        wish, question = self.row.wish, self.row.question
        if SPEAKER in answer.values:
            return self.name_speaker(wish.speaker, answer.values[SPEAKER])
        self.replace(
            [answered(wish, question, answer) if question else edited(wish, answer.values)]
        )
        self.go_to_question(self.at)
        return None

    def type_answer(self, key: str, text: str) -> Report[None] | None:
        return self.answer(Answer(text, {key: text})) if text.strip() else None

    def change(self, key: str, text: str) -> None:
        self.replace([edited(self.row.wish, {key: text})])

    def checker(self, key: str) -> Callable[[str], str]:
        """A function that says why a value typed for the current wish would be refused, if it would.

        It may run in the background, so it keeps the rows as they are now.
        """
        wish, labels = self.row.wish, [answer.label for answer in self.row.answers]
        earlier = self.rows if wish.kind is WishKind.HELP else self.rows[: self.at]
        others = [row.wish for row in earlier if row.wish is not wish]
        speakers = [answer.label for question in wish.questions[:1] for answer in question.answers]

        def problem_with(text: str) -> str:
            if key == SPEAKER:
                return "" if text in speakers else f"Choose {listed(labels)}."
            if not text.strip():
                return "It can't be left blank." if key in REQUIRED else ""
            problem = actions.problem_with(self.opened, others, edited(wish, {key: text}), key)
            return wording.sentence(problem.cause) if problem else ""

        return problem_with

    def reword(self, words: str) -> None:
        # Until its words are changed, a request is the player's and can name nothing secret.
        if words.split() not in (self.row.wish.words.split(), []):
            self.replace(actions.read_again(self.opened, self.row.wish, words))

    def name_speaker(self, speaker: str, who: str) -> Report[None] | None:
        """Say who a speaker is. The campaign keeps the answer, if that name can come up again."""
        kept, report = self.kept, None
        if who == NO_HEADER or holds_a_time(speaker):
            kept.note_change()
            kept.speakers[speaker] = who
        else:
            report = actions.name_speaker(self.opened, speaker, who)
            kept.note_saved(report.view.revision)
            self.message = f"{speaker} is {'no player' if who == NOBODY else who} from now on."
        kept.read_again(
            lambda text, above: actions.read_chat(self.opened, text, above, kept.speakers)
        )
        self.try_and_move_on()
        return report

    def hold(self) -> None:
        self.kept.held ^= {self.row.wish.request or self.row.wish}

    def skip(self) -> None:
        """Take the current row off the list. A request that this leaves with no wish stays open."""
        row = self.row
        self.replace([])
        if row.is_wish:
            self.go_to_question(self.at)
        self.message = f"Skipped {quote(row.wish.words)}. u brings it back."

    def clear(self) -> None:
        self.kept.note_change()
        self.kept.pastes = ()
        self.try_all()
        self.message = "Cleared. Requests stay open. u brings the list back."

    def undo(self) -> Report[None] | None:
        """Take back the last change to the list, with whatever that change saved."""
        kept, report = self.kept, None
        if not kept.earlier:
            self.message = "There is nothing to undo in the review."
            return None
        if kept.earlier[-1].is_saved:
            report = history.undo(self.opened.based_on(kept.revision))
            kept.revision, self.message = report.view.revision, report.summary
        later = kept.rows
        kept.go_back()
        self.at = next((index for index, row in enumerate(kept.rows) if row not in later), self.at)
        self.try_all()
        return report

    # Settling

    def accept(self, wish: Wish) -> Report[list[TriedWish]] | None:
        """Accept one wish, or one request. If it needs another wish first, go to that."""
        together = self.kept.settled_with(wish)
        if all(each.is_ready for each in actions.preview(self.opened, together).outcomes):
            return self.settle(together)
        others = [index for index, row in enumerate(self.rows) if row.is_wish and index != self.at]
        self.go_to(min(others, key=self.turn_of, default=self.at))
        self.message = "That waits for another wish, which is to be settled first."
        return None

    def turn_of(self, index: int) -> tuple[bool, bool]:
        """Sorts wishes so that none comes before one that it may need: questions first, help last."""
        row = self.rows[index]
        return not row.question, row.wish.kind is WishKind.HELP

    def accept_as(self, filled_in: Wish) -> Report[list[TriedWish]] | None:
        """Accept the current wish with the values from its form, unless they raise a question."""
        self.replace([filled_in])
        return None if self.row.question else self.accept(filled_in)

    def accept_ready(self, wishes: Iterable[Wish] | None = None) -> Report[list[TriedWish]] | None:
        """Accept the wishes that were shown as ready, and that need no unsettled wish."""
        doubtful = {row.wish.request or row.wish for row in self.rows if row.needs_the_gm}
        offered = self.kept.rows if wishes is None else wishes
        free = (wish for wish in offered if not self.kept.is_held(wish))
        ready = [wish for wish in free if (wish.request or wish) not in doubtful]
        if chosen := actions.without_doubts(self.opened, ready):
            return self.settle(chosen)
        if any(row.is_wish for row in self.rows):
            self.message = "No wish is ready. Answer a question, or press enter on a warning."
        else:
            self.finish()
        return None

    def settle(self, wishes: Sequence[Wish]) -> Report[list[TriedWish]]:
        opened = self.opened.based_on(self.revision)
        report = actions.settle(opened, self.kept.in_the_order_said(wishes))
        for wish, outcome in zip(wishes, report.value, strict=True):
            if wish.kind is WishKind.JOB and outcome.job:
                self.kept.note_accepted(wish, outcome.job.number)
        self.after_settling(wishes, report)
        return report

    def decline(self, request: Request, reason: str) -> Report[list[TriedWish]]:
        report = actions.settle(self.opened, [], {request: reason})
        self.after_settling([self.row.wish], report)
        return report

    def after_settling(self, wishes: Sequence[Wish], report: Report[Any]) -> None:
        self.at = min(self.at, *(self.kept.rows.index(wish) for wish in wishes))
        self.kept.note_saved(report.view.revision)
        self.kept.remove(wishes)
        self.message = report.summary
        self.try_and_move_on()
        if not any(row.is_wish for row in self.rows):
            self.finish()

    def finish(self) -> None:
        """With no wish left, close the review, unless an unread row has never been on the screen."""
        unseen = [
            index
            for index, row in enumerate(self.rows)
            if row.wish.kind is WishKind.UNREAD and self.waits(row.wish)
        ]
        self.is_done = not unseen
        if unseen:
            self.go_to(unseen[0])
            left = f"{counted(len(unseen), 'unread row')} had not been shown. a goes on."
            self.message = f"{self.message}. {left}" if self.message else left

    def summary(self) -> str:
        wishes = [row for row in self.rows if row.is_wish]
        counts = {
            "question": sum(bool(row.question) for row in wishes),
            "warning": sum(bool(row.warnings) for row in wishes),
        }
        ready = len(wishes) - sum(counts.values())
        unread = sum(row.wish.kind is WishKind.UNREAD for row in self.rows)
        parts = [
            "Review",
            f"{ready} ready" if ready else "",
            *(counted(count, what) for what, count in counts.items() if count),
            f"{unread} unread" if unread else "",
            "~ is assumed" if any(row.outcome.wish.assumed for row in wishes) else "",
        ]
        return " · ".join(filter(None, parts))
