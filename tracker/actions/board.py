"""What a player does with a board, whichever release published it. It needs no campaign."""

from pathlib import Path

from tracker.migrations.board import upgrade_board
from tracker.players import board_file
from tracker.players.view import PublicView


def read(folder: Path) -> PublicView:
    return board_file.read(folder, upgrade_board)


def send(folder: Path, line: str, name: str = "") -> None:
    # A board that is only read has no use for the inbox.
    from tracker.players import inbox

    inbox.send(folder, line, name, read)
