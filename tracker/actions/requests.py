"""Players' requests: taking them from the inbox, and answering them."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tracker.actions.opened import OpenCampaign, Report, game_of, summary_of
from tracker.engine.english import listed
from tracker.engine.errors import Refusal, advice_for
from tracker.engine.model import Job
from tracker.engine.model.events import Request
from tracker.engine.values.fields import Values
from tracker.players import inbox
from tracker.store import last_used
from tracker.store import requests as stored
from tracker.store.records import UnitOfWork

MOST_OPEN, MOST_OPEN_EACH = 200, 50
"""In all, and from one account. The rest stay in the inbox until there is room."""


class Waiting(NamedTuple):
    requests: list[Request]
    skipped: str = ""
    """A sentence on what else the inbox holds."""


def board_of(opened: OpenCampaign) -> Path | None:
    """The last board, if it has ever taken requests."""
    board = last_used.recall(opened.folder).get("board")
    return Path(board) if board and inbox.version(Path(board)) else None


def inbox_version(opened: OpenCampaign) -> int:
    """Changes when `waiting` may have something new from the inbox. It is cheap."""
    return inbox.version(board) if (board := board_of(opened)) else 0


def waiting(opened: OpenCampaign) -> Waiting:
    """The open requests. New ones get their numbers, which is no change to the campaign."""
    with opened.transaction() as db:
        requests, known = stored.unanswered(db), stored.known_keys(db)
    if (board := board_of(opened)) is None:
        return Waiting(requests)
    try:
        contents = inbox.read(board, known)
    except OSError as error:
        return Waiting(requests, f"The inbox in {board} can't be read: {advice_for(error)}")
    counts, new = Counter(each.account for each in requests), []
    for each in contents.requests:
        if counts[each.account] < MOST_OPEN_EACH and counts.total() < MOST_OPEN:
            counts[each.account] += 1
            new.append(each)
        else:
            contents.skipped[each.key] = f"from {each.account}, past the limit on open requests"
    if new:
        with opened.transaction(write=True) as db:
            stored.add(db, new)
            requests = stored.unanswered(db)
    taken = [each.key for each in requests]
    inbox.remove(board, [*taken, *contents.skipped] if contents.flooded else taken)
    return Waiting(requests, inbox.skipped_text(contents))


def answer(
    opened: OpenCampaign, accepted: Mapping[int, str | Values], declined: Mapping[int, str]
) -> Report[list[Job]]:
    """One undo step. By number: a line (blank for the player's own) or a form's values; a reason."""
    # The screens look for requests from the start, and need no edit for that.
    from tracker.engine.edits.lines import answer_requests

    with opened.writing() as db:
        requests = {each.number: each for each in stored.unanswered(db)}
        for number in {*accepted, *declined} - requests.keys():
            advice = f"Use {listed(map(str, requests))}." if requests else "None is open."
            raise Refusal(f"there is no open request {number}. {advice}")
        game = game_of(unit := UnitOfWork(db))
        jobs = answer_requests(
            game,
            {requests[n]: given or requests[n].line for n, given in accepted.items()},
            {requests[n]: reason for n, reason in declined.items()},
        )
        return opened.save(unit, game, summary_of(game.events), jobs)
