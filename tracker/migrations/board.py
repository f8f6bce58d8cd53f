"""Upgrades a published board as it is read. Its formats are numbered apart from a campaign's.

Players run this, so it imports nothing of the store. For a new format, raise `board_file.FORMAT`
and add a step to `STEPS`.
"""

from collections.abc import Callable

from tracker.players.board_file import Tables


def from_format_1(board: Tables) -> Tables:
    """An answer had the request's line, and no sender or job. That line now stands for the job.

    A board that took requests had a vocabulary to check them against.
    """
    answers = [dict(answer) for answer in board.get("answers", ())]
    for answer in answers:
        answer["job"] = answer.pop("line")
    kept = {key: value for key, value in board.items() if key != "vocabulary"}
    return kept | {"answers": answers, "takes_requests": "vocabulary" in board}


STEPS: dict[int, Callable[[Tables], Tables]] = {1: from_format_1}
"""Each step takes a board from the format of its key to the next."""


def upgrade_board(board: Tables) -> Tables:
    while (version := board["format"]) in STEPS:
        board = STEPS[version](board) | {"format": version + 1}
    return board
