"""What the review's keys do, with no screen."""

from random import Random

import pytest

from tests.engine.chat.crew import CREW, ITEMS, STOCK, WINCH_JOB
from tests.engine.chat.texts import jumbled_text, likely_chat
from tests.random_actions import SEEDS
from tracker.actions import campaigns, history
from tracker.engine.chat.wishes import NO_HEADER, SPEAKER, Answer
from tracker.ui.review.state import Review
from tracker.ui.review.wish_list import WishList

LOAN = "Pat: I lend Cy 20"
MOST_KEYS_FOR_A_ROW = 10


@pytest.fixture
def review(saves):
    tables = {"characters": CREW, "items": ITEMS, "stock": STOCK, "jobs": [WINCH_JOB]}
    opened = campaigns.create(saves, tables | {"campaign": {"name": "Test", "credits": 1000}})
    return Review(opened, WishList())


def kinds(review):
    return [row.outcome.wish.kind for row in review.rows]


def press_enter_to_the_end(review):
    for _ in range(MOST_KEYS_FOR_A_ROW * len(review.rows) + 1):
        review.enter()
        if review.is_done:
            return
    raise AssertionError(f"Enter goes round at {review.row.wish.words!r}: {review.message}")


def name_speaker(review, who):
    review.answer(Answer(who, {SPEAKER: who}))


@pytest.mark.parametrize("seed", SEEDS)
def test_pressing_only_enter_always_ends(review, seed):
    rng = Random(seed)
    for write in (likely_chat, likely_chat, jumbled_text):
        review.add_text(write(rng))
        review.kept.seen.update(review.kept.rows)
        press_enter_to_the_end(review)
        assert not any(row.is_wish for row in review.rows)


def test_pressing_only_enter_gives_no_wish_to_another_player(review):
    review.add_text(
        "Kim: I'll help Pat\nKim: design a drone, 2 days\nKim: patch up Cy, 2h\nSam: I lend Cy 900\n"
        "flygirl: Bo, I'll fix the radio, 2 days\nSam: Bo fixes the hull, 1 day\n"
        "Pat: fix the pump, 2 days\npat_the_rat: buy 2 medkits"
    )
    press_enter_to_the_end(review)
    campaign = review.opened.view().campaign
    added = [(campaign.name_of(job.order.who), job.name) for job in campaign.open_jobs()[1:]]
    assert added == [("Bo", "Repair Water pump")]
    assert [each.aliases for each in campaign.crew() if each.player] == [
        ("pat_the_rat",),
        ("xx_sam",),
        (),
    ]
    assert (campaign.credits, campaign.debts) == (960, ())


def test_a_second_paste_is_settled_before_and_after_accepting_and_undo_forgets(review):
    review.add_text(LOAN)
    review.add_text(LOAN)
    assert kinds(review) == ["give", "settled"]
    review.accept_ready()
    review.add_text(LOAN)
    assert kinds(review) == ["settled"]
    press_enter_to_the_end(review)
    assert review.opened.view().campaign.debts[0].credits == 20
    history.undo(review.opened)
    review.add_text(LOAN)
    assert kinds(review) == ["give"]


def test_an_unread_row_that_was_made_a_wish_is_settled_when_it_is_pasted_again(review):
    review.add_text("Pat: did I fix the radio in 4h?")
    press_enter_to_the_end(review)
    review.add_text("Pat: did I fix the radio in 4h?")
    assert kinds(review) == ["settled"]


def test_accepting_does_not_close_the_review_on_an_unread_row_that_was_never_shown(review):
    review.add_text(f"{LOAN}\nSam: lol\nSam: what about those 3 medkits")
    review.accept_ready()
    assert not review.is_done and review.row.wish.kind == "unread"
    review.kept.seen.add(review.row.wish)
    review.accept_ready()
    assert review.is_done


def test_a_speaker_whose_name_holds_a_time_is_not_kept(review):
    review.add_text("<pat 7:02> fix the radio, 2h")
    name_speaker(review, "Bo")
    assert review.row.outcome.is_ready and not review.opened.view().campaign.character("Bo").aliases


def test_no_header_gives_the_words_back_to_the_speaker_above_and_keeps_what_was_changed(review):
    review.add_text("Pat — 7:02 PM\nbuy 2 medkits\nDinner with Cy 7:30 PM\nfix the radio, 2h")
    review.go_to(0)
    review.change("count", "3")
    review.go_to(1)
    name_speaker(review, NO_HEADER)
    bought, *_, fixed = (row.wish.values for row in review.rows)
    assert (bought["count"], fixed["who"], fixed["item"]) == ("3", "Bo", "Radio")


@pytest.mark.parametrize(
    ("key", "text", "problem"),
    [
        ("time", "soon", "soon"),
        ("item", "Kettle", "no item"),
        ("who", "", "blank"),
        ("uses", "parts=x", "whole number"),
        ("time", "3d", ""),
        ("who", "Doc", ""),
    ],
)
def test_a_value_that_would_be_refused_is_refused_as_it_is_typed(review, key, text, problem):
    review.add_text("Pat: fix the radio")
    found = review.checker(key)(text)
    assert problem in found and bool(found) == bool(problem)


def test_a_missing_tool_can_be_given(review):
    review.add_text("Cy repair Radio 1h tools=welder")
    assert review.row.warnings and review.row.answers[0].label == "give Cy the welder"
    review.answer(review.row.answers[0])
    assert not review.row.warnings
