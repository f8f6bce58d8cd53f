"""Reading chat as wishes, previewing them, and carrying them out."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Connection

from tracker.actions.opened import Action, OpenCampaign, Report, game_of
from tracker.actions.requests import open_request
from tracker.engine.chat import reader
from tracker.engine.chat.history import History
from tracker.engine.chat.wishes import Wish
from tracker.engine.edits.wishes import settling
from tracker.engine.edits.wishes.settling import TriedWish as TriedWish
from tracker.engine.english import listed
from tracker.engine.errors import Problem, Refusal
from tracker.engine.forecasting import projection
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.model.events import Request
from tracker.store import queries
from tracker.store import requests as stored
from tracker.store.records import UnitOfWork
from tracker.text import wishes as wording
from tracker.text.action_labels import action_label

P = ParamSpec("P")
T = TypeVar("T")
MOST_PAST_JOBS = 200


class Preview(NamedTuple):
    game: GameState
    """The campaign as it would be once the ready wishes were carried out."""
    outcomes: list[TriedWish]

    def prospects(self) -> list[str]:
        """Each wish's chance, finish and cost. This runs the queue forward, so it may be slow."""
        campaign = self.game.campaign
        future = projection.projected(campaign)
        return [wording.prospects(campaign, future, each) for each in self.outcomes]


def history_in(db: Connection) -> History:
    jobs_given = partial(queries.jobs_given, db, limit=MOST_PAST_JOBS)
    return History(cache(jobs_given), partial(queries.acceptances, db))


def reading(
    read: Callable[Concatenate[Campaign, History, P], T],
) -> Callable[Concatenate[OpenCampaign, P], T]:
    """Wrap a function of the reader, so that a call loads the campaign for it."""

    def run(opened: OpenCampaign, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with opened.transaction() as db:
            return read(UnitOfWork(db).campaign, history_in(db), *args, **kwargs)

    return run


read_chat = reading(reader.read_chat)
read_request = reading(reader.read_request)
read_again = reading(reader.read_again)
picked_up = reading(reader.picked_up)
name_speaker = Action(settling.name_speaker)


def preview(opened: OpenCampaign, wishes: Sequence[Wish]) -> Preview:
    """Try wishes without saving, and return the changed game and each one's result or question."""
    with opened.transaction() as db:
        game = game_of(UnitOfWork(db))
        return Preview(game, settling.try_wishes(game, history_in(db), wishes))


def problem_with(
    opened: OpenCampaign, earlier: Sequence[Wish], wish: Wish, key: str
) -> Problem | None:
    """Why one of a wish's values would be refused, after the wishes that are listed before it."""
    with opened.transaction() as db:
        return settling.problem_with(game_of(UnitOfWork(db)), history_in(db), earlier, wish, key)


def settle(
    opened: OpenCampaign, wishes: Sequence[Wish], declined: Mapping[Request, str] | None = None
) -> Report[list[TriedWish]]:
    """Carry out wishes and decline requests, as one undo step. Any question refuses them all.

    A request is answered once, so all of its wishes that are wanted must be given together.
    """
    with opened.writing() as db:
        requests = {each.request for each in wishes if each.request} | set(declined or ())
        if answered := requests - set(stored.unanswered(db) if requests else ()):
            numbers = listed((str(each.number) for each in answered), "and")
            raise Refusal(f"request {numbers} has been answered already.")
        unit = UnitOfWork(db)
        game = game_of(unit)
        outcomes = settling.settle_wishes(game, history_in(db), wishes, declined)
        label = action_label(game.events)
        if len(outcomes) > 1:
            label = f"Accepted {len(outcomes):,} wishes"
        return opened.save(unit, game, label, outcomes)


def without_doubts(opened: OpenCampaign, wishes: Sequence[Wish]) -> list[Wish]:
    """The wishes that can be carried out together with no question and no warning.

    Leaving a wish out also leaves out the rest of its request, and any wish that depends on it.
    """
    chosen = [each for each in wishes if each.is_wish]
    while True:
        game, outcomes = preview(opened, chosen)
        doubtful = {
            wish.request or wish
            for wish, outcome in zip(chosen, outcomes, strict=True)
            if not outcome.is_ready or wording.warnings(game.campaign, outcome)
        }
        if not doubtful:
            return chosen
        chosen = [each for each in chosen if (each.request or each) not in doubtful]


def accept_request(opened: OpenCampaign, number: int, words: str = "") -> Report[list[TriedWish]]:
    """Carry out a request, or the GM's own `words` in its place."""
    wishes = read_request(opened, open_request(opened, number))
    return settle(opened, read_again(opened, wishes[0], words) if words.strip() else wishes)


def decline_request(opened: OpenCampaign, number: int, reason: str = "") -> Report[list[TriedWish]]:
    return settle(opened, [], {open_request(opened, number): reason})
