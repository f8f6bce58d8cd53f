"""The rows that are in the review, and their earlier states. The list is kept until the app closes."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tracker.engine.chat.wishes import SPEAKER, Wish
from tracker.engine.model.events import Request


class Paste(NamedTuple):
    """The rows that came from one text. Those of players' requests have no text."""

    text: str
    as_read: tuple[Wish, ...]
    rows: tuple[Wish, ...]
    """The rows that are left, with the GM's answers and without the values that a preview assumes."""


class Step(NamedTuple):
    """The review as it was before one change, kept so that the change can be undone."""

    pastes: tuple[Paste, ...]
    speakers: dict[str, str]
    is_saved: bool
    """Whether the change was also saved as a step in the campaign's undo history."""


def place_of(row: Wish) -> tuple[int, str]:
    return row.line, row.words


@dataclass
class WishList:
    pastes: tuple[Paste, ...] = ()
    speakers: dict[str, str] = field(default_factory=dict)
    """The answers to "Who is…?" that the campaign doesn't keep."""
    held: set[Wish | Request] = field(default_factory=set)
    """The wishes and requests that the GM has put on hold, which "Accept ready" skips."""
    seen: set[Wish] = field(default_factory=set)
    """The rows that have been on the screen."""
    overtaken_by: dict[Wish, tuple[int, ...]] = field(default_factory=dict)
    """For each waiting wish, the numbers of the jobs from later wishes that are accepted already."""
    earlier: list[Step] = field(default_factory=list)
    """The list's state before each change that can be undone, oldest first."""
    revision: int = 0
    """The campaign's revision after the review's last saved step."""
    unfinished_line: str = ""

    @property
    def rows(self) -> list[Wish]:
        return [row for paste in self.pastes for row in paste.rows]

    def note_change(self) -> None:
        self.earlier.append(Step(self.pastes, dict(self.speakers), is_saved=False))

    def note_saved(self, revision: int) -> None:
        """Record an undo step that saved the campaign at `revision`.

        The earlier steps are forgotten if something else was saved since the review last saved.
        """
        if revision != self.revision + 1 and any(step.is_saved for step in self.earlier):
            self.earlier.clear()
        self.earlier.append(Step(self.pastes, dict(self.speakers), is_saved=True))
        self.revision = revision

    def go_back(self) -> None:
        self.pastes, self.speakers, _ = self.earlier.pop()

    def add(self, text: str, rows: Sequence[Wish]) -> None:
        self.pastes += (Paste(text, tuple(rows), tuple(rows)),)

    def replace(self, old: Wish, new: Sequence[Wish]) -> None:
        self.note_change()
        self.change_rows(lambda row: new if row is old else [row])
        if old in self.held:
            self.held.update(new)
        self.overtaken_by |= dict.fromkeys(new, self.overtaken_by.get(old, ()))

    def remove(self, rows: Collection[Wish]) -> None:
        """Remove some rows from the list, and with them all other rows of the same requests."""
        gone = {row.request or row for row in rows}
        self.change_rows(lambda row: [] if (row.request or row) in gone else [row])
        self.held -= gone

    def change_rows(self, change: Callable[[Wish], Iterable[Wish]]) -> None:
        self.pastes = tuple(
            paste._replace(rows=tuple(new for row in paste.rows for new in change(row)))
            for paste in self.pastes
        )

    def note_accepted(self, wish: Wish, job: int) -> None:
        """Record that a wish became a job, so that the wishes said before it can go ahead of it."""
        rows = self.rows
        for waiting in rows[: rows.index(wish)]:
            self.overtaken_by[waiting] = (*self.overtaken_by.get(waiting, ()), job)

    def in_the_order_said(self, wishes: Sequence[Wish]) -> list[Wish]:
        """Copies of the wishes, each with the jobs that it should go ahead of."""
        return [replace(wish, before=self.overtaken_by.get(wish, ())) for wish in wishes]

    def settled_with(self, wish: Wish) -> list[Wish]:
        """The wishes that must be accepted with `wish`, itself included.

        A request from the players' board may hold several wishes, and is answered as a whole.
        """
        same = (each for each in self.rows if wish.request and each.request == wish.request)
        return [each for each in same if each.is_wish or each is wish] or [wish]

    def is_held(self, wish: Wish) -> bool:
        return (wish.request or wish) in self.held

    def read_again(self, read: Callable[[str, list[Wish]], list[Wish]]) -> None:
        """Read each text again, once a speaker is known. What the GM has handled stays as it is.

        `read` takes a text and the rows above it.
        """
        pastes, self.pastes = self.pastes, ()
        for paste in pastes:
            is_affected = any(map(waits_for_its_speaker, paste.rows))
            self.pastes += (
                self.merged(paste, read(paste.text, self.rows)) if is_affected else paste,
            )

    def merged(self, paste: Paste, fresh: list[Wish]) -> Paste:
        stale = [row for row in paste.rows if row in paste.as_read or waits_for_its_speaker(row)]
        handled = set(map(place_of, paste.as_read)) - set(map(place_of, stale))
        new = [row for row in fresh if place_of(row) not in handled]
        kept = [row for row in paste.rows if row not in stale]
        old = {place_of(row): row for row in (*paste.as_read, *stale)}
        for row, same in ((row, old[place_of(row)]) for row in new if place_of(row) in old):
            self.overtaken_by[row] = self.overtaken_by.get(same, ())
            self.held |= {row} if same in self.held else set()
            self.seen |= {row} if same in self.seen else set()
        order = {place_of(row): index for index, row in enumerate(fresh)}
        rows = sorted([*kept, *new], key=lambda row: (row.line, order.get(place_of(row), -1)))
        return Paste(paste.text, tuple(fresh), tuple(rows))


def waits_for_its_speaker(row: Wish) -> bool:
    return any(question.key == SPEAKER for question in row.questions)
