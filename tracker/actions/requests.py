"""Players' requests: taking them from the inbox, and answering them."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tracker.actions.opened import OpenCampaign
from tracker.engine.english import counted, listed
from tracker.engine.errors import Refusal, advice_for
from tracker.engine.model.events import Request
from tracker.lazy import LazyModule
from tracker.store import last_used
from tracker.store import requests as stored

if TYPE_CHECKING:
    from tracker.players import inbox
else:
    # The screens ask for requests as they start, and a campaign with no board needs no inbox.
    inbox = LazyModule("tracker.players.inbox")

MOST_FROM_SENDER, MOST_FROM_ACCOUNT = 50, 500
"""The most open requests listed for one sender, and for one account. The rest wait."""
MOST_SENDERS_NAMED = 3


class Waiting(NamedTuple):
    requests: list[Request]
    skipped: str = ""
    """Sentences on the requests that are held back and the inbox's other files, or blank."""


def board_of(opened: OpenCampaign) -> Path | None:
    """The folder of the campaign's last published board, or None if it has no inbox."""
    board = last_used.recall(opened.folder).get("board")
    return Path(board) if board and inbox.version(Path(board)) else None


def inbox_version(opened: OpenCampaign) -> int:
    """A number that changes when the board's inbox does. It is cheap enough to poll."""
    return inbox.version(board) if (board := board_of(opened)) else 0


def within_limits(requests: list[Request]) -> list[Request]:
    """The requests that fit the limits for each sender and each account, in their own order.

    Senders who share an account take turns, so that none crowds out another.
    """
    sent = Counter[tuple[str, str]]()
    turns = {}
    for each in requests:
        sent[each.account, each.name] += 1
        turns[each.key] = sent[each.account, each.name]
    used = Counter[str]()
    chosen = set()
    for each in sorted(requests, key=lambda each: turns[each.key]):
        if turns[each.key] <= MOST_FROM_SENDER and used[each.account] < MOST_FROM_ACCOUNT:
            used[each.account] += 1
            chosen.add(each.key)
    return [each for each in requests if each.key in chosen]


def take_in(opened: OpenCampaign, board: Path, *, past_limits: bool = False) -> "inbox.Contents":
    """Move requests from the board's inbox to the store, and return what is left in the inbox."""
    with opened.transaction() as db:
        requests, known = stored.unanswered(db), stored.known_keys(db)
    contents = inbox.read(board, known)
    wanted = contents.requests if past_limits else within_limits(requests + contents.requests)
    new = {each.key: each for each in wanted if each.key not in known}
    if new:
        with opened.transaction(write=True) as db:
            stored.add(db, new.values())
    inbox.remove(board, [*contents.taken, *new])
    left = [each for each in contents.requests if each.key not in new]
    return inbox.Contents(left, contents.skipped, [])


def take_in_before_copy(opened: OpenCampaign) -> None:
    """Store the inbox's requests, so that a backup or an export has them. Errors are ignored."""
    if board := board_of(opened):
        with suppress(Refusal, OSError):
            take_in(opened, board)


def waiting(opened: OpenCampaign) -> Waiting:
    """The players' unanswered requests, after storing any new ones from the inbox."""
    left: list[Request] = []
    skipped = ""
    if board := board_of(opened):
        try:
            contents = take_in(opened, board)
        except OSError as error:
            skipped = f"The inbox in {board} can't be read: {advice_for(error)}"
        else:
            left = contents.requests
            removed = inbox.clear_flood(board, contents.skipped)
            skipped = inbox.skipped_text(contents.skipped, removed)
    with opened.transaction() as db:
        requests = stored.unanswered(db)
    shown = within_limits(requests)
    keys = {each.key for each in shown}
    held = [each for each in requests + left if each.key not in keys]
    return Waiting(shown, f"{held_text(held)} {skipped}".strip())


def held_text(held: list[Request]) -> str:
    if not held:
        return ""
    senders = [sender for sender, _ in Counter(each.sender for each in held).most_common()]
    others = len(senders) - MOST_SENDERS_NAMED
    if others > 0:
        senders[MOST_SENDERS_NAMED:] = [counted(others, "other")]
    return (
        f"{counted(len(held), 'more request')} from {listed(senders, 'and')} "
        "will be listed once you have answered earlier ones."
    )


def open_request(opened: OpenCampaign, number: int) -> Request:
    waiting(opened)
    with opened.transaction() as db:
        requests = stored.unanswered(db)
    if found := next((each for each in requests if each.number == number), None):
        return found
    numbers = (str(each.number) for each in within_limits(requests))
    advice = f"Use {listed(numbers)}." if requests else "None is open."
    raise Refusal(f"there is no open request {number}. {advice}")
