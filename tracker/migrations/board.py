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


def from_format_2(board: Tables) -> Tables:
    """A published board's JSON in format 3, which says of each character what they do now."""
    under_way = [job for job in board.get("jobs", ()) if job["state"] == "under_way"]
    under_way.sort(key=lambda job: job.get("routine", False))
    characters = [dict(each) for each in board.get("characters", ())]
    for character in characters:
        for job in reversed(under_way):
            if character["name"] in (job["who"], job.get("teacher"), *job.get("helpers", ())):
                character["now"] = job["name"]
    return board | {"characters": characters}


STEPS: dict[int, Callable[[Tables], Tables]] = {1: from_format_1, 2: from_format_2}
"""The function that upgrades a board by one format, for each old format's number."""


def upgrade_board(board: Tables) -> Tables:
    while (version := board["format"]) in STEPS:
        board = STEPS[version](board) | {"format": version + 1}
    return board
