"""What a player has sent from the board. Only that program knows the words; none is published."""

import pwd
from dataclasses import astuple
from difflib import SequenceMatcher
from typing import NamedTuple

from tracker.players.board_text import Row
from tracker.players.view import PublicAnswer, PublicView


def account_of(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return f"uid {uid}"


class SentRequest(NamedTuple):
    words: str
    earlier_answers: tuple[PublicAnswer, ...]
    """The answers that were on the board when this was sent."""


class SentRequests:
    def __init__(self, sender: str) -> None:
        self.sender = sender
        self.requests: list[SentRequest] = []

    def answers_since(self, request: SentRequest, view: PublicView) -> int:
        """Old answers leave the board as new ones come, so the two lists are lined up."""
        before, now = request.earlier_answers[::-1], view.answers[::-1]
        matcher = SequenceMatcher(
            a=list(map(astuple, before)), b=list(map(astuple, now)), autojunk=False
        )
        ends = (block.b + block.size for block in matcher.get_matching_blocks() if block.size)
        return sum(answer.sender == self.sender for answer in now[max(ends, default=0) :])

    def add(self, words: str, view: PublicView) -> None:
        self.requests.append(SentRequest(" ".join(words.split()), view.answers))

    def forget_answered(self, view: PublicView) -> None:
        """An answer doesn't say which request it is for, so all stay until there is one for each."""
        if self.requests:
            new_answers = self.answers_since(self.requests[0], view)
            if new_answers >= len(self.requests):
                self.requests = []

    def rows(self, view: PublicView) -> list[Row]:
        """The newest is first. One that may have had its answer is only said to be sent."""
        rows = []
        for request in reversed(self.requests):
            state = "sent" if self.answers_since(request, view) else "waiting"
            rows.append(Row((self.sender, state, request.words)))
        return rows
