"""What a player has sent from the board. Only that program knows the words; none is published."""

import pwd
from typing import NamedTuple

from tracker.players.board_text import Row
from tracker.players.view import PublicView


def account_of(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return f"uid {uid}"


class SentRequest(NamedTuple):
    words: str
    earlier_answers: int
    """How many answers the sender had on the board when this was sent."""


class SentRequests:
    def __init__(self, sender: str) -> None:
        self.sender = sender
        self.requests: list[SentRequest] = []

    def answers_in(self, view: PublicView) -> int:
        return sum(answer.sender == self.sender for answer in view.answers)

    def add(self, words: str, view: PublicView) -> None:
        self.requests.append(SentRequest(" ".join(words.split()), self.answers_in(view)))

    def forget_answered(self, view: PublicView) -> None:
        """An answer doesn't say which request it is for, so all stay until there is one for each."""
        if self.requests:
            new_answers = self.answers_in(view) - self.requests[0].earlier_answers
            if new_answers >= len(self.requests):
                self.requests = []

    def rows(self, view: PublicView) -> list[Row]:
        """The newest is first. One that may have had its answer is only said to be sent."""
        answers, rows = self.answers_in(view), []
        for request in reversed(self.requests):
            state = "sent" if answers > request.earlier_answers else "waiting"
            rows.append(Row((self.sender, state, request.words)))
        return rows
