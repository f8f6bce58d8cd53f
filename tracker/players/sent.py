"""The requests that a player has sent while their board is open.

Their words are never published.
"""

from dataclasses import astuple
from difflib import SequenceMatcher
from typing import NamedTuple

from tracker.players.board_text import Row
from tracker.players.view import PublicAnswer, PublicView


class SentRequest(NamedTuple):
    words: str
    earlier_answers: tuple[PublicAnswer, ...]
    """The answers that were on the board when the request was sent."""


class SentRequests:
    def __init__(self, sender: str) -> None:
        self.sender = sender
        self.requests: list[SentRequest] = []

    def answers_since(self, request: SentRequest, view: PublicView) -> int:
        """How many answers to this sender have come onto the board since the request was sent."""
        # Old answers leave the board as new ones come, so the two lists are lined up first.
        before, now = request.earlier_answers[::-1], view.answers[::-1]
        matcher = SequenceMatcher(
            a=list(map(astuple, before)), b=list(map(astuple, now)), autojunk=False
        )
        ends = (block.b + block.size for block in matcher.get_matching_blocks() if block.size)
        return sum(answer.sender == self.sender for answer in now[max(ends, default=0) :])

    def add(self, words: str, view: PublicView) -> None:
        self.requests.append(SentRequest(" ".join(words.split()), view.answers))

    def forget_answered(self, view: PublicView) -> None:
        """Forget the sent requests once there are as many new answers as requests.

        An answer doesn't say which request it is for, so none is forgotten sooner.
        """
        if self.requests:
            new_answers = self.answers_since(self.requests[0], view)
            if new_answers >= len(self.requests):
                self.requests = []

    def rows(self, view: PublicView) -> list[Row]:
        """A board row for each sent request, the newest first.

        A request is `waiting` until any answer to its sender comes, and `sent` after that.
        """
        rows = []
        for request in reversed(self.requests):
            state = "sent" if self.answers_since(request, view) else "waiting"
            rows.append(Row((self.sender, state, request.words)))
        return rows
