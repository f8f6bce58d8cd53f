"""A refusal is a question with a way out, and an edit answers the questions that it is about."""

import pytest

from tests.engine.chat.crew import accept, game, wishes_in
from tests.settling import tried
from tracker.engine.chat.wishes import edited


def question_on(text):
    played = game()
    (outcome,) = tried(played, wishes_in(text, played))
    return outcome.question


@pytest.mark.parametrize(
    ("text", "remedy", "is_guessed"),
    [
        ("Kim: patch up Cy, 2h", "lay Cy up for 1 week", False),
        ("Sam: design a drone, 2 days", "make it a check in Engineering", True),
        ("Kim: fix the radio, 2 days", "make it a check in First aid", False),
        ("Sam: I lend Cy 200", "pay from the party's purse", False),
        ("Sam: buy 2 medkits with my own money", "pay from the party's purse", False),
        ("Pat: I pay Cy back 20", "make it a gift", False),
        ("Sam: fix the radio, rolled 23", "leave out the rolls", False),
    ],
)
def test_the_remedy_comes_first_and_settles_the_wish(text, remedy, is_guessed):
    question = question_on(text)
    assert (question.answers[0].label, question.is_guessed) == (remedy, is_guessed)
    assert not any("who" in each.values for each in question.answers)
    played = game()
    (outcome,) = accept(played, text, remedy)
    assert outcome.wish.values["who"] == wishes_in(text, game())[0].values["who"]


def test_a_check_in_place_of_a_task_keeps_its_name():
    (outcome,) = accept(game(), "Sam: design a drone, 2 days", "")
    assert (outcome.job.name, outcome.job.order.task) == ("Design drone", "check")


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Pat: fix the radio, 2-3 days", {"time": "3d"}),
        ("Pat: fix the radio, 2 days, 40", {"cost": "40"}),
        ("Pat: learn piloting, 2 days", {"skill": "mechanics"}),
        ("Pat: I pay the guard 20", {"to": "Cy"}),
    ],
)
def test_a_question_that_an_edit_has_answered_goes_away(text, change):
    (wish,) = wishes_in(text, game())
    assert wish.questions and not edited(wish, change).questions
    assert edited(wish, {"gm_note": "seen"}).questions
