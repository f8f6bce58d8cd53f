"""Settling wishes as edits that take plain words, so that any campaign can be given the same ones.

The GM here answers each question with its first choice, and skips what still can't be done.
"""

from tracker.actions import wishes as actions
from tracker.actions.opened import Action
from tracker.engine.chat.reader import read_again, read_chat, read_request
from tracker.engine.chat.wishes import SPEAKER, answered
from tracker.engine.edits.wishes import settle_wishes, try_wishes
from tracker.engine.game import GameState

MOST_QUESTIONS = 3
TYPED_ANSWER = "2"
NOT_GUESSED = (SPEAKER, "who", "job")
"""A guess at one of these would turn the wish into some other one."""

name_speaker = actions.name_speaker


def no_past_jobs(who, task):
    return []


def tried(game, wishes):
    return try_wishes(GameState(game.campaign.copy()), wishes, no_past_jobs)


def with_an_answer(outcome):
    question = outcome.question
    if question is None or question.key in NOT_GUESSED:
        return outcome.wish
    return answered(outcome.wish, question, next(iter(question.choices), TYPED_ANSWER))


def answer_and_settle(game, wishes):
    for _ in range(MOST_QUESTIONS):
        wishes = [with_an_answer(each) for each in tried(game, wishes)]
    ready = [each.wish for each in tried(game, wishes) if each.is_ready]
    return settle_wishes(game, ready, no_past_jobs)


@Action
def settle_chat(game, text):
    return answer_and_settle(game, read_chat(game.campaign, text))


@Action
def settle_request(game, request, gms_words=""):
    wishes = read_request(game.campaign, request)
    if gms_words:
        wishes = read_again(game.campaign, wishes[0], gms_words)
    return answer_and_settle(game, wishes)


@Action
def decline_request(game, request, reason):
    return settle_wishes(game, [], no_past_jobs, {request: reason})
