"""Reading chat as wishes, previewing them, and carrying them out."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from sqlalchemy import Connection

from tracker.actions.opened import Action, OpenCampaign, Report, game_of, summary_of
from tracker.actions.requests import open_request
from tracker.engine.chat.assumptions import PastJobs
from tracker.engine.chat.reader import read_again, read_request
from tracker.engine.chat.wishes import Kind, Wish
from tracker.engine.edits import wishes as edits
from tracker.engine.edits.wishes import TriedWish as TriedWish
from tracker.engine.english import listed
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model.events import Request
from tracker.store import queries
from tracker.store import requests as stored
from tracker.store.records import UnitOfWork
from tracker.text.wishes import warnings

MOST_PAST_JOBS = 50

name_speaker = Action(edits.name_speaker)


class Preview(NamedTuple):
    game: GameState
    """The campaign as it would be once the ready wishes were carried out."""
    outcomes: list[TriedWish]


def past_jobs(db: Connection) -> PastJobs:
    return cache(partial(queries.jobs_like, db, limit=MOST_PAST_JOBS))


def preview(opened: OpenCampaign, wishes: Sequence[Wish]) -> Preview:
    """Try wishes without saving, and return the changed game and each one's result or question."""
    with opened.transaction() as db:
        game = game_of(UnitOfWork(db))
        return Preview(game, edits.try_wishes(game, wishes, past_jobs(db)))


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
        outcomes = edits.settle_wishes(game, wishes, past_jobs(db), declined)
        label = summary_of(game.events)
        if len(outcomes) > 1:
            label = f"Accepted {len(outcomes):,} wishes"
        return opened.save(unit, game, label, outcomes)


def without_doubts(opened: OpenCampaign, wishes: Sequence[Wish]) -> list[Wish]:
    """The wishes that can be carried out together with no question and no warning.

    Leaving a wish out also leaves out the rest of its request, and any wish that depends on it.
    """
    chosen = [each for each in wishes if each.kind is not Kind.TALK]
    while True:
        game, outcomes = preview(opened, chosen)
        doubtful = {
            wish.request or wish
            for wish, outcome in zip(chosen, outcomes, strict=True)
            if outcome.question or warnings(game.campaign, outcome)
        }
        if not doubtful:
            return chosen
        chosen = [each for each in chosen if (each.request or each) not in doubtful]


def accept_request(opened: OpenCampaign, number: int, words: str = "") -> Report[list[TriedWish]]:
    """Carry out a request, or the GM's own `words` in its place."""
    request = open_request(opened, number)
    campaign = opened.view().campaign
    wishes = read_request(campaign, request)
    return settle(opened, read_again(campaign, wishes[0], words) if words.strip() else wishes)


def decline_request(opened: OpenCampaign, number: int, reason: str = "") -> Report[list[TriedWish]]:
    return settle(opened, [], {open_request(opened, number): reason})
