"""Settling wishes as edits that take plain words, so that any campaign can be given the same ones.

The GM here gives each question its first answer, and skips what still can't be done.
"""

from tracker.actions import wishes as actions
from tracker.actions.opened import Action
from tracker.engine.chat.history import History
from tracker.engine.chat.reader import read_again, read_chat, read_request
from tracker.engine.chat.wishes import SPEAKER, Answer, answered
from tracker.engine.edits.wishes.settling import settle_wishes, try_wishes
from tracker.engine.game import GameState
from tracker.engine.model.events import EventKind

MOST_QUESTIONS = 4
TYPED_ANSWER = "2"
NOT_GUESSED = (SPEAKER, "who", "job")
"""A guess at one of these would turn the wish into some other one."""
NO_HISTORY = History(lambda who: [], lambda lines: [])

name_speaker = actions.name_speaker


def history_of(game):
    """The history of a game that has no store, and so has its whole log and all its jobs."""

    def jobs_given(who):
        added = {each.job: each.at for each in game.events if each.kind is EventKind.ADDED}
        jobs = sorted(game.campaign.jobs.values(), key=lambda job: -job.number)
        return [(job, added.get(job.number)) for job in jobs if job.order.who == who]

    def acceptances(lines):
        return [each for each in game.events if any(said.line in lines for said in each.said)]

    return History(jobs_given, acceptances)


def tried(game, wishes, history=NO_HISTORY):
    return try_wishes(GameState(game.campaign.copy()), history, wishes)


def with_an_answer(wish, outcome):
    question = outcome.question
    if question is None or question.key in NOT_GUESSED:
        return wish
    typed = Answer(TYPED_ANSWER, {question.key: TYPED_ANSWER})
    return answered(wish, question, next(iter(question.answers), typed))


def answer_and_settle(game, wishes, history=NO_HISTORY):
    for _ in range(MOST_QUESTIONS):
        wishes = list(map(with_an_answer, wishes, tried(game, wishes, history)))
    outcomes = tried(game, wishes, history)
    ready = [wish for wish, outcome in zip(wishes, outcomes, strict=True) if outcome.is_ready]
    return settle_wishes(game, history, ready)


@Action
def settle_chat(game, text):
    return answer_and_settle(game, read_chat(game.campaign, NO_HISTORY, text))


@Action
def settle_request(game, request, gms_words=""):
    wishes = read_request(game.campaign, NO_HISTORY, request)
    if gms_words:
        wishes = read_again(game.campaign, NO_HISTORY, wishes[0], gms_words)
    return answer_and_settle(game, wishes)


@Action
def decline_request(game, request, reason):
    return settle_wishes(game, NO_HISTORY, [], {request: reason})
