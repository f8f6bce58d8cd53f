"""Tells whether words of chat were pasted before, so that nothing is done twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from tracker.engine.chat.history import History
from tracker.engine.chat.wishes import Answer, Question
from tracker.engine.model import Campaign
from tracker.engine.model.events import Said, Stamp
from tracker.engine.values.clock import DAY
from tracker.engine.values.names import fold


class Repeat(NamedTuple):
    note: str
    """When the words were seen before, such as "Accepted on day 8"."""
    is_sure: bool

    @property
    def question(self) -> Question:
        return Question(f"{self.note}. Again?", answers=(Answer("again", {"again": "yes"}),))


def digest(speaker: str, line: str) -> str:
    return blake2b(f"{fold(speaker)}\n{fold(line)}".encode(), digest_size=8).hexdigest()


def are_two_messages(one: Stamp, other: Stamp) -> bool:
    """Whether two headers give different times of day or dates. A date may lack its year."""
    own, theirs = Counter(one.date), Counter(other.date)
    times = {one.minute, other.minute} - {None}
    return len(times) > 1 or not (own <= theirs or theirs <= own)


class Repeats:
    """The words that were accepted before or are in the review, by their line of chat."""

    def __init__(self, campaign: Campaign, history: History, lines: Iterable[str]) -> None:
        self.campaign = campaign
        self.seen: dict[str, list[tuple[Said, int | None]]] = defaultdict(list)
        """Each place, with the moment at which it was accepted, or None if it is only listed."""
        for event in history.acceptances(set(lines)):
            self.add(event.said, event.at)

    def add(self, places: Iterable[Said], accepted_at: int | None = None) -> None:
        for said in places:
            self.seen[said.line].append((said, accepted_at))

    def remove(self, places: Iterable[Said]) -> None:
        for said in places:
            self.seen[said.line].remove((said, None))

    def repeat_of(self, places: Sequence[Said], *, by_nth: bool = False) -> Repeat | None:
        """How a wish repeats an earlier one, if it does. Its own clause is in the first place.

        With `by_nth`, the wishes that came from the same words are told apart.
        """
        found = [self.repeat_at(said, by_nth=by_nth) for said in places]
        if found and found[0] and not all(found):
            return Repeat(f"{found[0].note}, but more is said of it now", is_sure=False)
        return found[0] if found else None

    def repeat_at(self, said: Said, *, by_nth: bool) -> Repeat | None:
        found = [
            self.judged(said.stamp, earlier.stamp, accepted_at)
            for earlier, accepted_at in reversed(self.seen[said.line])
            if earlier.start < said.end and said.start < earlier.end
            if earlier.nth == said.nth or not by_nth
        ]
        return max(filter(None, found), key=lambda each: each.is_sure, default=None)

    def judged(self, stamp: Stamp, earlier: Stamp, accepted_at: int | None) -> Repeat | None:
        """Whether the same words under two headers are one message."""
        if are_two_messages(stamp, earlier):
            return None
        if accepted_at is None:
            return Repeat("Listed above", is_sure=True)
        has_moved = accepted_at != self.campaign.clock
        if has_moved and stamp == earlier == Stamp():
            return None
        has_the_same_time = stamp.minute is not None and earlier.minute is not None
        day = self.campaign.context.day_text(accepted_at // DAY)
        return Repeat(f"Accepted on {day}", is_sure=has_the_same_time or not has_moved)
