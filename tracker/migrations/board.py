"""Upgrades a published board as it is read. Its formats are numbered apart from a campaign's.

Players run this, so it imports nothing of the store. For a new format, raise `board_file.FORMAT`
and add a step to `STEPS`.
"""

from collections.abc import Callable

from tracker.players.board_file import Tables


def from_format_1(board: Tables) -> Tables:
    """A published board's JSON in format 2, from format 1.

    A format 1 answer had the request's line, which now stands as its job. A format 1 board took
    requests if it had a vocabulary.
    """
    answers = [dict(answer) for answer in board.get("answers", ())]
    for answer in answers:
        answer["job"] = answer.pop("line")
    kept = {key: value for key, value in board.items() if key != "vocabulary"}
    return kept | {"answers": answers, "takes_requests": "vocabulary" in board}


STEPS: dict[int, Callable[[Tables], Tables]] = {1: from_format_1, 2: dict}
"""The function that upgrades a board by one format, for each old format's number."""


def upgrade_board(board: Tables) -> Tables:
    while (version := board["format"]) in STEPS:
        board = STEPS[version](board) | {"format": version + 1}
    return board
