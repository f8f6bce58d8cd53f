"""The wishes that are still to be settled. The list is kept until the app closes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tracker.engine.chat.reader import read_chat, read_request
from tracker.engine.chat.wishes import Kind, Wish
from tracker.engine.model import Campaign
from tracker.engine.model.events import Request
from tracker.engine.values.names import fold
from tracker.ui.host import Host


class Step(NamedTuple):
    """The review's wishes as they were before one change, kept so that it can be undone."""

    wishes: list[Wish]
    texts: dict[tuple[Wish, ...], str]
    is_saved: bool
    """Whether the change was also saved as a step in the campaign's undo history."""


@dataclass
class WishList:
    wishes: list[Wish] = field(default_factory=list)
    """The unsettled wishes, with the GM's answers and without the values that a preview assumes."""
    texts: dict[tuple[Wish, ...], str] = field(default_factory=dict)
    """Each pasted or typed text, by the wishes that it was read as."""
    held: set[Wish | Request] = field(default_factory=set)
    """The wishes and requests that the GM has put on hold, which "Accept ready" skips."""
    overtaken_by: dict[Wish, tuple[int, ...]] = field(default_factory=dict)
    """For each waiting wish, the numbers of the jobs from later wishes that are accepted already."""
    earlier: list[Step] = field(default_factory=list)
    """The list's state before each change that can be undone, oldest first."""
    revision: int = 0
    """The campaign's revision after the review's last saved step."""
    unfinished_line: str = ""

    def change_to(self, wishes: Iterable[Wish]) -> None:
        self.earlier.append(Step(self.wishes, dict(self.texts), is_saved=False))
        self.wishes = list(wishes)

    def note_saved(self, revision: int) -> None:
        """Record an undo step that saved the campaign at `revision`.

        The earlier steps are forgotten if something else was saved since the review last saved.
        """
        if revision != self.revision + 1 and any(step.is_saved for step in self.earlier):
            self.earlier.clear()
        self.earlier.append(Step(list(self.wishes), dict(self.texts), is_saved=True))
        self.revision = revision

    def go_back(self) -> None:
        self.wishes, self.texts, _ = self.earlier.pop()

    def add_text(self, campaign: Campaign, text: str) -> list[Wish]:
        found = read_chat(campaign, text)
        only_talk_is_left = all(wish.kind is Kind.TALK and not wish.request for wish in self.wishes)
        self.change_to(found if only_talk_is_left else self.wishes + found)
        self.texts[tuple(found)] = text
        return found

    def add_requests(self, campaign: Campaign, requests: Iterable[Request]) -> None:
        listed = {wish.request for wish in self.wishes}
        new = [each for each in requests if each not in listed]
        self.wishes = self.wishes + [wish for each in new for wish in read_request(campaign, each)]
        self.earlier.clear()

    def replace(self, old: Wish, new: Sequence[Wish]) -> None:
        if old in self.wishes:
            at = self.wishes.index(old)
            self.change_to([*self.wishes[:at], *new, *self.wishes[at + 1 :]])
        if old in self.held:
            self.held.update(new)
        self.overtaken_by |= dict.fromkeys(new, self.overtaken_by.get(old, ()))

    def note_accepted(self, wish: Wish, job: int) -> None:
        """Record that a wish became a job, so that the wishes said before it can go ahead of it."""
        for waiting in self.wishes[: self.wishes.index(wish)]:
            self.overtaken_by[waiting] = (*self.overtaken_by.get(waiting, ()), job)

    def in_the_order_said(self, wishes: Sequence[Wish]) -> list[Wish]:
        """Copies of the wishes, each with the jobs that it should go ahead of."""
        return [replace(wish, before=self.overtaken_by.get(wish, ())) for wish in wishes]

    def remove_settled(self, wishes: Sequence[Wish]) -> None:
        """Remove the wishes from the list, and with them all other wishes of the same requests."""
        settled = {wish.request or wish for wish in wishes}
        self.wishes = [wish for wish in self.wishes if (wish.request or wish) not in settled]
        self.held -= settled

    def settled_with(self, wish: Wish) -> list[Wish]:
        """The wishes that must be accepted with `wish`, itself included.

        A request from the players' board may hold several wishes, and is answered as a whole.
        """
        if wish.request is None:
            return [wish]
        same = (each for each in self.wishes if each.request == wish.request)
        return [each for each in same if each.kind is not Kind.TALK or each is wish]

    def is_held(self, wish: Wish) -> bool:
        return (wish.request or wish) in self.held

    def read_speaker_again(self, campaign: Campaign, speaker: str) -> None:
        """Read a speaker's chat again, and replace their wishes that the GM has not yet handled."""
        for before, text in list(self.texts.items()):
            said = [wish for wish in before if fold(wish.speaker) == fold(speaker)]
            stale = [wish for wish in said if wish in self.wishes]
            if not stale:
                continue
            handled = {(wish.line, wish.words) for wish in said if wish not in stale}
            fresh = [
                wish
                for wish in read_chat(campaign, text)
                if fold(wish.speaker) == fold(speaker) and (wish.line, wish.words) not in handled
            ]
            for wish in fresh:
                later = next((each for each in stale if each.line >= wish.line), stale[-1])
                self.wishes.insert(self.wishes.index(later), wish)
            self.wishes = [wish for wish in self.wishes if wish not in stale]
            del self.texts[before]
            self.texts[(*(wish for wish in before if wish not in stale), *fresh)] = text


KEPT: WeakKeyDictionary[object, dict[Path, WishList]] = WeakKeyDictionary()


def wish_list_of(app: Host) -> WishList:
    return KEPT.setdefault(app, {}).setdefault(app.opened.folder, WishList())
